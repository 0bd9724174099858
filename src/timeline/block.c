#include "timeline/block.h"

#include "core/assert.h"

#include <string.h>

enum {
    QUAD_SIZE = BLWI_QUAD * sizeof(float)
};

/* One output's place in a block. */
typedef struct destination {
    char* data;
    size_t step;
} destination;

void blwi_block_begin(blwi_sample_block* block, const blw_timeline* timeline) {
    block->timeline = timeline;
    block->clips = timeline->clips;
    block->count = 0;
}

void blwi_block_open(blwi_sample_block* block, const blw_batch* batch, size_t first, size_t count) {
    BLWI_ASSERT(count > 0);
    block->first = batch->indices != NULL ? 0 : first;
    block->indices = batch->indices != NULL ? batch->indices + first : NULL;
    if (count != block->count) {
        block->count = count;
        block->padded = blwi_padded_count(count);
        block->kernels = blwi_sampling_kernels_for(block->timeline->tier, block->padded);
        block->clips.kernels = block->kernels.wrap;
    }
    blwi_playheads_resolve(&block->clips, batch, first, count, &block->playheads);
}

void blwi_block_open_one(blwi_sample_block* block, const blw_timeline* timeline, const blw_batch* batch) {
    BLWI_ASSERT(batch->count == 1);
    block->timeline = timeline;
    block->first = blwi_batch_index(batch, batch->first);
    block->indices = NULL;
    block->count = block->padded = 1;
    block->kernels = blwi_sampling_kernels_for(BLWI_TIER_SCALAR, 1);
    const blwi_clip_time at = blwi_batch_locate(&timeline->clips, batch, block->first);
    block->playheads.mixed = false;
    block->playheads.clip = at.clip;
    block->playheads.times[0] =
        (uint32_t)(at.time >> blwi_lane_shift((blw_time)timeline->clips.lengths[at.clip].length));
}

static destination destination_of(const blwi_sample_block* block, const blw_output* output, size_t size) {
    return (destination){blwi_strided_at(output->data, output->stride, size, block->first),
                         blwi_stride_bytes(output->stride, size)};
}

/* Kernels write whole vectors of entities in a row. Other blocks go through `staged`. */
static bool writes_in_place(const blwi_sample_block* block) {
    return block->count == block->padded && block->indices == NULL;
}

static void copy_out(const blwi_sample_block* block, const void* staged, size_t staged_step, size_t size,
                     destination to) {
    if (block->indices != NULL) {
        block->kernels.curve->scatter_listed(staged, staged_step, size, block->indices, block->count, to.data, to.step);
    } else {
        block->kernels.curve->scatter(staged, staged_step, size, block->count, to.data, to.step);
    }
}

/* For a block whose clips are not mixed. */
static blwi_run_block in_run(const blwi_sample_block* block, const blwi_track* track) {
    const blwi_piece_run* run = &track->table.runs[blwi_track_run(track, block->playheads.clip)];
    return (blwi_run_block){&track->table, run, block->playheads.times, block->padded};
}

/* `runs` are the entities' runs if their clips are mixed, and `run` is everyone's otherwise. */
static blwi_piece_block find_pieces(blwi_sample_block* block, const blwi_piece_table* table, const uint32_t* runs,
                                    uint32_t run) {
    const uint32_t* times = block->playheads.times;
    if (block->playheads.mixed) {
        block->kernels.curve->find_in_runs(table, runs, times, block->padded, block->pieces);
    } else {
        block->kernels.curve->find_in_run(table, &table->runs[run], times, block->padded, block->pieces);
    }
    return (blwi_piece_block){table, block->pieces, times, block->padded};
}

static blwi_piece_block find_track_pieces(blwi_sample_block* block, const blwi_track* track) {
    if (!block->playheads.mixed) {
        return find_pieces(block, &track->table, NULL, blwi_track_run(track, block->playheads.clip));
    }
    if (track->keying_clips == NULL) {
        return find_pieces(block, &track->table, block->playheads.clips, 0);
    }
    block->kernels.curve->rank_clips(track->keying_clips, track->keying_clip_count, block->playheads.clips,
                                     block->padded, block->staged.runs);
    return find_pieces(block, &track->table, block->staged.runs, 0);
}

/* Floats and ints. */
static void sample_singles(blwi_sample_block* block, const blwi_track* track, destination to) {
    void* target = writes_in_place(block) && to.step == sizeof(float) ? (void*)to.data : (void*)&block->staged;
    if (track->type == BLW_TYPE_FLOAT && !block->playheads.mixed) {
        const blwi_run_block run = in_run(block, track);
        blwi_sample_floats(&block->kernels, &run, block->pieces, target);
    } else {
        const blwi_piece_block found = find_track_pieces(block, track);
        if (track->type == BLW_TYPE_FLOAT) {
            block->kernels.curve->evaluate_singles(&found, target);
        } else {
            block->kernels.curve->evaluate_ints(&found, target);
        }
    }
    if (target != to.data) {
        copy_out(block, target, sizeof(float), sizeof(float), to);
    }
}

/* False if no lookup holds the track's run. */
static bool look_quads_up(const blwi_sample_block* block, const blwi_track* track, const blwi_quad_output* output) {
    const blwi_curve_lookup_kernels* lookup = block->kernels.lookup;
    if (lookup->sample_quads == NULL || block->playheads.mixed || track->size > QUAD_SIZE ||
        track->size == sizeof(float) || block->padded < BLWI_BLOCK / 8) {
        return false;
    }
    const blwi_run_block run = in_run(block, track);
    if (run.run->piece_count > lookup->most_pieces) {
        return false;
    }
    lookup->sample_quads(&run, track->type == BLW_TYPE_QUAT, output);
    return true;
}

/* Vectors, rotations and arrays. An array that is staged goes four floats at a time. */
static void sample_quads(blwi_sample_block* block, const blwi_track* track, destination to) {
    const bool in_place = writes_in_place(block);
    const size_t part_size = in_place ? track->size : QUAD_SIZE;
    blwi_piece_block found = {0};
    for (size_t done = 0; done < track->size; done += part_size) {
        const size_t size = track->size - done < part_size ? track->size - done : part_size;
        const blwi_quad_output output = {in_place ? to.data : (char*)&block->staged, in_place ? to.step : size,
                                         size / sizeof(float)};
        if (!look_quads_up(block, track, &output)) {
            found = done == 0 ? find_track_pieces(block, track) : found;
            if (track->type == BLW_TYPE_QUAT) {
                block->kernels.vector->evaluate_rotations(&found, &output);
            } else {
                block->kernels.vector->evaluate_vectors(&found, done / QUAD_SIZE, &output);
            }
        }
        if (!in_place) {
            copy_out(block, output.data, size, size, (destination){to.data + done, to.step});
        }
    }
}

static void sample_discrete(blwi_sample_block* block, const blwi_track* track, destination to) {
    blwi_piece_block found = find_track_pieces(block, track);
    found.count = block->count;
    if (block->indices == NULL) {
        block->kernels.curve->copy_rows(&found, to.data, to.step);
    } else if (track->size * block->count <= sizeof block->staged) {
        block->kernels.curve->copy_rows(&found, &block->staged, track->size);
        copy_out(block, &block->staged, track->size, track->size, to);
    } else {
        const size_t unit = track->size >> track->table.row_shift;
        for (size_t i = 0; i < block->count; i++) {
            memcpy(to.data + block->indices[i] * to.step, track->table.rows + found.pieces[i] * unit, track->size);
        }
    }
}

void blwi_block_sample_track(blwi_sample_block* block, const blw_output* output) {
    const blwi_track* track = &block->timeline->tracks[output->track];
    const destination to = destination_of(block, output, track->size);
    if (track->type == BLW_TYPE_FLOAT || track->type == BLW_TYPE_INT) {
        sample_singles(block, track, to);
    } else if (track->type == BLW_TYPE_DISCRETE) {
        sample_discrete(block, track, to);
    } else {
        sample_quads(block, track, to);
    }
}

/* In parts, of which `staged` holds all the columns. */
static void sample_listed_group(blwi_sample_block* block, const blwi_grouped_outputs* group,
                                const blwi_piece_block* found) {
    const size_t most = sizeof block->staged.floats / sizeof(float) / BLWI_GROUP_TRACKS;
    float* columns[BLWI_GROUP_TRACKS];
    for (size_t lane = 0; lane < BLWI_GROUP_TRACKS; lane++) {
        columns[lane] = block->staged.floats + lane * most;
    }
    for (size_t done = 0; done < block->count; done += most) {
        const size_t count = block->count - done < most ? block->count - done : most;
        const blwi_piece_block part = {found->table, found->pieces + done, found->times + done,
                                       blwi_padded_count(count)};
        block->kernels.curve->evaluate_group(&part, columns);
        for (size_t lane = 0; lane < BLWI_GROUP_TRACKS; lane++) {
            if (group->lanes[lane] != NULL) {
                const destination to = destination_of(block, group->lanes[lane], sizeof(float));
                block->kernels.curve->scatter_listed(columns[lane], sizeof(float), sizeof(float), block->indices + done,
                                                     count, to.data, to.step);
            }
        }
    }
}

void blwi_block_sample_group(blwi_sample_block* block, const blwi_grouped_outputs* group) {
    BLWI_ASSERT(block->padded % BLWI_PADDED_LANES == 0);
    blwi_piece_block found = find_pieces(block, group->table, block->playheads.clips, block->playheads.clip);
    if (block->indices != NULL) {
        sample_listed_group(block, group, &found);
        return;
    }
    blwi_group_field fields[BLWI_GROUP_TRACKS];
    size_t field_count = 0;
    float* columns[BLWI_GROUP_TRACKS];
    bool all_packed = writes_in_place(block);
    for (size_t lane = 0; lane < BLWI_GROUP_TRACKS; lane++) {
        columns[lane] = block->staged.floats;
        if (group->lanes[lane] != NULL) {
            const destination to = destination_of(block, group->lanes[lane], sizeof(float));
            fields[field_count++] = (blwi_group_field){to.data, to.step, lane};
            columns[lane] = (float*)(void*)to.data;
            all_packed = all_packed && to.step == sizeof(float);
        }
    }
    if (all_packed) {
        block->kernels.curve->evaluate_group(&found, columns);
    } else {
        found.count = block->count;
        block->kernels.curve->evaluate_group_fields(&found, fields, field_count);
    }
}
