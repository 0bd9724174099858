#include "core/recent.h"
#include "support/test.h"

static uint32_t key_at(uint32_t home, uint32_t number) {
    return home + number * BLWI_RECENT_HOMES;
}

TEST(keys_that_share_a_home_keep_places_of_their_own) {
    for (uint32_t home = 0; home < BLWI_RECENT_HOMES; home++) {
        blwi_recent recent = {0};
        for (uint32_t i = 0; i < 3 * BLWI_RECENT_PROBES; i++) {
            const uint32_t number = i % BLWI_RECENT_PROBES;
            assert_int_equal(blwi_recent_place(&recent, key_at(home, number)), home + number);
        }
    }
}

TEST(one_key_too_many_takes_the_last_place_and_leaves_the_others) {
    const uint32_t home = BLWI_RECENT_HOMES - 1;
    blwi_recent recent = {0};
    for (uint32_t number = 0; number < BLWI_RECENT_PROBES; number++) {
        (void)blwi_recent_place(&recent, key_at(home, number));
    }
    assert_int_equal(blwi_recent_place(&recent, key_at(home, BLWI_RECENT_PROBES)), BLWI_RECENT_PLACES - 1);
    assert_int_equal(blwi_recent_place(&recent, key_at(home, 1)), home + 1);
    assert_int_equal(blwi_recent_place(&recent, key_at(home, 0)), home);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_that_share_a_home_keep_places_of_their_own),
        cmocka_unit_test(one_key_too_many_takes_the_last_place_and_leaves_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
