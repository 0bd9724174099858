// save/tweens_export and save/tweens_import: a pool and its driver in a save. Each tween has a callback, every
// other one moves a position, and the driver's order is not that of their slots, as after a while of play.
#include "control/tween_engine.hpp"

#include <array>

namespace bench {
namespace {

void on_complete(blw_tween_pool*, blw_tween, void*) {}

class TweenSave final : public Engine {
public:
    TweenSave(const blw_context& context, size_t count, bool imports)
        : values_(count), pool_(context, count, 3 * count), imports_(imports) {
        empty_.resize(blw_tween_pool_snapshot_size(pool_.get()));
        pool_.check(blw_tween_pool_save(pool_.get(), empty_.data(), empty_.size(), &pool_.error));
        random_source random{1};
        std::vector<blw_tween> tweens(count);
        for (size_t i = 0; i < count; i++) {
            const Position to = {random_float(&random, -1, 1), 1, 2};
            blw_tween_desc desc{};
            desc.target.destination = blw_address(&values_[i]);
            desc.target.type = i % 2 == 0 ? BLW_TYPE_FLOAT : BLW_TYPE_VEC3;
            desc.target.to = to.data();
            desc.easing = i % 3 == 0 ? &blw_ease_in_out : &blw_ease_back_out;
            desc.duration = random_between(&random, blw_seconds(0.5), blw_seconds(2.5));
            desc.on_complete = on_complete;
            desc.user = &values_[i];
            pool_.check(blw_tween_create(pool_.get(), &desc, &tweens[i], &pool_.error));
            std::swap(tweens[i], tweens[random_below(&random, static_cast<uint32_t>(i + 1))]);
        }
        for (const blw_tween tween : tweens) {
            pool_.play_and_track(tween);
        }
        pool_.step();

        blw_save_add_tween_pool(table_.get(), "pool", pool_.get());
        blw_save_add_driver(table_.get(), "driver", pool_.driver());
        blw_save_name_memory(table_.get(), "values", values_.data(), count * sizeof(Position));
        blw_save_name_tween_callback(table_.get(), "done", on_complete);
        size_t size = 0;
        pool_.check(blw_save_export(table_.get(), nullptr, 0, &size, &pool_.error));
        file_.resize(size);
        write();
    }

    // An import is into an empty pool, as when a game is loaded. Emptying it is timed too.
    void iterate() override {
        if (imports_) {
            pool_.check(blw_tween_pool_restore(pool_.get(), empty_.data(), empty_.size(), &pool_.error));
            pool_.check(blw_save_import(table_.get(), file_.data(), file_.size(), &pool_.error));
        } else {
            write();
        }
    }

    double items() const override { return static_cast<double>(values_.size()); }

    std::vector<float> result() override {
        pool_.step();
        std::vector<float> floats;
        for (const Position& value : values_) {
            floats.insert(floats.end(), value.begin(), value.end());
        }
        return floats;
    }

    std::map<std::string, double> counters() override { return {{"file_bytes", static_cast<double>(file_.size())}}; }

private:
    using Position = std::array<float, 3>;

    void write() {
        size_t size = 0;
        pool_.check(blw_save_export(table_.get(), file_.data(), file_.size(), &size, &pool_.error));
    }

    std::vector<Position> values_;
    TweenPool pool_;
    bool imports_;
    std::unique_ptr<blw_save_table, decltype(&blw_save_table_destroy)> table_{blw_save_table_create(nullptr),
                                                                              blw_save_table_destroy};
    std::vector<unsigned char> file_;
    std::vector<unsigned char> empty_;
};

void add_entries() {
    for (const bool imports : {false, true}) {
        add_billow(imports ? "save/tweens_import" : "save/tweens_export", {2000, 100000},
                   [=](const blw_context& context, size_t count) {
                       return std::make_unique<TweenSave>(context, count, imports);
                   });
    }
}

const Registration registration(add_entries);

} // namespace
} // namespace bench
