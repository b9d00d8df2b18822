//! The baseline: an export's messages in one SQLite table with a full-text index, and no more.

use std::fs;
use std::path::Path;

use anyhow::Result;
use rusqlite::Connection;
use serde::Deserialize;

#[derive(Deserialize)]
struct Message {
    ts: String,
    thread_ts: Option<String>,
    user: Option<String>,
    text: String,
}

/// In one transaction, which is SQLite's fastest way.
pub fn import(export: &Path, database: &Path) -> Result<()> {
    let mut db = Connection::open(database)?;
    db.execute_batch(
        "PRAGMA journal_mode = WAL;
         CREATE TABLE messages (channel TEXT, ts TEXT, thread_ts TEXT, user TEXT, text TEXT);
         CREATE VIRTUAL TABLE search USING fts5 (
             text, content = messages, tokenize = 'porter unicode61 remove_diacritics 2')",
    )?;
    let all = db.transaction()?;
    let mut store = all.prepare("INSERT INTO messages VALUES (?, ?, ?, ?, ?)")?;
    let mut index = all.prepare("INSERT INTO search (rowid, text) VALUES (?, ?)")?;
    for channel in fs::read_dir(export)?.flatten().filter(|entry| entry.path().is_dir()) {
        let name = channel.file_name();
        for day in fs::read_dir(channel.path())? {
            for it in serde_json::from_slice::<Vec<Message>>(&fs::read(day?.path())?)? {
                let id = store.insert((name.to_str(), it.ts, it.thread_ts, it.user, &it.text))?;
                index.execute((id, it.text))?;
            }
        }
    }
    drop((store, index));
    Ok(all.commit()?)
}

/// The last messages in `order` that have all of the words.
pub fn search(db: &Connection, words: &str, order: &str, limit: u32) -> Result<Vec<String>> {
    let mut query = db.prepare_cached(&format!(
        "SELECT m.text FROM search JOIN messages m ON m.rowid = search.rowid
         WHERE search MATCH ? ORDER BY {order} DESC LIMIT ?"
    ))?;
    Ok(query.query_map((words, limit), |row| row.get(0))?.collect::<Result<_, _>>()?)
}
