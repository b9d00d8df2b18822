//! Reads each channel back to its cursor, a page a turn, so that no burst starves another channel.

use std::collections::{HashSet, VecDeque};

use chrono::TimeDelta;

use super::{Cycle, Progress, one_call};
use crate::error::{Code, Error, Result};
use crate::ledger::{ChannelOutcome, ChannelState, Page, Span};
use crate::slack::{Capabilities, HistoryQuery, Next};
use crate::time::{SlackTs, Time};
use crate::view::Failure;

/// A cycle spends about this many calls on trailing reads, beyond each channel's first page.
const SWEEP_PAGES: u32 = 20;
/// The upper bound for new messages lies this far ahead, in case our clock is slow.
const AHEAD: TimeDelta = TimeDelta::days(2);

/// One pass over a range of one channel.
struct Walk {
    /// Its channel's place in the watch list.
    at: usize,
    query: HistoryQuery,
    /// It runs to the newest message, as opposed to filling a gap.
    is_open: bool,
    /// It reads stored messages again from here on, to find what changed.
    sweeps_from: Option<SlackTs>,
    seen: HashSet<SlackTs>,
    /// The oldest and newest of `seen`.
    span: Option<Span>,
    cursors: HashSet<String>,
}

impl Cycle<'_> {
    pub(super) async fn read_history(
        &self,
        channels: &[ChannelState],
        capabilities: Capabilities,
        progress: &mut Progress,
    ) -> Result<()> {
        let started_at = self.clock.now();
        let mut walks = self.open_walks(channels, capabilities, started_at).await?;
        let mut outcomes: Vec<Option<usize>> = vec![None; channels.len()];
        while let Some(mut walk) = walks.pop_front() {
            let channel = &channels[walk.at];
            (self.doing)(format!("Reading #{}", channel.name));
            let step = one_call(self.step(&mut walk, progress).await)?;
            let outcome = *outcomes[walk.at].get_or_insert_with(|| {
                let channel = channel.id.clone();
                let outcome =
                    ChannelOutcome { channel, reached_newest: false, swept: None, problem: None };
                progress.channels.push(outcome);
                progress.channels.len() - 1
            });
            let outcome = &mut progress.channels[outcome];
            match step {
                Ok(true) => walks.push_back(walk),
                Ok(false) => {
                    outcome.reached_newest |= walk.is_open;
                    if let Some(from) = walk.sweeps_from {
                        outcome.swept = Some((from, walk.cursors.len() as u32 + 1));
                    }
                    walks.extend(self.finish(walk, started_at).await?);
                }
                Err(error) => {
                    outcome.problem = Some(error.clone());
                    progress.failures.push(Failure { channel: Some(channel.name.clone()), error });
                }
            }
        }
        Ok(())
    }

    /// One walk a channel. Where a trailing read is due, the same walk does it.
    async fn open_walks(
        &self,
        channels: &[ChannelState],
        capabilities: Capabilities,
        now: Time,
    ) -> Result<VecDeque<Walk>> {
        let trailing = TimeDelta::days(self.settings.recheck_days.into());
        let mut order: Vec<usize> = (0..channels.len()).collect();
        order.sort_by_key(|&at| channels[at].swept_at);
        let (mut walks, mut spent) = (Vec::new(), 0);
        for at in order {
            let channel = &channels[at];
            let id = channel.id.clone();
            let after = self.ledger.run(move |ledger| ledger.unread(&id)).await?.after;
            let extra = channel.sweep_pages.saturating_sub(1);
            let sweeps = capabilities.latest_reply
                && channel.read_at.is_some()
                && (extra == 0 || spent == 0 || spent + extra <= SWEEP_PAGES);
            spent += if sweeps { extra } else { 0 };
            // Counted from the last such read, so that no thread leaves the window unseen in sleep.
            let window =
                (channel.swept_at.or(channel.read_at).unwrap_or(now).min(now) - trailing).ts();
            let oldest = if sweeps { after.min(window) } else { after };
            let span = Span { oldest, latest: (now.max(after.time()) + AHEAD).ts() };
            let sweeps_from = sweeps.then_some(oldest);
            walks.push(Walk {
                is_open: true,
                sweeps_from,
                ..Walk::new(at, channel.id.clone(), span)
            });
        }
        // If the cycle is cut short, it is not the same channels that go unread each time.
        walks.sort_by_key(|walk| (channels[walk.at].read_at, walk.at));
        Ok(walks.into())
    }

    /// Reads and stores one page. Says whether there are more.
    async fn step(&self, walk: &mut Walk, progress: &mut Progress) -> Result<bool> {
        let page = self.slack.history(&walk.query).await?;
        for ts in page.messages.iter().map(|message| message.ts) {
            walk.seen.insert(ts);
            let span = walk.span.unwrap_or(Span { oldest: ts, latest: ts });
            walk.span = Some(Span { oldest: span.oldest.min(ts), latest: span.latest.max(ts) });
        }
        let covers = if page.next == Next::End { Some(walk.drained()) } else { walk.span };
        let stored = Page { channel: walk.query.channel.clone(), messages: page.messages, covers };
        let now = self.clock.now();
        progress.tally += self.ledger.run(move |ledger| ledger.ingest(&stored, now)).await?;
        match page.next {
            Next::End => Ok(false),
            Next::Page(cursor) if walk.cursors.insert(cursor.clone()) => {
                walk.query.cursor = Some(cursor);
                Ok(true)
            }
            Next::Page(_) | Next::Cut => Err(Error::new(
                Code::SourceFailed,
                "The source has more messages but gives no way to reach them.",
                "The gap stays on record and is tried at each poll. A token can fill it.",
            )),
        }
    }

    /// Gives the channel's next walk: that of its newest gap, if it has one.
    async fn finish(&self, walk: Walk, started_at: Time) -> Result<Option<Walk>> {
        self.ledger
            .run(move |ledger| {
                let HistoryQuery { channel, oldest, latest, .. } = walk.query;
                if walk.sweeps_from.is_some() {
                    ledger.doubt_absent(
                        &channel,
                        Span { oldest, latest },
                        &walk.seen,
                        started_at,
                    )?;
                }
                let gap = ledger.unread(&channel)?.gaps.pop();
                Ok(gap.map(|gap| Walk::new(walk.at, channel, gap)))
            })
            .await
    }
}

impl Walk {
    fn new(at: usize, channel: crate::key::ChannelId, Span { oldest, latest }: Span) -> Self {
        Self {
            at,
            query: HistoryQuery { channel, oldest, latest, cursor: None },
            is_open: false,
            sweeps_from: None,
            seen: HashSet::new(),
            span: None,
            cursors: HashSet::new(),
        }
    }

    /// What a finished walk covers. An open one ends at its newest message and never at "now":
    /// were our clock fast, messages yet to be written would be passed over.
    fn drained(&self) -> Span {
        let HistoryQuery { oldest, latest, .. } = self.query;
        let newest = self.span.map_or(oldest, |span| span.latest.max(oldest));
        Span { oldest, latest: if self.is_open { newest } else { latest } }
    }
}
