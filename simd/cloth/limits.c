/* Keeps particles within their tethers and limits, and outside their backstops.
 *
 * Tethers: Kim, Chentanez and Mueller, "Long Range Attachments", 2012. */
#include "simd/cloth/cells.h"

/* An instance is pinched once a plane has lifted an animated position by the first depth, and fully by the second. */
#define PINCH_FROM 0.01f
#define PINCH_TO 0.04f

/* The share of its move that a pinched particle loses, and the distance from the plane over which that fades. */
#define PINCH_DRAG 0.8f
#define PINCH_HEIGHT 0.15f

/* The nearest point that is no further than `reach` from the centre. Inactive lanes stay where they are. */
WIDE_INLINE wf3 keep_within(wi active, wf3 point, wf3 centre, wf reach) {
    const wf3 inward = wf3_sub(centre, point);
    const wf excess = wf_sub(wf_set(1.0f), wf_div(reach, safe_length(inward)));
    return add_scaled(point, inward, wf_keep(active, wf_max(excess, wf_zero())));
}

WIDE_INLINE wf3 keep_outside(wi active, wf3 point, wf3 centre, wf radius) {
    const wf3 outward = wf3_sub(point, centre);
    const wf shortfall = wf_sub(wf_div(radius, safe_length(outward)), wf_set(1.0f));
    return add_scaled(point, outward, wf_keep(active, wf_max(shortfall, wf_zero())));
}

void WIDE_NAME(blwi_cloth_pull_tethers)(const cloth_pass* pass) {
    const blwi_cloth_model model = *pass->model;
    const wf scale = wf_set(pass->forces->tether_scale);
    const int32_t* active = pass->active;
    float* position = pass->position;
    for (size_t cell = 0; cell < model.cell_count; cell++) {
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            float* at = position + cell * CELL + lane;
            const wf3 anchor =
                corner_load(position, model.tether_anchors + cell * model.corner_size, model.corner_size, lane);
            const wf reach = wf_mul(wf_load(model.tether_lengths + cell * LANES + lane), scale);
            cell_store(at, keep_within(wi_load(active + lane), cell_load(at), anchor, reach));
        }
    }
}

/* The nearest point of the circle in which the spheres of a limit and a backstop meet, relative to the animated
 * position. If the backstop covers all of the limit, it is the point of the limit that is least deep in it. */
WIDE_INLINE wf3 onto_circle(wf3 offset, wf3 normal, wf reach, wf radius, wf depth) {
    const wf reach_square = wf_mul(reach, reach);
    const wf excess = wf_sub(wf_mul(wf_sub(radius, depth), wf_add(radius, depth)), reach_square);
    const wf height = wf_clamp(wf_div(excess, wf_add(depth, depth)), wf_negate(reach), reach);
    const wf3 across = wf3_sub(offset, wf3_scale(normal, wf3_dot(offset, normal)));
    const wf circle_radius = wf_sqrt(wf_sub(reach_square, wf_mul(height, height)));
    return add_scaled(wf3_scale(normal, height), unit_of(across), circle_radius);
}

/* One collider, in a group of lanes, at the end of the step. */
typedef struct half_space {
    wi present;
    wf3 normal;
    wf level;
} half_space;

WIDE_INLINE half_space half_space_of(const cloth_pass* pass, const blwi_cloth_collider* plane, size_t lane) {
    const wi kind = wi_and(wi_load(plane->kind + lane), wi_load(pass->active + lane));
    const wf3 normal = cell_load(plane->b.to + lane);
    return (half_space){wi_equal(kind, wi_set(BLWI_CLOTH_PLANE)), normal,
                        wf_add(wf3_dot(cell_load(plane->a.to + lane), normal), wf_load(plane->radius + lane))};
}

/* How far an animated position must rise for its limit to reach the plane, or if it has a backstop, to do so itself. */
WIDE_INLINE wf sunken_depth(const cloth_pass* pass, half_space plane, size_t cell, size_t lane) {
    const blwi_cloth_limits* limits = &pass->model->limits[cell];
    const wi has_backstop = wf_greater(wf_load(limits->backstop_radius + lane), wf_zero());
    const wf allowed = wf_keep(wi_not(has_backstop), wf_load(limits->max_distance + lane));
    const wf3 animated = cell_load(pass->block->animated[cell].position.to + lane);
    return wf_sub(wf_sub(plane.level, wf3_dot(animated, plane.normal)), allowed);
}

WIDE_INLINE wf nearness(wf depth) {
    return wf_clamp(wf_mul_add(depth, wf_set(1 / PINCH_HEIGHT), wf_set(1.0f)), wf_zero(), wf_set(1.0f));
}

/* Cloth that its limits crush against a plane has no shape that meets its links, and each pass over them throws it
 * another way. So it goes only a part of the way, relative to its animated position, and the passes converge. */
static void drag_pinched(const cloth_pass* pass) {
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        const wf drag = wf_mul(wf_load(pass->pinch + lane), wf_set(-PINCH_DRAG));
        for (size_t i = 0; wi_any(wf_less(drag, wf_zero())) && i < pass->forces->collider_count; i++) {
            const half_space plane = half_space_of(pass, &pass->block->colliders[i], lane);
            const wi pinched = wi_and(plane.present, wf_less(drag, wf_zero()));
            const size_t cell_count = wi_any(pinched) ? pass->model->cell_count : 0;
            for (size_t cell = 0; cell < cell_count; cell++) {
                float* at = pass->position + cell * CELL + lane;
                const wf3 before = cell_load(pass->previous + cell * CELL + lane);
                const wf3 carried = path_velocity(pass, &pass->block->animated[cell].position, lane);
                const wf3 slip = wf3_sub(wf3_sub(cell_load(at), before), carried);
                const wf share = wf_mul(nearness(sunken_depth(pass, plane, cell, lane)),
                                        nearness(wf_sub(plane.level, wf3_dot(before, plane.normal))));
                cell_store_where(wi_and(pinched, can_move(pass, cell, lane)), at,
                                 add_scaled(cell_load(at), slip, wf_mul(share, drag)));
            }
        }
    }
}

void WIDE_NAME(blwi_cloth_apply_limits)(const cloth_pass* pass) {
    drag_pinched(pass);
    for (size_t cell = 0; cell < pass->model->cell_count; cell++) {
        const blwi_cloth_limits* limits = &pass->model->limits[cell];
        const blwi_cloth_animated* target = &pass->block->animated[cell];
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            float* at = pass->position + cell * CELL + lane;
            const wi active = wi_load(pass->active + lane);
            const wf reach = wf_load(limits->max_distance + lane);
            const wf radius = wf_load(limits->backstop_radius + lane);
            const wf depth = wf_load(limits->backstop_depth + lane);
            const wf3 animated = path_at(pass, &target->position, lane);
            const wf3 normal = cell_load(target->normal + lane);
            const wf3 centre = wf3_sub(animated, wf3_scale(normal, depth));
            const wf3 near = keep_within(active, cell_load(at), animated, reach);
            const wf3 outward = wf3_sub(near, centre);
            const wi is_behind = wi_and(active, wf_less(wf3_dot(outward, outward), wf_mul(radius, radius)));
            wf3 point = near;
            if (wi_any(is_behind)) {
                point = keep_outside(is_behind, near, centre, radius);
                const wf3 offset = wf3_sub(point, animated);
                const wi is_beyond = wi_and(is_behind, wf_greater(wf3_dot(offset, offset), wf_mul(reach, reach)));
                if (WIDE_RARELY(wi_any(is_beyond))) {
                    point = wf3_select(is_beyond, wf3_add(animated, onto_circle(offset, normal, reach, radius, depth)),
                                       point);
                }
            }
            cell_store(at, point);
        }
    }
}

static void normalise_normals(const cloth_pass* pass) {
    for (size_t cell = 0; cell < pass->model->cell_count; cell++) {
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            float* normal = pass->block->animated[cell].normal + lane;
            cell_store_where(wi_load(pass->active + lane), normal, wf3_snap(unit_of(cell_load(normal))));
        }
    }
}

/* A limit or a backstop that asks for a place behind a plane would fight it for ever. Gives the greatest lift. */
WIDE_INLINE wf lift_out_of_planes(const cloth_pass* pass, size_t lane) {
    wf greatest = wf_zero();
    for (size_t i = 0; i < pass->forces->collider_count; i++) {
        const half_space plane = half_space_of(pass, &pass->block->colliders[i], lane);
        const size_t cell_count = wi_any(plane.present) ? pass->model->cell_count : 0;
        for (size_t cell = 0; cell < cell_count; cell++) {
            float* at = pass->block->animated[cell].position.to + lane;
            const wf depth = sunken_depth(pass, plane, cell, lane);
            const wi is_sunken = wi_and(plane.present, wf_greater(depth, wf_zero()));
            cell_store_where(is_sunken, at, wf3_snap(add_scaled(cell_load(at), plane.normal, depth)));
            greatest = wf_max(wf_keep(is_sunken, depth), greatest);
        }
    }
    return greatest;
}

void WIDE_NAME(blwi_cloth_prepare_limits)(cloth_pass* pass) {
    normalise_normals(pass);
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        const wf lift = wf_sub(lift_out_of_planes(pass, lane), wf_set(PINCH_FROM));
        wf_store(pass->pinch + lane,
                 wf_clamp(wf_mul(lift, wf_set(1 / (PINCH_TO - PINCH_FROM))), wf_zero(), wf_set(1.0f)));
    }
    if (pass->model->layout != BLWI_CLOTH_INSTANCES) {
        float most = 0;
        for (size_t lane = 0; lane < LANES; lane++) {
            most = pass->pinch[lane] > most ? pass->pinch[lane] : most;
        }
        for (size_t lane = 0; lane < LANES; lane++) {
            pass->pinch[lane] = most;
        }
    }
}
