//! What the gate has found out about one attempt, and the risk that this adds up to.

use std::path::Path;

use crate::redact::redact;
use crate::session::{Level, Network, Risk};

/// Why something is red, as one sentence.
pub(super) struct Red(pub String);

pub(super) type Checked<T = ()> = Result<T, Red>;

impl Red {
    pub fn new(reason: &str) -> Self {
        Self(reason.into())
    }

    pub fn outside(path: &Path) -> Self {
        Self(format!("It reaches {}, which leads outside the worktree.", shown(path)))
    }
}

/// Each field keeps its first cause.
#[derive(Default)]
pub(super) struct Findings {
    red: Option<String>,
    unknown: Option<String>,
    /// Something rules out asking a model, though it is not red in itself.
    is_opaque: bool,
    yellow: Option<String>,
    reaches_known: bool,
    reaches_any: bool,
    hosts: Vec<String>,
}

impl Findings {
    pub fn note(&mut self, checked: Checked) {
        if let Err(Red(reason)) = checked {
            self.red.get_or_insert(reason);
        }
    }

    pub fn does_not_know(&mut self, reason: String) {
        self.unknown.get_or_insert(reason);
    }

    pub fn is_unknown(&self) -> bool {
        self.unknown.is_some() && self.red.is_none() && !self.is_opaque
    }

    pub fn keep_from_model(&mut self) {
        self.is_opaque = true;
    }

    pub fn writes(&mut self, reason: &str) {
        self.yellow.get_or_insert_with(|| reason.into());
    }

    pub fn reaches_known(&mut self) {
        self.reaches_known = true;
    }

    pub fn reaches_anywhere(&mut self) {
        self.reaches_any = true;
    }

    pub fn reaches_unknown(&mut self, host: String) {
        self.reaches_any = true;
        if !self.hosts.contains(&host) {
            self.hosts.push(host);
        }
    }

    pub fn risk(self) -> Risk {
        let is_unknown = self.is_unknown();
        let (network, reach) = match &self.hosts[..] {
            [] if self.reaches_any => (Network::Any, "may reach any host".into()),
            [] if self.reaches_known => (Network::Known, "reaches only known hosts".into()),
            [] => (Network::Never, String::new()),
            hosts => {
                let hosts = shown(hosts.join(", "));
                (Network::Any, format!("makes a request to {hosts} that no known host covers"))
            }
        };
        let (level, reason) = match (self.red.or(self.unknown), self.yellow) {
            (Some(reason), _) => (Level::Red, reason),
            (_, Some(reason)) if reach.is_empty() => (Level::Yellow, reason),
            (_, Some(it)) => (Level::Yellow, format!("{} and {reach}.", it.trim_end_matches('.'))),
            _ if reach.is_empty() => (Level::Green, "It only reads inside the worktree.".into()),
            _ => (Level::Green, format!("It changes no file and {reach}.")),
        };
        Risk { level, network, hosts: self.hosts, reason, is_unknown }
    }
}

/// An agent's words for a reason: short, on one line, and with no credential in them.
pub(super) fn shown(text: impl AsRef<Path>) -> String {
    const MOST: usize = 80;
    let text: String = text.as_ref().to_string_lossy().chars().take(4096).collect();
    let text: String = redact(&text).into();
    let is_plain = |c: &char| c.is_alphanumeric() || c.is_ascii_graphic();
    let start: String =
        text.chars().take(MOST).map(|c| Some(c).filter(is_plain).unwrap_or(' ')).collect();
    format!("\"{start}{}\"", if text.chars().nth(MOST).is_some() { "…" } else { "" })
}
