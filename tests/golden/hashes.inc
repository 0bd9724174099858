/* Written by the build target rewrite_golden_hashes. */
{"easings", UINT64_C(0xbfc7331a433ebe77)},
{"tracks", UINT64_C(0xf56968a300c6d520)},
{"poses", UINT64_C(0x3ebfb455d0eaca82)},
{"scheduler", UINT64_C(0x9fda39121d6cf30e)},
{"tweens", UINT64_C(0x1c3440c4dc2ea2f7)},
{"playback", UINT64_C(0xf6cfc185f162b536)},
{"springs", UINT64_C(0x32db0ed69d8a820b)},
{"timelines", UINT64_C(0xf43e8010f133e6d3)},
