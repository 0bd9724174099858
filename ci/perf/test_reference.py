"""What is compared with, when the baseline is for another compiler. Counting itself is replaced by a stand-in."""

import tempfile
import unittest
from pathlib import Path
from unittest import mock

import counts
import reference
from builds import git
from counts import Counts
from rows import Asset, Rows
from tools import CannotCheck

FRAME = "file/hero-sample/billow/5"


class OtherCompiler(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.game = self.scratch / "game"
        (self.game / "art").mkdir(parents=True)
        git(self.game, "init")
        self.commit("art/hero.glb", "light")
        counts.write(Counts("Other 1", {FRAME: 100}, {"file/hero": 7}, billow="abc"), self.game / "baseline.json")
        self.recorded = self.commit("README", "")
        self.commit("art/hero.glb", "heavy")

    def commit(self, name, text):
        (self.game / name).write_text(text)
        git(self.game, "add", ".")
        git(self.game, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", name)
        return git(self.game, "rev-parse", "HEAD")

    def find(self, folder, toolchain="Local 2"):
        def of_revision(revision, build, rows):
            return reference.Reference(Counts(toolchain, {FRAME: 1}), f"{revision} {rows.assets[0].file.read_text()}")

        asset = Asset("hero", folder / "art/hero.glb", 5)
        with mock.patch("reference.of_revision", of_revision):
            return reference.of_baseline(folder / "baseline.json", mock.Mock(toolchain=lambda: toolchain),
                                         Rows(folder / "rows.toml", [], [asset]), [([FRAME], asset)])

    def test_its_own_compiler_takes_the_baseline_as_it_is(self):
        self.assertEqual(self.find(self.game, "Other 1").counts.instructions, {FRAME: 100})

    def test_a_studio_gets_the_billow_and_the_files_that_were_recorded(self):
        found = self.find(self.game)
        self.assertTrue(found.source.startswith("abc light"))
        self.assertEqual((found.counts.baked_bytes, found.recorded), ({"file/hero": 7}, False))

    def test_billows_own_baseline_goes_by_the_history(self):
        with mock.patch("reference.BILLOW", self.game):
            self.assertTrue(self.find(self.game).source.startswith(self.recorded[:12]))

    def test_a_shallow_clone_is_not_compared_with_itself(self):
        git(self.scratch, "clone", "--depth=1", self.game.as_uri(), "shallow")
        with self.assertRaisesRegex(CannotCheck, "too shallow"):
            self.find(self.scratch / "shallow")

    def test_a_damaged_baseline_is_named(self):
        for text in ("", "[]", '{"toolchain": "a", "instructions": []}',
                     '{"toolchain": "a", "instructions": {"b": 0}}'):
            (self.game / "baseline.json").write_text(text)
            with self.subTest(text), self.assertRaisesRegex(CannotCheck, r"baseline\.json"):
                self.find(self.game)
