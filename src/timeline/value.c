/* The rules for a key's or a default's value. */
#include "simd/denormal.h"
#include "timeline/builder.h"

#include <math.h>
#include <string.h>

enum {
    INT_KEY_LIMIT = 1 << 24,
    LARGEST_VALUE = 65536
};

/* So that differences cannot overflow. */
static const float LARGEST = 1e30f;

blw_result blwi_value_size(const blw_track_desc* desc, size_t* size, blw_error* error) {
    static const size_t fixed_sizes[] = {
        [BLW_TYPE_FLOAT] = sizeof(float),   [BLW_TYPE_VEC2] = sizeof(blw_vec2),
        [BLW_TYPE_VEC3] = sizeof(blw_vec3), [BLW_TYPE_VEC4] = sizeof(blw_vec4),
        [BLW_TYPE_FLOAT_ARRAY] = 0,         [BLW_TYPE_QUAT] = sizeof(blw_quat),
        [BLW_TYPE_INT] = sizeof(int32_t),   [BLW_TYPE_DISCRETE] = 0,
    };
    BLWI_REQUIRE((size_t)desc->type <= BLW_TYPE_DISCRETE, error, "%d is no type", (int)desc->type);
    *size = fixed_sizes[desc->type] != 0 ? fixed_sizes[desc->type] : desc->size;
    BLWI_REQUIRE(desc->size == 0 || desc->size == *size, error, "size is %zu, and a value of this type has %zu bytes",
                 desc->size, *size);
    BLWI_REQUIRE(*size >= 1 && *size <= LARGEST_VALUE, error, "size is %zu, and must be from 1 to 65,536 bytes", *size);
    BLWI_REQUIRE(desc->type != BLW_TYPE_FLOAT_ARRAY || *size % sizeof(float) == 0, error,
                 "size is %zu bytes, which is no whole number of floats", *size);
    return BLW_OK;
}

blw_result blwi_store_floats(const void* values, size_t count, float* stored, blw_error* error) {
    memcpy(stored, values, count * sizeof *stored);
    for (size_t i = 0; i < count; i++) {
        BLWI_REQUIRE(stored[i] == stored[i], error, "a value is NaN");
        BLWI_REQUIRE(fabsf(stored[i]) <= LARGEST, error, "the value %g is beyond +-1e30", (double)stored[i]);
        stored[i] = blwi_flush_below(stored[i], BLWI_LEAST_VALUE);
    }
    return BLW_OK;
}

/* One that is unit length as nearly as floats allow keeps its bits. */
static blw_result normalise(float q[4], blw_error* error) {
    double square = 0.0;
    for (int i = 0; i < 4; i++) {
        square += (double)q[i] * (double)q[i];
    }
    BLWI_REQUIRE(square > 0.0, error, "a quaternion is zero, which is no rotation");
    for (int i = 0; i < 4 && fabs(square - 1.0) > 4e-7; i++) {
        const double unit = (double)q[i] / sqrt(square);
        q[i] = fabs(unit) < (double)BLWI_LEAST_VALUE ? 0.0f : (float)unit;
    }
    return BLW_OK;
}

blw_result blwi_store_value(const blwi_track_plan* track, const void* value, void* stored, blw_error* error) {
    if (track->type == BLW_TYPE_DISCRETE) {
        memcpy(stored, value, track->size);
        return BLW_OK;
    }
    if (track->type == BLW_TYPE_INT) {
        const int32_t whole = *(int32_t*)memcpy(stored, value, sizeof(int32_t));
        BLWI_REQUIRE(whole >= -INT_KEY_LIMIT && whole <= INT_KEY_LIMIT, error,
                     "the int %ld is beyond +-2^24; a discrete track takes any", (long)whole);
        return BLW_OK;
    }
    BLWI_TRY(blwi_store_floats(value, track->size / sizeof(float), stored, error));
    return track->type == BLW_TYPE_QUAT ? normalise(stored, error) : BLW_OK;
}
