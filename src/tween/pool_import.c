/* Reading a pool from a save. Each tween is made again as a create would make it, under the same checks, so no link
 * comes from the file. */
#include "save/pool.h"
#include "tween/prefetch.h"
#include "tween/spring.h"
#include "tween/stored.h"

#include <float.h>
#include <math.h>

#define READ(job, value) blwi_read_array((job)->reader, &(value), 1, sizeof(value))
#define REQUIRE(job, condition, ...) BLWI_READ_REQUIRE((job)->reader, condition, (job)->error, __VA_ARGS__)

enum {
    LEAST_CHANNEL_BYTES = 12,
    RECORDS_AHEAD = 8
};

typedef struct importing {
    blwi_importer* importer;
    blwi_reader* reader;
    blw_tween_pool* pool;
    blw_error* error;
    bool* is_read; /* By slot. */
    uint32_t nodes_left;
    bool is_captured; /* The present root. */
} importing;

static bool is_within(float value, float limit) {
    return fabsf(value) <= limit;
}

static blw_result check_room(const importing* job, const blwi_pool* slots, uint32_t count, const char* field) {
    if (count > slots->capacity - slots->live) {
        return BLWI_FAIL(job->error, BLW_ERROR_FULL, "it does not fit in the pool's %s of %u", field,
                         (unsigned)slots->capacity);
    }
    return BLW_OK;
}

/* `size` bytes are written there. */
static blw_result read_destination(const importing* job, size_t size, blw_destination* destination) {
    BLWI_TRY(blwi_import_destination(job->importer, size, destination, job->error));
    return blwi_destination_check(*destination, _Alignof(float), job->error);
}

static blw_result read_layers(const importing* job) {
    blw_tween_pool* pool = job->pool;
    const uint32_t count = blwi_read_count(job->reader, sizeof(blwi_stored_layer));
    BLWI_TRY(check_room(job, &pool->layer_slots, count, "additive_capacity"));
    for (uint32_t i = 0; i < count; i++) {
        blwi_channel_site site = {.offset = blwi_read_u32(job->reader), .kind = BLWI_CHANNEL_FLOAT};
        blwi_stored_layer stored;
        REQUIRE(job, site.offset < BLWI_MAX_TARGET_SIZE, "an offset is too large");
        BLWI_TRY(read_destination(job, site.offset + sizeof(float), &site.destination));
        READ(job, stored);
        const uint32_t has_written = blwi_read_u32(job->reader);
        REQUIRE(job,
                fabs(stored.sum) <= DBL_MAX && is_within(stored.base, FLT_MAX) && is_within(stored.written, FLT_MAX) &&
                    has_written <= 1 && blwi_claims_find_layer(pool, &site) == BLW_NONE,
                "the offsets over a value are wrong");
        blwi_layer* layer = &pool->layers[blwi_layer_make(pool, &site)];
        layer->sum = stored.sum;
        layer->base = stored.base;
        layer->written = stored.written;
        layer->has_written = has_written != 0;
    }
    return BLW_OK;
}

static bool has_sound_values(const blwi_tween_channel* channel) {
    const float amount = channel->by_kind.offset.applied;
    const bool is_int = channel->site.kind == BLWI_CHANNEL_INT;
    const bool is_rotation = channel->site.kind == BLWI_CHANNEL_ROTATION;
    const float limit = is_rotation ? 2.0f : BLWI_CHANNEL_LIMIT;
    bool is_sound = is_within(channel->by_kind.offset.settled, BLWI_CHANNEL_LIMIT);
    for (int k = 0; k < (is_rotation ? BLWI_ROW_FLOATS : 1); k++) {
        is_sound = is_sound &&
                   (is_int || (is_within(channel->from.floats[k], limit) && is_within(channel->to.floats[k], limit))) &&
                   ((is_int && channel->relative) ||
                    is_within(channel->swing.floats[k], channel->relative ? limit : BLWI_CHANNEL_LIMIT));
    }
    if (is_rotation && channel->relative) {
        const float* turn = channel->swing.floats;
        is_sound = is_sound && fabsf(turn[0]) + fabsf(turn[1]) + fabsf(turn[2]) + fabsf(turn[3]) > 0.5f;
    }
    if (channel->additive) {
        return is_sound && !is_int && !is_rotation && !channel->relative && is_within(amount, FLT_MAX);
    }
    const bool is_period = !is_int && amount >= BLWI_LEAST_VALUE && amount <= BLWI_CHANNEL_LIMIT;
    return is_sound && !channel->in_layer && (is_rotation ? is_within(amount, 0.5f) : amount == 0.0f || is_period);
}

static blw_result read_channel(const importing* job, blwi_tween_channel* channel) {
    uint32_t flags;
    READ(job, flags);
    if (channel->site.kind == BLWI_CHANNEL_ROTATION) {
        READ(job, channel->from);
        READ(job, channel->to);
    } else {
        READ(job, channel->from.whole);
        READ(job, channel->to.whole);
    }
    if ((flags & BLWI_STORED_HAS_MORE) != 0) {
        blwi_read_array(job->reader, &channel->swing, 1, blwi_channel_size(channel));
        READ(job, channel->by_kind);
    }
    REQUIRE(job, flags <= (job->is_captured ? BLWI_STORED_FLAGS : BLWI_STORED_PENDING - 1),
            "a channel's flags are wrong");
    channel->has_from = (flags & BLWI_STORED_HAS_FROM) != 0;
    channel->relative = (flags & BLWI_STORED_RELATIVE) != 0;
    channel->additive = (flags & BLWI_STORED_ADDITIVE) != 0;
    channel->pending = (flags & BLWI_STORED_PENDING) != 0;
    channel->claimed = (flags & BLWI_STORED_CLAIMED) != 0;
    channel->gone = (flags & BLWI_STORED_GONE) != 0;
    channel->in_layer = (flags & BLWI_STORED_IN_LAYER) != 0;
    REQUIRE(job, has_sound_values(channel), "a channel's values are wrong");
    REQUIRE(job, !channel->additive || blwi_claims_find_layer(job->pool, &channel->site) != BLW_NONE,
            "an additive channel's value is not listed");
    return BLW_OK;
}

/* The end of the list of a tween's channels. */
typedef struct channel_list {
    uint32_t* link;
    uint32_t count;
} channel_list;

static blw_result read_target(const importing* job, uint32_t slot, channel_list* list) {
    blw_tween_pool* pool = job->pool;
    blwi_stored_target target;
    READ(job, target);
    const size_t most = target.kind == BLWI_CHANNEL_FLOAT ? BLWI_MAX_TARGET_SIZE / sizeof(float) : 1;
    REQUIRE(job,
            target.kind <= BLWI_CHANNEL_ROTATION && target.count >= 1 && target.count <= most &&
                target.count <= job->reader->left / LEAST_CHANNEL_BYTES,
            "a target's kind or size is wrong");
    BLWI_TRY(check_room(job, &pool->channel_slots, target.count, "channel_capacity"));
    blwi_channel_site site = {.kind = target.kind};
    BLWI_TRY(read_destination(job, target.count * blwi_kind_size(target.kind), &site.destination));
    blwi_prefetch_bucket(&pool->claims, blwi_site_hash(&site));
    for (uint32_t k = 0; k < target.count; k++, site = blwi_site_beside(site)) {
        const uint32_t index = *list->link = blwi_pool_take(&pool->channel_slots);
        blwi_tween_channel* channel = &pool->channels[index];
        BLWI_PREFETCH(channel[pool->channel_slots.capacity - index > RECORDS_AHEAD ? RECORDS_AHEAD : 0]);
        blwi_channel_clear(channel);
        channel->site = site;
        channel->continues_target = k > 0;
        BLWI_TRY(read_channel(job, channel));
        blwi_tween_adopt(pool, slot, index, list->count++);
        if (channel->in_layer) {
            pool->layers[channel->layer].summed++;
        }
        list->link = &channel->next;
    }
    return BLW_OK;
}

static blw_result read_pieces(const importing* job, uint64_t digest, uint32_t* slot) {
    blwi_curves* curves = &job->pool->curves;
    blwi_curve_fit fit = {.pieces = curves->scratch, .hash = blwi_read_u64(job->reader)};
    fit.count = blwi_read_count(job->reader, sizeof(blwi_stored_piece));
    REQUIRE(job, fit.count >= 1 && fit.count <= BLWI_FIT_MAX_PIECES, "an easing has %zu pieces", fit.count);
    if (fit.count > curves->piece_capacity) {
        return blwi_curves_fail_full(curves, true, job->error);
    }
    for (size_t i = 0; i < fit.count; i++) {
        blwi_stored_piece stored;
        READ(job, stored);
        blwi_fit_piece* piece = &curves->scratch[i];
        piece->begin = (double)stored.begin;
        bool is_sound = i > 0 ? piece->begin >= piece[-1].begin && piece->begin <= 1.0 : piece->begin == 0.0;
        for (int k = 0; k < BLWI_FIT_TERMS; k++) {
            piece->terms[k] = (double)stored.terms[k];
            is_sound = is_sound && is_within(stored.terms[k], BLWI_CHANNEL_LIMIT);
        }
        REQUIRE(job, is_sound, "an easing's piece is out of order or of range");
    }
    return blwi_curves_store(curves, fit, digest, slot, job->error);
}

static blw_result read_easing(const importing* job, bool is_new, uint32_t* slot) {
    const uint64_t digest = blwi_read_u64(job->reader);
    *slot = blwi_curves_find(&job->pool->curves, digest);
    REQUIRE(job, is_new == (*slot == BLW_NONE), "an easing is missing, or comes twice");
    if (is_new) {
        BLWI_TRY_IN(read_pieces(job, digest, slot), job->error, "its easing");
    }
    job->pool->curves.slots[*slot].users++;
    return BLW_OK;
}

static blw_result read_motion(const importing* job, uint32_t slot) {
    blwi_stored_motion stored;
    READ(job, stored);
    REQUIRE(job, stored.motion != BLWI_MOTION_EASED && stored.motion <= BLWI_MOTION_HERMITE, "a motion is wrong");
    job->pool->tweens[slot].motion = stored.motion & 7U;
    if (stored.motion != BLWI_MOTION_HERMITE) {
        blw_spring_desc spring = {stored.frequency, stored.damping};
        BLWI_TRY(blwi_spring_resolve(&spring, job->error));
        blwi_tween_extras* extras = blwi_tween_make_extras(job->pool, slot);
        extras->frequency = spring.frequency;
        extras->damping = spring.damping;
        extras->seed = stored.seed;
    }
    return BLW_OK;
}

static blw_result read_tween(const importing* job, const blwi_stored_node* node) {
    blwi_tween* tween = &job->pool->tweens[node->slot];
    REQUIRE(job, node->duration > 0 || node->plays != BLW_TWEEN_ENDLESS, "an endless tween takes no time");
    if ((node->flags & BLWI_NODE_HAS_MOTION) != 0) {
        BLWI_TRY(read_motion(job, node->slot));
    }
    if (node->count > 0 && tween->motion != BLWI_MOTION_SPRING) {
        BLWI_TRY(read_easing(job, (node->flags & BLWI_NODE_HAS_NEW_EASING) != 0, &tween->curve));
    }
    tween->one_target = node->count == 1;
    channel_list list = {.link = &tween->first_channel};
    for (uint32_t i = 0; i < node->count; i++) {
        BLWI_TRY(read_target(job, node->slot, &list));
    }
    return BLW_OK;
}

static blw_result read_callbacks(const importing* job, uint32_t flags, blw_sequence_desc* options) {
    static const blwi_symbol_kind* const kinds[] = {&blwi_tween_callback_symbol, &blwi_tween_callback_symbol,
                                                    &blwi_tween_end_callback_symbol};
    const blwi_saved_name* names[3] = {0};
    for (unsigned i = 0; i < 3; i++) {
        if ((flags & (uint32_t)BLWI_NODE_HAS_ON_COMPLETE << i) != 0) {
            BLWI_TRY(blwi_import_function(job->importer, kinds[i], &names[i], job->error));
        }
    }
    options->on_complete = (blw_tween_callback*)blwi_saved_function(names[0]);
    options->on_play_end = (blw_tween_callback*)blwi_saved_function(names[1]);
    options->on_end = (blw_tween_end_callback*)blwi_saved_function(names[2]);
    return (flags & BLWI_NODE_HAS_USER) != 0 ? blwi_import_user(job->importer, &options->user, job->error) : BLW_OK;
}

/* Makes an idle root with no channel or item. */
static blw_result read_options(const importing* job, const blwi_stored_node* node, uint64_t owner) {
    blw_sequence_desc options = {.delay = node->delay,
                                 .plays = node->plays,
                                 .yoyo = (node->flags & BLWI_NODE_YOYO) != 0,
                                 .speed = node->speed,
                                 .auto_release = (node->flags & BLWI_NODE_AUTO_RELEASE) != 0,
                                 .repeat_delay = node->repeat_delay,
                                 .claim_on_begin = (node->flags & BLWI_NODE_CLAIM_ON_BEGIN) != 0,
                                 .chained = (node->flags & BLWI_NODE_CHAINED) != 0,
                                 .end_when_lost = (node->flags & BLWI_NODE_END_WHEN_LOST) != 0,
                                 .owner = owner};
    BLWI_TRY(read_callbacks(job, node->flags, &options));
    blwi_timing timing;
    BLWI_TRY(blwi_timing_make(&options, node->duration, &timing, job->error));
    timing.speed = node->speed != 0.0f ? node->speed : 0.0f;
    blwi_tween_make(job->pool, node->slot, (blwi_tween_kind)node->kind, &timing, &options);
    return BLW_OK;
}

/* `depth` counts the sequences round it. */
static blw_result read_node(importing* job, uint64_t owner, int depth, uint32_t* slot) {
    blw_tween_pool* pool = job->pool;
    blwi_stored_node node;
    READ(job, node);
    REQUIRE(job, blwi_pool_is_taken(&pool->handles, node.slot) && !job->is_read[node.slot],
            "a tween has no handle, or another's");
    const bool is_marker = node.kind == BLWI_KIND_MARKER && depth > 0 && node.count == 0;
    const bool is_sequence = node.kind == BLWI_KIND_SEQUENCE && depth < BLW_SEQUENCE_MAX_DEPTH;
    REQUIRE(job,
            node.kind == BLWI_KIND_TWEEN
                ? node.flags <= BLWI_NODE_FLAGS
                : (is_marker || is_sequence) && node.flags < BLWI_NODE_HAS_MOTION && node.duration == 0,
            "a tween's kind or flags are wrong");
    *slot = node.slot;
    BLWI_PREFETCH(pool->tweens[node.slot + (pool->handles.touched - node.slot > RECORDS_AHEAD ? RECORDS_AHEAD : 0)]);
    job->is_read[node.slot] = true;
    job->nodes_left--;
    BLWI_TRY(read_options(job, &node, owner));
    if (node.kind == BLWI_KIND_TWEEN) {
        return read_tween(job, &node);
    }
    for (uint32_t i = 0; i < node.count; i++) {
        const blw_time placed = blwi_read_i64(job->reader);
        uint32_t item = 0;
        BLWI_TRY(read_node(job, 0, depth + 1, &item));
        const blw_result added = blw_sequence_add(pool, blwi_tween_handle(pool, node.slot),
                                                  blwi_tween_handle(pool, item), blw_place_at(placed), NULL);
        REQUIRE(job, added == BLW_OK, "an item does not fit its sequence");
    }
    return BLW_OK;
}

/* The pending channels are the last of the deferred ones. */
static bool find_pending(blw_tween_pool* pool, blwi_tween* root) {
    bool is_sound = true;
    for (uint32_t i = root->first_deferred; i != BLW_NONE; i = pool->channels[i].next_deferred) {
        const blwi_tween_channel* channel = &pool->channels[i];
        is_sound = is_sound && (channel->pending || root->first_pending == BLW_NONE);
        if (channel->pending) {
            root->first_pending = root->first_pending != BLW_NONE ? root->first_pending : i;
            pool->channels[channel->head].waiting |= channel->earlier == BLW_NONE;
        }
    }
    return is_sound;
}

static blw_result take_claims(const importing* job, uint32_t slot) {
    blw_tween_pool* pool = job->pool;
    blwi_tween* root = &pool->tweens[slot];
    REQUIRE(job, find_pending(pool, root), "its channels have begun out of order");
    for (uint32_t index = root->first_head; index != BLW_NONE; index = pool->channels[index].next_head) {
        blwi_tween_channel* head = &pool->channels[index];
        for (uint32_t i = index; i != BLW_NONE; i = pool->channels[i].earlier) {
            const blwi_tween_channel* channel = &pool->channels[i];
            REQUIRE(job,
                    (channel->deferred || !channel->pending) && (i == index || !(channel->claimed | channel->gone)),
                    "a channel's flags do not fit its place");
        }
        root->held -= head->additive && head->gone;
        if (head->claimed) {
            head->claimed = false;
            blwi_claim_take(pool, slot, index);
        }
    }
    return BLW_OK;
}

static blw_result set_time(const importing* job, uint32_t slot, const blwi_stored_root* stored) {
    blwi_tween* root = &job->pool->tweens[slot];
    const blw_time length = job->is_captured ? root->timing.length : 0;
    const blw_time time = blwi_ticks_add(
        stored->anchor, blwi_ticks_scale(stored->clock > 0 ? stored->clock : 0, (double)blwi_tween_signed_speed(root)));
    REQUIRE(job,
            stored->anchor >= 0 && stored->anchor <= length && time >= 0 && time <= length &&
                (blwi_tween_is_under_way(root) ? stored->clock >= 0 : stored->clock == 0),
            "its time is wrong");
    const blw_time due = stored->next_callback;
    REQUIRE(job,
            due == BLWI_NEVER || (job->is_captured && due >= 0 && blwi_callbacks_next(job->pool, slot, due - 1) == due),
            "it has no callback at the time of its next");
    root->offset = stored->anchor;
    root->next_callback = due;
    return BLW_OK;
}

static blw_result set_ties(const importing* job, uint32_t slot, const blwi_stored_ties* ties) {
    blwi_timing timing = job->pool->tweens[slot].timing;
    REQUIRE(job,
            ties->given_duration == 0 || (timing.duration > 0 && ties->given_duration >= timing.duration &&
                                          blwi_timing_set_duration(&timing, ties->given_duration, NULL) == BLW_OK),
            "its duration is wrong");
    if (ties->awaited_task != 0 && job->pool->waker.scheduler == NULL) {
        return BLWI_FAIL(job->error, BLW_ERROR_STATE, "a coroutine awaits it: call blw_tween_pool_attach first");
    }
    blwi_tween_extras* extras = blwi_tween_make_extras(job->pool, slot);
    extras->awaited_task = ties->awaited_task;
    extras->step_bias = ties->step_bias;
    extras->given_duration = ties->given_duration;
    return BLW_OK;
}

static blw_result read_root(importing* job, uint32_t* slot) {
    blwi_stored_root stored;
    blwi_stored_ties ties = {0};
    READ(job, stored);
    job->is_captured = (stored.flags & BLWI_ROOT_CAPTURED) != 0;
    const bool is_unplayed = stored.state == BLW_PLAYER_IDLE || stored.state == BLW_PLAYER_STOPPED;
    REQUIRE(job,
            job->is_captured ? stored.flags <= BLWI_ROOT_FLAGS && stored.state >= BLW_PLAYER_IDLE &&
                                   stored.state <= BLW_PLAYER_STOPPED
                             : (stored.flags & ~(uint32_t)BLWI_ROOT_HAS_TIES) == 0 && is_unplayed,
            "a tween's state is wrong");
    if ((stored.flags & BLWI_ROOT_HAS_TIES) != 0) {
        READ(job, ties);
    }
    BLWI_TRY(read_node(job, ties.owner, 0, slot));
    blwi_tween* root = &job->pool->tweens[*slot];
    root->state = stored.state & 7U;
    root->reversed = (stored.flags & BLWI_ROOT_REVERSED) != 0;
    root->last_was_gone = (stored.flags & BLWI_ROOT_LAST_WAS_GONE) != 0;
    if (job->is_captured) {
        REQUIRE(job, root->timing.plays != 0 || root->timing.duration > 0, "an endless sequence takes no time");
        blwi_tween_link(job->pool, *slot, false);
        BLWI_TRY(take_claims(job, *slot));
    }
    BLWI_TRY(set_time(job, *slot, &stored));
    BLWI_TRY((stored.flags & BLWI_ROOT_HAS_TIES) != 0 ? set_ties(job, *slot, &ties) : BLW_OK);
    if (blwi_tween_is_under_way(root)) {
        blwi_root_take_lanes(job->pool, *slot);
        blwi_tween_set_clock(job->pool, *slot, stored.clock);
        blwi_tween_schedule(job->pool, *slot);
    }
    return BLW_OK;
}

blw_result blwi_tween_pool_read(blwi_importer* importer, blw_error* error) {
    blw_tween_pool* pool = importer->part->address;
    importing job = {.importer = importer, .reader = &importer->reader, .pool = pool, .error = error};
    blwi_tween_pool_clear(pool);
    BLWI_TRY(blwi_import_pool(importer, &pool->handles, error));
    job.nodes_left = pool->handles.live;
    job.is_read = blwi_import_allocate(importer, pool->handles.touched, sizeof *job.is_read);
    if (job.is_read == NULL) {
        return BLWI_FAIL_MEMORY(error, "the import");
    }
    BLWI_TRY(read_layers(&job));
    while (job.nodes_left > 0) {
        uint32_t slot = BLW_NONE;
        const blw_result result = read_root(&job, &slot);
        if (result != BLW_OK && slot != BLW_NONE) {
            blwi_error_prefix(error, "the tween in slot %u", (unsigned)slot);
        }
        BLWI_TRY(result);
    }
    for (uint32_t i = 0; i < pool->layer_slots.live; i++) {
        REQUIRE(&job, pool->layers[i].users > 0, "it lists offsets that no tween has");
    }
    pool->lane_order = (blwi_lane_order){.lanes = blwi_import_allocate(importer, pool->lanes.used, sizeof(uint32_t)),
                                         .room = blwi_import_allocate(importer, pool->lanes.used, sizeof(uint64_t))};
    return pool->lane_order.lanes != NULL && pool->lane_order.room != NULL ? BLW_OK
                                                                           : BLWI_FAIL_MEMORY(error, "the import");
}

void blwi_tween_pool_line_up(blw_tween_pool* pool, uint64_t id) {
    const uint32_t first = blwi_tween_first_lane(pool, id);
    if (first != BLW_NONE) {
        blwi_lanes_list(&pool->lanes, first, &pool->lane_order);
    }
}

void blwi_tween_pool_commit(blwi_importer* importer) {
    blw_tween_pool* pool = importer->part->address;
    blwi_lanes_sort(&pool->lanes, &pool->lane_order);
    pool->lane_order = (blwi_lane_order){0};
}
