/* Pushes links out of capsules. All stretch links collide if the settings ask, and so do overstretched shear links,
 * since a capsule's end is then going through their quad. Otherwise a stretch link collides if it is overstretched,
 * since a capsule is then wedging its ends apart, or if a capsule hits it so fast that it soon would be.
 *
 * The nearest points of two segments: Ericson, "Real-Time Collision Detection", 2005, section 5.1.9. */
#include "simd/cloth/crossing.h"

#define OVERSTRETCHED 1.25f

/* The share of a link's overlap that a substep removes, beyond what the two have moved together. */
#define RECOVERY 0.1f

enum {
    RUN_LINKS = 64,
    MAX_ROUNDS = 8
};

/* Eight links that have no particle in common. */
typedef struct link_set {
    int32_t colliding[LANES];    /* At any speed. */
    uint32_t a[LANES], b[LANES]; /* Addresses. Only the first of each is set unless they are scattered. */
    size_t index;
} link_set;

/* The links of one kind, and which of them collide. */
typedef struct link_choice {
    const blwi_cloth_links* list;
    bool takes_all;  /* And not only the overstretched. */
    bool takes_fast; /* Whether a fast capsule meets them all. */
} link_choice;

typedef struct link_constants {
    wf rest, weight_a, weight_b;
} link_constants;

WIDE_INLINE link_constants constants_of(const blwi_cloth_links* list, blwi_cloth_layout layout, size_t index,
                                        size_t lane) {
    if (layout == BLWI_CLOTH_SCATTERED) {
        const blwi_cloth_bundle* bundle = &list->bundles[index];
        return (link_constants){wf_load(bundle->rest + lane), wf_load(bundle->weight_a + lane),
                                wf_load(bundle->weight_b + lane)};
    }
    const float* values = list->constants + list->links[index].constants;
    if (layout == BLWI_CLOTH_INSTANCES) {
        return (link_constants){wf_set(values[BLWI_CLOTH_REST]), wf_set(values[BLWI_CLOTH_WEIGHT_A]),
                                wf_set(values[BLWI_CLOTH_WEIGHT_B])};
    }
    return (link_constants){wf_load(values + BLWI_CLOTH_REST * LANES + lane),
                            wf_load(values + BLWI_CLOTH_WEIGHT_A * LANES + lane),
                            wf_load(values + BLWI_CLOTH_WEIGHT_B * LANES + lane)};
}

WIDE_INLINE uint32_t address_of_row(uint32_t offset) {
    return offset / ROW / LANES * CELL + offset / ROW % LANES;
}

WIDE_INLINE void find_ends(const blwi_cloth_links* list, blwi_cloth_layout layout, size_t index, link_set* set) {
    set->index = index;
    if (layout != BLWI_CLOTH_SCATTERED) {
        set->a[0] = list->links[index].a;
        set->b[0] = list->links[index].b;
        return;
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        set->a[lane] = address_of_row(list->bundles[index].a[lane]);
        set->b[lane] = address_of_row(list->bundles[index].b[lane]);
    }
}

WIDE_INLINE wf3 end_load(const float* cells, blwi_cloth_layout layout, const uint32_t* ends, size_t lane) {
    return corner_load(cells, ends, layout == BLWI_CLOTH_SCATTERED ? LANES : 1, lane);
}

WIDE_INLINE void end_add(float* cells, blwi_cloth_layout layout, const uint32_t* ends, size_t lane, wi mask, wf3 by) {
    const wf3 old = end_load(cells, layout, ends, lane);
    const wf3 sum = wf3_select(mask, wf3_add(old, by), old);
    if (layout != BLWI_CLOTH_SCATTERED) {
        cell_store(cells + ends[0] + lane, sum);
        return;
    }
    float values[CELL];
    cell_store(values, sum);
    for (size_t i = 0; i < WIDE; i++) {
        for (size_t axis = 0; axis < CELL; axis += LANES) {
            cells[ends[lane + i] + axis] = values[i + axis];
        }
    }
}

/* Strain is measured a substep ago, when the colliders had had their say. */
WIDE_INLINE wi is_overstretched(const blwi_cloth_links* list, blwi_cloth_layout layout, const float* previous,
                                const link_set* set, size_t lane) {
    const wf longest = wf_mul(constants_of(list, layout, set->index, lane).rest, wf_set(OVERSTRETCHED));
    const wf3 gap = wf3_sub(end_load(previous, layout, set->b, lane), end_load(previous, layout, set->a, lane));
    const wi is_longer = wf_greater(wf3_dot(gap, gap), wf_mul(longest, longest));
    /* An idle lane has no rest length. Only in strips does it have two ends that are apart. */
    return layout == BLWI_CLOTH_STRIPS ? wi_and(is_longer, wf_greater(longest, wf_zero())) : is_longer;
}

/* The first set, from `index` on, that has an overstretched link. Else `end`. */
WIDE_INLINE size_t find_overstretched(blwi_cloth_links list, blwi_cloth_layout layout, const float* previous,
                                      size_t index, size_t end) {
    for (; index < end; index++) {
        link_set set;
        find_ends(&list, layout, index, &set);
        wi any = wi_set(0);
        WIDE_UNROLL
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            any = wi_or(any, is_overstretched(&list, layout, previous, &set, lane));
        }
        if (WIDE_RARELY(wi_any(any))) {
            break;
        }
    }
    return index;
}

/* Gives the count of the sets, of those from `first` to `end`, in which a link may collide. */
WIDE_INLINE size_t list_sets(const cloth_pass* pass, blwi_cloth_layout layout, link_choice choice, size_t first,
                             size_t end, link_set* sets) {
    const blwi_cloth_links* list = choice.list;
    const bool lists_all = choice.takes_all || choice.takes_fast;
    size_t count = 0;
    for (size_t index = first;; index++) {
        index = lists_all ? index : find_overstretched(*list, layout, pass->previous, index, end);
        if (index == end) {
            return count;
        }
        link_set* set = &sets[count++];
        find_ends(list, layout, index, set);
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            wi_store(set->colliding + lane, choice.takes_all
                                                ? wf_greater(constants_of(list, layout, index, lane).rest, wf_zero())
                                                : is_overstretched(list, layout, pass->previous, set, lane));
        }
    }
}

/* How far along the link, from 0 to 1, it is nearest the capsule's axis. */
WIDE_INLINE wf nearest_share(const capsule* shape, wf3 a, wf3 gap) {
    const wf3 offset = wf3_sub(a, shape->a);
    const wf a_along = wf3_dot(offset, shape->projector);
    const wf gap_along = wf3_dot(gap, shape->projector);
    const wf3 gap_across = wf3_sub(gap, wf3_scale(shape->axis, gap_along));
    const wf of_lines = wf_div(wf_negate(wf3_dot(offset, gap_across)), safe_square(gap_across));
    const wf along = wf_mul_add(wf_clamp(of_lines, wf_zero(), wf_set(1.0f)), gap_along, a_along);
    const wf3 to_axis = wf3_sub(wf3_scale(shape->axis, wf_clamp(along, wf_zero(), wf_set(1.0f))), offset);
    return wf_clamp(wf_div(wf3_dot(to_axis, gap), safe_square(gap)), wf_zero(), wf_set(1.0f));
}

/* The lanes in which a collider is a capsule with an end that moves fast. */
WIDE_INLINE wi fast_capsules(const cloth_pass* pass, const blwi_cloth_collider* collider, size_t lane) {
    const wf radius = wf_load(collider->radius + lane);
    const wi has_fast_end =
        wi_or(is_fast(path_velocity(pass, &collider->a, lane), radius),
              is_fast(path_velocity(pass, &collider->b, lane), wf_add(radius, wf_load(collider->taper + lane))));
    return wi_and(lanes_of_kind(collider, lane, wi_load(pass->active + lane), BLWI_CLOTH_CAPSULE), has_fast_end);
}

/* Whether a point has been inside a sphere at any time in the substep. */
WIDE_INLINE wi has_swept(nearest_sphere sphere, wf3 velocity) {
    const wf back = wf_div(wf3_dot(sphere.outward, velocity), safe_square(velocity));
    const wf3 nearest = wf3_sub(sphere.outward, wf3_scale(velocity, wf_clamp(back, wf_zero(), wf_set(1.0f))));
    return wf_less(wf3_dot(nearest, nearest), wf_mul(sphere.radius, sphere.radius));
}

/* One point of a link, and the capsule's sphere that it is nearest. */
typedef struct link_point {
    wf share;
    nearest_sphere sphere;
    wf3 velocity; /* Relative to the sphere. */
} link_point;

WIDE_INLINE link_point point_at(const capsule* shape, const link_move* link, wf share_b) {
    const wf share_a = wf_sub(wf_set(1.0f), share_b);
    const wf3 point = add_scaled(wf3_scale(link->a, share_a), link->b, share_b);
    const wf3 before = add_scaled(wf3_scale(link->old_a, share_a), link->old_b, share_b);
    const nearest_sphere sphere = find_sphere(shape, shape->is_tapered, point);
    return (link_point){share_b, sphere, relative_velocity(shape, sphere, wf3_sub(point, before))};
}

/* Shares a response at one point of a link between its ends. */
WIDE_INLINE void push_ends(const cloth_pass* pass, blwi_cloth_layout layout, const link_set* set, size_t lane,
                           link_constants link, wf share_b, wi touching, response by) {
    const wf share_a = wf_sub(wf_set(1.0f), share_b);
    /* The floor keeps a contact beside a pin from flinging the other end. Equal masses never reach it. */
    const wf lever_a = wf_mul(link.weight_a, share_a);
    const wf lever_b = wf_mul(link.weight_b, share_b);
    const wf least = wf_mul(wf_add(link.weight_a, link.weight_b), wf_set(0.25f));
    const wf scale = wf_div(wf_set(1.0f), wf_max(wf_mul_add(lever_a, share_a, wf_mul(lever_b, share_b)), least));
    end_add(pass->position, layout, set->a, lane, touching, wf3_scale(by.push, wf_mul(lever_a, scale)));
    end_add(pass->position, layout, set->b, lane, touching, wf3_scale(by.push, wf_mul(lever_b, scale)));
    end_add(pass->previous, layout, set->a, lane, touching, wf3_scale(by.previous_push, wf_mul(lever_a, scale)));
    end_add(pass->previous, layout, set->b, lane, touching, wf3_scale(by.previous_push, wf_mul(lever_b, scale)));
}

/* Gives the lanes in which the link was deep inside. */
WIDE_INLINE wi collide_set(const cloth_pass* pass, blwi_cloth_layout layout, const blwi_cloth_links* list,
                           const link_set* set, size_t lane, const capsule* shape, wi fast) {
    const link_move move = {
        end_load(pass->position, layout, set->a, lane), end_load(pass->position, layout, set->b, lane),
        end_load(pass->previous, layout, set->a, lane), end_load(pass->previous, layout, set->b, lane)};
    const box swept = {lower_of(lower_of(move.a, move.b), lower_of(move.old_a, move.old_b)),
                       higher_of(higher_of(move.a, move.b), higher_of(move.old_a, move.old_b))};
    const wi colliding = wi_and(shape->present, wi_load(set->colliding + lane));
    wi near = wi_and(wi_or(colliding, fast), boxes_overlap(swept, shape->bounds));
    if (!wi_any(near)) {
        return wi_set(0);
    }
    const link_constants link = constants_of(list, layout, set->index, lane);
    near = wi_and(near, wf_greater(link.rest, wf_zero()));
    const wf3 gap = wf3_sub(move.b, move.a);
    link_point at = point_at(shape, &move, nearest_share(shape, move.a, gap));

    /* A link that is nearest at an end is left to that particle. */
    const wi is_between = wf_greater(wf_mul(wf_sub(wf_set(1.0f), at.share), at.share), wf_zero());
    const wf radius = at.sphere.radius;
    const wi is_inside = wf_less(wf3_dot(at.sphere.outward, at.sphere.outward), wf_mul(radius, radius));
    wi touching = wi_and(wi_and(colliding, is_between), is_inside);
    if (wi_any(fast)) {
        touching =
            wi_or(touching, wi_and(wi_and(fast, is_fast(at.velocity, radius)), has_swept(at.sphere, at.velocity)));
    }
    const wi suspect = wi_and(near, may_have_crossed(shape, &move, at.sphere.outward));
    crossing through = {wi_set(0), at.share, gap};
    if (WIDE_RARELY(wi_any(suspect))) {
        through = find_crossing(shape, &move);
        through.found = wi_and(through.found, suspect);
        at = point_at(shape, &move, wf_select(through.found, through.share, at.share));
    }
    touching = wi_or(wi_and(near, touching), through.found);
    if (!wi_any(touching)) {
        return wi_set(0);
    }
    /* A link leaves at right angles to itself, on the side that it came from. */
    const wf3 came_from = wf3_sub(at.sphere.outward, at.velocity);
    const wf3 across = wf3_sub(came_from, wf3_scale(gap, wf_div(wf3_dot(came_from, gap), safe_square(gap))));
    const wf3 side = wf3_select(through.found, through.side, wf3_select(is_between, across, came_from));
    contact hit = sphere_contact(at.sphere, at.velocity, side);
    touching = wi_and(touching, wf_greater(hit.depth, wf_zero()));
    const wi is_deep = wi_and(touching, wf_greater(hit.depth, wf_mul(at.sphere.radius, wf_set(FAST))));

    /* A link may begin to collide when it is deep inside, so an overlap goes no faster than the capsule moves. */
    const bool is_garment = pass->forces->collides_edges;
    const wf approach = wf_max(wf_negate(wf3_dot(hit.velocity, hit.normal)), wf_zero());
    const wf speed = safe_length(add_scaled(shape->a_velocity, shape->axis_velocity, at.sphere.along));
    const wf recovery = wf_mul_add(hit.depth, wf_set(is_garment ? RECOVERY : 0.0f), speed);
    hit.depth = wf_select(through.found, hit.depth, wf_min(hit.depth, wf_add(approach, recovery)));
    push_ends(pass, layout, set, lane, link, at.share, touching,
              respond(hit, is_garment ? shape->friction : wf_zero()));
    return is_deep;
}

/* Grows a capsule's box over where it was a substep ago. */
WIDE_INLINE void sweep_bounds(capsule* shape) {
    const wf3 none = wf3_set(0, 0, 0);
    const wf3 b_velocity = wf3_add(shape->a_velocity, shape->axis_velocity);
    shape->bounds = (box){wf3_sub(shape->bounds.low, higher_of(higher_of(shape->a_velocity, b_velocity), none)),
                          wf3_sub(shape->bounds.high, lower_of(lower_of(shape->a_velocity, b_velocity), none))};
}

/* A link across a seam joins two lanes, so all the lanes of a set are done before the next set, in every tier. */
WIDE_INLINE void collide_sets(const cloth_pass* pass, blwi_cloth_layout layout, link_choice choice,
                              const link_set* sets, size_t count, const blwi_cloth_collider* collider,
                              int32_t deep[LANES]) {
    capsule shapes[GROUPS];
    wi fast[GROUPS];
    wi any = wi_set(0);
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        const wi present = lanes_of_kind(collider, lane, wi_load(pass->active + lane), BLWI_CLOTH_CAPSULE);
        shapes[lane / WIDE] = capsule_of(pass, collider, lane, present);
        fast[lane / WIDE] = choice.takes_fast ? fast_capsules(pass, collider, lane) : wi_set(0);
        sweep_bounds(&shapes[lane / WIDE]);
        any = wi_or(any, present);
    }
    for (size_t i = wi_any(any) ? 0 : count; i < count; i++) {
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            const wi is_deep =
                collide_set(pass, layout, choice.list, &sets[i], lane, &shapes[lane / WIDE], fast[lane / WIDE]);
            wi_store(deep + lane, wi_or(wi_load(deep + lane), is_deep));
        }
    }
}

WIDE_INLINE void collide_kind(const cloth_pass* pass, blwi_cloth_layout layout, link_choice choice, link_set* sets,
                              int32_t deep[LANES]) {
    const size_t link_count = choice.list->count;
    for (size_t first = 0; first < link_count; first += RUN_LINKS) {
        const size_t end = link_count - first < RUN_LINKS ? link_count : first + RUN_LINKS;
        const size_t count = list_sets(pass, layout, choice, first, end, sets);
        for (size_t i = 0; count > 0 && i < pass->forces->collider_count; i++) {
            collide_sets(pass, layout, choice, sets, count, &pass->block->colliders[i], deep);
        }
    }
}

/* A long push may drag the link before it in again, so the instances that had one go round again. */
WIDE_INLINE void collide_in_layout(cloth_pass pass, blwi_cloth_layout layout, bool is_any_fast, link_set* sets) {
    const bool is_garment = pass.forces->collides_edges;
    const size_t first_kind = is_garment ? BLWI_CLOTH_SHEAR_LINKS : BLWI_CLOTH_STRETCH_LINKS;
    for (int round = 0; round < MAX_ROUNDS && any_set(pass.active); round++) {
        int32_t deep[LANES] = {0};
        for (size_t kind = first_kind; kind < BLWI_CLOTH_LINK_KINDS; kind++) {
            const bool is_stretch = kind == BLWI_CLOTH_STRETCH_LINKS;
            const link_choice choice = {&pass.model->links[kind], is_stretch && is_garment, is_stretch && is_any_fast};
            collide_kind(&pass, layout, choice, sets, deep);
        }
        keep_instances(&pass, deep);
    }
}

void WIDE_NAME(blwi_cloth_collide_links)(const cloth_pass* pass) {
    wi capsules = wi_set(0);
    wi fast = wi_set(0);
    for (size_t i = 0; i < pass->forces->collider_count; i++) {
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            const blwi_cloth_collider* collider = &pass->block->colliders[i];
            capsules = wi_or(capsules, lanes_of_kind(collider, lane, wi_load(pass->active + lane), BLWI_CLOTH_CAPSULE));
            fast = wi_or(fast, fast_capsules(pass, collider, lane));
        }
    }
    if (!wi_any(capsules)) {
        return;
    }
    link_set sets[RUN_LINKS];
    if (pass->model->layout == BLWI_CLOTH_INSTANCES) {
        collide_in_layout(*pass, BLWI_CLOTH_INSTANCES, wi_any(fast), sets);
    } else if (pass->model->layout == BLWI_CLOTH_STRIPS) {
        collide_in_layout(*pass, BLWI_CLOTH_STRIPS, wi_any(fast), sets);
    } else {
        collide_in_layout(*pass, BLWI_CLOTH_SCATTERED, wi_any(fast), sets);
    }
}
