"""Guards the speed without timing anything: registers, spills and counts of instructions."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]
STEPS = re.search(
    r"enum class Step.*?\{(.*?)\}", (ROOT / "cuda/kernels/launch.h").read_text(), re.DOTALL
)
NOT_ARITHMETIC = ("LD", "ST", "ULDC", "EXIT", "BRA", "NOP")


def compile_for(architecture, source, cubin):
    """What ptxas reports."""
    options = ["-std=c++20", "-O3", f"-arch=sm_{architecture}", "-cubin", "-Xptxas=-v"]
    command = [os.environ["NVCC"], *options, f"-I{ROOT},{ROOT}/include", ROOT / source, "-o", cubin]
    return subprocess.run(command, check=True, capture_output=True, text=True).stderr


class Resources(unittest.TestCase):
    def test_the_hot_kernels_keep_their_registers(self):
        with tempfile.NamedTemporaryFile() as cubin:
            report = compile_for(90, "cuda/kernels/kernels.cu", cubin.name)
        for step in ("kMultiply", "kSpreadMultiply"):
            number = re.findall(r"\w+", STEPS[1]).index(step)
            pattern = rf"StepE{number}E.*?(\d+) bytes spill stores.*?Used (\d+) registers"
            spilled, registers = map(int, re.search(pattern, report, re.DOTALL).groups())
            with self.subTest(step):
                self.assertLessEqual(registers, 128)
                self.assertLessEqual(spilled, 96)


@unittest.skipUnless(shutil.which("nvdisasm"), "nvdisasm is not on the PATH")
class Instructions(unittest.TestCase):
    def test_the_field_keeps_to_its_counts(self):
        # All arithmetic instructions, and IMAD.WIDE among them.
        budgets = {"product": (108, 64), "counted_multiply": (126, 73), "counted_square": (116, 45)}
        for architecture in (89, 90):
            with tempfile.NamedTemporaryFile() as cubin:
                compile_for(architecture, "tests/proofs/probes.cu", cubin.name)
                listing = subprocess.check_output(["nvdisasm", "-c", cubin.name], text=True)
            for name, (most, most_wide) in budgets.items():
                code = listing.split(f"\n.text.{name}:")[1].split("\n.text.")[0]
                opcodes = re.findall(r"/\*[0-9a-f]{4}\*/\s+(?:@\S+\s+)?([A-Z][\w.]*)", code)
                count = sum(not op.startswith(NOT_ARITHMETIC) for op in opcodes)
                wide = sum(op.startswith("IMAD.WIDE") for op in opcodes)
                print(f"sm_{architecture} {name}: {count} instructions, {wide} IMAD.WIDE")
                with self.subTest(name, architecture=architecture):
                    self.assertTrue(0 < count <= most and 0 < wide <= most_wide)


if __name__ == "__main__":
    unittest.main()
