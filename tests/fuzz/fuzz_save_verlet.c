/* A save of a spring system with forces and grabs: import, and then step and edit it. */
#include "../verlet/rig.h"
#include "saves.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    random_source random = {4};
    rig* game = rig_create(NULL);
    for (int frame = 0; frame < 8; frame++) {
        rig_play(game, &random);
    }
    const int frames = check_import(game->table, data, size) ? 30 : 4;
    for (int frame = 0; frame < frames; frame++) {
        rig_play(game, &random);
    }
    check_round_trip(game->table);
    (void)blw_verlet_peak_strain(game->verlet);
    rig_destroy(game);
    return 0;
}
