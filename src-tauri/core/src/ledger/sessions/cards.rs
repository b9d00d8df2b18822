//! What a session asks the owner, and the answers.

use rusqlite::Connection;

use super::{entries, load, states};
use crate::error::{Code, Error, Result};
use crate::ledger::Ledger;
use crate::ledger::sql::{Json, Queries, json};
use crate::session::{Answer, Asks, Card, CardState, Mode, Said};
use crate::time::Time;

impl Ledger {
    /// Gives its entry, or none if the session has been stopped.
    pub fn open_card(&self, session: i64, asks: Asks, now: Time) -> Result<Option<i64>> {
        let said = Said::Card { card: Card { asks, state: CardState::Open, outcome: None } };
        self.write(|db| {
            let add = || entries::add(db, session, None, &said, now);
            states::is_working(db, session)?.then(add).transpose()
        })
    }

    /// With the owner's answer, if there was one.
    pub fn card_state(&self, entry: i64) -> Result<(CardState, Option<Answer>)> {
        self.read(|db| {
            let answer = |row: &rusqlite::Row| json(row, "answer");
            let answer = db.first("SELECT answer FROM entries WHERE id = ?", [entry], answer)?;
            Ok((card(db, entry)?.1.state, answer.flatten()))
        })
    }

    /// Only the first answer counts.
    pub fn answer_card(&self, entry: i64, answer: &Answer) -> Result<()> {
        self.write(|db| self::answer(db, entry, answer))
    }

    /// As expired or cancelled, unless it has just been answered.
    pub fn close_card(&self, entry: i64, state: CardState) -> Result<()> {
        self.write(|db| match card(db, entry)? {
            (session, card) if card.state == CardState::Open => {
                entries::rewrite(db, session, entry, &Said::Card { card: Card { state, ..card } })
            }
            _ => Ok(()),
        })
    }

    /// The open cards that no notice has told of: each session's id and title, the entry, the card.
    pub fn claim_card_notices(&self) -> Result<Vec<(i64, String, i64, Card)>> {
        const NEW: &str = "is_pending AND kind = 'card'";
        if !self.read(|db| {
            db.value::<bool>(&format!("SELECT EXISTS (SELECT 1 FROM entries WHERE {NEW})"), [])
        })? {
            return Ok(Vec::new());
        }
        self.write(|db| {
            let claim = format!("UPDATE entries SET is_pending = 0 WHERE {NEW} RETURNING id");
            let describe = |entry| {
                let (session, card) = card(db, entry)?;
                let title = db.value("SELECT title FROM sessions WHERE id = ?", [session])?;
                Ok((session, title, entry, card))
            };
            db.column(&claim, [])?.into_iter().map(describe).collect()
        })
    }
}

pub(in crate::ledger) fn answer(db: &Connection, entry: i64, answer: &Answer) -> Result<()> {
    let (session, mut card) = card(db, entry)?;
    if card.state != CardState::Open {
        let cause = format!("This card is {} already.", card.state);
        return Err(Error::new(Code::Stale, cause, "Write to the session instead."));
    }
    (card.state, card.outcome) = card.asks.outcome_of(answer)?;
    match (&card.asks, answer) {
        (Asks::Permission { risk, .. }, Answer::Allow { remember_hosts: true, .. }) => {
            let hosts = Json([&load(db, session)?.hosts[..], &risk.hosts].concat());
            db.change("UPDATE sessions SET hosts = ?2 WHERE id = ?1", (session, hosts))?;
        }
        (Asks::Plan { .. }, Answer::Allow { mode, .. }) => {
            let chosen = mode.filter(|mode| *mode != Mode::Plan);
            let sql = "UPDATE sessions SET by_owner = 1,
                                   mode = coalesce(?2, nullif(mode, 'plan'), 'ask') WHERE id = ?1";
            db.change(sql, (session, chosen))?;
        }
        _ => {}
    }
    db.change("UPDATE entries SET answer = ?2 WHERE id = ?1", (entry, entries::stored(answer)))?;
    entries::rewrite(db, session, entry, &Said::Card { card })
}

pub(in crate::ledger) fn card(db: &Connection, entry: i64) -> Result<(i64, Card)> {
    let sql =
        "SELECT session_id, said -> 'card' AS card FROM entries WHERE id = ? AND kind = 'card'";
    db.first(sql, [entry], |row| Ok((row.get(0)?, json(row, "card")?)))?.ok_or_else(|| {
        let hint = "`slack-radar session show` gives a session's cards.";
        Error::new(Code::NotFound, format!("There is no card {entry}."), hint)
    })
}
