/* Spreads sampling, poses and cloth over threads, as an engine's job system would. Billow starts no thread and takes
 * no lock, and the result has the same bits however the jobs fall. */
#include "world.h"

#include <inttypes.h>
#include <omp.h>
#include <stdio.h>

enum {
    HEROES = 500,
    FRAMES = 20
};

static bool simulate(int threads, uint64_t* hash) {
    blw_error error = {0};
    world* crowd = NULL;
    if (world_create(HEROES, &crowd, &error) != BLW_OK) {
        fprintf(stderr, "%s\n", error.message);
        return false;
    }
    const int jobs = (int)world_job_count(crowd);
    int failures = 0;
    const double began = omp_get_wtime();
    for (int frame = 0; frame < FRAMES; frame++) {
#pragma omp parallel for num_threads(threads) schedule(dynamic) reduction(+ : failures)
        for (int job = 0; job < jobs; job++) {
            blw_error own_error;
            if (world_run_job(crowd, (size_t)job, frame, &own_error) != BLW_OK) {
                fprintf(stderr, "%s\n", own_error.message);
                failures++;
            }
        }
    }
    const double seconds = omp_get_wtime() - began;
    *hash = world_hash(crowd);
    printf("threads %d: %.2f ms a frame, hash %016" PRIx64 "\n", threads, 1000 * seconds / FRAMES, *hash);
    world_destroy(crowd);
    return failures == 0;
}

int main(void) {
    uint64_t alone = 0;
    uint64_t together = 0;
    const int threads = omp_get_num_procs() > 2 ? omp_get_num_procs() : 2;
    return simulate(1, &alone) && simulate(threads, &together) && alone == together ? 0 : 1;
}
