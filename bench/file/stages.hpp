// The work that a game does with a file's content in each frame.
#ifndef BENCH_FILE_STAGES_HPP
#define BENCH_FILE_STAGES_HPP

#include "file/content.hpp"

namespace bench::file {

struct Stage {
    std::string name;
    // Each call to Billow is for `chunk` entities, or those that are left.
    std::unique_ptr<Engine> (*make)(const Content& content, size_t count, size_t chunk);
};

// Those that the content is fit for.
std::vector<Stage> stages_of(const Content& content);

} // namespace bench::file

#endif
