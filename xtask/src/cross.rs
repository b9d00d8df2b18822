//! Type-checks the code for macOS and Windows from Linux. It compiles no C and links nothing.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::build_window;
use crate::setup::{self, Need};
use crate::shell::{ask, cargo, host, root, run};

const TARGETS: [&str; 2] = ["aarch64-apple-darwin", "x86_64-pc-windows-msvc"];
/// The first since our own for which conda-forge has both targets.
const CONDA_RUST: &str = "rust=1.96.0";

pub fn check() -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "This runs on Linux. Here, use `cargo xtask test`.");
    setup::ensure(Need::App)?;
    build_window()?;
    let folder = root().join("target/cross");
    let mut check = cargo(&["check", "--locked", "--keep-going"]);
    check.args(["-p", "slack-radar-desktop", "-p", "slack-radar", "-p", "xtask"]);
    check.arg("--target-dir").arg(&folder).env("RUSTFLAGS", "-Dwarnings");
    if !TARGETS.into_iter().all(is_installed) {
        let host = host()?.replace('-', "_");
        check.env("RUSTC", conda_rustc(&folder.join("rust"))?);
        // That rustc would ask for conda's own gcc.
        check.env(format!("CARGO_TARGET_{}_LINKER", host.to_uppercase()), "cc");
    }
    for target in TARGETS {
        check.args(["--target", target]);
        for tool in ["CC", "CXX", "AR", "RC"] {
            let name = format!("{tool}_{}", target.replace('-', "_"));
            check.env(name, root().join("xtask/no-compiler.sh"));
        }
    }
    run(&mut check)
}

fn is_installed(target: &str) -> bool {
    let library = ask(Command::new("rustc").args(["--print", "target-libdir", "--target", target]));
    library.is_some_and(|folder| Path::new(&folder).exists())
}

fn conda_rustc(prefix: &Path) -> Result<PathBuf> {
    let rustc = prefix.join("bin/rustc");
    if !rustc.exists() {
        let mut create = Command::new("micromamba");
        create.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]);
        create.arg(prefix).arg(CONDA_RUST).args(TARGETS.map(|target| format!("rust-std-{target}")));
        run(&mut create).with_context(|| {
            format!("Run `rustup target add {}`, or install micromamba", TARGETS.join(" "))
        })?;
    }
    Ok(rustc)
}
