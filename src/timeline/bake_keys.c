/* Keys become polynomial pieces. */
#include "core/assert.h"
#include "core/maths.h"
#include "curve/piece_walk.h"
#include "timeline/bake.h"

#include <math.h>
#include <string.h>

/* The kernels blend a rotation in a straight line and normalise it. To stay within 0.002 degree of slerp (Shoemake,
 * "Animating Rotation with Quaternion Curves", 1985), a piece covers no more of the quaternions' great circle than
 * this: along a chord, or, where it is eased and may reverse, either way along a tangent. In radians. */
static const double LONGEST_CHORD = 0.1;
static const double LONGEST_TANGENT = 0.06;
enum {
    MOST_SLICES = 1 << 16
};

/* From one key to the next. */
typedef struct segment {
    blwi_piece_draft* draft;
    const blwi_track_plan* track;
    const void* from;
    const void* to;
} segment;

/* Where a row's numbers go. */
typedef struct row_writer {
    float* words;
    size_t terms;
    bool is_single;
} row_writer;

static bool is_single(const blwi_track_plan* track) {
    return track->type == BLW_TYPE_FLOAT || track->type == BLW_TYPE_INT;
}

static size_t components_of(const blwi_track_plan* track) {
    BLWI_ASSERT(track->type != BLW_TYPE_DISCRETE && track->size % sizeof(float) == 0);
    return track->size / sizeof(float);
}

bool blwi_chain_is_curved(const blw_chain* chain) {
    for (size_t i = 1; i < chain->keys.count; i++) {
        if (chain->keys.items[i].easing.curved || chain->keys.items[i].interpolation == BLW_INTERPOLATE_HERMITE) {
            return true;
        }
    }
    return false;
}

/* An int track blends the offset from `from`, which its row holds as an integer. */
static blw_result open_row(const segment* keys, const blwi_timed_piece* piece, bool is_flat, row_writer* writer,
                           blw_error* error) {
    void* row = NULL;
    BLWI_TRY(blwi_draft_add_piece(keys->draft, piece->start, &row, error));
    *writer = (row_writer){row, keys->draft->curved ? BLWI_CURVED_TERMS : BLWI_STRAIGHT_TERMS, is_single(keys->track)};
    if (!is_flat) {
        blwi_row_set_header(row, piece);
    }
    if (keys->track->type == BLW_TYPE_INT) {
        memcpy(writer->words + BLWI_ROW_HEADER + writer->terms, keys->from, sizeof(int32_t));
    }
    return BLW_OK;
}

static blw_result write_component(row_writer writer, size_t component, const double terms[BLWI_FIT_TERMS],
                                  blw_error* error) {
    const size_t quad_word = BLWI_QUAD + component / BLWI_QUAD * writer.terms * BLWI_QUAD + component % BLWI_QUAD;
    float* first = writer.words + (writer.is_single ? BLWI_ROW_HEADER : quad_word);
    BLWI_REQUIRE(blwi_polynomial_round(terms, writer.terms, first, writer.is_single ? 1 : BLWI_QUAD), error,
                 "the curve between two keys goes beyond the range of a float");
    return BLW_OK;
}

/* origin + change * piece. */
static blw_result write_blend(row_writer writer, size_t component, double origin, double change,
                              const blwi_timed_piece* piece, blw_error* error) {
    double terms[BLWI_FIT_TERMS];
    for (int k = 0; k < BLWI_FIT_TERMS; k++) {
        terms[k] = change * piece->terms[k];
    }
    terms[0] += origin;
    return write_component(writer, component, terms, error);
}

static void read_component(const segment* keys, size_t component, double* origin, double* change) {
    if (keys->track->type == BLW_TYPE_INT) {
        /* A little more than the true change, so that rounding errors cannot take an exact half towards the start. */
        const double steps = (double)*(const int32_t*)keys->to - (double)*(const int32_t*)keys->from;
        *origin = 0.0;
        *change = fabs(steps) < 250000.0 ? steps * (1.0 + 1e-6) : steps + copysign(0.25, steps);
    } else {
        *origin = (double)((const float*)keys->from)[component];
        *change = (double)((const float*)keys->to)[component] - *origin;
    }
}

static blw_result add_blended_piece(const segment* keys, const blwi_timed_piece* piece, blw_error* error) {
    row_writer writer;
    BLWI_TRY(open_row(keys, piece, blwi_polynomial_degree(piece->terms) == 0, &writer, error));
    for (size_t i = 0; i < components_of(keys->track); i++) {
        double origin;
        double change;
        read_component(keys, i, &origin, &change);
        BLWI_TRY(write_blend(writer, i, origin, change, piece, error));
    }
    blwi_draft_drop_repeat(keys->draft);
    return BLW_OK;
}

blw_result blwi_draft_value(blwi_piece_draft* draft, const blwi_track_plan* track, uint32_t start, const void* value,
                            blw_error* error) {
    if (track->type != BLW_TYPE_DISCRETE) {
        return add_blended_piece(&(segment){draft, track, value, value}, &(blwi_timed_piece){.start = start}, error);
    }
    void* row = NULL;
    BLWI_TRY(blwi_draft_add_piece(draft, start, &row, error));
    memcpy(row, value, track->size);
    blwi_draft_drop_repeat(draft);
    return BLW_OK;
}

/* The short way between two rotations: from * cos(angle * x) + toward * sin(angle * x), as x goes from 0 to 1. */
typedef struct arc {
    double from[4];
    double toward[4];
    double angle;
} arc;

static arc arc_between(const float from[4], const float to[4]) {
    arc path;
    double dot = 0.0;
    double square = 0.0;
    for (int i = 0; i < 4; i++) {
        path.from[i] = (double)from[i];
        dot += path.from[i] * (double)to[i];
        square += path.from[i] * path.from[i];
    }
    double across = 0.0;
    for (int i = 0; i < 4; i++) {
        path.toward[i] = (dot < 0.0 ? -1.0 : 1.0) * ((double)to[i] - path.from[i] * (dot / square));
        across += path.toward[i] * path.toward[i];
    }
    across = sqrt(across);
    for (int i = 0; i < 4 && across > 0.0; i++) {
        path.toward[i] /= across;
    }
    path.angle = blwi_atan2(across, fabs(dot));
    return path;
}

static blw_result add_arc_slice(const segment* keys, const arc* path, blwi_timed_piece slice, blw_error* error) {
    const int degree = blwi_polynomial_degree(slice.terms);
    const double start_angle = path->angle * slice.terms[0];
    const double cosine = blwi_cos(start_angle);
    const double sine = blwi_sin(start_angle);
    slice.terms[0] = 0.0;

    /* The line's direction, along the tangent and towards the centre. A slightly long tangent evens out its error. */
    double forward = path->angle * (1.0 + LONGEST_TANGENT * LONGEST_TANGENT / 4.0);
    double inward = 0.0;
    if (degree == 1) {
        const double covered = slice.terms[1] * slice.scale * (double)(slice.end - slice.start);
        const double half_sine = blwi_sin(path->angle * covered / 2.0);
        forward = blwi_sin(path->angle * covered) / covered;
        inward = 2.0 * half_sine * half_sine / covered;
    }
    row_writer writer;
    BLWI_TRY(open_row(keys, &slice, degree == 0, &writer, error));
    for (size_t i = 0; i < 4; i++) {
        const double point = path->from[i] * cosine + path->toward[i] * sine;
        const double tangent = path->toward[i] * cosine - path->from[i] * sine;
        BLWI_TRY(write_blend(writer, i, point, tangent * forward - point * inward, &slice, error));
    }
    blwi_draft_drop_repeat(keys->draft);
    return BLW_OK;
}

/* The easing's steepest slope over u from 0 to 1, near enough. */
static double steepest(const blwi_timed_piece* piece) {
    enum {
        PROBES = 16
    };
    double most = 0.0;
    for (int probe = 0; probe <= PROBES; probe++) {
        double slope = 0.0;
        for (int k = BLWI_FIT_TERMS - 1; k >= 1; k--) {
            slope = slope * (double)probe / PROBES + (double)k * piece->terms[k];
        }
        most = fabs(slope) > most ? fabs(slope) : most;
    }
    return most;
}

static blw_result add_arc_piece(const segment* keys, const arc* path, const blwi_timed_piece* piece, blw_error* error) {
    const bool is_curved = blwi_polynomial_degree(piece->terms) > 1;
    const double needed =
        path->angle * (is_curved ? steepest(piece) / LONGEST_TANGENT : fabs(piece->terms[1]) / LONGEST_CHORD);
    if (!(needed < MOST_SLICES)) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "an easing overshoots a rotation by too many turns");
    }
    const uint64_t length = piece->end - piece->start;
    const uint64_t slices = (uint64_t)needed < length ? (uint64_t)needed + 1 : length;
    for (uint64_t i = 0; i < slices; i++) {
        const uint32_t start = piece->start + (uint32_t)(length * i / slices);
        const uint32_t end = piece->start + (uint32_t)(length * (i + 1) / slices);
        BLWI_TRY(add_arc_slice(keys, path, blwi_piece_slice(piece, start, end), error));
    }
    return BLW_OK;
}

static blw_result add_blend(const segment* keys, blwi_piece_walk walk, blw_error* error) {
    const bool is_rotation = keys->track->type == BLW_TYPE_QUAT;
    const arc path = is_rotation ? arc_between(keys->from, keys->to) : (arc){0};
    if (is_rotation && path.angle < 1e-12) {
        return blwi_draft_value(keys->draft, keys->track, walk.from, keys->from, error);
    }
    for (blwi_timed_piece piece; blwi_piece_walk_next(&walk, &piece);) {
        BLWI_TRY(is_rotation ? add_arc_piece(keys, &path, &piece, error) : add_blended_piece(keys, &piece, error));
    }
    return BLW_OK;
}

static double tangent_of(const blw_chain* chain, const blwi_key* key, size_t offset) {
    return key->tangents != SIZE_MAX ? (double)chain->tangents.items[key->tangents + offset] : 0.0;
}

/* `key` is the one approached. */
static blw_result add_hermite(const segment* keys, const blw_chain* chain, const blwi_key* key, uint32_t from,
                              uint32_t to, blw_error* error) {
    const size_t components = components_of(keys->track);
    const double seconds = blw_to_seconds(key->time - key[-1].time);
    BLWI_ASSERT(from < to && keys->draft->curved);
    bool is_flat = memcmp(keys->from, keys->to, keys->track->size) == 0;
    for (size_t i = 0; i < components; i++) {
        is_flat = is_flat && tangent_of(chain, key - 1, components + i) == 0.0 && tangent_of(chain, key, i) == 0.0;
    }
    row_writer writer;
    BLWI_TRY(open_row(keys, &(blwi_timed_piece){.start = from, .scale = 1.0 / (double)(to - from)}, is_flat, &writer,
                      error));
    for (size_t i = 0; i < components; i++) {
        double origin;
        double change;
        read_component(keys, i, &origin, &change);
        const double leaving = tangent_of(chain, key - 1, components + i) * seconds;
        const double arriving = tangent_of(chain, key, i) * seconds;
        const double terms[BLWI_FIT_TERMS] = {origin, leaving, 3.0 * change - 2.0 * leaving - arriving,
                                              leaving + arriving - 2.0 * change};
        BLWI_TRY(write_component(writer, i, terms, error));
    }
    blwi_draft_drop_repeat(keys->draft);
    return BLW_OK;
}

static blw_result add_segment(const segment* keys, const blw_chain* chain, const blwi_key* key, unsigned shift,
                              blw_error* error) {
    static const blwi_fit_piece linear = {0.0, {0.0, 1.0}};
    const uint32_t from = (uint32_t)(key[-1].time >> shift);
    const uint32_t to = (uint32_t)(key->time >> shift);
    BLWI_ASSERT(from <= to && to <= BLWI_LANE_TIME_MAX);
    if (from == to) {
        return BLW_OK;
    }
    if (key->interpolation == BLW_INTERPOLATE_HERMITE) {
        return add_hermite(keys, chain, key, from, to, error);
    }
    if (key->interpolation == BLW_INTERPOLATE_STEP || keys->track->type == BLW_TYPE_DISCRETE ||
        memcmp(keys->from, keys->to, keys->track->size) == 0) {
        return blwi_draft_value(keys->draft, keys->track, from, keys->from, error);
    }
    blwi_piece_walk walk = {.pieces = &linear, .count = 1, .from = from, .to = to};
    if (key->easing.count > 0) {
        walk.pieces = chain->builder->fit_pieces.items + key->easing.first;
        walk.count = key->easing.count;
    }
    return add_blend(keys, walk, error);
}

blw_result blwi_draft_chain(blwi_piece_draft* draft, const blw_chain* chain, blw_error* error) {
    const blwi_track_plan* track = &chain->builder->tracks.items[chain->track];
    const unsigned shift = blwi_lane_shift(chain->builder->clip_lengths.items[chain->clip]);
    const unsigned char* value = chain->values.items;
    BLWI_ASSERT(chain->keys.count > 0 && chain->values.count == chain->keys.count * track->size);
    BLWI_TRY(blwi_draft_value(draft, track, 0, value, error));
    for (size_t i = 1; i < chain->keys.count; i++, value += track->size) {
        BLWI_TRY(add_segment(&(segment){draft, track, value, value + track->size}, chain, &chain->keys.items[i], shift,
                             error));
    }
    return blwi_draft_value(draft, track, (uint32_t)(chain->keys.items[chain->keys.count - 1].time >> shift), value,
                            error);
}
