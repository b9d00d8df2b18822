//! How channels and items are named: ids, keys and Slack's links.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use ts_rs::TS;
use url::Url;

use crate::error::{Code, Error};
use crate::time::SlackTs;

/// The name of the workspace that the owner has given none.
pub const DEFAULT_WORKSPACE: &str = "default";

/// Slack's id of a conversation, the same in every source.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct ChannelId(String);

/// No Slack id starts with this letter, so a made-up id never meets a real one.
const MADE_UP: char = 'X';

impl ChannelId {
    /// Takes an id on a source's word.
    pub fn new(id: impl Into<String>) -> Self {
        Self(id.into())
    }

    /// A stable id for an export's folder that has none.
    pub fn from_name(name: &str) -> Self {
        // FNV-1a, spelled out because stored keys depend on it never changing.
        let hash = name.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
        });
        Self(format!("{MADE_UP}{:012X}", hash >> 16))
    }

    pub fn is_made_up(&self) -> bool {
        self.0.starts_with(MADE_UP)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ChannelId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub const APP_SCHEME: &str = "slack-radar";

/// Names an item: `<channel id>:<ts>`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, TS)]
#[ts(type = "string")]
pub struct ItemKey {
    pub channel: ChannelId,
    pub ts: SlackTs,
}

impl ItemKey {
    /// The link to this message in Slack; none for a channel whose real id is unknown.
    pub fn permalink(&self, workspace_url: Option<&str>) -> Option<String> {
        let base = workspace_url.unwrap_or("https://slack.com").trim_end_matches('/');
        let ts = self.ts.to_string().replace('.', "");
        (!self.channel.is_made_up()).then(|| format!("{base}/archives/{}/p{ts}", self.channel))
    }

    /// The link to one reply in this item's thread.
    pub fn reply_permalink(&self, workspace_url: Option<&str>, reply: SlackTs) -> Option<String> {
        let link = Self { channel: self.channel.clone(), ts: reply }.permalink(workspace_url)?;
        Some(format!("{link}?thread_ts={}&cid={}", self.ts, self.channel))
    }

    /// The link that opens this item in the app.
    pub fn app_link(&self) -> String {
        format!("{APP_SCHEME}://item/{self}")
    }

    fn from_key(text: &str) -> Option<Self> {
        let (channel, ts) = text.split_once(':')?;
        Self::from_parts(channel.trim(), ts.trim())
    }

    fn from_link(text: &str) -> Option<Self> {
        let text = text.split('|').next()?.replace("&amp;", "&");
        let url = Url::parse(&text).or_else(|_| Url::parse(&format!("https://{text}"))).ok()?;
        let path: Vec<&str> = url.path_segments()?.filter(|part| !part.is_empty()).collect();
        match path[..] {
            [key] if (url.scheme(), url.host_str()) == (APP_SCHEME, Some("item")) => {
                Self::from_key(&key.to_uppercase().replace("%3A", ":"))
            }
            ["archives", channel, message] => {
                // A reply's link names its thread in the query.
                if let Some((_, thread)) = url.query_pairs().find(|(name, _)| name == "thread_ts") {
                    return Self::from_parts(channel, &thread);
                }
                let digits = message.strip_prefix(['p', 'P'])?;
                let (seconds, fraction) = digits.split_at_checked(digits.len().checked_sub(6)?)?;
                Self::from_parts(channel, &format!("{seconds}.{fraction}"))
            }
            ["client", .., "thread", thread] => {
                let (channel, ts) = thread.split_once('-')?;
                Self::from_parts(channel, ts)
            }
            _ => None,
        }
    }

    fn from_parts(channel: &str, ts: &str) -> Option<Self> {
        let is_id = !channel.is_empty() && channel.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_id.then_some(Self { channel: ChannelId(channel.to_uppercase()), ts: ts.parse().ok()? })
    }
}

impl FromStr for ItemKey {
    type Err = Error;

    /// Reads a key, or a Slack link to the message or to any reply in its thread.
    fn from_str(text: &str) -> Result<Self, Error> {
        let bare = text.trim_matches(|c: char| c.is_whitespace() || "<>\"',\u{feff}".contains(c));
        Self::from_key(bare).or_else(|| Self::from_link(bare)).ok_or_else(|| {
            Error::new(
                Code::BadRequest,
                format!("\"{text}\" is neither an item's key nor a link to a Slack message."),
                "A key looks like C0123ABCD:1734193354.561659; Slack's \"Copy link\" works too.",
            )
        })
    }
}

impl fmt::Display for ItemKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.channel, self.ts)
    }
}

impl Serialize for ItemKey {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for ItemKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_links_as_people_paste_them_name_the_same_item() {
        for text in [
            "C01AB:1734193354.561659",
            " c01ab: 1734193354.561659\n",
            "\"C01AB:1734193354.561659\",",
            "https://acme.slack.com/archives/C01AB/p1734193354561659",
            "acme.slack.com/archives/C01AB/p1734193354561659/",
            "<https://acme.slack.com/archives/C01AB/p1734193354561659|this>",
            "https://a.slack.com/archives/C01AB/p1734199999000001?cid=C01AB&amp;thread_ts=1734193354.561659",
            "https://app.slack.com/client/T01/C01AB/thread/C01AB-1734193354.561659",
            "slack-radar://item/C01AB:1734193354.561659",
        ] {
            assert_eq!(text.parse::<ItemKey>().unwrap().to_string(), "C01AB:1734193354.561659");
        }
    }

    #[test]
    fn a_link_to_a_channel_is_no_item() {
        for text in ["https://acme.slack.com/archives/C01AB", "C01AB", "", "é:1.0"] {
            assert_eq!(text.parse::<ItemKey>().unwrap_err().code, Code::BadRequest, "{text}");
        }
    }

    #[test]
    fn a_made_up_id_never_changes_and_has_no_link() {
        let channel = ChannelId::from_name("a");
        assert_eq!(channel.as_str(), "XAF63DC4C8601");
        assert_eq!(ItemKey { channel, ts: SlackTs::from_micros(1) }.permalink(None), None);
    }
}
