//! Measures release builds. `docs/performance.md` has the method and the figures.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::setup::{self, Need};
use crate::shell::{self, Profile, built, cargo, root};
use crate::{build_example, build_window};

/// In this order. The five after `import` use the ledgers that it leaves.
const PARTS: [&str; 10] =
    ["import", "calls", "preview", "window", "memory", "live", "chat", "writers", "poll", "triage"];

pub fn run(asked: &[&str]) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "The benchmarks need Linux.");
    for part in asked {
        ensure!(PARTS.contains(part), "There is no part {part}, only {}.", PARTS.join(", "));
    }
    setup::ensure(Need::Tests)?;
    build_window()?;
    // These drive the release programs and fake Slack for them, which any build does as well.
    let (driver, poll) = (build_example("bench")?, build_example("quiet-poll")?);
    let packages = ["slack-radar-desktop", "slack-radar", "radar-bench", "empty-app"];
    let packages = packages.into_iter().flat_map(|package| ["-p", package]);
    shell::run(cargo(&["build", "--locked", "--release"]).args(packages))?;

    let [app, cli, bench, empty] =
        ["slack-radar-desktop", "slack-radar", "radar-bench", "empty-app"]
            .map(|name| built(Profile::Release, name));
    let folder = bench.with_file_name("workspaces");
    let export = root().join("../shared/data/dev-export");
    let is_asked = |part| asked.is_empty() || asked.contains(&part);
    let lacks_ledgers =
        !folder.join("busy/home").exists() && PARTS[1..6].iter().copied().any(is_asked);
    for part in PARTS.into_iter().filter(|it| is_asked(it) || (*it == "import" && lacks_ledgers)) {
        let (program, paths): (_, &[&PathBuf]) = match part {
            "import" => (&bench, &[&folder, &cli]),
            "calls" => (&bench, &[&folder, &driver]),
            "preview" => (&bench, &[&folder]),
            "window" | "memory" => (&driver, &[&folder, &app, &empty]),
            "live" => (&driver, &[&folder, &app]),
            "chat" => (&driver, &[&app]),
            "writers" => (&driver, &[&app, &cli]),
            "poll" => (&poll, &[]),
            _ if export.exists() => (&bench, &[&export]),
            _ => {
                println!("Triage: skipped, as there is no {}.", export.display());
                continue;
            }
        };
        shell::run(Command::new(program).arg(part).args(paths))?;
    }
    Ok(())
}
