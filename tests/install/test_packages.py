"""The Python, Go and Rust packages, installed outside the checkout: their own tests and linters,
their examples, and the programs that their READMEs start with."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import unittest
from pathlib import Path

from test_install import EXAMPLES, InTemporaryFolder, code_in

SENDER = "2a946aa21dfc9a64645a16926b26971b924d540d"
ABSENT = "--test=vectors", "what_is_absent", "--", "--ignored"
MINGW = "x86_64-w64-mingw32"


class Package(InTemporaryFolder):
    def setUp(self):
        super().setUp()
        self.source = self.snapshot()

    def first_program(self, language):
        return code_in(f"bindings/{language}/README.md", language)

    def have_nothing_installed(self):
        self.environment.update(PKG_CONFIG_PATH="", PKG_CONFIG_LIBDIR=str(self.folder))

    def timed(self, *command, cwd=None):
        start = time.monotonic()
        said = self.output(*command, cwd=cwd)
        print(f"{' '.join(command)} took {time.monotonic() - start:.0f} s")
        return said


class Python(Package):
    def test_the_wheel(self):
        self.output(sys.executable, "-m", "venv", "venv")
        self.environment["PATH"] = f"{self.folder}/venv/bin:{self.environment['PATH']}"
        frames = "pandas", "polars", "duckdb", "distributed"
        self.output(
            "pip", "install", "--no-compile", "pytest", "mypy", "eth-hash[pycryptodome]", *frames
        )
        self.output(self.source / "scripts/wheel", "{}.{}".format(*sys.version_info))
        (wheel,) = self.source.glob("build/wheels/*manylinux_2_28*.whl")
        self.output("pip", "install", "--no-compile", wheel.rename(self.folder / wheel.name))
        shutil.rmtree(self.source / "build")
        native = next(self.folder.glob("venv/lib/*/site-packages/k1batch/_native*.so"))
        self.assertNotRegex(self.output("readelf", "-d", native), "secp256k1|libk1batch|cuda")
        self.assertNotRegex(self.output("nm", "-D", native), "secp256k1|k1b_|cuda")
        self.assertIn(".nv_fatbin", self.output("readelf", "-SW", native))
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
                "not example and not ctrl_c and not another_form_is_named",
                self.source / "bindings/python/tests",
            )


class Go(Package):
    def test_with_the_installed_library(self):
        self.install()
        # Go's cache does not know that pkg-config's answer has changed.
        self.environment.update(CGO_CFLAGS=f"-O2 -I{self.prefix}", GOFLAGS="-tags=k1batch_system")
        minor = int(re.match(r"go1\.(\d+)", self.output("go", "env", "GOVERSION"))[1])
        full_check = ("GOEXPERIMENT", "cgocheck2") if minor >= 21 else ("GODEBUG", "cgocheck=2")
        self.environment.update([full_check])
        self.output("go", "vet", ".", "./bindings/go", cwd=self.source)
        self.output("go", "test", "./bindings/go", cwd=self.source)

        self.output("go", "vet", cwd=self.source / "examples/go")
        self.assertEqual(
            self.output("go", "run", ".", cwd=self.source / "examples/go"),
            "row 0: from 89379f5fba5ff1ecbe53f4f5f566f91e86c477e6\nrow 1: invalid signature\n",
        )

    def test_without_cgo(self):
        self.environment["CGO_ENABLED"] = "0"
        self.output("go", "vet", "./...", cwd=self.source)
        self.assertIn("--- PASS", self.output("go", "test", "-v", "./bindings/go", cwd=self.source))

        # Where C would stop, cgo changes nothing.
        for architecture in ("386", "arm", "s390x"):
            self.environment.update(CGO_ENABLED="1", GOARCH=architecture)
            listed = self.output("go", "list", "-deps", "./bindings/go", cwd=self.source)
            self.assertNotRegex(listed, "runtime/cgo|internal/library")


class GoAlone(Package):
    """From a module's zip, through a proxy."""

    PACKAGE = "example.com/k1batch/bindings/go"
    SAID = f"[valid malformed] {SENDER}\n"

    def setUp(self):
        super().setUp()
        self.have_nothing_installed()
        proxy = self.folder / "proxy/example.com/k1batch/@v"
        proxy.mkdir(parents=True)
        (proxy / "list").write_text("v0.3.0\n")
        (proxy / "v0.3.0.info").write_text(json.dumps({"Version": "v0.3.0"}))
        shutil.copy(self.source / "go.mod", proxy / "v0.3.0.mod")
        # Go leaves links and other modules out of a zip.
        files = ".", ":!bindings/rust/source", ":!examples/go"
        options = "--prefix=example.com/k1batch@v0.3.0/", "-o", proxy / "v0.3.0.zip"
        self.output("git", "archive", *options, "HEAD", *files, cwd=self.source)
        shutil.rmtree(self.source)

        self.environment.update(GOPROXY=(self.folder / "proxy").as_uri(), GONOSUMDB="example.com")
        self.environment.update(GOMODCACHE=str(self.folder / "modules"), GOFLAGS="-modcacherw")
        self.node = self.folder / "node"
        self.node.mkdir()
        (self.node / "main.go").write_text(self.first_program("go"))
        self.go("mod", "init", "node")
        self.go("get", self.PACKAGE)

    def go(self, *arguments):
        return self.output("go", *arguments, cwd=self.node)

    def test_here_and_statically(self):
        self.assertEqual(self.timed("go", "run", ".", cwd=self.node), self.SAID)
        self.go("test", self.PACKAGE)
        self.go("build", "-ldflags=-extldflags=-static")
        self.assertIn("statically linked", self.output("file", "node/node"))
        self.assertEqual(self.output("node/node"), self.SAID)
        self.assertNotIn(b"#pragma once", (self.node / "node").read_bytes())

    def test_vendored_and_for_windows(self):
        self.go("mod", "vendor")
        shutil.rmtree(self.folder / "modules")
        self.environment.update(GOPROXY="off", GOOS="windows", CGO_ENABLED="1")
        self.environment.update(CC=f"{MINGW}-gcc-posix", CXX=f"{MINGW}-g++-posix")
        self.go("build")
        self.assertEqual(self.output("wine", "node/node.exe"), self.SAID)

    def test_for_aarch64(self):
        self.environment.update(GOARCH="arm64", CGO_ENABLED="1")
        self.environment.update(CC="aarch64-linux-gnu-gcc", CXX="aarch64-linux-gnu-g++")
        self.go("build")
        qemu = "qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"
        self.assertEqual(self.output(*qemu, "node/node"), self.SAID)


class Crate(Package):
    def setUp(self):
        super().setUp()
        self.crate, self.example = self.source / "bindings/rust", self.source / "examples/rust"
        self.environment["CARGO_TARGET_DIR"] = str(self.folder / "target")
        # Debian has the one crate that it needs.
        (self.folder / ".cargo").mkdir()
        (self.folder / ".cargo/config.toml").write_text(
            'source.crates-io.replace-with = "debian"\n'
            'source.debian.directory = "/usr/share/cargo/registry"\n'
        )


class Rust(Crate):
    def test_with_the_installed_library(self):
        self.install()
        self.output("cargo", "test", cwd=self.crate)  # The README's program is a doc test.
        for folder in (self.crate, self.example):
            self.output("cargo", "clippy", "--all-targets", "--", "-Dwarnings", cwd=folder)
        self.assertEqual(self.output("cargo", "run", cwd=self.example), "[true, false]\n")
        self.assertEqual(list(self.folder.glob("target/**/libk1batch.a")), [])


class RustAlone(Crate):
    """From `cargo package`."""

    def setUp(self):
        super().setUp()
        self.output("cargo", "package", "--no-verify", "--allow-dirty", cwd=self.crate)
        self.output("tar", "xf", next(self.folder.glob("target/package/*.crate")))
        for part in ("bindings/rust", "cmake", "cpu", "cuda", "include", "lib", "math"):
            shutil.rmtree(self.source / part)
        next(self.folder.glob("k1batch-*")).rename(self.crate)

    def test_here(self):
        self.have_nothing_installed()
        self.timed("cargo", "build", cwd=self.crate)
        self.output("cargo", "test", "--", "--include-ignored", "--skip=gpu", cwd=self.crate)

    def test_for_windows_with_the_oldest_rust(self):
        self.install()  # This machine's library, which it must pass over.
        self.environment["PATH"] = f"/usr/bin:{self.environment['PATH']}"
        self.environment["CXX_x86_64_pc_windows_gnu"] = f"{MINGW}-g++-posix"
        self.environment["CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER"] = f"{MINGW}-gcc-posix"
        self.environment["CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER"] = "wine"
        libraries = self.output(f"{MINGW}-g++-posix", "-print-file-name=libstdc++-6.dll")
        self.environment["WINEPATH"] = f"{Path(libraries).parent};/usr/{MINGW}/lib"
        said = self.output("cargo", "run", "--target=x86_64-pc-windows-gnu", cwd=self.example)
        self.assertEqual(said, "[true, false]\n")

    def test_with_the_features(self):
        self.environment["PKG_CONFIG_PATH"] = ""
        features = "cuda,reference" if os.environ["NVCC"] else "reference"
        said = self.output("cargo", "test", "--features", features, *ABSENT, cwd=self.crate)
        self.assertIn("1 passed", said)


if __name__ == "__main__":
    unittest.main()
