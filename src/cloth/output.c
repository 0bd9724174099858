/* Points the write kernel at the caller's vertex buffers. */
#include "cloth/batch.h"

#include <string.h>

static size_t vertex_bytes(const blw_cloth_output* output) {
    return blwi_stride_bytes(output->vertex_stride, sizeof(blw_vec3));
}

static size_t instance_bytes(const blw_cloth_batch* batch, const blw_cloth_output* output) {
    return blwi_stride_bytes(output->instance_stride, batch->shape->info.vertex_count * vertex_bytes(output));
}

static blw_result check_vertices(const blw_cloth_batch* batch, const blw_cloth_output* output, blwi_strided array,
                                 blwi_cloth_span range, blw_error* error) {
    const size_t vertex_count = batch->shape->info.vertex_count;
    if (array.data == NULL) {
        return BLW_OK;
    }
    BLWI_TRY(blwi_strided_check(array, 0, vertex_count, error));
    array.stride = output->instance_stride == BLW_SAME ? BLW_SAME : instance_bytes(batch, output);
    array.size += (vertex_count - 1) * vertex_bytes(output);
    return blwi_strided_check(array, range.first, range.end - range.first, error);
}

static bool arrays_collide(const blw_cloth_batch* batch, const blw_cloth_output* output) {
    const uintptr_t positions = (uintptr_t)output->positions;
    const uintptr_t normals = (uintptr_t)output->normals;
    const size_t apart = positions < normals ? normals - positions : positions - normals;
    const size_t stride = vertex_bytes(output);
    return positions != 0 && normals != 0 && apart < batch->shape->info.vertex_count * stride &&
           (apart % stride < sizeof(blw_vec3) || apart % stride > stride - sizeof(blw_vec3));
}

blw_result blwi_cloth_check_output(const blw_cloth_batch* batch, const blw_cloth_output* output, size_t first,
                                   size_t count, blw_error* error) {
    BLWI_REQUIRE(output != NULL, error, "output is NULL");
    BLWI_REQUIRE((unsigned)output->space <= BLW_CLOTH_WORLD_SPACE, error, "output.space is no blw_cloth_space");
    blwi_cloth_span range = {first, first + count};
    BLWI_TRY(blwi_cloth_check_indices(batch, "output.", output->indices, output->entity_count, &range, error));
    const size_t stride = output->vertex_stride;
    const blwi_strided positions = {"output.positions", output->positions, stride,
                                    sizeof(blw_vec3),   _Alignof(float),   true};
    const blwi_strided normals = {"output.normals", output->normals, stride, sizeof(blw_vec3), _Alignof(float), true};
    const blwi_strided bounds = {"output.bounds",          output->bounds,  output->bounds_stride,
                                 sizeof(blw_cloth_bounds), _Alignof(float), true};
    BLWI_TRY(check_vertices(batch, output, positions, range, error));
    BLWI_TRY(check_vertices(batch, output, normals, range, error));
    BLWI_REQUIRE(!arrays_collide(batch, output), error,
                 "output.positions and output.normals overlap at a vertex_stride of %zu", vertex_bytes(output));
    return blwi_strided_check(bounds, range.first, output->bounds != NULL ? range.end - range.first : 0, error);
}

static unsigned char* first_vertex(blw_vec3* array, size_t offset) {
    return array != NULL ? (unsigned char*)array + offset : NULL;
}

static void set_lane_outputs(const blw_cloth_batch* batch, const blw_cloth_output* output, size_t slot,
                             blwi_cloth_writer* writer) {
    const blwi_cloth_instance* instance = &batch->instances[slot];
    const blwi_cloth_lane_range own = blwi_cloth_lanes_of(batch, slot);
    const size_t offset = blwi_cloth_element_of(output->indices, slot) * instance_bytes(batch, output);
    for (size_t lane = own.lane; lane < own.lane + own.width; lane++) {
        writer->scale[lane] = instance->now.scale + (instance->before.scale - instance->now.scale) * writer->lag;
        writer->positions[lane] = first_vertex(output->positions, offset);
        writer->normals[lane] = first_vertex(output->normals, offset);
    }
    if (writer->is_rotated) {
        const blw_quat now = instance->now.rotation;
        const blwi_mat3 rotation = blwi_quat_matrix(
            blwi_quat_inverse(writer->lag > 0 ? blwi_quat_blend(now, instance->before.rotation, writer->lag) : now));
        lanes_store_matrix(own, writer->rotation, &rotation);
    } else {
        const blw_vec3 travel = blwi_vec3_sub(instance->before.position, instance->now.position);
        lanes_store(own, writer->origin, blwi_vec3_add(instance->now.position, blwi_vec3_scale(travel, writer->lag)));
    }
}

/* The kernel writes a large shape's particles once, to their first vertices. */
static void copy_to_welded(const blw_cloth_shape* shape, unsigned char* vertices, size_t stride) {
    for (size_t vertex = 0; vertices != NULL && vertex < shape->info.vertex_count; vertex++) {
        const size_t original = shape->particles[shape->particle_of[vertex]].vertex;
        if (original != vertex) {
            memcpy(vertices + vertex * stride, vertices + original * stride, sizeof(blw_vec3));
        }
    }
}

static blw_cloth_bounds merge_bounds(const blwi_cloth_writer* writer, blwi_cloth_lane_range own) {
    blw_vec3 low = point_load(writer->low + own.lane);
    blw_vec3 high = point_load(writer->high + own.lane);
    for (size_t lane = 1; lane < own.width; lane++) {
        const blw_vec3 a = point_load(writer->low + lane);
        const blw_vec3 b = point_load(writer->high + lane);
        low = (blw_vec3){a.x < low.x ? a.x : low.x, a.y < low.y ? a.y : low.y, a.z < low.z ? a.z : low.z};
        high = (blw_vec3){b.x > high.x ? b.x : high.x, b.y > high.y ? b.y : high.y, b.z > high.z ? b.z : high.z};
    }
    return (blw_cloth_bounds){low, high};
}

void blwi_cloth_write_span(const blw_cloth_batch* batch, const blw_cloth_output* output, float alpha,
                           blwi_cloth_span span) {
    const blw_cloth_shape* shape = batch->shape;
    BLWI_ASSERT(alpha >= 0 && alpha <= 1);
    blwi_cloth_writer writer = {.lag = 1.0f - alpha,
                                .is_rotated = output->space == BLW_CLOTH_OWN_SPACE,
                                .wants_positions = output->positions != NULL,
                                .wants_normals = output->normals != NULL,
                                .wants_bounds = output->bounds != NULL,
                                .vertex_stride = vertex_bytes(output)};
    bool has_any = false;
    for (size_t slot = span.first; slot < span.end; slot++) {
        if (batch->statuses[slot] != BLW_CLOTH_EMPTY) {
            set_lane_outputs(batch, output, slot, &writer);
            has_any = true;
        }
    }
    if (!has_any) {
        return;
    }
    const blwi_cloth_block block = blwi_cloth_block_of(batch, span.first);
    batch->kernels->write(&shape->model, &block, &writer);
    if (shape->info.layout == BLW_CLOTH_LAYOUT_LARGE && shape->info.vertex_count > shape->info.particle_count) {
        copy_to_welded(shape, writer.positions[0], writer.vertex_stride);
        copy_to_welded(shape, writer.normals[0], writer.vertex_stride);
    }
    for (size_t slot = span.first; output->bounds != NULL && slot < span.end; slot++) {
        if (batch->statuses[slot] != BLW_CLOTH_EMPTY) {
            const blw_cloth_bounds bounds = merge_bounds(&writer, blwi_cloth_lanes_of(batch, slot));
            memcpy(blwi_strided_at(output->bounds, output->bounds_stride, sizeof bounds,
                                   blwi_cloth_element_of(output->indices, slot)),
                   &bounds, sizeof bounds);
        }
    }
}

blw_result blw_cloth_batch_write(const blw_cloth_batch* batch, const blw_cloth_output* output, float alpha,
                                 size_t first, size_t count, blw_error* error) {
    BLWI_TRY(blwi_cloth_check_range(batch, first, count, error));
    BLWI_TRY(blwi_cloth_check_output(batch, output, first, count, error));
    BLWI_REQUIRE(alpha >= 0 && alpha <= 1, error, "alpha is %g, and must be from 0 to 1", (double)alpha);
    for (size_t slot = first; slot < first + count;) {
        const blwi_cloth_span span = blwi_cloth_span_at(batch, slot, first + count);
        blwi_cloth_write_span(batch, output, alpha, span);
        slot = span.end;
    }
    return BLW_OK;
}
