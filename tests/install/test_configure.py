"""Which CUDA compiler, targets and libsecp256k1 a build gets, on machines that are made up here."""

import json
import os
import re
import shutil
import subprocess
import unittest

from test_install import ROOT, InTemporaryFolder

NVCC = os.environ["NVCC"]
# These builds compile no kernel, so CMake need not try the compiler that the project has chosen.
LIBRARY_ONLY = ["-DK1BATCH_PROGRAMS=OFF", "-DBUILD_TESTING=OFF", "-DCMAKE_CUDA_COMPILER_FORCED=ON"]


class Machine(InTemporaryFolder):
    def setUp(self):
        super().setUp()
        del self.environment["CUDAARCHS"]
        self.environment["PATH"] = f"{os.path.dirname(NVCC)}:{self.environment['PATH']}"
        self.program("nvidia-smi", "exit 1")

    def program(self, name, script):
        """Puts a shell script first on the PATH."""
        path = self.folder / "bin" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        self.environment["PATH"] = f"{path.parent}:{self.environment['PATH']}"
        return path

    def nvcc_as(self, *version):
        """This build's nvcc, with another version in its macros."""
        header = self.folder / f"version{version[-1]}.h"
        macros = (f"__CUDACC_VER_{part}__" for part in ("MAJOR", "MINOR", "BUILD"))
        lines = (f"#undef {x}\n#define {x} {n}\n" for x, n in zip(macros, version, strict=True))
        header.write_text("#pragma GCC system_header\n" + "".join(lines))
        return str(self.program(f"nvcc{version[-1]}", f'exec {NVCC} "$@" -include {header}'))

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
        self.assertEqual(self.cmake("-DK1BATCH_CUDA=ON")[0], 0)
        self.assertIn("arch=compute_75,code=[sm_75]", self.kernel_command())

    def test_no_build_has_ptx_for_a_driver_to_compile(self):
        self.assertEqual(self.cmake("-DCMAKE_CUDA_ARCHITECTURES=75-virtual;86-real;90")[0], 0)
        self.assertEqual(
            re.findall(r",code=(\S+)", self.kernel_command()), ["[sm_75]", "[sm_86]", "[sm_90]"]
        )

    def test_a_compiler_that_is_wrong_for_blackwell_never_builds_for_it(self):
        if "sm_120" not in self.output(NVCC, "--list-gpu-code"):
            self.skipTest("this nvcc does not know sm_120")
        remedy = "miscompile for Blackwell. Use CUDA 13.2.2"
        self.environment["CUDACXX"] = self.nvcc_as(13, 2, 78)
        status, said = self.cmake("-DK1BATCH_CUDA=ON", "-DCMAKE_CUDA_ARCHITECTURES=90;120-real")
        self.assertEqual(status, 1)
        self.assertIn(remedy, said)
        status, said = self.cmake("-DK1BATCH_CUDA=AUTO", "-DCMAKE_CUDA_ARCHITECTURES=all")
        self.assertRegex(said, f"leaving out Blackwell.*{remedy}")
        self.assertRegex(self.kernel_command(), "sm_90(?!.*_1[012]0)")

        self.program("nvidia-smi", "echo 12.0")
        for asked in ("all", "native"):
            status, said = self.cmake(f"-DCMAKE_CUDA_ARCHITECTURES={asked}")
            self.assertEqual((status, self.kernel_command()), (0, ""))
            self.assertRegex(said, f"CPU backend only.*{remedy}")
        self.environment["CUDACXX"] = self.nvcc_as(13, 2, 86)
        self.cmake("--fresh", "-DCMAKE_CUDA_ARCHITECTURES=all")
        self.assertIn("sm_120", self.kernel_command())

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

    def test_a_card_that_is_newer_than_the_compiler_gets_its_familys_code(self):
        self.environment["CUDACXX"] = self.nvcc_as(13, 2, 86)
        listed = self.output(NVCC, "--list-gpu-arch")
        for card, family in (("9.7", "90"), ("10.9", "100")):
            if f"compute_{family}" not in listed:
                continue
            self.program("nvidia-smi", f"echo {card}")
            self.assertEqual(self.cmake("-DCMAKE_CUDA_ARCHITECTURES=native")[0], 0)
            self.assertEqual(re.findall(r",code=(\S+)", self.kernel_command()), [f"[sm_{family}]"])
            self.assertEqual(self.cmake("-DCMAKE_CUDA_ARCHITECTURES=all")[0], 0)
            self.assertIn(f"[sm_{family}]", self.kernel_command())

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

        self.environment["CUDACXX"] = self.nvcc_as(13, 0, 88)
        self.assertIn("fetching CUDA 13", self.configure("12.0, 580.65.06"))
        self.assertIn("and so driver 580", self.configure("12.0, 575.57.08"))
        self.assertEqual(self.kernel_command(), "")

        self.environment["CUDACXX"] = NVCC
        self.assertNotIn("fetching", self.configure("8.9, 580.65.06"))
        self.assertIn("sm_89", self.kernel_command())


class Libsecp256k1(Machine):
    """Archives of functions that have the right names, and no more."""

    SOURCE = (ROOT / "tests/install/impostor.c").read_text().split("int main")[0]

    def with_archive(self, *flags, source=SOURCE):
        (self.folder / "own.c").write_text(source)
        self.output("cc", "-c", f"-I{ROOT}/include", "-O2", *flags, "own.c")
        self.output("gcc-ar", "rcs", "libsecp256k1.a", "own.o")
        archive = f"-DK1BATCH_SECP256K1_ARCHIVE={self.folder}/libsecp256k1.a"
        return self.cmake("-DK1BATCH_CUDA=OFF", archive)

    def test_configuring_says_what_is_wrong_with_an_archive(self):
        without_recovery = self.SOURCE.replace("IMPOSTOR(ecdsa_recover", "IMPOSTOR(other")
        for (status, said), cause in [
            (self.with_archive("-fPIC", source=without_recovery), "lacks the recovery module"),
            (self.with_archive("-fPIC", "-flto"), "-ffat-lto-objects"),
            (self.with_archive("-fno-pic", source=self.SOURCE + self.NOT_PIC), "-fPIC"),
        ]:
            self.assertEqual(status, 1)
            self.assertIn(cause, said)
        self.assertEqual(self.with_archive("-fPIC", "-flto", "-ffat-lto-objects")[0], 0)

    NOT_PIC = "int *secp256k1_address(void) { return &calls; }"

    def test_a_source_folder_serves_without_an_archive(self):
        source = self.folder / "secp256k1"
        (source / "src").mkdir(parents=True)
        (source / "include").symlink_to(
            self.output("pkg-config", "--variable=includedir", "libsecp256k1").strip()
        )
        (source / "src/secp256k1.c").write_text(self.SOURCE.replace("#include <k1batch.h>", ""))
        for name in ("ecmult", "ecmult_gen"):
            (source / f"src/precomputed_{name}.c").write_text(f"int secp256k1_{name};")
        self.environment["PKG_CONFIG_LIBDIR"] = str(self.folder)
        self.assertIn("K1BATCH_SECP256K1_SOURCE", self.cmake("-DK1BATCH_CUDA=OFF")[1])
        self.assertEqual(self.cmake(f"-DK1BATCH_SECP256K1_SOURCE={source}")[0], 0)
        self.output("cmake", "--build", "build", "--target", "k1batch_secp256k1_sealed")
        symbols = self.output("nm", next(self.folder.glob("build/lib/*users.o")))
        self.assertIn(" t secp256k1_ecdsa_verify", symbols)


if __name__ == "__main__":
    unittest.main()
