# Clip time is reached through a timeline.
billow_add_tests(clip timeline_test_helpers)
