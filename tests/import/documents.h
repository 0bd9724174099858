/* Small files, written in memory. JSON is given with ' for ", to stay legible. */
#ifndef TESTS_IMPORT_DOCUMENTS_H
#define TESTS_IMPORT_DOCUMENTS_H

#include "billow/import.h"
#include "support/test.h"

enum {
    GL_BYTE = 5120,
    GL_UNSIGNED_BYTE,
    GL_SHORT,
    GL_UNSIGNED_SHORT,
    GL_FLOAT = 5126
};

/* Growable bytes, with a zero after them. A zeroed one is empty. */
typedef struct document {
    char* data;
    size_t size;
    size_t capacity;
} document;

__attribute__((format(printf, 2, 3))) void put_json(document* text, const char* format, ...);
void put_bytes(document* text, const void* bytes, size_t size);

/* Replaces the first match, which must exist. */
void replace(document* text, const char* old_json, const char* new_json);

/* The binary side of a glTF: one buffer, with its views and accessors. */
typedef struct gltf_parts {
    document binary, views, accessors;
    unsigned view_count, accessor_count;
} gltf_parts;

/* Each returns its index. `fields` is more JSON for a view, starting with a comma, and all of it for an accessor. */
unsigned add_view(gltf_parts* parts, const void* bytes, size_t size, const char* fields);
unsigned add_accessor(gltf_parts* parts, const char* fields);
unsigned add_floats(gltf_parts* parts, const char* type, size_t width, const float* values, size_t value_count);

#define ADD_FLOATS(parts, type, width, ...) \
    add_floats(parts, type, width, (const float[]){__VA_ARGS__}, COUNT_OF(((const float[]){__VA_ARGS__})))

/* Each frees the parts. `body` is the other top-level fields. A NULL URI embeds the buffer. */
document finish_gltf(gltf_parts* parts, const char* body, const char* uri);
document finish_glb(gltf_parts* parts, const char* body);

/* The node "arm", a child of "root", slides from (0, 0, 0) to (1, 2, 3) over 2 s in the clip "slide". */
gltf_parts slide_parts(void);
extern const char slide_body[];
document slide_gltf(void);

/* Four frames of 100, 50, 200 and 25 ms, as an array or a hash, and the given tags. */
document aseprite_sheet(bool as_hash, const char* tags);

/* Three frames, one of them rotated and trimmed, and two animations. */
document packer_sheet(void);

/* These free the document. The desc's data and size are filled in. */
blw_result try_import(document text, blw_asset_desc desc, blw_asset** asset, blw_error* error);
blw_asset* import_asset(document text);
blw_asset* import_with(document text, blw_asset_desc desc);
blw_timeline* import_timeline(document text);

blw_timeline* bake_and_destroy(blw_asset* asset);

/* For assert_survives_every_failed_allocation, with a document as the user's pointer. */
blw_result import_and_destroy(const blw_context* context, void* text, blw_error* error);

/* The asset's first warning says each of the |-separated words. NULL expects no warning. */
void assert_warns(const blw_asset* asset, const char* words);

/* Fails unless the import fails with the code, gives no asset, leaks nothing, and says each of the |-separated words.
 */
void assert_refused(document text, blw_asset_desc desc, blw_result code, const char* words);

/* The track's clamped value at a time is these floats, to 1e-5. A rotation may have either sign. */
#define assert_track(timeline, clip, track, time, ...)                                                           \
    check_track(timeline, clip, track, time, (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}), \
                __FILE__, __LINE__)

void check_track(const blw_timeline* timeline, blw_clip clip, const char* name, blw_time time, const float* expected,
                 size_t size, const char* file, int line);

/* Imports a form of slide_gltf, and checks that it means the same. */
void assert_slides(document text, blw_asset_desc desc);

#endif
