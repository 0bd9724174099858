/* A menu slides in while the game is paused. Each clock has its own pool and driver, so pausing one leaves the other
 * running. */
#include <billow/billow.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct layer {
    blw_tween_pool* tweens;
    blw_driver* driver;
} layer;

typedef struct menu {
    float x;
    float opacity;
    bool takes_input;
} menu;

static blw_error error;

static void check(blw_result result) {
    if (result != BLW_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static layer layer_create(void) {
    layer made;
    check(blw_tween_pool_create(NULL, NULL, &made.tweens, &error));
    check(blw_driver_create(NULL, NULL, &made.driver, &error));
    return made;
}

static void layer_destroy(layer made) {
    blw_driver_destroy(made.driver);
    blw_tween_pool_destroy(made.tweens);
}

static void enable_input(blw_tween_pool* pool, blw_tween sequence, void* user) {
    (void)pool;
    (void)sequence;
    ((menu*)user)->takes_input = true;
}

/* Slide in, fade in along the way, and then take input. */
static void open_menu(layer ui, menu* panel) {
    const blw_tween_desc slide = {.target = {blw_address(&panel->x), .to = &(float){40}},
                                  .duration = blw_seconds(0.4),
                                  .easing = &blw_ease_back_out};
    const blw_tween_desc fade = {.target = {blw_address(&panel->opacity), .to = &(float){1}},
                                 .duration = blw_seconds(0.2)};
    blw_sequence opening;
    check(blw_sequence_create(ui.tweens, &(blw_sequence_desc){.auto_release = true}, &opening, &error));
    check(blw_sequence_add_tween(ui.tweens, opening, &slide, blw_place_at(0), &error));
    check(blw_sequence_add_tween(ui.tweens, opening, &fade, blw_place_with(blw_seconds(0.1)), &error));
    check(blw_sequence_add_marker(ui.tweens, opening, enable_input, panel, blw_place_at_end(0), &error));
    check(blw_tween_play(ui.tweens, opening, &error));
    if (blw_driver_track(ui.driver, blw_tween_player(ui.tweens, opening), &error).type == NULL) {
        check(error.code);
    }
}

/* The game moves in the clock's fixed steps, and the menu in real time. */
static void run_frame(blw_clock* clock, layer game, layer ui, blw_time real_elapsed) {
    blw_clock_frame frame;
    check(blw_clock_advance(clock, real_elapsed, &frame, &error));
    for (uint32_t i = 0; i < frame.steps; i++) {
        check(blw_driver_step(game.driver, frame.step, &error));
    }
    check(blw_driver_step(ui.driver, real_elapsed, &error));
}

int main(void) {
    blw_clock* clock;
    check(blw_clock_create(NULL, NULL, &clock, &error));
    const layer game = layer_create();
    const layer ui = layer_create();

    float lift = 0;
    const blw_tween_desc rise = {
        .target = {blw_address(&lift), .to = &(float){10}}, .duration = blw_seconds(1), .auto_release = true};
    check(blw_tween_start(game.tweens, game.driver, &rise, NULL, &error));

    menu panel = {.x = -200};
    for (int frame = 1; frame <= 14; frame++) {
        if (frame == 6) {
            blw_clock_set_paused(clock, true);
            open_menu(ui, &panel);
        }
        run_frame(clock, game, ui, blw_milliseconds(50));
        printf("%s lift %4.1f, menu at %6.1f with opacity %.2f\n",
               blw_clock_is_paused(clock) ? "paused: " : "playing:", (double)lift, (double)panel.x,
               (double)panel.opacity);
    }

    layer_destroy(ui);
    layer_destroy(game);
    blw_clock_destroy(clock);
    return lift == 2.5f && panel.x == 40 && panel.takes_input ? EXIT_SUCCESS : EXIT_FAILURE;
}
