//! Makes this system's installer: a .deb, a disk image or a setup program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::setup::{self, Need};
use crate::shell::{Profile, built, host, root, run};
use crate::{build_product, deb};

const TAURI_CLI: &str = "@tauri-apps/cli@2.13.1";

pub fn build_and_package() -> Result<()> {
    setup::ensure(Need::App)?;
    // Before the long build.
    if cfg!(target_os = "linux") {
        deb::check_tools()?;
    }
    build_product(Profile::Release)?;
    let command_line = built(Profile::Release, "slack-radar");
    let programs = command_line.parent().context("a program is in a folder")?;
    if cfg!(target_os = "linux") { deb_of(programs) } else { bundle(programs, &command_line) }
}

pub fn deb_of(programs: &Path) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "Only a .deb can be made of programs that are built.");
    deb::check_tools()?;
    println!("{}", deb::make(programs, &empty_folder()?)?.display());
    Ok(())
}

/// Tauri's bundler puts the command line beside the app, and wants it named after the target.
fn bundle(programs: &Path, command_line: &Path) -> Result<()> {
    let name = format!("slack-radar-{}{}", host()?, std::env::consts::EXE_SUFFIX);
    fs::copy(command_line, empty_folder()?.join(name))?;
    let (npx, kind) = if cfg!(windows) { ("npx.cmd", "nsis") } else { ("npx", "dmg") };
    let mut tauri = Command::new(npx);
    tauri.args(["--yes", TAURI_CLI, "bundle", "--bundles", kind]);
    run(tauri.args(["--config", "packaging/bundle.json"]).current_dir(root()))?;
    println!("{}", programs.join("bundle").join(kind).display());
    Ok(())
}

fn empty_folder() -> Result<PathBuf> {
    let folder = root().join("target/package");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}
