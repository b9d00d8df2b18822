//! Times the editor's preview of each template.

use std::path::Path;

use anyhow::{Result, ensure};
use radar_core::api::{PreviewRequest, WatchSource};

use crate::timing::Times;
use crate::workspace::SIZES;
use crate::{Place, live};

const RUNS: usize = 11;

#[tokio::main(flavor = "current_thread")]
pub async fn measure(folder: &Path) -> Result<()> {
    println!("| Preview | Ledger | Messages | Hits | In ms |");
    for workspace in &SIZES[1..] {
        let radar = live::open(&Place::of(folder, workspace).home())?;
        for template in radar.watch_templates().await? {
            let (mut times, mut counts) = (Times::default(), (0, 0));
            for _ in 0..RUNS {
                let source = WatchSource::Text(template.text.clone());
                let request = PreviewRequest { source, dates: Default::default(), brief: true };
                let preview = times.of(radar.preview_watch(request)).await?;
                counts = (preview.scanned, preview.hit_count);
            }
            let (scanned, hits) = counts;
            ensure!(scanned > 90_000, "only {scanned} messages were read");
            println!(
                "| {} | {} | {scanned} | {hits} | {:.0} |",
                template.name,
                workspace.name,
                times.median()
            );
        }
    }
    Ok(())
}
