/* Batch sampling: plan the outputs, then for each block wrap once and run every output's kernels. */
#include "core/assert.h"
#include "core/error.h"
#include "core/stride.h"
#include "timeline/timeline.h"

/* Outputs are planned this many at a time, so that the plan fits on the stack. */
enum {
    WINDOW = 64,
    MOST_GROUPS = WINDOW / BLWI_FEWEST_GROUPED
};

typedef struct grouped_outputs {
    const blwi_piece_table* table;
    const blw_output* lanes[BLWI_GROUP_TRACKS]; /* NULL where a track is not wanted. */
} grouped_outputs;

typedef struct plan {
    const blw_output* singles[WINDOW];
    size_t single_count;
    grouped_outputs groups[MOST_GROUPS];
    size_t group_count;
} plan;

typedef struct block {
    const blw_timeline* timeline;
    size_t first;
    size_t count;
    size_t padded;
    blwi_playheads playheads;
    _Alignas(64) uint32_t pieces[BLWI_BLOCK];
    union {
        float floats[BLWI_BLOCK * BLWI_QUAD];
        int32_t ints[BLWI_BLOCK];
        uint32_t runs[BLWI_BLOCK];
    } staged;
} block;

/* One output's place in a block. */
typedef struct destination {
    char* data;
    size_t step;
} destination;

/* Gathers the outputs that share outputs[0]'s group, if there are enough, and notes them as taken. */
static bool plan_group(const blw_timeline* timeline, const blw_output* outputs, size_t count, bool* taken, plan* work) {
    const uint32_t group = timeline->tracks[outputs[0].track].group;
    grouped_outputs gathered = {0};
    size_t members = 0;
    for (size_t i = 0; i < count && group != BLW_NONE && members < BLWI_GROUP_TRACKS; i++) {
        const blwi_track* track = &timeline->tracks[outputs[i].track];
        if (!taken[i] && track->group == group && gathered.lanes[track->lane] == NULL) {
            gathered.lanes[track->lane] = &outputs[i];
            members++;
        }
    }
    if (members < BLWI_FEWEST_GROUPED) {
        return false;
    }
    for (size_t lane = 0; lane < BLWI_GROUP_TRACKS; lane++) {
        if (gathered.lanes[lane] != NULL) {
            taken[gathered.lanes[lane] - outputs] = true;
        }
    }
    gathered.table = &timeline->groups.items[group];
    BLWI_ASSERT(group < timeline->groups.count && work->group_count < MOST_GROUPS);
    work->groups[work->group_count++] = gathered;
    return true;
}

static void plan_window(const blw_timeline* timeline, const blw_output* outputs, size_t count, plan* work) {
    BLWI_ASSERT(count <= WINDOW);
    bool taken[WINDOW] = {false};
    work->single_count = work->group_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!taken[i] && !plan_group(timeline, outputs + i, count - i, taken + i, work)) {
            work->singles[work->single_count++] = &outputs[i];
        }
    }
}

static destination destination_of(const block* at, const blw_output* output, size_t size) {
    const size_t step = blwi_stride_bytes(output->stride, size);
    return (destination){blwi_strided_at(output->data, output->stride, size, at->first), step};
}

/* Kernels write whole vectors of packed values: straight to a destination that is laid out so, or else to `staged`. */
static void* target_for(const block* at, destination to, size_t kernel_size, size_t size, void* staged) {
    return size == kernel_size && to.step == size && at->count == at->padded ? (void*)to.data : staged;
}

static void copy_out(const block* at, const void* target, size_t kernel_size, size_t size, destination to) {
    if (target != to.data) {
        at->timeline->kernels->scatter(target, kernel_size, size, at->count, to.data, to.step);
    }
}

/* `runs` are the entities' runs if their clips are mixed, and `run` is everyone's otherwise. */
static blwi_piece_block find_pieces(block* at, const blwi_piece_table* table, const uint32_t* runs, uint32_t run) {
    if (at->playheads.mixed) {
        at->timeline->kernels->find_in_runs(table, runs, at->playheads.times, at->padded, at->pieces);
    } else {
        at->timeline->kernels->find_in_run(table, &table->runs[run], at->playheads.times, at->padded, at->pieces);
    }
    return (blwi_piece_block){table, at->pieces, at->playheads.times, at->padded};
}

static blwi_piece_block find_track_pieces(block* at, const blwi_track* track) {
    if (!at->playheads.mixed) {
        return find_pieces(at, &track->table, NULL, blwi_track_run(track, at->playheads.clip));
    }
    if (track->keying_clips == NULL) {
        return find_pieces(at, &track->table, at->playheads.clips, 0);
    }
    for (size_t i = 0; i < at->padded; i++) {
        at->staged.runs[i] = blwi_track_run(track, at->playheads.clips[i]);
    }
    return find_pieces(at, &track->table, at->staged.runs, 0);
}

static void sample_floats(block* at, const blwi_track* track, destination to) {
    const blwi_curve_kernels* kernels = at->timeline->kernels;
    float* target = target_for(at, to, sizeof(float), sizeof(float), at->staged.floats);
    const blwi_piece_run* run =
        at->playheads.mixed ? NULL : &track->table.runs[blwi_track_run(track, at->playheads.clip)];
    if (run != NULL && run->piece_count <= BLWI_FEW_PIECES) {
        kernels->sample_few(&track->table, run, at->playheads.times, at->padded, target);
    } else {
        const blwi_piece_block found = find_track_pieces(at, track);
        kernels->evaluate_singles(&found, target);
    }
    copy_out(at, target, sizeof(float), sizeof(float), to);
}

static void sample_quads(block* at, const blwi_track* track, destination to) {
    const size_t quad_size = BLWI_QUAD * sizeof(float);
    const blwi_piece_block found = find_track_pieces(at, track);
    float* target = target_for(at, to, quad_size, track->size, at->staged.floats);
    for (size_t done = 0; done < track->size; done += quad_size) {
        if (track->type == BLW_TYPE_QUAT) {
            at->timeline->kernels->evaluate_rotations(&found, target);
        } else {
            at->timeline->kernels->evaluate_quads(&found, done / quad_size, target);
        }
        const size_t left = track->size - done;
        copy_out(at, target, quad_size, left < quad_size ? left : quad_size, (destination){to.data + done, to.step});
    }
}

static void sample_track(block* at, const blw_output* output) {
    const blwi_track* track = &at->timeline->tracks[output->track];
    const destination to = destination_of(at, output, track->size);
    if (track->type == BLW_TYPE_FLOAT) {
        sample_floats(at, track, to);
    } else if (track->type == BLW_TYPE_INT) {
        const blwi_piece_block found = find_track_pieces(at, track);
        int32_t* target = target_for(at, to, sizeof(int32_t), sizeof(int32_t), at->staged.ints);
        at->timeline->kernels->evaluate_ints(&found, target);
        copy_out(at, target, sizeof(int32_t), sizeof(int32_t), to);
    } else if (track->type == BLW_TYPE_DISCRETE) {
        blwi_piece_block found = find_track_pieces(at, track);
        found.count = at->count;
        at->timeline->kernels->copy_rows(&found, to.data, to.step);
    } else {
        sample_quads(at, track, to);
    }
}

static void sample_group(block* at, const grouped_outputs* group) {
    blwi_group_field fields[BLWI_GROUP_TRACKS];
    size_t field_count = 0;
    float* columns[BLWI_GROUP_TRACKS];
    bool all_packed = at->count == at->padded;
    for (size_t lane = 0; lane < BLWI_GROUP_TRACKS; lane++) {
        columns[lane] = at->staged.floats;
        if (group->lanes[lane] != NULL) {
            const destination to = destination_of(at, group->lanes[lane], sizeof(float));
            fields[field_count++] = (blwi_group_field){to.data, to.step, lane};
            columns[lane] = (float*)(void*)to.data;
            all_packed = all_packed && to.step == sizeof(float);
        }
    }
    blwi_piece_block found = find_pieces(at, group->table, at->playheads.clips, at->playheads.clip);
    if (all_packed) {
        at->timeline->kernels->evaluate_group(&found, columns);
    } else {
        found.count = at->count;
        at->timeline->kernels->evaluate_group_fields(&found, fields, field_count);
    }
}

static void sample_window(const blw_timeline* timeline, const blw_batch* batch, const plan* work) {
    block at;
    at.timeline = timeline;
    for (size_t done = 0; done < batch->count; done += BLWI_BLOCK) {
        at.first = batch->first + done;
        at.count = blwi_block_count(batch->count - done);
        at.padded = blwi_padded_count(at.count);
        blwi_playheads_resolve(&timeline->clips, batch, at.first, at.count, &at.playheads);
        for (size_t i = 0; i < work->group_count; i++) {
            sample_group(&at, &work->groups[i]);
        }
        for (size_t i = 0; i < work->single_count; i++) {
            sample_track(&at, work->singles[i]);
        }
    }
}

static blw_result check_output(const blw_timeline* timeline, const blw_batch* batch, const blw_output* output,
                               blw_error* error) {
    BLWI_REQUIRE(output->track != BLW_NONE, error, "track is BLW_NONE: was its name not found?");
    BLWI_REQUIRE(output->track < timeline->track_count, error, "track is %u, and there are %u tracks", output->track,
                 timeline->track_count);
    const blwi_track* track = &timeline->tracks[output->track];
    const size_t alignment = track->type == BLW_TYPE_DISCRETE ? 1 : _Alignof(float);
    return blwi_strided_check((blwi_strided){"data", output->data, output->stride, track->size, alignment, true},
                              batch->first, batch->count, error);
}

blw_result blw_timeline_sample(const blw_timeline* timeline, const blw_batch* batch, const blw_output* outputs,
                               size_t output_count, blw_error* error) {
    BLWI_REQUIRE(timeline != NULL, error, "timeline is NULL");
    BLWI_TRY(blwi_batch_check(batch, timeline->clips.count, error));
    BLWI_REQUIRE(outputs != NULL || output_count == 0, error, "outputs is NULL");
    for (size_t i = 0; i < output_count; i++) {
        BLWI_TRY_IN(check_output(timeline, batch, &outputs[i], error), error, "outputs[%zu]", i);
    }
    for (size_t done = 0; done < output_count; done += WINDOW) {
        plan work;
        plan_window(timeline, outputs + done, output_count - done < WINDOW ? output_count - done : WINDOW, &work);
        sample_window(timeline, batch, &work);
    }
    return BLW_OK;
}

blw_result blw_timeline_read(const blw_timeline* timeline, blw_sample sample, blw_track track, void* value,
                             blw_error* error) {
    BLWI_REQUIRE(timeline != NULL, error, "timeline is NULL");
    BLWI_REQUIRE(value != NULL, error, "value is NULL");
    const blw_batch batch = {.count = 1, .samples = &sample};
    const blw_output output = {.track = track, .data = value};
    BLWI_TRY(check_output(timeline, &batch, &output, error));
    return blw_timeline_sample(timeline, &batch, &output, 1, error);
}

blw_result blw_timeline_pack(const blw_timeline* timeline, const blw_batch* batch, blw_sample* samples,
                             size_t samples_stride, blw_error* error) {
    BLWI_REQUIRE(timeline != NULL, error, "timeline is NULL");
    BLWI_TRY(blwi_batch_check(batch, timeline->clips.count, error));
    const blwi_strided output = {"samples", samples, samples_stride, sizeof *samples, _Alignof(blw_sample), true};
    BLWI_TRY(blwi_strided_check(output, batch->first, batch->count, error));
    const size_t step = blwi_stride_bytes(samples_stride, sizeof *samples);
    _Alignas(64) blw_sample staged[BLWI_BLOCK];
    for (size_t done = 0; done < batch->count; done += BLWI_BLOCK) {
        const size_t count = blwi_block_count(batch->count - done);
        blwi_playheads_pack(&timeline->clips, batch, batch->first + done, count, staged);
        timeline->kernels->scatter(staged, sizeof *staged, sizeof *staged, count,
                                   blwi_strided_at(samples, samples_stride, sizeof *samples, batch->first + done),
                                   step);
    }
    return BLW_OK;
}

blw_sample blw_timeline_locate(const blw_timeline* timeline, blw_clip clip, blw_time elapsed, blw_wrap wrap) {
    if (clip >= blw_timeline_clip_count(timeline)) {
        return BLW_NO_SAMPLE;
    }
    const blwi_wrap_rule rule = {.length = (blw_time)timeline->clips.lengths[clip].length, .wrap = wrap};
    return blw_sample_make(clip, blwi_wrap_position(rule, elapsed).time);
}
