// The benchmarks of the user's own files, as file/<name>-<stage>.
#include "file/stages.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <set>
#include <sstream>
#include <stdexcept>

namespace bench::file {
namespace {

constexpr size_t most_entities = 10'000'000;

// Reading or baking. An item is the file.
class Loading final : public Engine {
public:
    Loading(std::function<void()> work, size_t baked_bytes) : work_(std::move(work)), baked_bytes_(baked_bytes) {}

    void iterate() override { work_(); }
    double items() const override { return 1; }
    std::vector<float> result() override { return {}; }
    std::map<std::string, double> counters() override { return {{"baked_bytes", static_cast<double>(baked_bytes_)}}; }

private:
    std::function<void()> work_;
    size_t baked_bytes_;
};

// A file, baked at most once for each backend.
class File {
public:
    explicit File(std::string path) : path_(std::move(path)) {}

    const Content& on(const blw_context& context) {
        const blw_backend backend = context.backend == BLW_BACKEND_BEST ? blw_backend_best() : context.backend;
        if (!contents_.contains(backend)) {
            contents_[backend] = load(context, path_)();
        }
        return contents_[backend];
    }

private:
    std::string path_;
    std::map<blw_backend, Content> contents_;
};

void add_file(const std::string& path, const std::string& name, const std::vector<size_t>& counts, size_t chunk) {
    const auto file = std::make_shared<File>(path);
    const Content& content = file->on({});
    const size_t bytes = content.baked_bytes();
    const Factory loading = [=](size_t) { return std::make_unique<Loading>([=] { load({}, path); }, bytes); };
    const Factory baking = [=](size_t) { return std::make_unique<Loading>(load({}, path), bytes); };
    add({"file/" + name + "-load", "billow", {counts[0]}, loading, {.enabled = false}});
    add({"file/" + name + "-bake", "billow", {counts[0]}, baking, {.enabled = false}});
    for (const Stage& stage : stages_of(content)) {
        add_billow("file/" + name + "-" + stage.name, counts, [=](const blw_context& context, size_t count) {
            return stage.make(file->on(context), count, chunk);
        });
    }
}

size_t entity_count(const std::string& flag, const std::string& text) {
    size_t count = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, count).ptr != end || count < 1 || count > most_entities) {
        throw std::runtime_error(flag + " is \"" + text + "\", and must be a whole number from 1 to " +
                                 std::to_string(most_entities));
    }
    return count;
}

std::vector<size_t> entity_counts(const std::vector<std::string>& lists) {
    std::vector<size_t> counts;
    for (const std::string& list : lists) {
        std::istringstream parts(list + ",");
        for (std::string part; std::getline(parts, part, ',');) {
            const size_t count = entity_count("--entities", part);
            if (std::ranges::find(counts, count) == counts.end()) {
                counts.push_back(count);
            }
        }
    }
    return counts.empty() ? std::vector<size_t>{1000} : counts;
}

// The file's name without its extension, and with a number if an earlier file took that.
std::string unique_name(const std::string& path, std::set<std::string>& taken) {
    std::string stem = std::filesystem::path(path).stem().string();
    const auto is_control = [](unsigned char byte) { return byte < ' '; };
    std::ranges::replace_if(stem, is_control, '_');
    std::string name = stem;
    for (int number = 2; !taken.insert(name).second; number++) {
        name = stem + "~" + std::to_string(number);
    }
    return name;
}

void add_entries() {
    const auto paths =
        options("file", "PATH: time a file of your own, and by default nothing else. It may be repeated");
    const auto entities = options("entities", "N[,N...]: how many entities play each file. By default 1000");
    const auto chunks = options("chunk", "N: how many of those entities each call is for. By default all");
    if (paths.empty() && !(entities.empty() && chunks.empty())) {
        throw std::runtime_error("--entities and --chunk need a --file");
    }
    const std::vector<size_t> counts = entity_counts(entities);
    const size_t chunk = chunks.empty() ? SIZE_MAX : entity_count("--chunk", chunks.front());
    std::set<std::string> names;
    for (const std::string& path : paths) {
        try {
            add_file(path, unique_name(path, names), counts, chunk);
        } catch (const std::exception& failure) {
            throw std::runtime_error("--file=" + path + ": " + failure.what());
        }
    }
}

const Registration registration(add_entries);

} // namespace
} // namespace bench::file
