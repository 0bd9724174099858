#include "file/stages.hpp"

#include <algorithm>
#include <random>
#include <stdexcept>

namespace bench::file {
namespace {

constexpr blw_time step = BLW_TICKS_PER_SECOND / 60;
constexpr size_t matrix_floats = 12;
constexpr uint64_t most_output_bytes = UINT64_C(4) << 30;

// Entities that loop over the file's clips, each from its own start. An item is an entity.
class Entities : public Engine {
public:
    Entities(Content content, size_t count, size_t chunk)
        : content_(std::move(content)), count_(count), chunk_(std::min(chunk, count)) {
        std::minstd_rand random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): every run does the same work.
        const uint32_t clip_count = std::max(content_.clip_count(), 1U);
        for (size_t i = 0; i < count; i++) {
            started_.push_back(-static_cast<blw_time>(random()));
            clips_[0].push_back(static_cast<blw_clip>(random() % clip_count));
            clips_[1].push_back(static_cast<blw_clip>(random() % clip_count));
        }
    }

    void iterate() final {
        now_ += step;
        for (size_t first = 0; first < count_; first += chunk_) {
            blw_error error;
            require(run(first, std::min(chunk_, count_ - first), &error), error);
        }
    }

    double items() const final { return static_cast<double>(count_); }

    // The output's hash, in parts that a float holds exactly.
    std::vector<float> result() final {
        const uint64_t hash = blw_hash(0, output_.data(), output_.size() * sizeof(float));
        return {static_cast<float>(hash & 0xFFFFFF), static_cast<float>(hash >> 40)};
    }

    std::map<std::string, double> counters() final {
        return {{"baked_bytes", static_cast<double>(content_.baked_bytes())}, {"chunk", static_cast<double>(chunk_)}};
    }

protected:
    virtual blw_result run(size_t first, size_t count, blw_error* error) = 0;

    // Makes the output, with this many bytes for each entity.
    template <typename Element> Element* allocate(size_t bytes) {
        if (bytes > most_output_bytes / count_) {
            throw std::runtime_error("the output would take over 4 GiB: give fewer --entities");
        }
        output_.resize(count_ * bytes / sizeof(float));
        return reinterpret_cast<Element*>(output_.data());
    }

    blw_batch batch(size_t first, size_t count, size_t layer = 0) const {
        blw_batch batch = {};
        batch.now = now_;
        batch.first = first;
        batch.count = count;
        batch.started = started_.data();
        batch.clips = clips_[layer].data();
        batch.wrap = BLW_LOOP;
        return batch;
    }

    Content content_;
    size_t count_;
    blw_time now_ = 0;
    std::vector<blw_clip> clips_[2]; // For each of two layers.

private:
    size_t chunk_;
    std::vector<blw_time> started_;
    std::vector<float> output_;
};

class Sprites final : public Entities {
public:
    using Entities::Entities;

private:
    blw_result run(size_t first, size_t count, blw_error* error) override {
        const blw_batch entities = batch(first, count);
        return blw_sprites_sample(content_.sprites.get(), &entities, frames_, 0, error);
    }

    uint32_t* frames_ = allocate<uint32_t>(sizeof(uint32_t));
};

// Every track, but for those that a character's pose clips stand in for.
std::vector<blw_track> loose_tracks(const Content& content) {
    std::vector<blw_track> tracks;
    for (blw_track track = 0; content.timeline && track < blw_timeline_track_count(content.timeline.get()); track++) {
        const blw_value_type type = blw_timeline_track_info(content.timeline.get(), track).type;
        if (!content.poses || (type != BLW_TYPE_VEC3 && type != BLW_TYPE_QUAT)) {
            tracks.push_back(track);
        }
    }
    return tracks;
}

class Tracks final : public Entities {
public:
    Tracks(const Content& content, size_t count, size_t chunk) : Entities(content, count, chunk) {
        size_t bytes = 0;
        for (const blw_track track : loose_tracks(content)) {
            outputs_.push_back({track, nullptr, blw_timeline_track_info(content.timeline.get(), track).size});
            bytes += outputs_.back().stride;
        }
        auto* next = allocate<unsigned char>(bytes);
        for (blw_output& output : outputs_) {
            output.data = next;
            next += count * output.stride;
        }
    }

private:
    blw_result run(size_t first, size_t count, blw_error* error) override {
        const blw_batch entities = batch(first, count);
        return blw_timeline_sample(content_.timeline.get(), &entities, outputs_.data(), outputs_.size(), error);
    }

    std::vector<blw_output> outputs_;
};

// Characters that each blend two clips.
class Characters : public Entities {
public:
    using Entities::Entities;

protected:
    blw_crowd crowd(size_t first, size_t count) {
        static constexpr float weights[2] = {0.7F, 0.3F};
        for (size_t i = 0; i < 2; i++) {
            layers_[i].clips = content_.poses.get();
            layers_[i].batch = batch(first, count, i);
            layers_[i].weights = &weights[i];
            layers_[i].weights_stride = BLW_SAME;
        }
        blw_crowd crowd = {};
        crowd.skeleton = content_.skeleton.get();
        crowd.now = now_;
        crowd.first = first;
        crowd.count = count;
        crowd.layers = layers_;
        crowd.layer_count = 2;
        crowd.scratch = scratch_.data();
        crowd.scratch_size = scratch_.size();
        return crowd;
    }

    size_t pose_size() const { return blw_skeleton_pose_size(content_.skeleton.get()); }

private:
    blw_layer layers_[2] = {};
    std::vector<char> scratch_ = std::vector<char>(blw_crowd_scratch_size(content_.skeleton.get(), 2));
};

class Poses final : public Characters {
public:
    using Characters::Characters;

private:
    blw_result run(size_t first, size_t count, blw_error* error) override {
        const blw_batch characters = batch(first, count);
        return blw_pose_clips_sample(content_.poses.get(), &characters, poses_, 0, error);
    }

    blw_joint_group* poses_ = allocate<blw_joint_group>(pose_size());
};

class Blend final : public Characters {
public:
    using Characters::Characters;

private:
    blw_result run(size_t first, size_t count, blw_error* error) override {
        const blw_crowd characters = crowd(first, count);
        return blw_crowd_blend(&characters, poses_, 0, error);
    }

    blw_joint_group* poses_ = allocate<blw_joint_group>(pose_size());
};

// From the two clips to the matrices of every skin.
class Animate : public Characters {
public:
    Animate(const Content& content, size_t count, size_t chunk) : Characters(content, count, chunk) {
        size_t joints = 0;
        for (const auto& skin : content.skins) {
            joints += blw_skin_joint_count(skin.get());
        }
        auto* next = allocate<float>(joints * matrix_floats * sizeof(float));
        for (const auto& skin : content.skins) {
            blw_matrix_output& output = outputs_.emplace_back();
            output.skin = skin.get();
            output.data = next;
            next += count * blw_skin_joint_count(skin.get()) * matrix_floats;
        }
    }

protected:
    std::vector<blw_matrix_output> outputs_;

private:
    blw_result run(size_t first, size_t count, blw_error* error) override {
        const blw_crowd characters = crowd(first, count);
        return blw_crowd_animate(&characters, outputs_.data(), outputs_.size(), error);
    }
};

// The same matrices, from poses that are already blended.
class Matrices final : public Animate {
public:
    Matrices(const Content& content, size_t count, size_t chunk)
        : Animate(content, count, chunk), poses_(count * pose_size() / sizeof(blw_joint_group)) {
        const blw_crowd characters = crowd(0, count);
        blw_error error;
        require(blw_crowd_blend(&characters, poses_.data(), 0, &error), error);
        layer_.poses = poses_.data();
    }

private:
    blw_result run(size_t first, size_t count, blw_error* error) override {
        blw_crowd characters = crowd(first, count);
        characters.layers = &layer_;
        characters.layer_count = 1;
        return blw_crowd_animate(&characters, outputs_.data(), outputs_.size(), error);
    }

    std::vector<blw_joint_group> poses_;
    blw_layer layer_ = {};
};

// The first skin's first joint, or its highest ancestor in that skin.
blw_joint root_of(const Content& content) {
    const blw_joint* joints = blw_skin_joints(content.skins[0].get());
    const blw_joint* end = joints + blw_skin_joint_count(content.skins[0].get());
    blw_joint root = joints[0];
    for (blw_joint at = root; at != BLW_NONE; at = blw_skeleton_joint_info(content.skeleton.get(), at).parent) {
        root = std::find(joints, end, at) != end ? at : root;
    }
    return root;
}

class RootMotion final : public Characters {
public:
    using Characters::Characters;

private:
    blw_result run(size_t first, size_t count, blw_error* error) override {
        blw_crowd characters = crowd(first, count);
        characters.root = root_;
        characters.root_axes = BLW_ROOT_MOVE_X | BLW_ROOT_MOVE_Z | BLW_ROOT_TURN_Y;
        return blw_crowd_root_motion(&characters, now_ - step, motions_, 0, error);
    }

    blw_joint root_ = root_of(content_);
    blw_transform* motions_ = allocate<blw_transform>(sizeof(blw_transform));
};

template <typename Kind> std::unique_ptr<Engine> make(const Content& content, size_t count, size_t chunk) {
    return std::make_unique<Kind>(content, count, chunk);
}

} // namespace

std::vector<Stage> stages_of(const Content& content) {
    std::vector<Stage> stages;
    if (content.sprites) {
        stages = {{"sample", make<Sprites>}};
    } else if (content.poses && content.clip_count() > 0) {
        stages = {{"sample", make<Poses>},
                  {"blend", make<Blend>},
                  {"matrices", make<Matrices>},
                  {"animate", make<Animate>},
                  {"root_motion", make<RootMotion>}};
    } else if (content.poses) {
        stages = {{"matrices", make<Matrices>}};
    }
    if (!loose_tracks(content).empty()) {
        stages.push_back({content.poses ? "tracks" : "sample", make<Tracks>});
    }
    return stages;
}

} // namespace bench::file
