//! Re-checks threads: those that hold the owner's words, those that moved, and a rotation.

use std::collections::HashSet;

use chrono::TimeDelta;

use super::{Cycle, Progress};
use crate::clock::Clock;
use crate::error::{Code, Result};
use crate::key::ItemKey;
use crate::ledger::{ChannelState, Ledger, Tally, ThreadRead};
use crate::slack::SlackRead;
use crate::time::{SlackTs, Time};

/// After this long the rest wait for the next cycle, so a long backfill does not hold up news.
const TIME_FOR_THREADS: TimeDelta = TimeDelta::minutes(2);
/// After this many failures in one channel, its other threads are left for the next cycle.
const FAILURES_PER_CHANNEL: usize = 3;

impl Cycle<'_> {
    pub(super) async fn read_threads(
        &self,
        channels: &[ChannelState],
        progress: &mut Progress,
    ) -> Result<()> {
        let has_failed = |id| {
            progress
                .channels
                .iter()
                .any(|it| it.channel == id && !it.reached_newest && it.problem.is_some())
        };
        let ids = channels.iter().map(|channel| channel.id.clone());
        let ids: Vec<_> = ids.filter(|id| !has_failed(id.clone())).collect();
        let (name, budget) = (self.name(), self.settings.recheck_max_per_cycle);
        let now = self.clock.now();
        let due = self.ledger.run(move |ledger| {
            ledger.rewind_rechecks(now)?;
            ledger.rechecks(&name, &ids, budget, now)
        });
        let due = due.await?;
        let mut behind: HashSet<&ItemKey> = due.behind.iter().collect();
        let mut taken = HashSet::new();
        let mut queues = [&due.pinned, &due.behind, &due.rotation];
        queues.rotate_left(due.pinned_wait.into());
        let keys: Vec<&ItemKey> =
            queues.into_iter().flatten().filter(|key| taken.insert(*key)).collect();

        let deadline = self.clock.now() + TIME_FOR_THREADS;
        let (mut unnoted, mut failed, mut stop) = (Vec::new(), Vec::new(), Ok(()));
        for (done, &key) in keys.iter().enumerate() {
            if self.clock.now() > deadline {
                break;
            }
            if failed.iter().filter(|channel| **channel == &key.channel).count()
                >= FAILURES_PER_CHANNEL
            {
                continue;
            }
            (self.doing)(format!("Re-checking thread {} of {}", done + 1, keys.len()));
            match progress.weigh(fetch(self.ledger, self.slack, key, self.clock).await) {
                Ok(Ok((tally, unnoted_at, _))) => {
                    progress.tally += tally;
                    progress.threads_read += 1;
                    behind.remove(key);
                    unnoted.extend(unnoted_at.map(|at| (key.clone(), Some(at))));
                }
                Ok(Err(mut error)) => {
                    failed.push(&key.channel);
                    unnoted.push((key.clone(), None));
                    error.message = format!("A thread could not be read. {}", error.message);
                    match channels.iter().find(|channel| channel.id == key.channel) {
                        None => progress.warnings.push(self.failure(None, error)),
                        Some(channel) if progress.of(&channel.id).problem.is_none() => {
                            progress.of(&channel.id).problem = Some(error.clone());
                            progress.failures.push(self.failure(Some(&channel.label), error));
                        }
                        Some(_) => {}
                    }
                }
                Err(error) => {
                    stop = Err(error);
                    break;
                }
            }
        }
        progress.threads_behind = behind.len() as u32;
        let now = self.clock.now();
        self.ledger.run(move |ledger| ledger.note_checked(&unnoted, now)).await?;
        // With one call a minute, a single draft would otherwise take them all.
        let is_limited = stop.as_ref().is_err_and(|error| error.code == Code::RateLimited);
        let (name, wait) = (self.name(), is_limited && !due.pinned_wait && !due.pinned.is_empty());
        if wait != due.pinned_wait && progress.threads_read > 0 {
            self.ledger.run(move |ledger| ledger.set_pinned_wait(&name, wait)).await?;
        }
        stop
    }
}

/// Reads one thread into the ledger, outside a poll. Gives the `ts` of its newest message.
pub async fn read_thread(
    ledger: &Ledger,
    slack: &dyn SlackRead,
    key: &ItemKey,
    clock: &Clock,
) -> Result<SlackTs> {
    let (_, unnoted, newest) = fetch(ledger, slack, key, clock).await?;
    if let Some(at) = unnoted {
        let checked = [(key.clone(), Some(at))];
        ledger.run(move |ledger| ledger.note_checked(&checked, at)).await?;
    }
    Ok(newest)
}

/// Gives what changed, the time of a read that is still to be noted, and the newest message.
async fn fetch(
    ledger: &Ledger,
    slack: &dyn SlackRead,
    key: &ItemKey,
    clock: &Clock,
) -> Result<(Tally, Option<Time>, SlackTs)> {
    let after_send = ledger.run(|ledger| ledger.newest_send()).await?;
    let started_at = clock.now();
    let messages = match slack.thread(key).await {
        Err(error) if error.code == Code::NotFound => Vec::new(),
        Ok(messages) if !messages.iter().any(|message| message.ts == key.ts) => {
            return Err(crate::Error::new(
                Code::SourceFailed,
                "The source gave a thread without its first message.",
                "It is tried again at the next poll.",
            ));
        }
        read => read?,
    };
    let newest = messages.iter().map(|message| message.ts).fold(key.ts, SlackTs::max);
    let read = ThreadRead { key: key.clone(), messages, started_at, after_send };
    let now = clock.now();
    let (tally, unnoted) = match ledger.run(move |it| it.ingest_thread(&read, now)).await {
        // It was purged while Slack answered.
        Err(error) if error.code == Code::NotFound => Default::default(),
        stored => stored?,
    };
    Ok((tally, unnoted.then_some(started_at), newest))
}
