//! What the app costs in the tray, beside an empty one, and whether that grows.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use radar_fakes::Slack;
use radar_fakes::desktop::{Desktop, Tray, descendants};

use super::stage::{at_a_million, for_the_empty_app};
use super::window::usable_at;

/// Long enough for idle worker threads to end.
const SETTLE: Duration = Duration::from_secs(15);
const IDLE: Duration = Duration::from_secs(60);
const POLLS: [usize; 3] = [100, 1_000, 10_000];
const OPENINGS: [usize; 3] = [1, 20, 200];

pub fn measure(folder: &Path, app: &str, empty: &str) {
    // One after the other, since two would share their libraries.
    println!("The empty app:");
    let desktop = for_the_empty_app();
    in_the_tray(&desktop, empty, |_| {});
    openings(&desktop, empty);
    drop(desktop);

    println!("Slack Radar, at a million messages:");
    let (desktop, slack) = at_a_million(folder);
    in_the_tray(&desktop, app, |tray| {
        idle(tray, &slack);
        polls(tray, &slack);
    });
    openings(&desktop, app);
}

fn in_the_tray(desktop: &Desktop, app: &str, then: impl FnOnce(&Tray)) {
    let _panel = desktop.panel();
    let (process, tray) = (desktop.launch(app, &["--tray"]), desktop.tray());
    println!("  started into the tray: {}", at_rest(&tray));
    then(&tray);
    drop(process);
    desktop.wait_for_no_tray();
}

fn idle(tray: &Tray, slack: &Slack) {
    let (calls, before) = (slack.calls().len(), threads(tray.process_id()));
    sleep(IDLE);
    let (mut nanoseconds, mut wake_ups) = (0, 0);
    for (thread, (time, runs)) in threads(tray.process_id()) {
        let (time_before, runs_before) = before.get(&thread).copied().unwrap_or_default();
        nanoseconds += time - time_before;
        wake_ups += runs - runs_before;
    }
    assert_eq!(slack.calls().len(), calls, "a poll fell into the span");
    let (seconds, milliseconds) = (IDLE.as_secs(), nanoseconds as f64 / 1e6);
    println!("  idle for {seconds} s: {milliseconds:.1} ms on a CPU, {wake_ups} wake-ups");
}

fn polls(tray: &Tray, slack: &Slack) {
    let mut done = 0;
    for count in POLLS {
        while done < count {
            slack.clear_calls();
            tray.click("Poll now");
            // A poll's last call. A click that met a poll under way may have started none.
            let has_polled = || !slack.calls_to("conversations.replies").is_empty();
            let mut waits = (0..500).inspect(|_| sleep(Duration::from_millis(1)));
            done += usize::from(waits.any(|_| has_polled()));
        }
        println!("  after {count} polls: {}", at_rest(tray));
    }
}

fn openings(desktop: &Desktop, app: &str) {
    let _panel = desktop.panel();
    let (page, tray) = (desktop.drive(app), desktop.tray());
    usable_at(&page);
    println!("  with the window open: {}", at_rest(&tray));
    for opening in 1.. {
        page.close();
        if OPENINGS.contains(&opening) {
            println!("  closed after {opening} openings: {}", at_rest(&tray));
        }
        if OPENINGS.last() == Some(&opening) {
            return;
        }
        tray.activate();
        page.attach();
        usable_at(&page);
    }
}

fn family(app: u32) -> impl Iterator<Item = u32> {
    descendants(app).into_iter().map(|(id, _)| id).chain([app])
}

/// For each thread, its nanoseconds on a CPU and the number of times that it was given one.
fn threads(app: u32) -> BTreeMap<PathBuf, (u64, u64)> {
    let tasks = family(app).flat_map(|id| fs::read_dir(format!("/proc/{id}/task")).unwrap());
    let read = |task: std::io::Result<fs::DirEntry>| {
        let path = task.unwrap().path();
        let text = fs::read_to_string(path.join("schedstat")).unwrap();
        let numbers: Vec<u64> = text.split_whitespace().flat_map(str::parse).collect();
        (path, (numbers[0], numbers[2]))
    };
    tasks.map(read).collect()
}

/// Proportional set size: memory that is shared counts in part. The system can drop a file's pages
/// at any time, so only the anonymous part shows a trend.
fn at_rest(tray: &Tray) -> String {
    sleep(SETTLE);
    let read = |id| fs::read_to_string(format!("/proc/{id}/smaps_rollup")).unwrap();
    let rollups = Vec::from_iter(family(tray.process_id()).map(read));
    let [all, anonymous] = ["Pss:", "Pss_Anon:"].map(|field| {
        let kibibytes = |text: &String| {
            let line = text.lines().find_map(|line| line.strip_prefix(field)).unwrap();
            line.trim_end_matches("kB").trim().parse::<f64>().unwrap()
        };
        rollups.iter().map(kibibytes).sum::<f64>() * 1024.0 / 1e6
    });
    format!("{all:.0} MB, of which {anonymous:.0} are anonymous")
}
