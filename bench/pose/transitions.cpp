// Transitions, blend spaces and a crowd's events.
#include "billow/blend_space.h"
#include "billow/timeline_builder.h"
#include "billow/transition.h"
#include "pose/crowd.hpp"
#include "scenes/random.h"

#include <cmath>

namespace bench::pose {
namespace {

constexpr blw_time transition_time = BLW_TICKS_PER_SECOND / 4;

class WithTransitions : public Crowd {
public:
    WithTransitions(const blw_context& context, const Rig& rig, size_t count)
        : Crowd(context, rig, count),
          record_size_(blw_transition_size(character().skeleton()) / sizeof(blw_transition)),
          records_(count * record_size_), scratch_(blw_crowd_scratch_size(character().skeleton(), most_layers)) {}

protected:
    blw_transition& record(size_t index) { return records_[index * record_size_]; }

    blw_crowd next_frame_in_transitions(std::span<const blw_layer> layers) {
        blw_crowd crowd = next_frame(layers);
        crowd.transitions = records_.data();
        crowd.scratch = scratch_.data();
        crowd.scratch_size = scratch_.size();
        return crowd;
    }

    // From each character's first clip, played from its second one's start.
    void start(const blw_crowd& crowd) {
        blw_layer from = layer(0);
        from.batch.started = layer(1).batch.started;
        const blw_transition_desc desc = {&from, 1, transition_time, nullptr, 0};
        blw_error error;
        require(blw_crowd_start_transitions(&crowd, &desc, &error), error);
    }

    void skin(const blw_crowd& crowd) {
        const blw_matrix_output output = skinned();
        blw_error error;
        require(blw_crowd_animate(&crowd, &output, 1, &error), error);
    }

private:
    size_t record_size_;
    std::vector<blw_transition> records_;
    std::vector<char> scratch_;
};

// The work of Crowd, with every character in a transition as well.
class Transitions final : public WithTransitions {
public:
    Transitions(const blw_context& context, const Rig& rig, size_t count) : WithTransitions(context, rig, count) {
        const blw_layer layers[] = {layer(0), layer(1)};
        start(next_frame_in_transitions(layers));
    }

    void iterate() override {
        const blw_layer layers[] = {layer(0), layer(1)};
        const blw_crowd crowd = next_frame_in_transitions(layers);
        for (size_t i = 0; i < count(); i++) {
            record(i).started = crowd.now - static_cast<blw_time>(i % 14) * step;
        }
        skin(crowd);
    }
};

// Every character starts one, to a single clip.
class Starting final : public WithTransitions {
public:
    using WithTransitions::WithTransitions;

    void iterate() override {
        const blw_layer to = layer(1);
        start(next_frame_in_transitions({&to, 1}));
    }

    std::vector<float> result() override {
        const blw_layer to = layer(1);
        skin(next_frame_in_transitions({&to, 1}));
        return Crowd::result();
    }
};

// The characters wander through a space of nine clips, which are in phase by their footsteps. An item is a character.
class BlendSpace : public WithTransitions {
public:
    BlendSpace(const blw_context& context, const Rig& rig, size_t count)
        : WithTransitions(context, rig, count), parameters_(2 * (count + frames)), states_(count) {
        blw_error error;
        const Owned<blw_timeline_builder, blw_timeline_builder_destroy> builder(blw_timeline_builder_create(&context));
        std::vector<blw_blend_point> points;
        for (const Clip& clip : rig.clips) {
            const blw_clip id = blw_add_clip(builder.get(), nullptr);
            blw_set_clip_length(builder.get(), id, clip.length);
            blw_add_event(builder.get(), id, clip.length / 8, feet[0]);
            blw_add_event(builder.get(), id, clip.length * (4 + id % 3) / 8, feet[1]);
            if (id < 9) {
                points.push_back({id, static_cast<float>(id % 3) - 1, std::floor(static_cast<float>(id) / 3) - 1});
            }
        }
        blw_timeline* timeline = nullptr;
        require(blw_timeline_bake(builder.get(), &timeline, &error), error);
        timeline_.reset(timeline);
        const blw_blend_space_desc desc = {character().clips(), timeline, 2, points.data(), points.size(), feet, 2};
        blw_blend_space* space = nullptr;
        require(blw_blend_space_create(&context, &desc, &space, &error), error);
        space_.reset(space);
        blw_blend_space_layers(space, states_.data(), 0, layers_);
        random_source random = {5};
        for (float& parameter : parameters_) {
            parameter = random_float(&random, -1.1f, 1.1f);
        }
        for (blw_blend_state& state : states_) {
            state.phase = random_float(&random, 0, 1);
        }
    }

    void iterate() override { update(); }
    double items() const override { return static_cast<double>(count()); }

    std::vector<float> result() override {
        skin(next_frame(layers_));
        return Crowd::result();
    }

protected:
    blw_crowd update() {
        const blw_crowd crowd = next_frame_in_transitions(layers_);
        blw_blend_batch batch = {};
        batch.now = crowd.now;
        batch.count = crowd.count;
        batch.parameters = &parameters_[2 * (static_cast<size_t>(crowd.now / step) % frames)];
        batch.states = states_.data();
        blw_error error;
        require(blw_blend_space_update(space_.get(), &batch, &error), error);
        return crowd;
    }

private:
    static constexpr size_t frames = 64;
    static constexpr uint32_t feet[2] = {1, 2};

    Owned<blw_timeline, blw_timeline_destroy> timeline_;
    Owned<blw_blend_space, blw_blend_space_destroy> space_;
    std::vector<float> parameters_;
    std::vector<blw_blend_state> states_;
    blw_layer layers_[BLW_BLEND_SPACE_LAYERS] = {};
};

// A controller's frame in that space: footsteps, root motion, a transition for each character once a second, and
// skinning matrices. The last character has a call of its own.
class Steered final : public BlendSpace {
public:
    Steered(const blw_context& context, const Rig& rig, size_t count)
        : BlendSpace(context, rig, count), events_(count), motions_(count) {}

    void iterate() override {
        blw_crowd crowd = update();
        crowd.root = 1;
        crowd.root_axes = BLW_ROOT_MOVE_X | BLW_ROOT_MOVE_Z | BLW_ROOT_TURN_Y;
        crowd.root_side = {1, 0, 0};
        blw_crowd_event_list list = {events_.data(), events_.size(), 0, 0};
        blw_error error;
        require(blw_crowd_events(&crowd, crowd.now - step, BLW_NONE, &list, &error), error);
        require(blw_crowd_root_motion(&crowd, crowd.now - step, motions_.data(), 0, &error), error);

        changed_.clear();
        for (size_t i = static_cast<size_t>(crowd.now / step) % 60; i + 1 < count(); i += 60) {
            changed_.push_back(static_cast<uint32_t>(i));
        }
        changed_.push_back(static_cast<uint32_t>(count() - 1));
        blw_crowd some = crowd;
        some.indices = changed_.data();
        some.count = changed_.size();
        some.entity_count = count();
        start(some);

        crowd.count--;
        skin(crowd);
        crowd.first = crowd.count;
        crowd.count = 1;
        skin(crowd);
    }

private:
    std::vector<blw_crowd_event> events_;
    std::vector<blw_transform> motions_;
    std::vector<uint32_t> changed_;
};

void add_entries() {
    add_workload<Transitions>("mixed_transitions", mixed_rig);
    add_workload<Starting>("start_transitions", mixed_rig);
    add_workload<BlendSpace>("blend_space", mixed_rig);
    add_workload<Steered>("steered", mixed_rig);
    const std::string path = option("knight");
    if (!path.empty()) {
        add_workload<Transitions>("transitions", [path]() -> const Rig& { return imported_rig(path); });
    }
}

const Registration registration(add_entries);

} // namespace
} // namespace bench::pose
