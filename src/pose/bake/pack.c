#include "pose/bake/pack.h"

#include "core/layout.h"
#include "pose/run.h"

#include <string.h>

enum {
    RUN_CHANNELS = BLWI_RUN_PACKS * BLWI_PACK_CHANNELS /* The most of each form. */
};

/* Some of a draft's channels, which follow one another. */
typedef struct channel_range {
    const blwi_draft_channel* first;
    size_t count;
} channel_range;

typedef struct packer {
    const blwi_pose_draft* draft;
    uint32_t group_count;
    blwi_layout layout;
    blwi_run* runs; /* NULL while measuring. */
    uint32_t run_count;
} packer;

static channel_range take_channels(channel_range* from, size_t most) {
    const channel_range taken = {from->first, from->count < most ? from->count : most};
    from->first += taken.count;
    from->count -= taken.count;
    return taken;
}

static blwi_channel_pack pack_of(const packer* self, channel_range channels, size_t first_value) {
    uint32_t numbers[BLWI_PACK_CHANNELS];
    for (size_t lane = 0; lane < channels.count; lane++) {
        numbers[lane] = channels.first[lane].channel;
    }
    return blwi_pack_of(numbers, channels.count, first_value, self->group_count);
}

/* Frames lie `frame_values` apart. */
static void copy_keys(const blwi_pose_draft* draft, channel_range channels, size_t frame_count, size_t frame_values,
                      float* keys) {
    const size_t values = blwi_form_values(channels.first->form);
    for (size_t frame = 0; frame < frame_count; frame++) {
        for (size_t i = 0; i < values * channels.count; i++) {
            keys[frame * frame_values + i] =
                blwi_pose_draft_value(draft, &channels.first[i % channels.count], frame, i / channels.count);
        }
    }
}

static void fill_run(const packer* self, const blwi_run* run, const channel_range* forms, blwi_key_times key_times) {
    unsigned char* block = self->layout.block;
    uint32_t* times = (void*)(block + run->times);
    memcpy(times, self->draft->times.items + key_times.first, key_times.count * sizeof *times);
    times[key_times.count] = INT32_MAX;
    blwi_run_index_times(run, times, (void*)(block + run->cells));

    blwi_channel_pack* pack = (void*)(block + run->packs);
    size_t constant_values = 0;
    size_t frame_values = 0;
    for (blwi_pack_form form = 0; form < BLWI_PACK_FORMS; form++) {
        const bool is_constant = blwi_form_is_constant(form);
        float* keys = (void*)(block + (is_constant ? run->constants : run->frames));
        size_t* used = is_constant ? &constant_values : &frame_values;
        for (channel_range left = forms[form]; left.count > 0;) {
            const channel_range channels = take_channels(&left, BLWI_PACK_CHANNELS);
            *pack++ = pack_of(self, channels, *used);
            copy_keys(self->draft, channels, is_constant ? 1 : key_times.count, run->frame_values, keys + *used);
            *used += blwi_form_values(form) * channels.count;
        }
    }
    BLWI_ASSERT(frame_values == run->frame_values);
}

static void add_run(packer* self, const channel_range* forms, blwi_key_times key_times) {
    blwi_run_shape shape = {.frame_count = key_times.count,
                            .last_time = self->draft->times.items[key_times.first + key_times.count - 1]};
    for (size_t form = 0; form < BLWI_PACK_FORMS; form++) {
        shape.channel_counts[form] = (uint32_t)forms[form].count;
    }
    const blwi_run run = blwi_run_lay_out(&shape, &self->layout);
    if (self->runs != NULL) {
        self->runs[self->run_count] = run;
        fill_run(self, &run, forms, key_times);
    }
    self->run_count++;
}

/* Takes the channels that share the first one's key times, and makes as many runs as they need. */
static void add_runs(packer* self, channel_range* channels) {
    const uint32_t key_times = channels->first->key_times;
    channel_range left[BLWI_PACK_FORMS];
    size_t most = 0;
    for (blwi_pack_form form = 0; form < BLWI_PACK_FORMS; form++) {
        size_t count = 0;
        while (count < channels->count && channels->first[count].key_times == key_times &&
               channels->first[count].form == form) {
            count++;
        }
        left[form] = take_channels(channels, count);
        most = count > most ? count : most;
    }
    BLWI_ASSERT(most > 0);
    for (size_t done = 0; done < most; done += RUN_CHANNELS) {
        channel_range forms[BLWI_PACK_FORMS];
        for (size_t form = 0; form < BLWI_PACK_FORMS; form++) {
            forms[form] = take_channels(&left[form], RUN_CHANNELS);
        }
        add_run(self, forms, self->draft->key_times.items[key_times]);
    }
}

/* The table of runs comes first, so their number must be known. It is counted here also. */
static void lay_out(packer* self, uint32_t run_count) {
    self->runs = blwi_clip_lay_out_header(run_count, &self->layout);
    self->run_count = 0;
    for (channel_range left = {self->draft->channels.items, self->draft->channels.count}; left.count > 0;) {
        add_runs(self, &left);
    }
}

blw_result blwi_pose_draft_pack(const blw_context* context, const blwi_pose_draft* draft, uint32_t group_count,
                                size_t max_bytes, blwi_pose_clip** clip) {
    packer self = {.draft = draft, .group_count = group_count};
    lay_out(&self, 0);
    const uint32_t run_count = self.run_count;
    self.layout.used = 0;
    lay_out(&self, run_count);
    if (self.layout.used > max_bytes) {
        return BLW_ERROR_LIMIT;
    }
    if (!blwi_layout_allocate(&self.layout, context)) {
        return BLW_ERROR_MEMORY;
    }
    lay_out(&self, run_count);
    *clip = (void*)self.layout.block;
    **clip = (blwi_pose_clip){(uint32_t)self.layout.used, run_count, (uint32_t)draft->channels.count, 0.0f};
    return BLW_OK;
}
