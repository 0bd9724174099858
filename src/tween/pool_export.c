/* A pool as a part of a save, and the writing of it. */
#include "save/pool.h"
#include "tween/stored.h"

const blwi_symbol_kind blwi_tween_pool_symbol = {"a tween pool", "blw_save_add_tween_pool"};
const blwi_symbol_kind blwi_tween_callback_symbol = {"a tween's callback", "blw_save_name_tween_callback"};
const blwi_symbol_kind blwi_tween_end_callback_symbol = {"a tween's on_end", "blw_save_name_tween_end_callback"};

#define WRITE(job, value) blwi_write_array((job)->exporter->writer, &(value), 1, sizeof(value))

typedef struct exporting {
    blwi_exporter* exporter;
    const blw_tween_pool* pool;
    blw_error* error;
    uint8_t written_easings[(BLWI_FORM_EASING + 1) / 8]; /* A bit for each. */
} exporting;

static uint32_t flag_if(bool condition, uint32_t flag) {
    return condition ? flag : 0;
}

static blw_result write_layers(const exporting* job) {
    const blw_tween_pool* pool = job->pool;
    WRITE(job, pool->layer_slots.live);
    for (uint32_t left = pool->layer_slots.live, i = pool->oldest_layer; left > 0; left--, i = pool->layers[i].newer) {
        const blwi_layer* layer = &pool->layers[i];
        const blwi_stored_layer stored = {layer->sum, layer->base, layer->written};
        WRITE(job, layer->site.offset);
        BLWI_TRY_IN(blwi_export_destination(job->exporter, layer->site.destination, layer->site.offset + sizeof(float),
                                            job->error),
                    job->error, "an additive target");
        WRITE(job, stored);
        blwi_write_u32(job->exporter->writer, layer->has_written);
    }
    return BLW_OK;
}

static void write_channel(const exporting* job, const blwi_tween_channel* channel) {
    static const blwi_channel_value zero = {{0}};
    const bool has_more = memcmp(&channel->swing, &zero, sizeof zero) != 0 ||
                          memcmp(&channel->by_kind, &zero, sizeof channel->by_kind) != 0;
    const uint32_t flags =
        flag_if(channel->has_from, BLWI_STORED_HAS_FROM) | flag_if(channel->relative, BLWI_STORED_RELATIVE) |
        flag_if(channel->additive, BLWI_STORED_ADDITIVE) | flag_if(has_more, BLWI_STORED_HAS_MORE) |
        flag_if(channel->pending, BLWI_STORED_PENDING) | flag_if(channel->claimed, BLWI_STORED_CLAIMED) |
        flag_if(channel->gone, BLWI_STORED_GONE) | flag_if(channel->in_layer, BLWI_STORED_IN_LAYER);
    if (channel->site.kind == BLWI_CHANNEL_ROTATION) {
        WRITE(job, flags);
        WRITE(job, channel->from);
        WRITE(job, channel->to);
    } else {
        const int32_t words[] = {(int32_t)flags, channel->from.whole, channel->to.whole};
        WRITE(job, words);
    }
    if (has_more) {
        blwi_write_array(job->exporter->writer, &channel->swing, 1, blwi_channel_size(channel));
        WRITE(job, channel->by_kind);
    }
}

/* Moves `index` from the target's first channel to the next one's. */
static blw_result write_target(const exporting* job, uint32_t* index) {
    const blwi_tween_channel* channels = job->pool->channels;
    const blwi_channel_site* site = &channels[*index].site;
    blwi_stored_target target = {(uint16_t)site->kind, 1};
    for (uint32_t i = channels[*index].next; i != BLW_NONE && channels[i].continues_target; i = channels[i].next) {
        target.count++;
    }
    WRITE(job, target);
    BLWI_TRY_IN(blwi_export_destination(job->exporter, site->destination, target.count * blwi_kind_size(site->kind),
                                        job->error),
                job->error, "its destination");
    for (uint32_t k = 0; k < target.count; k++, *index = channels[*index].next) {
        write_channel(job, &channels[*index]);
    }
    return BLW_OK;
}

static blw_result write_callback(const exporting* job, const blwi_symbol_kind* kind, blwi_function* function,
                                 const char* field) {
    BLWI_TRY_IN(function != NULL ? blwi_export_function(job->exporter, kind, function, NULL, job->error) : BLW_OK,
                job->error, "its %s", field);
    return BLW_OK;
}

static blw_result write_callbacks(const exporting* job, const blwi_tween* tween, const blwi_tween_extras* extras) {
    BLWI_TRY(write_callback(job, &blwi_tween_callback_symbol, (blwi_function*)tween->on_complete,
                            tween->kind == BLWI_KIND_MARKER ? "callback" : "on_complete"));
    BLWI_TRY(write_callback(job, &blwi_tween_callback_symbol, (blwi_function*)extras->on_play_end, "on_play_end"));
    BLWI_TRY(write_callback(job, &blwi_tween_end_callback_symbol, (blwi_function*)extras->on_end, "on_end"));
    BLWI_TRY_IN(tween->user != NULL ? blwi_export_user(job->exporter, tween->user, job->error) : BLW_OK, job->error,
                "its user");
    return BLW_OK;
}

/* An easing's pieces come with the first tween that has it. */
static bool is_new_easing(exporting* job, uint32_t slot) {
    const uint8_t bit = (uint8_t)(1U << slot % 8);
    const bool is_new = (job->written_easings[slot / 8] & bit) == 0;
    job->written_easings[slot / 8] |= bit;
    return is_new;
}

static void write_easing(const exporting* job, const blwi_tween_curve* curve, bool is_new) {
    WRITE(job, curve->digest);
    if (!is_new) {
        return;
    }
    WRITE(job, curve->content);
    WRITE(job, curve->piece_count);
    for (uint32_t i = 0; i < curve->piece_count; i++) {
        const blwi_tween_piece* piece = &job->pool->curves.easings.pieces[curve->first_piece + i];
        blwi_stored_piece stored = {.begin = piece->begin};
        memcpy(stored.terms, piece->terms, sizeof stored.terms);
        WRITE(job, stored);
    }
}

static uint32_t count_parts(const blw_tween_pool* pool, uint32_t slot) {
    if (blwi_tween_first_item(pool, slot) != BLW_NONE) {
        return pool->items[pool->items[slot].last_item].number + 1;
    }
    uint32_t count = 0;
    for (uint32_t i = pool->tweens[slot].first_channel; i != BLW_NONE; i = pool->channels[i].next) {
        count += !pool->channels[i].continues_target;
    }
    return count;
}

static blw_result write_node(exporting* job, uint32_t slot) {
    const blw_tween_pool* pool = job->pool;
    const blwi_tween* tween = &pool->tweens[slot];
    const blwi_timing* timing = &tween->timing;
    const blwi_tween_extras* extras = blwi_tween_extras_of(pool, slot);
    const bool has_motion = tween->motion != BLWI_MOTION_EASED;
    const bool has_new_easing = tween->curve != BLW_NONE && is_new_easing(job, tween->curve);
    const blwi_stored_node node = {
        .slot = slot,
        .kind = tween->kind,
        .flags = flag_if(timing->yoyo, BLWI_NODE_YOYO) | flag_if(tween->auto_release, BLWI_NODE_AUTO_RELEASE) |
                 flag_if(tween->claim_on_begin, BLWI_NODE_CLAIM_ON_BEGIN) | flag_if(tween->chained, BLWI_NODE_CHAINED) |
                 flag_if(tween->end_when_lost, BLWI_NODE_END_WHEN_LOST) |
                 flag_if(tween->on_complete != NULL, BLWI_NODE_HAS_ON_COMPLETE) |
                 flag_if(extras->on_play_end != NULL, BLWI_NODE_HAS_ON_PLAY_END) |
                 flag_if(extras->on_end != NULL, BLWI_NODE_HAS_ON_END) |
                 flag_if(tween->user != NULL, BLWI_NODE_HAS_USER) | flag_if(has_motion, BLWI_NODE_HAS_MOTION) |
                 flag_if(has_new_easing, BLWI_NODE_HAS_NEW_EASING),
        .count = count_parts(pool, slot),
        .plays = timing->plays != 0 ? timing->plays : BLW_TWEEN_ENDLESS,
        .speed = timing->speed,
        .delay = timing->delay,
        .duration = tween->kind == BLWI_KIND_TWEEN ? timing->duration : 0,
        .repeat_delay = timing->repeat_delay};
    WRITE(job, node);
    BLWI_TRY(write_callbacks(job, tween, extras));
    if (has_motion) {
        const blwi_stored_motion motion = {tween->motion, extras->frequency, extras->damping, extras->seed};
        WRITE(job, motion);
    }
    if (tween->curve != BLW_NONE) {
        write_easing(job, &pool->curves.slots[tween->curve], has_new_easing);
    }
    for (uint32_t i = tween->first_channel; i != BLW_NONE;) {
        BLWI_TRY(write_target(job, &i));
    }
    for (uint32_t item = blwi_tween_first_item(pool, slot); item != BLW_NONE; item = pool->items[item].next_item) {
        WRITE(job, pool->items[item].placed);
        BLWI_TRY_IN(write_node(job, item), job->error, "item %u", (unsigned)pool->items[item].number);
    }
    return BLW_OK;
}

static blw_result write_root(exporting* job, uint32_t slot) {
    const blwi_tween* tween = &job->pool->tweens[slot];
    const blwi_tween_extras* extras = blwi_tween_extras_of(job->pool, slot);
    const blwi_stored_ties ties = {extras->owner, extras->awaited_task, extras->step_bias, extras->given_duration};
    const bool has_ties = ties.owner != 0 || ties.awaited_task != 0 || ties.step_bias != 0 || ties.given_duration != 0;
    const blwi_stored_root root = {
        tween->state,
        flag_if(tween->captured, BLWI_ROOT_CAPTURED) | flag_if(tween->reversed, BLWI_ROOT_REVERSED) |
            flag_if(tween->last_was_gone, BLWI_ROOT_LAST_WAS_GONE) | flag_if(has_ties, BLWI_ROOT_HAS_TIES),
        tween->offset, blwi_tween_clock(job->pool, slot), tween->next_callback};
    WRITE(job, root);
    if (has_ties) {
        WRITE(job, ties);
    }
    BLWI_TRY_IN(write_node(job, slot), job->error, "the tween in slot %u", (unsigned)slot);
    return BLW_OK;
}

/* An owner's roots come together and in their order, at the place of the first. */
static blw_result write_pool(blwi_exporter* exporter, blw_error* error) {
    const blw_tween_pool* pool = exporter->part->address;
    const blwi_pool* handles = &pool->handles;
    exporting job = {.exporter = exporter, .pool = pool, .error = error};
    blwi_export_pool(exporter, handles);
    BLWI_TRY(write_layers(&job));
    for (uint32_t slot = 0; blwi_pool_seek(handles, &slot); slot++) {
        blwi_prefetch_slots(pool, slot);
        const blwi_tween_extras* extras = blwi_tween_extras_of(pool, slot);
        if (pool->tweens[slot].parent != BLW_NONE || (extras->owner != 0 && !extras->heads_owner)) {
            continue;
        }
        uint32_t root = slot;
        do {
            BLWI_TRY(write_root(&job, root));
            root = extras->owner != 0 ? pool->extras[root].owned[1] : slot;
        } while (root != slot);
    }
    return BLW_OK;
}

static blw_result check_idle(const blwi_symbol* part, blw_error* error) {
    return blwi_tween_pool_check_idle(part->address, error);
}

static blwi_snapshot_subject subject_of(const blwi_symbol* part) {
    return blwi_tween_pool_subject(part->address);
}

void blw_save_add_tween_pool(blw_save_table* table, const char* name, blw_tween_pool* pool) {
    static const blwi_part_type type = {.section = {.kind = "tween_pool", .version = 1},
                                        .check_idle = check_idle,
                                        .write = write_pool,
                                        .snapshot = subject_of,
                                        .read = blwi_tween_pool_read,
                                        .commit = blwi_tween_pool_commit};
    blwi_save_table_add(table, name, (blwi_symbol){.kind = &blwi_tween_pool_symbol, .address = pool, .part = &type});
}

void blw_save_name_tween_callback(blw_save_table* table, const char* name, blw_tween_callback* callback) {
    blwi_save_table_add(table, name,
                        (blwi_symbol){.kind = &blwi_tween_callback_symbol, .function = (blwi_function*)callback});
}

void blw_save_name_tween_end_callback(blw_save_table* table, const char* name, blw_tween_end_callback* callback) {
    blwi_save_table_add(table, name,
                        (blwi_symbol){.kind = &blwi_tween_end_callback_symbol, .function = (blwi_function*)callback});
}
