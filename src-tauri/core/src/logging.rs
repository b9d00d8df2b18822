//! Log files in the home folder. They hold ids and counts, never message text.

use tracing::Level;
use tracing_appender::rolling::{Builder, Rotation};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::home::Home;

const DAYS_KEPT: usize = 7;

/// Best effort: the app works without a log.
pub fn start_logging(home: &Home) {
    let Ok(folder) = Home::at(home.join("logs")) else { return };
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
