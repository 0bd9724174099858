/* A primitive's joints and weights, from its sets of four. */
#include "import/gltf_primitive.h"

#include <inttypes.h>
#include <math.h>

enum {
    SET_SIZE = 4
};

#define LEAST_WEIGHT 1e-20F
#define MAX_SUM_ERROR 0.02F /* Eight weights that were each rounded to a byte stay within this. */

typedef struct influences {
    size_t count; /* For each vertex. */
    uint16_t* joints;
    float* weights;
    bool dropped_some, had_negative;
} influences;

typedef struct set_names {
    char joints[32], weights[32];
} set_names;

static set_names names_of_set(size_t set) {
    set_names names;
    (void)snprintf(names.joints, sizeof names.joints, "JOINTS_%zu", set);
    (void)snprintf(names.weights, sizeof names.weights, "WEIGHTS_%zu", set);
    return names;
}

static size_t count_sets(const json_t* attributes) {
    for (size_t set = 0;; set++) {
        const set_names names = names_of_set(set);
        if (blwi_json_get(attributes, names.joints) == NULL && blwi_json_get(attributes, names.weights) == NULL) {
            return set;
        }
    }
}

/* The first sets keep their places. A later influence takes the place of the lightest, if it is heavier. */
static void add_influence(influences* all, size_t vertex, size_t place, uint16_t joint, float weight) {
    float* weights = all->weights + vertex * all->count;
    if (place >= all->count) {
        place = 0;
        for (size_t i = 1; i < all->count; i++) {
            place = weights[i] < weights[place] ? i : place;
        }
        all->dropped_some = all->dropped_some || weights[place] > 0;
    }
    if (weight > weights[place]) {
        weights[place] = weight;
        all->joints[vertex * all->count + place] = joint;
    }
}

/* `joints` and `weights` have room for a set. A joint with no weight is often padding, and may be any number. */
static blw_result read_set(const blwi_primitive_reader* reader, size_t set, uint32_t* joints, float* weights,
                           influences* all) {
    blwi_load* load = reader->gltf->load;
    const set_names names = names_of_set(set);
    const size_t count = reader->primitive->vertices.vertex_count * SET_SIZE;
    blwi_accessor accessor;
    BLWI_TRY(blwi_primitive_find_attribute(reader, reader->attributes, names.joints, SET_SIZE, &accessor));
    BLWI_TRY_IN(blwi_accessor_read_indices(load, &accessor, joints), load->error, "%s", names.joints);
    BLWI_TRY(blwi_primitive_find_attribute(reader, reader->attributes, names.weights, SET_SIZE, &accessor));
    accessor.normalised = true; /* Integer weights can mean nothing else. */
    BLWI_TRY_IN(blwi_accessor_read(load, &accessor, weights), load->error, "%s", names.weights);
    for (size_t i = 0; i < count; i++) {
        all->had_negative = all->had_negative || weights[i] < 0;
        if (weights[i] >= LEAST_WEIGHT && joints[i] > UINT16_MAX) {
            return BLWI_MALFORMED(load,
                                  "%s: vertex %zu has the joint %" PRIu32 ", which is out of range: the most is 65535",
                                  names.joints, i / SET_SIZE, joints[i]);
        }
        if (weights[i] >= LEAST_WEIGHT) {
            add_influence(all, i / SET_SIZE, set * SET_SIZE + i % SET_SIZE, (uint16_t)joints[i], weights[i]);
        } else if (set == 0 && i % SET_SIZE == 0 && joints[i] <= UINT16_MAX) {
            all->joints[i / SET_SIZE * all->count] = (uint16_t)joints[i]; /* For a vertex with no weight at all. */
        }
    }
    return BLW_OK;
}

static blw_result read_sets(const blwi_primitive_reader* reader, size_t set_count, influences* all) {
    blwi_load* load = reader->gltf->load;
    const size_t count = reader->primitive->vertices.vertex_count * SET_SIZE;
    uint32_t* joints = blwi_allocate(load->context, count, sizeof *joints);
    float* weights = blwi_allocate(load->context, count, sizeof *weights);
    blw_result result = joints != NULL && weights != NULL ? BLW_OK : BLWI_FAIL_MEMORY(load->error, "the weights");
    for (size_t set = 0; result == BLW_OK && set < set_count; set++) {
        result = read_set(reader, set, joints, weights, all);
    }
    blwi_release(load->context, joints);
    blwi_release(load->context, weights);
    return result;
}

/* Scales one vertex's weights to add up to 1, and returns what they added up to. */
static float normalise(float* weights, uint16_t* joints, size_t count) {
    float sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += weights[i];
    }
    for (size_t i = 0; i < count; i++) {
        weights[i] = sum > 0 ? weights[i] / sum : (float)(i == 0);
        joints[i] = weights[i] > 0 ? joints[i] : 0;
    }
    return sum;
}

static blw_result repair(blwi_primitive_reader* reader, const influences* all) {
    const size_t vertex_count = reader->primitive->vertices.vertex_count;
    bool had_none = false;
    bool had_other_sum = false;
    for (size_t first = 0; first < vertex_count * all->count; first += all->count) {
        const float sum = normalise(all->weights + first, all->joints + first, all->count);
        had_none = had_none || sum == 0;
        had_other_sum = had_other_sum || (sum > 0 && fabsf(sum - 1) > MAX_SUM_ERROR);
    }
    for (size_t i = 0; i < vertex_count * all->count; i++) {
        reader->joint_count = all->joints[i] >= reader->joint_count ? all->joints[i] + 1U : reader->joint_count;
    }
    const struct {
        bool happened;
        const char* what;
    } repairs[] = {
        {all->dropped_some, "some vertices have more than eight joints, and keep the heaviest"},
        {all->had_negative, "some weights are negative, and are read as 0"},
        {had_none, "some vertices have no weight, and follow their first joint"},
        {had_other_sum && !all->dropped_some, "some vertices' weights do not add up to 1, and are scaled to"},
    };
    for (size_t i = 0; i < sizeof repairs / sizeof repairs[0]; i++) {
        BLWI_TRY(repairs[i].happened ? blwi_primitive_warn(reader, repairs[i].what) : BLW_OK);
    }
    return BLW_OK;
}

blw_result blwi_primitive_read_influences(blwi_primitive_reader* reader) {
    blwi_load* load = reader->gltf->load;
    blw_mesh_desc* vertices = &reader->primitive->vertices;
    const size_t set_count = count_sets(reader->attributes);
    if (set_count == 0) {
        return BLW_OK;
    }
    influences all = {.count = set_count == 1 ? SET_SIZE : BLW_MESH_MAX_INFLUENCES};
    const uint64_t kept = (uint64_t)vertices->vertex_count * all.count;
    void* joints = NULL;
    void* weights = NULL;
    BLWI_TRY(blwi_load_count(load, &load->mesh_numbers,
                             2 * ((uint64_t)vertices->vertex_count * set_count * SET_SIZE - kept)));
    BLWI_TRY(blwi_primitive_allocate(reader, kept, sizeof *all.joints, &joints));
    BLWI_TRY(blwi_primitive_allocate(reader, kept, sizeof *all.weights, &weights));
    vertices->influence_count = (uint32_t)all.count;
    vertices->joints = all.joints = joints;
    vertices->weights = all.weights = weights;
    BLWI_TRY(read_sets(reader, set_count, &all));
    return repair(reader, &all);
}
