/* The checks on what callers give a system. */
#include "verlet/system.h"

#define LARGEST_NUMBER 1e15f /* The square of a distance between two such points is still finite. */
#define LEAST_MASS 1e-9f
#define GREATEST_MASS 1e9f

blw_result blwi_verlet_check_idle(const blw_verlet* verlet, blw_error* error) {
    BLWI_REQUIRE(verlet != NULL, error, "verlet is NULL");
    if (verlet->phase != BLWI_VERLET_IDLE) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "this call is not allowed %s",
                         verlet->phase == BLWI_VERLET_IN_CALLBACK ? "from one of the system's callbacks"
                                                                  : "until blw_verlet_end_step");
    }
    return BLW_OK;
}

blw_result blwi_verlet_check_particle(const blw_verlet* verlet, uint32_t particle, const char* field,
                                      blw_error* error) {
    BLWI_TRY(blwi_verlet_check_idle(verlet, error));
    BLWI_REQUIRE(particle < verlet->count, error, "%s is %lu, and there are %lu particles", field,
                 (unsigned long)particle, (unsigned long)verlet->count);
    return BLW_OK;
}

blw_result blwi_verlet_check_range(const blw_verlet* verlet, size_t first, size_t count, blw_error* error) {
    BLWI_REQUIRE(first <= verlet->count && count <= verlet->count - first, error,
                 "first and count are %zu and %zu, and there are %lu particles", first, count,
                 (unsigned long)verlet->count);
    return BLW_OK;
}

blw_result blwi_verlet_check_vector(blw_vec3 vector, const char* field, blw_error* error) {
    BLWI_REQUIRE(blwi_vec3_is_within(vector, LARGEST_NUMBER), error,
                 "%s is (%g, %g, %g), and must be finite and within +-1e15", field, vector.x, vector.y, vector.z);
    return BLW_OK;
}

blw_result blwi_verlet_check_amount(float amount, const char* field, blw_error* error) {
    BLWI_REQUIRE(blwi_verlet_flush(amount) >= 0 && amount <= LARGEST_NUMBER, error,
                 "%s is %g, and must be from 0 to 1e15", field, amount);
    return BLW_OK;
}

blw_result blwi_verlet_check_mass(float mass, blw_error* error) {
    BLWI_REQUIRE(mass >= LEAST_MASS && mass <= GREATEST_MASS, error, "mass is %g, and must be from 1e-9 to 1e9", mass);
    return BLW_OK;
}
