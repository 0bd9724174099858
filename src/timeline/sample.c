/* Batch sampling: plan the outputs, then for each block wrap once and run every output's kernels. */
#include "core/assert.h"
#include "core/error.h"
#include "core/stride.h"
#include "timeline/block.h"

/* Outputs are planned this many at a time, so that the plan fits on the stack. */
enum {
    WINDOW = 64,
    MOST_GROUPS = WINDOW / BLWI_FEWEST_GROUPED
};

typedef struct plan {
    const blw_output* singles[WINDOW];
    size_t single_count;
    blwi_grouped_outputs groups[MOST_GROUPS];
    size_t group_count;
} plan;

/* Gathers the outputs that share outputs[0]'s group, if there are enough, and notes them as taken. */
static bool plan_group(const blw_timeline* timeline, const blw_output* outputs, size_t count, bool* taken, plan* work) {
    const uint32_t group = timeline->tracks[outputs[0].track].group;
    blwi_grouped_outputs gathered = {0};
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

static void sample_window(const blw_timeline* timeline, const blw_batch* batch, const plan* work,
                          blwi_sample_block* block) {
    blwi_block_begin(block, timeline);
    for (size_t done = 0; done < batch->count; done += block->count) {
        blwi_block_open(block, batch, batch->first + done, blwi_whole_block_count(batch->count - done));
        for (size_t i = 0; i < work->group_count; i++) {
            blwi_block_sample_group(block, &work->groups[i]);
        }
        for (size_t i = 0; i < work->single_count; i++) {
            blwi_block_sample_track(block, work->singles[i]);
        }
    }
}

static void sample_checked(const blw_timeline* timeline, const blw_batch* batch, const blw_output* outputs,
                           size_t output_count) {
    blwi_sample_block block;
    if (batch->count == 1 && output_count <= BLWI_FEWEST_GROUPED) {
        blwi_block_open_one(&block, timeline, batch);
        for (size_t i = 0; i < output_count; i++) {
            blwi_block_sample_track(&block, &outputs[i]);
        }
        return;
    }
    for (size_t done = 0; done < output_count; done += WINDOW) {
        plan work;
        plan_window(timeline, outputs + done, output_count - done < WINDOW ? output_count - done : WINDOW, &work);
        sample_window(timeline, batch, &work, &block);
    }
}

static blw_result check_output(const blw_timeline* timeline, const blw_batch* batch, const blw_output* output,
                               blw_error* error) {
    BLWI_REQUIRE(output->track != BLW_NONE, error, "track is BLW_NONE: was its name not found?");
    BLWI_REQUIRE(output->track < timeline->track_count, error, "track is %u, and there are %u tracks", output->track,
                 timeline->track_count);
    const blwi_track* track = &timeline->tracks[output->track];
    const size_t alignment = track->type == BLW_TYPE_DISCRETE ? 1 : _Alignof(float);
    return blwi_batch_check_array(
        batch, (blwi_strided){"data", output->data, output->stride, track->size, alignment, true}, error);
}

blw_result blw_timeline_sample(const blw_timeline* timeline, const blw_batch* batch, const blw_output* outputs,
                               size_t output_count, blw_error* error) {
    BLWI_REQUIRE(timeline != NULL, error, "timeline is NULL");
    BLWI_TRY(blwi_batch_check(batch, timeline->clips.count, error));
    BLWI_REQUIRE(outputs != NULL || output_count == 0, error, "outputs is NULL");
    for (size_t i = 0; i < output_count; i++) {
        BLWI_TRY_IN(check_output(timeline, batch, &outputs[i], error), error, "outputs[%zu]", i);
    }
    sample_checked(timeline, batch, outputs, output_count);
    return BLW_OK;
}

blw_result blw_timeline_read(const blw_timeline* timeline, blw_sample sample, blw_track track, void* value,
                             blw_error* error) {
    BLWI_REQUIRE(timeline != NULL, error, "timeline is NULL");
    BLWI_REQUIRE(value != NULL, error, "value is NULL");
    const blw_batch batch = {.count = 1, .samples = &sample};
    const blw_output output = {.track = track, .data = value};
    BLWI_TRY(check_output(timeline, &batch, &output, error));
    sample_checked(timeline, &batch, &output, 1);
    return BLW_OK;
}

blw_result blw_timeline_pack(const blw_timeline* timeline, const blw_batch* batch, blw_sample* samples,
                             size_t samples_stride, blw_error* error) {
    BLWI_REQUIRE(timeline != NULL, error, "timeline is NULL");
    BLWI_TRY(blwi_batch_check(batch, timeline->clips.count, error));
    const blwi_strided output = {"samples", samples, samples_stride, sizeof *samples, _Alignof(blw_sample), true};
    BLWI_TRY(blwi_batch_check_array(batch, output, error));
    const blwi_curve_kernels* kernels = blwi_curve_kernels_for(timeline->tier);
    const size_t step = blwi_stride_bytes(samples_stride, sizeof *samples);
    _Alignas(64) blw_sample staged[BLWI_BLOCK];
    for (size_t done = 0; done < batch->count; done += BLWI_BLOCK) {
        const size_t count = blwi_block_count(batch->count - done);
        blwi_playheads_pack(&timeline->clips, batch, batch->first + done, count, staged);
        if (batch->indices != NULL) {
            kernels->scatter_listed(staged, sizeof *staged, sizeof *staged, batch->indices + batch->first + done, count,
                                    samples, step);
        } else {
            kernels->scatter(staged, sizeof *staged, sizeof *staged, count,
                             blwi_strided_at(samples, samples_stride, sizeof *samples, batch->first + done), step);
        }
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
