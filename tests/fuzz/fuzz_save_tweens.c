/* Imports a save of tweens over a game in progress, and plays on. */
#include "../tween/stage.h"
#include "saves.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    stage* game = stage_create(NULL, NULL, 0, NULL);
    CHECK(stage_play(game));
    check_import(game->table, data, size);
    stage_exercise(game);
    stage_destroy(game);
    return 0;
}
