//! `cargo xtask`: sets the machine up, then builds, runs, tests, measures or packages the project.

mod bench;
mod cross;
mod deb;
mod package;
mod setup;
mod shell;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};

use crate::setup::Need;
use crate::shell::{Profile, built, cargo, npm, root, run};

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  run [--debug]             Install what is missing, build the app and open it
  test                      Install what is missing, check format, lints and types, run all tests
  package [FOLDER]          Build this system's installer; or a .deb of the programs in FOLDER
  cross-check               Type-check the code for macOS and Windows, from Linux
  train                     Fetch both encoders, and rebuild the weights of built-in triage
  bench [PART...]           Measure: import, calls, preview, window, memory, live, chat, writers,
                            poll, triage
  screenshot                Take the README's picture of the sample workspace";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["run"] => open_app(Profile::Release),
        ["run", "--debug"] => open_app(Profile::Debug),
        ["test"] => test(),
        ["package"] => package::build_and_package(),
        ["package", folder] if !folder.starts_with('-') => package::deb_of(Path::new(folder)),
        ["cross-check"] => cross::check(),
        ["train"] => train(),
        ["bench", ref parts @ ..] => bench::run(parts),
        ["screenshot"] => screenshot(),
        ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn open_app(profile: Profile) -> Result<()> {
    setup::ensure(Need::App)?;
    build_product(profile)?;
    eprintln!("The command line is {}", built(profile, "slack-radar").display());
    run(&mut Command::new(built(profile, "slack-radar-desktop")))
}

/// The quick checks come first. Every cargo call here selects the whole workspace with its
/// dev-dependencies, so a dependency is checked once and compiled once.
fn test() -> Result<()> {
    setup::ensure(Need::Tests)?;
    setup::ensure_rust_tools()?;
    run(&mut cargo(&["fmt", "--all", "--check"]))?;
    build_window()?;
    run(&mut npm(&["run", "check"]))?;
    run(&mut npm(&["test"]))?;
    run(&mut cargo(&["clippy", "--locked", "--workspace", "--all-targets", "--", "-Dwarnings"]))?;
    run(&mut cargo(&["test", "--locked", "--workspace", "--no-fail-fast"]))?;
    if !cfg!(target_os = "linux") {
        eprintln!("Skipped: the tests that drive the real app need Linux.");
    }
    Ok(())
}

fn train() -> Result<()> {
    let mut train = cargo(&["run", "--locked", "--release", "--example", "train-triage"]);
    run(train.arg(root().join("target/encoders")))
}

fn screenshot() -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "The picture is taken on a headless Linux desktop.");
    setup::ensure(Need::Tests)?;
    build_window()?;
    let mut camera = Command::new(build_example("screenshot")?);
    let images = root().join("docs/images");
    std::fs::create_dir_all(&images)?;
    run(camera.arg(built(Profile::Debug, "slack-radar-desktop")).arg(images.join("board.png")))
}

/// Both programs, with none of the features that only tests turn on.
fn build_product(profile: Profile) -> Result<()> {
    build_window()?;
    let mut build = cargo(&["build", "--locked", "-p", "slack-radar-desktop", "-p", "slack-radar"]);
    run(build.args((profile == Profile::Release).then_some("--release")))
}

/// Built as the tests are, so that it shares their dependencies.
fn build_example(name: &str) -> Result<PathBuf> {
    run(&mut cargo(&["build", "--locked", "--workspace", "--bins", "--example", name]))?;
    Ok(built(Profile::Debug, &format!("examples/{name}")))
}

/// A new ui/dist means a new link of the app, so it is left alone while it is up to date.
fn build_window() -> Result<()> {
    let ui = root().join("ui");
    let installed = ui.join("node_modules/.package-lock.json");
    if shell::is_stale(&installed, &ui.join("package-lock.json"))? {
        run(&mut npm(&["ci", "--include=dev", "--no-audit", "--no-fund"]))?;
    }
    let page = ui.join("dist/index.html");
    for source in std::fs::read_dir(&ui)? {
        let source = source?.path();
        let is_output = source.ends_with("dist") || source.ends_with("node_modules");
        if !is_output && shell::is_stale(&page, &source)? {
            return run(&mut npm(&["run", "build"]));
        }
    }
    Ok(())
}
