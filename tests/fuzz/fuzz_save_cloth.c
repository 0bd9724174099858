/* A save of two cloth batches: import, and then edit, step and write them. */
#include "../cloth/wardrobe.h"
#include "saves.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const size_t slots = 9;
    random_source random = {1};
    wardrobe game = wardrobe_create(NULL, slots);
    for (size_t i = 0; i < WARDROBE_BATCHES; i++) {
        CHECK(blw_cloth_reset(game.batches[i], 1, NULL, NULL) == BLW_OK);
    }
    const int frames = check_import(game.table, data, size) ? 2 : 0;
    for (int frame = 0; frame < frames; frame++) {
        (void)wardrobe_play(&game, slots, &random);
    }
    wardrobe_destroy(&game);
    return 0;
}
