/* A save of two cloth batches: import, and then edit, step and write them. */
#include "../cloth/wardrobe.h"
#include "saves.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const size_t slots = 9;
    random_source random = {1};
    wardrobe game = wardrobe_create(NULL, slots);
    (void)wardrobe_play(&game, slots, &random);
    const int frames = check_import(game.table, data, size) ? 6 : 1;
    for (int frame = 0; frame < frames; frame++) {
        (void)wardrobe_play(&game, slots, &random);
    }
    wardrobe_destroy(&game);
    return 0;
}
