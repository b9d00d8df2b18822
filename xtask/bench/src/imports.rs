//! Builds each workspace, and times its import beside the baseline's.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::timing::Times;
use crate::workspace::{BUSY, SIZES};
use crate::{Place, live};

/// Each size is run as often as it takes to have read so many messages, and at most seven times.
const MESSAGES_TIMED: usize = 300_000;

pub fn measure(folder: &Path, cli: &Path) -> Result<()> {
    let end = chrono::Utc::now().timestamp();
    println!(
        "| Messages | Export | Import | Bare SQLite | Ratio | A message | Peak memory | Ledger |"
    );
    for workspace in SIZES.iter().chain([&BUSY]) {
        let place = Place::of(folder, workspace);
        if place.0.exists() {
            fs::remove_dir_all(&place.0)?;
        }
        let messages = workspace.write(&place.export(), end)?;
        let (mut ours, mut bare, mut peak) = (Times::default(), Times::default(), 0.0_f64);
        for run in 0..MESSAGES_TIMED.div_ceil(messages).min(7) {
            if run > 0 {
                fs::remove_dir_all(place.home())?;
                fs::remove_file(place.bare())?;
            }
            let mut import = Command::new(cli);
            import.arg("import").arg(place.export()).env("SLACK_RADAR_HOME", place.home());
            peak =
                peak.max(time(import.env("SLACK_RADAR_VAULT_KEY", live::PASSPHRASE), &mut ours)?);
            let mut baseline = Command::new(std::env::current_exe()?);
            time(baseline.arg("bare").arg(place.export()).arg(place.bare()), &mut bare)?;
        }
        let (ours, bare) = (ours.median(), bare.median());
        println!(
            "| {messages} | {:.0} MB | {:.2} s | {:.2} s | {:.1} | {:.0} µs | {peak:.0} MB | {:.0} MB |",
            megabytes(&place.export())?,
            ours / 1e3,
            bare / 1e3,
            ours / bare,
            ours * 1e3 / messages as f64,
            megabytes(&place.home())?,
        );
        live::age(&place.home(), end)?;
    }
    Ok(())
}

/// From its start to its exit. Gives its highest resident size in MB, which only Linux tells.
fn time(command: &mut Command, times: &mut Times) -> Result<f64> {
    let (began, mut peak) = (Instant::now(), f64::NAN);
    let mut child = command.stdout(Stdio::null()).spawn()?;
    let status = loop {
        let about = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        if let Some(size) = about.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
            peak = size.trim_end_matches("kB").trim().parse::<f64>()? * 1024.0 / 1e6;
        }
        std::thread::sleep(
            (began.elapsed() / 200).clamp(Duration::from_millis(1), Duration::from_millis(50)),
        );
        if let Some(status) = child.try_wait()? {
            break status;
        }
    };
    times.add(began.elapsed().as_secs_f64() * 1e3);
    ensure!(status.success(), "{command:?} failed");
    Ok(peak)
}

fn megabytes(path: &Path) -> Result<f64> {
    if !path.is_dir() {
        return Ok(path.metadata()?.len() as f64 / 1e6);
    }
    fs::read_dir(path)?.map(|entry| megabytes(&entry?.path())).sum()
}

/// For a profiler, since the command line has no symbols.
#[tokio::main(flavor = "current_thread")]
pub async fn in_this_process(export: &Path, home: &Path) -> Result<()> {
    let radar = live::open(home)?;
    Ok(radar.import(radar_core::api::ImportRequest { path: export.into() }).await.map(drop)?)
}
