//! Whose turn it is in a thread, and whether it looks resolved.

mod channel;
mod promise;
mod said;
#[cfg(test)]
mod tests;

pub use self::channel::{is_aside, reads_as_answer};
pub use self::promise::{Promise, promise};
pub use self::said::Said;
use self::said::only_asks;
use super::prose::Quotes;
use crate::item::{Call, Category, Turn};
use crate::message::Reaction;
use crate::mrkdwn::Names;
use crate::time::SlackTs;

/// Whether a reply to a report of an outage says that its author has it too.
pub fn has_it_too(text: &str) -> bool {
    let said = Said::read(text);
    let prose = super::prose::prose(&super::prose::nodes(text, &Names::new()), Quotes::Drop);
    !said.promises && !said.works && (said.agrees || super::priority::sounds_like_outage(&prose))
}

/// One message of a thread.
#[derive(Debug, Clone, Copy)]
pub struct Post<'a> {
    pub ts: SlackTs,
    pub user: &'a str,
    pub is_bot: bool,
    pub by_owner: bool,
    /// It names the owner or one of their groups, or is in a DM with them.
    pub mentions_owner: bool,
    /// Slack's markup.
    pub text: &'a str,
    pub reactions: &'a [Reaction],
    pub deleted: bool,
    /// Where its text has been read beforehand.
    pub said: Option<Said>,
}

impl Post<'_> {
    fn said(&self) -> Said {
        self.said.unwrap_or_else(|| Said::read(self.text))
    }
}

/// Whose answer ends a wait, beside the owner's.
#[derive(Debug, Clone)]
pub enum Team<'a> {
    Anyone,
    Only(Vec<&'a str>),
}

impl Team<'_> {
    fn lists(&self, post: &Post) -> bool {
        post.by_owner || matches!(self, Self::Only(users) if users.contains(&post.user))
    }

    fn can_answer(&self, post: &Post) -> bool {
        matches!(self, Self::Anyone) || self.lists(post)
    }
}

/// Where a thread stands.
#[derive(Debug, Clone, PartialEq)]
pub struct Standing {
    pub turn: Turn,
    /// Since when the asker has waited for the team, if they do, whoever is called besides.
    pub waiting_since: Option<SlackTs>,
    /// How often the asker has called for attention during that wait.
    pub bumps: u32,
    /// Why it is the owner's turn, and the message that made it so.
    pub call: Option<(Call, SlackTs)>,
    pub possibly_resolved: Option<PossiblyResolved>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PossiblyResolved {
    /// A short phrase such as "The asker says that it works now".
    pub reason: String,
    /// The message that shows it.
    pub ts: SlackTs,
}

const CHECK_MARKS: [&str; 7] = [
    "white_check_mark",
    "heavy_check_mark",
    "ballot_box_with_check",
    "done",
    "resolved",
    "solved",
    "merged",
];

/// Reads a thread; `replies` are oldest first.
pub fn standing(top: &Post, replies: &[Post], category: Category, team: &Team) -> Standing {
    let mut thread = Thread::new(top, category, team);
    thread.is_question |=
        category == Category::FeatureRequest && !replies.is_empty() && only_asks(top.text);
    for reply in replies.iter().filter(|reply| !reply.deleted) {
        let said = reply.said();
        thread.note_call(reply, &said);
        thread.note_progress(reply, &said);
    }
    thread.standing()
}

/// Whether a reply is worth bringing a handled item back for. Thanks are not, nor is word that it
/// is fixed, the owner's own reply or a bot's routine note.
pub fn says_something_new(reply: &Post) -> bool {
    if reply.by_owner || reply.deleted {
        return false;
    }
    let said = reply.said();
    calls_owner(reply, &said) || said.still_broken || (!reply.is_bot && is_news(&said))
}

fn is_news(said: &Said) -> bool {
    said.has_substance || said.asks || said.still_broken
}

fn calls_owner(post: &Post, said: &Said) -> bool {
    post.mentions_owner && !post.by_owner && (is_news(said) || !said.acknowledges)
}

/// A thread as far as it has been read.
struct Thread<'a> {
    top: &'a Post<'a>,
    category: Category,
    /// What is open can be settled by an answer, and needs no fix.
    is_question: bool,
    team: &'a Team<'a>,
    waiting_since: Option<SlackTs>,
    bumps: u32,
    /// The last reply that told the asker something, if they have not objected since.
    told: Option<Told>,
    /// What the team's last word was, until the asker speaks again.
    last_answer: Option<Answer>,
    resolved: Option<PossiblyResolved>,
    /// That flag rests on the shape of the conversation, and on nobody's word.
    is_inferred: bool,
    /// A check mark has no time, so it counts unless the thread ends on an open point.
    is_disputed: bool,
    owner_has_posted: bool,
    call: Option<(Call, SlackTs)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Told {
    Something,
    WhatToDo,
}

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    AsksBack,
    Promises,
    Tells,
}

impl<'a> Thread<'a> {
    fn new(top: &'a Post<'a>, category: Category, team: &'a Team<'a>) -> Self {
        let is_call = top.mentions_owner && !top.deleted && calls_owner(top, &top.said());
        Self {
            top,
            category,
            waiting_since: (category != Category::AlreadyAnswered).then_some(top.ts),
            is_question: category == Category::Question,
            team,
            bumps: 0,
            told: None,
            is_inferred: false,
            last_answer: None,
            resolved: None,
            is_disputed: false,
            owner_has_posted: top.by_owner,
            call: is_call.then_some((Call::Mentioned, top.ts)),
        }
    }

    fn is_asker(&self, reply: &Post) -> bool {
        !reply.user.is_empty() && reply.user == self.top.user
    }

    fn note_call(&mut self, reply: &Post, said: &Said) {
        if reply.by_owner {
            (self.owner_has_posted, self.call) = (true, None);
        } else if calls_owner(reply, said) {
            self.call = Some((Call::Mentioned, reply.ts));
        } else if self.owner_has_posted
            && !reply.is_bot
            && !matches!(self.call, Some((Call::Mentioned, _)))
        {
            let is_asker = self.is_asker(reply);
            if is_news(said) || (said.names_fix && !is_asker) {
                self.call = Some((Call::WroteBack, reply.ts));
            } else if is_asker && (said.works || said.satisfied) {
                self.call = None;
            }
        }
    }

    fn note_progress(&mut self, reply: &Post, said: &Said) {
        let is_asker = self.is_asker(reply);
        if reply.is_bot {
            // Only the bot that raised an alert can call it off.
            if is_asker && (said.names_fix || said.works) {
                self.resolve("The bot that reported it says that it is over", reply);
            } else if is_asker && said.still_broken {
                self.reopen(reply);
            }
        } else if is_asker {
            self.note_asker(reply, said);
        } else {
            self.note_other(reply, said);
        }
    }

    fn note_asker(&mut self, reply: &Post, said: &Said) {
        let is_well = said.works || said.names_fix;
        let has_new_trouble = self.is_inferred && said.reports_trouble && !said.thanks;
        if said.asks || said.still_broken || ((said.fails_too || has_new_trouble) && !is_well) {
            // A question after the report was settled is only a question.
            let was_settled = self.resolved.is_some() || said.rules_out || is_well;
            self.is_question |= was_settled && !said.still_broken && !said.reports_trouble;
            let repeats = said.still_broken && self.waiting_since.is_some();
            self.reopen(reply);
            self.bumps += u32::from(said.nudges || repeats);
        } else if is_well {
            self.resolve("The asker says that it works now", reply);
        } else if said.satisfied && self.last_answer != Some(Answer::Promises) {
            self.resolve("The asker has what they need", reply);
        } else if said.nudges && (self.resolved.is_none() || self.is_inferred) {
            self.reopen(reply);
            self.bumps += 1;
        } else if self.last_answer == Some(Answer::AsksBack) {
            // The details that the team asked for, unless they are only promised.
            if said.has_substance && !said.promises {
                self.wait(reply);
            }
        } else if said.thanks && !said.promises && self.last_answer != Some(Answer::Promises) {
            // Thanks for a word on a bug or a wish do not mean that it is gone.
            let is_settled = match self.category {
                _ if self.is_question => self.told.is_some(),
                Category::BugReport => {
                    self.told == Some(Told::WhatToDo) || (self.told.is_some() && said.understands)
                }
                _ => false,
            };
            if is_settled && (self.resolved.is_none() || self.is_inferred) {
                self.resolve("The asker thanked for the answer", reply);
            } else if self.resolved.is_some() {
                self.end_wait();
            }
        }
    }

    fn note_other(&mut self, reply: &Post, said: &Said) {
        let was_answered = self.resolved.is_some() || self.last_answer.is_some();
        let is_listed = self.team.lists(reply);
        if said.still_broken && !is_listed && !said.promises {
            return self.reopen(reply);
        }
        let is_fix = (said.names_fix || said.works) && !said.still_broken;
        // "Same here, but you can…" goes on to answer.
        let only_joins = said.nudges || (said.agrees && !said.explains);
        if !is_fix && !reply.by_owner && !said.promises && only_joins {
            if said.asks && was_answered {
                self.reopen(reply);
            }
            return;
        }
        if !(is_fix || is_news(said) || reply.by_owner) {
            return;
        }

        let is_question = self.is_question;
        let is_final = !said.leaves_open && !said.promises && !said.still_broken;
        if is_fix {
            let reason =
                if said.works { "A reply says that it works now" } else { "A reply names a fix" };
            self.flag(reason, reply);
        } else if is_final && (said.rules_out || (said.explains && is_question)) {
            self.flag("A reply gives a definite answer", reply);
        } else if is_final && is_question && said.informs && self.resolved.is_none() {
            self.flag("A reply answers it, and nothing is left open", reply);
            self.is_inferred = true;
        } else if said.leaves_open || said.still_broken || (said.promises && self.is_inferred) {
            (self.resolved, self.is_inferred) = (None, false);
        }
        if is_final && said.has_substance {
            let is_advice = said.explains || self.told == Some(Told::WhatToDo);
            self.told = Some(if is_advice { Told::WhatToDo } else { Told::Something });
        }

        // An outsider's words may raise the flag, but the asker still waits for the team.
        if self.team.can_answer(reply) {
            self.end_wait();
            self.is_disputed = said.still_broken || (self.is_disputed && said.promises);
            self.last_answer = match (said.asks, said.promises) {
                _ if is_fix => None,
                (true, _) if !(is_final && self.resolved.is_some()) => Some(Answer::AsksBack),
                (_, true) => Some(Answer::Promises),
                _ => Some(Answer::Tells),
            };
        }
    }

    /// A wait that is under way keeps its start.
    fn wait(&mut self, reply: &Post) {
        self.waiting_since.get_or_insert(reply.ts);
        (self.last_answer, self.told) = (None, None);
    }

    fn end_wait(&mut self) {
        (self.waiting_since, self.bumps) = (None, 0);
    }

    fn reopen(&mut self, reply: &Post) {
        self.wait(reply);
        (self.resolved, self.is_inferred, self.is_disputed) = (None, false, true);
    }

    fn flag(&mut self, reason: &str, reply: &Post) {
        self.resolved = Some(PossiblyResolved { reason: reason.into(), ts: reply.ts });
        (self.is_inferred, self.is_disputed) = (false, false);
    }

    /// On the word of whoever asked.
    fn resolve(&mut self, reason: &str, reply: &Post) {
        self.flag(reason, reply);
        self.end_wait();
        self.last_answer = None;
    }

    fn standing(self) -> Standing {
        let top = self.top;
        let flag = |reason: &str| PossiblyResolved { reason: reason.into(), ts: top.ts };
        let is_checked = top.reactions.iter().any(|mark| CHECK_MARKS.contains(&mark.name.as_str()));
        let on_top = (top.deleted.then(|| flag("The message was deleted")))
            .or_else(|| (is_checked && !self.is_disputed).then(|| flag("It has a check mark")));
        let is_request = self.category != Category::Noise;
        let can_wait = is_request
            && on_top.is_none()
            && !self.team.lists(top)
            && self.category != Category::FeatureRequest;
        let possibly_resolved = self.resolved.or(on_top).filter(|_| is_request);

        let is_open = possibly_resolved.is_none() && is_request;
        let waiting_since = self.waiting_since.filter(|_| can_wait);
        let turn = match self.last_answer.filter(|_| is_open) {
            _ if self.call.is_some() => Turn::Owner,
            _ if waiting_since.is_some() => Turn::Team,
            Some(Answer::Promises) => Turn::Team,
            Some(Answer::AsksBack) => Turn::Asker,
            Some(Answer::Tells) | None => Turn::Nobody,
        };
        let bumps = waiting_since.map_or(0, |_| self.bumps);
        Standing { turn, waiting_since, bumps, call: self.call, possibly_resolved }
    }
}
