/* The bytes of a file with every kind of object, which must then load, and be written again as they were. */
#include "scenarios.h"

#include <string.h>

enum {
    JOINTS = 3,
    ITEMS = 9
};

typedef struct objects {
    blw_timeline* timeline;
    blw_curve* curve;
    blw_skeleton* skeleton;
    blw_skin* skin;
    blw_pose_clips* exact;
    blw_pose_clips* compressed;
    blw_sprites* sprites;
    blw_sheet* sheet;
    blw_cloth_shape* cloth;
} objects;

static void create_timeline(trial* self, objects* made) {
    static const struct {
        blw_track_desc desc;
        float low;
    } tracks[] = {{{.name = "hip/translation", .type = BLW_TYPE_VEC3}, -1},
                  {{.name = "knee/rotation", .type = BLW_TYPE_QUAT}, 0.2F},
                  {{.name = "foot/scale", .type = BLW_TYPE_VEC3}, 0.8F},
                  {{.name = "blink", .type = BLW_TYPE_FLOAT}, 0}};
    blw_timeline_builder* builder = blw_timeline_builder_create(&self->context);
    const blw_clip clip = blw_add_clip(builder, "walk");
    for (size_t i = 0; i < sizeof tracks / sizeof tracks[0]; i++) {
        draw_keys(self, blw_key_track(builder, clip, blw_add_track(builder, &tracks[i].desc)), 5, tracks[i].low, 1.2F);
    }
    blw_set_clip_length(builder, blw_add_clip(builder, "wait"), blw_frames(1000, 1));
    blw_add_event(builder, clip + 1, blw_frames(999, 1), 7);
    must(self, blw_timeline_bake(builder, &made->timeline, &self->error));
    blw_timeline_builder_destroy(builder);
}

static void create_character(trial* self, objects* made) {
    const blw_skeleton_desc skeleton = {.joint_count = JOINTS,
                                        .parents = (const blw_joint[]){BLW_NONE, 0, 1},
                                        .names = (const char* const[]){"hip", "knee", "foot"}};
    must(self, blw_skeleton_create(&self->context, &skeleton, &made->skeleton, &self->error));
    float inverse_bind[12];
    draw_floats(self, inverse_bind, sizeof inverse_bind / sizeof inverse_bind[0], -1, 1);
    const blw_skin_desc skin = {
        .skeleton = made->skeleton, .joint_count = 1, .joints = &(blw_joint){2}, .inverse_binds = inverse_bind};
    must(self, blw_skin_create(&self->context, &skin, &made->skin, &self->error));
    blw_pose_clips_desc clips = {.skeleton = made->skeleton, .timeline = made->timeline};
    must(self, blw_pose_clips_create(&self->context, &clips, &made->exact, &self->error));
    clips.tolerance = 0.001F;
    must(self, blw_pose_clips_create(&self->context, &clips, &made->compressed, &self->error));
}

static void create_sprites(trial* self, objects* made) {
    const blw_time durations[] = {blw_frames(1, 12), blw_frames(5, 12), blw_frames(100, 1)};
    const blw_sprite_clip_desc clip = {
        .name = "spin", .frame_count = 3, .durations = durations, .direction = BLW_SPRITE_PING_PONG, .repeat = 2};
    blw_sprite_builder* builder = blw_sprite_builder_create(&self->context);
    blw_add_sprite_event(builder, blw_add_sprite_clip(builder, &clip), 1, 9);
    must(self, blw_sprites_bake(builder, &made->sprites, &self->error));
    blw_sprite_builder_destroy(builder);
    const blw_sheet_frame frame = {
        .name = "spin 0", .image = "spin.png", .x = -3, .width = 16, .height = 9, .rotated = true};
    const blw_sheet_slice_desc slice = {.name = "hit", .keys = &(blw_sheet_slice){.width = 4}, .key_count = 1};
    const blw_sheet_desc sheet = {.frames = &frame, .frame_count = 1, .slices = &slice, .slice_count = 1};
    must(self, blw_sheet_create(&self->context, &sheet, &made->sheet, &self->error));
}

static objects create_objects(trial* self) {
    objects made = {0};
    create_timeline(self, &made);
    create_character(self, &made);
    create_sprites(self, &made);
    const blw_curve_desc curve = {.easing = &blw_ease_bounce_out};
    must(self, blw_curve_create(&self->context, &curve, &made.curve, &self->error));
    const blw_cloth_rope rope = {.vertex_count = 5, .along = {0.1F, 0.03F, 0}};
    const blw_cloth_shape_desc cloth = {.rope = &rope, .pins = &(uint32_t){0}, .pin_count = 1};
    must(self, blw_cloth_shape_create(&self->context, &cloth, &made.cloth, &self->error));
    return made;
}

static objects load_objects(trial* self, const void* bytes, size_t size) {
    const blw_context* context = &self->context;
    blw_error* error = &self->error;
    objects made = {0};
    blw_baked file;
    must(self, blw_baked_open(bytes, size, &file, error));
    must(self, blw_timeline_load(context, &file, NULL, &made.timeline, error));
    must(self, blw_curve_load(context, &file, NULL, &made.curve, error));
    must(self, blw_skeleton_load(context, &file, NULL, &made.skeleton, error));
    must(self, blw_skin_load(context, &file, NULL, made.skeleton, &made.skin, error));
    must(self, blw_pose_clips_load(context, &file, "exact", made.skeleton, &made.exact, error));
    must(self, blw_pose_clips_load(context, &file, "compressed", made.skeleton, &made.compressed, error));
    must(self, blw_sprites_load(context, &file, NULL, &made.sprites, error));
    must(self, blw_sheet_load(context, &file, NULL, &made.sheet, error));
    must(self, blw_cloth_shape_load(context, &file, NULL, &made.cloth, error));
    return made;
}

/* The bytes are to be freed. */
static void* write_and_destroy(trial* self, objects made, size_t* size) {
    const blw_baked_item items[ITEMS] = {
        blw_timeline_item(NULL, made.timeline),   blw_curve_item("bounce", made.curve),
        blw_skeleton_item(NULL, made.skeleton),   blw_skin_item(NULL, made.skin),
        blw_pose_clips_item("exact", made.exact), blw_pose_clips_item("compressed", made.compressed),
        blw_sprites_item(NULL, made.sprites),     blw_sheet_item(NULL, made.sheet),
        blw_cloth_shape_item(NULL, made.cloth)};
    must(self, blw_baked_write(items, ITEMS, NULL, 0, size, &self->error));
    void* bytes = malloc(*size);
    must(self, blw_baked_write(items, ITEMS, bytes, *size, size, &self->error));
    blw_cloth_shape_destroy(made.cloth);
    blw_sheet_destroy(made.sheet);
    blw_sprites_destroy(made.sprites);
    blw_pose_clips_destroy(made.compressed);
    blw_pose_clips_destroy(made.exact);
    blw_skin_destroy(made.skin);
    blw_skeleton_destroy(made.skeleton);
    blw_curve_destroy(made.curve);
    blw_timeline_destroy(made.timeline);
    return bytes;
}

void run_baked(trial* self) {
    size_t sizes[2] = {0};
    void* first = write_and_destroy(self, create_objects(self), &sizes[0]);
    void* second = write_and_destroy(self, load_objects(self, first, sizes[0]), &sizes[1]);
    record(self, first, sizes[0]);
    if (sizes[0] != sizes[1] || memcmp(first, second, sizes[0]) != 0) {
        fputs("the objects that were loaded are written as other bytes\n", stderr);
        exit(EXIT_FAILURE);
    }
    free(first);
    free(second);
}
