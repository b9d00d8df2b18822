//! Measures a build. `docs/performance.md` has the method and the figures.

use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::setup::{self, Need};
use crate::shell::{self, Profile, built, root};
use crate::{build_example, build_product, build_window};

const RUNS: usize = 7;

pub fn run(profile: Profile, export: Option<&Path>) -> Result<()> {
    if let Some(export) = export {
        ensure!(export.exists(), "There is no export at {}.", export.display());
    }
    setup::ensure(Need::Tests)?;
    if cfg!(target_os = "linux") {
        // Calls and bytes are the same in any build.
        build_window()?;
        shell::run(&mut Command::new(build_example("quiet-poll")?))?;
    }
    // The product comes last, since this also builds a debug app, with the tests' features.
    let of_the_app = ["transcript", "idle"].into_iter().filter(|_| cfg!(target_os = "linux"));
    let of_the_app = of_the_app.map(build_example).collect::<Result<Vec<_>>>()?;
    build_product(profile)?;

    let default = root().join("../shared/data/dev-export");
    match export.or(default.exists().then_some(&default)) {
        Some(export) => {
            time_import(profile, export)?;
            let mut triage = shell::cargo(&["run", "--locked", "--example", "triage-speed"]);
            shell::run(
                triage.args((profile == Profile::Release).then_some("--release")).arg(export),
            )?;
        }
        None => println!("Import and triage: skipped. Name an export: cargo xtask bench EXPORT"),
    }
    if of_the_app.is_empty() {
        println!("The app: skipped, as it needs Linux.");
    }
    let app = built(profile, "slack-radar-desktop");
    of_the_app.iter().try_for_each(|example| shell::run(Command::new(example).arg(&app)))
}

/// The whole command, from its start to its exit, each time into an empty home.
fn time_import(profile: Profile, export: &Path) -> Result<()> {
    let home = env::temp_dir().join(format!("slack-radar-bench-{}", std::process::id()));
    let mut import = Command::new(built(profile, "slack-radar"));
    import.arg("import").arg(export).env("SLACK_RADAR_HOME", &home);
    import.env("SLACK_RADAR_VAULT_KEY", "made up for the benchmark");
    let mut seconds = Vec::new();
    for run in 0..RUNS {
        fs::create_dir(&home).with_context(|| format!("cannot create {}", home.display()))?;
        let began = Instant::now();
        let output = import.output()?;
        seconds.push(began.elapsed().as_secs_f64());
        fs::remove_dir_all(&home)?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        if run == 0 {
            print!("{}", String::from_utf8_lossy(&output.stdout));
        }
    }
    seconds.sort_by(f64::total_cmp);
    let (least, median, most) = (seconds[0], seconds[RUNS / 2], seconds[RUNS - 1]);
    println!("Import: median {median:.2} s of {RUNS} runs ({least:.2} to {most:.2} s)");
    Ok(())
}
