//! What is wrong, and how to mend it.

use super::setup::peek;
use super::*;
use crate::error::{Code, Error};
use crate::phrase::in_workspace;
use crate::settings::{Connection, RuntimeKind, Settings};
use crate::{github, llm, poll};

impl Radar {
    /// Checks the files, the vault, the source, each channel and the crew. Works where `open` fails.
    pub async fn doctor(home: Home, key: KeySource, request: WorkspaceRequest) -> Vec<Check> {
        let folder = home.path().display().to_string();
        let radar = match Self::open(home, key) {
            Ok(radar) => radar,
            Err(error) => return vec![check("Ledger", Err(error))],
        };
        let sound = radar.engine.ledger.run(Ledger::check).await;
        let mut checks = vec![check("Ledger", sound.map(|()| format!("Sound, in {folder}.")))];
        if let Err(error) = radar.check_slack(request, &mut checks).await {
            checks.push(check("Slack", Err(error)));
        }
        checks.extend(radar.check_encoder().await);
        if let Err(error) = radar.check_crew(&mut checks).await {
            checks.push(check("Crew", Err(error)));
        }
        radar.close().await;
        checks
    }

    async fn check_slack(&self, request: WorkspaceRequest, checks: &mut Vec<Check>) -> Result<()> {
        let keeper = &self.engine.keeper;
        let vault = keeper.retry().await.and(keeper.settings().await);
        checks.push(check("Settings", vault.clone().map(|_| "They can be read and saved.".into())));
        let Ok(settings) = vault else { return Ok(()) };

        for connection in self.engine.connections(&settings, request.workspace.as_deref()).await? {
            let mut own = Vec::new();
            if let Err(error) = self.check_workspace(&settings, &connection, &mut own).await {
                own.push(check("Slack", Err(error)));
            }
            let named = |it: Check| Check { name: in_workspace(&connection.name, &it.name), ..it };
            checks.extend(own.into_iter().map(named));
        }
        let engine = match (settings.paused, self.engine_is_running()?) {
            (true, _) => "Paused; `slack-radar config set paused no` resumes it.",
            (false, true) => "Running.",
            (false, false) => "Not running; open the app, or use `slack-radar run`.",
        };
        checks.push(check("Polling", Ok(engine.into())));
        Ok(())
    }

    /// Only where one is there to be used.
    async fn check_encoder(&self) -> Option<Check> {
        let triage = self.engine.keeper.shown().await.settings.triage;
        let loaded = self.engine.try_encoder(&triage).await.transpose()?;
        Some(check("Encoder", loaded.map(|kind| format!("The {kind} one loads."))))
    }

    /// Only what is set up, and with no model call.
    async fn check_crew(&self, checks: &mut Vec<Check>) -> Result<()> {
        let crew = self.engine.keeper.shown().await.settings.crew;
        if crew.runtime == RuntimeKind::None {
            return Ok(());
        }
        let places: Vec<_> = llm::destinations(&crew).into_iter().map(|it| it.text).collect();
        let runtime = llm::runtime(&crew, self.engine.home.path()).map(|_| {
            let places = places.join(", or else to ");
            format!("Slack's text goes to {places}. `slack-radar crew test` tries the model.")
        });
        checks.push(check("Runtime", runtime));
        if crew.runtime == RuntimeKind::Claude {
            checks.push(check("Claude Code", program(llm::claude::inspect(&crew).await)));
        }
        if !crew.repositories.is_empty() || crew.gh_command.is_some() {
            checks.push(check("gh", program(github::inspect(&crew).await)));
        }
        let CrewStatus { line, problem, .. } = self.overview().await?.agents;
        checks.push(check("Crew", problem.map_or(Ok(format!("{line}.")), Err)));
        Ok(())
    }

    async fn check_workspace(
        &self,
        settings: &Settings,
        connection: &Connection,
        checks: &mut Vec<Check>,
    ) -> Result<()> {
        let workspace = Some(connection.name.clone());
        let status = self.check_connection(WorkspaceRequest { workspace }).await?;
        let workspace = status.workspace_name.as_deref().unwrap_or("Slack");
        checks.push(check(
            "Slack",
            Ok(format!("{workspace} answers through the {} source.", status.source)),
        ));
        if let Some(can) = &status.capabilities {
            let reasons: std::collections::BTreeSet<_> =
                can.lacks.values().chain(&can.warnings).collect();
            checks.extend(reasons.into_iter().map(|why| check("Limit", Ok(why.clone()))));
        }
        checks.push(check("Owner", owner(&status)));
        if !status.missing_scopes.is_empty() {
            let message = format!("The token lacks {}.", status.missing_scopes.join(", "));
            let hint = "Add them on the Slack app's OAuth & Permissions page, and reinstall it.";
            checks.push(check("Scopes", Err(Error::new(Code::NotAllowed, message, hint))));
        }
        if connection.channels.is_empty() {
            let hint =
                "Run `slack-radar channels`, then `slack-radar config set channels '#name'`.";
            checks
                .push(check("Channels", Err(Error::new(Code::NotSetUp, "None is watched.", hint))));
        }

        let source = self.engine.source(connection).await?;
        let (Engine { ledger, clock, .. }, slack) = (&*self.engine, &*source.read);
        let cycle = poll::Cycle { ledger, slack, settings, connection, clock, doing: &drop };
        let (channels, failures) =
            cycle.resolve_watchlist(cycle.identify().await?.state.workspace).await?;
        for Failure { channel, error, .. } in failures {
            checks.push(check(&channel.unwrap_or_default(), Err(error)));
        }
        for channel in channels {
            let read = poll::one_call(peek(slack, channel.id, clock.now()).await)?;
            checks.push(check(&channel.label, read.map(|()| "It can be read.".into())));
        }
        Ok(())
    }
}

fn program(found: Program) -> Result<String> {
    let facts = [("Version", found.version), ("at", found.path), ("with", found.credential)];
    let facts = facts.into_iter().filter_map(|(word, fact)| Some(format!("{word} {}", fact?)));
    found.problem.map_or(Ok(facts.collect::<Vec<_>>().join(", ") + "."), Err)
}

fn owner(status: &ConnectionStatus) -> Result<String> {
    let owner = status.user_name.as_ref().or(status.user_id.as_ref()).ok_or_else(|| {
        Error::new(
            Code::NotSetUp,
            "The source cannot tell who you are, so mentions of you go unseen.",
            "Set `slack_user_id` to your member id, from your Slack profile's menu.",
        )
    })?;
    Ok(format!("You are {owner}."))
}

fn check(name: &str, finding: Result<String>) -> Check {
    let name = name.into();
    match finding {
        Ok(message) => Check { name, ok: true, message, code: None, hint: None },
        Err(Error { code, message, hint, .. }) => {
            Check { name, ok: false, message, code: Some(code), hint: Some(hint) }
        }
    }
}
