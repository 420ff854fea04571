"""Which CUDA compiler and targets a build gets, on machines that are made up here."""

import json
import os
import shutil
import subprocess
import unittest

from test_install import ROOT, InTemporaryFolder

NVCC = os.environ["NVCC"]
LIBRARY_ONLY = ["-DK1BATCH_PROGRAMS=OFF", "-DBUILD_TESTING=OFF"]


class Machine(InTemporaryFolder):
    def setUp(self):
        super().setUp()
        del self.environment["CUDAARCHS"]

    def program(self, name, script):
        """Puts a shell script first on the PATH."""
        path = self.folder / "bin" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        self.environment["PATH"] = f"{path.parent}:{self.environment['PATH']}"
        return path

    def run_all(self, *command):
        options = {"cwd": self.folder, "env": self.environment, "stderr": subprocess.STDOUT}
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False, **options)
        return done.returncode, " ".join(done.stdout.split())

    def cmake(self, *options):
        return self.run_all("cmake", "-S", ROOT, "-B", "build", "-GNinja", *LIBRARY_ONLY, *options)

    def kernel_command(self):
        commands = json.loads((self.folder / "build/compile_commands.json").read_text())
        return "".join(each["command"] for each in commands if each["file"].endswith(".cu"))


@unittest.skipUnless(NVCC, "this build has no nvcc")
class WithCMake(Machine):
    def test_an_old_nvcc_does_not_hide_a_good_one(self):
        self.program("nvcc", "echo 'Cuda compilation tools, release 12.0, V12.0.140'")
        self.environment["PATH"] += f":{os.path.dirname(NVCC)}"
        self.assertEqual(self.cmake("-DK1BATCH_CUDA=ON")[0], 0)
        # The default has PTX for the oldest target.
        self.assertIn("arch=compute_75,code=[compute_75,sm_75]", self.kernel_command())

    def test_a_compiler_that_will_not_do_is_named_and_not_remembered(self):
        refuses = self.program("old-g++", "echo 'error: unsupported GNU version' >&2; exit 1")
        for name, value, cause in [
            ("CUDAHOSTCXX", str(refuses), "unsupported GNU version"),
            ("CUDAARCHS", "999", "compute_999"),
        ]:
            self.environment[name] = value
            status, said = self.cmake("-DK1BATCH_CUDA=ON")
            self.assertEqual(status, 1)
            self.assertRegex(said, f"K1BATCH_CUDA is on, but .*{cause}")
            status, said = self.cmake("-DK1BATCH_CUDA=AUTO")
            self.assertEqual((status, self.kernel_command()), (0, ""))
            self.assertRegex(said, f"CPU backend only, because .*{cause}")
            del self.environment[name]
        self.assertEqual(self.cmake()[0], 0)
        self.assertIn("sm_90", self.kernel_command())

    def test_targets_below_turing_are_dropped(self):
        for asked, kept in (("52;70-real;86", "sm_86"), ("52", "sm_75")):
            status, said = self.cmake(f"-DCMAKE_CUDA_ARCHITECTURES={asked}")
            self.assertEqual(status, 0)
            self.assertIn("below Turing (75): 52", said)
            self.assertIn(kept, self.kernel_command())
            self.assertNotRegex(self.kernel_command(), "_52|_70")


@unittest.skipUnless(NVCC, "this build has no nvcc")
class WithTheScripts(Machine):
    def configure(self, card):
        """Runs the scripts' `configure` beside this card. Fetching only leaves a mark."""
        shutil.copytree(ROOT / "scripts", self.folder / "scripts", dirs_exist_ok=True)
        self.program("nvidia-smi", f"echo '{card}'")
        script = f"""source scripts/common.sh
            fetch_nvcc() {{ echo "fetching CUDA $1"; false; }}
            configure build -S {ROOT} {" ".join(LIBRARY_ONLY)}"""
        status, said = self.run_all("bash", "-c", script)
        self.assertEqual(status, 0, said)
        return said

    def test_each_machine_in_turn(self):
        self.assertIn("needs compute capability 7.5", self.configure("6.1, 535.183.01"))
        self.assertEqual(self.kernel_command(), "")

        self.environment["CUDACXX"] = str(self.folder / "missing/nvcc")
        self.assertIn("fetching CUDA 13", self.configure("8.9, 580.65.06"))
        self.assertIn("fetching CUDA 12", self.configure("8.9, 550.54.15"))
        self.environment["CUDACXX"] = str(self.program("nvcc-14", "echo release 14.0,"))
        self.assertIn("the driver runs CUDA 13", self.configure("8.9, 580.65.06"))
        self.assertEqual(self.kernel_command(), "")

        self.environment["CUDACXX"] = NVCC
        self.assertNotIn("fetching", self.configure("8.9, 580.65.06"))
        self.assertIn("sm_89", self.kernel_command())


if __name__ == "__main__":
    unittest.main()
