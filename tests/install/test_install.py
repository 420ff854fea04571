"""Every way to get the library into a program, outside the checkout, and the C example."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["BUILD"])
ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
CPU_LIBRARY_ONLY = ["-DK1BATCH_CUDA=OFF", "-DK1BATCH_PROGRAMS=OFF", "-DBUILD_TESTING=OFF"]
VERIFY_OUTPUT = "row 0 is valid\nrow 1 is invalid\n"
BLOCK_OUTPUT = "the block is valid\nthe forgery is invalid\n"
IMPOSTOR_OUTPUT = "ok, valid 1, 0 calls to the program's copy\n"


def code_in(page, language):
    """The first block in that language."""
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]


class InTemporaryFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.environment = dict(os.environ)

    def output(self, *command, cwd=None):
        options = {"cwd": cwd or self.folder, "env": self.environment, "text": True}
        done = subprocess.run(command, capture_output=True, check=False, **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def build(self, source, *options):
        self.output("cmake", "-S", source, "-B", "build", "-G", "Ninja", *options)
        self.output("cmake", "--build", "build")

    def compile_and_run(self, source, *options):
        flags = self.output("pkg-config", "--cflags", "--libs", "k1batch").split()
        self.output(
            "cc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", source, *options, *flags
        )
        return self.output("./a.out")

    def install(self):
        self.output("cmake", "--install", BUILD, "--prefix", "first")
        self.use((self.folder / "first").rename(self.folder / "moved"))

    def use(self, prefix):
        self.prefix = prefix
        self.library = next(prefix.rglob("libk1batch.so"))
        self.environment["PKG_CONFIG_PATH"] = str(self.library.parent / "pkgconfig")

    def snapshot(self):
        """A repository of what the library and its packages need, as the files are now."""
        nvcc, quick = os.environ["NVCC"], "--Ofast-compile"
        if nvcc and not shutil.which("nvidia-smi") and quick in self.output(nvcc, "--help"):
            # No GPU will run these builds' kernels, and optimizing them takes most of a minute.
            self.environment["CUDAFLAGS"] = f"{quick}=max"
        source = self.folder / "source"
        built = shutil.ignore_patterns("target", "Cargo.lock", "__pycache__")
        for part in (
            "bindings",
            "cmake",
            "cuda",
            "examples",
            "include",
            "lib",
            "math",
            "cpu",
            "scripts",
            "vectors",
        ):
            shutil.copytree(ROOT / part, source / part, symlinks=True, ignore=built)
        for part in (
            "CMakeLists.txt",
            "LICENSE",
            "NOTICE",
            "pyproject.toml",
            "go.mod",
            "source.go",
        ):
            shutil.copy(ROOT / part, source)
        git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.com"]
        self.output(*git, "init", "-b", "main")
        self.output(*git, "add", ".")
        self.output(*git, "commit", "-m", "Snapshot")
        return source


class Installed(InTemporaryFolder):
    def setUp(self):
        super().setUp()
        self.install()

    def test_the_command(self):
        self.assertEqual(
            self.output(self.prefix / "bin/k1batch", "kat", ROOT / "vectors/ecdsa.csv"), ""
        )

    def test_find_package(self):
        self.build(EXAMPLES / "c", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.assertEqual(self.output("build/verify"), VERIFY_OUTPUT)

    def test_the_cpp_example(self):
        self.build(EXAMPLES / "cpp", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.assertEqual(self.output("build/check_block"), BLOCK_OUTPUT)

    def test_the_readmes_program(self):
        (self.folder / "first.c").write_text(code_in("README.md", "c"))
        self.assertEqual(self.compile_and_run("first.c"), "1 0\n")

    def test_the_tutorials_program(self):
        (self.folder / "CMakeLists.txt").write_text(code_in("docs/tutorial.md", "cmake"))
        (self.folder / "first.cpp").write_text(code_in("docs/tutorial.md", "cpp"))
        self.build(".", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.assertEqual(self.output("build/first"), "valid\ninvalid\n")

    def test_the_ethereum_guides_lines_compile(self):
        start = (
            "#include <k1batch.hpp>\nvoid f(const k1batch::Context& context, k1batch::ByteSpan rlp)"
        )
        (self.folder / "guide.cpp").write_text(f"{start} {{{code_in('docs/ethereum.md', 'cpp')}}}")
        self.output("c++", "-std=c++20", f"-I{self.prefix}/include", "-fsyntax-only", "guide.cpp")

    def test_pkg_config(self):
        self.assertEqual(self.compile_and_run(EXAMPLES / "c/verify.c"), VERIFY_OUTPUT)

    def test_the_debian_package(self):
        self.output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", ".")
        package = next(self.folder.glob("*.deb"))
        depends = self.output("dpkg-deb", "--field", package, "Depends")
        self.assertIn("libsecp256k1", depends)
        self.assertNotRegex(depends, "cuda|nvidia")
        self.output("dpkg-deb", "--extract", package, "root")
        self.use(self.folder / "root/usr")
        self.assertIn("Pieter Wuille", (self.prefix / "share/doc/k1batch/NOTICE").read_text())
        self.test_pkg_config()
        self.test_the_command()

    def test_a_program_with_its_own_libsecp256k1(self):
        for exports in ([], ["-rdynamic"]):
            result = self.compile_and_run(
                ROOT / "tests/install/node/node.c", *exports, "-l:libsecp256k1.a"
            )
            self.assertEqual(result, "1 0, 0 faults\n")

    def test_a_program_whose_own_libsecp256k1_misbehaves(self):
        result = self.compile_and_run(ROOT / "tests/install/impostor.c", "-rdynamic")
        self.assertEqual(result, IMPOSTOR_OUTPUT)

    def test_what_the_library_exports_and_needs(self):
        headers = "".join(each.read_text() for each in (self.prefix / "include").glob("*.h"))
        declared = re.findall(r"K1B_API [^(\n]*?(k1b_\w+)\(", headers)
        exported = self.output("nm", "-D", "--defined-only", "-j", self.library).split()
        self.assertEqual(sorted(exported), sorted(declared))
        dynamic = self.output("readelf", "-d", self.library)
        self.assertIn("soname: [libk1batch.so.0]", dynamic)
        needed = set(re.findall(r"Shared library: \[([a-z][\w+]*)", dynamic))
        self.assertLessEqual(needed, {"libstdc++", "libgcc_s", "libm", "libc", "ld"})
        self.assertNotIn("secp256k1", self.output("nm", "-D", self.library))

    def test_no_thread_is_aborted_when_memory_runs_out(self):
        self.environment["LD_LIBRARY_PATH"] = str(self.library.parent)
        self.output("cc", f"-I{self.prefix}/include", ROOT / "tests/install/starved.c")
        # A verdict, a null pointer, no memory, and an unfinished batch. Then a batch lacks a row.
        self.assertEqual(self.output("./a.out"), "opened\n0 1 20 11\n13\n0 1 20 11\n")

    @unittest.skipUnless(os.environ["NVCC"], "this build has no nvcc")
    def test_a_driver_that_has_no_room_is_not_called_missing(self):
        self.environment["LD_LIBRARY_PATH"] = str(self.library.parent)
        (self.folder / "driver.c").write_text("char room[1 << 30];")
        self.output(
            "cc", "-shared", "-fPIC", "driver.c", "-o", self.library.parent / "libcuda.so.1"
        )
        said = self.output("bash", "-c", f"ulimit -v 900000; {self.prefix}/bin/k1batch info")
        self.assertIn("GPU not used: out of host memory", said)

    @unittest.skipUnless(os.environ["NVCC"], "this build has no nvcc")
    def test_a_static_program_leaves_the_driver_alone(self):
        self.environment["LD_LIBRARY_PATH"] = str(self.folder)
        (self.folder / "driver.c").write_text("#include <stdlib.h>\nvoid* needs_libc = malloc;")
        self.output("cc", "-shared", "-fPIC", "driver.c", "-o", "libcuda.so.1")
        flags = self.output("pkg-config", "--cflags", "--libs", "k1batch-static").split()
        for option, is_static in (("-static", True), ("-static-pie", True), ("-pie", False)):
            self.output("cc", option, ROOT / "tests/install/gpu_status.c", *flags)
            self.assertEqual(self.output("./a.out") == "48 48 48\n", is_static)

    def test_loading_starts_nothing(self):
        self.environment["LD_LIBRARY_PATH"] = str(self.library.parent)
        script = """if True:
            import ctypes, os
            ctypes.CDLL("libk1batch.so.0")
            threads = len(os.listdir("/proc/self/task"))
            print(threads, "libcuda.so" in open("/proc/self/maps").read())"""
        self.assertEqual(self.output(sys.executable, "-c", script), "1 False\n")


class Vendored(InTemporaryFolder):
    def test_fetch_content_with_the_parents_libsecp256k1(self):
        source = self.snapshot()
        self.build(
            ROOT / "tests/install/node", f"-DURL={source.as_uri()}", "-DCMAKE_CUDA_ARCHITECTURES=75"
        )
        self.assertEqual(self.output("build/node"), "1 0, 0 faults\n")
        self.assertNotRegex(self.output("readelf", "-d", "build/node"), "secp256k1|k1batch|cudart")

    def test_no_flag_makes_loading_change_the_floating_point_modes(self):
        x87 = " -mpc32" if platform.machine() == "x86_64" else ""
        self.environment["CXXFLAGS"] = f"-ffast-math{x87}"
        self.environment["LDFLAGS"] = "-Ofast -funsafe-math-optimizations"
        self.build(ROOT, "-DCMAKE_BUILD_TYPE=None", *CPU_LIBRARY_ONLY)
        self.output("cc", ROOT / "tests/install/modes.c", "-lm")
        self.output("./a.out", "build/libk1batch.so")

    def test_a_static_library_keeps_its_libsecp256k1_private(self):
        self.build(ROOT, "-DK1BATCH_STATIC=ON", "-DCMAKE_BUILD_TYPE=Debug", *CPU_LIBRARY_ONLY)
        self.output("cmake", "--install", "build", "--prefix", "prefix")
        self.environment["PKG_CONFIG_PATH"] = str(next(self.folder.glob("prefix/*/pkgconfig")))
        self.assertEqual(self.compile_and_run(ROOT / "tests/install/impostor.c"), IMPOSTOR_OUTPUT)


if __name__ == "__main__":
    unittest.main()
