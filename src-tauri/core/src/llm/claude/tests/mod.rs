//! The real Claude Code against the loopback model.

mod confinement;
mod failures;
mod finding;
mod processes;
mod working;

use std::path::Path;
use std::process::{Child, Command};
use std::sync::Mutex;
use std::time::Duration;
use std::{env, fs, thread};

use async_trait::async_trait;
use radar_fakes::{ClaudeCode, Model, Reply};
use serde_json::{Value, json};
use tokio::sync::Notify;

use super::{destination, inspect, runtime};
use crate::error::{Code, Error, Result};
use crate::llm::{Progress, Task, Tool, Toolbox};
use crate::run::Usage;
use crate::settings::Crew;

const SYSTEM: &str = "You are the Lead of the tests.";
/// Only a failing test waits this long.
const AMPLE: Duration = Duration::from_secs(120);

struct Rig {
    model: Model,
    claude: ClaudeCode,
    crew: Crew,
    tools: Notes,
    max_turns: u32,
    budget_usd: f64,
    told: Mutex<Vec<Progress>>,
}

impl Rig {
    fn new(replies: impl IntoIterator<Item = Reply>) -> Self {
        let model = Model::replying(replies);
        let claude = ClaudeCode::install(&model);
        let mut crew = crew_of(&claude.command);
        crew.model.api_url = Some(claude.api_url.clone());
        crew.model.api_key = Some(Model::KEY.into());
        let (tools, told) = Default::default();
        Self { model, claude, crew, tools, max_turns: 10, budget_usd: 5.0, told }
    }

    /// With a made-up subscription, and no key.
    fn logged_in(replies: impl IntoIterator<Item = Reply>) -> Self {
        let mut rig = Self::new(replies);
        rig.crew.model = Default::default();
        let login = json!({"claudeAiOauth": {
            "accessToken": "a-made-up-login", "expiresAt": 4_000_000_000_000_u64,
            "scopes": ["user:inference"], "subscriptionType": "max",
        }});
        rig.plant(".claude/.credentials.json", &login.to_string());
        rig
    }

    fn task<'a>(&self, prompt: &'a str, report: &'a (dyn Fn(Progress) + Sync)) -> Task<'a> {
        let Self { max_turns, budget_usd, .. } = *self;
        Task { system: SYSTEM, prompt, images: &[], max_turns, budget_usd, report }
    }

    async fn work(&self, prompt: &str) -> Result<String> {
        let report = |progress| self.told.lock().unwrap().push(progress);
        let runtime = runtime(&self.crew, &self.claude.home().join("radar"))?;
        runtime.work(&self.task(prompt, &report), &self.tools).await
    }

    async fn answer(&self, schema: &Value) -> Result<Value> {
        let runtime = runtime(&self.crew, &self.claude.home().join("radar"))?;
        runtime.answer(&self.task("Judge.", &drop), schema).await
    }

    async fn failure(&self) -> Error {
        self.work("Triage.").await.unwrap_err()
    }

    /// Drops the run once this holds.
    async fn stop_when(&self, holds: impl Fn() -> bool) {
        tokio::select! {
            ended = self.work("Triage.") => panic!("the run ended: {ended:?}"),
            () = until(holds) => {}
        }
    }

    fn words(&self) -> Vec<String> {
        let told = self.told.lock().unwrap().clone().into_iter();
        told.filter_map(|it| if let Progress::Text(text) = it { Some(text) } else { None })
            .collect()
    }

    fn spent(&self) -> Usage {
        let mut sum = Usage::default();
        for progress in self.told.lock().unwrap().iter() {
            if let Progress::Spent(usage) = progress {
                sum += *usage;
            }
        }
        sum
    }

    /// A file under Claude Code's home.
    fn plant(&self, name: &str, text: &str) -> String {
        let path = self.claude.home().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path.display().to_string()
    }

    /// Written by a child, since a file that we hold open is busy in another test's fork.
    fn plant_program(&self, name: &str, text: &str) -> String {
        let draft = self.plant(&format!("{name}.draft"), text);
        let path = draft.trim_end_matches(".draft");
        assert!(Command::new("install").args([&draft, path]).status().unwrap().success());
        path.into()
    }

    /// As owners do. In the script, `$claude` is the real one.
    fn wrap(&mut self, script: &str) {
        let text = format!("#!/bin/sh\nclaude='{}'\n{script}\n", self.claude.command);
        self.crew.claude_command = Some(self.plant_program("wrapper", &text));
    }

    /// Starts the calling test again as an app of its own, with what a desktop would give it and
    /// these variables. There, [`as_the_app`] does one run of `command`.
    fn start_app(&self, command: &str, variables: &[(&str, &str)]) -> Child {
        let mut app = Command::new(env::current_exe().unwrap());
        app.args(["--exact", thread::current().name().unwrap(), "--quiet"]).env_clear();
        app.env("PATH", "/usr/bin:/bin").env("SHELL", "/bin/sh").env("HOME", self.claude.home());
        app.env("TESTED_COMMAND", command).envs(variables.iter().copied());
        app.stdout(std::process::Stdio::null()).spawn().unwrap()
    }
}

async fn as_the_app() -> bool {
    let Ok(command) = env::var("TESTED_COMMAND") else { return false };
    let crew = crew_of(&command);
    assert_eq!(inspect(&crew).await.problem, None);
    let task = Task {
        system: SYSTEM,
        prompt: "Triage.",
        images: &[],
        max_turns: 5,
        budget_usd: 1.0,
        report: &drop,
    };
    let runtime = runtime(&crew, Path::new(&env::var("HOME").unwrap())).unwrap();
    runtime.work(&task, &Notes::default()).await.unwrap();
    true
}

fn crew_of(command: &str) -> Crew {
    let claude_env = [("CLAUDE_CODE_MAX_RETRIES".into(), "0".into())].into();
    Crew { claude_command: Some(command.into()), claude_env, ..Crew::default() }
}

async fn until(holds: impl Fn() -> bool) {
    let wait = async {
        while !holds() {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(AMPLE, wait).await.expect("it never happened");
}

#[derive(Default)]
struct Notes {
    recorded: Mutex<Vec<Value>>,
    /// A `record` with `wait` returns only after this.
    go_on: Notify,
}

impl Notes {
    fn recorded(&self) -> Vec<Value> {
        self.recorded.lock().unwrap().clone()
    }
}

#[async_trait]
impl Toolbox for Notes {
    fn tools(&self) -> Vec<Tool> {
        let schema = json!({"type": "object"});
        let tool =
            |name, read_only| Tool { name, description: name, schema: schema.clone(), read_only };
        vec![tool("read", true), tool("record", false)]
    }

    async fn call(&self, name: &str, arguments: Value) -> Result<Value> {
        if name == "read" {
            let text = arguments["text"].as_str();
            let text =
                text.ok_or_else(|| Error::new(Code::NotFound, "No such item.", "Name one."))?;
            return Ok(text.repeat(arguments["times"].as_u64().unwrap_or(1) as usize).into());
        }
        self.recorded.lock().unwrap().push(arguments.clone());
        if arguments["wait"] == true {
            self.go_on.notified().await;
        }
        Ok(json!({"recorded": 1}))
    }
}

fn record() -> Reply {
    Reply::call("record", json!({"key": "C1:1"}))
}

fn done() -> Reply {
    Reply::text("Done.")
}
