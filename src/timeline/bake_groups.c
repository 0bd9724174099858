/* Merging float tracks into groups of eight, which are sampled with one look-up. */
#include "core/assert.h"
#include "timeline/bake.h"

#include <string.h>

/* A group's rows are eight times as large as its tracks' together. Once a clip's no longer fit in the second-level
 * cache, the tracks are faster on their own. */
enum {
    MOST_RUN_BYTES = 256 * 1024
};

typedef struct members {
    blwi_track* tracks[BLWI_GROUP_TRACKS];
    size_t count;
} members;

static bool is_worth_merging(const members* group, uint32_t clip_count, size_t row_size) {
    for (blw_clip clip = 0; clip < clip_count; clip++) {
        size_t pieces = 0;
        for (size_t lane = 0; lane < group->count; lane++) {
            pieces += group->tracks[lane]->table.runs[clip].piece_count;
        }
        if (pieces > MOST_RUN_BYTES / row_size) {
            return false;
        }
    }
    return true;
}

static void copy_into_lane(const blwi_piece_table* table, uint32_t piece, unsigned char* lane) {
    BLWI_ASSERT(table->row_size % sizeof(float) == 0);
    const unsigned char* row = table->rows + piece * table->row_size;
    for (size_t at = 0; at < table->row_size; at += sizeof(float)) {
        memcpy(lane + at * BLWI_GROUP_TRACKS, row + at, sizeof(float));
    }
}

static blw_result merge_clip(const members* group, blw_clip clip, blwi_piece_draft* draft, blw_error* error) {
    uint32_t passed[BLWI_GROUP_TRACKS] = {0};
    for (uint32_t time = 0; time != UINT32_MAX;) {
        void* row = NULL;
        BLWI_TRY(blwi_draft_add_piece(draft, time, &row, error));
        uint32_t next_time = UINT32_MAX;
        for (size_t lane = 0; lane < group->count; lane++) {
            const blwi_piece_table* table = &group->tracks[lane]->table;
            const blwi_piece_run* run = &table->runs[clip];
            const uint32_t* starts = table->starts + run->first_piece;
            passed[lane] += passed[lane] < run->piece_count && starts[passed[lane]] == time;
            BLWI_ASSERT(passed[lane] > 0);
            copy_into_lane(table, run->first_piece + passed[lane] - 1, (unsigned char*)row + lane * sizeof(float));
            if (passed[lane] < run->piece_count && starts[passed[lane]] < next_time) {
                next_time = starts[passed[lane]];
            }
        }
        time = next_time;
    }
    return BLW_OK;
}

static blw_result draft_group(const blw_timeline* timeline, const members* group, blwi_piece_draft* draft,
                              blw_error* error) {
    for (blw_clip clip = 0; clip <= timeline->clips.count; clip++) {
        blwi_piece_run run;
        BLWI_TRY(merge_clip(group, clip, draft, error));
        BLWI_TRY(blwi_draft_close_run(draft, timeline->clips.lengths[clip].lane_length, &run, error));
        BLWI_TRY(blwi_draft_list_run(draft, run, error));
    }
    return BLW_OK;
}

static blw_result bake_group(blw_timeline* timeline, const members* group, blwi_piece_draft* draft, size_t max_bytes,
                             blw_error* error) {
    bool curved = false;
    for (size_t lane = 0; lane < group->count; lane++) {
        curved = curved || group->tracks[lane]->table.curved;
    }
    const size_t words = BLWI_ROW_HEADER + (size_t)(curved ? BLWI_CURVED_TERMS : BLWI_STRAIGHT_TERMS);
    const size_t row_size = words * BLWI_GROUP_TRACKS * sizeof(float);
    if (group->count < BLWI_FEWEST_GROUPED || !is_worth_merging(group, timeline->clips.count, row_size)) {
        return BLW_OK;
    }
    blwi_draft_begin(draft, row_size, curved, max_bytes > timeline->bytes ? max_bytes - timeline->bytes : 0);
    const blw_result drafted = draft_group(timeline, group, draft, NULL);
    if (drafted == BLW_ERROR_LIMIT) {
        return BLW_OK;
    }
    if (drafted != BLW_OK || !BLWI_ARRAY_RESERVE(&timeline->context, &timeline->groups, 1)) {
        return BLWI_FAIL_MEMORY(error, "the grouped tracks");
    }
    BLWI_TRY(blwi_draft_pack(draft, &timeline->groups.items[timeline->groups.count], error));
    for (size_t lane = 0; lane < group->count; lane++) {
        group->tracks[lane]->group = (uint32_t)timeline->groups.count;
        group->tracks[lane]->lane = (uint32_t)lane;
    }
    timeline->groups.count++;
    timeline->bytes += blwi_draft_bytes(draft);
    return BLW_OK;
}

blw_result blwi_bake_groups(blw_timeline* timeline, blwi_piece_draft* draft, size_t max_bytes, blw_error* error) {
    members group = {0};
    for (uint32_t i = 0; i < timeline->track_count; i++) {
        blwi_track* track = &timeline->tracks[i];
        if (track->type == BLW_TYPE_FLOAT && track->keying_clips == NULL) {
            group.tracks[group.count++] = track;
        }
        if (group.count == BLWI_GROUP_TRACKS || i + 1 == timeline->track_count) {
            BLWI_TRY(bake_group(timeline, &group, draft, max_bytes, error));
            group.count = 0;
        }
    }
    timeline->bytes += timeline->groups.capacity * sizeof *timeline->groups.items;
    return BLW_OK;
}
