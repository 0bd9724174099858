"""Run with: python3 -m unittest discover -s ci/compat"""

import tempfile
import unittest
from pathlib import Path

import api

RELEASED = """
#include <stddef.h>
#define BLW_VERSION_MINOR 0
#define BLW_MOST 32
#define BLW_TWICE (2 * BLW_MOST)
#define BLW_WAIT(co, time) wait(co, time)
#define BLW_PRIVATE_ 1
typedef unsigned blw_id;
typedef enum blw_wrap { BLW_CLAMP, BLW_LOOP } blw_wrap;
enum { BLW_BLOCK = 8 };
typedef struct blw_desc { float speed; float weight; size_t count; union { int a[2]; char b; } as; } blw_desc;
typedef void blw_callback(void* user);
extern const blw_desc blw_default;
int blw_run(const blw_desc* desc, blw_id id);
"""


def breaks(released, present):
    with tempfile.TemporaryDirectory() as old, tempfile.TemporaryDirectory() as new:
        for folder, headers in ((old, released), (new, present)):
            for name, text in headers.items():
                Path(folder, name).write_text(text)
        return api.breaks(Path(old), Path(new))


def after(*edits):
    text = RELEASED
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return breaks({"a.h": RELEASED}, {"a.h": text})


class Guard(unittest.TestCase):
    def test_what_keeps_programs_working_passes(self):
        edits = [
            ("} as;", "} as; int appended;"),
            ("BLW_LOOP }", "BLW_LOOP, BLW_MIRROR }"),
            ("MINOR 0", "MINOR 1"),
            ("BLW_PRIVATE_", "BLW_NEW"),
            ("(co, time) wait(co, time)", "(self, ticks) rest(self, ticks)"),
            ("blw_id id);", "unsigned renamed); void blw_new(void);"),
        ]
        self.assertEqual(after(*edits), [])

    def test_a_removed_field_is_named(self):
        self.assertEqual(after((" char b;", "")), ["field blw_desc.as.b is gone from a.h"])

    def test_fields_of_one_type_may_not_change_places(self):
        self.assertEqual(after(("speed; float weight", "weight; float speed")), [
            "field blw_desc.speed was float at position 0, and is float at position 1",
            "field blw_desc.weight was float at position 1, and is float at position 0",
        ])

    def test_each_kind_of_change_names_what_changed(self):
        for old, new, name in [
            ("float speed", "double speed", "field blw_desc.speed"),
            ("size_t count", "unsigned long count", "field blw_desc.count"),
            ("a[2]", "a[3]", "field blw_desc.as.a"),
            ("BLW_CLAMP,", "BLW_CLAMP, BLW_MIRROR,", "enumerator BLW_LOOP"),
            ("= 8", "= 16", "enumerator BLW_BLOCK"),
            ("MOST 32", "MOST 33", "macro BLW_TWICE"),
            ("WAIT(co, time)", "WAIT(co)", "macro BLW_WAIT"),
            ("BLW_WAIT", "BLW_REST", "macro BLW_WAIT"),
            ("unsigned blw_id", "int blw_id", "type blw_id"),
            ("void* user", "void* user, int more", "type blw_callback"),
            ("extern const", "extern", "constant blw_default"),
            ("(const blw_desc*", "(blw_desc*", "function blw_run"),
            ("blw_run", "blw_go", "function blw_run"),
        ]:
            with self.subTest(name):
                self.assertTrue(any(line.startswith(f"{name} ") for line in after((old, new))))

    def test_a_name_may_move_only_where_its_header_still_gives_it(self):
        released = {"a.h": "int blw_run(void);"}
        self.assertEqual(breaks(released, {"a.h": '#include "b.h"', "b.h": "int blw_run(void);"}), [])
        self.assertEqual(breaks(released, {"a.h": "", "b.h": "int blw_run(void);"}),
                         ["function blw_run is gone from a.h"])
        self.assertEqual(breaks(released, {"b.h": "int blw_run(void);"}), ["a.h is gone"])

    def test_a_release_without_headers_cannot_pass(self):
        self.assertTrue(breaks({}, {"a.h": RELEASED}))
