//! What the owner's own verdicts add to the compiled-in models.

use rustc_hash::FxHashMap;

use super::features::{SEED, hash};
use super::leaning::{Leaning, NOISE, class};
use super::reading::Reading;
use super::regression::{Example, Inputs, Scores, chances, fit, log_odds, only};
use super::{Context, priority};
use crate::item::{Category, Priority};
use crate::meaning::DIMENSIONS;
use crate::mrkdwn::Names;

/// One correction is enough to turn a message that is worded much the same.
const COST_OF_CORRECTION: f32 = 12.0;
const COST_OF_CONFIRMATION: f32 = 3.0;
const PASSES: u64 = 30;

/// The length of each part of the input; the meaning's is 1. A lesson says little about all
/// messages or its whole channel, and more about the bot that wrote it.
const EVERYWHERE: f32 = 0.17;
const CHANNEL: f32 = 0.17;
const BOT: f32 = 0.45;
const WORDS: f32 = 0.8;

/// The log-odds of the priority that the rules give.
const BY_THE_RULES: f32 = 2.5;

/// A verdict that the owner gave, or acted on.
pub struct Lesson<'a> {
    pub text: &'a str,
    pub is_bot: bool,
    pub context: Context<'a>,
    /// None for "anything but noise".
    pub category: Option<Category>,
    pub priority: Priority,
    pub corrects_priority: bool,
    pub is_correction: bool,
}

/// Weights on top of the compiled-in ones. With no lessons they change nothing.
#[derive(Debug, Default)]
pub struct Learned {
    /// The rows after the meaning's, by term.
    rows: FxHashMap<u32, usize>,
    category: Vec<Scores>,
    priority: Vec<Scores>,
}

impl Learned {
    pub fn from(lessons: &[Lesson]) -> Self {
        let (mut rows, mut read) = (FxHashMap::default(), Vec::new());
        for lesson in lessons {
            let reading = Reading::of(lesson.text, lesson.is_bot, &Names::new());
            let inputs = inputs(&reading, &lesson.context, |term| {
                let next = DIMENSIONS + rows.len();
                Some(*rows.entry(term).or_insert(next))
            });
            let alarm = priority::alarm(&reading.prose);
            let start = Leaning::of(&reading, &lesson.context, alarm.is_some()).log_odds;
            let category = lesson.category.unwrap_or(Category::Question);
            let (by_rules, _) = priority::of(&reading.prose, category, alarm);
            read.push((lesson, inputs, start, by_rules));
        }
        let (mut categories, mut priorities) = (Vec::new(), Vec::new());
        for (lesson, inputs, start, by_rules) in &read {
            let cost = if lesson.is_correction { COST_OF_CORRECTION } else { COST_OF_CONFIRMATION };
            let target = lesson.category.map(|category| only(class(category), 1.0));
            let target = target.unwrap_or_else(|| {
                chances(std::array::from_fn(|at| if at == NOISE { f32::MIN } else { start[at] }))
            });
            categories.push(Example { inputs, start: *start, target, cost });
            // A priority that was only accepted may have had another cause, such as an outage.
            let is_news = lesson.priority != *by_rules;
            let is_request = lesson.category.is_some_and(|category| category != Category::Noise);
            if is_request && (lesson.corrects_priority || !is_news) {
                let start = only(*by_rules as usize, BY_THE_RULES);
                // Agreeing with the rules should pull no other message toward this priority.
                let target =
                    if is_news { only(lesson.priority as usize, 1.0) } else { chances(start) };
                priorities.push(Example { inputs, start, target, cost });
            }
        }
        let weights = |examples: &[Example]| fit(examples, DIMENSIONS + rows.len(), PASSES);
        Self { category: weights(&categories), priority: weights(&priorities), rows }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// What to add to the log-odds of each category, and of each priority.
    pub(super) fn shifts(&self, reading: &Reading, context: &Context) -> (Scores, Scores) {
        if self.is_empty() {
            return Default::default();
        }
        let inputs = inputs(reading, context, |term| self.rows.get(&term).copied());
        (log_odds(&inputs, |row| self.category[row]), log_odds(&inputs, |row| self.priority[row]))
    }
}

/// A p0 wakes people up, so lessons neither give one nor take one away.
pub(super) fn shifted(by_rules: Priority, shift: Scores) -> Priority {
    let score = |priority: &Priority| {
        shift[*priority as usize] + if *priority == by_rules { BY_THE_RULES } else { 0.0 }
    };
    let best = Priority::ALL.iter().copied().max_by(|a, b| score(a).total_cmp(&score(b)));
    best.filter(|_| by_rules != Priority::P0).map_or(by_rules, |best| best.max(Priority::P1))
}

fn inputs(
    reading: &Reading,
    context: &Context,
    mut row_of: impl FnMut(u32) -> Option<usize>,
) -> Inputs {
    // No word's hash starts from this seed.
    let named = |name: &str| hash(!SEED, name.as_bytes());
    let places = [(named(""), EVERYWHERE), (named(context.channel), CHANNEL)];
    let bot = reading.is_bots().then(|| (named(context.author), BOT));
    let length = reading.terms.distinct().map(|(_, count)| count * count).sum::<f32>().sqrt();
    let words = reading.terms.distinct().map(|(term, count)| (term, WORDS * count / length));
    let terms = places.into_iter().chain(bot).chain(words);
    let meaning = context.meaning.into_iter().flat_map(|(_, meaning)| meaning.shares().enumerate());
    meaning.chain(terms.filter_map(|(term, value)| Some((row_of(term)?, value)))).collect()
}
