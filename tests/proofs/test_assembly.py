"""The assembly, which no host build runs: its PTX, for all inputs."""

import os
import random
import unittest
from pathlib import Path

import z3
from claims import CLAIMS
from ptx import parse

KERNELS = parse(Path(os.environ["PROBES_PTX"]).read_text())


def strained_inputs(name):
    claim, rng = CLAIMS[name], random.Random(name)
    for _ in range(200):
        pairs = zip(claim.draw(rng), claim.sizes, strict=True)
        words = [value >> 32 * i & 0xFFFFFFFF for value, size in pairs for i in range(size)]
        yield words + [0, 0] * claim.hasty


class Proofs(unittest.TestCase):
    def test_every_probe_has_a_claim(self):
        proved = [name for name in KERNELS if not name.startswith("counted_")]
        self.assertEqual(sorted(proved), sorted(CLAIMS))

    def test_every_claim_holds_for_all_inputs(self):
        for name, claim in CLAIMS.items():
            with self.subTest(name):
                self.assertEqual(claim.prove(KERNELS[name]), z3.unsat)
                self.assertTrue(
                    all(claim.holds_for(KERNELS[name], x) for x in strained_inputs(name))
                )


class Mutants(unittest.TestCase):
    def test_no_proof_survives_the_loss_of_a_carry_that_matters(self):
        """A carry matters if some input shows it. The proof must fail even for that input alone."""
        for name, claim in CLAIMS.items():
            code, inputs = KERNELS[name], list(strained_inputs(name))
            carries = [index for index, each in enumerate(code) if each.takes_carry()]
            mattered = 0
            for index in carries:
                shown = next((x for x in inputs if not claim.holds_for(code, x, index)), None)
                if shown is not None:
                    mattered += 1
                    with self.subTest(name, instruction=index):
                        self.assertEqual(claim.prove(code, index, only_for=shown), z3.sat)
            print(
                f"{name}: {mattered} of {len(carries)} dropped carries matter, and fail the proof"
            )
            self.assertGreater(mattered, len(carries) // 4)


if __name__ == "__main__":
    unittest.main()
