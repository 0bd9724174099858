// sprite/mixed8 samples from start times, and sprite/ticked8 ticks animators. Each sprite is on one of eight endless
// clips of 4 to 12 frames, which last from 40 to 200 ms each, and started at some time in the last 30 days.
//
// sprite/long8 and sprite/long_ticked8 are the same with frames 400 times as long, so that every cycle is over a
// minute. sprite/events8 and sprite/ticked_events8 list the events of a frame, with one on every second frame of every
// clip, and sprite/long_events8 and sprite/long_ticked_events8 do so on the long cycles.
//
// In sprite/unix_time8, `now` is in 2027 and the starts are in 1970. In sprite/speeds8 and sprite/speed_events8, each
// sprite has a speed of its own.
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

struct Clips {
    blw_time stretch = 1;
    bool have_events = false;
    bool have_speeds = false; // This and the next are for sampling.
    blw_time first_now = 0;
};

class Crowd : public Engine {
public:
    Crowd(size_t count, blw_time stretch) : frames(count) {
        random_source random{1};
        uint32_t next_id = 0;
        for (size_t clip = 0; clip < frame_counts.size(); clip++) {
            for (uint32_t frame = 0; frame < frame_counts[clip]; frame++) {
                durations[clip].push_back(stretch *
                                          blw_milliseconds(static_cast<double>(random_between(&random, 40, 200))));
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
    BillowCrowd(const blw_context& context, size_t count, Clips kind)
        : Crowd(count, kind.stretch), events_(kind.have_events ? count : 0) {
        blw_sprite_builder* builder = blw_sprite_builder_create(&context);
        for (size_t clip = 0; clip < frame_counts.size(); clip++) {
            const std::string name = std::to_string(clip);
            blw_sprite_clip_desc desc{};
            desc.name = name.c_str();
            desc.frame_count = frame_counts[clip];
            desc.frame_ids = ids[clip].data();
            desc.durations = durations[clip].data();
            const blw_clip added = blw_add_sprite_clip(builder, &desc);
            for (uint32_t frame = 0; kind.have_events && frame < desc.frame_count; frame += 2) {
                blw_add_sprite_event(builder, added, frame, frame + 1);
            }
        }
        blw_sprites* baked = nullptr;
        const blw_result result = blw_sprites_bake(builder, &baked, &error);
        blw_sprite_builder_destroy(builder);
        sprites.reset(baked);
        require(result, error);
        list = {events_.data(), events_.size(), 0, 0};
    }

    std::vector<float> result() override {
        std::vector<float> values = Crowd::result();
        for (size_t i = 0; i < list.count; i++) {
            values[list.events[i].entity] += 1000.0f * static_cast<float>(list.events[i].id);
        }
        return values;
    }

protected:
    blw_event_list list{};
    std::unique_ptr<blw_sprites, decltype(&blw_sprites_destroy)> sprites{nullptr, blw_sprites_destroy};
    blw_error error{};

private:
    std::vector<blw_event> events_;
};

class BillowSampled final : public BillowCrowd {
public:
    BillowSampled(const blw_context& context, size_t count, Clips kind) : BillowCrowd(context, count, kind) {
        now = kind.first_now;
        random_source random{2};
        while (kind.have_speeds && speeds_.size() < count) {
            speeds_.push_back(random_float(&random, 0.5f, 1.5f));
        }
    }

    void iterate() override {
        blw_batch batch{};
        batch.now = now += step;
        batch.count = frames.size();
        batch.started = started.data();
        batch.clips = clips.data();
        batch.speeds = speeds_.empty() ? nullptr : speeds_.data();
        require(list.capacity > 0 ? blw_sprites_events(sprites.get(), &batch, now - step, &list, &error)
                                  : blw_sprites_sample(sprites.get(), &batch, frames.data(), 0, &error),
                error);
    }

private:
    std::vector<float> speeds_;
};

class BillowTicked final : public BillowCrowd {
public:
    BillowTicked(const blw_context& context, size_t count, Clips kind) : BillowCrowd(context, count, kind) {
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
        tick.events = list.capacity > 0 ? &list : nullptr;
        require(blw_sprites_tick(sprites.get(), &tick, &error), error);
    }

private:
    std::vector<blw_animator> animators_;
};

class PlainCrowd : public Crowd {
public:
    explicit PlainCrowd(size_t count) : Crowd(count, 1) {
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

template <typename Billow> BillowFactory billow(Clips kind = {}) {
    return [kind](const blw_context& context, size_t count) { return std::make_unique<Billow>(context, count, kind); };
}

void add_entries() {
    const std::vector<size_t> counts{1000, 50000, 1000000};
    add_billow("sprite/mixed8", counts, billow<BillowSampled>());
    add({"sprite/mixed8", "plain", counts, [](size_t count) { return std::make_unique<PlainCrowd>(count); }, {}});
    add_billow("sprite/ticked8", counts, billow<BillowTicked>());
    for (const auto& [name, tick] : {std::pair{"plain", &plain_sprites_tick}, {"plain_walk", &plain_sprites_walk}}) {
        const auto make = [tick = tick](size_t count) { return std::make_unique<PlainTicked>(count, tick); };
        add({"sprite/ticked8", name, counts, make, {}});
    }
    add_billow("sprite/long8", {50000}, billow<BillowSampled>({.stretch = 400}));
    add_billow("sprite/long_ticked8", {50000}, billow<BillowTicked>({.stretch = 400}));
    add_billow("sprite/events8", {50000}, billow<BillowSampled>({.have_events = true}));
    add_billow("sprite/ticked_events8", {50000}, billow<BillowTicked>({.have_events = true}));
    add_billow("sprite/long_events8", {50000}, billow<BillowSampled>({.stretch = 400, .have_events = true}));
    add_billow("sprite/long_ticked_events8", {50000}, billow<BillowTicked>({.stretch = 400, .have_events = true}));
    add_billow("sprite/unix_time8", {50000}, billow<BillowSampled>({.first_now = 1800000000 * BLW_TICKS_PER_SECOND}));
    add_billow("sprite/speeds8", {50000}, billow<BillowSampled>({.have_speeds = true}));
    add_billow("sprite/speed_events8", {50000}, billow<BillowSampled>({.have_events = true, .have_speeds = true}));
}

const Registration registration(add_entries);

} // namespace
} // namespace bench::sprite
