//! Links the installed library statically, since a crate cannot tell a program where to load one
//! from. If there is none, builds one from `source/`.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// pkg-config's flags for linking the package, which may be the path of a .pc file.
fn link_flags(package: &str) -> Option<String> {
    let output = Command::new("pkg-config")
        .args(["--libs", package])
        .output()
        .ok()?;
    output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

fn installed(name: &str) -> Option<String> {
    link_flags(&format!("{name} >= {}", env!("CARGO_PKG_VERSION")))
}

fn cmake(command: &mut Command) {
    let status = command
        .status()
        .expect("k1batch is not installed, and building it needs cmake");
    assert!(status.success(), "{command:?} failed");
}

/// Returns the path of the .pc file.
fn build() -> PathBuf {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("source");
    println!("cargo:rerun-if-changed={}", source.display());
    let prefix = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let folder = prefix.join("build");
    cmake(
        Command::new("cmake")
            .arg("-S")
            .arg(&source)
            .arg("-B")
            .arg(&folder)
            .arg("--install-prefix")
            .arg(&prefix)
            .args([
                "-DK1BATCH_STATIC=ON",
                "-DK1BATCH_PROGRAMS=OFF",
                "-DBUILD_TESTING=OFF",
            ])
            .arg("-DCMAKE_INSTALL_LIBDIR=lib"),
    );
    let jobs = env::var("NUM_JOBS").expect("Cargo sets NUM_JOBS");
    cmake(Command::new("cmake").arg("--build").arg(&folder).args([
        "--target",
        "install",
        "--parallel",
        &jobs,
    ]));
    prefix.join("lib/pkgconfig/k1batch.pc")
}

fn main() {
    for variable in [
        "PKG_CONFIG_PATH",
        "CUDAARCHS",
        "CUDACXX",
        "K1BATCH_SECP256K1_SOURCE",
    ] {
        println!("cargo:rerun-if-env-changed={variable}");
    }
    let flags = installed("k1batch-static")
        .or_else(|| installed("k1batch"))
        .unwrap_or_else(|| {
            let flags = link_flags(&build().to_string_lossy()).expect("pkg-config failed");
            if !flags.contains("cudart") {
                println!(
                    "cargo:warning=no usable nvcc was found, so k1batch has the CPU backend only"
                );
            }
            flags
        });
    for flag in flags.split_whitespace() {
        if let Some(folder) = flag.strip_prefix("-L") {
            println!("cargo:rustc-link-search=native={folder}");
        } else if let Some(library) = flag.strip_prefix("-l") {
            println!("cargo:rustc-link-lib={library}");
        }
    }
}
