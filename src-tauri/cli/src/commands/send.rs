//! `send` and `digest --deliver`: the two commands that can write to Slack.

use radar_core::api::{SendRequest, Sent};
use radar_core::key::ItemKey;
use radar_core::settings::DigestDestination;
use radar_core::{Code, Error, Result};

use super::Cli;
use crate::view;

impl Cli {
    pub(super) async fn send(&self, key: ItemKey, text: String) -> Result<()> {
        let text = self.or_stdin(text)?;
        self.open_vault().await?;
        let sent = self.radar.send(SendRequest { key, text, seen_until: None }).await?;
        self.out.result(&sent, |sent| match sent {
            Sent::Sent { permalink: Some(link), .. } => format!("Sent: {link}"),
            Sent::Sent { permalink: None, .. } => "Sent.".into(),
            Sent::UnseenReplies { replies } => view::posts(replies),
        })?;
        match sent {
            Sent::Sent { .. } => Ok(()),
            Sent::UnseenReplies { replies } => Err(Error::new(
                Code::SendRefused,
                format!(
                    "Nothing was sent: the thread has {}.",
                    view::count(replies.len(), "new reply")
                ),
                "Read what is new, then run the command again.",
            )),
        }
    }

    pub(super) async fn deliver_digest(&self) -> Result<()> {
        self.open_vault().await?;
        let delivered = self.radar.deliver_digest().await?;
        self.out.result(&delivered, |delivered| match delivered.destination {
            DigestDestination::SelfDm => "The digest is in your DM with yourself.".into(),
            DigestDestination::Dashboard => "The digest went to the app, not to Slack.".into(),
        })
    }
}
