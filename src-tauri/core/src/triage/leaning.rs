//! How likely each category is, before what the owner has taught.

use super::head::Head;
use super::reading::{Form, Reading};
use super::regression::{Scores, only, plus};
use super::{Context, language, model};
use crate::item::Category;
use crate::meaning::EncoderKind;
use crate::pattern::Pattern;

pub(super) const CATEGORIES: [Category; 4] =
    [Category::BugReport, Category::FeatureRequest, Category::Question, Category::Noise];
pub(super) const NOISE: usize = 3;

/// The models are trained as if all kinds were as frequent. Real channels have more chat than wishes.
const MIX_OF_CHANNELS: Scores = [0.0, -0.4, 0.0, 0.4];

/// How far the words' model and the encoder's count where both speak.
const WORDS_SHARE: f32 = 0.45;
const MEANING_SHARE: f32 = 0.9;

/// Log-odds for what a rule says. They are finite, so that the owner can teach otherwise.
const SURE: f32 = 3.0;
const LIKELY: f32 = 1.5;

/// How people head a post with its kind: "[Bug]", "Feature request:".
static HEADED_BUG: Pattern = Pattern::new(r"^\W*(?:\w+ )?bug(?: report)?[\]:]");
static HEADED_WISH: Pattern =
    Pattern::new(r"^\W*(?:feature(?: request| idea)?|enhancement|suggestion)[\]:]");

pub(super) struct Leaning {
    pub log_odds: Scores,
    /// Why, where a rule and no model decided.
    pub rule: Option<&'static str>,
}

impl Leaning {
    /// Where the message raises an alarm, no rule sets it aside.
    pub fn of(reading: &Reading, context: &Context, has_alarm: bool) -> Self {
        let by_rule = |category, log_odds, rule| Self {
            log_odds: only(class(category), log_odds),
            rule: Some(rule),
        };
        let by_meaning = || context.meaning.map(|(kind, meaning)| Head::of(kind).log_odds(meaning));
        let by_models =
            |log_odds| Self { log_odds: plus(log_odds, MIX_OF_CHANNELS, 1.0), rule: None };
        let mut leaning = match reading.form {
            _ if reading.prose.is_empty() => {
                return by_rule(Category::Noise, LIKELY, "Has no text to judge");
            }
            Form::FollowUp => return by_rule(Category::Noise, SURE, "A bot's note on known work"),
            Form::Routine(rule) if !has_alarm => return by_rule(Category::Noise, SURE, rule),
            _ if !has_alarm && language::is_foreign(&reading.prose) => {
                let is_understood = matches!(context.meaning, Some((EncoderKind::Multilingual, _)));
                let guess = language::category(&reading.prose);
                match by_meaning().filter(|_| is_understood) {
                    Some(log_odds) => by_models(log_odds),
                    None => by_rule(guess, LIKELY / 2.0, "Not in English, so this is a guess"),
                }
            }
            _ => by_models(match (model::log_odds(reading), by_meaning()) {
                (words, Some(meaning)) => {
                    plus(plus([0.0; 4], words, WORDS_SHARE), meaning, MEANING_SHARE)
                }
                (words, None) => words,
            }),
        };
        let is_bug = HEADED_BUG.is_in(&reading.prose);
        let is_wish =
            reading.form == Form::NewTicket { is_wish: true } || HEADED_WISH.is_in(&reading.prose);
        if is_bug || is_wish || matches!(reading.form, Form::NewTicket { .. }) {
            leaning.log_odds[NOISE] -= SURE;
        }
        let own =
            [is_bug.then_some(Category::BugReport), is_wish.then_some(Category::FeatureRequest)];
        for hint in own.into_iter().flatten().chain(context.usual) {
            leaning.log_odds[class(hint)] += LIKELY;
        }
        leaning
    }
}

/// What is answered already was a question.
pub(super) fn class(category: Category) -> usize {
    CATEGORIES.iter().position(|known| *known == category).unwrap_or(2)
}
