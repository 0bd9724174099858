#include "cloth/bake/store.h"

static void write_counted(blwi_writer* writer, const void* elements, size_t count, size_t size) {
    blwi_write_u32(writer, (uint32_t)count);
    blwi_write_array(writer, elements, count, size);
}

static void write_particles(const blwi_cloth_bake* bake, blwi_writer* writer) {
    const blw_cloth_shape* shape = bake->shape;
    uint32_t quad_count = 0;
    for (size_t p = 0; p < shape->info.particle_count; p++) {
        const blwi_cloth_particle* particle = &shape->particles[p];
        const blwi_cloth_surface* surface = &bake->surfaces[p];
        const blwi_stored_particle stored = {.rest = particle->rest,
                                             .inverse_mass = surface->inverse_mass,
                                             .exposure = surface->exposure,
                                             .anchor = particle->anchor,
                                             .tether_length = particle->tether_length,
                                             .quad_count = surface->quad_count};
        blwi_write_array(writer, &stored, 1, sizeof stored);
        quad_count += surface->quad_count;
    }
    blwi_write_u32(writer, quad_count);
    for (size_t p = 0; p < shape->info.particle_count; p++) {
        blwi_write_array(writer, bake->quads + bake->surfaces[p].first_quad, bake->surfaces[p].quad_count,
                         sizeof(blwi_cloth_quad));
    }
}

static void write_section(const blwi_cloth_bake* bake, blwi_writer* writer) {
    const blw_cloth_shape_desc* desc = bake->desc;
    const blw_cloth_shape* shape = bake->shape;
    const blw_cloth_shape_info* info = &shape->info;
    const int flags = (shape->model.is_rope ? BLWI_STORED_ROPE : 0) |
                      (info->layout == BLW_CLOTH_LAYOUT_LARGE ? BLWI_STORED_LARGE : 0) |
                      (info->tether_count > 0 ? BLWI_STORED_TETHERS : 0) |
                      (desc->limits != NULL ? BLWI_STORED_LIMITS : 0);
    blwi_write_u32(writer, (uint32_t)flags);
    blwi_write_u32(writer, shape->model.layout == BLWI_CLOTH_STRIPS ? desc->grid->columns : 0);
    write_counted(writer, shape->particle_of, info->vertex_count, sizeof(uint32_t));
    write_counted(writer, info->indices, info->triangle_count, sizeof(uint32_t[3]));
    write_counted(writer, info->pins, info->pin_count, sizeof(uint32_t));
    write_particles(bake, writer);
    const size_t edge_counts[BLWI_CLOTH_LINK_KINDS] = {info->bend_count, info->shear_count, info->stretch_count};
    for (int kind = 0; kind < BLWI_CLOTH_LINK_KINDS; kind++) {
        write_counted(writer, bake->edges[kind].items, edge_counts[kind], sizeof(blwi_cloth_edge));
    }
    write_counted(writer, shape->influences, info->particle_count * shape->influence_count,
                  sizeof(blwi_cloth_influence));
    for (size_t p = 0; desc->limits != NULL && p < info->particle_count; p++) {
        blwi_write_array(
            writer,
            blwi_strided_at(desc->limits, desc->limits_stride, sizeof(blw_cloth_limit), shape->particles[p].vertex), 1,
            sizeof(blw_cloth_limit));
    }
}

/* Most of what it holds is gone when the bake ends, so it is written now. */
blw_result blwi_cloth_keep_section(blwi_cloth_bake* bake) {
    blw_cloth_shape* shape = bake->shape;
    blwi_writer writer = {0};
    write_section(bake, &writer);
    shape->section_size = blwi_layout_size(&writer.layout);
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_KEEP(bake, shape->section, shape->section_size));
    write_section(bake, &(blwi_writer){.layout = {.block = shape->section}, .limit = shape->section_size});
    return BLW_OK;
}

static blw_result write_shape(const blw_baked_item* item, blwi_writer* writer, blw_error* error) {
    (void)error;
    const blw_cloth_shape* shape = item->object;
    blwi_write_array(writer, shape->section, shape->section_size, 1);
    return BLW_OK;
}

const blwi_section_type blwi_cloth_shape_type = {.kind = "cloth_shape", .version = 1, .write = write_shape};

blw_baked_item blw_cloth_shape_item(const char* name, const blw_cloth_shape* shape) {
    return (blw_baked_item){.name = name, .type = &blwi_cloth_shape_type, .object = shape};
}
