"""Run with: python3 -m unittest discover -s ci/perf"""

import unittest

import compare
import measure
import verdicts
from kernels import Kernel
from tools import CannotCheck


class Counts(unittest.TestCase):
    def test_three_percent_over_and_ten_under_are_the_limits(self):
        faults = [verdicts.judge_count("row", 1000, measured).fault for measured in (899, 900, 1030, 1031)]
        self.assertEqual(faults, ["10.1% less work: rewrite the baseline", "", "", "3.1% more work"])

    def test_a_row_without_a_baseline_fails(self):
        self.assertIn("rewrite", verdicts.judge_count("row", None, 5).fault)

    def test_against_a_revision_only_more_work_fails(self):
        found = [verdicts.judge_count("row", was, 1000, recorded=False).outcome for was in (None, 2000, 800)]
        self.assertEqual(found, ["skipped: new", "ok", "FAIL: 25.0% more work"])

    def test_a_budget_may_be_met_exactly(self):
        self.assertEqual([verdicts.judge_budget("row", 9, n).fault for n in (9, 10)], ["", "1 over its budget"])

    def test_a_regression_lists_what_grew_most(self):
        self.assertEqual(verdicts.growth({"a": 10, "b": 50, "c": 900}, {"a": 110, "b": 40, "c": 901, "d": 30}),
                         ("a: 10 to 110 (+100)", "d: 0 to 30 (+30)"))

    def test_a_dump_gives_its_total_and_each_function_without_its_callees(self):
        dump = "\nfn=wrap.part.0\n0x1 7\ncfn=step\ncalls=1 0x9\n0x2 5\n0x3 1\nfn=step'2\n0x9 5\nfn=wrap\n0x5 2\n"
        self.assertEqual(measure.read_frame(dump, []), measure.Frame(15, {"wrap": 10, "step": 5}))

    def test_kernels_of_one_name_are_counted_apart(self):
        kernels = [Kernel("cloth/step", 0x10, 0x10, True), Kernel("verlet/step", 0x20, 0x10, True)]
        frame = measure.read_frame("\nfn=step\n0x10 1\n0x1f 2\n0x20 4\n0x30 8\n", kernels)
        self.assertEqual(frame.functions, {"cloth/step": 3, "verlet/step": 4, "step": 8})


class Vectors(unittest.TestCase):
    def test_the_ratio_to_scalar_must_reach_its_floor(self):
        self.assertFalse(verdicts.judge_vectors("row", 3, 300, 100).fault)
        self.assertTrue(verdicts.judge_vectors("row", 3, 299, 100).fault)

    def test_a_lower_backend_fails(self):
        self.assertTrue(verdicts.judge_backend("avx2", "sse2").fault)
        self.assertFalse(verdicts.judge_backend("avx2", "avx2").fault)

    def test_a_kernel_that_no_row_runs_is_named(self):
        self.assertEqual(verdicts.judge_coverage({"a", "b"}, {"a", "c"}).fault, "no row runs b")
        self.assertFalse(verdicts.judge_coverage({"a"}, {"a", "c"}).fault)
        self.assertTrue(verdicts.judge_coverage(set(), {"a"}).fault)


class Times(unittest.TestCase):
    def test_only_three_misses_in_a_row_fail(self):
        attempts = {"fast": [9], "noisy": [1, 1, 4], "slow": [1, 3, 2, 9]}
        found = verdicts.judge_times(dict.fromkeys(attempts, 4), lambda rows: {r: attempts[r].pop(0) for r in rows})
        self.assertEqual([(v.measured, v.fault) for v in found], [("9.00x", ""), ("4.00x", ""), ("2.00x", "too slow")])
        self.assertEqual(attempts, {"fast": [], "noisy": [], "slow": [9]})

    def test_a_slowdown_fails_by_its_median(self):
        old = {"a": [2, 2, 2], "b": [2, 2, 2], "gone": [1, 1, 1]}
        self.assertEqual(compare.slower_than(5, old, {"a": [2.2, 2.2, 1], "b": [2, 2.08, 9]}), ["a"])
        self.assertRaises(CannotCheck, compare.slower_than, 5, old, {"new": [1, 1, 1]})

    def test_a_change_needs_every_round_to_agree(self):
        self.assertTrue(compare.describe([2, 2, 2], [1, 1, 1.9]).endswith("-50.0%  faster"))
        self.assertTrue(compare.describe([2, 2, 2], [1, 1, 2.1]).endswith("within noise"))
        self.assertTrue(compare.describe([2, 2, 2], [3, 3, 3]).endswith("slower"))
