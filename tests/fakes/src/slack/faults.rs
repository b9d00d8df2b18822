//! Ways for a call to go wrong, and which call each one strikes.

use super::Call;

/// Strikes the method's next call, once, unless told otherwise.
#[derive(Debug, Clone)]
pub struct Fault {
    pub(super) effect: Effect,
    channel: Option<String>,
    skip: usize,
    times: usize,
    after_effect: bool,
}

#[derive(Debug, Clone)]
pub(super) enum Effect {
    Error(String),
    Answer { status: u16, header: Option<(&'static str, String)>, body: String },
    Hang,
    Disconnect,
}

impl Fault {
    fn new(effect: Effect) -> Self {
        Self { effect, channel: None, skip: 0, times: 1, after_effect: false }
    }

    /// HTTP 200 with `{"ok": false, "error": code}`.
    pub fn error(code: &str) -> Self {
        Self::new(Effect::Error(code.into()))
    }

    /// HTTP 429 with `Retry-After`.
    pub fn rate_limit(seconds: u64) -> Self {
        let body = r#"{"ok":false,"error":"ratelimited"}"#.into();
        let header = Some(("retry-after", seconds.to_string()));
        Self::new(Effect::Answer { status: 429, header, body })
    }

    /// An HTTP status, such as 503, with a body that is no JSON.
    pub fn status(status: u16) -> Self {
        Self::new(Effect::Answer { status, header: None, body: "<html>Sorry</html>".into() })
    }

    /// HTTP 200 with exactly this body.
    pub fn body(body: impl Into<String>) -> Self {
        Self::new(Effect::Answer { status: 200, header: None, body: body.into() })
    }

    /// HTTP 307 to this address.
    pub fn redirect(location: &str) -> Self {
        let header = Some(("location", location.into()));
        Self::new(Effect::Answer { status: 307, header, body: String::new() })
    }

    /// No answer until [`super::Slack::release`]; then the call goes on as usual.
    pub fn hang() -> Self {
        Self::new(Effect::Hang)
    }

    /// Drops the connection with no answer.
    pub fn disconnect() -> Self {
        Self::new(Effect::Disconnect)
    }

    /// The call takes effect first: the message is posted, and then the answer goes wrong.
    pub fn after_effect(self) -> Self {
        Self { after_effect: true, ..self }
    }

    /// Strikes the nth matching call from now, counted from 1.
    pub fn nth(self, nth: usize) -> Self {
        Self { skip: nth - 1, ..self }
    }

    pub fn channel(self, id: &str) -> Self {
        Self { channel: Some(id.into()), ..self }
    }

    pub fn times(self, times: usize) -> Self {
        Self { times, ..self }
    }

    /// Until [`super::Slack::clear_faults`]. Reads are retried, so a lasting failure needs this.
    pub fn always(self) -> Self {
        self.times(usize::MAX)
    }
}

#[derive(Default)]
pub(super) struct Queue(Vec<(String, Fault)>);

impl Queue {
    pub fn push(&mut self, method: &str, fault: Fault) {
        self.0.push((method.into(), fault));
    }

    /// The first fault that is due for this call, and whether the call takes effect before it.
    pub fn strike(&mut self, call: &Call) -> Option<(Effect, bool)> {
        let mut struck = None;
        for (method, fault) in &mut self.0 {
            let channel = fault.channel.as_deref();
            if *method != call.method || (channel.is_some() && channel != call.param("channel")) {
                continue;
            }
            if fault.skip > 0 {
                fault.skip -= 1;
            } else if struck.is_none() && fault.times > 0 {
                fault.times -= 1;
                struck = Some((fault.effect.clone(), fault.after_effect));
            }
        }
        struck
    }
}
