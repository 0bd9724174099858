/* The batch call for springs. Arrays that the kernels cannot use where they lie are copied, a block at a time. */
#include "tween/spring.h"

#include "core/context.h"
#include "core/error.h"
#include "core/maths.h"
#include "core/stride.h"
#include "simd/tween/spring_kernels.h"

#include <math.h>
#include <string.h>

#define MIN_DAMPING 1e-3f

/* A spring's envelope is at most (1 + n) e^-n after n time constants. */
#define SETTLING_TIME_CONSTANTS 12.0

enum {
    MAX_COMPONENTS = 4
};

struct blw_spring {
    blw_context context;
    const blwi_spring_kernels* kernels;

    /* What stands in for an array that is not given. */
    _Alignas(BLWI_ALIGNMENT) float frequencies[BLWI_SPRING_BLOCK];
    float dampings[BLWI_SPRING_BLOCK];
    float velocities[BLWI_SPRING_BLOCK];
};

typedef struct block_range {
    size_t first;
    size_t count;
    size_t padded;
} block_range;

blw_result blwi_spring_resolve(blw_spring_desc* desc, blw_error* error) {
    BLWI_REQUIRE(desc->frequency >= BLWI_SPRING_MIN_FREQUENCY && desc->frequency <= BLWI_SPRING_MAX_FREQUENCY, error,
                 "desc.frequency is %g, and must be from 0.001 to 1,000", (double)desc->frequency);
    desc->damping = desc->damping != 0.0f ? desc->damping : 1.0f;
    BLWI_REQUIRE(desc->damping >= MIN_DAMPING && desc->damping <= BLWI_SPRING_MAX_DAMPING, error,
                 "desc.damping is %g, and must be 0, or from 0.001 to 1,000", (double)desc->damping);
    return BLW_OK;
}

blw_time blwi_spring_settling_time(blw_spring_desc desc) {
    const double damping = desc.damping;
    const double time_constant = damping > 1.0 ? damping + sqrt(damping * damping - 1.0) : 1.0 / damping;
    return blw_seconds(SETTLING_TIME_CONSTANTS * time_constant / (2.0 * BLWI_PI * (double)desc.frequency));
}

blw_result blw_spring_create(const blw_context* context, const blw_spring_desc* desc, blw_spring** spring,
                             blw_error* error) {
    BLWI_REQUIRE(spring != NULL, error, "spring is NULL");
    *spring = NULL;
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    blw_spring_desc options = *desc;
    BLWI_TRY(blwi_spring_resolve(&options, error));
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    blw_spring* made = blwi_allocate(&resolved, 1, sizeof *made);
    if (made == NULL) {
        return BLWI_FAIL_MEMORY(error, "a spring");
    }
    made->context = resolved;
    made->kernels = blwi_spring_kernels_for(blwi_context_tier(&resolved));
    for (size_t i = 0; i < BLWI_SPRING_BLOCK; i++) {
        made->frequencies[i] = options.frequency;
        made->dampings[i] = options.damping;
    }
    *spring = made;
    return BLW_OK;
}

void blw_spring_destroy(blw_spring* spring) {
    if (spring != NULL) {
        blwi_release(&spring->context, spring);
    }
}

enum {
    TARGETS,
    VALUES,
    NEW_VALUES,
    FIRST_OPTIONAL,
    VELOCITIES = FIRST_OPTIONAL,
    NEW_VELOCITIES,
    STARTED,
    FREQUENCIES,
    DAMPINGS,
    ARRAY_COUNT
};

static char* element_at(const blwi_strided* array, size_t index, size_t offset) {
    return (char*)blwi_strided_at(array->data, array->stride, array->size, index) + offset;
}

static bool is_usable_in_place(const blwi_strided* array, size_t size, block_range range) {
    return array->data != NULL && blwi_stride_bytes(array->stride, array->size) == size && range.count == range.padded;
}

/* `size` bytes at `offset` in each element, one after another. `size` is a constant. */
static inline const void* gather(const blwi_strided* array, size_t offset, size_t size, block_range range,
                                 const void* fallback, void* staged) {
    if (array->data == NULL) {
        return fallback;
    }
    const char* from = element_at(array, range.first, offset);
    if (is_usable_in_place(array, size, range)) {
        return from;
    }
    const size_t stride = blwi_stride_bytes(array->stride, array->size);
    for (size_t i = 0; i < range.count; i++) {
        memcpy((char*)staged + i * size, from + i * stride, size);
    }
    memset((char*)staged + range.count * size, 0, (range.padded - range.count) * size);
    return staged;
}

static float* output_for(const blwi_strided* array, block_range range, float* staged) {
    return is_usable_in_place(array, sizeof(float), range) ? (float*)element_at(array, range.first, 0) : staged;
}

static void scatter(const blwi_strided* array, size_t offset, block_range range, const float* staged) {
    if (array->data == NULL || is_usable_in_place(array, sizeof(float), range)) {
        return;
    }
    char* to = element_at(array, range.first, offset);
    const size_t stride = blwi_stride_bytes(array->stride, array->size);
    for (size_t i = 0; i < range.count; i++) {
        memcpy(to + i * stride, &staged[i], sizeof(float));
    }
}

static void evaluate_block(const blw_spring* spring, blw_time now, const blwi_strided* arrays, block_range range) {
    _Alignas(BLWI_ALIGNMENT) blw_time staged_times[BLWI_SPRING_BLOCK];
    _Alignas(BLWI_ALIGNMENT) float staged[3][BLWI_SPRING_BLOCK];
    blwi_spring_transfer transfer;
    spring->kernels->solve(now, gather(&arrays[STARTED], 0, sizeof(blw_time), range, NULL, staged_times),
                           gather(&arrays[FREQUENCIES], 0, sizeof(float), range, spring->frequencies, staged[0]),
                           gather(&arrays[DAMPINGS], 0, sizeof(float), range, spring->dampings, staged[1]),
                           range.padded, &transfer);
    for (size_t offset = 0; offset < arrays[VALUES].size; offset += sizeof(float)) {
        const blwi_spring_arrays component = {
            .values = gather(&arrays[VALUES], offset, sizeof(float), range, NULL, staged[0]),
            .velocities = gather(&arrays[VELOCITIES], offset, sizeof(float), range, spring->velocities, staged[1]),
            .targets = gather(&arrays[TARGETS], offset, sizeof(float), range, NULL, staged[2]),
            .new_values = output_for(&arrays[NEW_VALUES], range, staged[0]),
            .new_velocities = output_for(&arrays[NEW_VELOCITIES], range, staged[1])};
        spring->kernels->move(&transfer, &component, range.padded);
        scatter(&arrays[NEW_VALUES], offset, range, staged[0]);
        scatter(&arrays[NEW_VELOCITIES], offset, range, staged[1]);
    }
}

blw_result blw_spring_evaluate(const blw_spring* spring, const blw_spring_batch* batch, blw_error* error) {
    BLWI_REQUIRE(spring != NULL, error, "spring is NULL");
    BLWI_REQUIRE(batch != NULL, error, "batch is NULL");
    BLWI_REQUIRE(batch->components <= MAX_COMPONENTS, error, "batch.components is %zu, and may be at most 4",
                 batch->components);
    const size_t one = sizeof(float);
    const size_t row = batch->components > 0 ? batch->components * one : one;
    const blwi_strided arrays[ARRAY_COUNT] = {
        [TARGETS] = {"batch.targets", batch->targets, batch->targets_stride, row, one, false},
        [VALUES] = {"batch.values", batch->values, batch->values_stride, row, one, false},
        [NEW_VALUES] = {"batch.new_values", batch->new_values, batch->new_values_stride, row, one, true},
        [VELOCITIES] = {"batch.velocities", batch->velocities, batch->velocities_stride, row, one, false},
        [NEW_VELOCITIES] = {"batch.new_velocities", batch->new_velocities, batch->new_velocities_stride, row, one,
                            true},
        [STARTED] = {"batch.started", batch->started, batch->started_stride, sizeof(blw_time), _Alignof(blw_time),
                     false},
        [FREQUENCIES] = {"batch.frequencies", batch->frequencies, batch->frequencies_stride, one, one, false},
        [DAMPINGS] = {"batch.dampings", batch->dampings, batch->dampings_stride, one, one, false}};
    for (size_t i = 0; i < ARRAY_COUNT; i++) {
        if (i < FIRST_OPTIONAL || arrays[i].data != NULL) {
            BLWI_TRY(blwi_strided_check(arrays[i], batch->first, batch->count, error));
        }
    }
    for (size_t done = 0; done < batch->count; done += BLWI_SPRING_BLOCK) {
        const size_t count = batch->count - done < BLWI_SPRING_BLOCK ? batch->count - done : BLWI_SPRING_BLOCK;
        const size_t padded = (count + BLWI_WIDEST_LANES - 1) / BLWI_WIDEST_LANES * BLWI_WIDEST_LANES;
        evaluate_block(spring, batch->now, arrays, (block_range){batch->first + done, count, padded});
    }
    return BLW_OK;
}
