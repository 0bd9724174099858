import html.parser
import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

import manual
import report
import results
from findings import Findings
from results import Results
from tools import CannotCheck
from verdicts import Verdict

ODD = 'file/<img src="x">&|*a*\x01-sample'


def run(name, nanoseconds, **more):
    return {"run_name": name, "run_type": "iteration", "per_item": nanoseconds * 1e-9, "cpu_time": nanoseconds,
            "real_time": 7, "time_unit": "us"} | more


RESULTS = Results({}, [run("a/b/billow/10", 2, baked_bytes=1234.0), run("a/b/ozz/10", 24), run("a/b/billow/500", 3),
                       run("a/c/billow/8", 4)])


class InAFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))


class Reading(InAFolder):
    def test_the_median_comes_from_repetitions_or_else_from_the_aggregate(self):
        aggregates = [run("a/b/c/1", ns, run_type="aggregate", aggregate_name=kind)
                      for kind, ns in (("mean", 9), ("median", 5), ("stddev", 1))]
        self.assertAlmostEqual(Results({}, aggregates).medians()["a/b/c/1"].item_ns, 5)
        repetitions = [run("a/b/c/1", ns) for ns in (2, 90, 3)]
        self.assertAlmostEqual(Results({}, repetitions + aggregates).medians()["a/b/c/1"].item_ns, 3)

    def test_the_fastest_repetition_is_kept_whole_and_no_aggregate_is(self):
        runs = [run("a/b/c/1", 5, size=1), run("a/b/c/1", 2, size=7), run("a/b/d/1", 4), run("a/b/c/1", 3, size=1),
                run("a/b/c/1", 1, run_type="aggregate", aggregate_name="stddev")]
        self.assertCountEqual(Results({}, runs).fastest().benchmarks, runs[1:3])

    def test_threads_go_by_the_wall_clock(self):
        self.assertEqual(Results({}, [run("a/b/two/4/real_time", 1)]).medians()["a/b/two/4"].frame_ns, 7000)

    def test_other_json_is_refused_by_name(self):
        for text in ("{", "[]", "{}", '{"context": {}, "benchmarks": []}', '{"context": {}, "benchmarks": [1]}'):
            (self.folder / "r.json").write_text(text)
            with self.subTest(text), self.assertRaisesRegex(CannotCheck, r"r\.json"):
                results.read([self.folder / "r.json"])


class Reports(InAFolder):
    def write(self, findings):
        with mock.patch.dict(os.environ, GITHUB_STEP_SUMMARY=str(self.folder / "step.md")):
            report.write(findings, self.folder)
        return [(self.folder / name).read_text() for name in ("junit.xml", "summary.md", "index.html")]

    def test_engines_stand_beside_billow_and_the_step_summary_is_added_to(self):
        (self.folder / "step.md").write_text("earlier\n")
        _, summary, page = self.write(Findings(RESULTS))
        self.assertIn("| a/b/billow/10 | 2.00 ns | 2.00 µs | 1,234 | ozz 12x |", summary)
        self.assertEqual((self.folder / "step.md").read_text(), f"earlier\n{summary}\n")
        self.assertIn("width:8.3%", page)
        self.assertEqual(page.count("<svg"), 1)

    def test_names_stay_text(self):
        odd = Results({"date": ODD}, [run(f"{ODD}/billow/1", 1, **{ODD: 1}), run(f"{ODD}/billow/2", 1),
                                      {"run_name": ODD, "error_occurred": True, "error_message": ODD}])
        found = [Verdict(ODD, "1", "2", "slow", details=(ODD,)), Verdict("b", "1", "1"),
                 Verdict("c", "", "", "", "new")]
        junit, summary, page = self.write(Findings(odd, {"Counts": found}, ODD, ODD))
        root = ElementTree.fromstring(junit)
        self.assertEqual(root.find(".//testcase[failure]").get("name"), ODD.replace("\x01", "\ufffd"))
        self.assertEqual(root.find("*[@name='Counts']").attrib,
                         {"name": "Counts", "tests": "3", "failures": "1", "errors": "0", "skipped": "1"})
        self.assertNotRegex(summary, r"(?<!\\)(<img|\|\*|\*a)")
        parser = html.parser.HTMLParser()
        parser.handle_starttag = lambda tag, _: self.assertNotEqual(tag, "img")
        parser.feed(page)


class Manual(InAFolder):
    PAGE = """Words, and <!-- figure a/b ozz times -->{}<!-- end -->.

<!-- table a/: billow | billow/500 | ozz ratio | billow baked_bytes -->
| Row | Work | billow | 500 | ozz | Bytes |
|---|---|---|---|---|---|
| `b` | By \\| hand | {} |
| `c`, too | | {} |

<!-- chart c.svg: a/b ozz -->
{}"""

    def refill(self, text):
        (self.folder / "page.md").write_text(text)
        manual.refill([self.folder / "page.md"], RESULTS.medians())
        return (self.folder / "page.md").read_text()

    def test_figures_change_and_words_stay(self):
        filled = self.PAGE.format("12x", "2.00 | 3.00 | 24.0 (12x) | 1,234", "4.00 | | |",
                                  f"![{manual.CHART_TITLE}](c.svg)\n")
        self.assertEqual(self.refill(self.PAGE.format("old", "1 | 2 | 3 | 4", "1 | 2 | 3 | 4", "")), filled)
        self.assertEqual(self.refill(filled), filled)
        self.assertIn("a/b, against ozz", "".join(ElementTree.parse(self.folder / "c.svg").getroot().itertext()))

    def test_a_figure_that_was_not_measured_stops_all_writing(self):
        page = self.PAGE.format("old", "1 | 2 | 3 | 4", "1 | 2 | 3 | 4", "")
        for old, new, message in [("`c`", "`d`", "no a/d"), ("ozz ratio", "acl ratio", "no acl"),
                                  ("ozz times", "acl", "no acl"), ("a/: ", "a ", "markers")]:
            with self.subTest(new), self.assertRaisesRegex(CannotCheck, message):
                self.refill(page.replace(old, new))
            self.assertEqual((self.folder / "page.md").read_text(), page.replace(old, new))
            self.assertFalse((self.folder / "c.svg").exists())
