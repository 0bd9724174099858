"""Links a small program whose areas share names, as the library's do."""

import subprocess
import tempfile
import unittest
from pathlib import Path

import kernels

KERNEL = """
__attribute__((noinline)) static int helper(int x) {{ return x * {factor}; }}
static int step(int x) {{ return helper(x) + 1; }}
int (*const blwi_{table}[])(int) = {{step}};
"""


class Kernels(unittest.TestCase):
    def test_each_is_found_under_its_area(self):
        sources = {"cloth/step.c": "3", "pose/blend.c": "x", "pose/sample.c": "x * x", "verlet/springs.c": "3"}
        with tempfile.TemporaryDirectory() as folder:
            units = [Path(folder, "simd", f"{source}.o") for source in sources]
            for number, (unit, factor) in enumerate(zip(units, sources.values())):
                unit.parent.mkdir(parents=True, exist_ok=True)
                unit.with_suffix("").write_text(KERNEL.format(table=number, factor=factor))
                subprocess.run(["cc", "-O1", "-fPIC", "-c", unit.with_suffix(""), "-o", unit], check=True)
            subprocess.run(["cc", "-shared", *units, "-o", f"{folder}/linked"], check=True)
            found = kernels.find(Path(folder, "linked"), units)
            subprocess.run(["cc", "-shared", units[0], "-o", f"{folder}/linked"], check=True)
            left_out = kernels.find(Path(folder, "linked"), units[3:])
        self.assertEqual({(each.name, each.size) for each in left_out}, {("verlet/step", 0), ("verlet/helper", 0)})
        self.assertEqual([kernel.name for kernel in found if kernel.is_entry],
                         ["cloth/step", "pose/blend/step", "pose/sample/step", "verlet/step"])
        self.assertEqual(len({kernel.address for kernel in found}), 8)
