// A whole frame of the reference game, with its snapshot for rollback. It plays the Knight if that is given, and
// otherwise the mannequin.
#include "examples/game/game.h"
#include "bench.hpp"

namespace bench {
namespace {

// Frames that are played first. After the many, attacks and cheers are as common as they will stay. The few only get
// them under way, and keep the gate short.
constexpr int many_frames = 300;
constexpr int few_frames = 30;

class Game final : public Engine {
public:
    Game() = default;

    ~Game() override {
        game_destroy(&army_);
        character_destroy(&model_);
    }

    void start(const std::string& path, game_desc desc) {
        blw_error error;
        require(character_open(desc.context, path.empty() ? nullptr : path.c_str(), &model_, &error), error);
        desc.model = &model_;
        require(game_create(&desc, &army_, &error), error);
        for (int i = 0; i < (path.empty() ? few_frames : many_frames); i++) {
            iterate();
        }
    }

    void iterate() override {
        blw_error error;
        require(game_step(&army_, world_usual_input(&army_), &error), error);
    }

    double items() const override { return army_.state->count; }

    std::vector<float> result() override {
        const float* palettes = army_.palettes.data;
        std::vector<float> all(palettes, palettes + army_.state->count * army_.palette_count * 12);
        for (size_t i = 0; i < army_.near_count; i++) {
            const blw_vec3 hem = army_.cape_points[army_.nearby[i]][CAPE_POINTS - 1];
            all.insert(all.end(), {hem.x, hem.y, hem.z});
        }
        return all;
    }

    std::map<std::string, double> counters() override {
        std::map<std::string, double> shares;
        const char* const names[LEVELS] = {"near", "middle", "far"};
        for (size_t i = 0; i < army_.state->count; i++) {
            shares[names[army_.actors[i].level]] += 1 / items();
        }
        return shares;
    }

private:
    character model_{};
    game army_{};
};

void add_game(const std::string& name, bool full_detail, bool sorted) {
    add_billow("game/" + name, {2000}, [=, path = option("knight")](const blw_context& context, size_t count) {
        auto engine = std::make_unique<Game>();
        engine->start(path, {&context, nullptr, static_cast<uint32_t>(count), full_detail, sorted});
        return engine;
    });
}

void add_entries() {
    add_game("full", true, false);
    add_game("sorted", false, true);
    add_game("scattered", false, false);
}

const Registration registration(add_entries);

} // namespace
} // namespace bench
