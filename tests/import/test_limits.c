#include "documents.h"
#include "support/heap.h"

#include <stdio.h>
#include <time.h>

/* Each makes a file that has `count` of one thing, and few of all others. */
typedef document file_maker(size_t count);

static void add_curves(gltf_parts* parts, size_t key_count) {
    float* values = test_zeroed(4 * key_count, sizeof *values);
    random_source random = {3};
    for (size_t i = 0; i < key_count; i++) {
        values[i] = (float)i / 30;
    }
    add_floats(parts, "SCALAR", 1, values, key_count);
    for (size_t i = 0; i < 4 * key_count; i++) {
        values[i] = random_float(&random, 0.5F, 0.6F);
    }
    add_floats(parts, "VEC3", 3, values, 3 * key_count);
    add_floats(parts, "VEC4", 4, values, 4 * key_count);
    free(values);
}

typedef struct rig_size {
    size_t nodes, clips, moved_nodes, keys;
    size_t step; /* How many nodes further along each clip begins. */
} rig_size;

/* One chain of nodes, child first. A clip moves and rotates some of them. */
static document rig(rig_size size) {
    gltf_parts parts = {0};
    document body = {0};
    add_curves(&parts, size.keys);
    put_json(&body, "'nodes':[{}");
    for (size_t i = 1; i < size.nodes; i++) {
        put_json(&body, ",{'name':'%zu','children':[%zu]}", i, i - 1);
    }
    put_json(&body, "],'animations':[");
    for (size_t clip = 0; clip < size.clips; clip++) {
        put_json(&body, "%s{'name':'%zu','samplers':[{'input':0,'output':1},{'input':0,'output':2}],'channels':[",
                 clip > 0 ? "," : "", clip);
        for (size_t i = 0; i < 2 * size.moved_nodes; i++) {
            put_json(&body, "%s{'sampler':%zu,'target':{'node':%zu,'path':'%s'}}", i > 0 ? "," : "", i % 2,
                     clip * size.step + i / 2, i % 2 == 0 ? "translation" : "rotation");
        }
        put_json(&body, "]}");
    }
    put_json(&body, "]");
    const document file = finish_glb(&parts, body.data);
    free(body.data);
    return file;
}

static document many_keys(size_t count) {
    return rig((rig_size){.nodes = 2, .clips = 1, .moved_nodes = 2, .keys = count});
}

static document many_tracks(size_t count) {
    return rig((rig_size){.nodes = count / 2, .clips = 1, .moved_nodes = count / 2, .keys = 8});
}

static document many_clips(size_t count) {
    return rig((rig_size){.nodes = 2, .clips = count, .moved_nodes = 2, .keys = 8});
}

static document many_nodes(size_t count) {
    return rig((rig_size){.nodes = count, .clips = 1, .moved_nodes = 1, .keys = 2});
}

/* As Blender exports a scene of separately animated objects. A table of clips by tracks would be quadratic. */
static document a_clip_for_each_node(size_t count) {
    return rig((rig_size){.nodes = count, .clips = count, .moved_nodes = 1, .keys = 8, .step = 1});
}

static document many_frames(size_t count) {
    document text = {0};
    put_json(&text, "{'frames':{");
    for (size_t i = 0; i < count; i++) {
        put_json(&text, "%s'%zu':{'frame':{'x':0,'y':0,'w':1,'h':1},'duration':%zu}", i > 0 ? "," : "", i, 1 + i % 7);
    }
    put_json(&text, "}}");
    return text;
}

static document nested(size_t depth) {
    document text = {0};
    put_json(&text, "{'asset':{'version':'2.0'},'extras':");
    for (size_t i = 0; i < 2 * (depth - 1); i++) {
        put_bytes(&text, i < depth - 1 ? "[" : "]", 1);
    }
    put_json(&text, "}");
    return text;
}

static document many_values(size_t count) {
    document text = {0};
    put_json(&text, "{'asset':{'version':'2.0'},'extras':[',[{'");
    for (size_t i = 5; i < count; i++) {
        put_bytes(&text, ",{ }", 4);
    }
    put_json(&text, "]}");
    return text;
}

static document many_bytes(size_t count) {
    document text = nested(2);
    while (text.size < count) {
        put_bytes(&text, " ", 1);
    }
    return text;
}

static document many_tags(size_t count) {
    document tags = {0};
    for (size_t i = 0; i < count; i++) {
        put_json(&tags, "%s{'from':0,'to':3}", i > 0 ? "," : "");
    }
    const document text = aseprite_sheet(false, tags.data);
    free(tags.data);
    return text;
}

TEST(each_limit_admits_its_own_value_and_no_more) {
    static const struct {
        file_maker* make;
        blw_import_limits limits;
        const char* words;
    } cases[] = {
        {many_bytes, {.max_file_bytes = 100}, "100 bytes|max_file_bytes"},
        {nested, {.max_depth = 100}, "100 levels|max_depth"},
        {many_values, {.max_json_values = 100}, "100 JSON values|max_json_values"},
        {many_nodes, {.max_nodes = 100}, "100 nodes|max_nodes"},
        {many_clips, {.max_clips = 100}, "100 clips|max_clips"},
        {many_tags, {.max_clips = 100}, "100 clips|max_clips"},
        {many_frames, {.max_frames = 100}, "100 frames|max_frames"},
        {many_keys, {.max_numbers = (size_t)100 * 2 * (4 + 5)}, "max_numbers"},
        {many_tags, {.max_numbers = (size_t)100 * 4}, "max_numbers"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const blw_asset_desc desc = {.limits = cases[i].limits};
        blw_asset* asset = NULL;
        blw_error error;
        assert_ok(try_import(cases[i].make(100), desc, &asset, &error), error);
        blw_asset_destroy(asset);
        assert_refused(cases[i].make(101), desc, BLW_ERROR_LIMIT, cases[i].words);
    }
}

/* An accessor with no view is all zeros, so a few bytes can ask for any number of keys. */
static document many_zero_keys(size_t count) {
    gltf_parts parts = {0};
    char fields[96];
    for (int i = 0; i < 2; i++) {
        (void)snprintf(fields, sizeof fields, "'componentType':5126,'count':%zu,'type':'%s'", count,
                       i == 0 ? "SCALAR" : "VEC3");
        add_accessor(&parts, fields);
    }
    return finish_gltf(&parts, slide_body, NULL);
}

/* 200 channels share the keys, which the file stores once. */
static document many_shared_keys(size_t count) {
    return rig((rig_size){.nodes = 100, .clips = 1, .moved_nodes = 100, .keys = count});
}

TEST(the_default_limits_refuse_before_memory_is_taken) {
    const blw_import_limits limits = blw_import_limits_defaults();
    const struct {
        file_maker* make;
        size_t count;
        const char* field;
    } cases[] = {
        {nested, limits.max_depth + 1, "max_depth"},
        {nested, 100000, "max_depth"},
        {many_values, limits.max_json_values + 1, "max_json_values"},
        {many_nodes, limits.max_nodes + 1, "max_nodes"},
        {many_tags, limits.max_clips + 1, "max_clips"},
        {many_frames, limits.max_frames + 1, "max_frames"},
        {many_zero_keys, limits.max_numbers / 4 + 1, "max_numbers"},
        {many_zero_keys, UINT32_MAX, "max_numbers"},
        {many_shared_keys, 50000, "max_numbers"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_heap heap = {0};
        const blw_context context = test_heap_context(&heap);
        const document text = cases[i].make(cases[i].count);
        const blw_asset_desc desc = {.data = text.data, .size = text.size};
        blw_asset* asset = NULL;
        blw_error error;
        assert_fails(blw_asset_create(&context, &desc, &asset, &error), error, BLW_ERROR_LIMIT, cases[i].field);
        assert_in_range(heap.peak_bytes, 0, 100000);
        free(text.data);
    }
}

TEST(the_limit_on_baked_bytes_reaches_each_bake) {
    const blw_asset_desc tight = {.limits.max_baked_bytes = 1000};
    blw_timeline* timeline = import_timeline(many_keys(100));
    blw_timeline* refused = NULL;
    blw_asset* asset = NULL;
    blw_skeleton* skeleton = NULL;
    blw_pose_clips* clips = NULL;
    blw_error error;
    assert_ok(try_import(many_keys(100), tight, &asset, &error), error);
    assert_ok(blw_asset_create_skeleton(asset, &skeleton, &error), error);
    assert_fails(blw_timeline_bake(blw_asset_timeline_builder(asset), &refused, &error), error, BLW_ERROR_LIMIT,
                 "max_bytes");
    assert_fails(blw_asset_create_pose_clips(asset, skeleton, timeline, &clips, &error), error, BLW_ERROR_LIMIT,
                 "max_bytes");
    blw_skeleton_destroy(skeleton);
    blw_timeline_destroy(timeline);
    blw_asset_destroy(asset);

    blw_sprites* sprites = NULL;
    blw_result result = try_import(many_frames(1000), tight, &asset, &error);
    result = result != BLW_OK ? result : blw_sprites_bake(blw_asset_sprite_builder(asset), &sprites, &error);
    assert_fails(result, error, BLW_ERROR_LIMIT, "max_bytes");
    blw_asset_destroy(asset);
}

typedef struct cost {
    double seconds;
    double bytes;
} cost;

static void bake_everything(blw_asset* asset) {
    blw_timeline* timeline = NULL;
    blw_skeleton* skeleton = NULL;
    blw_pose_clips* clips = NULL;
    blw_sprites* sprites = NULL;
    blw_error error;
    if (blw_asset_get_kind(asset) == BLW_ASSET_GLTF) {
        assert_ok(blw_timeline_bake(blw_asset_timeline_builder(asset), &timeline, &error), error);
        assert_ok(blw_asset_create_skeleton(asset, &skeleton, &error), error);
        assert_ok(blw_asset_create_pose_clips(asset, skeleton, timeline, &clips, &error), error);
    } else {
        assert_ok(blw_sprites_bake(blw_asset_sprite_builder(asset), &sprites, &error), error);
    }
    blw_sprites_destroy(sprites);
    blw_pose_clips_destroy(clips);
    blw_skeleton_destroy(skeleton);
    blw_timeline_destroy(timeline);
}

static cost cost_of(file_maker* make, size_t count) {
    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    const document text = make(count);
    blw_asset* asset = NULL;
    blw_error error;
    const clock_t start = clock();
    assert_ok(blw_asset_create(&context, &(blw_asset_desc){.data = text.data, .size = text.size}, &asset, &error),
              error);
    bake_everything(asset);
    const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    blw_asset_destroy(asset);
    free(text.data);
    return (cost){seconds, (double)heap.peak_bytes};
}

/* Arrays grow by doubling, so one size's peak lies anywhere within a factor of two. Four sizes even that out. */
static cost mean_cost_near(file_maker* make, size_t count) {
    static const size_t hundredths[] = {100, 119, 141, 168};
    cost mean = {0};
    for (size_t i = 0; i < COUNT_OF(hundredths); i++) {
        const cost one = cost_of(make, count * hundredths[i] / 100);
        mean.seconds += one.seconds * 25 / (double)hundredths[i];
        mean.bytes += one.bytes * 25 / (double)hundredths[i];
    }
    return mean;
}

/* The times are only shown. */
TEST(ten_times_the_file_takes_at_most_twelve_times_the_memory) {
    static const struct {
        const char* name;
        file_maker* make;
        size_t usual;
    } cases[] = {
        {"keys", many_keys, 250},
        {"tracks", many_tracks, 100},
        {"clips", many_clips, 40},
        {"nodes", many_nodes, 500},
        {"frames", many_frames, 500},
        {"tags", many_tags, 100},
        {"nodes, each with a clip", a_clip_for_each_node, 50},
    };
    bool proportional = true;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const cost usual = mean_cost_near(cases[i].make, cases[i].usual);
        const cost tenfold = mean_cost_near(cases[i].make, 10 * cases[i].usual);
        print_message("%zu %s: %.2f ms and %.0f kB; tenfold, %.1f and %.1f times that\n", cases[i].usual, cases[i].name,
                      usual.seconds * 1000, usual.bytes / 1000, tenfold.seconds / usual.seconds,
                      tenfold.bytes / usual.bytes);
        proportional = proportional && tenfold.bytes <= 12 * usual.bytes;
    }
    assert_true(proportional);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_limit_admits_its_own_value_and_no_more),
        cmocka_unit_test(the_default_limits_refuse_before_memory_is_taken),
        cmocka_unit_test(the_limit_on_baked_bytes_reaches_each_bake),
        cmocka_unit_test(ten_times_the_file_takes_at_most_twelve_times_the_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
