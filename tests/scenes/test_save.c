#include "scenes/scene.h"
#include "support/seal.h"
#include "support/test.h"

enum {
    ENTITIES = 5
};

static void play(const scene_type* type, void* scene, int frames) {
    blw_error error;
    for (int frame = 0; frame < frames; frame++) {
        assert_ok(scene_type_step(type, scene, &error), error);
    }
}

TEST(every_scene_goes_on_from_a_save_as_if_unbroken) {
    for (size_t i = 0; scene_at(i) != NULL; i++) {
        const scene_type* type = scene_at(i);
        blw_error error;
        void* unbroken = NULL;
        assert_ok(type->create(NULL, ENTITIES, &unbroken, &error), error);
        for (int round = 0; round < 4; round++) {
            scene_save save;
            void* loaded = NULL;
            size_t entities = 100;
            assert_ok(scene_export(type, unbroken, ENTITIES, &save, &error), error);
            assert_ok(scene_import(type, NULL, save, &entities, &loaded, &error), error);
            assert_int_equal(entities, ENTITIES);
            assert_int_equal(type->hash(loaded), type->hash(unbroken));
            play(type, unbroken, 55);
            play(type, loaded, 55);
            assert_int_equal(type->hash(loaded), type->hash(unbroken));
            type->destroy(loaded);
            free(save.bytes);
        }
        type->destroy(unbroken);
    }
}

TEST(a_scene_refuses_its_own_memory_when_that_is_forged) {
    const char* const forged[][2] = {{"timelines", "now"},    {"sprites", "animators"}, {"sprites", "frames"},
                                     {"springs", "frame"},    {"flags", "frame"},       {"showcase", "characters"},
                                     {"showcase", "cutscene"}};
    for (size_t i = 0; i < COUNT_OF(forged); i++) {
        const scene_type* type = scene_find(forged[i][0]);
        blw_error error;
        void* scene = NULL;
        scene_save save;
        assert_ok(type->create(NULL, 1, &scene, &error), error);
        assert_ok(scene_export(type, scene, 1, &save, &error), error);
        type->destroy(scene);
        blw_baked file;
        const void* bytes = NULL;
        size_t size = 0;
        assert_ok(blw_baked_open(save.bytes, save.size, &file, &error), error);
        assert_ok(blw_bytes_load(&file, forged[i][1], &bytes, &size, &error), error);
        memset((void*)bytes, 0x7E, size);
        seal_baked(save.bytes, save.size);
        assert_fails(scene_import(type, NULL, save, &(size_t){1}, &scene, &error), error, BLW_ERROR_FORMAT,
                     "own state");
        free(save.bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scene_goes_on_from_a_save_as_if_unbroken),
        cmocka_unit_test(a_scene_refuses_its_own_memory_when_that_is_forged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
