//! The support bundle. It is put together from numbers, switches and the app's own words: nothing
//! that a person typed or named goes in, so there is nothing to take out.

use std::io::Write;

use serde_json::{Map, Value, json};

use super::*;
use crate::data::NewFile;
use crate::error::Error;
use crate::settings::{Setting, Settings};
use crate::{ledger, logging};

const LOG_LINES: usize = 500;
/// Settings whose value is always one of our own words.
const CHOICES: &[&str] = &[
    "crew_runtime",
    "digest_destination",
    "encoder_model",
    "fix_ticket",
    "model_provider",
    "model_tools",
    "notify",
    "session_agent",
    "session_mode",
    "unattended_level",
    "unattended_network",
];

impl Radar {
    /// Runs `doctor`'s checks, and writes them with what else helps to find a fault.
    pub async fn support_bundle(&self, request: BundleRequest) -> Result<Saved> {
        let to = NewFile::new(&self.engine.home, &request.path, request.overwrite)?;
        let checks = self.checks(WorkspaceRequest::default()).await;
        write(&self.engine.home, Some(&self.engine), &checks, to).await
    }

    /// The same with checks that have been run, also where the ledger does not open.
    pub async fn write_bundle(
        home: Home,
        key: KeySource,
        checks: &[Check],
        request: BundleRequest,
    ) -> Result<Saved> {
        let to = NewFile::new(&home, &request.path, request.overwrite)?;
        // Opening a damaged ledger again would set it aside, after the checks said that it is not.
        let opens = checks.iter().all(|it| it.code != Some(crate::Code::LedgerDamaged));
        let radar = opens.then(|| Self::open(home.clone(), key).ok()).flatten();
        write(&home, radar.as_ref().map(|radar| &*radar.engine), checks, to).await
    }
}

async fn write(
    home: &Home,
    engine: Option<&Engine>,
    checks: &[Check],
    mut to: NewFile,
) -> Result<Saved> {
    let check = |it: &Check| json!({"part": it.part, "ok": it.ok, "code": it.code});
    let bytes = |name: &str| home.join(name).metadata().ok().map(|file| file.len());
    let files = ["ledger.db", "ledger.db-wal", "settings.vault"];
    let mut bundle = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "system": [std::env::consts::OS, std::env::consts::ARCH],
        "sqlite": rusqlite::version(),
        "format": ledger::FORMAT,
        "made_at": crate::time::Time::now(),
        "checks": checks.iter().map(check).collect::<Value>(),
        "bytes": files.iter().map(|name| (*name, bytes(name))).collect::<Value>(),
        "log": logging::last_lines(home, LOG_LINES),
    });
    if let Some(engine) = engine {
        let shown = engine.keeper.shown().await;
        bundle["rows"] = json!(engine.ledger.run(Ledger::census).await.ok());
        bundle["status"] = json!(engine.overview(&shown, None).await.ok().map(status));
        bundle["settings"] = json!(shown.are_the_owners.then(|| settings(&shown.settings)));
    }
    writeln!(to.partial, "{bundle:#}").map_err(|error| to.failed(&error))?;
    to.finish(0)
}

fn status(overview: Overview) -> Value {
    let code = |problem: &Option<Error>| problem.as_ref().map(|it| it.code);
    let workspace = |it: &ConnectionStatus| {
        json!({
            "source": it.source,
            "state": it.state,
            "problem": code(&it.problem),
            "mentions_problem": code(&it.mentions_problem),
            "behind_since": it.behind_since,
            "missing_scopes": it.missing_scopes.len(),
            "lacks": it.capabilities.as_ref().map(|can| can.lacks.keys().collect::<Vec<_>>()),
        })
    };
    let channel = |it: &Coverage| {
        json!({
            "items": it.items,
            "complete_until": it.complete_until,
            "gaps": it.gaps.len(),
            "threads_behind": it.threads_behind,
            "problem": code(&it.problem),
        })
    };
    json!({
        "state": overview.state,
        "complete": overview.complete,
        "last_poll_at": overview.last_poll_at,
        "workspaces": overview.connections.iter().map(workspace).collect::<Value>(),
        "watched": overview.coverage.iter().filter(|it| it.watched).map(channel).collect::<Value>(),
        "crew": {"state": overview.agents.state, "problem": code(&overview.agents.problem)},
    })
}

/// Those that are not at their default. Of text and lists it says only that they are set.
fn settings(settings: &Settings) -> Map<String, Value> {
    let told = |Setting { key, value, .. }| {
        let is_plain = value.is_boolean() || value.is_number() || CHOICES.contains(&&*key);
        (key, if is_plain { value } else { "set".into() })
    };
    settings.list().into_iter().filter(|it| it.value != it.default).map(told).collect()
}
