/* A glTF's animations, into a timeline builder. Every ordinary channel is measured first, so that a file past a limit
 * is refused before its keys take memory. Their tracks then go in node order, whatever the order of the channels. The
 * tracks that only pointers animate come after those, so that the extension moves no index. */
#include "import/gltf_channel.h"

#include <inttypes.h>

/* What the channels so far have done with one track. */
typedef struct track_use {
    uint32_t width; /* Floats in a value. 0 if nothing animates it. */
    blw_value_type type;
    size_t last_clip; /* The latest animation that does. */
} track_use;

typedef struct animation_plan {
    blwi_gltf* gltf;
    blwi_clip_channel* channels; /* Of all animations, in file order. Pointers fill theirs last. */
    size_t* ends;                /* By clip. */
    size_t channel_count;
    bool has_pointers;
    track_use (*node_uses)[BLWI_PROPERTY_COUNT];
    track_use* track_uses; /* By track, while the keys are added. */
} animation_plan;

/* The clip that is being measured or keyed. */
typedef struct clip_source {
    blw_clip clip;
    const json_t* animation;
    json_t *channels, *samplers;
    blwi_counter joint_numbers; /* When the keys stay in the file, one clip's must still fit in memory. */
    blw_time length;            /* Of those keys. */
    bool is_cut;                /* It had keys before time 0. */
} clip_source;

static clip_source clip_at(const blwi_gltf* gltf, blw_clip clip) {
    const json_t* animation = json_array_get(gltf->animations, clip);
    return (clip_source){.clip = clip,
                         .animation = animation,
                         .channels = blwi_json_get(animation, "channels"),
                         .samplers = blwi_json_get(animation, "samplers"),
                         .joint_numbers = {gltf->load->numbers.limit, 0, "numbers in one clip", "max_numbers"}};
}

static blw_result warn_of_clip(blwi_load* load, const clip_source* source, const char* what) {
    const char* name = json_string_value(json_object_get(source->animation, "name"));
    name = name != NULL ? name : "";
    return blwi_load_warn(load, "animations[%" PRIu32 "] \"%.*s\": %s", source->clip, BLWI_SHOWN(name), what);
}

static blw_result warn_of_channel(blwi_load* load, const clip_source* source, size_t channel, const char* why) {
    char what[96];
    (void)snprintf(what, sizeof what, "channels[%zu] %s, and is ignored", channel, why);
    return warn_of_clip(load, source, what);
}

static bool stays_in_file(const blwi_load* load, const blwi_clip_channel* channel) {
    return load->desc->clip_by_clip && blwi_channel_moves_joint(channel);
}

static blw_result count_numbers(blwi_load* load, clip_source* source, const blwi_clip_channel* channel) {
    const uint64_t numbers = blwi_sampler_numbers(&channel->sampler);
    if (!stays_in_file(load, channel)) {
        return blwi_load_count(load, &load->numbers, numbers);
    }
    BLWI_TRY(blwi_load_count(load, &source->joint_numbers, numbers));
    return blwi_load_count(load, &load->joint_numbers, numbers);
}

static blw_result plan_channel(animation_plan* plan, clip_source* source, size_t index) {
    blwi_load* load = plan->gltf->load;
    const json_t* json = json_array_get(source->channels, index);
    blwi_clip_channel* channel = &plan->channels[plan->channel_count++];
    if (blwi_gltf_channel_pointer(json) != NULL) {
        plan->has_pointers = true;
        return BLW_OK;
    }
    blwi_gltf_target target;
    BLWI_TRY(blwi_gltf_channel_target(plan->gltf, json, &target));
    channel->node = target.node;
    channel->property = target.property;
    if (target.node == BLW_NONE) {
        return warn_of_channel(load, source, index, "has no node or an unknown path");
    }
    BLWI_TRY(blwi_gltf_channel_sampler(plan->gltf, source->samplers, json, target, &channel->sampler));
    const uint32_t width = channel->sampler.width;
    if (width == 0) {
        return warn_of_channel(load, source, index, "has no keys");
    }
    BLWI_TRY(count_numbers(load, source, channel));
    track_use* use = &plan->node_uses[target.node][target.property];
    if (use->width != 0 && use->last_clip == source->clip) {
        return BLWI_MALFORMED(load, "the %s of nodes[%" PRIu32 "] is animated twice",
                              blwi_property_name(target.property), target.node);
    }
    if (use->width != 0 && use->width != width) {
        return BLWI_MALFORMED(load,
                              "it gives nodes[%" PRIu32 "] %" PRIu32 " weights, but animations[%zu] gives it %" PRIu32,
                              target.node, width, use->last_clip, use->width);
    }
    *use = (track_use){width, channel->sampler.type, source->clip};
    return BLW_OK;
}

static blw_result plan_clip(animation_plan* plan, clip_source source) {
    blwi_load* load = plan->gltf->load;
    BLWI_TRY(blwi_json_list(load, source.animation, "channels", BLWI_OPTIONAL, &source.channels));
    BLWI_TRY(blwi_json_list(load, source.animation, "samplers", BLWI_OPTIONAL, &source.samplers));
    for (size_t i = 0; i < json_array_size(source.channels); i++) {
        BLWI_TRY(blwi_json_in_item(load, plan_channel(plan, &source, i), "channels", i, NULL));
    }
    return json_array_size(source.channels) > 0
               ? BLW_OK
               : warn_of_clip(load, &source, "it has no channels, so its clip is empty");
}

static blw_result make_plan(animation_plan* plan) {
    const blwi_gltf* gltf = plan->gltf;
    size_t channel_count = 0;
    for (blw_clip clip = 0; clip < json_array_size(gltf->animations); clip++) {
        channel_count += json_array_size(clip_at(gltf, clip).channels);
    }
    plan->channels = blwi_load_buffer_memory(gltf->load, channel_count, sizeof *plan->channels);
    plan->ends = blwi_load_buffer_memory(gltf->load, json_array_size(gltf->animations), sizeof *plan->ends);
    plan->node_uses = blwi_load_scratch(gltf->load, gltf->asset->nodes.count, sizeof *plan->node_uses);
    plan->track_uses = blwi_load_scratch(gltf->load, channel_count, sizeof *plan->track_uses);
    if (plan->channels == NULL || plan->ends == NULL || plan->node_uses == NULL || plan->track_uses == NULL) {
        return BLW_ERROR_MEMORY;
    }
    for (blw_clip clip = 0; clip < json_array_size(gltf->animations); clip++) {
        const clip_source source = clip_at(gltf, clip);
        BLWI_TRY(blwi_json_in_item(gltf->load, plan_clip(plan, source), "animations", clip, source.animation));
        plan->ends[clip] = plan->channel_count;
    }
    BLWI_ASSERT(plan->channel_count == channel_count);
    return BLW_OK;
}

static blw_result add_track(animation_plan* plan, blwi_gltf_target target, track_use use, blw_track* track) {
    BLWI_TRY(blwi_gltf_add_track(plan->gltf, target, use.type, use.width, track));
    BLWI_ASSERT(*track < plan->channel_count);
    plan->track_uses[*track] = (track_use){use.width, use.type, SIZE_MAX};
    return BLW_OK;
}

static blw_result add_node_tracks(animation_plan* plan) {
    for (uint32_t node = 0; node < plan->gltf->asset->nodes.count; node++) {
        for (int property = 0; property < BLWI_PROPERTY_COUNT; property++) {
            const track_use use = plan->node_uses[node][property];
            blw_track track = BLW_NONE;
            if (use.width != 0) {
                BLWI_TRY(add_track(plan, (blwi_gltf_target){node, (blwi_property)property, NULL}, use, &track));
            }
        }
    }
    return BLW_OK;
}

/* Keys that stay in the file give only their span, for the clip's length. */
static blw_result add_keys(animation_plan* plan, clip_source* source, const blwi_clip_channel* channel,
                           blw_track track) {
    blwi_load* load = plan->gltf->load;
    BLWI_ASSERT(track != BLW_NONE && plan->track_uses[track].width == channel->sampler.width);
    plan->track_uses[track].last_clip = source->clip;
    if (!stays_in_file(load, channel)) {
        return blwi_sampler_key(load, &channel->sampler, plan->gltf->asset->builder, source->clip, track,
                                &source->is_cut);
    }
    blw_time first = 0;
    blw_time last = 0;
    BLWI_TRY(blwi_sampler_span(load, &channel->sampler, &first, &last));
    source->is_cut = source->is_cut || first < 0;
    source->length = last > source->length ? last : source->length;
    return BLW_OK;
}

/* A builder keeps its first error for good, so keys whose faults are only warnings are tried on another first. */
static blw_result try_keys(blwi_load* load, const blwi_sampler* sampler, const char* name) {
    blw_timeline_builder* trial = blw_timeline_builder_create(load->context);
    const blw_track_desc desc = {.name = name, .type = sampler->type, .size = sampler->width * sizeof(float)};
    const blw_track track = blw_add_track(trial, &desc);
    bool is_cut = false;
    const blw_result result = blwi_sampler_key(load, sampler, trial, blw_add_clip(trial, NULL), track, &is_cut);
    blw_timeline_builder_destroy(trial);
    return result;
}

static blw_result add_pointer_channel(animation_plan* plan, clip_source* source, size_t index,
                                      blwi_clip_channel* kept) {
    blwi_gltf* gltf = plan->gltf;
    blwi_load* load = gltf->load;
    const json_t* json = json_array_get(source->channels, index);
    blwi_gltf_target target;
    blwi_sampler sampler;
    BLWI_TRY(blwi_gltf_channel_target(gltf, json, &target));
    BLWI_TRY(blwi_gltf_channel_sampler(gltf, source->samplers, json, target, &sampler));
    if (sampler.width == 0) {
        return warn_of_channel(load, source, index, "has no keys");
    }
    const blwi_clip_channel channel = {sampler, target.node, target.property};
    BLWI_TRY(count_numbers(load, source, &channel));
    BLWI_TRY(try_keys(load, &sampler, target.pointer));
    blw_track track = blw_timeline_builder_find_track(gltf->asset->builder, target.pointer);
    if (track == BLW_NONE) {
        BLWI_TRY(add_track(plan, target, (track_use){.width = sampler.width, .type = sampler.type}, &track));
    }
    const track_use use = plan->track_uses[track];
    if (use.last_clip == source->clip) {
        return BLWI_MALFORMED(load, "\"%.*s\" is animated twice", BLWI_SHOWN(target.pointer));
    }
    if (use.width != sampler.width || use.type != sampler.type) {
        return BLWI_MALFORMED(load, "another channel gives \"%.*s\" values of another type",
                              BLWI_SHOWN(target.pointer));
    }
    *kept = channel;
    return add_keys(plan, source, kept, track);
}

/* The extension is optional to a reader, so a fault in one of its channels costs only that channel. */
static blw_result add_pointer_channels(animation_plan* plan, clip_source* source, blwi_clip_channel* channels) {
    blwi_load* load = plan->gltf->load;
    for (size_t i = 0; plan->has_pointers && i < json_array_size(source->channels); i++) {
        if (blwi_gltf_channel_pointer(json_array_get(source->channels, i)) != NULL) {
            blw_result result =
                blwi_json_in_item(load, add_pointer_channel(plan, source, i, &channels[i]), "channels", i, NULL);
            result = blwi_json_in_item(load, result, "animations", source->clip, source->animation);
            BLWI_TRY(blwi_load_tolerate(load, result, "the channel is ignored"));
        }
    }
    return BLW_OK;
}

static blw_result add_clip(animation_plan* plan, clip_source* source, const blwi_clip_channel* channels) {
    blwi_load* load = plan->gltf->load;
    const blw_asset* asset = plan->gltf->asset;
    const char* name = NULL;
    BLWI_TRY(blwi_json_string(load, source->animation, "name", BLWI_OPTIONAL, &name));
    if (blw_timeline_builder_find_clip(asset->builder, name) != BLW_NONE) {
        BLWI_TRY(warn_of_clip(load, source, "an earlier clip has its name, so only its index finds it"));
    }
    blw_add_clip(asset->builder, name);
    BLWI_TRY(blwi_load_builder_result(load, blw_timeline_builder_check(asset->builder, load->error)));
    for (size_t i = 0; i < json_array_size(source->channels); i++) {
        if (channels[i].sampler.width != 0) {
            const blw_track track = asset->nodes.items[channels[i].node].tracks[channels[i].property];
            BLWI_TRY(blwi_json_in_item(load, add_keys(plan, source, &channels[i], track), "channels", i, NULL));
        }
    }
    return BLW_OK;
}

static blw_result finish_clip(const blwi_gltf* gltf, const clip_source* source) {
    blwi_load* load = gltf->load;
    blw_set_clip_length(gltf->asset->builder, source->clip, source->length);
    BLWI_TRY(blwi_load_builder_result(load, blw_timeline_builder_check(gltf->asset->builder, load->error)));
    return source->is_cut ? warn_of_clip(load, source, "it has keys at negative times; what lies before 0 s is cut off")
                          : BLW_OK;
}

blw_result blwi_gltf_read_animations(blwi_gltf* gltf) {
    blwi_load* load = gltf->load;
    blw_asset* asset = gltf->asset;
    animation_plan plan = {.gltf = gltf};
    BLWI_TRY(make_plan(&plan));
    asset->builder = blw_timeline_builder_create(&asset->context);
    if (asset->builder == NULL) {
        return BLWI_FAIL_MEMORY(load->error, "the timeline builder");
    }
    const blw_timeline_desc options = {.max_bytes = asset->max_baked_bytes, .repeated_clip_names = true};
    blw_timeline_builder_configure(asset->builder, &options);
    BLWI_TRY(add_node_tracks(&plan));
    for (blw_clip clip = 0; clip < json_array_size(gltf->animations); clip++) {
        clip_source source = clip_at(gltf, clip);
        blwi_clip_channel* channels = plan.channels + plan.ends[clip] - json_array_size(source.channels);
        BLWI_TRY(blwi_json_in_item(load, add_clip(&plan, &source, channels), "animations", clip, source.animation));
        BLWI_TRY(add_pointer_channels(&plan, &source, channels));
        BLWI_TRY(blwi_json_in_item(load, finish_clip(gltf, &source), "animations", clip, source.animation));
    }
    if (load->desc->clip_by_clip) {
        asset->unread.channels = plan.channels;
        asset->unread.ends = plan.ends;
        asset->unread.clip_count = (uint32_t)json_array_size(gltf->animations);
    }
    return BLW_OK;
}
