/* A crowd's events: each layer's crossings, with the share that the layer has in the pose. */
#include "clip/events.h"

#include "core/error.h"
#include "pose/clips.h"
#include "pose/layers.h"
#include "timeline/timeline.h"

_Static_assert(BLW_CROWD_MAX_LAYERS <= 64, "a set of layers is the bits of a word");

typedef struct crowd_query {
    const blw_crowd* crowd;
    blw_time since;
    blw_joint first_joint; /* Those at which weights are measured. */
    blw_joint end_joint;
    blw_crowd_event_list* list;
} crowd_query;

static bool has_events(const blw_layer* layer) {
    return layer->timeline != NULL && layer->clips != NULL;
}

static double weight_at(const blw_layer* layer, float given, blw_joint joint) {
    return layer->mask != NULL ? (double)given * blwi_weight_bound(layer->mask[joint]) : given;
}

/* Raises each layer's share to that which it has in this joint. Each override leaves only a part of what is under it.
 */
static void share_joint(const blw_crowd* crowd, const float* given, blw_joint joint, float* weights) {
    double shown = 1.0;
    double total = 0.0;
    for (size_t i = crowd->layer_count; i-- > 0;) {
        const blw_layer* layer = &crowd->layers[i];
        const double weight = weight_at(layer, given[i], joint);
        if (layer->mode == BLW_LAYER_BLEND) {
            total += weight;
            continue;
        }
        const double taken = layer->mode == BLW_LAYER_OVERRIDE && weight > 1.0 ? 1.0 : weight;
        weights[i] = taken * shown > weights[i] ? (float)(taken * shown) : weights[i];
        shown *= layer->mode == BLW_LAYER_OVERRIDE ? 1.0 - taken : 1.0;
        shown = shown < 1e-18 ? 0.0 : shown;
    }
    for (size_t i = 0; total > 0.0 && i < crowd->layer_count; i++) {
        const blw_layer* layer = &crowd->layers[i];
        const double share = layer->mode == BLW_LAYER_BLEND ? weight_at(layer, given[i], joint) / total * shown : 0.0;
        weights[i] = share > weights[i] && share > 1e-30 ? (float)share : weights[i];
    }
}

/* Whether every mask has the same for this joint as for the one before. */
static bool repeats_masks(const blw_crowd* crowd, const float* given, blw_joint joint) {
    bool repeats = true;
    for (size_t i = 0; i < crowd->layer_count; i++) {
        const float* mask = crowd->layers[i].mask;
        repeats &= mask == NULL || given[i] == 0.0f || mask[joint] == mask[joint - 1];
    }
    return repeats;
}

/* How much of each layer shows in one character. */
static void find_shares(const crowd_query* query, size_t place, float* weights) {
    const blw_crowd* crowd = query->crowd;
    float given[BLW_CROWD_MAX_LAYERS];
    bool has_mask = false;
    for (size_t i = 0; i < crowd->layer_count; i++) {
        float lanes[BLWI_CROWD_LANES];
        blwi_layer_weigh(&crowd->layers[i], blwi_lane_group_at(crowd->indices, place, 1, 1), crowd->now, lanes);
        given[i] = lanes[0];
        has_mask |= given[i] > 0.0f && crowd->layers[i].mask != NULL;
        weights[i] = 0.0f;
    }
    share_joint(crowd, given, query->first_joint, weights);
    for (blw_joint joint = query->first_joint + 1; has_mask && joint < query->end_joint; joint++) {
        if (!repeats_masks(crowd, given, joint)) {
            share_joint(crowd, given, joint, weights);
        }
    }
}

static blwi_event_query query_of(const crowd_query* query, const blw_layer* layer, const blw_batch* batch) {
    const blw_timeline* timeline = layer->timeline;
    return (blwi_event_query){
        &layer->clips->lengths, {timeline->events, timeline->first_events}, &timeline->event_grid, batch, query->since};
}

static bool plays_event(const blw_layer* layer, size_t character, uint32_t id) {
    const blw_timeline* timeline = layer->timeline;
    const blw_clip clip = blwi_layer_clip(layer, character);
    if (clip >= timeline->clips.count) {
        return false;
    }
    for (size_t i = timeline->first_events[clip]; i < timeline->first_events[clip + 1]; i++) {
        if (timeline->events[i].id == id) {
            return true;
        }
    }
    return false;
}

/* It goes by what the clips have, and not by what this query crosses, so that slicing time cannot change it. */
static float merged_weight(const blw_crowd* crowd, const blw_crowd_event* event, const float* weights) {
    if (crowd->layers[event->layer].mode != BLW_LAYER_BLEND) {
        return event->weight;
    }
    float total = event->weight;
    for (size_t i = 0; i < crowd->layer_count; i++) {
        const blw_layer* layer = &crowd->layers[i];
        if (i == event->layer || layer->mode != BLW_LAYER_BLEND || weights[i] == 0.0f || !has_events(layer) ||
            !plays_event(layer, event->entity, event->id)) {
            continue;
        }
        if (weights[i] > event->weight || (weights[i] == event->weight && i < event->layer)) {
            return 0.0f;
        }
        total += weights[i];
    }
    return total < 1.0f ? total : 1.0f;
}

static void list_layer(const crowd_query* query, size_t index, size_t character, const float* weights) {
    const blw_layer* layer = &query->crowd->layers[index];
    const blw_batch batch = blwi_layer_batch(query->crowd, layer);
    const blwi_event_query asked = query_of(query, layer, &batch);
    blw_crowd_event made = {.entity = character, .layer = (uint32_t)index, .weight = weights[index]};
    blwi_crossings crossings = blwi_events_crossed(&asked, character, &made.clip);
    blw_crowd_event_list* list = query->list;
    while (list->count < list->capacity && crossings.remaining > 0) {
        const blwi_clip_event* event = blwi_crossings_next(&crossings);
        made.id = event->id;
        made.time = event->time;
        made.merged_weight = merged_weight(query->crowd, &made, weights);
        list->events[list->count++] = made;
    }
    list->dropped = crossings.remaining > UINT64_MAX - list->dropped ? UINT64_MAX : list->dropped + crossings.remaining;
}

static void list_block(const crowd_query* query, size_t first, size_t count) {
    const blw_crowd* crowd = query->crowd;
    uint64_t near_layers[BLWI_BLOCK] = {0};
    for (size_t i = 0; i < crowd->layer_count; i++) {
        if (has_events(&crowd->layers[i])) {
            const blw_batch batch = blwi_layer_batch(crowd, &crowd->layers[i]);
            const blwi_event_query asked = query_of(query, &crowd->layers[i], &batch);
            uint16_t places[BLWI_BLOCK];
            for (size_t left = blwi_events_find_near(&asked, first, count, places); left > 0; left--) {
                near_layers[places[left - 1]] |= UINT64_C(1) << i;
            }
        }
    }
    for (size_t at = 0; at < count; at++) {
        if (near_layers[at] == 0) {
            continue;
        }
        float weights[BLW_CROWD_MAX_LAYERS];
        find_shares(query, first + at, weights);
        for (size_t i = 0; i < crowd->layer_count; i++) {
            if ((near_layers[at] >> i & 1) != 0 && weights[i] >= BLWI_MIN_WEIGHT) {
                list_layer(query, i, blwi_crowd_character(crowd, first + at), weights);
            }
        }
    }
}

static blw_result check_layer(const blw_layer* layer, blw_error* error) {
    BLWI_REQUIRE(layer->batch.samples == NULL, error,
                 "batch.samples do not say how time moved, so they cross no events");
    const blwi_clip_set* own = &layer->clips->lengths;
    const blwi_clip_set* given = &layer->timeline->clips;
    BLWI_REQUIRE(given->count == own->count, error, "timeline has %u clips, and the layer's clips are %u", given->count,
                 own->count);
    for (blw_clip clip = 0; clip < own->count; clip++) {
        BLWI_REQUIRE(given->lengths[clip].length == own->lengths[clip].length, error,
                     "timeline is not the clips' own: its clip %u has another length", clip);
    }
    return BLW_OK;
}

static blw_result check_query(const blw_crowd* crowd, blw_time since, blw_joint joint, const blw_crowd_event_list* list,
                              blw_error* error) {
    BLWI_TRY(blwi_crowd_check(crowd, error));
    BLWI_REQUIRE(since <= crowd->now, error, "since is after crowd.now; to go backwards, use a negative speed");
    BLWI_TRY(joint != BLW_NONE ? blwi_joint_check("joint", joint, crowd->skeleton->joint_count, error) : BLW_OK);
    BLWI_REQUIRE(list != NULL, error, "the event list is NULL");
    BLWI_REQUIRE(list->events != NULL || list->capacity == 0, error, "list.events is NULL, and its capacity is not 0");
    bool has_any = false;
    for (size_t i = 0; i < crowd->layer_count; i++) {
        if (has_events(&crowd->layers[i])) {
            BLWI_TRY_IN(check_layer(&crowd->layers[i], error), error, "layers[%zu]", i);
            has_any = true;
        }
    }
    BLWI_REQUIRE(has_any, error, "no layer of clips has a timeline, so there are no events to give");
    return BLW_OK;
}

blw_result blw_crowd_events(const blw_crowd* crowd, blw_time since, blw_joint joint, blw_crowd_event_list* list,
                            blw_error* error) {
    BLWI_TRY(check_query(crowd, since, joint, list, error));
    list->count = 0;
    list->dropped = 0;
    const crowd_query query = {crowd, since, joint != BLW_NONE ? joint : 0,
                               joint != BLW_NONE ? joint + 1 : crowd->skeleton->joint_count, list};
    for (size_t done = 0; done < crowd->count; done += BLWI_BLOCK) {
        list_block(&query, crowd->first + done, blwi_block_count(crowd->count - done));
    }
    return BLW_OK;
}
