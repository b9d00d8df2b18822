//! The runtime against a loopback model, on each wire.

mod answers;
mod failures;
mod set_up;
mod work;

use std::sync::Mutex;

use radar_fakes::{Model as Fake, Reply};
use serde_json::json;

use super::*;
use crate::llm::Tool;
use crate::run::Usage;
use crate::settings::{DEFAULT_WORKSPACE, Settings};

const WIRES: [&str; 3] = ["anthropic", "openai", "gemini"];

fn crew(values: &[(&str, &str)]) -> Crew {
    let values = [("crew_runtime", "api")].iter().chain(values);
    let values = values.map(|&(key, typed)| (key.into(), typed.into())).collect();
    let mut settings = Settings::default();
    settings.change(DEFAULT_WORKSPACE, &values).unwrap();
    settings.crew
}

fn crew_on(fake: &Fake, provider: &str, more: &[(&str, &str)]) -> Crew {
    let url = fake.url();
    let usual = [
        ("model", "first"),
        ("model_provider", provider),
        ("model_api_url", &url),
        ("model_api_key", Fake::KEY),
    ];
    crew(&[&usual, more].concat())
}

/// A runtime, a task for it, and what came of that.
struct Trial {
    runtime: Box<dyn Runtime>,
    prompt: String,
    max_turns: u32,
    budget_usd: f64,
    told: Mutex<Vec<Progress>>,
    /// What the tool was given.
    noted: Mutex<Vec<Value>>,
}

impl Trial {
    fn new(fake: &Fake, provider: &str, more: &[(&str, &str)]) -> Self {
        Self::of(&crew_on(fake, provider, more))
    }

    fn of(crew: &Crew) -> Self {
        Self {
            runtime: runtime(crew).unwrap(),
            prompt: "Der Export ist kaputt 🙁".into(),
            max_turns: 5,
            budget_usd: 1.0,
            told: Mutex::default(),
            noted: Mutex::default(),
        }
    }

    async fn work(&self) -> Result<String> {
        self.runtime.work(&self.task(&|it| self.told.lock().unwrap().push(it)), self).await
    }

    async fn answer(&self) -> Result<Value> {
        self.runtime.answer(&self.task(&|it| self.told.lock().unwrap().push(it)), &schema()).await
    }

    fn task<'a>(&'a self, report: &'a (dyn Fn(Progress) + Sync)) -> Task<'a> {
        let Self { max_turns, budget_usd, .. } = *self;
        Task {
            system: "You triage.",
            prompt: &self.prompt,
            images: &[],
            max_turns,
            budget_usd,
            report,
        }
    }

    fn told<T>(&self, pick: impl Fn(Progress) -> Option<T>) -> Vec<T> {
        self.told.lock().unwrap().iter().cloned().filter_map(pick).collect()
    }

    fn texts(&self) -> Vec<String> {
        self.told(|it| if let Progress::Text(text) = it { Some(text) } else { None })
    }

    fn warnings(&self) -> Vec<String> {
        self.told(|it| if let Progress::Warning(text) = it { Some(text) } else { None })
    }

    fn spent(&self) -> Usage {
        let mut sum = Usage::default();
        let spent = self.told(|it| if let Progress::Spent(more) = it { Some(more) } else { None });
        spent.into_iter().for_each(|more| sum += more);
        sum
    }

    fn noted(&self) -> Vec<Value> {
        self.noted.lock().unwrap().clone()
    }
}

#[async_trait]
impl Toolbox for Trial {
    fn tools(&self) -> Vec<Tool> {
        vec![Tool { name: "note", description: "Notes it.", schema: schema(), read_only: false }]
    }

    async fn call(&self, _name: &str, arguments: Value) -> Result<Value> {
        self.noted.lock().unwrap().push(arguments.clone());
        match arguments.get("category") {
            Some(category) => Ok(json!({"noted": category})),
            None => Err(Error::new(Code::BadRequest, "No category is given.", "Give one.")),
        }
    }
}

fn schema() -> Value {
    json!({
        "type": "object",
        "properties": {"category": {"type": "string", "enum": ["bug", "noise"]}},
        "required": ["category"],
        "additionalProperties": false,
    })
}

fn bug() -> Value {
    json!({"category": "bug"})
}

/// A stream of exactly these events.
fn events(events: &[Value]) -> Reply {
    let line = |it: &Value| format!("data: {}\n\n", it.as_str().map_or(it.to_string(), Into::into));
    Reply::raw(200, &events.iter().map(line).collect::<String>())
}

async fn until(is_so: impl Fn() -> bool) {
    while !is_so() {
        tokio::time::sleep(std::time::Duration::from_millis(5)).await;
    }
}
