//! The poller, the send and the ledger against a model of Slack, under seeded faults.
//! docs/simulation.md has the method.

mod app;
mod checks;
mod dice;
mod events;
mod faults;
mod found;
mod model;
mod owner;
mod run;
mod source;
mod stage;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

use self::app::Rig;
use self::faults::{Counts, ODDS};

const SEEDS_IN_CI: Range<u64> = 0..60;

/// Runs the seeds on all cores. Fails with the story of the first that breaks a promise.
fn survive(seeds: Range<u64>) -> Counts {
    let (left, total) = (Mutex::new(seeds.clone()), Mutex::new((Counts::new(), BTreeMap::new())));
    let next = || left.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                let rig = Rig::new("");
                while let Some(seed) = next() {
                    let ending = rig.run(seed, false);
                    let (counts, breaches) = &mut *total.lock().unwrap();
                    breaches.extend(ending.breach.map(|breach| (seed, breach)));
                    for (fault, count) in ending.counts {
                        *counts.entry(fault).or_default() += count;
                    }
                }
            });
        }
    });
    let (counts, breaches) = total.into_inner().unwrap();
    if let Some(first) = breaches.keys().next() {
        println!("{}\n", Rig::new("").run(*first, true).story.join("\n"));
        breaches.iter().for_each(|(seed, breach)| println!("seed {seed}: {breach}"));
        panic!("{} of the seeds {seeds:?} failed; the story is that of {first}", breaches.len());
    }
    counts
}

#[test]
fn nothing_is_lost_and_no_reply_is_doubled() {
    let counts = survive(SEEDS_IN_CI);
    for (fault, _) in ODDS {
        assert!(counts.contains_key(&fault), "no seed had {fault:?}");
    }
}

#[test]
#[ignore = "long; SEEDS=0..10000 or SEEDS=17 says which"]
fn many_seeds() {
    let seeds = std::env::var("SEEDS").unwrap_or("0..10000".into());
    let number = |text: &str| text.trim().parse::<u64>().expect("SEEDS is like 0..10000, or 17");
    let seeds = match seeds.split_once("..") {
        Some((from, to)) => number(from)..number(to),
        None => number(&seeds)..number(&seeds) + 1,
    };
    let counts = survive(seeds.clone());
    counts.iter().for_each(|(fault, count)| println!("{count:>9}  {fault:?}"));
    println!("{:>9}  faults survived in seeds {seeds:?}", counts.values().sum::<u64>());
}

#[test]
fn a_seed_tells_the_same_story_whatever_ran_before() {
    let rig = Rig::new("");
    let stories = [1, 2, 1].map(|seed| rig.run(seed, true).story);
    assert!(stories[0] == stories[2] && stories[0] != stories[1]);
}

fn first_breach(planted: &'static str) -> String {
    let rig = Rig::new(planted);
    let caught = { SEEDS_IN_CI }.find_map(|seed| Some((seed, rig.run(seed, false).breach?)));
    let (seed, breach) = caught.expect("no seed caught the bug");
    println!("seed {seed}: {breach}");
    breach
}

#[test]
fn a_cursor_that_passes_over_unread_pages_is_caught() {
    let breach = first_breach(
        "UPDATE OR REPLACE coverage SET oldest = (SELECT watched_from FROM channels WHERE id = channel)",
    );
    assert!(breach.starts_with("coverage claims"), "{breach}");
}

#[test]
fn an_unknown_send_that_is_taken_for_failed_is_caught() {
    let breach = first_breach("UPDATE sends SET state = 'failed' WHERE state = 'unknown'");
    assert!(breach.starts_with("a reply went out twice"), "{breach}");
}
