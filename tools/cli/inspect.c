/* billow inspect: what a file holds. Names come last in a row, as they may be of any width. */
#include "cli/commands.h"
#include "cli/loaded_file.h"
#include "cli/text.h"

#include <stdio.h>
#include <string.h>

static void end_row(const char* name) {
    char shown[1024];
    printf("%s%s\n", name[0] != '\0' ? "  " : "", text_printable(name, shown, sizeof shown));
}

static void print_clips(const loaded_file* file) {
    printf("\nclips %u\n", file_clip_count(file));
    for (blw_clip clip = 0; clip < file_clip_count(file); clip++) {
        const file_clip info = file_clip_at(file, clip);
        uint32_t keyed = 0;
        for (blw_track track = 0; track < file_track_count(file); track++) {
            keyed += file_is_keyed(file, clip, track);
        }
        printf("  #%-4u %9.4f s  %4u %-6s", clip, blw_to_seconds(info.length), keyed, keyed == 1 ? "track" : "tracks");
        end_row(info.name);
    }
}

static const char* type_name(blw_value_type type, const char* array) {
    switch (type) {
    case BLW_TYPE_FLOAT:
        return "float";
    case BLW_TYPE_VEC2:
        return "vec2";
    case BLW_TYPE_VEC3:
        return "vec3";
    case BLW_TYPE_VEC4:
        return "vec4";
    case BLW_TYPE_INT:
        return "int";
    case BLW_TYPE_QUAT:
        return "quat";
    default:
        return array;
    }
}

static void print_tracks(const loaded_file* file) {
    printf("\ntracks %u\n", file_track_count(file));
    for (blw_track track = 0; track < file_track_count(file); track++) {
        const file_track info = file_track_at(file, track);
        char type[32];
        snprintf(type, sizeof type, "%s[%zu]", info.type == BLW_TYPE_DISCRETE ? "byte" : "float", info.width);
        char name[1024];
        printf("  %-24s %-9s", text_printable(info.name, name, sizeof name), type_name(info.type, type));
        end_row(info.node_name);
    }
}

static status print_skin(const loaded_file* file, uint32_t index) {
    blw_skin* skin = NULL;
    TRY(file_create_skin(file, index, &skin));
    printf("\nskin #%u, joints %u", index, blw_skin_joint_count(skin));
    end_row(file_skin_name(file, index));
    for (uint32_t i = 0; i < blw_skin_joint_count(skin); i++) {
        const uint32_t node = blw_skin_joints(skin)[i];
        const blw_joint_info info = blw_skeleton_joint_info(file->skeleton, node);
        char parent[32];
        snprintf(parent, sizeof parent, "under %u", info.parent);
        printf("  node %-5u %-11s", node, info.parent != BLW_NONE ? parent : "root");
        end_row(info.name);
    }
    blw_skin_destroy(skin);
    return STATUS_OK;
}

static void print_mesh(const blw_asset* asset, uint32_t node) {
    const blw_node_info info = blw_asset_node_info(asset, node);
    size_t vertices = 0;
    size_t triangles = 0;
    for (uint32_t i = 0; i < info.primitive_count; i++) {
        const blw_primitive primitive = blw_asset_primitive(asset, node, i);
        vertices += primitive.vertices.vertex_count;
        triangles += primitive.mode == BLW_PRIMITIVE_TRIANGLES ? primitive.index_count / 3 : 0;
    }
    char skin[32];
    snprintf(skin, sizeof skin, "skin #%u", info.skin);
    printf("  node %-5u primitives %-3u vertices %-7zu triangles %-7zu morph targets %-3u %-8s", node,
           info.primitive_count, vertices, triangles, info.morph_weight_count, info.skin != BLW_NONE ? skin : "rigid");
    end_row(info.name);
}

static void print_meshes(const blw_asset* asset) {
    uint32_t count = 0;
    for (uint32_t node = 0; node < blw_asset_node_count(asset); node++) {
        count += blw_asset_node_info(asset, node).primitive_count > 0;
    }
    if (count > 0) {
        printf("\nmeshes %u\n", count);
    }
    for (uint32_t node = 0; node < blw_asset_node_count(asset); node++) {
        if (blw_asset_node_info(asset, node).primitive_count > 0) {
            print_mesh(asset, node);
        }
    }
}

static status print_animation(const loaded_file* file) {
    print_clips(file);
    print_tracks(file);
    for (uint32_t i = 0; i < file->skin_count; i++) {
        TRY(print_skin(file, i));
    }
    return STATUS_OK;
}

static status inspect_gltf(loaded_file* file) {
    if (file->skin_count > 0) {
        TRY(file_bake_poses(file));
    }
    printf("kind glTF\nnodes %u\nskins %u\n", file_node_count(file), file->skin_count);
    printf("baked %zu bytes as a timeline\n", blw_timeline_bytes(file->timeline));
    if (file->skin_count > 0) {
        printf("baked %zu bytes as pose clips\n", blw_pose_clips_bytes(file->poses));
    }
    TRY(print_animation(file));
    print_meshes(file->asset);
    return STATUS_OK;
}

static void print_sprite_clips(const blw_sprites* sprites) {
    static const char* const directions[] = {[BLW_SPRITE_FORWARD] = "forward",
                                             [BLW_SPRITE_REVERSE] = "reverse",
                                             [BLW_SPRITE_PING_PONG] = "pingpong",
                                             [BLW_SPRITE_PING_PONG_REVERSE] = "pingpong_reverse"};
    printf("\nclips %u\n", blw_sprites_clip_count(sprites));
    for (blw_clip clip = 0; clip < blw_sprites_clip_count(sprites); clip++) {
        const blw_sprite_clip_info info = blw_sprites_clip_info(sprites, clip);
        char repeat[32];
        snprintf(repeat, sizeof repeat, "repeat %u", info.repeat);
        printf("  #%-4u %9.4f s  %4u %-6s  %-16s %-9s", clip, blw_to_seconds(info.length), info.frame_count,
               info.frame_count == 1 ? "frame" : "frames", directions[info.direction],
               info.repeat > 0 ? repeat : "endless");
        end_row(info.name);
    }
}

/* An image's frames are consecutive. */
static bool begins_image(const blw_sheet* sheet, uint32_t frame) {
    const char* image = blw_sheet_get_frame(sheet, frame).image;
    return image[0] != '\0' && (frame == 0 || strcmp(blw_sheet_get_frame(sheet, frame - 1).image, image) != 0);
}

static void print_images(const blw_sheet* sheet) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < blw_sheet_frame_count(sheet); i++) {
        count += begins_image(sheet, i);
    }
    if (count > 0) {
        printf("\nimages %u\n", count);
    }
    for (uint32_t i = 0; i < blw_sheet_frame_count(sheet); i++) {
        if (begins_image(sheet, i)) {
            printf("  scale %-6g", blw_sheet_get_frame(sheet, i).scale);
            end_row(blw_sheet_get_frame(sheet, i).image);
        }
    }
}

/* Each is shown as it is in the first frame. */
static void print_slices(const blw_sheet* sheet) {
    if (blw_sheet_slice_count(sheet) > 0) {
        printf("\nslices %u\n", blw_sheet_slice_count(sheet));
    }
    for (uint32_t i = 0; i < blw_sheet_slice_count(sheet); i++) {
        const blw_sheet_slice slice = blw_sheet_get_slice(sheet, i, 0);
        char place[64];
        char pivot[48];
        snprintf(place, sizeof place, "%dx%d at %d,%d", slice.width, slice.height, slice.x, slice.y);
        snprintf(pivot, sizeof pivot, "pivot %d,%d", slice.pivot_x, slice.pivot_y);
        printf("  %-20s %-14s", slice.width > 0 ? place : "not in frame 0", slice.has_pivot ? pivot : "");
        end_row(slice.name != NULL ? slice.name : "");
    }
}

static void print_sheet(const loaded_file* file) {
    print_sprite_clips(file->sprites);
    printf("\ntracks 1\n  frame\n\nframes %u\n", blw_sheet_frame_count(file->sheet));
    for (uint32_t i = 0; i < blw_sheet_frame_count(file->sheet); i++) {
        const blw_sheet_frame frame = blw_sheet_get_frame(file->sheet, i);
        char place[96];
        snprintf(place, sizeof place, "%dx%d at %d,%d%s%s", frame.width, frame.height, frame.x, frame.y,
                 frame.rotated ? " rotated" : "", frame.trimmed ? " trimmed" : "");
        printf("  %-5u %9.4f s  %-30s", i, blw_to_seconds(frame.duration), place);
        end_row(frame.name);
    }
    print_images(file->sheet);
    print_slices(file->sheet);
}

static status inspect_sheet(const loaded_file* file) {
    printf("kind %s sheet\n", blw_asset_get_kind(file->asset) == BLW_ASSET_ASEPRITE ? "Aseprite" : "TexturePacker");
    printf("baked %zu bytes\n", blw_sprites_bytes(file->sprites));
    print_sheet(file);
    return STATUS_OK;
}

static status inspect_baked(const loaded_file* file) {
    printf("kind baked\nnodes %u\nskins %u\n\nobjects %u\n", file_node_count(file), file->skin_count,
           file->baked.count);
    for (uint32_t i = 0; i < file->baked.count; i++) {
        const blw_baked_info object = blw_baked_object_info(&file->baked, i);
        char kind[64];
        printf("  %-15s %9zu bytes", text_printable(object.kind, kind, sizeof kind), object.size);
        end_row(object.name);
    }
    if (file->sprites != NULL) {
        print_sheet(file);
        return STATUS_OK;
    }
    return print_animation(file);
}

static status inspect_file(loaded_file* file, const options* given) {
    (void)given;
    if (file->asset == NULL) {
        return inspect_baked(file);
    }
    return file->sprites != NULL ? inspect_sheet(file) : inspect_gltf(file);
}

status inspect_command(const options* given) {
    return with_file(given, FILE_READABLE_MESHES, inspect_file);
}
