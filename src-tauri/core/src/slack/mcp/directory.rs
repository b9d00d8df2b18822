//! The last list of channels, for servers that cannot be asked about one channel.

use std::time::{Duration, Instant};

use tokio::sync::Mutex;

use super::unsupported;
use crate::error::{Code, Result};
use crate::key::ChannelId;
use crate::message::Channel;

const KEEPS: Duration = Duration::from_secs(3_600);

#[derive(Default)]
pub struct Directory(Mutex<Option<(Instant, Vec<Channel>)>>);

impl Directory {
    /// `list` is awaited only if the last one is old.
    pub async fn find(
        &self,
        id: &ChannelId,
        list: impl Future<Output = Result<Vec<Channel>>>,
    ) -> Result<Channel> {
        let mut kept = self.0.lock().await;
        if kept.as_ref().is_none_or(|(at, _)| at.elapsed() > KEEPS) {
            let listed = match list.await {
                // Asking again for each channel would change nothing.
                Err(error) if error.code == Code::NotAllowed => Vec::new(),
                listed => listed?,
            };
            *kept = Some((Instant::now(), listed));
        }
        let found = kept.iter().flat_map(|(_, all)| all).find(|channel| channel.id == *id);
        found.cloned().ok_or_else(|| unsupported("does not list that channel"))
    }
}
