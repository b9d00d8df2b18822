//! `status` and `doctor`.

use std::path::PathBuf;

use radar_core::api::{BundleRequest, Check, Overview, State, WorkspaceRequest};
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
    bundle: Option<String>,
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
    bundle: Option<PathBuf>,
    out: Output,
    stop: &CancellationToken,
) -> Result<Exit> {
    let note = match key {
        KeySource::Keychain => {
            "Waiting for Slack or the keychain. Answer its prompt, if it has one."
        }
        KeySource::Passphrase(_) => "Waiting for Slack.",
    };
    let checking = async move {
        let checks =
            noting_delay(out, note, Radar::doctor(home.clone(), key.clone(), request)).await;
        let Some(path) = bundle else { return Ok((checks, None)) };
        let request = BundleRequest { path, overwrite: false };
        let saved = Radar::write_bundle(home, key, &checks, request).await?;
        Ok((checks, Some(saved.path)))
    };
    let (checks, bundle) = until(stop, "Run it again.", checking).await?;
    let failed = checks.iter().filter(|check| !check.ok);
    let exit = failed.map(|check| check.code.map_or(Exit::Failed, Exit::of_finding)).max();
    let findings = Findings { ok: exit.is_none(), checks, bundle };
    out.result(&findings, |Findings { checks, bundle, .. }| {
        let saved = bundle.as_ref().map(|path| format!("\n\nThe support bundle is in {path}."));
        view::checks(checks) + &saved.unwrap_or_default()
    })?;
    Ok(exit.unwrap_or(Exit::Done))
}
