//! The owner's saved texts for the reply box.

use rusqlite::Connection;

use crate::error::{Code, Error, Result};
use crate::ledger::Ledger;
use crate::ledger::sql::Queries;
use crate::redact::Redacted;
use crate::view::Snippet;

impl Ledger {
    pub fn snippets(&self) -> Result<Vec<Snippet>> {
        self.read(|db| db.rows("SELECT name, text FROM snippets ORDER BY key", [], snippet))
    }

    pub fn snippet(&self, name: &str) -> Result<Snippet> {
        let sql = "SELECT name, text FROM snippets WHERE key = ?";
        self.read(|db| db.first(sql, [key(name)], snippet))?.ok_or_else(|| unknown(name))
    }

    pub fn save_snippet(
        &self,
        name: &Redacted,
        text: &Redacted,
        replaces: Option<&str>,
    ) -> Result<Snippet> {
        self.write(|db| {
            replaces.map(|old| delete(db, old)).transpose()?;
            let sql = "INSERT OR IGNORE INTO snippets (key, name, text) VALUES (?, ?, ?)
                       RETURNING name, text";
            db.first(sql, (key(name), &**name, &**text), snippet)?.ok_or_else(|| {
                let message = format!("There is a snippet called \"{}\" already.", &**name);
                Error::new(Code::BadRequest, message, "Edit that one, or choose another name.")
            })
        })
    }

    pub fn delete_snippet(&self, name: &str) -> Result<Snippet> {
        self.write(|db| delete(db, name))
    }
}

fn delete(db: &Connection, name: &str) -> Result<Snippet> {
    let sql = "DELETE FROM snippets WHERE key = ? RETURNING name, text";
    db.first(sql, [key(name)], snippet)?.ok_or_else(|| unknown(name))
}

fn key(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

fn snippet(row: &rusqlite::Row) -> rusqlite::Result<Snippet> {
    Ok(Snippet { name: row.get(0)?, text: row.get(1)? })
}

fn unknown(name: &str) -> Error {
    let message = format!("There is no snippet called \"{name}\".");
    Error::new(Code::NotFound, message, "`slack-radar snippets` lists them.")
}
