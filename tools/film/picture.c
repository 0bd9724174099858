#include "film/picture.h"

#include "cli/raster.h"
#include "scenes/view.h"

#include <stdlib.h>
#include <string.h>

enum {
    SKY = 0xC9DCEB,
    TILES = 90,             /* Of the ground, from the eye along each axis. */
    MAX_SHADOWED = 1 << 16, /* The vertices in a part that casts a shadow. */
    HAZE_BANDS = 24         /* A GIF has few colours. */
};

static const blw_vec3 sun = {0.5F, 0.75F, 0.433F}; /* Towards it. */
static const float sight = 120;                    /* Where the haze hides all, in metres. */
static const blw_vec4 grass[2] = {{0.2F, 0.36F, 0.1F, 1}, {0.23F, 0.39F, 0.11F, 1}};

status picture_open(picture* self, loaded_file* file, blw_vec3 eye, blw_vec3 target) {
    const blw_vec3 back = blwi_vec3_unit(blwi_vec3_sub(eye, target));
    const blw_vec3 right = blwi_vec3_unit(blwi_vec3_cross((blw_vec3){0, 1, 0}, back));
    const blwi_mat3 axes = {right, blwi_vec3_cross(right, back), back};
    self->eye = eye;
    self->file = file;
    self->brush = (painter){.textures = &self->textures,
                            .axes = axes,
                            .origin = blwi_mat3_apply(&axes, eye),
                            .light = blwi_mat3_apply(&axes, sun),
                            .scale = 0.95F * CANVAS_WIDTH * RASTER_SCALE,
                            .has_perspective = true};
    TRY(painter_allocate(&self->brush, CANVAS_WIDTH * RASTER_SCALE, CANVAS_HEIGHT * RASTER_SCALE));
    self->shadow = calloc(MAX_SHADOWED, sizeof *self->shadow);
    if (self->shadow == NULL) {
        return OUT_OF_MEMORY();
    }
    if (file == NULL) {
        return armour_create(&self->suit);
    }
    TRY(file_bake_poses(file));
    TRY(images_decode(file, &self->textures));
    return model_create(file, &self->meshes);
}

void picture_close(picture* self) {
    model_destroy(self->meshes);
    images_free(&self->textures);
    armour_destroy(self->suit);
    free(self->shadow);
    painter_free(&self->brush);
}

static void draw_ground(picture* self) {
    static const uint32_t halves[6] = {0, 1, 2, 2, 1, 3};
    for (int row = -TILES; row < TILES; row++) {
        for (int column = -TILES; column < TILES; column++) {
            blw_vec3 corners[4];
            for (int i = 0; i < 4; i++) {
                const int further = i / 2;
                corners[i] = world_ground(floorf(self->eye.x) + (float)(column + i % 2),
                                          floorf(self->eye.z) + (float)(row + further))
                                 .point;
            }
            const blw_primitive tile = {.indices = halves, .index_count = 6, .base_colour = grass[(row ^ column) & 1]};
            painter_draw(&(model_part){.primitive = tile, .positions = corners}, &self->brush);
        }
    }
}

/* The shadow is the part again, laid along the sun's rays a little above the ground. */
static void draw_with_shadow(picture* self, const model_part* part) {
    painter_draw(part, &self->brush);
    const size_t count = part->primitive.vertices.vertex_count;
    if (count > MAX_SHADOWED) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const blw_vec3 at = part->positions[i];
        const float way = (at.y - world_ground(at.x, at.z).point.y) / sun.y;
        self->shadow[i] = world_ground(at.x - way * sun.x, at.z - way * sun.z).point;
        self->shadow[i].y += 0.012F;
    }
    const blw_primitive flat = {.mode = part->primitive.mode,
                                .indices = part->primitive.indices,
                                .index_count = part->primitive.index_count,
                                .base_colour = {0.08F, 0.17F, 0.07F, 1}};
    painter_draw(&(model_part){.primitive = flat, .positions = self->shadow}, &self->brush);
}

/* A skinned character may hang a choice of props from one joint, of which only the last is drawn. Its own cape is left
 * out for the game's. */
static bool is_spare(const blw_asset* asset, uint32_t node) {
    const blw_node_info info = blw_asset_node_info(asset, node);
    const blw_node_info next = blw_asset_node_info(asset, node + 1);
    const bool is_prop = info.skin == BLW_NONE && info.parent != BLW_NONE && blw_asset_skin_count(asset) > 0;
    return is_prop && ((next.primitive_count > 0 && next.parent == info.parent) || strstr(info.name, "Cape") != NULL);
}

static void draw_part(const model_part* part, void* user) {
    picture* self = user;
    if (self->file == NULL || !is_spare(self->file->asset, part->node)) {
        draw_with_shadow(self, part);
    }
}

/* Beyond the near range there is no cloth, and the cape hangs stiffly from the chest. */
static void hang_stiffly(const character* wearer, const matrix* chest, blw_vec3* points) {
    const blwi_affine now = blwi_affine_read((const float*)chest, BLW_MATRIX_3X4);
    const matrix* rest = &wearer->rest[wearer->sockets[SOCKET_CHEST]];
    const float(*m)[4] = rest->at;
    const blwi_mat3 back = {{m[0][0], m[1][0], m[2][0]}, {m[0][1], m[1][1], m[2][1]}, {m[0][2], m[1][2], m[2][2]}};
    const float shrink = 1 / (m[0][0] * m[0][0] + m[1][0] * m[1][0] + m[2][0] * m[2][0]);
    for (size_t i = 0; i < CAPE_POINTS; i++) {
        const blw_vec3 own = blwi_mat3_apply(&back, blwi_vec3_sub(wearer->cape_points[i], position_of(rest)));
        points[i] = blwi_affine_apply(&now, blwi_vec3_scale(own, shrink));
    }
}

static void draw_cape(picture* self, const game* army, uint32_t index) {
    static const blw_vec4 dyes[] = {{0.62F, 0.03F, 0.03F, 1}, {0.04F, 0.14F, 0.6F, 1}, {0.85F, 0.45F, 0.03F, 1}};
    const blw_cloth_shape_info* shape = blw_cloth_shape_get_info(army->model->cape);
    blw_vec3 stiff[CAPE_POINTS];
    blw_vec3 normals[CAPE_POINTS];
    const blw_vec3* points = army->cape_points[index];
    if (army->actors[index].level != LEVEL_NEAR) {
        hang_stiffly(army->model, &army->sockets[index][SOCKET_CHEST], stiff);
        points = stiff;
    }
    smooth_normals(points, CAPE_POINTS, shape->indices, 3 * shape->triangle_count, normals);
    const blw_primitive cloth = {.vertices.vertex_count = CAPE_POINTS,
                                 .indices = shape->indices,
                                 .index_count = 3 * shape->triangle_count,
                                 .base_colour = dyes[index % 3],
                                 .double_sided = true};
    draw_with_shadow(self, &(model_part){.primitive = cloth, .positions = points, .normals = normals});
}

static status draw_actor(picture* self, const game* army, uint32_t index) {
    const painter* brush = &self->brush;
    const blw_vec3 at =
        blwi_vec3_sub(blwi_mat3_apply(&brush->axes, army->actors[index].placement.translation), brush->origin);
    const float reach = 3;
    if (fabsf(at.x) - reach > -at.z * (float)brush->pixels.width / 2 / brush->scale) {
        return STATUS_OK;
    }
    draw_cape(self, army, index);
    const matrix* palette = (const matrix*)army->palettes.data + index * army->palette_count;
    return self->file != NULL
               ? model_visit_posed(self->meshes, (const float*)palette, draw_part, self)
               : armour_visit(self->suit, palette, &army->sockets[index][SOCKET_WEAPON], draw_part, self);
}

static void add_haze(const framebuffer* pixels) {
    for (size_t i = 0; i < (size_t)pixels->width * (size_t)pixels->height; i++) {
        const float distance = pixels->depths[i] > 0 ? 1 / pixels->depths[i] : sight;
        const float share = fminf(1, 1.5F * distance / sight);
        pixels->colours[i] = view_mix(pixels->colours[i], SKY, floorf(share * share * HAZE_BANDS) / HAZE_BANDS);
    }
}

status picture_draw(picture* self, const game* army, canvas* target) {
    framebuffer_clear(&self->brush.pixels, SKY);
    draw_ground(self);
    for (uint32_t i = 0; i < army->state->count; i++) {
        TRY(draw_actor(self, army, i));
    }
    add_haze(&self->brush.pixels);
    painter_show(&self->brush, target, (blw_vec2){0, 0});
    return STATUS_OK;
}
