//! What is wrong, and how to mend it.

use super::setup::peek;
use super::*;
use crate::error::{Code, Error};
use crate::poll;
use crate::settings::ChannelRef;

impl Radar {
    /// Checks the files, the vault, the source and each channel. Works where `open` fails.
    pub async fn doctor(home: Home, key: KeySource) -> Vec<Check> {
        let folder = home.path().display().to_string();
        let radar = match Self::open(home, key) {
            Ok(radar) => radar,
            Err(error) => return vec![check("Ledger", Err(error))],
        };
        let sound = radar.engine.ledger.run(Ledger::check).await;
        let mut checks = vec![check("Ledger", sound.map(|()| format!("Sound, in {folder}.")))];
        if let Err(error) = radar.check_slack(&mut checks).await {
            checks.push(check("Slack", Err(error)));
        }
        radar.close().await;
        checks
    }

    async fn check_slack(&self, checks: &mut Vec<Check>) -> Result<()> {
        let keeper = &self.engine.keeper;
        let vault = keeper.retry().await.and(keeper.settings().await);
        checks.push(check("Settings", vault.clone().map(|_| "They can be read and saved.".into())));
        let Ok(settings) = vault else { return Ok(()) };

        let status = self.check_connection().await?;
        let workspace = status.workspace_name.as_deref().unwrap_or("Slack");
        checks.push(check(
            "Slack",
            Ok(format!("{workspace} answers through the {} source.", status.source)),
        ));
        checks.push(check("Owner", owner(&status)));
        if !status.missing_scopes.is_empty() {
            let message = format!("The token lacks {}.", status.missing_scopes.join(", "));
            let hint = "Add them under the Slack app's User Token Scopes, and reinstall it.";
            checks.push(check("Scopes", Err(Error::new(Code::NotAllowed, message, hint))));
        }
        if settings.connection.channels.is_empty() {
            let hint =
                "Run `slack-radar channels`, then `slack-radar config set channels '#name'`.";
            checks
                .push(check("Channels", Err(Error::new(Code::NotSetUp, "None is watched.", hint))));
        }

        let source = self.engine.source(&settings.connection).await?;
        let Engine { ledger, clock, .. } = &*self.engine;
        let (connection, slack) = (&settings.connection, &*source.read);
        let cycle =
            poll::Cycle { ledger, slack, settings: &settings, connection, clock, doing: &drop };
        let (channels, failures) =
            cycle.resolve_watchlist(cycle.identify().await?.0.workspace).await?;
        for Failure { channel, error } in failures {
            checks.push(check(
                &ChannelRef::Name(channel.unwrap_or_default()).to_string(),
                Err(error),
            ));
        }
        for channel in channels {
            let read = poll::one_call(peek(slack, channel.id, clock.now()).await)?;
            checks.push(check(
                &format!("#{}", channel.name),
                read.map(|()| "It can be read.".into()),
            ));
        }
        let engine = match (settings.paused, self.engine_is_running()?) {
            (true, _) => "Paused; `slack-radar config set paused no` resumes it.",
            (false, true) => "Running.",
            (false, false) => "Not running; open the app, or use `slack-radar run`.",
        };
        checks.push(check("Polling", Ok(engine.into())));
        Ok(())
    }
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
        Err(Error { code, message, hint }) => {
            Check { name, ok: false, message, code: Some(code), hint: Some(hint) }
        }
    }
}
