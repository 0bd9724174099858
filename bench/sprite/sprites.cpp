// sprite/mixed8 samples from start times, and sprite/ticked8 ticks animators. Each sprite is on one of eight endless
// clips of 4 to 12 frames, which last from 40 to 200 ms each, and started at some time in the last 30 days.
#include "bench.hpp"
#include "billow/sprite.h"
#include "scenes/random.h"
#include "sprite/plain.h"

#include <array>

namespace bench::sprite {
namespace {

constexpr blw_time step = BLW_TICKS_PER_SECOND / 60;
constexpr std::array<uint32_t, 8> frame_counts{4, 6, 8, 8, 10, 12, 5, 7};
constexpr uint32_t searched_frames = 16;

class Crowd : public Engine {
public:
    explicit Crowd(size_t count) : frames(count) {
        random_source random{1};
        uint32_t next_id = 0;
        for (size_t clip = 0; clip < frame_counts.size(); clip++) {
            for (uint32_t frame = 0; frame < frame_counts[clip]; frame++) {
                durations[clip].push_back(blw_milliseconds(static_cast<double>(random_between(&random, 40, 200))));
                ids[clip].push_back(next_id++);
            }
        }
        for (size_t i = 0; i < count; i++) {
            clips.push_back(random_below(&random, frame_counts.size()));
            started.push_back(-random_between(&random, 0, blw_seconds(30 * 24 * 3600)));
        }
    }

    double items() const override { return static_cast<double>(frames.size()); }

    std::vector<float> result() override {
        std::vector<float> values;
        values.reserve(frames.size());
        for (const uint32_t frame : frames) {
            values.push_back(static_cast<float>(frame));
        }
        return values;
    }

protected:
    std::array<std::vector<blw_time>, frame_counts.size()> durations;
    std::array<std::vector<uint32_t>, frame_counts.size()> ids;
    std::vector<blw_clip> clips;
    std::vector<blw_time> started;
    std::vector<uint32_t> frames;
    blw_time now = 0;
};

class BillowCrowd : public Crowd {
public:
    BillowCrowd(const blw_context& context, size_t count) : Crowd(count) {
        blw_sprite_builder* builder = blw_sprite_builder_create(&context);
        for (size_t clip = 0; clip < frame_counts.size(); clip++) {
            const std::string name = std::to_string(clip);
            blw_sprite_clip_desc desc{};
            desc.name = name.c_str();
            desc.frame_count = frame_counts[clip];
            desc.frame_ids = ids[clip].data();
            desc.durations = durations[clip].data();
            blw_add_sprite_clip(builder, &desc);
        }
        blw_sprites* baked = nullptr;
        const blw_result result = blw_sprites_bake(builder, &baked, &error);
        blw_sprite_builder_destroy(builder);
        sprites.reset(baked);
        require(result, error);
    }

protected:
    std::unique_ptr<blw_sprites, decltype(&blw_sprites_destroy)> sprites{nullptr, blw_sprites_destroy};
    blw_error error{};
};

class BillowSampled final : public BillowCrowd {
public:
    using BillowCrowd::BillowCrowd;

    void iterate() override {
        blw_batch batch{};
        batch.now = now += step;
        batch.count = frames.size();
        batch.started = started.data();
        batch.clips = clips.data();
        require(blw_sprites_sample(sprites.get(), &batch, frames.data(), 0, &error), error);
    }
};

class BillowTicked final : public BillowCrowd {
public:
    BillowTicked(const blw_context& context, size_t count) : BillowCrowd(context, count) {
        for (size_t i = 0; i < count; i++) {
            animators_.push_back(blw_animator_start(clips[i]));
            animators_.back().position = -started[i] % blw_sprites_clip_info(sprites.get(), clips[i]).length;
        }
    }

    void iterate() override {
        blw_sprite_tick_desc tick{};
        tick.step = step;
        tick.count = frames.size();
        tick.animators = animators_.data();
        tick.frames = frames.data();
        require(blw_sprites_tick(sprites.get(), &tick, &error), error);
    }

private:
    std::vector<blw_animator> animators_;
};

class PlainCrowd : public Crowd {
public:
    explicit PlainCrowd(size_t count) : Crowd(count) {
        for (size_t clip = 0; clip < frame_counts.size(); clip++) {
            std::vector<int32_t>& starts = starts_[clip];
            starts.push_back(0);
            for (const blw_time duration : durations[clip]) {
                starts.push_back(starts.back() + static_cast<int32_t>(duration));
            }
            starts.resize(searched_frames + 1, starts.back());
            table[clip] = {starts.data(), ids[clip].data(), searched_frames, starts.back()};
        }
    }

    void iterate() override {
        plain_sprites_sample(table.data(), now += step, started.data(), clips.data(), frames.size(), frames.data());
    }

protected:
    std::array<plain_sprite_clip, frame_counts.size()> table{};

private:
    std::array<std::vector<int32_t>, frame_counts.size()> starts_;
};

class PlainTicked final : public PlainCrowd {
public:
    PlainTicked(size_t count, decltype(&plain_sprites_tick) tick) : PlainCrowd(count), tick_(tick) {
        for (size_t i = 0; i < count; i++) {
            const auto time = static_cast<int32_t>(-started[i] % table[clips[i]].length);
            animators_.push_back({time, 1.0f, static_cast<uint16_t>(clips[i]), 0, true});
        }
    }

    void iterate() override { tick_(table.data(), step, animators_.data(), frames.size(), frames.data()); }

private:
    decltype(&plain_sprites_tick) tick_;
    std::vector<plain_animator> animators_;
};

void add_entries() {
    const std::vector<size_t> counts{1000, 50000, 1000000};
    add_billow("sprite/mixed8", counts, [](const blw_context& context, size_t count) {
        return std::make_unique<BillowSampled>(context, count);
    });
    add({"sprite/mixed8", "plain", counts, [](size_t count) { return std::make_unique<PlainCrowd>(count); }, {}});
    add_billow("sprite/ticked8", counts,
               [](const blw_context& context, size_t count) { return std::make_unique<BillowTicked>(context, count); });
    for (const auto& [name, tick] : {std::pair{"plain", &plain_sprites_tick}, {"plain_walk", &plain_sprites_walk}}) {
        const auto make = [tick = tick](size_t count) { return std::make_unique<PlainTicked>(count, tick); };
        add({"sprite/ticked8", name, counts, make, {}});
    }
}

const Registration registration(add_entries);

} // namespace
} // namespace bench::sprite
