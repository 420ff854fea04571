"""Which folders each part of the library may include, directly or through its headers."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]
CPU_SIDE = [
    f"lib/{each}" for each in ["api", "base", "bitcoin", "context", "cpu", "ethereum", "request"]
]


def reached_from(*folders):
    """The project's files, and the system's headers, that the sources in these folders include."""
    sources = [file for each in folders for file in (ROOT / each).rglob("*")]
    waiting = [file for file in sources if file.suffix in (".h", ".cpp")]
    own, system = set(), set()
    while waiting:
        text = waiting.pop().read_text()
        system |= set(re.findall(r"^#include <(.*)>", text, re.MULTILINE))
        for name in set(re.findall(r'^#include "(.*/.*)"', text, re.MULTILINE)) - own:
            own.add(name)
            waiting.append(ROOT / name)
    return {name.split("/")[0] for name in own}, system


class Layers(unittest.TestCase):
    def test_the_cpus_engines_need_only_the_mathematics(self):
        folders, system = reached_from("cpu")
        self.assertEqual(folders, {"cpu", "math"})
        # None of these starts a thread, allocates or calls the system.
        allowed = "array atomic bit concepts cstddef cstdint cstring new type_traits"
        self.assertLessEqual(system, {*allowed.split(), "cpuid.h", "immintrin.h"})

    def test_the_cpus_side_of_the_library_needs_nothing_of_the_gpus(self):
        self.assertEqual(reached_from(*CPU_SIDE)[0], {"cpu", "lib", "math"})


if __name__ == "__main__":
    unittest.main()
