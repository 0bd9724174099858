/* Welds a mesh's vertices into particles, through a hash of the boxes that they lie in. */
#include "cloth/bake/bake.h"

typedef struct weld_table {
    const blwi_cloth_particle* particles;
    uint32_t* heads; /* A bucket's latest particle plus one, or 0. */
    uint32_t* nexts;
    size_t mask;
    float distance;
} weld_table;

typedef struct box {
    int64_t at[3];
} box;

static box box_of(const weld_table* table, blw_vec3 position) {
    const double size = table->distance > BLWI_CLOTH_MIN_EDGE ? table->distance : BLWI_CLOTH_MIN_EDGE;
    return (box){
        {(int64_t)floor(position.x / size), (int64_t)floor(position.y / size), (int64_t)floor(position.z / size)}};
}

static uint32_t* bucket_of(const weld_table* table, box place) {
    return &table->heads[blw_hash(0, &place, sizeof place) & table->mask];
}

/* The first particle within the distance, or BLW_NONE. */
static uint32_t find_near(const weld_table* table, blw_vec3 position) {
    const box home = box_of(table, position);
    const int reach = table->distance > 0 ? 1 : 0;
    const int side = 2 * reach + 1;
    uint32_t first = BLW_NONE;
    for (int i = 0; i < side * side * side; i++) {
        const box near = {{home.at[0] + i % side - reach, home.at[1] + i / side % side - reach,
                           home.at[2] + i / side / side - reach}};
        for (uint32_t entry = *bucket_of(table, near); entry != 0; entry = table->nexts[entry - 1]) {
            if (entry - 1 < first &&
                blwi_vec3_distance(table->particles[entry - 1].rest, position) <= table->distance) {
                first = entry - 1;
            }
        }
    }
    return first;
}

blw_result blwi_cloth_weld(blwi_cloth_bake* bake) {
    const blw_cloth_mesh* mesh = bake->desc->mesh;
    blw_cloth_shape* shape = bake->shape;
    weld_table table = {.particles = shape->particles, .mask = 1, .distance = mesh->weld_distance};
    while (table.mask < mesh->vertex_count) {
        table.mask = 2 * table.mask + 1;
    }
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_SCRATCH(bake, table.heads, table.mask + 1) &&
                              BLWI_CLOTH_SCRATCH(bake, table.nexts, mesh->vertex_count));
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const blw_vec3* given = blwi_strided_at(mesh->positions, mesh->positions_stride, sizeof *given, vertex);
        BLWI_REQUIRE(blwi_vec3_is_within(*given, BLWI_CLOTH_MAX_EXTENT), bake->error,
                     "mesh.positions[%zu] must be finite and within +-1e6", vertex);
        const blw_vec3 position = blwi_vec3_snap(*given);
        shape->particle_of[vertex] = find_near(&table, position);
        if (shape->particle_of[vertex] == BLW_NONE) {
            uint32_t* head = bucket_of(&table, box_of(&table, position));
            table.nexts[shape->info.particle_count] = *head;
            blwi_cloth_add_particle(bake, vertex, *given);
            *head = (uint32_t)shape->info.particle_count;
        }
    }
    return BLW_OK;
}
