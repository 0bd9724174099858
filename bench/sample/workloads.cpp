#include "sample/workloads.hpp"

#include "billow/ease.h"
#include "billow/timeline_builder.h"
#include "scenes/random.h"

#include <array>

namespace bench::sample {
namespace {

constexpr blw_time history = BLW_TICKS_PER_SECOND * 60 * 60 * 24 * 30;

// Gaps differ by up to four to one.
Track uneven_keys(size_t count, double seconds, uint64_t seed) {
    random_source random{seed};
    std::vector<double> places{0};
    while (places.size() < count) {
        places.push_back(places.back() + random_float(&random, 0.4f, 1.6f));
    }
    Track keys;
    for (const double place : places) {
        keys.push_back({blw_seconds(seconds * place / places.back()), random_float(&random, -1, 1), PLAIN_LINEAR});
    }
    return keys;
}

Track eased_keys(double seconds, uint64_t seed) {
    const std::array easings{PLAIN_LINEAR, PLAIN_LINEAR,     PLAIN_EASE_IN_OUT,   PLAIN_QUAD_OUT,
                             PLAIN_EASE,   PLAIN_BOUNCE_OUT, PLAIN_EASE_OUT_BACK, PLAIN_ELASTIC_OUT};
    Track keys = uneven_keys(easings.size(), seconds, seed);
    for (size_t i = 0; i < keys.size(); i++) {
        keys[i].easing = easings.at(i);
    }
    return keys;
}

blw_easing billow_easing(plain_easing easing) {
    const std::array names{"linear",     "ease-in-out",        "quad-out",   "ease",
                           "bounce-out", "Curves.easeOutBack", "elastic-out"};
    blw_easing found{};
    blw_error error{};
    require(blw_easing_find(names.at(easing), &found, &error), error);
    return found;
}

} // namespace

Workload eased8() {
    return {"sample/eased8", {{eased_keys(4, 1)}}};
}

std::vector<Workload> workloads() {
    std::vector<Clip> eight_clips;
    Clip eight_tracks;
    for (uint64_t i = 0; i < 8; i++) {
        eight_clips.push_back({eased_keys(2 + 0.55 * static_cast<double>(i), 10 + i)});
        eight_tracks.push_back(eased_keys(4, 20 + i));
    }
    return {
        {"sample/linear4", {{uneven_keys(4, 4, 2)}}},
        eased8(),
        {"sample/keys64", {{uneven_keys(64, 8, 3)}}},
        {"sample/keys1024", {{uneven_keys(1024, 60, 4)}}},
        {"sample/mixed8", eight_clips},
        {"sample/tracks8", {eight_tracks}},
        {"sample/strided", {eight_tracks}, true},
    };
}

Workload linear(Workload workload) {
    for (Clip& clip : workload.clips) {
        for (Track& track : clip) {
            for (Key& key : track) {
                key.easing = PLAIN_LINEAR;
            }
        }
    }
    return workload;
}

const std::vector<size_t>& counts() {
    static const std::vector<size_t> all{1000, 10000, 1000000};
    return all;
}

Timeline bake(const blw_context& context, const Workload& workload) {
    const std::unique_ptr<blw_timeline_builder, decltype(&blw_timeline_builder_destroy)> builder(
        blw_timeline_builder_create(&context), blw_timeline_builder_destroy);
    for (size_t track = 0; track < workload.clips[0].size(); track++) {
        blw_add_float_track(builder.get(), std::to_string(track).c_str(), 0);
    }
    for (const Clip& tracks : workload.clips) {
        const blw_clip clip = blw_add_clip(builder.get(), nullptr);
        for (blw_track track = 0; track < tracks.size(); track++) {
            blw_chain* chain = blw_key_track(builder.get(), clip, track);
            blw_time last = 0;
            for (const Key& key : tracks[track]) {
                const blw_easing easing = billow_easing(key.easing);
                blw_key(chain, key.value, key.time - last, &easing);
                last = key.time;
            }
        }
    }
    blw_timeline* timeline = nullptr;
    blw_error error{};
    require(blw_timeline_bake(builder.get(), &timeline, &error), error);
    return {timeline, blw_timeline_destroy};
}

Sampler::Sampler(const Workload& workload, size_t count) : step(workload.strided ? 16 : 1), now_(history) {
    random_source random{count};
    for (size_t i = 0; i < count; i++) {
        started.push_back(random_between(&random, 0, history));
        if (workload.clips.size() > 1) {
            clips.push_back(random_below(&random, static_cast<uint32_t>(workload.clips.size())));
        }
    }
    // Every array, and every struct, begins on a cache line.
    constexpr size_t line = 16;
    constexpr std::array<size_t, 8> fields{0, 2, 3, 6, 8, 11, 13, 15};
    const size_t tracks = workload.clips[0].size();
    const size_t column = (count + line - 1) / line * line;
    storage_.resize((workload.strided ? count * step : tracks * column) + line);
    float* first = storage_.data() + (line - reinterpret_cast<uintptr_t>(storage_.data()) / sizeof(float) % line);
    for (size_t track = 0; track < tracks; track++) {
        outputs.push_back(first + (workload.strided ? fields.at(track) : track * column));
    }
}

std::vector<float> Sampler::result() {
    std::vector<float> values;
    for (const float* output : outputs) {
        for (size_t i = 0; i < started.size(); i++) {
            values.push_back(output[i * step]);
        }
    }
    return values;
}

} // namespace bench::sample
