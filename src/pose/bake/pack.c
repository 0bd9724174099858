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
    blwi_quantiser* quantiser;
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

static void fill_run(const packer* self, const blwi_run* run, const blwi_run_shape* shape, const channel_range* forms,
                     blwi_key_times key_times) {
    unsigned char* block = self->layout.block;
    uint32_t* times = (void*)(block + run->times);
    memcpy(times, self->draft->times.items + key_times.first, key_times.count * sizeof *times);
    times[key_times.count] = INT32_MAX;
    blwi_run_index_times(run, times, (void*)(block + run->cells));

    uint32_t numbers[BLWI_PACK_FORMS * RUN_CHANNELS];
    size_t count = 0;
    for (size_t form = 0; form < BLWI_PACK_FORMS; form++) {
        for (size_t i = 0; i < forms[form].count; i++) {
            numbers[count++] = forms[form].first[i].channel;
        }
    }
    blwi_channel_pack* pack = (void*)(block + run->packs);
    blwi_run_make_packs(shape, numbers, self->group_count, pack);

    for (blwi_pack_form form = 0; !blwi_form_is_quantised(form); form++) {
        const bool is_constant = blwi_form_is_constant(form);
        float* keys = (void*)(block + (is_constant ? run->constants : run->frames));
        for (channel_range left = forms[form]; left.count > 0; pack++) {
            copy_keys(self->draft, take_channels(&left, BLWI_PACK_CHANNELS), is_constant ? 1 : key_times.count,
                      run->frame_values, keys + pack->first_value);
        }
    }
}

/* Lists the run's quantised values in the order of a frame, and counts them. */
static size_t list_series(const packer* self, const channel_range* forms) {
    size_t count = 0;
    for (blwi_pack_form form = BLWI_QUANTISED_LINEAR_VECTORS; form < BLWI_PACK_FORMS; form++) {
        for (channel_range left = forms[form]; left.count > 0;) {
            const channel_range pack = take_channels(&left, BLWI_PACK_CHANNELS);
            for (size_t i = 0; i < blwi_form_values(form) * pack.count; i++) {
                self->quantiser->series.items[count++] =
                    blwi_quantiser_series(self->quantiser, self->draft, &pack.first[i % pack.count], i / pack.count);
            }
        }
    }
    return count;
}

static void add_run(packer* self, const channel_range* forms, blwi_key_times key_times) {
    blwi_run_shape shape = {.frame_count = key_times.count,
                            .last_time = self->draft->times.items[key_times.first + key_times.count - 1]};
    for (size_t form = 0; form < BLWI_PACK_FORMS; form++) {
        shape.channel_counts[form] = (uint32_t)forms[form].count;
    }
    const size_t series_count = self->quantiser != NULL ? list_series(self, forms) : 0;
    const blwi_level_series* series = series_count > 0 ? self->quantiser->series.items : NULL;
    if (series != NULL) {
        shape.segment_shift = self->quantiser->is_trial
                                  ? BLWI_MAX_SEGMENT_SHIFT
                                  : blwi_choose_segment_shift(series, series_count, key_times.count);
    }
    const blwi_run run = blwi_run_lay_out(&shape, &self->layout);
    if (series != NULL) {
        blwi_lay_out_segments(&run, series, key_times.count, &self->layout);
    }
    if (self->runs != NULL) {
        self->runs[self->run_count] = run;
        fill_run(self, &run, &shape, forms, key_times);
    }
}

static blwi_pack_form stored_form(const packer* self, const blwi_draft_channel* channel) {
    return self->quantiser != NULL ? blwi_form_quantised(channel->form) : channel->form;
}

/* Takes the channels that share the first one's key times, and makes as many runs as they need. */
static void add_runs(packer* self, channel_range* channels) {
    const uint32_t key_times = channels->first->key_times;
    channel_range left[BLWI_PACK_FORMS];
    size_t most = 0;
    for (blwi_pack_form form = 0; form < BLWI_PACK_FORMS; form++) {
        size_t count = 0;
        while (count < channels->count && channels->first[count].key_times == key_times &&
               stored_form(self, &channels->first[count]) == form) {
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
        if (self->layout.used > 0) {
            add_run(self, forms, self->draft->key_times.items[key_times]);
        }
        self->run_count++;
    }
}

/* Until the layout has the header, this only counts the runs. */
static void add_all_runs(packer* self) {
    self->run_count = 0;
    for (channel_range left = {self->draft->channels.items, self->draft->channels.count}; left.count > 0;) {
        add_runs(self, &left);
    }
}

static void lay_out(packer* self) {
    self->runs = blwi_clip_lay_out_header(self->run_count, &self->layout);
    add_all_runs(self);
}

blw_result blwi_pose_draft_pack(const blw_context* context, const blwi_pose_draft* draft, blwi_quantiser* quantiser,
                                uint32_t group_count, size_t max_bytes, blwi_pose_clip** clip) {
    packer self = {.draft = draft, .quantiser = quantiser, .group_count = group_count};
    add_all_runs(&self);
    lay_out(&self);
    if (self.layout.used > max_bytes) {
        return BLW_ERROR_LIMIT;
    }
    if (!blwi_layout_allocate(&self.layout, context)) {
        return BLW_ERROR_MEMORY;
    }
    lay_out(&self);
    *clip = (void*)self.layout.block;
    **clip = (blwi_pose_clip){(uint32_t)self.layout.used, self.run_count, (uint32_t)draft->channels.count, 0.0f};
    return BLW_OK;
}
