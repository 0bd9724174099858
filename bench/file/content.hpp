// What a game keeps of a file. The stages see only this, whatever the file's format.
#ifndef BENCH_FILE_CONTENT_HPP
#define BENCH_FILE_CONTENT_HPP

#include "bench.hpp"
#include "billow/crowd.h"
#include "billow/import.h"

namespace bench::file {

// A sheet has sprites, any other file a timeline, and a character the rest too.
struct Content {
    std::shared_ptr<const blw_sprites> sprites;
    std::shared_ptr<const blw_timeline> timeline;
    std::shared_ptr<const blw_skeleton> skeleton;
    std::shared_ptr<const blw_pose_clips> poses;
    std::vector<std::shared_ptr<const blw_skin>> skins;

    uint32_t clip_count() const;
    size_t baked_bytes() const;
};

// Reads a file, and gives the function that bakes it, which for a baked file has nothing left to do. This is the one
// place that knows formats. Both may throw.
std::function<Content()> load(const blw_context& context, const std::string& path);

Content bake(blw_asset* asset);

// Loads a baked file's first object of each kind, and all its skins.
Content load_baked(const blw_context& context, const void* bytes, size_t size);

} // namespace bench::file

#endif
