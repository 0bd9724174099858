/* A spring system as a part of a save. It is read in place. What speeds a step up, or finds a force, is not stored but
 * made again, so no file can make it wrong. */
#include "save/pool.h"
#include "save/state.h"
#include "verlet/system.h"

#include <float.h>
#include <string.h>

enum {
    LANES = BLWI_STORED_LANES
};

typedef struct stored_settings {
    int64_t step;
    blw_vec3 gravity;
    float damping;
    uint32_t iterations;
    uint32_t particle_count;
} stored_settings;

typedef struct stored_particle {
    blw_vec3 position, previous, force;
    float inverse_mass, free_inverse_mass, curvature;
    blwi_verlet_spring springs[BLW_VERLET_SLOTS];
} stored_particle;

typedef struct stored_block {
    uint32_t columns, has_forces;
} stored_block;

/* Its function, its user and its state follow. */
typedef struct stored_force {
    uint64_t name;
    uint32_t slot, particle, hashed_size, has_started;
} stored_force;

_Static_assert(sizeof(stored_settings) == 32 && sizeof(stored_particle) == 96 && sizeof(stored_force) == 24 &&
                   sizeof(blwi_verlet_controller) == 88,
               "version 1 of the section has these sizes");

static const blwi_symbol_kind system_symbol = {"a spring system", "blw_save_add_verlet"};
static const blwi_symbol_kind force_symbol = {"a force's function", "blw_save_name_verlet_force"};
static const blwi_symbol_kind bulk_symbol = {"a bulk force's function", "blw_save_name_verlet_force"};

static const blwi_symbol_kind* kind_of(uint32_t particle) {
    return particle != BLW_NONE ? &force_symbol : &bulk_symbol;
}

static blwi_state state_of(const blw_verlet* verlet, uint32_t slot, const blwi_symbol* function) {
    return (blwi_state){.bytes = blwi_verlet_force_state(verlet, slot),
                        .size = function->size,
                        .store = function->store,
                        .user = verlet->forces.items[slot].user};
}

static blw_result check_idle(const blwi_symbol* part, blw_error* error) {
    return blwi_verlet_check_idle(part->address, error);
}

static void write_particles(blwi_writer* writer, const blw_verlet* verlet) {
    const blwi_verlet_store* store = &verlet->store;
    unsigned char* room = blwi_write_room(writer, verlet->count, sizeof(stored_particle));
    for (uint32_t p = 0; room != NULL && p < verlet->count; p++) {
        stored_particle record = {.position = blwi_verlet_position(verlet, p),
                                  .previous = blwi_verlet_load(verlet, store->previous, p),
                                  .force = blwi_verlet_load(verlet, store->force, p),
                                  .inverse_mass = store->inverse_mass[p],
                                  .free_inverse_mass = verlet->cold[p].free_inverse_mass,
                                  .curvature = store->blocks[p / LANES].curvature[p % LANES]};
        for (int slot = 0; slot < BLW_VERLET_SLOTS; slot++) {
            record.springs[slot] = blwi_verlet_get_slot(verlet, p, slot);
        }
        memcpy(room + p * sizeof record, &record, sizeof record);
    }
    for (size_t i = 0; i < blwi_verlet_blocks_for(verlet->count); i++) {
        const stored_block record = {store->blocks[i].columns, store->blocks[i].has_forces};
        blwi_write_array(writer, &record, 1, sizeof record);
    }
}

static blw_result write_force(blwi_exporter* exporter, const blw_verlet* verlet, uint32_t slot, blw_error* error) {
    const blwi_verlet_force* force = &verlet->forces.items[slot];
    const stored_force record = {force->name, slot, force->particle, force->hashed_size, force->has_started};
    blwi_write_array(exporter->writer, &record, 1, sizeof record);
    blwi_function* function =
        force->function != NULL ? (blwi_function*)force->function : (blwi_function*)force->bulk_function;
    const blwi_symbol* symbol = NULL;
    BLWI_TRY(blwi_export_function(exporter, kind_of(force->particle), function, &symbol, error));
    BLWI_REQUIRE(symbol->size >= force->state_size && symbol->size <= verlet->force_state_size, error,
                 "\"%s\" is named with a state_size of %zu, which must be from its force's %lu to the system's %zu",
                 blwi_symbol_name(exporter->table, symbol), symbol->size, (unsigned long)force->state_size,
                 verlet->force_state_size);
    BLWI_TRY(blwi_export_user(exporter, force->user, error));
    const blwi_state state = state_of(verlet, slot, symbol);
    return blwi_export_state(exporter, &state, error);
}

/* List by list, which keeps their order with no link in the file. */
static blw_result write_forces(blwi_exporter* exporter, const blw_verlet* verlet, blw_error* error) {
    blwi_export_pool(exporter, &verlet->force_pool);
    for (uint32_t p = 0; verlet->force_pool.live > 0 && p <= verlet->count; p++) {
        uint32_t slot = p < verlet->count ? verlet->cold[p].first_force : verlet->first_bulk_force;
        for (; slot != BLW_NONE; slot = verlet->forces.items[slot].next) {
            BLWI_TRY(write_force(exporter, verlet, slot, error));
        }
    }
    return BLW_OK;
}

static blw_result write_system(blwi_exporter* exporter, blw_error* error) {
    const blw_verlet* verlet = exporter->part->address;
    const blw_verlet_settings* settings = &verlet->settings;
    const stored_settings record = {settings->step, settings->gravity, settings->damping, settings->iterations,
                                    verlet->count};
    blwi_write_array(exporter->writer, &record, 1, sizeof record);
    write_particles(exporter->writer, verlet);
    BLWI_TRY(write_forces(exporter, verlet, error));
    blwi_export_pool(exporter, &verlet->grab_pool);
    for (uint32_t slot = 0; blwi_pool_seek(&verlet->grab_pool, &slot); slot++) {
        blwi_write_array(exporter->writer, &verlet->controllers.items[slot], 1, sizeof(blwi_verlet_controller));
    }
    return BLW_OK;
}

static bool is_amount(float value) {
    return value >= 0 && blwi_verlet_check_amount(value, "", NULL) == BLW_OK;
}

/* A position or a force may be anything, since a system that has diverged is saved as it is. */
static bool is_particle(const stored_particle* record, uint32_t particle, uint32_t count) {
    bool is_valid = record->free_inverse_mass >= 0.99e-9f && record->free_inverse_mass <= 1.01e9f &&
                    (record->inverse_mass == 0 || record->inverse_mass == record->free_inverse_mass) &&
                    is_amount(record->curvature);
    for (int slot = 0; slot < BLW_VERLET_SLOTS; slot++) {
        const blwi_verlet_spring spring = record->springs[slot];
        is_valid = is_valid && spring.neighbour < count && is_amount(spring.rest_length) &&
                   is_amount(spring.stiffness) &&
                   (spring.neighbour != particle || (spring.rest_length == 0 && spring.stiffness == 0));
    }
    return is_valid;
}

static void store_particle(blw_verlet* verlet, uint32_t particle, const stored_particle* record) {
    blwi_verlet_store* store = &verlet->store;
    blwi_verlet_store_vector(verlet, store->position, particle, record->position);
    blwi_verlet_store_vector(verlet, store->previous, particle, record->previous);
    blwi_verlet_store_vector(verlet, store->force, particle, record->force);
    store->inverse_mass[particle] = record->inverse_mass;
    store->blocks[particle / LANES].curvature[particle % LANES] = record->curvature;
    verlet->cold[particle] = (blwi_verlet_cold){record->free_inverse_mass, BLW_NONE};
    for (int slot = 0; slot < BLW_VERLET_SLOTS; slot++) {
        blwi_verlet_set_slot(verlet, particle, slot, record->springs[slot]);
    }
}

/* A step reads a row before and a row after each block that has columns, so one of its particles must have both. */
static blw_result read_block(blwi_reader* reader, blw_verlet* verlet, uint32_t first, blw_error* error) {
    blwi_verlet_block* block = &verlet->store.blocks[first / LANES];
    stored_block record;
    blwi_read_array(reader, &record, 1, sizeof record);
    const uint64_t columns = record.columns;
    bool has_interior = false;
    bool is_valid = record.has_forces <= 1;
    for (uint64_t p = first; p < first + LANES; p++) {
        const bool is_interior = columns >= 3 && p > columns && p + columns + 1 < verlet->count;
        has_interior = has_interior || is_interior;
        is_valid = is_valid && (is_interior || block->curvature[p - first] == 0);
    }
    BLWI_READ_REQUIRE(reader, is_valid && (has_interior || columns == 0), error, "the sheet at particle %lu is wrong",
                      (unsigned long)first);
    block->columns = record.columns;
    block->has_forces = record.has_forces;
    return BLW_OK;
}

static blw_result read_particles(blwi_reader* reader, blw_verlet* verlet, uint32_t count, blw_error* error) {
    const unsigned char* records = blwi_read_view(reader, count, sizeof(stored_particle));
    BLWI_READ_REQUIRE(reader, count <= BLW_VERLET_MAX_PARTICLES, error, "it has too many particles");
    BLWI_TRY(blwi_verlet_reserve_particles(verlet, count > verlet->count ? count - verlet->count : 0, error));
    verlet->count = count;
    for (uint32_t p = 0; p < count; p++) {
        stored_particle record;
        memcpy(&record, records + p * sizeof record, sizeof record);
        BLWI_READ_REQUIRE(reader, is_particle(&record, p, count), error, "particle %lu has a wrong mass or spring",
                          (unsigned long)p);
        if (p % LANES == 0) {
            blwi_verlet_clear_block(verlet, p);
        }
        store_particle(verlet, p, &record);
    }
    for (uint32_t first = 0; first < count; first += LANES) {
        BLWI_TRY(read_block(reader, verlet, first, error));
    }
    return BLW_OK;
}

/* A taken slot that is not read yet has no `previous`. */
static blw_result read_force(blwi_importer* importer, blw_verlet* verlet, blw_error* error) {
    blwi_reader* reader = &importer->reader;
    stored_force record;
    blwi_read_array(reader, &record, 1, sizeof record);
    BLWI_READ_REQUIRE(reader,
                      blwi_pool_is_taken(&verlet->force_pool, record.slot) &&
                          verlet->forces.items[record.slot].previous == BLW_NONE &&
                          (record.particle < verlet->count || record.particle == BLW_NONE) && record.has_started <= 1,
                      error, "a force has a wrong slot or particle");
    const blwi_saved_name* name = NULL;
    BLWI_TRY(blwi_import_function(importer, kind_of(record.particle), &name, error));
    BLWI_READ_REQUIRE(reader, name != NULL, error, "a force has no function");
    const blwi_symbol* symbol = name->symbol;
    if (name->version != symbol->version) {
        return BLWI_FAIL(error, BLW_ERROR_UNSUPPORTED,
                         "force \"%s\" was saved at version %lu and is at version %lu now", name->text,
                         (unsigned long)name->version, (unsigned long)symbol->version);
    }
    if (symbol->size > verlet->force_state_size) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "\"%s\" has a state_size of %zu, and force_state_size is %zu",
                         name->text, symbol->size, verlet->force_state_size);
    }
    BLWI_READ_REQUIRE(reader, record.hashed_size <= symbol->size, error, "a force hashes more than its state");
    const bool is_bulk = record.particle == BLW_NONE;
    blwi_verlet_force* force = &verlet->forces.items[record.slot];
    *force = (blwi_verlet_force){.name = record.name,
                                 .particle = record.particle,
                                 .hashed_size = record.hashed_size,
                                 .has_started = record.has_started,
                                 .function = is_bulk ? NULL : (blw_verlet_force_function*)symbol->function,
                                 .bulk_function = is_bulk ? (blw_verlet_bulk_function*)symbol->function : NULL,
                                 .state_size = (uint32_t)symbol->size};
    blwi_verlet_list_force(verlet, record.slot);
    BLWI_TRY(blwi_import_user(importer, &force->user, error));
    const blwi_state state = state_of(verlet, record.slot, symbol);
    if (state.bytes != NULL) {
        memset(state.bytes, 0, verlet->force_state_size);
    }
    return blwi_import_state(importer, &state, error);
}

/* The index is empty from here until the commit, or the restore. The importer's job says so. */
static blw_result read_forces(blwi_importer* importer, blw_verlet* verlet, blw_error* error) {
    blwi_pool* pool = &verlet->force_pool;
    const uint32_t slots = blwi_import_pool_slots(importer);
    if (slots > pool->capacity && !blwi_verlet_reserve_forces(verlet, slots)) {
        return BLWI_FAIL_MEMORY(error, "the forces");
    }
    blwi_verlet_clear_force_index(verlet);
    importer->job = verlet;
    BLWI_TRY(blwi_import_pool(importer, pool, error));
    verlet->first_bulk_force = BLW_NONE;
    for (uint32_t slot = 0; blwi_pool_seek(pool, &slot); slot++) {
        verlet->forces.items[slot].previous = BLW_NONE;
    }
    for (uint32_t i = 0; i < pool->live; i++) {
        BLWI_TRY(read_force(importer, verlet, error));
    }
    return BLW_OK;
}

static bool is_controller(const blwi_verlet_controller* controller, uint32_t count) {
    const blw_verlet_gains* gains = &controller->gains;
    const blw_vec3 target = {controller->target[0], controller->target[1], controller->target[2]};
    bool is_valid = controller->particle < count && controller->has_started <= 1 && is_amount(gains->proportional) &&
                    is_amount(gains->integral) && is_amount(gains->derivative) && is_amount(gains->integral_limit) &&
                    is_amount(gains->force_limit) && blwi_verlet_check_vector(target, "", NULL) == BLW_OK;
    for (size_t axis = 0; axis < 3; axis++) {
        is_valid = is_valid && fabs(controller->summed_error[axis]) <= gains->integral_limit &&
                   fabs(controller->previous_error[axis]) <= 2.0 * FLT_MAX;
    }
    return is_valid;
}

static blw_result read_grabs(blwi_importer* importer, blw_verlet* verlet, blw_error* error) {
    const uint32_t slots = blwi_import_pool_slots(importer);
    if (slots > verlet->grab_pool.capacity && !blwi_verlet_reserve_grabs(verlet, slots)) {
        return BLWI_FAIL_MEMORY(error, "the grabs");
    }
    BLWI_TRY(blwi_import_pool(importer, &verlet->grab_pool, error));
    for (uint32_t slot = 0; blwi_pool_seek(&verlet->grab_pool, &slot); slot++) {
        blwi_verlet_controller* controller = &verlet->controllers.items[slot];
        blwi_read_array(&importer->reader, controller, 1, sizeof *controller);
        BLWI_READ_REQUIRE(&importer->reader, is_controller(controller, verlet->count), error, "a grab is wrong");
    }
    return BLW_OK;
}

static blw_result read_system(blwi_importer* importer, blw_error* error) {
    blw_verlet* verlet = importer->part->address;
    stored_settings record;
    blwi_read_array(&importer->reader, &record, 1, sizeof record);
    BLWI_TRY(blwi_reader_check(&importer->reader, error));
    const blw_verlet_settings settings = {record.step, record.gravity, record.damping, record.iterations};
    BLWI_TRY(blwi_verlet_read_settings(&settings, &verlet->settings, error));
    BLWI_TRY(read_particles(&importer->reader, verlet, record.particle_count, error));
    BLWI_TRY(read_forces(importer, verlet, error));
    return read_grabs(importer, verlet, error);
}

static blwi_snapshot_subject subject_of(const blwi_symbol* part) {
    return blwi_verlet_import_subject(part->address);
}

static void discard(blwi_importer* importer) {
    if (importer->job == NULL) {
        blwi_verlet_clear_force_index(importer->part->address);
    }
}

static void commit(blwi_importer* importer) {
    blwi_verlet_index_forces(importer->part->address);
}

static const blwi_part_type system_part = {.section = {.kind = "verlet", .version = 1},
                                           .check_idle = check_idle,
                                           .write = write_system,
                                           .snapshot = subject_of,
                                           .read = read_system,
                                           .discard = discard,
                                           .commit = commit};

void blw_save_add_verlet(blw_save_table* table, const char* name, blw_verlet* verlet) {
    blwi_save_table_add(table, name, (blwi_symbol){.kind = &system_symbol, .address = verlet, .part = &system_part});
}

void blw_save_name_verlet_force(blw_save_table* table, const char* name, const blw_verlet_force_info* info) {
    if (info == NULL || (info->function != NULL) == (info->bulk_function != NULL)) {
        blwi_save_table_refuse(table, name, "give exactly one of function and bulk_function");
        return;
    }
    const bool is_bulk = info->function == NULL;
    blwi_save_table_add(
        table, name,
        (blwi_symbol){.kind = is_bulk ? &bulk_symbol : &force_symbol,
                      .function = is_bulk ? (blwi_function*)info->bulk_function : (blwi_function*)info->function,
                      .version = info->version,
                      .size = info->state_size,
                      .store = info->store});
}
