"""The assembly, which no host build runs: its PTX against big integers."""

import os
import unittest
from functools import partial
from pathlib import Path

from interpreter import parse, run
from specs import SPECS, counterexample

KERNELS = parse(Path(os.environ["PROBES_PTX"]).read_text())


class Assembly(unittest.TestCase):
    def test_every_probe_has_a_spec(self):
        self.assertEqual(sorted(KERNELS), sorted(SPECS))

    def test_every_probe_meets_its_spec(self):
        for name, code in KERNELS.items():
            with self.subTest(name):
                self.assertIsNone(counterexample(name, partial(run, code)))

    def test_a_dropped_carry_shows(self):
        code = KERNELS["add_8"]
        dropped = next(i for i, each in enumerate(code) if each.takes_carry())
        self.assertIsNotNone(counterexample("add_8", partial(run, code, dropped=dropped)))


if __name__ == "__main__":
    unittest.main()
