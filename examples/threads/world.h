/* A crowd with capes and a glow, updated a range at a time. It knows nothing of threads: jobs.c adds them. */
#ifndef EXAMPLES_WORLD_H
#define EXAMPLES_WORLD_H

#include <billow/billow.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A multiple of BLW_CLOTH_BLOCK, and enough work to outweigh handing it out. */
enum {
    WORLD_JOB_SIZE = 64
};

typedef struct world world;

blw_result world_create(size_t count, world** made, blw_error* error);
void world_destroy(world* self);

size_t world_job_count(const world* self);

/* Samples, poses and steps one job's heroes. A frame's jobs may run at once, and in any order. */
blw_result world_run_job(world* self, size_t job, int frame, blw_error* error);

uint64_t world_hash(const world* self);

#ifdef __cplusplus
}
#endif

#endif
