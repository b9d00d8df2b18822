//! What a shared session takes from its thread. Each reply counts once, in the order of the thread.

use rusqlite::Connection;

use super::shares::{self, FROM_THREAD};
use super::{end, holding, log, posts};
use crate::error::{Code, Result};
use crate::ledger::sessions::{cards, entries, states};
use crate::ledger::sql::{Json, Queries};
use crate::ledger::thread::{Presence, Stored, Thread};
use crate::ledger::{Ledger, sends};
use crate::message::Reaction;
use crate::mrkdwn;
use crate::session::{Answer, Asks, Said};
use crate::share::{self, Command};
use crate::time::{SlackTs, Time};
use crate::view::Share;

/// SQL for the posts `p` of the grant `?1` whose cards are open.
const OPEN_CARDS: &str =
    "posts p JOIN entries e ON e.id = p.entry WHERE p.grant_id = ?1 AND p.is_card AND e.is_open";

struct Hearing<'a> {
    db: &'a Connection,
    grant: i64,
    share: &'a Share,
    item: i64,
    thread: &'a Thread,
    now: Time,
}

impl Ledger {
    /// Up to the newest message of a whole read. An event alone may have overtaken a `/lock`.
    pub fn hear_thread(&self, grant: i64, until: SlackTs, now: Time) -> Result<()> {
        self.write(|db| {
            let Some(share) = holding(db, grant, now)?.and_then(|it| it.share) else {
                return Ok(());
            };
            let sql = "SELECT item_id, heard_until FROM shares WHERE grant_id = ?";
            let (item, heard): (i64, SlackTs) = db.query_row(sql, [grant], |row| row.try_into())?;
            let thread = Thread::load(db, item)?;
            if thread.top.presence != Presence::Present {
                // Slack would put a reply to it in the channel.
                return end(db, grant, "Its thread was deleted.", now);
            }
            let hearing = Hearing { db, grant, share: &share, item, thread: &thread, now };
            for reply in thread.replies.iter().filter(|it| heard < it.ts && it.ts <= until) {
                match hearing.hear(reply) {
                    Err(error) if error.code == Code::NotAllowed => {
                        return end(db, grant, &error.message, now);
                    }
                    other => other?,
                }
            }
            db.change(
                "UPDATE shares SET heard_until = ?2 WHERE grant_id = ?1 AND heard_until < ?2",
                (grant, until),
            )
            .map(drop)
        })
    }

    /// Answers the cards that the owner has reacted to. The app itself never reacts to one.
    pub fn hear_reactions(&self, grant: i64, now: Time) -> Result<()> {
        if self.read(|db| answers(db, grant, now))?.is_empty() {
            return Ok(());
        }
        self.write(|db| {
            answers(db, grant, now)?
                .iter()
                .try_for_each(|(card, answer)| settle(db, grant, *card, answer, now))
        })
    }
}

fn answers(db: &Connection, grant: i64, now: Time) -> Result<Vec<(i64, Answer)>> {
    let sql = format!(
        "SELECT p.entry, (SELECT reactions FROM messages WHERE item_id = p.item_id AND ts = p.ts) FROM {OPEN_CARDS}"
    );
    let open: Vec<(i64, Json<Option<Vec<Reaction>>>)> =
        db.rows(&sql, [grant], |row| row.try_into())?;
    let mut answers = Vec::new();
    if open.is_empty() || holding(db, grant, now)?.is_none() {
        return Ok(answers);
    }
    let owner = owner_of(db, grant)?.unwrap_or_default();
    for (card, Json(reactions)) in open {
        let answer = share::answer_of_reactions(
            &cards::card(db, card)?.1.asks,
            &reactions.unwrap_or_default(),
            &owner,
        );
        answers.extend(answer.map(|answer| (card, answer)));
    }
    Ok(answers)
}

fn settle(db: &Connection, grant: i64, card: i64, answer: &Answer, now: Time) -> Result<()> {
    cards::answer(db, card, answer)?;
    let did = if matches!(answer, Answer::Deny { .. }) { "denied" } else { "answered" };
    log(db, &format!("You {did} card {card} in the thread of grant {grant}."), false, now)
}

fn owner_of(db: &Connection, grant: i64) -> Result<Option<String>> {
    db.value("SELECT max(user_id) FROM connections c JOIN grants g ON g.connection = c.name WHERE g.id = ?", [grant])
}

impl Hearing<'_> {
    fn hear(&self, reply: &Stored) -> Result<()> {
        let &Self { db, grant, share, item, thread, now } = self;
        let is_closing: bool =
            db.value("SELECT is_closing FROM shares WHERE grant_id = ?", [grant])?;
        let is_owners = owner_of(db, grant)?.as_ref() == Some(&reply.user);
        // Both post under the owner's name, and a model may have written either.
        let is_the_apps = is_owners
            && (sends::may_have_made(db, item, reply.ts, &reply.text)?
                || posts::may_have_made(db, item, reply.ts, &reply.text)?);
        let (addressee, markup) = share::addressee(&reply.text);
        if is_closing
            || reply.is_bot
            || reply.user.is_empty()
            || is_the_apps
            || addressee.is_some_and(|it| it != share.emoji)
        {
            return Ok(());
        }
        let mut access = shares::access_of(db, grant)?;
        let (sessions, name) = (shares::in_thread(db, item)?, thread.author(reply));
        let may_steer = is_owners || access.lets_steer(&reply.user);
        let is_meant = addressee.is_some() || sessions == [grant];
        match Command::parse(markup) {
            None if is_owners && is_meant => self.tell(reply, markup)?,
            None if (may_steer && is_meant) || access.observe => {
                let (name, text) = (name.into(), mrkdwn::plain(markup, &thread.names));
                self.add(reply, &Said::Colleague { name, text, steers: may_steer && is_meant })?;
            }
            Some(Command::Stop)
                if db.value(
                    "SELECT state IN ('queued', 'working') FROM sessions WHERE id = ?",
                    [share.session],
                )? =>
            {
                shares::note(db, share.session, &format!("{name} wrote stop in the thread."), now)?;
                states::stop(db, share.session, now)?;
            }
            Some(Command::Resume) if may_steer => {
                states::resume(db, share.session, is_owners, now)?
            }
            Some(Command::Help) if is_meant || sessions.first() == Some(&grant) => {
                self.help(reply)?
            }
            Some(_) if !is_owners => {}
            Some(Command::Unclear) => self.help(reply)?,
            Some(Command::Quit) => {
                states::stop(db, share.session, now)?;
                db.change("UPDATE shares SET is_closing = 1 WHERE grant_id = ?", [grant])?;
            }
            Some(Command::Open(people)) => access.open_to(&people),
            Some(Command::Lock(people)) => access.lock_out(&people),
            Some(Command::Observe(people)) => access.observe(&people),
            Some(Command::StopObserving) => access.observe = false,
            _ => {}
        }
        shares::set_access(db, grant, share.session, &access, now)
    }

    /// The owner's words answer a question that stands above them, and otherwise go to the agent.
    fn tell(&self, reply: &Stored, markup: &str) -> Result<()> {
        let sql = format!("SELECT p.entry FROM {OPEN_CARDS} AND p.ts < ?2");
        for card in self.db.column(&sql, (self.grant, reply.ts))? {
            if let Asks::Questions { questions } = cards::card(self.db, card)?.1.asks
                && let Some(answer) =
                    share::answer_in_words(&questions, markup).filter(|_| !markup.is_empty())
            {
                return settle(self.db, self.grant, card, &answer, self.now);
            }
        }
        self.add(reply, &Said::Owner { text: mrkdwn::plain(markup, &self.thread.names) })
    }

    fn add(&self, reply: &Stored, said: &Said) -> Result<()> {
        let &Self { db, share, now, .. } = self;
        match said {
            Said::Owner { text } | Said::Colleague { text, .. } if text.trim().is_empty() => {
                return Ok(());
            }
            Said::Colleague { steers: false, .. } => {}
            _ => states::queue(db, share.session, matches!(said, Said::Owner { .. }), now)?,
        }
        entries::add(
            db,
            share.session,
            Some(&format!("{FROM_THREAD} {} {} {}", self.item, reply.ts, reply.user)),
            said,
            now,
        )
        .map(drop)
    }

    fn help(&self, reply: &Stored) -> Result<()> {
        self.db
            .change("UPDATE shares SET help_asked = ?2 WHERE grant_id = ?1", (self.grant, reply.ts))
            .map(drop)
    }
}
