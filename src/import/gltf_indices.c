/* A primitive's indices, as a plain list of triangles, lines or points. */
#include "import/gltf_primitive.h"

#include <inttypes.h>

typedef enum topology {
    POINTS = 0,
    LINES,
    LINE_LOOP,
    LINE_STRIP,
    TRIANGLES,
    TRIANGLE_STRIP,
    TRIANGLE_FAN
} topology;

static blw_result read_stored(const blwi_primitive_reader* reader, uint32_t** indices, size_t* count) {
    blwi_load* load = reader->gltf->load;
    const size_t vertex_count = reader->primitive->vertices.vertex_count;
    const bool is_indexed = blwi_json_get(reader->json, "indices") != NULL;
    blwi_accessor accessor = {.count = vertex_count};
    if (is_indexed) {
        BLWI_TRY(blwi_gltf_find_accessor(reader->gltf, reader->json, "indices", 1, &accessor));
    }
    void* memory = NULL;
    BLWI_TRY(blwi_primitive_allocate(reader, accessor.count, sizeof **indices, &memory));
    *indices = memory;
    *count = (size_t)accessor.count;
    if (is_indexed) {
        BLWI_TRY(blwi_accessor_read_indices(load, &accessor, *indices));
    }
    for (size_t i = 0; i < *count; i++) {
        if (!is_indexed) {
            (*indices)[i] = (uint32_t)i;
        } else if ((*indices)[i] >= vertex_count) {
            return BLWI_MALFORMED(load, "index %zu is %" PRIu32 ", which is out of range: there are %zu vertices", i,
                                  (*indices)[i], vertex_count);
        }
    }
    return BLW_OK;
}

/* Where corner `corner` of shape `shape` is among `count` stored indices. */
static size_t stored_place(topology kind, size_t shape, size_t corner, size_t count) {
    switch (kind) {
    case TRIANGLE_STRIP: /* Every other triangle swaps two corners, to face the same way. */
        return shape + (shape % 2 == 1 && corner > 0 ? 3 - corner : corner);
    case TRIANGLE_FAN:
        return corner == 2 ? 0 : shape + corner + 1;
    default:
        BLWI_ASSERT(kind == LINE_LOOP || kind == LINE_STRIP);
        return (shape + corner) % count;
    }
}

static blw_result unroll(const blwi_primitive_reader* reader, topology kind, size_t corners) {
    blw_primitive* primitive = reader->primitive;
    const size_t count = primitive->index_count;
    size_t shapes = count >= corners ? count - corners + 1 : 0;
    shapes += kind == LINE_LOOP && shapes > 0 ? 1 : 0;
    void* memory = NULL;
    BLWI_TRY(blwi_primitive_allocate(reader, (uint64_t)shapes * corners, sizeof(uint32_t), &memory));
    uint32_t* list = memory;
    for (size_t i = 0; i < shapes * corners; i++) {
        list[i] = primitive->indices[stored_place(kind, i / corners, i % corners, count)];
    }
    primitive->indices = list;
    primitive->index_count = shapes * corners;
    return BLW_OK;
}

blw_result blwi_primitive_read_indices(const blwi_primitive_reader* reader) {
    static const blw_primitive_mode modes[] = {BLW_PRIMITIVE_POINTS, BLW_PRIMITIVE_LINES, BLW_PRIMITIVE_TRIANGLES};
    blwi_load* load = reader->gltf->load;
    blw_primitive* primitive = reader->primitive;
    uint64_t kind = TRIANGLES;
    BLWI_TRY(blwi_json_count(load, reader->json, "mode", BLWI_OPTIONAL, &kind));
    if (kind > TRIANGLE_FAN) {
        return BLWI_MALFORMED(load, "mode is %" PRIu64 ", which glTF does not have", kind);
    }
    uint32_t* stored = NULL;
    BLWI_TRY_IN(read_stored(reader, &stored, &primitive->index_count), load->error, "indices");
    const size_t corners = 1 + (size_t)(kind >= LINES) + (size_t)(kind >= TRIANGLES);
    primitive->mode = modes[corners - 1];
    primitive->indices = stored;
    const bool is_list = kind == POINTS || kind == LINES || kind == TRIANGLES;
    if (is_list ? primitive->index_count % corners != 0 : primitive->index_count < corners) {
        BLWI_TRY(blwi_primitive_warn(reader, "its last indices make no whole triangle or line, and are left out"));
        primitive->index_count -= primitive->index_count % corners;
    }
    return is_list ? BLW_OK : unroll(reader, (topology)kind, corners);
}
