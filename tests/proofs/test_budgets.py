"""Guards the speed without timing anything: spills, and counts of instructions."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
STEPS = re.search(
    r"enum class Step.*?\{(.*?)\}", (ROOT / "cuda/kernels/launch.h").read_text(), re.DOTALL
)
KERNELS = "cuda/kernels/kernels.cu"
NVCC = os.environ["NVCC"]
OPCODE = r"/\*[0-9a-f]{4,}\*/\s+(?:@\S+\s+)?([A-Z][\w.]*)"
NOT_ARITHMETIC = ("LD", "ST", "ULDC", "EXIT", "BRA", "NOP")


@cache
def compile_for(architecture, source):
    """The disassembly, and what ptxas says of each kernel's resources."""
    with tempfile.NamedTemporaryFile() as cubin:
        options = ["-std=c++20", "-O3", f"-arch=sm_{architecture}", f"-I{ROOT},{ROOT}/include"]
        command = [NVCC, *options, "-Xptxas=-v", "-cubin", ROOT / source, "-o", cubin.name]
        report = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)
        return subprocess.check_output(["nvdisasm", "-c", cubin.name], text=True), report


def symbol(step):
    """The part of its kernel's name that is a step's own."""
    number = re.findall(r"\w+", STEPS[1]).index(step)
    return f"StepE{number}E"


def loops(listing, step):
    """The opcodes of each loop in a step's kernel."""
    code = re.search(rf"\n\.text\.\w*{symbol(step)}.*?(?=\n\.text\.|\Z)", listing, re.DOTALL)[0]
    for branch in re.finditer(r"BRA[^;]*`\((\.L\w+)\)", code):
        start = code.index(f"\n{branch[1]}:")
        if start < branch.start():
            yield re.findall(OPCODE, code[start : branch.start()])


def count_wide(opcodes):
    return sum(op.startswith("IMAD.WIDE") for op in opcodes)


@unittest.skipUnless(shutil.which("nvdisasm"), "nvdisasm is not on the PATH")
class Resources(unittest.TestCase):
    def check_ladders(self, architecture):
        listing, _ = compile_for(architecture, KERNELS)
        # A ladder's loop is known by its multiplications: one doubling and one addition.
        for step, wide in {
            "kMultiply": 1099,
            "kSpreadMultiply": 1099,
            "kPairedMultiply": 646,
        }.items():
            with self.subTest(step):
                found = [loop for loop in loops(listing, step) if abs(wide - count_wide(loop)) < 20]
                self.assertTrue(found)
                spills = [op for loop in found for op in loop if op.startswith(("LDL", "STL"))]
                self.assertEqual(spills, [])

    def test_the_hot_kernels_keep_their_registers_on_sm_90(self):
        _, report = compile_for(90, KERNELS)
        for step in ("kMultiply", "kSpreadMultiply"):
            pattern = rf"{symbol(step)}.*?(\d+) bytes spill stores.*?Used (\d+) registers"
            spilled, registers = map(int, re.search(pattern, report, re.DOTALL).groups())
            with self.subTest(step):
                self.assertLessEqual(registers, 128)
                self.assertLessEqual(spilled, 96)

    def test_no_ladder_spills_on_sm_90(self):
        self.check_ladders(90)

    def test_no_ladder_spills_on_sm_120(self):
        guard = [NVCC, "-arch=sm_120", "-E", "-x", "cu", ROOT / "cuda/kernels/compiler.h"]
        if subprocess.run(guard, capture_output=True, check=False).returncode != 0:
            self.skipTest("this nvcc does not build for sm_120")
        self.check_ladders(120)


@unittest.skipUnless(shutil.which("nvdisasm"), "nvdisasm is not on the PATH")
class Instructions(unittest.TestCase):
    def test_the_field_keeps_to_its_counts(self):
        # All arithmetic instructions, and IMAD.WIDE among them.
        budgets = {"product": (108, 64), "counted_multiply": (122, 73), "counted_square": (103, 45)}
        for architecture in (89, 90):
            listing, _ = compile_for(architecture, "tests/proofs/probes.cu")
            for name, (most, most_wide) in budgets.items():
                code = listing.split(f"\n.text.{name}:")[1].split("\n.text.")[0]
                opcodes = re.findall(OPCODE, code)
                count = sum(not op.startswith(NOT_ARITHMETIC) for op in opcodes)
                wide = count_wide(opcodes)
                print(f"sm_{architecture} {name}: {count} instructions, {wide} IMAD.WIDE")
                with self.subTest(name, architecture=architecture):
                    self.assertTrue(0 < count <= most and 0 < wide <= most_wide)


if __name__ == "__main__":
    unittest.main()
