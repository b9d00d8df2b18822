//! What a whole watch makes of one message.

use super::matchers::Fit;
use super::{Matcher, Place, Said, Watch};
use crate::error::Result;
use crate::key::ChannelId;
use crate::meaning::Meaning;
use crate::view::Judgement;

/// The reason of a hit in a channel that matches everything.
const WHOLE_CHANNEL: &str = "channel";

/// What is known of a message beside its words.
#[derive(Clone, Default)]
pub struct Hints {
    pub meaning: Option<Meaning>,
    /// The model's, by question.
    pub answers: Vec<(usize, bool)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ruling<'a> {
    /// It takes an unsure matcher for one that does not match.
    pub outcome: Judgement,
    pub matcher: Option<&'a str>,
    /// The question whose answer could change it.
    pub doubt: Option<usize>,
}

impl Ruling<'_> {
    pub fn reason(&self) -> String {
        let matcher = self.matcher.unwrap_or_default();
        match self.outcome {
            Judgement::Hit if matcher == WHOLE_CHANNEL => "Its channel matches everything".into(),
            Judgement::Hit => format!("Matches {matcher}"),
            Judgement::Excluded => format!("Excluded by {matcher}"),
            Judgement::OtherUser => "Not by a listed person".into(),
            Judgement::Unsure => format!("{matcher} is unsure"),
            Judgement::NoMatch => "No matcher matches".into(),
        }
    }
}

impl Watch {
    pub fn place_of(&self, channel: &ChannelId) -> Option<&Place> {
        self.places.iter().find(|place| place.channels.contains(channel))
    }

    pub fn judge(&self, said: &Said, hints: &Hints) -> Result<Ruling<'_>> {
        let ruling = |outcome, matcher, doubt| Ok(Ruling { outcome, matcher, doubt });
        let place = self.place_of(&said.key.channel);
        let people = place.map_or(&[][..], |place| &place.people);
        if !people.is_empty() && !people.iter().any(|person| person.id == said.user) {
            return ruling(Judgement::OtherUser, None, None);
        }
        let all = || self.global.iter().chain(place.into_iter().flat_map(|place| &place.matchers));
        // The first that matches, or else the first that is unsure.
        let first = |is_exclude: bool| -> Result<Option<(&Matcher, Option<usize>)>> {
            let mut unsure = None;
            for matcher in all().filter(|matcher| matcher.is_exclude == is_exclude) {
                match matcher.test.fit(&said.text, &self.questions, hints)? {
                    Fit::Yes => return Ok(Some((matcher, None))),
                    Fit::Unsure(question) => unsure = unsure.or(Some((matcher, Some(question)))),
                    Fit::No => {}
                }
            }
            Ok(unsure)
        };
        let doubt = match first(true)? {
            Some((exclude, None)) => return ruling(Judgement::Excluded, Some(&exclude.id), None),
            other => other.and_then(|(_, doubt)| doubt),
        };
        match first(false)? {
            Some((matcher, None)) => ruling(Judgement::Hit, Some(&matcher.id), doubt),
            Some((matcher, question)) => ruling(Judgement::Unsure, Some(&matcher.id), question),
            None if place.is_some() && all().all(|matcher| matcher.is_exclude) => {
                ruling(Judgement::Hit, Some(WHOLE_CHANNEL), doubt)
            }
            None => ruling(Judgement::NoMatch, None, None),
        }
    }
}
