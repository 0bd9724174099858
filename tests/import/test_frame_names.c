/* Clips and slices that depend on what a sheet's frames are called. */
#include "documents.h"
#include "support/heap.h"

/* `names` is separated by |. Frame i lasts 100 + i ms. */
static document sheet_of(const char* names, const char* meta) {
    document text = {0};
    put_json(&text, "{'frames':[");
    for (int i = 0; names != NULL; i++) {
        const size_t length = strcspn(names, "|");
        put_json(&text, "%s{'filename':'%.*s','frame':{'x':0,'y':0,'w':8,'h':8},'duration':%d}", i > 0 ? "," : "",
                 (int)length, names, 100 + i);
        names = names[length] != '\0' ? names + length + 1 : NULL;
    }
    put_json(&text, "],'meta':{%s}}", meta);
    return text;
}

/* Every clip, as "walk=2,3;idle=0;". A frame with no size is "_". */
static void assert_clips(blw_asset* asset, const char* expected) {
    blw_sprites* sprites = NULL;
    blw_error error;
    document got = {0};
    assert_ok(blw_sprites_bake(blw_asset_sprite_builder(asset), &sprites, &error), error);
    for (blw_clip clip = 0; clip < blw_sprites_clip_count(sprites); clip++) {
        const blw_sprite_clip_info info = blw_sprites_clip_info(sprites, clip);
        put_json(&got, "%s=", info.name);
        blw_time time = 0;
        for (uint32_t i = 0; i < info.frame_count; i++) {
            const uint32_t id = blw_sprites_read(sprites, clip, time).id;
            put_json(&got, "%s", i > 0 ? "," : "");
            put_json(&got, blw_asset_frame(asset, id).width > 0 ? "%u" : "_", id);
            time += blw_asset_frame(asset, id).duration;
        }
        put_json(&got, ";");
    }
    assert_string_equal(got.data, expected);
    free(got.data);
    blw_sprites_destroy(sprites);
}

#define TAG(name, from, to) "{'name':'" name "','from':" #from ",'to':" #to "}"
#define TAGS(list) "'frameTags':[" list "]"
#define IDLE_WALK TAGS(TAG("idle", 0, 1) "," TAG("walk", 2, 4))

typedef struct sheet_case {
    const char* names;
    const char* meta;
    const char* clips;
    const char* warning;
} sheet_case;

static void check_cases(const sheet_case* cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        blw_asset* asset = import_asset(sheet_of(cases[i].names, cases[i].meta));
        assert_clips(asset, cases[i].clips);
        assert_warns(asset, cases[i].warning);
        blw_asset_destroy(asset);
    }
}

TEST(tags_count_the_sprites_frames_when_empty_ones_are_left_out) {
    static const sheet_case cases[] = {
        {"c 0.ase|c 1.ase|c 2.ase|c 3.ase|c 4.ase", IDLE_WALK, "idle=0,1;walk=2,3,4;", NULL},
        {"c 0.ase|c 2.ase|c 3.ase|c 4.ase", IDLE_WALK, "idle=0;walk=1,2,3;", "\"idle\"|Ignore Empty"},
        {"c 1.ase|c 2.ase|c 3.ase|c 4.ase", IDLE_WALK, "idle=0;walk=1,2,3;", "\"idle\"|Ignore Empty"},
        {"c 0.ase|c 1.ase|c 2.ase|c 3.ase", IDLE_WALK, "idle=0,1;walk=2,3;", "\"walk\"|Ignore Empty"},
        {"c 0.ase|c 2.ase|c 3.ase", TAGS(TAG("gone", 1, 1) "," TAG("end", 2, 2)), "gone=_;end=1;",
         "\"gone\"|none of its frames"},
        {"c 0.ase|c 2.ase|c 3.ase", "'version':'1.2.25-x64'," TAGS(TAG("walk", 1, 2)), "walk=1,2;", NULL},
        {"c 0.ase|c 2.ase|c 3.ase", "'version':'1.2.40'," TAGS(TAG("walk", 2, 3)), "walk=1,2;", NULL},
    };
    check_cases(cases, COUNT_OF(cases));
}

TEST(exported_tags_find_their_own_frames) {
    static const sheet_case cases[] = {
        {"c #idle 0.ase|c #idle 1.ase|c #walk 0.ase|c #walk 1.ase|c #walk 2.ase", IDLE_WALK, "idle=0,1;walk=2,3,4;",
         NULL},
        {"c #idle 0.ase|c #idle 1.ase|c #walk 2.ase|c #walk 3.ase|c #walk 4.ase", IDLE_WALK, "idle=0,1;walk=2,3,4;",
         NULL},
        {"c # 0.ase|c #a 0.ase|c #b 0.ase", TAGS(TAG("both", 1, 2) "," TAG("a", 1, 1) "," TAG("b", 2, 2)),
         "both=1,2;a=1;b=2;", NULL},
        {"c #walk 0.ase|c #walk 1.ase|c #walk 2.ase", IDLE_WALK, "walk=0,1,2;", "\"idle\"|left out"},
        {"c 2.ase|c 3.ase|c 4.ase", IDLE_WALK, "walk=0,1,2;", "\"idle\"|left out"},
        {"c 0.ase|c 1.ase", TAGS(TAG("walk", 5, 6)), "walk=0,1;", "only the tag \"walk\""},
        {"c #a 0.ase|c #a 1.ase|c #b 0.ase|c #b 1.ase", TAGS(TAG("a", 3, 4) "," TAG("b", 4, 5)), "a=0,1;b=2,3;", NULL},
        {"c #hit 2.ase|c #hit 0.ase|c #hit 1.ase", TAGS(TAG("hit 2", 4, 4) "," TAG("hit", 7, 8)), "hit 2=0;hit=1,2;",
         NULL},
        {"c #a 0.ase|c #a 1.ase|c #a 0.ase|c #a 1.ase", TAGS(TAG("a", 0, 1) "," TAG("a", 5, 6)), "a=0,1;a=2,3;",
         "an earlier"},
        {"c #a 0.ase|c #a 1.ase|d #a 0.ase|d #a 1.ase", TAGS(TAG("a", 0, 1) "," TAG("a", 5, 6)), "a=0,1;a=2,3;",
         "an earlier clip"},
        {"c #a 0.ase|c #a 1.ase|d #a 0.ase|d #b.ase", TAGS(TAG("c_a", 1, 2) "," TAG("d_a", 0, 0) "," TAG("d_b", 1, 1)),
         "c_a=0,1;d_a=2;d_b=3;", NULL},
        {"c (x) #a.ase|c (y) #a.ase", TAGS(TAG("c-a", 4, 4)), "c-a=0;c-a (x)=0;c-a (y)=1;", NULL},
        {"c #a 0.ase|c #b 0.ase", TAGS(TAG("a!", 0, 0) "," TAG("b!", 1, 1)), "a!=0;b!=1;", "frames[0]|no tag has"},
    };
    check_cases(cases, COUNT_OF(cases));
}

TEST(each_of_several_sprites_has_its_own_tags) {
    static const char cat_and_dog[] = "cat 0.ase|cat 1.ase|dog 0.ase|dog 1.ase|dog 2.ase";
    static const sheet_case cases[] = {
        {cat_and_dog, TAGS(TAG("sit", 0, 1) "," TAG("run", 0, 1)), "sit=0,1;run=2,3;", NULL},
        {cat_and_dog, TAGS(TAG("a", 0, 1) "," TAG("b", 0, 0) "," TAG("c", 1, 1) "," TAG("d", 0, 0)),
         "a=0,1;b=0;c=1;d=2;", NULL},
        {cat_and_dog, TAGS(TAG("sit", 0, 0) "," TAG("run", 1, 2)), "sit=0;run=3,4;", NULL},
        {cat_and_dog, TAGS(TAG("dog_run", 0, 1)), "dog_run=2,3;", NULL},
        {cat_and_dog, TAGS(TAG("run", 0, 1)), "run=0,1;", "2 sprites|--tagname-format"},
        {cat_and_dog, TAGS(TAG("sit", 0, 1) "," TAG("run", 0, 0)), "sit=0,1;run=2;", "2 sprites"},
        {cat_and_dog, TAGS(TAG("sit", 0, 0) "," TAG("sit", 1, 1)), "sit=0;sit=3;", "2 sprites"},
        {cat_and_dog, TAGS(TAG("a", 0, 0) "," TAG("b", 1, 1) "," TAG("c", 2, 2)), "a=0;b=1;c=4;", "2 sprites"},
        /* The last frames were empty. */
        {cat_and_dog, TAGS(TAG("sit", 0, 2) "," TAG("run", 0, 2)), "sit=0,1;run=2,3,4;", "\"sit\"|Ignore Empty"},
        {cat_and_dog, TAGS(TAG("sit", 0, 1) "," TAG("run", 0, 3)), "sit=0,1;run=2,3,4;", "\"run\"|Ignore Empty"},
        {cat_and_dog, TAGS(TAG("cat_a", 0, 0) "," TAG("dog_a", 1, 3)), "cat_a=0;dog_a=3,4;", "Ignore Empty"},
        {"a 0.ase|b 0.ase|c 0.ase|c 1.ase", TAGS(TAG("a-x", 0, 0) "," TAG("c-x", 0, 0)), "a-x=0;c-x=2;", NULL},
    };
    check_cases(cases, COUNT_OF(cases));
}

TEST(names_in_another_format_leave_tags_on_the_sheets_frames) {
    static const sheet_case cases[] = {
        {"idle:0|idle:1|walk:0|walk:1|walk:2", IDLE_WALK, "idle=0,1;walk=2,3,4;", NULL},
        {"idle 0.png|idle 1.png|walk 0.png|walk 1.png|walk 2.png", IDLE_WALK, "idle=0,1;walk=2,3,4;", NULL},
        {"c_idle 0.png|c_idle 1.png|c_walk 0.png|c_walk 1.png", TAGS(TAG("walk", 2, 3) "," TAG("idle", 0, 1)),
         "walk=2,3;idle=0,1;", NULL},
        {"c0.png|c1.png|c2.png|c3.png|c4.png", IDLE_WALK, "idle=0,1;walk=2,3,4;", NULL},
        {"c0.png|c1.png|c2.png", TAGS(TAG("a", 0, 0)), "a=0;", NULL},
        {"c.png|c.png|c.png", TAGS(TAG("a", 0, 1)), "a=0,1;", "an earlier frame"},
        {"c 1.ase|c 2.ase|c 3.ase|c 4.ase|c 5.ase", IDLE_WALK, "idle=0,1;walk=2,3,4;", "count from 1"},
    };
    check_cases(cases, COUNT_OF(cases));
    assert_refused(sheet_of("c 0.ase", TAGS(TAG("far", 5, 6))), (blw_asset_desc){0}, BLW_ERROR_FORMAT,
                   "\"far\": from is 5|out of range");
}

TEST(split_layers_add_a_clip_for_each_layer) {
    static const sheet_case cases[] = {
        {"c (body) 0.ase|c (body) 1.ase|c (hat) 0.ase|c (hat) 1.ase", TAGS(TAG("a", 0, 1) "," TAG("b", 1, 1)),
         "a=0,1;b=1;a (body)=0,1;a (hat)=2,3;b (body)=1;b (hat)=3;", NULL},
        {"c (body) 0.ase|c (body) 1.ase|c (flash) 1.ase", TAGS(TAG("a", 0, 1)), "a=0,1;a (body)=0,1;a (flash)=_,2;",
         NULL},
        {"c (1) (hat (red)) 0.ase|c (1) (arm) 0.ase",
         "'layers':[{'name':'hat (red)'},{'name':'arm'}]," TAGS(TAG("a", 0, 0)), "a=0;a (hat (red))=0;a (arm)=1;",
         NULL},
        {"c (x) #a.ase|c (y) #a.ase|c (x) #b.ase|c (y) #b.ase", TAGS(TAG("a", 2, 2) "," TAG("b", 6, 6)),
         "a=0;b=2;a (x)=0;a (y)=1;b (x)=2;b (y)=3;", NULL},
        {"c (1) 0.ase|c (1) 1.ase", TAGS(TAG("a", 0, 1)), "a=0,1;", NULL},
    };
    check_cases(cases, COUNT_OF(cases));
}

TEST(numbered_frames_make_a_clip_for_each_run) {
    static const sheet_case cases[] = {
        {"boom 1.png|boom 10.png|boom 2.png", "", "all=0,1,2;boom=0,2,1;", NULL},
        {"run_1|logo|run_0|idle-02.png|idle-001.png|lone 7", "", "all=0,1,2,3,4,5;idle=4,3;run=2,0;", NULL},
        {"hero/walk/2.png|hero/walk/1.png|Die (2).png|Die (1).png", "", "all=0,1,2,3;Die=3,2;hero/walk=1,0;", NULL},
        {"fx.010|fx.009|10.png|9.png", "", "all=0,1,2,3;numbered=3,2;fx=1,0;", NULL},
        {"t100000000000000000000|t99999999999999999999", "", "all=0,1;t=1,0;", NULL},
        {"a_01|a_1|a_0", "", "all=0,1,2;a=2,0,1;", "same number"},
    };
    check_cases(cases, COUNT_OF(cases));
}

TEST(a_limit_stops_the_added_clips_and_not_the_sheet) {
    blw_asset* asset = import_with(sheet_of("a1|a2|b1|b2", ""), (blw_asset_desc){.limits.max_numbers = 7});
    assert_clips(asset, "all=0,1,2,3;a=0,1;");
    assert_warns(asset, "max_numbers|left out");
    blw_asset_destroy(asset);
}

static const char slices[] =
    "'scale':'0.25','slices':[{'name':'hit','data':'10 damage','keys':["
    "{'frame':1,'bounds':{'x':-1,'y':2,'w':3,'h':4},'pivot':{'x':5,'y':6},'center':{'x':1,'y':1,'w':1,'h':2}},"
    "{'frame':3,'bounds':{'x':7,'y':7,'w':1,'h':1}}]},{'name':'bad','keys':[{'frame':0}]}]";

TEST(a_slice_follows_the_sprites_frames) {
    blw_asset* asset = import_asset(sheet_of("c 0.ase|c 2.ase|c 3.ase", slices));
    const blw_sheet_slice hit = blw_sheet_get_slice(blw_asset_sheet(asset), 0, 1);
    assert_warns(asset, "slices[1] \"bad\": keys[0]: bounds is missing");
    assert_int_equal(blw_sheet_slice_count(blw_asset_sheet(asset)), 2);
    assert_int_equal(blw_sheet_find_slice(blw_asset_sheet(asset), "bad"), 1);
    assert_string_equal(hit.text, "10 damage");
    assert_true(hit.x == -1 && hit.y == 2 && hit.width == 3 && hit.height == 4);
    assert_true(hit.has_pivot && hit.pivot_x == 5 && hit.pivot_y == 6 && hit.centre_x == 1 && hit.centre_height == 2);
    assert_string_equal(blw_sheet_get_slice(blw_asset_sheet(asset), 0, 0).name, "hit");
    assert_int_equal(blw_sheet_get_slice(blw_asset_sheet(asset), 0, 0).width, 0);
    assert_true(blw_sheet_get_slice(blw_asset_sheet(asset), 0, 2).x == 7 &&
                !blw_sheet_get_slice(blw_asset_sheet(asset), 0, 2).has_pivot);
    assert_null(blw_sheet_get_slice(blw_asset_sheet(asset), 0, 3).name);
    assert_null(blw_sheet_get_slice(blw_asset_sheet(asset), 2, 0).name);
    assert_true(blw_asset_frame(asset, 0).scale == 0.25F);
    blw_asset_destroy(asset);
}

static blw_result read_picture(const char* uri, const void** data, size_t* size, void* user, blw_error* error) {
    (void)user;
    (void)error;
    *data = "pixels";
    *size = 6;
    return strcmp(uri, "my%20cat.png") == 0 ? BLW_OK : BLW_ERROR_NOT_FOUND;
}

TEST(a_sheets_image_is_read_when_asked_for) {
    const blw_asset_desc desc = {.reader = read_picture, .images = true};
    blw_asset* asset = import_with(sheet_of("a", "'image':'my%20cat.png','scale':2"), desc);
    const blw_image_info image =
        blw_asset_image_info(asset, blw_asset_find_image(asset, blw_asset_frame(asset, 0).image));
    assert_true(image.size == 6 && blw_asset_frame(asset, 0).scale == 2);
    assert_memory_equal(image.data, "pixels", 6);
    blw_asset_destroy(asset);
    asset = import_with(sheet_of("a", "'image':'dog.png'"), desc);
    assert_true(blw_asset_image_info(asset, 0).data == NULL && blw_asset_frame(asset, 0).scale == 1);
    assert_warns(asset, "\"dog.png\"|left out");
    blw_asset_destroy(asset);
}

TEST(named_frames_survive_every_failed_allocation) {
    document sheets[] = {sheet_of("c (x) #a 0.ase|c (x) #a 1.ase|c (y) #a 1.ase",
                                  "'layers':[{'name':'x'},{'name':'y'}]," TAGS(TAG("a", 1, 2))),
                         sheet_of("c 0.ase|c 2.ase", slices)};
    for (size_t i = 0; i < COUNT_OF(sheets); i++) {
        assert_survives_every_failed_allocation(import_and_destroy, &sheets[i]);
        free(sheets[i].data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tags_count_the_sprites_frames_when_empty_ones_are_left_out),
        cmocka_unit_test(exported_tags_find_their_own_frames),
        cmocka_unit_test(each_of_several_sprites_has_its_own_tags),
        cmocka_unit_test(names_in_another_format_leave_tags_on_the_sheets_frames),
        cmocka_unit_test(split_layers_add_a_clip_for_each_layer),
        cmocka_unit_test(numbered_frames_make_a_clip_for_each_run),
        cmocka_unit_test(a_limit_stops_the_added_clips_and_not_the_sheet),
        cmocka_unit_test(a_slice_follows_the_sprites_frames),
        cmocka_unit_test(a_sheets_image_is_read_when_asked_for),
        cmocka_unit_test(named_frames_survive_every_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
