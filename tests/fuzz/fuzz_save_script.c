/* A save of a scheduler with its playbacks, a generator, a clock and the host's memory: import, and then play. */
#include "../save/script.h"
#include "saves.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    /* Smaller than the game that the seeds are from, so that its pools must grow. */
    script* game = script_create((script_desc){.seed = 1, .capacity = 24});
    for (int frame = 0; frame < 3; frame++) {
        script_frame(game);
    }
    const int frames = check_import(game->table, data, size) ? 24 : 2;
    for (int frame = 0; frame < frames; frame++) {
        script_frame(game);
    }
    /* Whatever it has come to must be fit to save. */
    check_round_trip(game->table);
    (void)script_hash(game);
    script_destroy(game);
    return 0;
}
