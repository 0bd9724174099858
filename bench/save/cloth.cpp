// save/cloth_export and save/cloth_import: the batch of cloth/capes in a save. The engine `snapshot` saves or restores
// the same batch for rollback instead.
#include "billow/cloth.h"
#include "cloth/workloads.hpp"

namespace bench {
namespace {

class ClothSave final : public Engine {
public:
    ClothSave(const blw_context& context, size_t count, bool imports, bool is_snapshot)
        : imports_(imports), is_snapshot_(is_snapshot) {
        const cloth::Workload& cape = cloth::capes;
        const blw_cloth_grid grid = {cape.columns, cape.rows, cape.origin, cape.across, cape.down, BLW_CLOTH_FIRST_ROW};
        blw_cloth_shape_desc shape{};
        shape.grid = &grid;
        require(blw_cloth_shape_create(&context, &shape, &shape_, &error_), error_);
        const blw_cloth_batch_desc batch = {shape_, count, 4, false, false};
        require(blw_cloth_batch_create(&context, &batch, &batch_, &error_), error_);
        for (size_t slot = 0; slot < count; slot++) {
            require(blw_cloth_reset(batch_, slot, nullptr, &error_), error_);
        }
        step(nullptr);
        blw_save_add_cloth_batch(table_, "capes", batch_);
        blw_save_name_cloth_shape(table_, "cape", shape_);
        size_t size = 0;
        require(blw_save_export(table_, nullptr, 0, &size, &error_), error_);
        bytes_.resize(is_snapshot ? blw_cloth_batch_snapshot_size(batch_) : size);
        write();
    }

    ~ClothSave() override {
        blw_save_table_destroy(table_);
        blw_cloth_batch_destroy(batch_);
        blw_cloth_shape_destroy(shape_);
    }

    void iterate() override { imports_ ? read() : write(); }

    double items() const override { return static_cast<double>(blw_cloth_batch_capacity(batch_)); }

    // What the bytes hold, a step on.
    std::vector<float> result() override {
        std::vector<float> floats(3 * blw_cloth_batch_capacity(batch_) * cloth::capes.particles());
        blw_cloth_output output{};
        output.positions = reinterpret_cast<blw_vec3*>(floats.data());
        step(nullptr);
        read();
        step(&output);
        return floats;
    }

    std::map<std::string, double> counters() override { return {{"file_bytes", static_cast<double>(bytes_.size())}}; }

private:
    void step(const blw_cloth_output* output) {
        const blw_vec3 wind = {2, 0, -3};
        blw_cloth_step_desc desc{};
        desc.count = blw_cloth_batch_capacity(batch_);
        desc.step = blw_frames(1, cloth::frame_rate);
        desc.winds = &wind;
        desc.winds_stride = BLW_SAME;
        desc.output = output;
        require(blw_cloth_batch_step(batch_, &desc, &error_), error_);
    }

    void write() {
        size_t size = 0;
        require(is_snapshot_ ? blw_cloth_batch_save(batch_, bytes_.data(), bytes_.size(), &error_)
                             : blw_save_export(table_, bytes_.data(), bytes_.size(), &size, &error_),
                error_);
    }

    void read() {
        require(is_snapshot_ ? blw_cloth_batch_restore(batch_, bytes_.data(), bytes_.size(), &error_)
                             : blw_save_import(table_, bytes_.data(), bytes_.size(), &error_),
                error_);
    }

    bool imports_;
    bool is_snapshot_;
    blw_error error_{};
    blw_cloth_shape* shape_ = nullptr;
    blw_cloth_batch* batch_ = nullptr;
    blw_save_table* table_ = blw_save_table_create(nullptr);
    std::vector<unsigned char> bytes_;
};

void add_entries() {
    for (const bool imports : {false, true}) {
        const std::string name = imports ? "save/cloth_import" : "save/cloth_export";
        add_billow(name, {cloth::capes.instances}, [=](const blw_context& context, size_t count) {
            return std::make_unique<ClothSave>(context, count, imports, false);
        });
        add({name,
             "snapshot",
             {cloth::capes.instances},
             [=](size_t count) { return std::make_unique<ClothSave>(blw_context{}, count, imports, true); },
             {}});
    }
}

const Registration registration(add_entries);

} // namespace
} // namespace bench
