/* A spring system in a save, which random play changes in every way. The fuzzer has it too, so it needs no test
 * library. */
#ifndef TESTS_VERLET_RIG_H
#define TESTS_VERLET_RIG_H

#include "billow/verlet_forces.h"
#include "scenes/random.h"

enum {
    RIG_GRABS = 3
};

typedef struct rig {
    blw_verlet* verlet;
    blw_save_table* table;

    /* These are saved as the host's memory. */
    blw_verlet_grab grabs[RIG_GRABS];
    float gusts[2];
} rig;

/* It is empty, with the default settings. */
rig* rig_create(const blw_context* context);
void rig_destroy(rig* self);

/* A bulk force "wind" along x, of gusts[1] newtons. Its state points there. */
void rig_set_wind(rig* self);

/* A force along y, of 2 newtons, which ends after so many calls. Its user is `gusts`. */
void rig_set_lift(rig* self, uint32_t particle, const char* name, int32_t calls);

/* Steps, and then makes one random change. */
void rig_play(rig* self, random_source* random);

#endif
