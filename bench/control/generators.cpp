// control/generator_snapshot: a frame saves and restores a generator that is a sequence of parts. An item is a part.
#include "bench.hpp"
#include "billow/recipe.h"

namespace bench {
namespace {

class GeneratorSnapshot final : public Engine {
public:
    GeneratorSnapshot(const blw_context& context, size_t count) : count_(count) {
        const std::unique_ptr<blw_recipe_builder, void (*)(blw_recipe_builder*)> builder{
            blw_recipe_builder_create(&context), blw_recipe_builder_destroy};
        const std::vector<blw_recipe> parts(count, blw_recipe_count(builder.get(), 3));
        blw_generator* made = nullptr;
        require(blw_generator_create(builder.get(), blw_recipe_sequence(builder.get(), parts.data(), count), &made,
                                     &error_),
                error_);
        generator_.reset(made);
        snapshot_.resize(blw_generator_snapshot_size(made));
    }

    void iterate() override {
        require(blw_generator_save(generator_.get(), snapshot_.data(), snapshot_.size(), &error_), error_);
        require(blw_generator_restore(generator_.get(), snapshot_.data(), snapshot_.size(), &error_), error_);
    }

    double items() const override { return static_cast<double>(count_); }
    std::vector<float> result() override { return {static_cast<float>(snapshot_.size())}; }

private:
    size_t count_;
    std::unique_ptr<blw_generator, void (*)(blw_generator*)> generator_{nullptr, blw_generator_destroy};
    std::vector<unsigned char> snapshot_;
    blw_error error_{};
};

const Registration registration([] {
    add_billow("control/generator_snapshot", {10000}, std::make_unique<GeneratorSnapshot, const blw_context&, size_t>);
});

} // namespace
} // namespace bench
