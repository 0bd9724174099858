/* Keeps an instance's particles apart. It works on one instance at a time, with a particle or a pair in each lane.
 *
 * Pairs that are within the distance and a margin are listed, and the list serves until the particles may have crossed
 * that margin: Verlet, "Computer 'Experiments' on Classical Fluids", 1967. They are found in a hashed grid: Teschner et
 * al., "Optimized Spatial Hashing for Collision Detection of Deformable Objects", 2003. */
#include "simd/cloth/cells.h"

#include <math.h>

/* As shares of the distance. Particles that are within the second in the shape are neighbours, and never collide. */
#define MARGIN 0.4f
#define NEIGHBOURLY 1.01f

/* The share of the greatest difference of velocity in a cloth that two particles near each other are taken to have. */
#define LOCAL_SPEED 0.25f

/* Rounding towards zero would make the boxes at the origin twice as wide. */
#define GRID_OFFSET 4096.0f

enum {
    MAX_RUN = BLWI_CLOTH_MAX_RUN,
    NEIGHBOUR_RUNS = 4
};

typedef struct self_pass {
    blwi_cloth_self_model model;
    blwi_cloth_self_scratch scratch; /* With this instance's pairs first. */
    size_t pair_count;
    float distance;
} self_pass;

/* The hash is linear, so the three boxes in a row along x are in three buckets in a row. */
typedef struct grid_hash {
    uint32_t y_step, z_step, mask;
} grid_hash;

WIDE_INLINE grid_hash hash_for(size_t bucket_count) {
    const uint32_t count = (uint32_t)bucket_count;
    return (grid_hash){count / 9 | 1, (count / 16 * 5 - count / 71) | 1, count - 1};
}

WIDE_INLINE void load_rows(const float* rows, const uint32_t* offsets, size_t spacing, wf columns[ROW]) {
    const float* at[WIDE];
    WIDE_UNROLL
    for (size_t i = 0; i < WIDE; i++) {
        at[i] = rows + offsets[i * spacing];
    }
    wf_load_rows(at, columns);
}

WIDE_INLINE wi box_along(wf axis, wf scale) {
    return wf_to_int(wf_mul_add(axis, scale, wf_set(GRID_OFFSET)));
}

/* A counting sort by bucket. */
static void sort_particles(const self_pass* self, grid_hash hash, float box_size) {
    const blwi_cloth_self_scratch* scratch = &self->scratch;
    const size_t count = self->model.particle_count;
    const wf scale = wf_set(1.0f / box_size);
    for (size_t first = 0; first < count; first += WIDE) {
        uint32_t offsets[WIDE];
        for (size_t i = 0; i < WIDE; i++) {
            offsets[i] = (uint32_t)(first + i < count ? first + i : count) * ROW;
        }
        wf point[ROW];
        load_rows(scratch->rows, offsets, 1, point);
        const wi across = wi_add(wi_mul(box_along(point[1], scale), wi_set((int32_t)hash.y_step)),
                                 wi_mul(box_along(point[2], scale), wi_set((int32_t)hash.z_step)));
        wi_store(scratch->buckets + first,
                 wi_and(wi_add(box_along(point[0], scale), across), wi_set((int32_t)hash.mask)));
    }
    uint32_t* firsts = scratch->bucket_firsts;
    memset(firsts, 0, (self->model.bucket_count + 1) * sizeof *firsts);
    for (size_t p = 0; p < count; p++) {
        firsts[scratch->buckets[p]]++;
    }
    for (size_t bucket = 0, sum = 0; bucket <= self->model.bucket_count; bucket++) {
        sum += firsts[bucket];
        firsts[bucket] = (uint32_t)sum;
    }
    for (size_t p = count; p-- > 0;) {
        const uint32_t place = --firsts[scratch->buckets[p]];
        scratch->sorted_rows[place] = (uint32_t)p * ROW;
        for (size_t axis = 0; axis < 3; axis++) {
            scratch->sorted_axes[axis * (count + LANES) + place] = scratch->rows[p * ROW + axis];
            scratch->sorted_axes[(3 + axis) * (count + LANES) + place] = self->model.rest[p * ROW + axis];
        }
    }
}

/* One particle, and the list that its pairs go in. */
typedef struct search {
    wf3 point, rest;
    wf reach_square, neighbour_square;
    const float* axes;
    size_t spacing;
    const uint32_t* sorted_rows;
    uint32_t row;
    blwi_cloth_pair* next;
} search;

WIDE_INLINE void search_run(search* from, size_t first, size_t end) {
    static const int32_t lane_numbers[LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    end = end < first + MAX_RUN ? end : first + MAX_RUN;
    for (size_t at = first; at < end; at += WIDE) {
        const wf3 gap = wf3_sub(wf3_load(from->axes + at, from->spacing), from->point);
        const wf3 rest_gap = wf3_sub(wf3_load(from->axes + 3 * from->spacing + at, from->spacing), from->rest);
        const wi is_near = wi_and(wf_less(wf3_dot(gap, gap), from->reach_square),
                                  wf_greater(wf3_dot(rest_gap, rest_gap), from->neighbour_square));
        const wi is_found = wi_and(is_near, wi_greater(wi_set((int32_t)(end - at)), wi_load(lane_numbers)));
        int32_t found[WIDE];
        wi_store(found, is_found);
        WIDE_UNROLL
        for (size_t i = 0; i < WIDE; i++) {
            *from->next = (blwi_cloth_pair){from->row, from->sorted_rows[at + i]};
            from->next -= found[i];
        }
    }
}

/* Searches `count` buckets in a row, which may wrap round, from the place `first` in the first of them. */
WIDE_INLINE void search_buckets(search* from, const uint32_t* firsts, uint32_t mask, size_t first, uint32_t bucket,
                                uint32_t count) {
    if (WIDE_RARELY(bucket + count > mask + 1)) {
        search_run(from, first, firsts[mask + 1]);
        search_run(from, 0, firsts[(bucket + count) & mask]);
    } else {
        search_run(from, first, firsts[bucket + count]);
    }
}

/* Each particle looks in half of the 27 boxes around it. If the list fills, the particles after that get no pairs. */
static void list_pairs(self_pass* self) {
    const float reach = self->distance * (1.0f + MARGIN);
    const float neighbourly = self->distance * NEIGHBOURLY;
    const grid_hash hash = hash_for(self->model.bucket_count);
    const uint32_t offsets[NEIGHBOUR_RUNS] = {hash.y_step, hash.z_step - hash.y_step, hash.z_step,
                                              hash.z_step + hash.y_step};
    const size_t count = self->model.particle_count;
    sort_particles(self, hash, reach);
    const uint32_t* firsts = self->scratch.bucket_firsts;
    const blwi_cloth_pair* full = self->scratch.pairs + count * BLWI_CLOTH_PAIRS_EACH;
    search from = {.reach_square = wf_set(reach * reach),
                   .neighbour_square = wf_set(neighbourly * neighbourly),
                   .axes = self->scratch.sorted_axes,
                   .spacing = count + LANES,
                   .sorted_rows = self->scratch.sorted_rows,
                   .next = self->scratch.pairs};
    for (size_t place = 0; place < count && from.next < full; place++) {
        from.row = from.sorted_rows[place];
        const float* point = self->scratch.rows + from.row;
        const float* rest = self->model.rest + from.row;
        from.point = wf3_set(point[0], point[1], point[2]);
        from.rest = wf3_set(rest[0], rest[1], rest[2]);
        const uint32_t home = self->scratch.buckets[from.row / ROW];
        search_buckets(&from, firsts, hash.mask, place + 1, home, 2);
        for (size_t i = 0; i < NEIGHBOUR_RUNS; i++) {
            const uint32_t bucket = (home + offsets[i] - 1) & hash.mask;
            search_buckets(&from, firsts, hash.mask, firsts[bucket], bucket, 3);
        }
    }
    const blwi_cloth_pair idle = {(uint32_t)count * ROW, (uint32_t)count * ROW};
    for (self->pair_count = (size_t)(from.next - self->scratch.pairs); self->pair_count % LANES != 0;) {
        self->scratch.pairs[self->pair_count++] = idle;
    }
}

WIDE_INLINE void add_to_row(float* row, const float* change, float by) {
    float sum[ROW];
    for (size_t i = 0; i < ROW; i++) {
        sum[i] = row[i] + change[i] * by;
    }
    memcpy(row, sum, sizeof sum);
}

/* Eight pairs are measured together, and then moved in turn. They come from the eighths of the list, so they seldom
 * have a particle in common. */
static void separate_pairs(const self_pass* self) {
    const size_t spacing = self->pair_count / LANES;
    const wf distance = wf_set(self->distance);
    float* rows = self->scratch.rows;
    for (const blwi_cloth_pair* pair = self->scratch.pairs; pair < self->scratch.pairs + spacing; pair++) {
        float pushes[LANES][ROW];
        int32_t touching[LANES];
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            wf a[ROW];
            wf b[ROW];
            load_rows(rows, &pair[lane * spacing].a, 2 * spacing, a);
            load_rows(rows, &pair[lane * spacing].b, 2 * spacing, b);
            const wf3 gap = wf3_sub((wf3){b[0], b[1], b[2]}, (wf3){a[0], a[1], a[2]});
            const wf length = safe_length(gap);
            const wf weight = wf_add(a[3], b[3]);
            const wf3 push = wf3_scale(gap, wf_div(wf_sub(distance, length), wf_mul(length, weight)));
            float* at[WIDE];
            WIDE_UNROLL
            for (size_t i = 0; i < WIDE; i++) {
                at[i] = pushes[lane + i];
            }
            wf_store_rows(at, (const wf[ROW]){push.x, push.y, push.z, wf_zero()});
            wi_store(touching + lane, wi_and(wf_less(length, distance), wf_greater(weight, wf_zero())));
        }
        for (size_t lane = 0; lane < LANES; lane++) {
            if (touching[lane] != 0) {
                float* a = rows + pair[lane * spacing].a;
                float* b = rows + pair[lane * spacing].b;
                add_to_row(a, pushes[lane], -a[3]);
                add_to_row(b, pushes[lane], b[3]);
            }
        }
    }
}

/* For each lane, the box around its particles' velocities. */
static void bound_velocities(const cloth_pass* pass, float low[CELL], float high[CELL]) {
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        wf3 lowest = wf3_set(INFINITY, INFINITY, INFINITY);
        wf3 highest = wf3_set(-INFINITY, -INFINITY, -INFINITY);
        for (size_t cell = 0; cell < pass->model->cell_count; cell++) {
            const size_t at = cell * CELL + lane;
            const wf3 velocity = wf3_sub(cell_load(pass->position + at), cell_load(pass->previous + at));
            const wi is_free = can_move(pass, cell, lane);
            lowest = wf3_select(is_free, lower_of(lowest, velocity), lowest);
            highest = wf3_select(is_free, higher_of(highest, velocity), highest);
        }
        cell_store(low + lane, lowest);
        cell_store(high + lane, highest);
    }
}

/* The widest side of the box around the lanes from `first` to `end`. */
static float widest_side(const float low[CELL], const float high[CELL], size_t first, size_t end) {
    float widest = 0;
    for (size_t axis = 0; axis < CELL; axis += LANES) {
        float lowest = INFINITY;
        float highest = -INFINITY;
        for (size_t at = axis + first; at < axis + end; at++) {
            lowest = low[at] < lowest ? low[at] : lowest;
            highest = high[at] > highest ? high[at] : highest;
        }
        widest = highest - lowest > widest ? highest - lowest : widest;
    }
    return widest;
}

static void copy_to_rows(const self_pass* self, const float* cells) {
    for (size_t p = 0; p < self->model.particle_count; p++) {
        const float* x = cells + self->model.addresses[p];
        const float row[ROW] = {x[0], x[LANES], x[CELL - LANES], self->model.rest[p * ROW + 3]};
        memcpy(self->scratch.rows + p * ROW, row, sizeof row);
    }
}

static void copy_to_cells(const self_pass* self, float* cells) {
    for (size_t p = 0; p < self->model.particle_count; p++) {
        float* x = cells + self->model.addresses[p];
        for (size_t axis = 0; axis < 3; axis++) {
            x[axis * LANES] = self->scratch.rows[p * ROW + axis];
        }
    }
}

void WIDE_NAME(blwi_cloth_collide_self)(const cloth_pass* pass, cloth_pair_lists* lists) {
    const size_t width = pass->model->corner_size;
    float low[CELL];
    float high[CELL];
    bound_velocities(pass, low, high);
    for (size_t lane = 0; lane < LANES; lane += width) {
        if (pass->active[lane] == 0) {
            continue;
        }
        self_pass self = {*pass->forces->self_model, pass->block->self, lists->count[lane],
                          pass->forces->self_distance};
        self.scratch.pairs += lane * blwi_cloth_pair_room(self.model.particle_count);
        copy_to_rows(&self, pass->position + lane);
        lists->margin_left[lane] -= LOCAL_SPEED * widest_side(low, high, lane, lane + width);
        if (lists->margin_left[lane] <= 0) {
            list_pairs(&self);
            lists->count[lane] = self.pair_count;
            lists->margin_left[lane] = MARGIN * self.distance;
        }
        separate_pairs(&self);
        copy_to_cells(&self, pass->position + lane);
    }
}
