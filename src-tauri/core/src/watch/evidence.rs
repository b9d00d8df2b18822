//! What was said around the hits.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use chrono::{NaiveDate, NaiveDateTime, TimeDelta};

use super::expression::Expression;
use super::fields::{Field, Read};
use super::matchers::mentions;
use super::score::{Words, thresholds};
use super::{Listed, Said};
use crate::error::Result;
use crate::item::words;
use crate::time::Time;

const A_WEEK: u32 = 7 * 24 * 60;
/// Posts that are scored for one hit, the nearest first.
const MOST_CANDIDATES: usize = 200;

/// How far evidence reaches.
pub struct Around {
    pub has_thread: bool,
    before: TimeDelta,
    after: TimeDelta,
    most_nearby: usize,
    related: Option<Related>,
}

struct Related {
    window: TimeDelta,
    from: f64,
    topic: Vec<Expression>,
    /// Of words, people, time and topic.
    weights: [f64; 4],
}

words!(
    /// Why a message is evidence. An earlier one here is the stronger.
    Role { Hit = "hit", Thread = "thread", Related = "related", Nearby = "nearby" }
);

/// One message of the evidence.
#[derive(Clone)]
pub struct Exhibit {
    pub said: Said,
    pub role: Role,
    /// Of a hit.
    pub matcher: Option<String>,
    /// By the owner's clock.
    pub at: NaiveDateTime,
    pub channel_label: String,
    pub author: String,
    pub plain_text: String,
    pub link: Option<String>,
    /// Its channel is never sent to a model.
    pub is_withheld: bool,
}

#[derive(Clone, Default)]
pub struct Evidence {
    /// By day, channel, thread and time.
    pub exhibits: Vec<Exhibit>,
    /// Of each listed person, on each day that has a hit.
    pub presence: BTreeMap<NaiveDate, Vec<Presence>>,
}

#[derive(Clone)]
pub struct Presence {
    pub person: Listed,
    pub name: String,
    pub first_at: Option<NaiveDateTime>,
    pub posts: u32,
    pub replies: u32,
}

impl Around {
    pub(super) fn read(field: Field) -> Read<Self> {
        let field = field.with(&[
            "includeRealThread",
            "nearbyMessagesBeforeMinutes",
            "nearbyMessagesAfterMinutes",
            "maxMessages",
            "syntheticThreads",
        ])?;
        Ok(Self {
            has_thread: field.get("includeRealThread").flag(true)?,
            before: minutes(field.get("nearbyMessagesBeforeMinutes"), 5)?,
            after: minutes(field.get("nearbyMessagesAfterMinutes"), 60)?,
            most_nearby: field.get("maxMessages").count(0, 1000)?.unwrap_or(100) as usize,
            related: Related::read(field.get("syntheticThreads"))?,
        })
    }

    /// Outside its thread, a hit's evidence lies within this.
    pub fn reach(&self, hit: Time) -> RangeInclusive<Time> {
        let window = self.related.as_ref().map_or(TimeDelta::zero(), |it| it.window);
        hit - self.before.max(window)..=hit + self.after.max(window)
    }

    /// The role of each of one channel's messages, which are in order of time. `hits` are places in them.
    pub fn roles(&self, messages: &[Said], hits: &[usize]) -> Result<Vec<Option<Role>>> {
        let mut roles = vec![None; messages.len()];
        let mut give = |at: usize, role: Role| {
            roles[at] = Some(roles[at].map_or(role, |had: Role| had.min(role)));
        };
        let threads: HashMap<i64, usize> =
            hits.iter().map(|at| (messages[*at].item, *at)).collect();
        for (at, message) in messages.iter().enumerate() {
            if self.has_thread && threads.contains_key(&message.item) {
                give(at, Role::Thread);
            }
        }
        let words = Vec::from_iter(messages.iter().map(|_| OnceCell::new()));
        let words = |at: usize| words[at].get_or_init(|| Words::of(&messages[at].text));
        for &hit in hits {
            give(hit, Role::Hit);
            let is_outside = |at: &usize| messages[*at].item != messages[hit].item;
            let nearby = nearest(messages, hit, self.before, self.after).filter(is_outside);
            nearby.take(self.most_nearby).for_each(|at| give(at, Role::Nearby));
            let Some(related) = &self.related else { continue };
            let posts = nearest(messages, hit, related.window, related.window).filter(is_outside);
            for at in posts.filter(|at| !messages[*at].is_reply()).take(MOST_CANDIDATES) {
                if related.holds(
                    &messages[hit],
                    &messages[at],
                    words(hit).shared_with(words(at)),
                )? {
                    give(at, Role::Related);
                }
            }
        }
        Ok(roles)
    }
}

fn minutes(field: Field, default: u32) -> Read<TimeDelta> {
    Ok(TimeDelta::minutes(field.count(0, A_WEEK)?.unwrap_or(default).into()))
}

/// The places of the messages around one, the nearest in time first.
fn nearest(
    messages: &[Said],
    own: usize,
    before: TimeDelta,
    after: TimeDelta,
) -> impl Iterator<Item = usize> {
    let apart = move |at: usize| (messages[at].ts.time() - messages[own].ts.time()).abs();
    let mut earlier = (0..own).rev().take_while(move |at| apart(*at) <= before).peekable();
    let mut later = (own + 1..messages.len()).take_while(move |at| apart(*at) <= after).peekable();
    std::iter::from_fn(move || match (earlier.peek(), later.peek()) {
        (Some(one), Some(other)) if apart(*one) <= apart(*other) => earlier.next(),
        (_, Some(_)) => later.next(),
        _ => earlier.next(),
    })
}

impl Related {
    fn read(field: Field) -> Read<Option<Self>> {
        const BY_WORDS: &str = "Related posts are scored by words, people and time alone.";
        const WEIGHTS: [&str; 4] = [
            "lexicalOverlapWeight",
            "sameAuthorOrMentionWeight",
            "temporalProximityWeight",
            "channelTopicMatchWeight",
        ];
        let known = ["enabled", "candidateWindowMinutes", "thresholds", "scoring", "heuristics"];
        let field = field.only(&known, BY_WORDS)?;
        let scoring = field
            .get("scoring")
            .only(&[&WEIGHTS[..], &["semanticSimilarityWeight"]].concat(), BY_WORDS)?;
        let heuristics = field.get("heuristics").with(&["keywords", "messageHasReplyMarkers"])?;
        let terms = |name| Expression::of_terms(&heuristics.get(name), true);
        let mut weights = [0.55, 0.2, 0.2, 0.05];
        for (weight, name) in weights.iter_mut().zip(WEIGHTS) {
            *weight = scoring.get(name).share(*weight)?;
        }
        // Without its share, the rest could never reach the threshold.
        weights[0] += scoring.get("semanticSimilarityWeight").share(0.0)?;
        let related = Self {
            window: minutes(field.get("candidateWindowMinutes"), 60)?,
            from: thresholds(&field)?.get("relatedFrom").share(0.72)?,
            topic: terms("keywords")?.into_iter().chain(terms("messageHasReplyMarkers")?).collect(),
            weights,
        };
        Ok(field.get("enabled").flag(true)?.then_some(related))
    }

    fn holds(&self, hit: &Said, post: &Said, shared_words: f64) -> Result<bool> {
        let shares_a_person = hit.user == post.user || mentions(&post.text, &hit.user);
        let apart = (post.ts.time() - hit.ts.time()).abs().as_seconds_f64();
        let nearness = 1.0 - apart / self.window.as_seconds_f64().max(1.0);
        let mut is_on_topic = false;
        for topic in &self.topic {
            is_on_topic |= topic.is_in(&post.text)?;
        }
        let signs = [shared_words, shares_a_person.into(), nearness, is_on_topic.into()];
        Ok(signs.iter().zip(self.weights).map(|(sign, weight)| sign * weight).sum::<f64>()
            >= self.from)
    }
}

impl Exhibit {
    pub fn shares_day_with(&self, other: &Self) -> bool {
        self.at.date() == other.at.date()
    }

    pub fn shares_channel_with(&self, other: &Self) -> bool {
        self.shares_day_with(other) && self.said.key.channel == other.said.key.channel
    }

    pub fn shares_thread_with(&self, other: &Self) -> bool {
        self.shares_day_with(other) && self.said.item == other.said.item
    }
}
