//! Reads an archive into the ledger. Running it again adds only the rest, and an export whose import
//! was cancelled or cut off is taken up where that stopped.

mod parts;
mod recognise;
#[cfg(test)]
mod resuming;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::mpsc;

use tokio_util::sync::CancellationToken;

use self::parts::Packer;
use self::recognise::Archive;
use crate::error::{Code, Error, Result};
use crate::key::ChannelId;
use crate::ledger::{Importer, Ledger, Reached, Tally};
use crate::phrase::counted;
use crate::redact::redact;
use crate::slack::export::original::Original;
use crate::slack::export::{CHOOSE, Export, Found, Workspace};
use crate::slack::slacrawl::Database;
use crate::time::Time;
use crate::view::{ActivityKind, ArchiveKind, ImportProgress, ImportReport, Skipped};

/// Small enough that other writers get their turn, large enough that commits cost little.
const PEOPLE_PER_WRITE: usize = 10_000;
const INHERITED_PER_WRITE: usize = 250;

struct Import<'a> {
    ledger: &'a Ledger,
    importer: Importer<'a>,
    now: Time,
    cancel: &'a CancellationToken,
    /// Of an export.
    fingerprint: Option<String>,
    progress: &'a dyn Fn(ImportProgress),
    done: ImportProgress,
    report: ImportReport,
    channels: BTreeSet<ChannelId>,
    tally: Tally,
    unsent_drafts: u32,
    /// The archive's own present.
    last: Option<Time>,
}

pub fn import(
    ledger: &Ledger,
    path: &Path,
    now: Time,
    cancel: &CancellationToken,
    progress: impl Fn(ImportProgress),
) -> Result<ImportReport> {
    let (done, report, channels, tally, unsent_drafts, last) = Default::default();
    let (progress, importer, fingerprint) = (&progress, ledger.importer(now), None);
    let mut import = Import {
        ledger,
        importer,
        now,
        cancel,
        fingerprint,
        progress,
        done,
        report,
        channels,
        tally,
        unsent_drafts,
        last,
    };
    match recognise::archive(path)? {
        (Archive::Export, refusal) => import.export(path, refusal)?,
        (Archive::Slacrawl(database), _) => import.slacrawl(&database)?,
        (Archive::Original(original), _) => import.original(&original)?,
    }
    let report = import.finish()?;
    let has_failed = !report.unreadable.is_empty();
    ledger.log(ActivityKind::Import, &redact(&summary(path, &report)), has_failed, now)?;
    Ok(report)
}

impl Import<'_> {
    fn export(&mut self, path: &Path, refusal: Option<Error>) -> Result<()> {
        let mut people = Vec::new();
        let export = Export::open(path, |person| {
            people.push(person);
            if people.len() == PEOPLE_PER_WRITE {
                self.ledger.learn_archived_people(&std::mem::take(&mut people), self.now)?;
            }
            Ok(())
        });
        let is_no_export = |error: &Error| error.hint == CHOOSE;
        let mut export =
            export.map_err(|error| refusal.filter(|_| is_no_export(&error)).unwrap_or(error))?;
        self.ledger.learn_archived_people(&people, self.now)?;
        self.begin(export.kind, &export.workspaces, export.day_count())?;
        if let [Workspace { identity, .. }] = &export.workspaces[..]
            && let Some((team, name)) = identity.team_id.as_ref().zip(workspace_name(path))
        {
            self.ledger.name_if_nameless(team, &redact(&name))?;
        }
        self.importer.last = export.ends_at();
        let fingerprint = self.fingerprint.insert(export.fingerprint());
        if let Some(reached) = self.ledger.import_stopped_at(fingerprint)? {
            export.skip(reached.files as usize);
            self.resume(reached);
        }
        self.store(|take| export.read(take))
    }

    fn resume(&mut self, reached: Reached) {
        (self.done.files_done, self.done.messages) = (reached.files, reached.messages);
        (self.tally.known, self.tally.events) = (reached.messages - reached.events, reached.events);
        (self.report.not_messages, self.last) = (reached.not_messages, reached.last);
        (self.progress)(self.done);
    }

    /// None once a file could not be read, as the next import must come upon that again.
    fn reached(&self) -> Option<Reached> {
        Some(Reached {
            archive: self.fingerprint.clone().filter(|_| self.report.unreadable.is_empty())?,
            files: self.done.files_done,
            messages: self.done.messages,
            events: self.tally.events,
            not_messages: self.report.not_messages,
            last: self.last,
        })
    }

    fn is_cancelled(&mut self) -> bool {
        self.report.cancelled = self.cancel.is_cancelled();
        self.report.cancelled
    }

    fn slacrawl(&mut self, database: &Database) -> Result<()> {
        let as_archive = |error| Error { code: Code::BadArchive, ..error };
        let (workspaces, people) = database.directory().map_err(as_archive)?;
        for people in people.chunks(PEOPLE_PER_WRITE) {
            self.ledger.learn_archived_people(people, self.now)?;
        }
        let count = workspaces.iter().map(|workspace| workspace.channels.len()).sum();
        self.begin(ArchiveKind::Slacrawl, &workspaces, count)?;
        let channels = Vec::from_iter(self.channels.clone());
        self.store(|take| database.read_all(&channels, take).map_err(as_archive))
    }

    fn original(&mut self, original: &Original) -> Result<()> {
        self.begin(ArchiveKind::OriginalLedger, std::slice::from_ref(&original.workspace), 1)?;
        self.report.not_messages = original.not_messages;
        self.last = original.polled_at.filter(|at| *at <= self.now);
        for items in original.items.chunks(INHERITED_PER_WRITE) {
            if self.is_cancelled() {
                break;
            }
            let (tally, taken_over) = self.ledger.inherit(items, self.now)?;
            self.tally += tally;
            self.report.taken_over += taken_over;
            for message in items.iter().flat_map(|item| &item.messages) {
                self.last = self.last.max(Some(message.ts.time()));
                self.done.messages += 1;
            }
            (self.progress)(self.done);
        }
        Ok(())
    }

    fn begin(&mut self, kind: ArchiveKind, workspaces: &[Workspace], files: usize) -> Result<()> {
        for Workspace { identity, channels } in workspaces {
            let Some(first) = channels.first() else { continue };
            self.ledger.import_channels(identity.team_id.as_deref(), channels, self.now)?;
            self.ledger.inherit_identity(&first.id, identity)?;
            self.channels.extend(channels.iter().map(|channel| channel.id.clone()));
        }
        (self.report.kind, self.done.files) = (kind, files as u32);
        (self.progress)(self.done);
        Ok(())
    }

    /// One thread parses and redacts while this one stores.
    fn store(
        &mut self,
        read: impl FnOnce(&mut dyn FnMut(Found) -> Result<()>) -> Result<()> + Send,
    ) -> Result<()> {
        std::thread::scope(|scope| {
            let (parts, parsed) = mpsc::sync_channel(1);
            scope.spawn(move || {
                let mut packer = Packer::new(parts);
                let read = read(&mut |found| packer.take(found));
                packer.finish(read);
            });
            for part in parsed {
                if self.is_cancelled() {
                    break;
                }
                self.last = self.last.max(part.last);
                self.unsent_drafts += part.unsent_drafts;
                self.report.not_messages += part.not_messages;
                self.report.unreadable.extend(part.unreadable);
                self.done.files_done += part.files;
                self.done.messages += part.messages + part.unsent_drafts;
                let reached = self.reached().filter(|_| part.ends_with_a_file);
                let tally = self.importer.store(&part.days, &part.prepared, reached)?;
                self.tally += Tally { known: tally.known - part.repeated, ..tally };
                (self.progress)(self.done);
            }
            Ok(())
        })
    }

    fn finish(self) -> Result<ImportReport> {
        let channels = Vec::from_iter(self.channels);
        // Until it is whole, an archive cannot tell what is still open, and stays off the Board.
        if let Some(last) = self.last.filter(|_| !self.report.cancelled) {
            self.importer.finish(&channels, last)?;
        }
        let skipped = [
            ("joins, topic changes and the like", self.tally.events),
            ("drafts that were never sent", self.unsent_drafts),
        ];
        let skipped = skipped.into_iter().filter(|(_, count)| *count > 0);
        Ok(ImportReport {
            channels: channels.len() as u32,
            messages: self.done.messages,
            stored: self.tally.stored,
            known: self.tally.known,
            skipped: skipped.map(|(why, count)| Skipped { why: why.into(), count }).collect(),
            new_items: self.tally.new_items,
            new_replies: self.tally.new_replies,
            ..self.report
        })
    }
}

/// An export does not hold its workspace's name, but Slack calls the zip "Acme Slack export …".
fn workspace_name(path: &Path) -> Option<String> {
    let stem = path.file_stem()?.to_string_lossy();
    stem.split(" Slack export").next().filter(|name| !name.is_empty()).map(Into::into)
}

fn summary(path: &Path, report: &ImportReport) -> String {
    let name = path.file_name().unwrap_or(path.as_os_str()).display();
    let (items, replies) =
        (counted(report.new_items, "new item"), counted(report.new_replies, "reply"));
    let (kind, known) = (report.kind.title(), report.known);
    let what = if report.cancelled { "Cancelled the import of" } else { "Imported" };
    let summary = format!("{what} {name}, {kind}: {items}, {replies}, {known} known already.");
    match report.unreadable.len() as u32 {
        0 => summary,
        files => format!("{summary} {} could not be read.", counted(files, "file")),
    }
}
