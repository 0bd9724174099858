/* The life of one instance: adding, sleeping, faults and grabs. */
#include "cloth/batch.h"

#include <string.h>

blw_cloth_status blw_cloth_get_status(const blw_cloth_batch* batch, size_t slot) {
    return slot < batch->capacity ? (blw_cloth_status)batch->statuses[slot] : BLW_CLOTH_EMPTY;
}

blw_result blwi_cloth_check_instance(const blw_cloth_batch* batch, size_t slot, blw_error* error) {
    BLWI_REQUIRE(batch != NULL, error, "batch is NULL");
    if (blw_cloth_get_status(batch, slot) == BLW_CLOTH_EMPTY) {
        return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "slot %zu has no instance", slot);
    }
    return BLW_OK;
}

void blwi_cloth_copy_cells(const blw_cloth_batch* batch, size_t slot, float* to, const float* from) {
    BLWI_ASSERT(to != from);
    const blwi_cloth_lane_range own = blwi_cloth_lanes_of(batch, slot);
    const size_t end = (batch->shape->model.cell_count + 1) * BLWI_CLOTH_CELL;
    for (size_t at = own.lane; at < end; at += BLWI_CLOTH_LANES / own.width) {
        to[at] = from[at];
    }
}

void blwi_cloth_freeze(blw_cloth_batch* batch, size_t slot) {
    BLWI_ASSERT(batch->statuses[slot] != BLW_CLOTH_EMPTY);
    const blwi_cloth_block block = blwi_cloth_block_of(batch, slot);
    blwi_cloth_copy_cells(batch, slot, block.start, block.position);
    if (batch->is_fading) {
        blwi_cloth_copy_cells(batch, slot, block.shown_start, block.shown);
    }
    batch->instances[slot].before = batch->instances[slot].now;
}

void blw_cloth_remove(blw_cloth_batch* batch, size_t slot) {
    if (blw_cloth_get_status(batch, slot) == BLW_CLOTH_EMPTY) {
        return;
    }
    const blwi_cloth_lane_range own = blwi_cloth_lanes_of(batch, slot);
    float* state = blwi_cloth_block_of(batch, slot).position;
    for (size_t at = own.lane; at < batch->state_floats; at += BLWI_CLOTH_LANES / own.width) {
        memset(state + at, 0, sizeof *state);
    }
    batch->instances[slot] = (blwi_cloth_instance){0};
    batch->statuses[slot] = BLW_CLOTH_EMPTY;
}

blwi_cloth_span blwi_cloth_next_occupied(const blw_cloth_batch* batch, size_t slot, size_t end) {
    static const uint8_t empty[BLWI_ALIGNMENT] = {0};
    size_t found = slot;
    while (end - found >= sizeof empty && memcmp(batch->statuses + found, empty, sizeof empty) == 0) {
        found += sizeof empty;
    }
    while (found < end && batch->statuses[found] == BLW_CLOTH_EMPTY) {
        found++;
    }
    if (found == end) {
        return (blwi_cloth_span){found, found};
    }
    const size_t block_first = found >> batch->block_shift << batch->block_shift;
    return blwi_cloth_span_at(batch, block_first > slot ? block_first : slot, end);
}

void blwi_cloth_remove_range(blw_cloth_batch* batch, size_t first, size_t end) {
    for (blwi_cloth_span span = blwi_cloth_next_occupied(batch, first, end); span.first < end;
         span = blwi_cloth_next_occupied(batch, span.end, end)) {
        for (size_t slot = span.first; slot < span.end; slot++) {
            blw_cloth_remove(batch, slot);
        }
    }
}

blw_result blw_cloth_reset(blw_cloth_batch* batch, size_t slot, const blw_cloth_placement* placement,
                           blw_error* error) {
    BLWI_REQUIRE(batch != NULL, error, "batch is NULL");
    BLWI_REQUIRE(slot < batch->capacity, error, "slot %zu is past the capacity of %zu", slot, batch->capacity);
    blw_cloth_placement place = placement != NULL ? *placement : (blw_cloth_placement){0};
    BLWI_REQUIRE(blwi_vec3_is_within(place.position, BLWI_CLOTH_MAX_INPUT), error,
                 "placement.position must be finite and within +-1e9");
    BLWI_REQUIRE(quat_is_valid(place.rotation), error, "placement.rotation must be finite and within +-1e9");
    place = (blw_cloth_placement){blwi_vec3_snap(place.position), blwi_quat_unit(place.rotation)};

    blw_cloth_remove(batch, slot);
    const blwi_cloth_block block = blwi_cloth_block_of(batch, slot);
    const size_t lane = blwi_cloth_lanes_of(batch, slot).lane;
    const blwi_mat3 rotation = blwi_quat_matrix(place.rotation);
    for (size_t p = 0; p < batch->shape->info.particle_count; p++) {
        const blwi_cloth_particle* particle = &batch->shape->particles[p];
        const blw_vec3 point = blwi_vec3_snap(blwi_mat3_apply(&rotation, particle->rest));
        float* const arrays[] = {block.position, block.previous, block.start, block.shown, block.shown_start};
        for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++) {
            point_store(arrays[i] + particle->address + lane, point);
        }
    }
    const blwi_cloth_transform transform = {place.position, place.rotation, 1};
    batch->instances[slot] = (blwi_cloth_instance){
        .now = transform, .before = transform, .weight = 1, .arrival = BLWI_CLOTH_APPEARS, .grabbed = BLW_NONE};
    blwi_cloth_occupy(batch, slot, BLW_CLOTH_AWAKE);
    return BLW_OK;
}

blw_result blw_cloth_add(blw_cloth_batch* batch, const blw_cloth_placement* placement, size_t* slot, blw_error* error) {
    BLWI_REQUIRE(batch != NULL, error, "batch is NULL");
    const uint8_t* empty = batch->capacity > 0 ? memchr(batch->statuses, BLW_CLOTH_EMPTY, batch->capacity) : NULL;
    if (empty == NULL) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "all %zu slots of the cloth batch are taken", batch->capacity);
    }
    const size_t lowest = (size_t)(empty - batch->statuses);
    BLWI_TRY(blw_cloth_reset(batch, lowest, placement, error));
    if (slot != NULL) {
        *slot = lowest;
    }
    return BLW_OK;
}

/* Copies one instance's lanes of `bytes` of its block. */
static void copy_lanes(const blw_cloth_batch* batch, void* to, size_t slot, const void* from, size_t source,
                       size_t bytes) {
    const blwi_cloth_lane_range own = blwi_cloth_lanes_of(batch, slot);
    float* into = (float*)to + own.lane;
    const float* out_of = (const float*)from + blwi_cloth_lanes_of(batch, source).lane;
    for (size_t at = 0; at < bytes / sizeof(float); at += BLWI_CLOTH_LANES / own.width) {
        memmove(into + at, out_of + at, sizeof *into);
    }
}

blw_result blw_cloth_copy(blw_cloth_batch* batch, size_t slot, size_t source, blw_error* error) {
    BLWI_TRY(blwi_cloth_check_instance(batch, source, error));
    BLWI_REQUIRE(slot < batch->capacity, error, "slot %zu is past the capacity of %zu", slot, batch->capacity);
    copy_lanes(batch, blwi_cloth_block_of(batch, slot).position, slot, blwi_cloth_block_of(batch, source).position,
               source, batch->state_floats * sizeof(float));
    batch->instances[slot] = batch->instances[source];
    blwi_cloth_occupy(batch, slot, batch->statuses[source]);
    blw_cloth_teleport(batch, slot);
    return BLW_OK;
}

blw_result blw_cloth_move(blw_cloth_batch* batch, size_t slot, blw_cloth_batch* source_batch, size_t source,
                          blw_error* error) {
    BLWI_REQUIRE(batch != NULL, error, "batch is NULL");
    BLWI_REQUIRE(source_batch != NULL, error, "source_batch is NULL");
    BLWI_TRY(blwi_cloth_check_instance(source_batch, source, error));
    BLWI_REQUIRE(slot < batch->capacity, error, "slot %zu is past the capacity of %zu", slot, batch->capacity);
    BLWI_REQUIRE(batch->shape == source_batch->shape, error, "batch and source_batch have different shapes");
    if (batch == source_batch && slot == source) {
        return BLW_OK;
    }
    blw_cloth_remove(batch, slot);
    const blwi_cloth_block to = blwi_cloth_block_of(batch, slot);
    const blwi_cloth_block from = blwi_cloth_block_of(source_batch, source);
    const size_t array_bytes = (size_t)(to.previous - to.position) * sizeof(float);
    const size_t colliders =
        batch->max_colliders < source_batch->max_colliders ? batch->max_colliders : source_batch->max_colliders;
    copy_lanes(batch, to.position, slot, from.position, source, 3 * array_bytes);
    copy_lanes(batch, to.pins, slot, from.pins, source, (size_t)((char*)(to.colliders + colliders) - (char*)to.pins));
    if (batch->is_fading) {
        copy_lanes(batch, to.shown, slot, from.shown, source, array_bytes);
        copy_lanes(batch, to.shown_start, slot, from.shown_start, source, array_bytes);
    }
    batch->instances[slot] = source_batch->instances[source];
    blwi_cloth_occupy(batch, slot, source_batch->statuses[source]);
    blw_cloth_remove(source_batch, source);
    return BLW_OK;
}

void blw_cloth_sleep(blw_cloth_batch* batch, size_t slot) {
    if (blw_cloth_get_status(batch, slot) == BLW_CLOTH_AWAKE) {
        blwi_cloth_freeze(batch, slot);
        const blwi_cloth_block block = blwi_cloth_block_of(batch, slot);
        blwi_cloth_copy_cells(batch, slot, block.previous, block.position);
        batch->instances[slot].velocity = batch->instances[slot].flow = (blw_vec3){0, 0, 0};
        batch->instances[slot].seconds = 0;
        batch->statuses[slot] = BLW_CLOTH_ASLEEP;
    }
}

void blw_cloth_wake(blw_cloth_batch* batch, size_t slot) {
    if (blw_cloth_get_status(batch, slot) == BLW_CLOTH_ASLEEP) {
        batch->statuses[slot] = BLW_CLOTH_AWAKE;
        blw_cloth_teleport(batch, slot);
    }
}

void blw_cloth_teleport(blw_cloth_batch* batch, size_t slot) {
    if (blw_cloth_get_status(batch, slot) == BLW_CLOTH_AWAKE && batch->instances[slot].arrival != BLWI_CLOTH_APPEARS) {
        batch->instances[slot].arrival = BLWI_CLOTH_TELEPORTS;
    }
}

static const char* fault_cause(blwi_cloth_fault fault) {
    switch (fault) {
    case BLWI_CLOTH_BAD_POSITION:
        return "its entry in positions is not finite and within +-1e9";
    case BLWI_CLOTH_BAD_ROTATION:
        return "its entry in rotations is not finite and within +-1e9";
    case BLWI_CLOTH_BAD_SCALE:
        return "its entry in scales is not from 1e-3 to 1e3";
    case BLWI_CLOTH_BAD_WEIGHT:
        return "its entry in weights is not from 0 to 1";
    case BLWI_CLOTH_BAD_WIND:
        return "its entry in winds is not finite and within +-1e9";
    case BLWI_CLOTH_BAD_BONE:
        return "one of its bones gives a point that is not finite and within +-1e9";
    case BLWI_CLOTH_BAD_PIN_TARGET:
        return "one of its pin_targets is not finite and within +-1e9";
    case BLWI_CLOTH_BAD_ANIMATED_POSITION:
        return "one of its animated_positions is not finite and within +-1e9";
    case BLWI_CLOTH_BAD_ANIMATED_NORMAL:
        return "one of its animated_normals is not finite and within +-1e9";
    case BLWI_CLOTH_BAD_COLLIDER_KIND:
        return "one of its colliders has an unknown kind or mount";
    case BLWI_CLOTH_BAD_COLLIDER_JOINT:
        return "one of its colliders is on a joint past bone_count";
    case BLWI_CLOTH_BAD_COLLIDER_POINT:
        return "one of its colliders has an a or b that is not finite and within +-1e9";
    case BLWI_CLOTH_BAD_COLLIDER_SIZE:
        return "one of its colliders has a radius, radius_b or friction that is not from 0 to 1e9";
    case BLWI_CLOTH_BAD_COLLIDER_NORMAL:
        return "one of its colliders is a plane with a normal of no length";
    default:
        return "a particle got further than 1e15 from its origin";
    }
}

blw_result blw_cloth_check(const blw_cloth_batch* batch, size_t slot, blw_error* error) {
    BLWI_TRY(blwi_cloth_check_instance(batch, slot, error));
    if (batch->statuses[slot] == BLW_CLOTH_FAULTED) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "the cloth in slot %zu is faulted: %s", slot,
                         fault_cause((blwi_cloth_fault)batch->instances[slot].fault));
    }
    return BLW_OK;
}

blw_result blw_cloth_grab(blw_cloth_batch* batch, size_t slot, uint32_t vertex, blw_vec3 target, blw_error* error) {
    BLWI_TRY(blwi_cloth_check_instance(batch, slot, error));
    const blw_cloth_shape* shape = batch->shape;
    BLWI_REQUIRE(vertex < shape->info.vertex_count, error, "vertex is %lu, and there are only %zu",
                 (unsigned long)vertex, shape->info.vertex_count);
    BLWI_REQUIRE(shape->particles[shape->particle_of[vertex]].pin == BLW_NONE, error,
                 "vertex %lu is pinned: move it by its pin target", (unsigned long)vertex);
    BLWI_REQUIRE(blwi_vec3_is_within(target, BLWI_CLOTH_MAX_INPUT), error, "target must be finite and within +-1e9");
    if (batch->instances[slot].grabbed != shape->particle_of[vertex] ||
        points_differ(blwi_vec3_snap(target), batch->instances[slot].grab_target)) {
        batch->instances[slot].calm = (blwi_cloth_calm){0};
    }
    batch->instances[slot].grabbed = shape->particle_of[vertex];
    batch->instances[slot].grab_target = blwi_vec3_snap(target);
    return BLW_OK;
}

void blw_cloth_release_grab(blw_cloth_batch* batch, size_t slot) {
    if (blw_cloth_get_status(batch, slot) != BLW_CLOTH_EMPTY) {
        batch->instances[slot].grabbed = BLW_NONE;
        batch->instances[slot].grab_target = (blw_vec3){0, 0, 0};
    }
}
