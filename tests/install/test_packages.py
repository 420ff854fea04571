"""The Python, Go and Rust packages, installed outside the checkout: their own tests and linters,
their examples, and the programs that their READMEs start with."""

import re
import shutil
import subprocess
import sys
import unittest

from test_install import EXAMPLES, InTemporaryFolder, code_in

SENDER = "2a946aa21dfc9a64645a16926b26971b924d540d"


class Package(InTemporaryFolder):
    def setUp(self):
        super().setUp()
        self.source = self.snapshot()

    def first_program(self, language):
        return code_in(f"bindings/{language}/README.md", language)


class Python(Package):
    def test_a_wheel_from_a_git_url(self):
        self.output(sys.executable, "-m", "venv", "venv")
        self.environment["PATH"] = f"{self.folder}/venv/bin:{self.environment['PATH']}"
        tools = "auditwheel", "patchelf", "pytest", "mypy"
        self.output(
            "pip", "install", "--no-compile", *tools, "pandas", "polars", "duckdb", "distributed"
        )
        self.output("pip", "wheel", "--no-deps", f"git+{self.source.as_uri()}")
        self.output("auditwheel", "repair", next(self.folder.glob("k1batch-*.whl")))
        self.output("pip", "install", next(self.folder.glob("wheelhouse/*manylinux*.whl")))
        native = next(self.folder.glob("venv/lib/*/site-packages/k1batch/_native*.so"))
        self.assertNotRegex(self.output("readelf", "-d", native), "secp256k1|libk1batch|cuda")
        self.assertNotRegex(self.output("nm", "-D", native), "secp256k1|k1b_|cuda")
        (licences,) = native.parents[1].glob("k1batch-*.dist-info/licenses")
        self.assertIn("Pieter Wuille", (licences / "NOTICE").read_text())
        self.assertIn("Wenzel Jakob", (licences / "nanobind/LICENSE").read_text())

        said = self.output("pytest", "-q", "-rs", self.source / "bindings/python/tests")
        print(said[said.rindex("[100%]") :])
        if subprocess.run(["unshare", "-rn", "true"], check=False).returncode == 0:
            self.assertNotIn("namespace", said)
        (self.folder / "first.py").write_text(self.first_program("python"))
        self.assertEqual(self.output("python", "first.py"), f"['0x{SENDER}', None]\n")
        self.output("mypy", "--strict", "first.py")
        example = EXAMPLES / "python/check_tweaks.py"
        self.assertEqual(self.output("python", example), "[True, False]\n")

        # The oldest versions that pyproject.toml allows.
        oldest = re.findall(
            r'"(numpy|pyarrow)>=([\d.]+)"', (self.source / "pyproject.toml").read_text()
        )
        if sys.version_info[:2] == (3, 11):
            self.output("pip", "install", "pandas==2.2.*", *(f"{x}=={v}" for x, v in oldest))
            self.output(
                "pytest",
                "-q",
                "-k",
                "not example and not ctrl_c",
                self.source / "bindings/python/tests",
            )


class Go(Package):
    def test_with_the_installed_library(self):
        self.install()
        # Go's cache does not know that pkg-config's answer has changed.
        self.environment["CGO_CFLAGS"] = f"-O2 -I{self.prefix}"
        minor = int(re.match(r"go1\.(\d+)", self.output("go", "env", "GOVERSION"))[1])
        full_check = ("GOEXPERIMENT", "cgocheck2") if minor >= 21 else ("GODEBUG", "cgocheck=2")
        self.environment.update([full_check])
        module = self.source / "bindings/go"
        self.output("go", "vet", cwd=module)
        self.output("go", "test", cwd=module)

        self.output("go", "vet", cwd=self.source / "examples/go")
        self.assertEqual(
            self.output("go", "run", ".", cwd=self.source / "examples/go"),
            "row 0: from 89379f5fba5ff1ecbe53f4f5f566f91e86c477e6\nrow 1: invalid signature\n",
        )
        self.output("go", "mod", "init", "first")
        # A program may know the module by any path.
        for path in (self.output("go", "list", cwd=module).strip(), "k1batch"):
            program = re.sub(r'k1batch ".*"', f'k1batch "{path}"', self.first_program("go"))
            (self.folder / "main.go").write_text(program)
            self.output("go", "mod", "edit", f"-require={path}@v0.0.0", f"-replace={path}={module}")
            self.assertEqual(self.output("go", "run", "."), f"[valid malformed] {SENDER}\n")
            self.output("go", "mod", "edit", f"-droprequire={path}", f"-dropreplace={path}")


class Rust(Package):
    def test_with_the_installed_library(self):
        self.install()
        crate = self.source / "bindings/rust"
        self.output("cargo", "test", cwd=crate)  # The README's program is a doc test.
        for folder in (crate, self.source / "examples/rust"):
            self.output("cargo", "clippy", "--all-targets", "--", "-Dwarnings", cwd=folder)
        self.assertEqual(list(crate.glob("target/**/libk1batch.a")), [])
        self.output("cargo", "build", cwd=self.source / "examples/rust")
        (program,) = self.source.glob("examples/rust/target/debug/*.d")
        self.assertEqual(self.output(program.with_suffix("")), "[true, false]\n")


class RustAlone(Package):
    def test_packaged_and_without_the_library(self):
        self.environment["PKG_CONFIG_PATH"] = ""
        self.environment["CUDACXX"] = "none"  # Other tests build the kernels, and link them so.
        crate = self.source / "bindings/rust"
        self.output("cargo", "package", "--no-verify", "--allow-dirty", cwd=crate)
        self.output("tar", "xf", next(crate.glob("target/package/*.crate")))
        shutil.rmtree(crate)
        next(self.folder.glob("k1batch-*")).rename(crate)
        (self.source / "CMakeLists.txt").unlink()
        example = self.source / "examples/rust"
        self.assertEqual(self.output("cargo", "run", "--quiet", cwd=example), "[true, false]\n")


if __name__ == "__main__":
    unittest.main()
