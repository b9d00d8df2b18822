//! Reads each channel back to its cursor, a page a turn, so that no burst starves another channel.

use std::collections::{HashSet, VecDeque};

use chrono::TimeDelta;

use super::{Cycle, Identified, Progress, stops_the_cycle};
use crate::error::{Code, Error, Result};
use crate::key::ChannelId;
use crate::ledger::{Bookmark, ChannelState, ConnectionState, Ledger, Page, Span};
use crate::slack::{Ability, HistoryQuery, Next};
use crate::time::{SlackTs, Time};

/// What Slack allows an app in a minute. Trailing reads get what the channels leave of it.
const CALLS_A_MINUTE: u32 = 50;
/// The most that a cycle spends on trailing reads, beyond each channel's first page.
const SWEEP_PAGES: u32 = 20;
/// The upper bound for new messages lies this far ahead, in case our clock is slow.
const AHEAD: TimeDelta = TimeDelta::days(2);
/// A source that is limited within this many pages is throttled, and counts as such for a while.
const FEW_PAGES: u32 = 3;
const THROTTLED_FOR: TimeDelta = TimeDelta::hours(1);

/// One pass over a range of one channel.
struct Walk {
    /// Its channel's place in the watch list.
    at: usize,
    query: HistoryQuery,
    /// It runs to the newest message, as opposed to filling a gap.
    is_open: bool,
    /// It reads stored messages again, to find what changed.
    sweeps: bool,
    seen: HashSet<SlackTs>,
    /// The oldest and newest of `seen`.
    span: Option<Span>,
    cursors: HashSet<String>,
}

impl Cycle<'_> {
    pub(super) async fn read_history(
        &self,
        channels: &[ChannelState],
        source: &Identified,
        progress: &mut Progress,
    ) -> Result<()> {
        let (started_at, can_page) = (self.clock.now(), source.can.has(Ability::Paging));
        progress.walked_at = Some(started_at);
        let mut walks = self.first_walks(channels, source, started_at).await?;
        let (mut pages, mut unanswered) = (0, None);
        while let Some(mut walk) = walks.pop_front() {
            let channel = &channels[walk.at];
            (self.doing)(format!("Reading {}", channel.label));
            let step = self.step(&mut walk, can_page, progress).await;
            if step.as_ref().is_err_and(|error| error.code == Code::RateLimited) {
                if pages < FEW_PAGES {
                    let name = self.name();
                    self.ledger.run(move |ledger| ledger.set_throttled(&name, started_at)).await?;
                }
                return step.map(drop);
            }
            // A cursor that the source refuses is given up, like that of a walk that is over.
            if !walk.is_open && !step.as_ref().is_err_and(stops_the_cycle) {
                let bookmark = walk.bookmark(source).filter(|_| step == Ok(true));
                let id = channel.id.clone();
                self.ledger.run(move |ledger| ledger.set_bookmark(&id, bookmark.as_ref())).await?;
            }
            let outcome = progress.of(&channel.id);
            *(if walk.is_open { &mut outcome.opened } else { &mut outcome.filled }) = true;
            pages += u32::from(step.is_ok());
            let problem = match progress.weigh(step)? {
                Ok(true) => {
                    walks.push_back(walk);
                    continue;
                }
                Ok(false) => {
                    let outcome = progress.of(&channel.id);
                    outcome.reached_newest |= walk.is_open;
                    if walk.sweeps {
                        outcome.swept = Some((walk.query.oldest, walk.cursors.len() as u32 + 1));
                    }
                    let is_filling = walks.iter().any(|it| it.at == walk.at && !it.is_open);
                    match self.finish(walk, source, started_at).await? {
                        Some(_) if !can_page => out_of_reach(),
                        next => {
                            walks.extend(next.filter(|_| !is_filling));
                            continue;
                        }
                    }
                }
                Err(error) => error,
            };
            if problem.code == Code::Offline {
                unanswered = Some(problem.clone());
            }
            progress.of(&channel.id).problem = Some(problem.clone());
            progress.failures.push(self.failure(Some(&channel.label), problem));
        }
        // With no answer at all, it is not the channels that are at fault.
        let Some(error) = unanswered.filter(|_| pages == 0) else { return Ok(()) };
        progress.failures.retain(|failure| failure.error.code != Code::Offline);
        Err(error)
    }

    /// One walk a channel, which also does the trailing read where that is due. Whichever has
    /// waited longest goes first, so a cycle that is cut short does not always spare the same ones.
    async fn first_walks(
        &self,
        channels: &[ChannelState],
        source: &Identified,
        now: Time,
    ) -> Result<VecDeque<Walk>> {
        let trailing = TimeDelta::days(self.settings.recheck_days.into());
        let interval = TimeDelta::seconds(self.settings.poll_interval_secs.into());
        let throttled = is_throttled(&source.state, now);
        let spare = CALLS_A_MINUTE.saturating_sub(channels.len() as u32).min(SWEEP_PAGES);
        let mut order: Vec<usize> = (0..channels.len()).collect();
        order.sort_by_key(|&at| channels[at].swept_at);
        let (mut walks, mut spent) = (Vec::new(), 0);
        for at in order {
            let channel = &channels[at];
            let id = channel.id.clone();
            let unread = self.ledger.run(move |ledger| ledger.unread(&id)).await?;
            let extra = channel.sweep_pages.saturating_sub(1);
            let sweeps = !throttled
                && channel.read_at.is_some()
                && (extra == 0 || spent == 0 || spent + extra <= spare);
            spent += if sweeps { extra } else { 0 };

            let mut oldest = unread.after;
            if sweeps {
                // Counted from the last such read, so no thread leaves the window during sleep.
                let last = channel.swept_at.or(channel.read_at).unwrap_or(now).min(now);
                oldest = oldest.min((last - trailing).ts());
            }
            let past = |at: Option<Time>| at.filter(|at| *at <= now);
            if !source.can.has(Ability::Paging) {
                oldest = unread.gaps.iter().map(|gap| gap.oldest).fold(oldest, SlackTs::min);
            } else if throttled {
                // With a call or two a cycle, a gap that waited for the open walk would get none.
                let (id, title) = (channel.id.clone(), source.can.title.clone());
                let filling = self.ledger.run(move |it| Walk::of_gap(it, at, id, &title)).await?;
                walks.extend(filling.map(|walk| (past(channel.filled_at), walk)));
            }
            let span = Span { oldest, latest: (now.max(unread.after.time()) + AHEAD).ts() };
            let walk = Walk { is_open: true, sweeps, ..Walk::new(at, channel.id.clone(), span) };
            walks.push((past(channel.opened_at).map(|at| at + interval), walk));
        }
        walks.sort_by_key(|(due, walk)| (*due, !walk.is_open, walk.at));
        Ok(walks.into_iter().map(|(_, walk)| walk).collect())
    }

    /// Reads and stores one page. Says whether there are more.
    async fn step(&self, walk: &mut Walk, can_page: bool, progress: &mut Progress) -> Result<bool> {
        let page = self.slack.history(&walk.query).await?;
        for ts in page.messages.iter().map(|message| message.ts) {
            walk.seen.insert(ts);
            let span = walk.span.unwrap_or(Span { oldest: ts, latest: ts });
            walk.span = Some(Span { oldest: span.oldest.min(ts), latest: span.latest.max(ts) });
        }
        let covers = if page.next == Next::End { walk.drained() } else { walk.span };
        let stored = Page { channel: walk.query.channel.clone(), messages: page.messages, covers };
        let now = self.clock.now();
        progress.tally += self.ledger.run(move |ledger| ledger.ingest(&stored, now)).await?;
        match (page.next, walk.span) {
            (Next::End, _) => Ok(false),
            (Next::Page(cursor), _) if walk.cursors.insert(cursor.clone()) => {
                walk.query.cursor = Some(cursor);
                Ok(true)
            }
            // Such a source gives the newest messages, so the walk is whole as far as it went.
            (Next::Cut, Some(span)) if !can_page => {
                walk.query.oldest = span.oldest;
                Ok(false)
            }
            _ => Err(out_of_reach()),
        }
    }

    /// Gives the channel's next walk: that of a gap, if it has one.
    async fn finish(
        &self,
        walk: Walk,
        source: &Identified,
        started_at: Time,
    ) -> Result<Option<Walk>> {
        let (now, title) = (self.clock.now(), source.can.title.clone());
        self.ledger
            .run(move |ledger| {
                let HistoryQuery { channel, oldest, latest, .. } = walk.query;
                if walk.sweeps {
                    let span = Span { oldest, latest };
                    ledger.doubt_absent(&channel, span, &walk.seen, started_at, now)?;
                }
                Walk::of_gap(ledger, walk.at, channel, &title)
            })
            .await
    }
}

impl Walk {
    fn new(at: usize, channel: ChannelId, Span { oldest, latest }: Span) -> Self {
        Self {
            at,
            query: HistoryQuery { channel, oldest, latest, cursor: None },
            is_open: false,
            sweeps: false,
            seen: HashSet::new(),
            span: None,
            cursors: HashSet::new(),
        }
    }

    /// The walk that an earlier cycle left in a gap, or else one of the newest gap.
    fn of_gap(ledger: &Ledger, at: usize, id: ChannelId, source: &str) -> Result<Option<Self>> {
        let gaps = ledger.unread(&id)?.gaps;
        let Some(&newest) = gaps.last() else { return Ok(None) };
        let is_of_use = |mark: &Bookmark| {
            let is_within =
                |gap: &Span| mark.gap.oldest <= gap.oldest && gap.latest <= mark.gap.latest;
            mark.source == source && gaps.iter().any(is_within)
        };
        let Some(mark) = ledger.bookmark(&id)?.filter(is_of_use) else {
            return Ok(Some(Self::new(at, id, newest)));
        };
        let mut walk = Self::new(at, id, mark.gap);
        (walk.query.cursor, walk.span) = (Some(mark.cursor), mark.read);
        Ok(Some(walk))
    }

    fn bookmark(&self, source: &Identified) -> Option<Bookmark> {
        let HistoryQuery { oldest, latest, .. } = self.query;
        Some(Bookmark {
            gap: Span { oldest, latest },
            // What a source gave from before the gap may not have been stored.
            read: self.span.filter(|span| span.oldest >= oldest),
            cursor: self.query.cursor.clone()?,
            source: source.can.title.clone(),
        })
    }

    /// What a finished walk covers. An open one ends at its newest message and never at "now":
    /// were our clock fast, messages yet to be written would be passed over. With no message it
    /// covers nothing, since its start may come from that clock too.
    fn drained(&self) -> Option<Span> {
        let HistoryQuery { oldest, latest, .. } = self.query;
        let newest = self.span.map(|span| span.latest).filter(|newest| *newest >= oldest);
        Some(Span { oldest, latest: if self.is_open { newest? } else { latest } })
    }
}

fn out_of_reach() -> Error {
    Error::new(
        Code::Gap,
        "Some messages are missing, and the source gives no way to reach them.",
        "Connect a token to fill the gap, or look it over in Slack and skip it.",
    )
}

/// Slack gives this app one call a minute.
pub fn is_throttled(state: &ConnectionState, now: Time) -> bool {
    state.throttled_at.is_some_and(|at| (now - at).abs() < THROTTLED_FOR)
}
