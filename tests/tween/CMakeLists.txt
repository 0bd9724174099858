# The rewind test has playbacks beside its tweens.
billow_add_tests(tween playback_test_helpers)
