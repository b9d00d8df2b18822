//! The crew at work, on a scripted model and the real `gh`.

mod chat;
mod digest;
mod drafts;
mod holds;
mod injection;
mod investigator;
mod lead;
mod waking;
mod watcher;

use radar_fakes::{GitHub, Model, Reply, Request};
use serde_json::{Value, json};

use super::*;
use crate::error::Code;
use crate::item::{Category, Judge, Priority, Status};
use crate::run::{Job, Run, RunState};

const BUG: &str = "The CSV export crashes with OutOfMemoryError on large projects";
const SECRET: &str = "C0SECRET";
const RECORD: &str = "slack_radar_record";

/// A [`World`] whose crew is on. Its model looks at each item and changes nothing.
struct Crewed {
    world: World,
    model: Model,
    github: GitHub,
}

impl std::ops::Deref for Crewed {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl Crewed {
    async fn new() -> Self {
        let (model, github) = (Model::start(recording(|_| json!({}))), GitHub::start());
        let world = World::new().await;
        world
            .set(&[
                ("crew_runtime", "api"),
                ("model", "scripted"),
                ("model_api_url", &model.url()),
                ("gh_command", &github.gh_command()),
                ("gh_env", &github.gh_env()),
                ("crew_enabled", "yes"),
            ])
            .await;
        Self { world, model, github }
    }

    async fn watch_secret(&self, is_private: bool) {
        let channel = json!({"id": SECRET, "name": "merger", "is_private": is_private});
        self.slack.add_channel_raw(channel);
        self.set(&[("channels", &format!("{HELP} {SECRET}"))]).await;
        self.poll().await;
    }

    /// Lets the crew do all that there is to do, and gives the runs that ended meanwhile.
    async fn work(&self) -> Vec<Run> {
        let before = self.runs().await;
        self.radar.finish_runs(&[]).await.unwrap();
        self.runs().await.into_iter().filter(|run| !before.contains(run)).collect()
    }

    /// The same, with something that happens while the model hangs.
    async fn work_while(&self, meanwhile: impl AsyncFnOnce()) -> Vec<Run> {
        let interfere = async {
            until(async || self.model.is_hanging()).await;
            meanwhile().await;
        };
        tokio::join!(self.work(), interfere).0
    }

    /// A message that the Lead has already looked at.
    async fn seen(&self, text: &str) -> String {
        self.model.script(recording(|_| json!({})));
        let ts = self.arrives(ANA, text).await;
        self.work().await;
        ts
    }

    /// Oldest first.
    async fn runs(&self) -> Vec<Run> {
        let runs = self.radar.runs(ActivityRequest { before: None, limit: 200 }).await.unwrap();
        runs.into_iter().rev().collect()
    }

    async fn crew(&self) -> CrewStatus {
        self.overview().await.agents
    }

    async fn ask(&self, ts: &str) -> Run {
        self.radar.ask_lead(KeysRequest { keys: vec![key(ts)] }).await.unwrap();
        only(self.work().await)
    }

    async fn say(&self, question: &str) -> Exchange {
        self.radar.say(ChatRequest { question: question.into(), key: None }).await.unwrap();
        self.work().await;
        self.radar.chat().await.unwrap().pop().unwrap()
    }

    /// What the model was last told by this tool.
    fn answer_of(&self, tool: &str) -> String {
        let requests = self.model.requests();
        requests.iter().rev().find_map(|request| request.result_of(tool)).unwrap().into()
    }
}

fn briefing(request: &Request) -> Value {
    request.prompt.lines().rev().find_map(|line| serde_json::from_str(line).ok()).unwrap()
}

fn items(request: &Request) -> Vec<Value> {
    briefing(request)["items"].as_array().unwrap().clone()
}

/// A call that records these fields for each item of the run.
fn record(request: &Request, fields: impl Fn(&Value) -> Value) -> Reply {
    let rows = items(request).into_iter().map(|item| {
        let mut row = fields(&item);
        row["key"] = item["key"].clone();
        row
    });
    Reply::call(RECORD, json!({"items": rows.collect::<Vec<_>>()}))
}

/// A model that records once, and ends.
fn recording(fields: impl Fn(&Value) -> Value + Send) -> impl FnMut(&Request) -> Reply + Send {
    move |request| match request.result_of(RECORD) {
        None => record(request, &fields),
        Some(_) => Reply::text("Done."),
    }
}

/// A model that makes these calls in turn, and ends.
fn calling(calls: Vec<(&'static str, Value)>) -> impl FnMut(&Request) -> Reply + Send {
    move |request| match calls.get(request.calls.len()) {
        Some((tool, arguments)) => Reply::call(tool, arguments.clone()),
        None => Reply::text("Done."),
    }
}

#[track_caller]
fn only(mut runs: Vec<Run>) -> Run {
    assert_eq!(runs.len(), 1, "{runs:#?}");
    runs.remove(0)
}

fn cause(run: &Run) -> Option<Code> {
    run.problem.as_ref().map(|problem| problem.code)
}
