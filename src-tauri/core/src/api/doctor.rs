//! What is wrong, and how to mend it.

use std::io::Write;

use super::setup::peek;
use super::*;
use crate::engine::Keeper;
use crate::error::{Code, Error};
use crate::git::Git;
use crate::github::GitHub;
use crate::home::disk_error;
use crate::phrase::in_workspace;
use crate::session::CoderKind;
use crate::settings::{Connection, RuntimeKind, Settings};
use crate::vault::Vault;
use crate::{coder, github, llm, poll};

/// About what one poll writes.
const TRIAL_BYTES: usize = 256 << 10;

impl Radar {
    /// Finds each fault in `docs/troubleshooting.md`. It works where `open` fails.
    pub async fn doctor(home: Home, key: KeySource, request: WorkspaceRequest) -> Vec<Check> {
        match Self::open(home.clone(), key.clone()) {
            Ok(radar) => {
                let checks = radar.checks(request).await;
                radar.close().await;
                checks
            }
            Err(error) => {
                let keeper = Keeper::new(Vault::new(home.clone(), key), false, Default::default());
                vec![check("Ledger", Err(error)), check_disk(&home), check_vault(&keeper).await.0]
            }
        }
    }

    pub(super) async fn checks(&self, request: WorkspaceRequest) -> Vec<Check> {
        let Engine { ledger, home, keeper, .. } = &*self.engine;
        let sound = ledger.run(Ledger::check).await.and_then(|()| match ledger.fault() {
            Some(fault) => Err(fault),
            None => Ok(format!("Sound, in {}.", home.path().display())),
        });
        let (vault, settings) = check_vault(keeper).await;
        let mut checks = vec![check("Ledger", sound), check_disk(home), vault];
        // The others would only fail for the same cause.
        let Some(settings) = settings.filter(|_| checks[0].code != Some(Code::LedgerDamaged))
        else {
            return checks;
        };
        if let Err(error) = self.check_slack(&settings, request, &mut checks).await {
            checks.push(check("Slack", Err(error)));
        }
        let encoder = self.engine.try_encoder(&settings.triage).await.transpose();
        checks.extend(
            encoder.map(|it| check("Encoder", it.map(|it| format!("The {it} one loads.")))),
        );
        if settings.crew.runtime != RuntimeKind::None {
            checks.extend(self.check_crew(&settings).await);
        }
        checks.extend(check_programs(&settings).await);
        checks
    }

    async fn check_slack(
        &self,
        settings: &Settings,
        request: WorkspaceRequest,
        checks: &mut Vec<Check>,
    ) -> Result<()> {
        for connection in self.engine.connections(settings, request.workspace.as_deref()).await? {
            let mut own = Vec::new();
            if let Err(error) = self.check_workspace(settings, &connection, &mut own).await {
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

    /// It calls no model, and goes by the last run for what only a call shows.
    async fn check_crew(&self, settings: &Settings) -> [Check; 2] {
        let crew = &settings.crew;
        let places: Vec<_> = llm::destinations(crew).into_iter().map(|it| it.text).collect();
        let runtime = llm::runtime(crew, self.engine.home.path()).map(|_| {
            let places = places.join(", or else to ");
            format!("Slack's text goes to {places}. `slack-radar crew test` tries the model.")
        });
        let standing = self.overview().await.and_then(|Overview { agents, .. }| {
            agents.problem.map_or(Ok(format!("{}.", agents.line)), Err)
        });
        [check("Runtime", runtime), check("Crew", standing)]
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
        let of_channel = |name: String, finding| Check { name, ..check("Channel", finding) };
        for Failure { channel, error, .. } in failures {
            checks.push(of_channel(channel.unwrap_or_default(), Err(error)));
        }

        // What only a whole poll shows is taken from the last one.
        let shown = self.engine.keeper.shown().await;
        let coverage = self.engine.overview(&shown, Some(&connection.name)).await?.coverage;
        for channel in channels {
            let own = coverage.iter().find(|it| it.channel.as_ref() == Some(&channel.id));
            let gap = own.and_then(|it| it.problem.clone()).filter(|it| it.code == Code::Gap);
            let read = poll::one_call(peek(slack, channel.id, clock.now()).await)?;
            let whole = read.and(gap.map_or(Ok("It can be read.".into()), Err));
            checks.push(of_channel(channel.label, whole));
        }
        let stale = status.problem.filter(|it| it.code == Code::Stale);
        checks.extend(stale.map(|error| check("Freshness", Err(error))));
        checks.extend(status.mentions_problem.map(|error| check("Mentions", Err(error))));
        Ok(())
    }
}

fn check_disk(home: &Home) -> Check {
    let write = || {
        let mut file = tempfile::tempfile_in(home.path())?;
        file.write_all(&vec![1; TRIAL_BYTES])?;
        file.sync_all()
    };
    let written = write().map_err(|error| disk_error(home.path(), &error));
    check("Disk", written.map(|()| "It can be written.".into()))
}

async fn check_vault(keeper: &Keeper) -> (Check, Option<Settings>) {
    let settings = keeper.retry().await.and(keeper.settings().await);
    let opens = settings.clone().map(|_| "They can be read and saved.".into());
    (check("Settings", opens), settings.ok())
}

/// Those that the crew and sessions are set up to run, and what they are to work on.
async fn check_programs(settings: &Settings) -> Vec<Check> {
    let (Settings { crew, sessions, .. }, coder) = (settings, settings.coder());
    let mut checks = Vec::new();
    if crew.runtime == RuntimeKind::Claude || coder == Some(CoderKind::Claude) {
        checks.push(check("Claude Code", program(llm::claude::inspect(crew).await)));
    }
    if coder == Some(CoderKind::Acp) {
        let path = coder::find_acp_agent(sessions).await;
        checks.push(check("Coding agent", path.map(|it| format!("At {}.", it.display()))));
    }
    for (repository, clone) in &sessions.clones {
        let remotes = Git::new(crew).remotes(clone, repository).await;
        checks.push(check("Clone", remotes.map(|_| format!("{repository} has one."))));
    }
    let mut repositories: Vec<_> = sessions.clones.iter().map(|it| it.0.clone()).collect();
    for (_, repository) in &crew.repositories {
        if !repositories.contains(repository) {
            repositories.push(repository.clone());
        }
    }
    if !repositories.is_empty() || crew.gh_command.is_some() {
        let gh = program(github::inspect(crew).await);
        let can_look = gh.is_ok() && !repositories.is_empty();
        checks.push(check("gh", gh));
        if can_look {
            let found = GitHub::new(crew, &repositories).confirm_repositories().await;
            checks.push(check("Repositories", found.map(|()| "They can be read.".into())));
        }
    }
    checks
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

fn check(part: &'static str, finding: Result<String>) -> Check {
    let name = part.into();
    match finding {
        Ok(message) => Check { part, name, ok: true, message, code: None, hint: None },
        Err(Error { code, message, hint, .. }) => {
            Check { part, name, ok: false, message, code: Some(code), hint: Some(hint) }
        }
    }
}
