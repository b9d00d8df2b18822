use std::path::Path;
use std::process::Command;

const UI: &str = "../ui";

fn main() {
    // Tauri tracks the files that it embedded last time, so it would miss a new one.
    println!("cargo::rerun-if-changed={UI}/dist");
    match build_missing_window() {
        Ok(()) => tauri_build::build(),
        Err(cause) => println!(
            "cargo::error=The window cannot be built: {cause}. It needs Node.js 20.19, or 22.12 \
             or later, with npm on the PATH."
        ),
    }
}

/// `cargo install` starts from a fresh clone. In a checkout, `cargo xtask` keeps it up to date.
fn build_missing_window() -> Result<(), String> {
    if Path::new(UI).join("dist/index.html").exists() {
        return Ok(());
    }
    npm(&["ci", "--include=dev", "--no-audit", "--no-fund"])?;
    npm(&["run", "build"])
}

fn npm(arguments: &[&str]) -> Result<(), String> {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    let ran = npm.args(arguments).current_dir(UI).output();
    let output = ran.map_err(|error| format!("npm did not start ({error})"))?;
    if output.status.success() {
        return Ok(());
    }
    // Cargo shows nothing else that a script printed.
    for line in String::from_utf8_lossy(&output.stderr).lines() {
        println!("cargo::warning={line}");
    }
    Err(format!("`npm {}` failed", arguments.join(" ")))
}
