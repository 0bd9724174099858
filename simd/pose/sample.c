/* Samples clips. Characters differ in how many packs they have, and a loop over each one's would be mispredicted. So
 * the packs of several characters are first listed as jobs, without a branch, and then each form's list is one loop. */
#include "simd/pose/interpolate.h"
#include "simd/pose/store.h"

enum {
    QUEUED_RUNS = 16,
    STAGED_VECTORS = 8,
    CACHE_LINE = 64,
    PREFETCHED_LINES = 14,
    PREFETCHED_HEADER_LINES = 7,
    PREFETCHED_QUANTISED_LINES = 3,
    LEAST_PREFETCHED_FRAME = 128, /* In bytes. */
    JOB_PACK = sizeof(blwi_channel_pack) << 16,
};

/* One character's run. */
typedef struct queued_run {
    key_position at;
    const blwi_channel_pack* packs;
    float* pose; /* In a lane pose, the character's row of the first channel. */
} queued_run;

/* A job is two offsets in bytes: its run's in `runs`, and in the upper half its pack's in the run. */
typedef struct job_queue {
    queued_run runs[QUEUED_RUNS];
    uint32_t jobs[BLWI_PACK_FORMS][QUEUED_RUNS * BLWI_RUN_PACKS];
    size_t job_counts[BLWI_PACK_FORMS];
    size_t run_count;
} job_queue;

/* WIDE channels of a job, on their way through its stages. */
typedef struct staged_vector {
    key_pair keys;
    const queued_run* run;
    const blwi_channel_pack* pack;
    size_t first;
} staged_vector;

WIDE_INLINE const queued_run* run_of_job(const job_queue* queue, size_t job) {
    return (const void*)((const unsigned char*)queue->runs + (job & UINT16_MAX));
}

WIDE_INLINE const blwi_channel_pack* pack_of_job(const job_queue* queue, size_t job) {
    return (const void*)((const unsigned char*)run_of_job(queue, job)->packs + (job >> 16));
}

WIDE_INLINE void empty_queue(job_queue* queue) {
    memset(queue->job_counts, 0, sizeof queue->job_counts);
    queue->run_count = 0;
}

WIDE_INLINE void prefetch_lines(const void* from, size_t count) {
    WIDE_UNROLL
    for (size_t line = 0; line < count; line++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the clip, where no pointer may. */
        wide_prefetch((const void*)((uintptr_t)from + line * CACHE_LINE));
    }
}

/* A crowd's clips outgrow the caches, and each character reads another stretch of them. The counts are fixed, which
 * spares a branch, and are about two frames of a common character, and its segment's header. */
WIDE_INLINE void prefetch_keys(const blwi_run* run, const key_position* at) {
    if (run->segment_shift != 0) {
        prefetch_lines(at->ranges, PREFETCHED_HEADER_LINES);
        prefetch_lines(at->from, PREFETCHED_QUANTISED_LINES);
    } else if (at->to - at->from >= LEAST_PREFETCHED_FRAME) {
        prefetch_lines(at->from, PREFETCHED_LINES);
    }
}

/* Writes as many jobs as a run can have, and keeps those that it has. */
WIDE_INLINE void queue_run(job_queue* queue, uint32_t forms, const blwi_pose_clip* clip, const blwi_run* run,
                           uint32_t time, float* pose) {
    static const uint32_t steps[BLWI_RUN_PACKS] = {0 * JOB_PACK, 1 * JOB_PACK, 2 * JOB_PACK, 3 * JOB_PACK,
                                                   4 * JOB_PACK, 5 * JOB_PACK, 6 * JOB_PACK, 7 * JOB_PACK};
    size_t job = queue->run_count * sizeof(queued_run);
    queued_run* queued = &queue->runs[queue->run_count++];
    locate(clip, run, time, &queued->at);
    queued->packs = blwi_clip_at(clip, run->packs);
    queued->pose = pose;
    prefetch_keys(run, &queued->at);
    WIDE_UNROLL
    for (size_t form = 0; form < BLWI_PACK_FORMS; form++) {
        if ((forms >> form & 1) != 0) {
            const size_t count = run->pack_counts[form];
            const size_t listed = queue->job_counts[form];
            for (size_t i = 0; i < BLWI_RUN_PACKS; i += WIDE) {
                wi_store(queue->jobs[form] + listed + i, wi_add(wi_set((int32_t)job), wi_load(steps + i)));
            }
            queue->job_counts[form] = listed + count;
            job += count * JOB_PACK;
        }
    }
}

/* Until a lane pose is transposed, each channel has a row of four floats for each character. */
WIDE_INLINE size_t row_of_lane(size_t lane) {
    return (lane % WIDE_ROWS * WIDE_QUADS + lane / WIDE_ROWS) * 4;
}

WIDE_INLINE void store_in_lane_pose(const uint32_t* targets, const wf value[4], float* pose) {
    float* rows[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        rows[lane] = channel_at(pose, targets[lane]);
    }
    wf_store_rows(rows, value);
}

/* NOLINTBEGIN(clang-analyzer-core.*): the analyser does not see that queue_run wrote every job that it counted. */
/* From its bits to its value, a projected rotation is a longer chain than a CPU can overlap with the next one's. So
 * several jobs take each stage together. */
WIDE_INLINE void run_projected_jobs_into_poses(const uint32_t* offsets, const job_queue* queue) {
    const blwi_pack_form form = BLWI_QUANTISED_LINEAR_ROTATIONS;
    const size_t job_count = queue->job_counts[form];
    for (size_t i = 0; i < job_count;) {
        staged_vector staged[STAGED_VECTORS];
        size_t count = 0;
        for (; i < job_count && count + BLWI_PACK_CHANNELS / WIDE <= STAGED_VECTORS; i++) {
            const queued_run* run = run_of_job(queue, queue->jobs[form][i]);
            const blwi_channel_pack* pack = pack_of_job(queue, queue->jobs[form][i]);
            for (size_t first = 0; has_lanes_from(pack, first); first += WIDE) {
                staged_vector* vector = &staged[count++];
                vector->run = run;
                vector->pack = pack;
                vector->first = first;
                key_pair keys;
                load_keys(form, &run->at, pack->first_value + first, pack->channel_count, &keys);
                WIDE_UNROLL
                for (size_t c = 0; c < 3; c++) {
                    vector->keys.from[c] = keys.from[c];
                    vector->keys.to[c] = keys.to[c];
                }
            }
        }
        for (size_t k = 0; k < count; k++) {
            unproject_keys(&staged[k].keys);
        }
        for (size_t k = 0; k < count; k++) {
            const key_position* at = &staged[k].run->at;
            slerp(&staged[k].keys, wf_set(at->fraction), wf_set(at->slerp.linear), wf_set(at->slerp.quadratic),
                  staged[k].keys.from);
        }
        for (size_t k = 0; k < count; k++) {
            const size_t first = (int)WIDE < BLWI_PACK_CHANNELS ? staged[k].first : 0;
            store_in_pose(staged[k].pack, first, staged[k].keys.from, 4, offsets, staged[k].run->pose);
        }
    }
}

WIDE_INLINE void run_jobs_into_poses(blwi_pack_form form, const uint32_t* offsets, const job_queue* queue) {
    if (form == BLWI_QUANTISED_LINEAR_ROTATIONS) {
        run_projected_jobs_into_poses(offsets, queue);
        return;
    }
    const size_t count = queue->job_counts[form];
    for (size_t i = 0; i < count; i++) {
        const queued_run* run = run_of_job(queue, queue->jobs[form][i]);
        const blwi_channel_pack* pack = pack_of_job(queue, queue->jobs[form][i]);
        for (size_t first = 0; has_lanes_from(pack, first); first += WIDE) {
            wf value[4];
            interpolate(form, pack, first, &run->at, value);
            store_in_pose(pack, first, value, blwi_form_components(form), offsets, run->pose);
        }
    }
}

/* A rotation ends with a root and a division. It is stored one step late, so that the stores do not wait in the CPU's
 * queue. The zeros that are stored first are overwritten. */
WIDE_INLINE void run_jobs_into_lanes(blwi_pack_form form, const job_queue* queue) {
    const size_t count = queue->job_counts[form];
    const bool is_late = blwi_form_is_rotation(form) && !blwi_form_is_constant(form);
    if (count == 0) {
        return;
    }
    wf held[4] = {wf_zero(), wf_zero(), wf_zero(), wf_zero()};
    const uint32_t* targets = pack_of_job(queue, queue->jobs[form][0])->targets;
    float* pose = run_of_job(queue, queue->jobs[form][0])->pose;
    for (size_t i = 0; i < count; i++) {
        const queued_run* run = run_of_job(queue, queue->jobs[form][i]);
        const blwi_channel_pack* pack = pack_of_job(queue, queue->jobs[form][i]);
        for (size_t first = 0; has_lanes_from(pack, first); first += WIDE) {
            wf value[4];
            interpolate(form, pack, first, &run->at, value);
            if (is_late) {
                store_in_lane_pose(targets, held, pose);
            }
            WIDE_UNROLL
            for (size_t c = 0; c < 4; c++) {
                held[c] = value[c];
            }
            targets = pack->targets + first;
            pose = run->pose;
            if (!is_late) {
                store_in_lane_pose(targets, held, pose);
            }
        }
    }
    if (is_late) {
        store_in_lane_pose(targets, held, pose);
    }
}

static void flush_to_poses(const blwi_pose_tables* tables, job_queue* queue) {
#define RUN_JOBS(form) run_jobs_into_poses(form, tables->pose_offsets, queue)
    FOR_EACH_FORM(RUN_JOBS);
#undef RUN_JOBS
    empty_queue(queue);
}

static void sample_poses(const blwi_pose_tables* tables, const uint32_t* clips, const uint32_t* times,
                         float* const* poses, size_t count) {
    job_queue queue;
    empty_queue(&queue);
    for (size_t i = 0; i < count; i++) {
        const blwi_pose_clip* clip = tables->clips[clips[i]];
        start_pose(tables, clip, poses[i]);
        for (size_t run = 0; run < clip->run_count; run++) {
            queue_run(&queue, tables->forms, clip, blwi_clip_runs(clip) + run, times[i], poses[i]);
            if (queue.run_count == QUEUED_RUNS / 2) {
                flush_to_poses(tables, &queue);
            }
        }
    }
    flush_to_poses(tables, &queue);
}

WIDE_INLINE void drop_needless_jobs(const blwi_joint_set* joints, job_queue* queue) {
    for (size_t form = 0; form < BLWI_PACK_FORMS; form++) {
        size_t kept = 0;
        for (size_t i = 0; i < queue->job_counts[form]; i++) {
            const uint32_t job = queue->jobs[form][i];
            const blwi_channel_pack* pack = pack_of_job(queue, job);
            bool is_needed = false;
            for (size_t lane = 0; lane < BLWI_PACK_CHANNELS; lane++) {
                is_needed |= blwi_joint_set_has(joints, pack->targets[lane] / (BLWI_CHANNEL_BYTES * BLWI_JOINT_PARTS));
            }
            queue->jobs[form][kept] = job;
            kept += is_needed;
        }
        queue->job_counts[form] = kept;
    }
}

/* NOLINTEND(clang-analyzer-core.*) */

static void flush_to_lanes(const blwi_joint_set* joints, job_queue* queue) {
    /* Checking whether a pack is needed costs a good part of sampling it, so it pays only for a few joints. */
    if (joints->bits != NULL && joints->count < joints->group_count) {
        drop_needless_jobs(joints, queue);
    }
#define RUN_JOBS(form) run_jobs_into_lanes(form, queue)
    FOR_EACH_FORM(RUN_JOBS);
#undef RUN_JOBS
    empty_queue(queue);
}

/* Gives the rest value to every row of each channel that clips use. */
WIDE_INLINE void fill_rows(const float* rest_values, blwi_sampling_plan plan, float* lane_pose) {
    for (size_t i = 0; i < plan.used_count; i++) {
        const float* sources[WIDE_QUADS];
        for (size_t quad = 0; quad < WIDE_QUADS; quad++) {
            sources[quad] = rest_value(rest_values, plan.used[i]);
        }
        const wq value = wq_load_rows(sources);
        float* rows = channel_at(lane_pose, plan.used[i]);
        WIDE_UNROLL
        for (size_t row = 0; row < WIDE_ROWS; row++) {
            wq_store(rows + row * WIDE_QUADS * 4, value);
        }
    }
}

/* Turns each used channel's rows into planes. */
WIDE_INLINE void transpose_rows(blwi_sampling_plan plan, float* lane_pose) {
    for (size_t i = 0; WIDE > 1 && i < plan.used_count; i++) {
        float* planes = channel_at(lane_pose, plan.used[i]);
        wq rows[WIDE_ROWS];
        WIDE_UNROLL
        for (size_t row = 0; row < WIDE_ROWS; row++) {
            rows[row] = wq_load(planes + row * WIDE_QUADS * 4);
        }
        wf columns[QUAD];
        wq_to_columns(rows, columns);
        store_planes(planes, columns);
    }
}

/* The same for one character, which every lane repeats. */
WIDE_INLINE void spread_first_row(blwi_sampling_plan plan, float* lane_pose) {
    for (size_t i = 0; i < plan.used_count; i++) {
        float* planes = channel_at(lane_pose, plan.used[i]);
        /* All are read first. For WebAssembly, clang 14 moves a load past a store that overlaps it. */
        const wf columns[QUAD] = {wf_set(planes[0]), wf_set(planes[1]), wf_set(planes[2]), wf_set(planes[3])};
        store_planes(planes, columns);
    }
}

/* The same for `count` characters, of which the spare lanes repeat the last. */
WIDE_INLINE void transpose_some_rows(blwi_sampling_plan plan, size_t count, float* lane_pose) {
    const float* rows[WIDE];
    for (size_t lane = 0; lane < WIDE; lane++) {
        rows[lane] = lane_pose + row_of_lane(lane < count ? lane : count - 1);
    }
    for (size_t i = 0; i < plan.used_count; i++) {
        wf columns[QUAD];
        load_quad(rows, (size_t)plan.used[i] / sizeof(float) * WIDE, columns);
        store_planes(channel_at(lane_pose, plan.used[i]), columns);
    }
}

static void sample_lanes(const blwi_pose_tables* tables, const uint32_t* clips, const uint32_t* times, size_t count,
                         const blwi_sampling_plan* plan, float* lane_pose) {
    bool leaves_gaps = false;
    for (size_t lane = 0; lane < count; lane++) {
        leaves_gaps |= tables->clips[clips[lane]]->channel_count < tables->used_channels;
    }
    job_queue queue;
    empty_queue(&queue);
    for (size_t lane = 0, run = 0; lane < count;) {
        while (lane < count && queue.run_count < QUEUED_RUNS) {
            const blwi_pose_clip* clip = tables->clips[clips[lane]];
            for (; run < clip->run_count && queue.run_count < QUEUED_RUNS; run++) {
                queue_run(&queue, tables->forms, clip, blwi_clip_runs(clip) + run, times[lane],
                          lane_pose + row_of_lane(lane));
            }
            if (run == clip->run_count) {
                lane++;
                run = 0;
            }
        }

        /* Filling here gives the first keys time to arrive. */
        if (leaves_gaps) {
            fill_rows(tables->rest_values, *plan, lane_pose);
            leaves_gaps = false;
        }
        flush_to_lanes(&plan->joints, &queue);
    }
    if (count == WIDE) {
        transpose_rows(*plan, lane_pose);
    } else if (count == 1) {
        spread_first_row(*plan, lane_pose);
    } else {
        transpose_some_rows(*plan, count, lane_pose);
    }
    fill_resting(tables->rest_values, *plan, lane_pose);
}

const blwi_pose_sample_kernels WIDE_NAME(blwi_pose_sample) = {.sample_poses = sample_poses,
                                                              .sample_lanes = sample_lanes};
