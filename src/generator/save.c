/* A generator as a part of a save. The host builds the recipe again, so the save has only how far each node has come.
 */
#include "generator/generator.h"
#include "save/state.h"

typedef struct stored_node {
    uint32_t kind;
    uint32_t child_count;
    int32_t index;
    uint32_t point;
} stored_node;

_Static_assert(BLWI_PART_STORE == 9 && BLWI_GENERATOR_FAILED == 3, "a save has these numbers");

static const blwi_symbol_kind generator_symbol = {"a generator", "blw_save_add_generator"};
static const blwi_symbol_kind body_symbol = {"a generator's body", "blw_save_name_generator_body"};

static blwi_state state_of(const blw_generator* generator, const blwi_generator_node* node, const blwi_symbol* body) {
    return (blwi_state){.bytes = generator->states + node->state_offset,
                        .size = node->part.state_size,
                        .store = body->store,
                        .user = body->user};
}

static blw_result write_body(blwi_exporter* exporter, const blwi_generator_node* node, blw_error* error) {
    const blwi_symbol* body = NULL;
    BLWI_TRY(blwi_export_function(exporter, &body_symbol, (blwi_function*)node->part.as.body, &body, error));
    const blwi_state state = state_of(exporter->part->address, node, body);
    BLWI_TRY_IN(blwi_export_state(exporter, &state, error), error, "body \"%.64s\"",
                blwi_symbol_name(exporter->table, body));
    return BLW_OK;
}

static blw_result write_generator(blwi_exporter* exporter, blw_error* error) {
    const blw_generator* generator = exporter->part->address;
    blwi_write_u32(exporter->writer, (uint32_t)generator->phase);
    blwi_write_u32(exporter->writer, generator->node_count);
    for (uint32_t i = 0; i < generator->node_count; i++) {
        const blwi_part* part = &generator->nodes[i].part;
        const stored_node stored = {(uint32_t)part->kind, part->child_count, generator->progress[i].index,
                                    generator->progress[i].point};
        blwi_write_array(exporter->writer, &stored, 1, sizeof stored);
        if (part->kind == BLWI_PART_BODY) {
            BLWI_TRY(write_body(exporter, &generator->nodes[i], error));
        }
    }
    return BLW_OK;
}

static blw_result fail_other_recipe(blw_error* error) {
    return BLWI_FAIL(error, BLW_ERROR_UNSUPPORTED, "it was saved with another recipe");
}

/* A source that has been shortened since then just ends. */
static int64_t last_index_of(const blwi_part* part) {
    switch (part->kind) {
    case BLWI_PART_COUNT:
    case BLWI_PART_RAMP:
        return INT32_MAX;
    case BLWI_PART_BODY:
        return part->child_count;
    case BLWI_PART_SEQUENCE:
        return (int64_t)part->child_count - 1;
    case BLWI_PART_REPEAT:
        return part->count > 0 ? part->count : 0;
    default:
        return 0;
    }
}

/* The importer's job is the first body that is outdated. */
static blw_result read_body(blwi_importer* importer, const blwi_generator_node* node, blw_error* error) {
    const blwi_saved_name* body = NULL;
    BLWI_TRY(blwi_import_function(importer, &body_symbol, &body, error));
    if (blwi_saved_function(body) != (blwi_function*)node->part.as.body || body == NULL) {
        return fail_other_recipe(error);
    }
    if (body->version == body->symbol->version) {
        const blwi_state state = state_of(importer->part->address, node, body->symbol);
        BLWI_TRY_IN(blwi_import_state(importer, &state, error), error, "body \"%.64s\"", body->text);
        return BLW_OK;
    }
    if (body->symbol->restart == NULL) {
        return blwi_fail_outdated(body, error);
    }
    size_t size = 0;
    blwi_import_skip_state(importer, &size);
    importer->job = importer->job != NULL ? importer->job : (void*)body->symbol;
    return BLW_OK;
}

static blw_result read_node(blwi_importer* importer, uint32_t index, blw_error* error) {
    blw_generator* generator = importer->part->address;
    const blwi_part* part = &generator->nodes[index].part;
    stored_node stored;
    blwi_read_array(&importer->reader, &stored, 1, sizeof stored);
    if (stored.kind != (uint32_t)part->kind || stored.child_count != part->child_count) {
        return fail_other_recipe(error);
    }
    BLWI_READ_REQUIRE(&importer->reader,
                      stored.index >= 0 && stored.index <= last_index_of(part) && stored.point <= UINT16_MAX, error,
                      "part %u is past its end", (unsigned)index);
    generator->progress[index] = (blwi_generator_progress){stored.index, (uint16_t)stored.point};
    return part->kind == BLWI_PART_BODY ? read_body(importer, &generator->nodes[index], error) : BLW_OK;
}

static blw_result read_generator(blwi_importer* importer, blw_error* error) {
    blw_generator* generator = importer->part->address;
    const uint32_t phase = blwi_read_u32(&importer->reader);
    BLWI_READ_REQUIRE(&importer->reader, phase <= BLWI_GENERATOR_FAILED, error, "its phase is wrong");
    if (blwi_read_u32(&importer->reader) != generator->node_count) {
        return fail_other_recipe(error);
    }
    BLWI_TRY(blw_generator_reset(generator, error));
    generator->phase = (blwi_generator_phase)phase;
    generator->failure = phase == BLWI_GENERATOR_FAILED ? "the generator had failed before it was saved" : NULL;
    for (uint32_t i = 0; i < generator->node_count; i++) {
        BLWI_TRY(read_node(importer, i, error));
    }
    return importer->job != NULL ? blw_generator_reset(generator, error) : BLW_OK;
}

static void restart(blwi_importer* importer) {
    const blwi_symbol* body = importer->job;
    if (body != NULL) {
        ((void (*)(blw_generator*, void*))body->restart)(importer->part->address, body->user);
    }
}

static blw_result check_idle(const blwi_symbol* part, blw_error* error) {
    return blwi_generator_check_idle(part->address, error);
}

static blwi_snapshot_subject subject_of(const blwi_symbol* part) {
    return blwi_generator_subject(part->address);
}

static const blwi_part_type generator_part = {.section = {.kind = "generator", .version = 1},
                                              .check_idle = check_idle,
                                              .write = write_generator,
                                              .snapshot = subject_of,
                                              .read = read_generator,
                                              .notify = restart};

void blw_save_add_generator(blw_save_table* table, const char* name, blw_generator* generator) {
    blwi_save_table_add(table, name,
                        (blwi_symbol){.kind = &generator_symbol, .address = generator, .part = &generator_part});
}

void blw_save_name_generator_body(blw_save_table* table, const char* name, const blw_generator_body_info* info) {
    const blw_generator_body_info given = info != NULL ? *info : (blw_generator_body_info){0};
    blwi_save_table_add(table, name,
                        (blwi_symbol){.kind = &body_symbol,
                                      .function = (blwi_function*)given.body,
                                      .version = given.version,
                                      .store = given.store,
                                      .restart = (blwi_function*)given.restart,
                                      .user = given.user});
}
