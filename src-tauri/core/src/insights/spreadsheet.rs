//! The insights as one table: a row for each period, channel, age and cluster.

use std::io;

use crate::data::spreadsheet::{text, write};
use crate::item::Category;
use crate::view::{Durations, Figures, Insights, Repeat};

const TIMES: [&str; 6] = [
    "replied",
    "first_reply_median_secs",
    "first_reply_p90_secs",
    "resolved",
    "resolution_median_secs",
    "resolution_p90_secs",
];

pub fn as_csv(insights: &Insights, to: &mut impl io::Write) -> io::Result<()> {
    let categories = Category::ALL.iter().map(|it| it.as_str());
    let columns = ["section", "label", "items"].into_iter().chain(categories).chain(TIMES);
    let columns = Vec::from_iter(columns.chain(["waiting", "people", "link"]));
    write(to, columns.iter().map(ToString::to_string))?;
    let mut row = |section: &str, label: String, items: u32, cells: Vec<(&str, String)>| {
        let cell = |name: &&str| cells.iter().find(|(own, _)| own == name).map(|it| it.1.clone());
        let rest = columns.iter().skip(3).map(|name| cell(name).unwrap_or_default());
        write(to, [section.into(), label, items.to_string()].into_iter().chain(rest))
    };
    let Insights { first_day, last_day, total, .. } = insights;
    row("total", format!("{first_day} to {last_day}"), total.items, figures(total))?;
    for it in &insights.over_time {
        row(insights.step.as_str(), it.label.clone(), it.items, figures(it))?;
    }
    for it in insights.channels.iter().map(|channel| &channel.figures) {
        row("channel", text(&it.label), it.items, figures(it))?;
    }
    for it in &insights.backlog {
        row("backlog", it.label.clone(), it.items, vec![("waiting", it.waiting.to_string())])?;
    }
    for (section, repeats) in
        [("cluster", &insights.clusters), ("asked_again", &insights.asked_again)]
    {
        for Repeat { summary, items, people, permalink, .. } in repeats {
            let link = permalink.as_ref().map(text).unwrap_or_default();
            row(
                section,
                text(summary),
                *items,
                vec![("people", people.to_string()), ("link", link)],
            )?;
        }
    }
    Ok(())
}

fn figures(figures: &Figures) -> Vec<(&'static str, String)> {
    let times = |it: &Durations| {
        [Some(it.count.into()), it.median_secs, it.p90_secs]
            .map(|it| it.map(|it| it.to_string()).unwrap_or_default())
    };
    let counts = figures.by_category.iter().map(|it| (it.category.as_str(), it.items.to_string()));
    counts
        .chain(
            TIMES
                .into_iter()
                .zip(times(&figures.first_reply).into_iter().chain(times(&figures.resolution))),
        )
        .collect()
}
