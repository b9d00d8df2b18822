//! What Slack says over Socket Mode.

use super::parse::{self, Object};
use crate::key::ChannelId;
use crate::message::{Happened, Kind, LiveEvent};
use crate::redact::redact;

pub(super) enum Told {
    Hello,
    Disconnect { is_switched_off: bool },
    Envelope(Box<Envelope>),
}

pub struct Envelope {
    pub id: String,
    /// The same in each try of one event.
    pub event_id: Option<String>,
    /// None for what is of no use here, which is acknowledged all the same.
    pub event: Option<LiveEvent>,
}

impl Told {
    pub fn parse(text: &str) -> Option<Self> {
        let told = Object::parse(text);
        Some(match &*told.text("type") {
            "hello" => Self::Hello,
            "disconnect" => {
                Self::Disconnect { is_switched_off: told.text("reason") == "link_disabled" }
            }
            _ => {
                let payload = told.object("payload");
                Self::Envelope(Box::new(Envelope {
                    id: told.first(&["envelope_id"])?.into(),
                    event_id: payload.first(&["event_id"]).map(Into::into),
                    event: event(&payload.object("event")),
                }))
            }
        })
    }
}

fn event(raw: &Object) -> Option<LiveEvent> {
    let item = raw.object("item");
    let what = match (&*raw.text("type"), &*raw.text("subtype")) {
        ("message", "message_changed") => Happened::Edited(parse::message(&raw.object("message"))?),
        ("message", "message_deleted") => Happened::Deleted(parse::ts(raw.get("deleted_ts"))?),
        ("message", _) => Happened::Posted(parse::message(raw).filter(|it| it.kind == Kind::Post)?),
        (kind @ ("reaction_added" | "reaction_removed"), _) => Happened::Reacted {
            to: parse::ts(item.get("ts"))?,
            user: redact(&raw.first(&["user"])?).into(),
            name: redact(&raw.first(&["reaction"])?).into(),
            is_added: kind == "reaction_added",
        },
        _ => return None,
    };
    let channel = raw.first(&["channel"]).or_else(|| item.first(&["channel"]))?;
    Some(LiveEvent { channel: ChannelId::new(channel), what })
}
