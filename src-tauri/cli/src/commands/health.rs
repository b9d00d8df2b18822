//! `status` and `doctor`.

use radar_core::api::{Check, Overview, State, WorkspaceRequest};
use radar_core::home::Home;
use radar_core::vault::KeySource;
use radar_core::{Radar, Result};
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::{Cli, noting_delay, until};
use crate::output::Output;
use crate::{Exit, view};

#[derive(Serialize)]
struct Status {
    #[serde(flatten)]
    overview: Overview,
    engine_running: bool,
}

#[derive(Serialize)]
struct Findings {
    ok: bool,
    checks: Vec<Check>,
}

impl Cli {
    pub(super) async fn status(&self) -> Result<Exit> {
        let overview = self.overview().await?;
        let status = Status { overview, engine_running: self.radar.engine_is_running()? };
        self.out.result(&status, |status| view::status(&status.overview, status.engine_running))?;
        Ok(if status.overview.state == State::SignedOut { Exit::SignIn } else { Exit::Done })
    }
}

pub(super) async fn doctor(
    home: Home,
    key: KeySource,
    request: WorkspaceRequest,
    out: Output,
    stop: &CancellationToken,
) -> Result<Exit> {
    let note = match key {
        KeySource::Keychain => {
            "Waiting for Slack or the keychain. Answer its prompt, if it has one."
        }
        KeySource::Passphrase(_) => "Waiting for Slack.",
    };
    let checking =
        async move { Ok(noting_delay(out, note, Radar::doctor(home, key, request)).await) };
    let checks = until(stop, "Run it again.", checking).await?;
    let failed = checks.iter().filter(|check| !check.ok);
    let exit = failed.map(|check| check.code.map_or(Exit::Failed, Exit::of_finding)).max();
    let findings = Findings { ok: exit.is_none(), checks };
    out.result(&findings, |findings| view::checks(&findings.checks))?;
    Ok(exit.unwrap_or(Exit::Done))
}
