//! Times built-in triage, without the encoder, on each top-level message of an export.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use radar_core::message::Kind;
use radar_core::mrkdwn::Names;
use radar_core::slack::export::{Export, Found};
use radar_core::triage::judge;

const RUNS: usize = 15;

pub fn measure(export: &Path) -> Result<()> {
    let mut messages = Vec::new();
    Export::open(export, |_| Ok(()))?.read(|found| {
        if let Found::Message(_, message) = found
            && message.kind == Kind::Post
            && message.reply_to.is_none()
        {
            messages.push(message);
        }
        Ok(())
    })?;
    let names = Names::new();
    let run = |_| {
        let began = Instant::now();
        messages.iter().for_each(|it| drop(black_box(judge(&it.text, it.is_bot, &names))));
        began.elapsed().as_secs_f64() * 1e6 / messages.len() as f64
    };
    let mut micros: Vec<f64> = (0..RUNS).map(run).collect();
    let first = micros[0];
    micros.sort_by(f64::total_cmp);
    let bytes = messages.iter().map(|it| it.text.len()).sum::<usize>() / messages.len().max(1);
    println!(
        "Triage: median {:.1} µs a message of {RUNS} runs ({first:.1} in the first), on {} messages of {bytes} bytes on average",
        micros[RUNS / 2],
        messages.len()
    );
    Ok(())
}
