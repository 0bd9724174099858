#include "rig.h"

#include <stdlib.h>

typedef struct wind_state {
    uint32_t steps;
    const float* strength;
} wind_state;

static bool wind(void* state, const blw_verlet_bulk_input* input) {
    wind_state* my = state;
    my->steps++;
    for (size_t i = 0; i < input->count; i++) {
        input->force[0][i] += *my->strength;
    }
    return true;
}

static bool store_wind(blw_archive* archive, void* state, void* user) {
    wind_state* my = state;
    (void)user;
    BLW_STORE(archive, my->steps);
    BLW_STORE_POINTER(archive, my->strength);
    return my->strength != NULL && (uintptr_t)my->strength % sizeof(float) == 0;
}

/* A forged file chooses the user, so it is compared and not followed. */
static bool lift(void* state, const blw_verlet_force_input* input, blw_vec3* force) {
    int32_t* calls = state;
    force->y = input->user != NULL ? 2.0f : 0.0f;
    return *calls > 0 && --*calls >= 0;
}

rig* rig_create(const blw_context* context) {
    rig* self = calloc(1, sizeof *self);
    if (self == NULL || blw_verlet_create(context, NULL, &self->verlet, NULL) != BLW_OK) {
        abort();
    }
    self->table = blw_save_table_create(context);
    blw_save_add_verlet(self->table, "springs", self->verlet);
    blw_save_add_memory(self->table, "grabs", self->grabs, sizeof self->grabs, NULL);
    blw_save_add_memory(self->table, "gusts", self->gusts, sizeof self->gusts, NULL);
    blw_save_name_verlet_force(self->table, "lift", &(blw_verlet_force_info){lift, .state_size = sizeof(int32_t)});
    blw_save_name_verlet_force(
        self->table, "wind",
        &(blw_verlet_force_info){
            .bulk_function = wind, .state_size = sizeof(wind_state), .version = 2, .store = store_wind});
    return self;
}

void rig_destroy(rig* self) {
    blw_save_table_destroy(self->table);
    blw_verlet_destroy(self->verlet);
    free(self);
}

void rig_set_wind(rig* self) {
    const wind_state state = {0, &self->gusts[1]};
    const blw_verlet_force_desc desc = {"wind", .bulk_function = wind, .state = &state, .state_size = sizeof state,
                                        .hashed_size = sizeof state.steps};
    (void)blw_verlet_set_force(self->verlet, &desc, NULL);
}

void rig_set_lift(rig* self, uint32_t particle, const char* name, int32_t calls) {
    const blw_verlet_force_desc desc = {name, lift, particle, NULL, &calls, sizeof calls, sizeof calls, self->gusts};
    (void)blw_verlet_set_force(self->verlet, &desc, NULL);
}

/* A call may be refused, as where there is no such particle, spring or grab. */
static void edit(rig* self, random_source* random) {
    blw_verlet* verlet = self->verlet;
    const uint32_t a = random_below(random, blw_verlet_particle_count(verlet) + 1);
    const uint32_t b = random_below(random, blw_verlet_particle_count(verlet) + 1);
    const blw_vec3 point = {random_float(random, -1, 1), 0.1f * (float)b, 0.5f};
    const char* const name = b % 2 == 0 ? "left" : "right";
    blw_verlet_grab* grab = &self->grabs[b % RIG_GRABS];
    const blw_verlet_sheet_desc sheet = {
        .columns = 3 + b % 3, .rows = 3, .spacing = 0.5f, .mass = 1, .stiffness = 40, .curvature = 9};
    switch (random_below(random, 14)) {
    case 0:
        (void)blw_verlet_add_sheet(verlet, &sheet, NULL, NULL);
        break;
    case 1:
        (void)blw_verlet_add_particle(verlet, &(blw_verlet_particle_desc){point, point, 2, b % 3 == 0}, NULL, NULL);
        break;
    case 2:
        (void)blw_verlet_link(
            verlet, &(blw_verlet_spring_desc){.owner = a, .neighbour = b, .stiffness = 7, .one_way = a % 2 == 0}, NULL);
        break;
    case 3:
        (void)blw_verlet_unlink(verlet, a, a + 1, NULL);
        break;
    case 4:
        (void)(b % 2 == 0 ? blw_verlet_pin(verlet, a, NULL) : blw_verlet_unpin(verlet, a, NULL));
        break;
    case 5:
        (void)blw_verlet_release_grab(verlet, *grab, NULL);
        (void)blw_verlet_grab_particle(verlet, a, NULL, grab, NULL);
        break;
    case 6:
        (void)blw_verlet_move_grab(verlet, *grab, point, NULL);
        break;
    case 7:
        self->gusts[1] = point.x;
        rig_set_wind(self);
        break;
    case 8:
        (void)blw_verlet_remove_force(verlet, a % 3, name, NULL);
        break;
    case 9:
        (void)blw_verlet_push(verlet, a, point, NULL);
        break;
    default:
        rig_set_lift(self, a % 3, name, (int32_t)b);
    }
}

void rig_play(rig* self, random_source* random) {
    if (blw_verlet_step(self->verlet, NULL) != BLW_OK) {
        abort();
    }
    edit(self, random);
}
