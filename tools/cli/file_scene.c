#include "cli/file_scene.h"

#include "cli/mesh_view.h"
#include "cli/model.h"
#include "cli/node_view.h"
#include "cli/sheet_view.h"
#include "cli/text.h"
#include "scenes/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    DEFAULT_ENTITIES = 10000,
    DEFAULT_CHARACTERS = 1000,
    DEFAULT_BYTES = 256 << 20 /* Unless a number of entities is asked for, the outputs stay within this. */
};

/* In pixels. */
enum {
    CELL_GAP = 4,
    LABEL_HEIGHT = 14,
    CAPTION_HEIGHT = 24
};

static const uint32_t cell_colours[] = {0x5CADFF, 0x4DD9CC, 0x8CDB66, 0xFAD154, 0xFF9452, 0xFF6B80, 0xC792F5};

static size_t matrix_count_of(const loaded_file* file, const blw_skin* skin) {
    return skin != NULL ? blw_skin_joint_count(skin) : file_node_count(file);
}

/* A file with a skin, or with baked pose clips, goes through the pose pipeline. That leaves only its morph weights to
 * the timeline. */
static status list_outputs(file_scene* self) {
    const loaded_file* file = self->file;
    const bool has_baked_poses = file->asset == NULL && file->scratch != NULL;
    const uint32_t skins = file->skin_count == 0 && has_baked_poses ? 1 : file->skin_count;
    self->skins = calloc((size_t)skins + 1, sizeof *self->skins);
    self->tracks = calloc((size_t)file_track_count(file) + 1, sizeof *self->tracks);
    if (self->skins == NULL || self->tracks == NULL) {
        return OUT_OF_MEMORY();
    }
    for (uint32_t i = 0; i < skins; i++) {
        blw_skin* skin = NULL;
        TRY(file->skin_count > 0 ? file_create_skin(file, i, &skin) : STATUS_OK);
        self->skins[self->skin_count++].skin = skin;
        self->bytes_per_entity += matrix_count_of(file, skin) * sizeof(float[MATRIX_FLOATS]);
    }
    for (blw_track track = 0; track < file_track_count(file); track++) {
        const file_track info = file_track_at(file, track);
        if (skins == 0 || info.type == BLW_TYPE_FLOAT_ARRAY) {
            self->tracks[self->track_count++].track = track;
            self->bytes_per_entity += info.width * sizeof(float);
        }
    }
    return self->bytes_per_entity > 0 ? STATUS_OK : BAD_INPUT("%s: its clips move nothing", file->path);
}

static void place_outputs(file_scene* self) {
    float* next = self->values;
    for (size_t i = 0; i < self->skin_count; i++) {
        self->skins[i].data = next;
        next += self->batch.count * matrix_count_of(self->file, self->skins[i].skin) * MATRIX_FLOATS;
    }
    for (size_t i = 0; i < self->track_count; i++) {
        self->tracks[i].data = next;
        next += self->batch.count * file_track_at(self->file, self->tracks[i].track).width;
    }
}

static status add_entities(file_scene* self, size_t count) {
    const size_t bytes_each = self->bytes_per_entity;
    if (count == 0) {
        const size_t usual = self->skin_count > 0 ? DEFAULT_CHARACTERS : DEFAULT_ENTITIES;
        count = bytes_each <= DEFAULT_BYTES / usual ? usual : DEFAULT_BYTES / bytes_each + 1;
    }
    /* The system may promise memory that it lacks, and kill the process once that is written to. */
    const double bytes = (double)count * (double)bytes_each;
    if (bytes > (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / 2) {
        return BAD_INPUT("%zu entities need %.1f GB, which is over half of this computer's memory", count, bytes / 1e9);
    }
    self->started = calloc(count, sizeof *self->started);
    self->clips = calloc(count, sizeof *self->clips);
    self->values = calloc(count, bytes_each);
    if (self->started == NULL || self->clips == NULL || self->values == NULL) {
        return OUT_OF_MEMORY();
    }
    const blw_sprites* sprites = self->file->sprites;
    random_source random = {1};
    for (size_t i = 0; i < count; i++) {
        self->clips[i] = (blw_clip)(i % file_clip_count(self->file));
        const bool ends = sprites != NULL && blw_sprites_clip_info(sprites, self->clips[i]).repeat > 0;
        self->started[i] = -random_between(&random, 0, ends ? 0 : blw_seconds(30 * 24 * 3600));
    }
    self->batch = (blw_batch){.count = count, .started = self->started, .clips = self->clips};
    self->batch.wrap = sprites != NULL ? BLW_OWN_WRAP : BLW_LOOP;
    place_outputs(self);
    return STATUS_OK;
}

static void destroy(void* scene) {
    file_scene* self = scene;
    for (size_t i = 0; i < self->skin_count; i++) {
        blw_skin_destroy((blw_skin*)self->skins[i].skin);
    }
    mesh_view_destroy(self->meshes);
    node_view_destroy(self->nodes);
    images_free(&self->decoded);
    free(self->skins);
    free(self->tracks);
    free(self->values);
    free(self->clips);
    free(self->started);
    free(self);
}

/* The fewer the entities, the larger their cells. */
static void lay_out_cells(file_scene* self) {
    self->cell_count = self->batch.count < MAX_CELLS ? self->batch.count : MAX_CELLS;
    const int rows = self->cell_count > 3 ? 2 : 1;
    const int columns = ((int)self->cell_count + rows - 1) / rows;
    self->cell_columns = (size_t)columns;
    self->cell_width = (CANVAS_WIDTH - CELL_GAP) / columns - CELL_GAP;
    self->cell_height = (CANVAS_HEIGHT - CAPTION_HEIGHT) / rows - CELL_GAP - LABEL_HEIGHT;
}

static status create_view(file_scene* self) {
    lay_out_cells(self);
    TRY(images_decode(self->file, &self->decoded));
    if (file_has_meshes(self->file)) {
        return mesh_view_create(self, &self->meshes);
    }
    return self->file->sprites == NULL ? node_view_create(self, &self->nodes) : STATUS_OK;
}

static status prepare(file_scene* self, loaded_file* file, size_t entities, bool recorded) {
    if (file_clip_count(file) == 0) {
        return BAD_INPUT("%s has no clip to play", file->path);
    }
    if ((recorded && file_node_count(file) > 0) || file->skin_count > 0) {
        TRY(file_bake_poses(file));
    }
    if (file->sprites != NULL) {
        self->bytes_per_entity = sizeof(uint32_t);
    } else {
        TRY(list_outputs(self));
    }
    TRY(add_entities(self, entities));
    return recorded ? create_view(self) : STATUS_OK;
}

status file_scene_create(loaded_file* file, size_t entities, bool recorded, file_scene** scene) {
    file_scene* self = calloc(1, sizeof *self);
    if (self == NULL) {
        return OUT_OF_MEMORY();
    }
    self->file = file;
    const status result = prepare(self, file, entities, recorded);
    if (result == STATUS_OK) {
        *scene = self;
    } else {
        destroy(self);
    }
    return result;
}

static blw_result step(void* scene, blw_error* error) {
    file_scene* self = scene;
    self->batch.now += SCENE_STEP;
    if (self->file->sprites != NULL) {
        return blw_sprites_sample(self->file->sprites, &self->batch, self->values, 0, error);
    }
    blw_result result = BLW_OK;
    if (self->skin_count > 0) {
        result = file_animate(self->file, &self->batch, self->skins, self->skin_count, error);
    }
    if (result == BLW_OK && self->track_count > 0) {
        result = blw_timeline_sample(self->file->timeline, &self->batch, self->tracks, self->track_count, error);
    }
    return result;
}

static uint64_t hash(const void* scene) {
    const file_scene* self = scene;
    return blw_hash(0, self->values, self->batch.count * self->bytes_per_entity);
}

static void draw_cell(const file_scene* self, size_t cell, canvas* target) {
    const int left = CELL_GAP + (int)(cell % self->cell_columns) * (self->cell_width + CELL_GAP);
    const int top = CELL_GAP + (int)(cell / self->cell_columns) * (self->cell_height + CELL_GAP + LABEL_HEIGHT);
    const blw_vec2 corner = {(float)left, (float)top};
    const blw_vec2 end = {(float)(left + self->cell_width), (float)(top + self->cell_height)};
    target->polygon(target, (blw_vec2[]){corner, {end.x, corner.y}, end, {corner.x, end.y}}, 4, CELL_COLOUR);

    const blw_clip clip = self->clips[cell];
    const uint32_t colour = cell_colours[clip % (sizeof cell_colours / sizeof cell_colours[0])];
    if (self->meshes != NULL) {
        mesh_view_draw(self->meshes, cell, target, corner);
    } else if (self->nodes != NULL) {
        node_view_draw(self->nodes, cell, target, corner, colour);
    } else {
        sheet_view_draw(self, cell, target, corner, colour);
    }

    char name[30];
    text_printable(file_clip_at(self->file, clip).name, name, sizeof name);
    if (name[0] == '\0') {
        snprintf(name, sizeof name, "#%u", clip);
    }
    target->text(target, (blw_vec2){corner.x + 2, end.y + LABEL_HEIGHT - 3}, 9, name, 0xA9B3C4);
}

static void draw(void* scene, canvas* target) {
    const file_scene* self = scene;
    for (size_t cell = 0; cell < self->cell_count; cell++) {
        draw_cell(self, cell, target);
    }
    scene_draw_caption(target, self->cell_count, self->batch.count, "entities");
}

const scene_type file_scene_type = {
    .default_frames = 120, .destroy = destroy, .step = step, .hash = hash, .draw = draw};
