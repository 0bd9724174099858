// A crowd's index list.
#include "pose/crowd.hpp"
#include "scenes/random.h"

#include <numeric>

namespace bench::pose {
namespace {

constexpr size_t tenths = 10;

// Each frame poses the next of ten random tenths, in no order, so none of its memory is still in a near cache.
class Scattered final : public Crowd {
public:
    Scattered(const blw_context& context, const Rig& rig, size_t listed)
        : Crowd(context, rig, tenths * listed), indices_(tenths * listed) {
        std::iota(indices_.begin(), indices_.end(), 0U);
        random_source random = {10};
        for (uint32_t i = 1; i < indices_.size(); i++) {
            std::swap(indices_[i], indices_[random_below(&random, i + 1)]);
        }
    }

    void iterate() override {
        const blw_layer layers[] = {layer(0), layer(1)};
        blw_crowd crowd = next_frame(layers);
        crowd.indices = indices_.data();
        crowd.entity_count = count();
        crowd.count = count() / tenths;
        crowd.first = frame_++ % tenths * crowd.count;
        const blw_matrix_output output = skinned();
        blw_error error;
        require(blw_crowd_animate(&crowd, &output, 1, &error), error);
    }

    double items() const override { return Crowd::items() / tenths; }

private:
    std::vector<uint32_t> indices_;
    size_t frame_ = 0;
};

void add_entries() {
    add_workload<Scattered>("mixed_scattered", mixed_rig);
    const std::string path = option("knight");
    if (!path.empty()) {
        add_workload<Scattered>("scattered", [path]() -> const Rig& { return imported_rig(path); });
    }
}

const Registration registration(add_entries);

} // namespace
} // namespace bench::pose
