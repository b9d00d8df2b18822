//! Log files in the home folder. They hold ids and counts, never message text.

use tracing::Level;
use tracing_appender::rolling::{Builder, Rotation};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::home::Home;

const FOLDER: &str = "logs";
const DAYS_KEPT: usize = 7;

/// Best effort: the app works without a log.
pub fn start_logging(home: &Home) {
    let Ok(folder) = Home::at(home.join(FOLDER)) else { return };
    let files = Builder::new().rotation(Rotation::DAILY).max_log_files(DAYS_KEPT);
    let files = files.filename_prefix("slack-radar").filename_suffix("log");
    // The appender would make the file with the default mode.
    let today = chrono::Utc::now().format("slack-radar.%Y-%m-%d.log");
    let _ = folder.open_private(&today.to_string());
    let Ok(files) = files.build(folder.path()) else { return };
    // Only our own crates: libraries log the payloads that pass through them.
    let ours = Targets::new()
        .with_target("radar_core", Level::INFO)
        .with_target("slack_radar", Level::INFO);
    let layer = tracing_subscriber::fmt::layer().with_writer(files).with_filter(ours);
    let _ = tracing_subscriber::registry().with(layer).try_init();
}

/// Oldest first. Each ends before any field in free text, such as a library's error.
pub(crate) fn last_lines(home: &Home, most: usize) -> Vec<String> {
    let files = std::fs::read_dir(home.join(FOLDER)).into_iter().flatten().flatten();
    let mut files: Vec<_> = files.map(|file| file.path()).collect();
    files.retain(|path| path.extension().is_some_and(|it| it == "log"));
    files.sort();
    let texts = files.iter().rev().filter_map(|path| std::fs::read_to_string(path).ok());
    let newest_first = |text: String| text.lines().rev().filter_map(bare).collect::<Vec<_>>();
    let mut lines: Vec<String> = texts.flat_map(newest_first).take(most).collect();
    lines.reverse();
    lines
}

/// None for the further lines of such a text.
fn bare(line: &str) -> Option<String> {
    chrono::DateTime::parse_from_rfc3339(line.split(' ').next()?).ok()?;
    Some(line.split('"').next()?.split(" error=").next()?.into())
}
