"""Guards the speed without timing anything: spills, and counts of instructions."""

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
NVCC = os.environ["NVCC"]
OPCODE = r"/\*[0-9a-f]{4,}\*/\s+(?:@\S+\s+)?([A-Z][\w.]*)"
NOT_ARITHMETIC = ("LD", "ST", "ULDC", "EXIT", "BRA", "NOP")


def disassemble(architecture, source):
    with tempfile.NamedTemporaryFile() as cubin:
        options = ["-std=c++20", "-O3", f"-arch=sm_{architecture}", f"-I{ROOT},{ROOT}/include"]
        subprocess.check_call([NVCC, *options, "-cubin", ROOT / source, "-o", cubin.name])
        return subprocess.check_output(["nvdisasm", "-c", cubin.name], text=True)


def loops(listing, step):
    """The opcodes of each loop in a step's kernel."""
    number = re.findall(r"\w+", STEPS[1]).index(step)
    code = re.search(rf"\n\.text\.\w*StepE{number}E.*?(?=\n\.text\.|\Z)", listing, re.DOTALL)[0]
    for branch in re.finditer(r"BRA[^;]*`\((\.L\w+)\)", code):
        start = code.index(f"\n{branch[1]}:")
        if start < branch.start():
            yield re.findall(OPCODE, code[start : branch.start()])


def count_wide(opcodes):
    return sum(op.startswith("IMAD.WIDE") for op in opcodes)


@unittest.skipUnless(shutil.which("nvdisasm"), "nvdisasm is not on the PATH")
class Resources(unittest.TestCase):
    def check_ladders(self, architecture, reloads_in_main_kernel=0):
        listing = disassemble(architecture, "cuda/kernels/kernels.cu")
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
                allowed = ["LDL"] * (reloads_in_main_kernel if step == "kMultiply" else 0)
                self.assertIn(spills, ([], allowed))

    def test_the_ladders_reload_one_word_at_most_on_sm_90(self):
        self.check_ladders(90, reloads_in_main_kernel=1)

    def test_no_ladder_spills_on_sm_120(self):
        if "sm_120" not in subprocess.check_output([NVCC, "--list-gpu-code"], text=True):
            self.skipTest("this nvcc does not know sm_120")
        self.check_ladders(120)


@unittest.skipUnless(shutil.which("nvdisasm"), "nvdisasm is not on the PATH")
class Instructions(unittest.TestCase):
    def test_the_field_keeps_to_its_counts(self):
        # All arithmetic instructions, and IMAD.WIDE among them.
        budgets = {"product": (108, 64), "counted_multiply": (126, 73), "counted_square": (116, 45)}
        for architecture in (89, 90):
            listing = disassemble(architecture, "tests/proofs/probes.cu")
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
