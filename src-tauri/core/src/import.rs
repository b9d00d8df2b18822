//! Reads an archive into the ledger. Running it again, whole or after a crash, adds only the rest.

use std::path::Path;
use std::sync::mpsc;

use crate::error::Result;
use crate::key::ChannelId;
use crate::ledger::{Ledger, Tally};
use crate::message::Message;
use crate::phrase::counted;
use crate::redact::redact;
use crate::slack::export::Export;
use crate::time::{SlackTs, Time};
use crate::view::{ActivityKind, ImportProgress, ImportReport, Skipped};

/// Small enough that other writers get their turn, large enough that commits cost little.
const MESSAGES_PER_WRITE: usize = 1000;

/// Some days of an archive, to be stored in one write.
#[derive(Default)]
struct Part {
    days: Vec<(ChannelId, Vec<Message>)>,
    files: u32,
    not_messages: u32,
    unreadable: Vec<crate::Error>,
}

pub fn import(
    ledger: &Ledger,
    path: &Path,
    now: Time,
    progress: impl Fn(ImportProgress),
) -> Result<ImportReport> {
    let mut export = Export::open(path)?;
    ledger.import_channels(export.team_id.as_deref(), &export.channels, now)?;
    ledger.learn_archived_people(&export.people, now)?;
    let channels: Vec<ChannelId> =
        export.channels.iter().map(|channel| channel.id.clone()).collect();
    let mut done = ImportProgress { files: export.day_count() as u32, ..ImportProgress::default() };
    progress(done);

    let (mut tally, mut not_messages, mut unreadable) = (Tally::default(), 0, Vec::new());
    let mut last: Option<SlackTs> = None;
    // One thread parses and redacts while this one triages and stores.
    std::thread::scope(|scope| -> Result<()> {
        let (parts, parsed) = mpsc::sync_channel(1);
        scope.spawn(move || {
            std::iter::from_fn(|| next_part(&mut export)).try_for_each(|part| parts.send(part).ok())
        });
        for part in parsed {
            tally += ledger.import(&part.days, now)?;
            let messages = part.days.iter().flat_map(|(_, messages)| messages);
            last = last.max(messages.clone().map(|message| message.ts).max());
            not_messages += part.not_messages;
            unreadable.extend(part.unreadable);
            done.files_done += part.files;
            done.messages += messages.count() as u32;
            progress(done);
        }
        Ok(())
    })?;
    if let Some(last) = last {
        ledger.finish_import(&channels, last.time())?;
    }

    let skipped = [("joins, topic changes and the like", tally.events)];
    let skipped = skipped.into_iter().filter(|(_, count)| *count > 0);
    let report = ImportReport {
        channels: channels.len() as u32,
        messages: done.messages,
        not_messages,
        stored: tally.stored,
        known: tally.known,
        skipped: skipped.map(|(why, count)| Skipped { why: why.into(), count }).collect(),
        new_items: tally.new_items,
        new_replies: tally.new_replies,
        unreadable,
    };
    ledger.log(
        ActivityKind::Import,
        &redact(&summary(path, &report)),
        !report.unreadable.is_empty(),
        now,
    )?;
    Ok(report)
}

fn next_part(export: &mut Export) -> Option<Part> {
    let (mut part, mut messages) = (Part::default(), 0);
    while messages < MESSAGES_PER_WRITE
        && let Some(day) = export.next_day()
    {
        part.files += 1;
        match day {
            Ok(day) => {
                messages += day.messages.len();
                part.not_messages += day.not_messages;
                part.days.push((day.channel, day.messages));
            }
            Err(error) => part.unreadable.push(error),
        }
    }
    (part.files > 0).then_some(part)
}

fn summary(path: &Path, report: &ImportReport) -> String {
    let name = path.file_name().unwrap_or(path.as_os_str()).display();
    let (items, replies) =
        (counted(report.new_items, "new item"), counted(report.new_replies, "reply"));
    let summary = format!("Imported {name}: {items}, {replies}, {} known already.", report.known);
    match report.unreadable.len() as u32 {
        0 => summary,
        files => format!("{summary} {} could not be read.", counted(files, "file")),
    }
}
