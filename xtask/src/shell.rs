//! Running programs, and finding what they built.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Debug,
    Release,
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// Found from this program's own place, wherever cargo's target folder is.
pub fn built(profile: Profile, name: &str) -> PathBuf {
    let own = env::current_exe().ok();
    let target = own.as_deref().and_then(|own| own.ancestors().nth(2));
    let folder = if profile == Profile::Release { "release" } else { "debug" };
    let name = format!("{name}{}", env::consts::EXE_SUFFIX);
    target.map_or_else(|| root().join("target"), Path::to_owned).join(folder).join(name)
}

pub fn cargo(arguments: &[&str]) -> Command {
    let mut command = Command::new("cargo");
    command.args(arguments).current_dir(root());
    // Build scripts watch these. Passed on, they would have cargo rebuild what was built by hand.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(&name);
        }
    }
    command
}

pub fn npm(arguments: &[&str]) -> Command {
    let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    command.args(arguments).current_dir(root().join("ui"));
    command
}

/// Says what it runs, and fails if that does.
pub fn run(command: &mut Command) -> Result<()> {
    let line = line_of(command);
    eprintln!("$ {line}");
    let status = command.status().with_context(|| format!("`{line}` did not start"))?;
    ensure!(status.success(), "`{line}` failed ({status}).");
    Ok(())
}

/// What it prints. Its failure is the error.
pub fn output(command: &mut Command) -> Result<String> {
    let line = line_of(command);
    let output = command.output().with_context(|| format!("`{line}` did not start"))?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "`{line}` failed ({}): {}", output.status, said.trim());
    Ok(String::from_utf8(output.stdout)?)
}

/// The target that this machine builds for.
pub fn host() -> Result<String> {
    Ok(output(Command::new("rustc").args(["--print", "host-tuple"]))?.trim().to_owned())
}

fn line_of(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

/// What it prints; none where it is missing or fails.
pub fn ask(command: &mut Command) -> Option<String> {
    let output = command.stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Whether `output` is missing, or no newer than `source` or something in it.
pub fn is_stale(output: &Path, source: &Path) -> Result<bool> {
    let Ok(made) = fs::metadata(output) else { return Ok(true) };
    let about =
        fs::metadata(source).with_context(|| format!("cannot read {}", source.display()))?;
    if about.modified()? >= made.modified()? {
        return Ok(true);
    }
    if about.is_dir() {
        for entry in fs::read_dir(source)? {
            if is_stale(output, &entry?.path())? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
