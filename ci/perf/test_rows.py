import tempfile
import unittest
from pathlib import Path

import rows
from tools import BILLOW, CannotCheck


class Reading(unittest.TestCase):
    def read(self, text):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "a-b.glb").touch()
        (folder / "rows.toml").write_text(text, encoding="utf-8", newline="")
        return rows.read(folder / "rows.toml")

    def test_billows_own_rows_are_sound(self):
        self.assertTrue(rows.read(BILLOW / "ci/perf/rows.toml").workloads)

    def test_a_file_saved_on_windows_reads(self):
        asset, = self.read('\ufeff[hero]\r\nfile = "a-b.glb"\r\ncount = 5\r\ninstructions = 9\r\n').assets
        self.assertEqual(asset.own_name("file/a-b-root_motion/billow/5"), "file/hero-root_motion/billow/5")
        self.assertEqual([asset.budget("sample"), asset.budget("load")], [9, 0])

    def test_each_fault_is_named(self):
        for text, message in [
            ("", "has no rows"),
            ("hero = {", r"rows\.toml: "),
            ("hero = 3", 'row "hero": it must be a table'),
            ("hero = {count = 3}", 'row "hero": it needs a file'),
            ('hero = {file = "a-b.glb"}', "it needs a count"),
            ('hero = {file = "c.glb", count = 1}', r"there is no file .*c\.glb"),
            ('hero = {file = "a-b.glb", count = true}', "count is True"),
            ('hero = {file = "a-b.glb", count = 1, byte = 1}', "no field byte"),
            ('hero = {file = "a-b.glb", count = 1, instructions = {sample = 0}}', "instructions is"),
            ('hero = {file = "a-b.glb", count = 1, stages = ["a"], instructions = {b = 1}}', "b has a budget"),
            ('"a/b" = {count = 1, time_floor = nan}', "time_floor is nan"),
        ]:
            with self.subTest(text), self.assertRaisesRegex(CannotCheck, message):
                self.read(text)

    def test_a_row_needs_its_benchmarks(self):
        listed = ["a/b/billow/5", "a/b/plain/5"]
        rows.check_names(self.read('"a/b" = {count = 5, rival = "plain", time_floor = 1}'), listed)
        for text, name in [('"a/c" = {count = 5}', "a/c"),
                           ('"a/b" = {count = 5, time_floor = 1}', "a/b/billow_scalar")]:
            with self.assertRaisesRegex(CannotCheck, f"has no {name}"):
                rows.check_names(self.read(text), listed)
