/* The spring slots: linking, cutting and counting. */
#include "verlet/system.h"

enum {
    NO_SLOT = -1
};

blwi_verlet_spring blwi_verlet_get_slot(const blw_verlet* verlet, uint32_t owner, int slot) {
    BLWI_ASSERT(owner < verlet->count && slot >= 0 && slot < BLW_VERLET_SLOTS);
    const blwi_verlet_block* block = &verlet->store.blocks[owner / BLWI_STORED_LANES];
    const uint32_t lane = owner % BLWI_STORED_LANES;
    const int32_t offset = verlet->store.offsets[owner / BLWI_STORED_LANES].of[slot][lane];
    return (blwi_verlet_spring){owner + (uint32_t)offset, block->rest_length[slot][lane], block->stiffness[slot][lane]};
}

static int32_t shared_offset(const int32_t offsets[BLWI_STORED_LANES]) {
    int32_t shared = 0;
    for (int lane = 0; lane < BLWI_STORED_LANES; lane++) {
        if (offsets[lane] != 0 && offsets[lane] != shared) {
            shared = shared == 0 ? offsets[lane] : BLWI_VERLET_SCATTERED;
        }
    }
    return shared;
}

static bool is_lattice(const blwi_verlet_block* block) {
    for (int slot = 0; slot < BLW_VERLET_SLOTS; slot++) {
        if (block->shared_offset[slot] == 0 || block->shared_offset[slot] == BLWI_VERLET_SCATTERED) {
            return false;
        }
    }
    return true;
}

static int32_t offset_between(uint32_t owner, uint32_t neighbour) {
    return (int32_t)neighbour - (int32_t)owner;
}

void blwi_verlet_set_slot(blw_verlet* verlet, uint32_t owner, int slot, blwi_verlet_spring spring) {
    BLWI_ASSERT(owner < verlet->count && slot >= 0 && slot < BLW_VERLET_SLOTS);
    BLWI_ASSERT(spring.neighbour < verlet->count);
    BLWI_ASSERT(spring.neighbour != owner || (spring.rest_length == 0 && spring.stiffness == 0));
    blwi_verlet_block* block = &verlet->store.blocks[owner / BLWI_STORED_LANES];
    int32_t* offsets = verlet->store.offsets[owner / BLWI_STORED_LANES].of[slot];
    const uint32_t lane = owner % BLWI_STORED_LANES;
    offsets[lane] = offset_between(owner, spring.neighbour);
    block->rest_length[slot][lane] = blwi_verlet_flush(spring.rest_length);
    block->stiffness[slot][lane] = blwi_verlet_flush(spring.stiffness);
    block->shared_offset[slot] = shared_offset(offsets);
    block->is_lattice = is_lattice(block);
}

static int find_slot(const blw_verlet* verlet, uint32_t owner, uint32_t neighbour) {
    for (int slot = 0; slot < BLW_VERLET_SLOTS; slot++) {
        if (blwi_verlet_get_slot(verlet, owner, slot).neighbour == neighbour) {
            return slot;
        }
    }
    return NO_SLOT;
}

/* Prefers a free slot in which the block's other particles have the same offset, and then one that none of them
 * uses. So ropes and lattices built link by link get the kernel's direct loads too. */
static blw_result choose_slot(const blw_verlet* verlet, uint32_t owner, uint32_t neighbour, int* chosen,
                              blw_error* error) {
    const int32_t* shared = verlet->store.blocks[owner / BLWI_STORED_LANES].shared_offset;
    int best_fit = 0;
    for (int slot = 0; slot < BLW_VERLET_SLOTS; slot++) {
        const bool matches = shared[slot] == offset_between(owner, neighbour);
        const int fit = 1 + (shared[slot] == 0) + 2 * matches;
        if (fit > best_fit && blwi_verlet_get_slot(verlet, owner, slot).neighbour == owner) {
            best_fit = fit;
            *chosen = slot;
        }
    }
    if (best_fit == 0) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "particle %lu has a spring in each of its %d slots",
                         (unsigned long)owner, BLW_VERLET_SLOTS);
    }
    return BLW_OK;
}

static float distance_between(const blw_verlet* verlet, uint32_t a, uint32_t b) {
    return (float)sqrt(blwi_verlet_distance_squared(blwi_verlet_position(verlet, a), blwi_verlet_position(verlet, b)));
}

blw_result blw_verlet_link(blw_verlet* verlet, const blw_verlet_spring_desc* desc, blw_error* error) {
    BLWI_REQUIRE(desc != NULL, error, "the spring desc is NULL");
    const uint32_t owner = desc->owner;
    const uint32_t neighbour = desc->neighbour;
    BLWI_TRY(blwi_verlet_check_particle(verlet, owner, "owner", error));
    BLWI_TRY(blwi_verlet_check_particle(verlet, neighbour, "neighbour", error));
    BLWI_REQUIRE(owner != neighbour, error, "owner and neighbour are both particle %lu", (unsigned long)owner);
    const float rest_length = desc->rests_as_placed ? distance_between(verlet, owner, neighbour) : desc->rest_length;
    BLWI_TRY(blwi_verlet_check_amount(rest_length, "rest_length", error));
    BLWI_TRY(blwi_verlet_check_amount(desc->stiffness, "stiffness", error));

    int slot = 0;
    BLWI_TRY(choose_slot(verlet, owner, neighbour, &slot, error));
    if (!desc->one_way) {
        int far_slot = 0;
        BLWI_TRY(choose_slot(verlet, neighbour, owner, &far_slot, error));
        blwi_verlet_set_slot(verlet, neighbour, far_slot, (blwi_verlet_spring){owner, rest_length, desc->stiffness});
        BLWI_TRY(choose_slot(verlet, owner, neighbour, &slot, error)); /* The two may share a block. */
    }
    blwi_verlet_set_slot(verlet, owner, slot, (blwi_verlet_spring){neighbour, rest_length, desc->stiffness});
    return BLW_OK;
}

static void cut_end(blw_verlet* verlet, uint32_t end, uint32_t other_end) {
    for (int slot = 0; slot < BLW_VERLET_SLOTS; slot++) {
        if (blwi_verlet_get_slot(verlet, end, slot).neighbour == other_end) {
            blwi_verlet_set_slot(verlet, end, slot, (blwi_verlet_spring){.neighbour = end});
        }
    }
    verlet->store.blocks[end / BLWI_STORED_LANES].curvature[end % BLWI_STORED_LANES] = 0;
}

blw_result blw_verlet_unlink(blw_verlet* verlet, uint32_t a, uint32_t b, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_particle(verlet, a, "a", error));
    BLWI_TRY(blwi_verlet_check_particle(verlet, b, "b", error));
    if (a == b || (find_slot(verlet, a, b) == NO_SLOT && find_slot(verlet, b, a) == NO_SLOT)) {
        return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "no spring joins particles %lu and %lu", (unsigned long)a,
                         (unsigned long)b);
    }
    cut_end(verlet, a, b);
    cut_end(verlet, b, a);
    return BLW_OK;
}

bool blwi_verlet_slot_is_link(const blw_verlet* verlet, uint32_t owner, int slot) {
    const uint32_t far_end = blwi_verlet_get_slot(verlet, owner, slot).neighbour;
    return far_end != owner && find_slot(verlet, owner, far_end) == slot &&
           (owner < far_end || find_slot(verlet, far_end, owner) == NO_SLOT);
}

size_t blw_verlet_link_count(const blw_verlet* verlet) {
    size_t links = 0;
    for (uint32_t owner = 0; owner < verlet->count; owner++) {
        for (int slot = 0; slot < BLW_VERLET_SLOTS; slot++) {
            links += blwi_verlet_slot_is_link(verlet, owner, slot);
        }
    }
    return links;
}
