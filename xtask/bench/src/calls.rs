//! Times the calls behind the tray and the window, at each size.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use radar_core::Radar;
use radar_core::api::{ActRequest, ChangeSettingsRequest, Filter, ItemsRequest, KeyRequest};
use radar_core::item::{Action, Priority};

use crate::timing::{Times, on_cpu};
use crate::workspace::{BUSY, CHANNELS, SIZES, channel};
use crate::{Place, bare, live, talk};

const RUNS: usize = 31;
const POLLS: usize = 11;
const PAGE: u32 = 50;

/// By the name of the figure, which starts with its place in the table.
type Figures = BTreeMap<&'static str, Times>;

/// `slack` is a program that serves an export as Slack would, and prints its address and token.
#[tokio::main(flavor = "current_thread")]
pub async fn measure(folder: &Path, slack: &Path) -> Result<()> {
    let mut server = Command::new(slack);
    server.arg("slack").arg(Place::of(folder, &SIZES[0]).export());
    let mut server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut said = BufReader::new(server.stdout.take().context("no output")?).lines();
    let mut line = || said.next().context("the loopback Slack did not start");
    let (address, token) = (line()??, line()??);

    let mut columns = Vec::new();
    for workspace in SIZES.iter().chain([&BUSY]) {
        let home = Place::of(folder, workspace).home();
        let (radar, mut figures) = (live::open(&home)?, Figures::new());
        if workspace.name != BUSY.name {
            connect(&radar, &address, &token).await?;
            live::put_off_old_threads(&home)?;
            polls(&radar, &mut figures).await?;
        }
        let (open, needs) = (radar.counts(Filter::default()).await?, radar.board().await?.needs);
        let rows: u32 = needs.groups.iter().map(|group| group.total).sum();
        println!("{}: {} items, {} open, {rows} rows", workspace.name, open.total, open.open);
        board(&radar, &mut figures).await?;
        columns.push(figures);
    }
    // It ends with its input.
    drop(server.stdin.take());
    server.wait()?;

    println!("| In ms | 10 thousand | 100 thousand | 1 million | Ratio | Busy |");
    for name in Vec::from_iter(columns[0].keys().copied()) {
        let median = |figures: &mut Figures| figures.get_mut(name).map_or(f64::NAN, Times::median);
        let [small, medium, large, busy] = [0, 1, 2, 3].map(|at| median(&mut columns[at]));
        let (name, ratio) = (&name[2..], large / small);
        println!("| {name} | {small:.2} | {medium:.2} | {large:.2} | {ratio:.1} | {busy:.2} |");
    }
    searches(&Place::of(folder, &SIZES[2])).await
}

async fn connect(radar: &Radar, address: &str, token: &str) -> Result<()> {
    let channels = Vec::from_iter((0..CHANNELS).map(channel)).join(" ");
    let values = [
        ("slack_api_url", address),
        ("slack_token", token),
        ("channels", &channels),
        ("digest_schedule", "none"),
    ];
    let values = values.into_iter().map(|(key, value)| (key.into(), value.into())).collect();
    radar.change_settings(ChangeSettingsRequest { workspace: None, values }).await?;
    while radar.poll(Default::default()).await?.threads_behind > 0 {}
    Ok(())
}

async fn polls(radar: &Radar, figures: &mut Figures) -> Result<()> {
    for _ in 0..POLLS {
        // On a CPU, since the wait is for the loopback Slack.
        let before = on_cpu()?;
        let report = radar.poll(Default::default()).await?;
        figures.entry("9 A quiet poll, on a CPU").or_default().add(on_cpu()? - before);
        let moved = report.new_items + report.new_replies + report.edited + report.deleted;
        ensure!(moved == 0 && report.failures.is_empty(), "a poll was not quiet: {report:?}");
    }
    Ok(())
}

async fn board(radar: &Radar, figures: &mut Figures) -> Result<()> {
    let rows = radar.needs(Default::default()).await?.groups.swap_remove(2).rows;
    ensure!(rows.len() >= RUNS, "too few rows are unanswered");
    for row in &rows[..RUNS] {
        macro_rules! time {
            ($name:literal, $call:expr) => {
                figures.entry($name).or_default().of($call).await?
            };
        }
        let done = || radar.act(ActRequest { keys: vec![row.key.clone()], action: Action::Done });
        let undo = || radar.undo(radar_core::api::UndoRequest { undo: None });
        time!("8 One Done", done());
        time!("1 Needs you, after a change", radar.needs(Default::default()));
        time!("2 Needs you, otherwise", radar.needs(Default::default()));
        undo().await?;
        time!("3 The tray's count, after a change", radar.glance());
        done().await?;
        time!("4 The Board with its folds, after a change", radar.board());
        undo().await?;
        let page = ItemsRequest { filter: Filter::default(), after: None, limit: PAGE };
        time!("5 A Ledger page", radar.items(page));
        let filter = Filter { priority: vec![Priority::P0, Priority::P1], ..Filter::default() };
        time!(
            "5 A Ledger page of the urgent",
            radar.items(ItemsRequest { filter, after: None, limit: PAGE })
        );
        time!("6 The Ledger's counts", radar.counts(Filter::default()));
        radar.glance().await?;
        time!("7 One item", radar.show(KeyRequest { key: row.key.clone() }));
    }
    Ok(())
}

async fn searches(place: &Place) -> Result<()> {
    let (radar, db) = (live::open(&place.home())?, rusqlite::Connection::open(place.bare())?);
    let searches = [
        ("A common word", talk::word(0)),
        ("Two common words", format!("{} {}", talk::word(1), talk::word(2))),
        ("A less common word", talk::word(500)),
        ("A rare word", talk::word(20_000)),
        ("A phrase", "\"stays blank\"".into()),
    ];
    println!("| Search at 1 million, in ms | Slack Radar | Bare, the newest | Ratio | Bare, any |");
    for (name, words) in searches {
        let (mut ours, mut baseline, mut any) = <(Times, Times, Times)>::default();
        for _ in 0..RUNS {
            let filter = Filter { search: words.clone(), ..Filter::default() };
            let page = ours.of(radar.items(ItemsRequest { filter, after: None, limit: PAGE }));
            let page = page.await?;
            let found = baseline.of(async { bare::search(&db, &words, "m.ts", PAGE) }).await?;
            any.of(async { bare::search(&db, &words, "search.rowid", PAGE) }).await?;
            ensure!(!page.items.is_empty() && !found.is_empty(), "{words} was not found");
        }
        let (ours, baseline) = (ours.median(), baseline.median());
        println!(
            "| {name} | {ours:.2} | {baseline:.2} | {:.1} | {:.2} |",
            ours / baseline,
            any.median()
        );
    }
    Ok(())
}
