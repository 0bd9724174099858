"""Runs ci/perf_gate.sh and billow_bench as a studio would, on copies of examples/gate."""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

BILLOW = Path(__file__).resolve().parents[3]
sys.path.append(str(BILLOW / "ci/perf"))
import builds  # noqa: E402


def run(folder, program, *arguments):
    done = subprocess.run([BILLOW / program, *arguments], cwd=folder, capture_output=True, text=True, check=False)
    return done.returncode, done.stdout + done.stderr


class InAProject(unittest.TestCase):
    def setUp(self):
        self.project = Path(self.enterContext(tempfile.TemporaryDirectory()), "game")
        shutil.copytree(BILLOW / "examples/gate", self.project)

    def edit(self, name, old, new):
        text = (self.project / name).read_text()
        self.assertIn(old, text)
        (self.project / name).write_text(text.replace(old, new))

    def expect(self, found, status, *parts):
        self.assertEqual(found[0], status, found[1])
        for part in parts:
            self.assertIn(part, found[1])


class Gate(InAProject):
    def gate(self, *arguments):
        return run(self.project, "ci/perf_gate.sh", "--rows", "perf/rows.toml", "--report", "report", *arguments)

    def failures(self):
        cases = ElementTree.parse(self.project / "report/junit.xml").findall(".//testcase[failure]")
        return {case.get("name") for case in cases}

    def test_a_heavier_clip_fails_its_row_and_no_other(self):
        self.expect(self.gate("--rewrite-baseline"), 0)
        hero = json.loads((self.project / "assets/hero.gltf").read_text())
        for clip in hero["animations"]:
            clip["channels"] += [{"sampler": 0, "target": {"node": n, "path": "translation"}} for n in range(1, 11)]
        (self.project / "assets/hero.gltf").write_text(json.dumps(hero))
        self.expect(self.gate(), 1, "more work", "more memory")
        self.assertLessEqual({"file/hero", "file/hero-sample/billow/200"}, self.failures())
        self.assertNotIn("coins", "".join(self.failures()))

    def test_a_new_baseline_does_not_lift_a_budget(self):
        self.edit("perf/rows.toml", "instructions = 150_000", "instructions = 5000")
        self.expect(self.gate("--rewrite-baseline"), 1, "over its budget")
        self.assertEqual(self.failures(), {"file/coins-sample/billow/5000 instructions"})

    def test_a_baseline_for_other_rows_is_refused(self):
        self.edit("perf/rows.toml", "count = 200", "count = 300")
        self.expect(self.gate(), 2, "baseline.json is for other rows", "lacks file/hero-animate/billow/300")

    def test_another_compilers_baseline_with_no_history_is_no_pass(self):
        baseline = json.loads((self.project / "perf/baseline.json").read_text())
        (self.project / "perf/baseline.json").write_text(json.dumps(baseline | {"toolchain": "Other 1", "billow": ""}))
        self.expect(self.gate(), 2, "is for Other 1", "no history")
        self.assertEqual(ElementTree.parse(self.project / "report/junit.xml").getroot().get("errors"), "1")

    def test_a_damaged_file_or_an_unknown_stage_names_its_row(self):
        self.edit("perf/rows.toml", 'stages = ["sample"]', 'stages = ["blend"]')
        self.expect(self.gate(), 2, 'row "coins"', "has no stage blend")
        (self.project / "assets/hero.gltf").write_text("{")
        self.expect(self.gate(), 2, 'row "hero"', "hero.gltf")


class Bench(InAProject):
    @classmethod
    def setUpClass(cls):
        cls.program = builds.working_tree().bench

    def bench(self, *arguments):
        return run(self.project, self.program, *arguments)

    def test_a_file_has_a_benchmark_for_each_stage_and_nothing_else_runs(self):
        files = ["--file=assets/hero.gltf", "--file=assets/coin.json", "--file=assets/hero.gltf"]
        names = self.bench(*files, "--entities=7", "--benchmark_list_tests")[1].split()
        character = ["load", "bake", "sample", "blend", "matrices", "animate", "root_motion"]
        stages = {"hero": character, "coin": character[:3], "hero~2": character}
        self.assertEqual([name for name in names if "/billow/" in name],
                         [f"file/{file}-{stage}/billow/7" for file in stages for stage in stages[file]])

    def test_every_stage_runs_in_uneven_chunks_with_either_spelling_of_seconds(self):
        for seconds in ("0.001", "0.001s"):
            found = self.bench("--file=assets/hero.gltf", "--entities=21", "--chunk=8",
                               f"--benchmark_min_time={seconds}")
            self.expect(found, 0, "baked_bytes=", "chunk=8")
            self.assertNotRegex(found[1], "DEBUG|suffix")

    def test_a_name_with_punctuation_can_be_counted(self):
        shutil.copy(self.project / "assets/coin.json", self.project / "a,b <c>.json")
        name = "file/a,b <c>-sample/billow/5"
        self.expect(self.bench("--file=a,b <c>.json", f"--count_frames={name},{name}"), 0)

    def test_bad_flags_are_named(self):
        self.expect(self.bench("--file=absent.glb"), 2, "absent.glb")
        self.expect(self.bench("--file=assets/coin.json", "--chunk=0"), 2, "--chunk")
        self.expect(self.bench("--file=assets/coin.json", "--entities=1e3"), 2, "--entities")
        self.expect(self.bench("--entities=5"), 2, "need a --file")
        self.expect(self.bench("--help"), 0, "--file=", "--entities=", "--chunk=", "--knight=", "--benchmark_filter=")
