/* Baking a mesh into blocks of vertices. The blocks are walked twice: to count what they hold, and then to store it. */
#include "skin/mesh.h"

#include "core/error.h"
#include "core/layout.h"
#include "core/vector.h"

_Static_assert(BLW_MESH_MAX_INFLUENCES == BLWI_SKIN_MAX_INFLUENCES, "the header states the kernel's limit");

typedef struct influence_list {
    uint32_t count;
    uint32_t joints[BLW_MESH_MAX_INFLUENCES];
    float weights[BLW_MESH_MAX_INFLUENCES];
} influence_list;

typedef struct baker {
    const blw_mesh_desc* desc;
    uint32_t* joint_numbers; /* For each matrix: its place in the store's joints, counted from 1, or 0 if unused. */
    uint32_t* targets;       /* Those that have an array. */
    size_t target_count;
    size_t joint_count;
    blwi_skin_store* store; /* NULL while counting. */
    uint64_t influence_count;
    uint64_t morph_count;
    uint64_t offset_count;
} baker;

static size_t vertex_in(const blw_mesh_desc* desc, size_t block, size_t index) {
    const size_t vertex = block * BLWI_SKIN_BLOCK + index;
    return vertex < desc->vertex_count ? vertex : desc->vertex_count - 1;
}

static float snap(float coordinate) {
    return fabsf(coordinate) < BLWI_POSITION_GRAIN ? blwi_snap(coordinate) : coordinate;
}

static blwi_skin_vertex bake_vertex(const blw_morph_target* arrays, size_t vertex) {
    const blw_vec3 p = blwi_mesh_vector_at(arrays->positions, arrays->positions_stride, vertex);
    const blw_vec3 n = blwi_mesh_vector_at(arrays->normals, arrays->normals_stride, vertex);
    return (blwi_skin_vertex){{snap(p.x), snap(p.y), snap(p.z), 0}, {snap(n.x), snap(n.y), snap(n.z), 0}};
}

static bool is_zero(const blwi_skin_vertex* offset) {
    bool zero = true;
    for (size_t axis = 0; axis < 3; axis++) {
        zero = zero && offset->position[axis] == 0 && offset->normal[axis] == 0;
    }
    return zero;
}

/* It is the running total that is rounded to the weights' grid, so that they add up to exactly 1. */
static influence_list read_influences(const blw_mesh_desc* desc, size_t vertex) {
    if (desc->influence_count == 0) {
        return (influence_list){.count = 1, .weights = {1}};
    }
    const uint16_t* joints = blwi_mesh_joints_at(desc, vertex);
    const float* weights = blwi_mesh_weights_at(desc, vertex);
    double totals[BLW_MESH_MAX_INFLUENCES];
    double total = 0;
    for (size_t i = 0; i < desc->influence_count; i++) {
        total += blwi_flush_below(weights[i], BLWI_LEAST_VALUE);
        totals[i] = total;
    }
    influence_list list = {0};
    uint32_t given = 0;
    for (size_t i = 0; i < desc->influence_count; i++) {
        const uint32_t steps = ((uint32_t)(totals[i] / total * (2 * BLWI_SKIN_WEIGHT_STEPS)) + 1) / 2;
        if (steps > given) {
            list.joints[list.count] = joints[i];
            list.weights[list.count++] = (float)((steps - given) / BLWI_SKIN_WEIGHT_STEPS);
            given = steps;
        }
    }
    BLWI_ASSERT(given == BLWI_SKIN_WEIGHT_STEPS);
    return list;
}

/* A vertex with fewer than `count` repeats its first joint, at no weight. */
static void add_influences(baker* self, const influence_list* list, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t joint = list->joints[i < list->count ? i : 0];
        if (self->joint_numbers[joint] == 0) {
            self->joint_numbers[joint] = (uint32_t)++self->joint_count;
        }
        const uint32_t index = self->joint_numbers[joint] - 1;
        if (self->store != NULL) {
            BLWI_ASSERT(index < self->store->joint_count);
            self->store->joints[index] = joint;
            self->store->influences[self->influence_count] =
                (blwi_skin_influence){index * BLWI_SKIN_MATRIX_FLOATS, list->weights[i]};
        }
        self->influence_count++;
    }
}

static void add_morph(baker* self, size_t block, uint32_t target) {
    blw_morph_target arrays = self->desc->targets[target];
    arrays.normals = self->desc->normals != NULL ? arrays.normals : NULL;
    blwi_skin_morph morph = {.first_offset = (size_t)self->offset_count, .target = target};
    for (size_t i = 0; i < BLWI_SKIN_BLOCK; i++) {
        const blwi_skin_vertex offset = bake_vertex(&arrays, vertex_in(self->desc, block, i));
        if (!is_zero(&offset)) {
            if (self->store != NULL) {
                self->store->offsets[morph.first_offset + morph.count] = offset;
            }
            morph.vertices[morph.count++] = (uint8_t)i;
        }
    }
    if (morph.count > 0 && self->store != NULL) {
        self->store->morphs[self->morph_count] = morph;
    }
    self->morph_count += morph.count > 0;
    self->offset_count += morph.count;
}

static void add_block(baker* self, size_t index) {
    const blw_mesh_desc* desc = self->desc;
    blwi_skin_block block = {.first_influence = (size_t)self->influence_count,
                             .first_morph = (size_t)self->morph_count};
    influence_list lists[BLWI_SKIN_BLOCK];
    for (size_t i = 0; i < BLWI_SKIN_BLOCK; i++) {
        lists[i] = read_influences(desc, vertex_in(desc, index, i));
        block.influence_count = lists[i].count > block.influence_count ? lists[i].count : block.influence_count;
    }
    block.influence_count += block.influence_count > 4 ? block.influence_count % 2 : 0;
    for (size_t i = 0; i < BLWI_SKIN_BLOCK; i++) {
        add_influences(self, &lists[i], block.influence_count);
    }
    for (size_t i = 0; i < self->target_count; i++) {
        add_morph(self, index, self->targets[i]);
    }
    if (self->store != NULL) {
        block.morph_count = (uint32_t)(self->morph_count - block.first_morph);
        self->store->blocks[index] = block;
        const blw_morph_target rest = {desc->positions, desc->positions_stride, desc->normals, desc->normals_stride};
        for (size_t i = 0; i < BLWI_SKIN_BLOCK; i++) {
            self->store->vertices[index * BLWI_SKIN_BLOCK + i] = bake_vertex(&rest, vertex_in(desc, index, i));
        }
    }
}

static size_t block_count_of(const blw_mesh_desc* desc) {
    return (desc->vertex_count + BLWI_SKIN_BLOCK - 1) / BLWI_SKIN_BLOCK;
}

static void add_blocks(baker* self, blwi_skin_store* store) {
    self->store = store;
    self->influence_count = self->morph_count = self->offset_count = 0;
    for (size_t block = 0; block < block_count_of(self->desc); block++) {
        add_block(self, block);
    }
}

static blwi_skin_store lay_out(const baker* self, blwi_layout* layout) {
    const size_t blocks = block_count_of(self->desc);
    blwi_skin_store store = {.vertex_count = self->desc->vertex_count, .joint_count = self->joint_count};
    blwi_layout_take(layout, 1, sizeof(blw_mesh));
    store.joints = blwi_layout_take(layout, self->joint_count, sizeof *store.joints);
    store.blocks = blwi_layout_take(layout, blocks, sizeof *store.blocks);
    store.vertices = blwi_layout_take(layout, blocks * BLWI_SKIN_BLOCK, sizeof *store.vertices);
    store.influences = blwi_layout_take(layout, self->influence_count, sizeof *store.influences);
    store.morphs = blwi_layout_take(layout, self->morph_count, sizeof *store.morphs);
    store.offsets = blwi_layout_take(layout, self->offset_count, sizeof *store.offsets);
    return store;
}

/* `made` lacks only its store and its size. NULL if memory ran out. */
static blw_mesh* bake(baker* self, blw_mesh made) {
    for (uint32_t i = 0; i < self->desc->target_count; i++) {
        const blw_morph_target* target = &self->desc->targets[i];
        if (target->positions != NULL || (target->normals != NULL && made.info.has_normals)) {
            self->targets[self->target_count++] = i;
        }
    }
    add_blocks(self, NULL);
    blwi_layout layout = {0};
    lay_out(self, &layout);
    if (!blwi_layout_allocate(&layout, &made.context)) {
        return NULL;
    }
    made.store = lay_out(self, &layout);
    made.info.bytes = blwi_layout_size(&layout);
    blw_mesh* mesh = (blw_mesh*)layout.block;
    *mesh = made;
    add_blocks(self, &mesh->store);
    return mesh;
}

blw_result blw_mesh_create(const blw_context* context, const blw_mesh_desc* desc, blw_mesh** mesh, blw_error* error) {
    BLWI_REQUIRE(mesh != NULL, error, "mesh is NULL");
    *mesh = NULL;
    blw_mesh made = {0};
    size_t matrix_count = 0;
    BLWI_TRY(blwi_context_resolve(context, &made.context, error));
    BLWI_TRY(blwi_mesh_check_desc(desc, &matrix_count, error));
    made.kernels = blwi_skin_kernels_for(blwi_context_tier(&made.context));
    made.info = (blw_mesh_info){desc->vertex_count, matrix_count, desc->target_count, desc->normals != NULL, 0};

    uint32_t* tables = blwi_allocate(&made.context, matrix_count + desc->target_count, sizeof *tables);
    if (tables != NULL) {
        *mesh = bake(&(baker){.desc = desc, .joint_numbers = tables, .targets = tables + matrix_count}, made);
    }
    blwi_release(&made.context, tables);
    return *mesh != NULL ? BLW_OK : BLWI_FAIL_MEMORY(error, "a mesh");
}

void blw_mesh_destroy(blw_mesh* mesh) {
    if (mesh != NULL) {
        blwi_release(&mesh->context, mesh);
    }
}

blw_mesh_info blw_mesh_get_info(const blw_mesh* mesh) {
    return mesh->info;
}
