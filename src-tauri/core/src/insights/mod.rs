//! How the channels are doing, worked out from the ledger, and the handover.

mod handover;
mod spreadsheet;

use std::collections::{BTreeMap, HashSet};

use chrono::{Datelike, Days, Local, Months, NaiveDate, Weekday};

pub use self::handover::handover;
pub use self::spreadsheet::as_csv;
use crate::error::Result;
use crate::item::Category;
use crate::key::ChannelId;
use crate::ledger::{Ledger, Measured};
use crate::period::{DayRange, day_of};
use crate::time::Time;
use crate::view::*;

const REPEATS_SHOWN: usize = 10;
/// What counts as the backlog, as the Ledger searches for it.
const OPEN: &str = "is:open -is:noise -is:done -is:ignored -is:looks-resolved";
/// Each with the most days that it holds.
const AGES: [(&str, u64); 5] = [
    ("Up to 1 day", 1),
    ("2 to 7 days", 7),
    ("8 to 30 days", 30),
    ("31 to 90 days", 90),
    ("Over 90 days", 100_000),
];

#[derive(Clone, Default)]
struct Tally {
    by_category: BTreeMap<Category, u32>,
    first_replies: Vec<f64>,
    resolutions: Vec<f64>,
}

struct Cluster {
    latest: Measured,
    by_category: BTreeMap<Category, u32>,
    people: HashSet<String>,
}

pub fn insights(ledger: &Ledger, request: &InsightsRequest, now: Time) -> Result<Insights> {
    let InsightsRequest { channel, category, workspace, dates, days } = request.clone();
    let filter = Filter { channel, category, workspace, ..Filter::default() };
    let today = day_of(now, &Local);
    let extent = ledger.extent(&filter)?;
    // An archive's age does not run.
    let end = extent.archive_ends.map_or(today, |end| day_of(end, &Local).min(today));
    let asked = dates.or_last(days, today, end)?.unwrap_or_default();
    let last = asked.last.unwrap_or(extent.newest.map_or(end, |it| day_of(it, &Local).max(end)));
    let first =
        asked.first.unwrap_or(extent.oldest.map_or(last, |it| day_of(it, &Local).min(last)));
    let last = last.max(first);
    let within = |first: NaiveDate, last: NaiveDate| Filter {
        search: format!("since:{first} until:{last}"),
        ..filter.clone()
    };

    let step = match (last - first).num_days() {
        ..=45 => TimeStep::Day,
        46..=210 => TimeStep::Week,
        _ => TimeStep::Month,
    };
    let starts = Vec::from_iter(std::iter::successors(Some(first), |day| {
        next_start(*day, step).filter(|it| *it <= last)
    }));
    let (mut total, mut over_time) = (Tally::default(), vec![Tally::default(); starts.len()]);
    let (mut channels, mut clusters) =
        (BTreeMap::<ChannelId, Tally>::new(), BTreeMap::<i64, Cluster>::new());
    ledger.measure(
        &filter,
        DayRange { first: Some(first), last: Some(last) }.moments(&Local),
        |item| {
            let day = day_of(item.key.ts.time(), &Local);
            let at = starts.partition_point(|start| *start <= day).saturating_sub(1);
            for tally in [
                &mut total,
                &mut over_time[at],
                channels.entry(item.key.channel.clone()).or_default(),
            ] {
                *tally.by_category.entry(item.category).or_default() += 1;
                tally.first_replies.extend(item.first_reply_secs);
                tally.resolutions.extend(item.resolution_secs);
            }
            if let Some(id) = item.cluster {
                let new = || Cluster {
                    latest: item.clone(),
                    by_category: BTreeMap::new(),
                    people: HashSet::new(),
                };
                let cluster = clusters.entry(id).or_insert_with(new);
                *cluster.by_category.entry(item.category).or_default() += 1;
                cluster.people.insert(item.user.clone());
                if item.key.ts > cluster.latest.key.ts {
                    cluster.latest = item;
                }
            }
        },
    )?;

    let ends = starts.iter().skip(1).map(|next| *next - Days::new(1)).chain([last]);
    let over_time = over_time.into_iter().zip(starts.iter().zip(ends));
    let mut by_channel = Vec::new();
    for (channel, tally) in channels {
        let filter = Filter { channel: vec![channel.to_string()], ..within(first, last) };
        by_channel.push(ChannelFigures {
            figures: tally.figures(ledger.channel_label(&channel)?, filter),
            channel,
        });
    }
    by_channel.sort_by_key(|it| std::cmp::Reverse(it.figures.items));
    let mut clusters = Vec::from_iter(clusters.into_values().filter(|it| it.size() > 1));
    clusters.sort_by_key(|it| std::cmp::Reverse((it.size(), it.latest.key.ts)));
    let repeats = |is_wanted: fn(&&Cluster) -> bool| -> Result<Vec<Repeat>> {
        clusters.iter().filter(is_wanted).take(REPEATS_SHOWN).map(|it| it.shown(ledger)).collect()
    };
    Ok(Insights {
        first_day: first.to_string(),
        last_day: last.to_string(),
        total: total.figures("All".into(), within(first, last)),
        step,
        over_time: over_time
            .map(|(tally, (start, end))| tally.figures(start.to_string(), within(*start, end)))
            .collect(),
        channels: by_channel,
        backlog: backlog(ledger, &filter, last.min(end))?,
        clusters: repeats(|_| true)?,
        asked_again: repeats(|it| {
            matches!(it.category(), Category::Question | Category::AlreadyAnswered)
        })?,
        caveat: None,
    })
}

fn next_start(day: NaiveDate, step: TimeStep) -> Option<NaiveDate> {
    match step {
        TimeStep::Day => day.succ_opt(),
        TimeStep::Week => day.week(Weekday::Mon).last_day().succ_opt(),
        TimeStep::Month => day.with_day(1)?.checked_add_months(Months::new(1)),
    }
}

/// By the same searches that a click makes, so that the two cannot differ.
fn backlog(ledger: &Ledger, filter: &Filter, on: NaiveDate) -> Result<Vec<Backlog>> {
    let (mut ages, mut until) = (Vec::new(), on);
    for (label, most) in AGES {
        let since = (on - Days::new(most)).max(NaiveDate::default());
        let search = format!("{OPEN} since:{since} until:{until}");
        let waiting = Filter { search: format!("{search} is:waiting"), ..filter.clone() };
        let filter = Filter { search, ..filter.clone() };
        let (items, waiting) =
            (ledger.count_at_length(&filter)?, ledger.count_at_length(&waiting)?);
        ages.push(Backlog { label: label.into(), items, waiting, filter });
        until = (since - Days::new(1)).max(NaiveDate::default());
    }
    Ok(ages)
}

impl Tally {
    fn figures(self, label: String, filter: Filter) -> Figures {
        let count = |category: &Category| CategoryCount {
            category: *category,
            items: self.by_category.get(category).copied().unwrap_or(0),
        };
        Figures {
            label,
            items: self.by_category.values().sum(),
            by_category: Category::ALL.iter().map(count).collect(),
            first_reply: durations(self.first_replies),
            resolution: durations(self.resolutions),
            filter,
        }
    }
}

/// The 90th percentile is by the nearest rank, so it is a time that some item really took.
fn durations(mut secs: Vec<f64>) -> Durations {
    secs.sort_by(f64::total_cmp);
    let count = secs.len();
    let of = |value: &dyn Fn() -> f64| (count > 0).then(|| value().round());
    Durations {
        count: count as u32,
        median_secs: of(&|| f64::midpoint(secs[(count - 1) / 2], secs[count / 2])),
        p90_secs: of(&|| secs[(count * 9).div_ceil(10) - 1]),
    }
}

impl Cluster {
    fn size(&self) -> u32 {
        self.by_category.values().sum()
    }

    fn category(&self) -> Category {
        self.by_category
            .iter()
            .max_by_key(|(_, count)| **count)
            .map_or(self.latest.category, |(it, _)| *it)
    }

    fn shown(&self, ledger: &Ledger) -> Result<Repeat> {
        let key = self.latest.key.clone();
        Ok(Repeat {
            summary: ledger.summary(&key)?,
            category: self.category(),
            items: self.size(),
            people: self.people.len() as u32,
            last_at: key.ts.time(),
            permalink: ledger.permalink(&key)?,
            key,
        })
    }
}
