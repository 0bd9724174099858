/* A menu with a hover that reverses, a cursor on a spring, a shake for a locked entry, and a toast that fades in and
 * out. The input is scripted. */
#include <billow/billow.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    ENTRIES = 3,
    LOCKED_ENTRY = 2,
    MENU = 1 /* The owner of all its tweens. */
};

typedef struct menu {
    float glows[ENTRIES];
    blw_vec2 cursor;
    float x;
    float toast_opacity;
    blw_tween hovers[ENTRIES];
    blw_tween follow;
} menu;

static blw_tween_pool* pool;
static blw_driver* driver;
static blw_error error;

static void check(blw_result result) {
    if (result != BLW_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static void open_menu(menu* my) {
    for (int i = 0; i < ENTRIES; i++) {
        const blw_tween_desc hover = {.target = {blw_address(&my->glows[i]), .to = &(float){1}},
                                      .duration = blw_seconds(0.4),
                                      .easing = &blw_ease_out,
                                      .owner = MENU};
        check(blw_tween_create(pool, &hover, &my->hovers[i], &error));
    }
    const blw_tween_desc follow = {.target = {blw_address(&my->cursor), BLW_TYPE_VEC2, .to = &my->cursor},
                                   .motion = BLW_MOTION_SPRING,
                                   .frequency = 3,
                                   .damping = 0.7f,
                                   .owner = MENU};
    check(blw_tween_start(pool, driver, &follow, &my->follow, &error));
}

/* Each frame. Saying the same again changes nothing. */
static void point_at(menu* my, blw_vec2 pointer, int hovered) {
    check(blw_tween_retarget(pool, driver, my->follow, &pointer, &error));
    for (int i = 0; i < ENTRIES; i++) {
        check(blw_tween_set_reversed(pool, driver, my->hovers[i], i != hovered, &error));
    }
}

static void refuse(menu* my) {
    const blw_tween_desc shake = {.target = {blw_address(&my->x), .to = &(float){12}},
                                  .motion = BLW_MOTION_SHAKE,
                                  .frequency = 25,
                                  .duration = blw_seconds(0.4),
                                  .owner = MENU,
                                  .auto_release = true};
    check(blw_tween_start(pool, driver, &shake, NULL, &error));

    blw_tween_desc fade = {.target = {blw_address(&my->toast_opacity), .to = &(float){1}},
                           .duration = blw_seconds(0.25),
                           .claim_on_begin = true,
                           .owner = MENU,
                           .auto_release = true};
    check(blw_tween_start(pool, driver, &fade, NULL, &error));
    fade.target.to = &(float){0};
    fade.delay = blw_seconds(2);
    check(blw_tween_start(pool, driver, &fade, NULL, &error));
}

int main(void) {
    check(blw_tween_pool_create(NULL, NULL, &pool, &error));
    check(blw_driver_create(NULL, NULL, &driver, &error));
    menu my = {.x = 100};
    open_menu(&my);

    bool toast_showed = false;
    for (int frame = 0; frame < 210; frame++) {
        /* The pointer slides down the entries, which are 40 high, and clicks the last. */
        const int y = frame < 50 ? 2 * frame : 100;
        point_at(&my, (blw_vec2){20, (float)y}, y / 40);
        if (frame == 55 && y / 40 == LOCKED_ENTRY) {
            refuse(&my);
        }
        check(blw_driver_step(driver, blw_frames(1, 60), &error));
        toast_showed = toast_showed || my.toast_opacity == 1;
        if (frame % 10 == 0) {
            printf("glows %.2f %.2f %.2f  cursor %5.1f  menu at %5.1f  toast %.2f\n", (double)my.glows[0],
                   (double)my.glows[1], (double)my.glows[2], (double)my.cursor.y, (double)my.x,
                   (double)my.toast_opacity);
        }
    }

    blw_tween_release_owner(pool, MENU);
    const bool is_at_rest =
        my.glows[0] == 0 && my.glows[2] == 1 && my.cursor.y == 100 && my.x == 100 && my.toast_opacity == 0;
    blw_driver_destroy(driver);
    blw_tween_pool_destroy(pool);
    return is_at_rest && toast_showed ? EXIT_SUCCESS : EXIT_FAILURE;
}
