//! `grants`, `replies`, and the commands that share a session.

use radar_core::api::*;
use radar_core::{Code, Error, Result};

use super::Cli;
use crate::args::{Grants, Replies, Revoke, Sharing};
use crate::view;

impl Cli {
    pub(super) async fn grants(&self, Grants { all, action }: Grants) -> Result<()> {
        if let Some(Revoke::Revoke { id, .. }) = action {
            self.radar.revoke_grant(RevokeRequest { id }).await?;
            return self.out.result(&serde_json::json!({"revoked": true}), |_| "Revoked.".into());
        }
        let grants = self.radar.grants(GrantsRequest { all }).await?;
        if grants.is_empty() && !self.out.json {
            return self.out.result(&(), |()| {
                "No grant holds, so nothing is written without your own act.".into()
            });
        }
        grants.iter().try_for_each(|grant| self.out.result(grant, view::grant))
    }

    pub(super) async fn share(
        &self,
        place: String,
        session: SharedSession,
        sharing: Sharing,
    ) -> Result<()> {
        self.open_vault().await?;
        let ((access, terms), workspace) = (sharing.parts(), self.workspace.clone());
        let grant = self
            .radar
            .share_session(ShareRequest { place, session, workspace, access, terms })
            .await?;
        self.warn_if_nothing_runs()?;
        self.out.result(&grant, view::grant)
    }

    pub(super) async fn replies(&self, action: Option<Replies>) -> Result<()> {
        self.open_vault().await?;
        match action.unwrap_or(Replies::List) {
            Replies::List => self
                .out
                .result(&self.radar.standing_replies().await?, |all| view::standing_replies(all)),
            Replies::Set { channel, mode, trial, hourly_cap, terms } => {
                let request =
                    StandingRequest { channel, mode, trial, hourly_cap, terms: terms.into() };
                let set = self.radar.set_standing_replies(request).await?;
                if mode != StandingMode::Off {
                    self.warn_if_nothing_runs()?;
                }
                self.out.result(&set, |it| view::standing_replies(std::slice::from_ref(it)))
            }
            Replies::Log { channel } => self.out.result(
                &self.radar.standing_responses(ResponsesRequest { channel }).await?,
                |all| view::responses(all),
            ),
        }
    }

    fn warn_if_nothing_runs(&self) -> Result<()> {
        if !self.radar.engine_is_running()? {
            let hint = "Open the app, or run `slack-radar run`.";
            self.out.warning(&Error::new(Code::NotSetUp, "Nothing runs it yet.", hint));
        }
        Ok(())
    }
}
