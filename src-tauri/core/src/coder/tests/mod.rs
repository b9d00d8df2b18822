//! The real Claude Code and its real ACP adapter against the loopback model.

/// Makes two tests of each function, one for each driver.
macro_rules! with_both {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[tokio::test]
            async fn claude() {
                super::$test(super::CoderKind::Claude).await;
            }

            #[tokio::test]
            async fn acp() {
                super::$test(super::CoderKind::Acp).await;
            }
        }
    )*};
}

mod asking;
mod confinement;
mod other_agents;
mod processes;
mod working;

use std::collections::VecDeque;
use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use radar_fakes::{AcpAgent, ClaudeCode, Model, Reply};
use serde_json::json;
use tokio::sync::watch;

use super::*;
use crate::session::{CallState, Diff};

/// Only a failing test waits this long.
const AMPLE: Duration = Duration::from_secs(120);
const ALLOW: Answer = Answer::Allow { remember_hosts: false, mode: None };

struct Rig {
    model: Model,
    claude: ClaudeCode,
    settings: Settings,
    setup: Setup,
    owner: Owner,
}

impl Rig {
    fn new(kind: CoderKind, replies: impl IntoIterator<Item = Reply>) -> Self {
        let model = Model::coding(replies);
        let (typed, claude) = match kind {
            CoderKind::Claude => {
                let claude = ClaudeCode::install(&model);
                (claude.settings().to_vec(), claude)
            }
            CoderKind::Acp => {
                let agent = AcpAgent::install(&model);
                (agent.settings().to_vec(), agent.claude)
            }
        };
        let mut settings = Settings::default();
        typed.iter().for_each(|(key, value)| settings.set(key, value).unwrap());
        let worktree = claude.home().canonicalize().unwrap().join("work tree");
        fs::create_dir(&worktree).unwrap();
        Self { model, claude, settings, setup: setup(kind, &worktree), owner: Owner::default() }
    }

    async fn start(&self) -> Box<dyn Coder> {
        start(&self.settings, self.setup.clone()).await.unwrap()
    }

    /// One turn of a program of its own.
    async fn turn(&self, text: &str) -> Result<String> {
        start(&self.settings, self.setup.clone()).await?.turn(&prompt(text), &self.owner).await
    }

    fn path(&self, name: &str) -> PathBuf {
        self.setup.worktree.join(name)
    }

    /// `../` is the home.
    fn plant(&self, name: &str, text: impl ToString) -> String {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text.to_string()).unwrap();
        path.canonicalize().unwrap().display().to_string()
    }

    /// As owners do. In the script, `$claude` is the real one.
    fn wrap(&mut self, script: &str) {
        let version = r#"[ "$1" = --version ] && exec "$claude" "$@""#;
        let text = format!("#!/bin/sh\nclaude='{}'\n{version}\n{script}\n", self.claude.command);
        let draft = self.plant("../wrapper.draft", text);
        let path = draft.trim_end_matches(".draft");
        // By a child, since a file that we hold open is busy in another test's fork.
        let installed = std::process::Command::new("install").args([&draft, path]).status();
        assert!(installed.unwrap().success());
        self.settings.crew.claude_command = Some(path.into());
    }

    /// The latest that the agent itself made, and not for a title.
    fn request(&self) -> radar_fakes::Request {
        self.model.requests().into_iter().rfind(|request| !request.tools.is_empty()).unwrap()
    }
}

fn setup(kind: CoderKind, worktree: &Path) -> Setup {
    Setup {
        kind,
        worktree: worktree.into(),
        only_plans: false,
        model: None,
        effort: None,
        resumes: None,
        has_connectors: false,
    }
}

fn prompt(text: &str) -> Prompt {
    Prompt { text: text.into(), images: Vec::new() }
}

fn deny(reason: &str) -> Answer {
    Answer::Deny { reason: reason.into() }
}

async fn until(holds: impl Fn() -> bool) {
    let wait = async {
        while !holds() {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    timeout(AMPLE, wait).await.expect("it never happened");
}

#[derive(Default)]
struct Owner {
    heard: Mutex<Vec<Happening>>,
    asks: Mutex<Vec<Ask>>,
    /// With none left, it denies.
    answers: Mutex<VecDeque<Answer>>,
    /// While true, cards stay open.
    is_away: watch::Sender<bool>,
    open_cards: AtomicUsize,
}

#[async_trait]
impl Host for Owner {
    fn hear(&self, happening: Happening) {
        self.heard.lock().unwrap().push(happening);
    }

    async fn ask(&self, ask: Ask) -> Answer {
        struct Open<'a>(&'a AtomicUsize);
        impl Drop for Open<'_> {
            fn drop(&mut self) {
                self.0.fetch_sub(1, Ordering::SeqCst);
            }
        }
        self.asks.lock().unwrap().push(ask);
        self.open_cards.fetch_add(1, Ordering::SeqCst);
        let _open = Open(&self.open_cards);
        drop(self.is_away.subscribe().wait_for(|is_away| !is_away).await);
        self.answers.lock().unwrap().pop_front().unwrap_or(deny(""))
    }

    fn spent_usd(&self) -> Option<f64> {
        Some(self.spent())
    }
}

impl Owner {
    fn will(&self, answers: impl IntoIterator<Item = Answer>) {
        self.answers.lock().unwrap().extend(answers);
    }

    fn open_cards(&self) -> usize {
        self.open_cards.load(Ordering::SeqCst)
    }

    fn asks(&self) -> Vec<Ask> {
        self.asks.lock().unwrap().clone()
    }

    fn permissions(&self) -> Vec<(Attempt, ToolCall)> {
        let permission = |ask| match ask {
            Ask::Permission { attempt, call } => Some((attempt, call)),
            _ => None,
        };
        self.asks().into_iter().filter_map(permission).collect()
    }

    fn attempts(&self) -> Vec<Attempt> {
        self.permissions().into_iter().map(|(attempt, _)| attempt).collect()
    }

    fn heard<T>(&self, pick: impl Fn(Happening) -> Option<T>) -> Vec<T> {
        self.heard.lock().unwrap().iter().cloned().filter_map(pick).collect()
    }

    fn words(&self) -> Vec<String> {
        self.heard(|it| if let Happening::Text(text) = it { Some(text) } else { None })
    }

    fn notes(&self) -> Vec<String> {
        self.heard(|it| if let Happening::Note(text) = it { Some(text) } else { None })
    }

    fn conversations(&self) -> Vec<String> {
        self.heard(|it| if let Happening::Began(id) = it { Some(id) } else { None })
    }

    fn spent(&self) -> f64 {
        self.heard(|it| if let Happening::Spent(usd) = it { Some(usd) } else { None }).iter().sum()
    }

    /// Each as it stands now.
    fn calls(&self) -> Vec<ToolCall> {
        let mut calls: Vec<(String, ToolCall)> = Vec::new();
        for happening in self.heard(Some) {
            let Happening::Tool { id, call } = happening else { continue };
            match calls.iter_mut().find(|(known, _)| *known == id) {
                Some((_, known)) => *known = call,
                None => calls.push((id, call)),
            }
        }
        calls.into_iter().map(|(_, call)| call).collect()
    }
}
