//! The GitHub behind the real `gh`, on a Unix socket, and the controls that a test has over it.

mod api;
mod hosted;
mod http;
mod pulls;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};
use tempfile::TempDir;

pub use hosted::Hosted;

/// Issues and pull requests go by their links. A control that names what does not exist panics.
///
/// ```
/// let github = radar_fakes::GitHub::start(); // gh_command and gh_env are its methods
/// let link = github.add_pull_request("acme/app", 12, "Stream the export", "Fixes #9");
/// github.merge(&link);
/// assert!(github.queried().is_empty());
/// ```
pub struct GitHub {
    state: Arc<Mutex<State>>,
    _server: http::Server,
    home: TempDir,
}

/// A request that arrived, whatever became of it.
#[derive(Debug, Clone)]
pub struct GitHubRequest {
    pub method: String,
    pub host: String,
    pub path: String,
    /// The `q` of a search.
    pub query: Option<String>,
}

#[derive(Debug, Clone, Copy)]
pub enum GitHubFault {
    BadCredentials,
    RateLimit {
        seconds: u32,
    },
    /// The limit on bursts, which need not say how long to wait.
    SecondaryRateLimit,
    /// A status and a body.
    Answer(u16, &'static str),
    Disconnect,
    /// Until [`GitHub::recover`].
    Hang,
}

#[derive(Default)]
struct State {
    /// In lower case.
    repositories: BTreeSet<String>,
    /// Each with its repository in lower case.
    issues: Vec<(String, Value)>,
    hosted: BTreeMap<String, Hosted>,
    /// Each fork's parent.
    parents: BTreeMap<String, String>,
    checks: Vec<Value>,
    fault: Option<GitHubFault>,
    requests: Vec<GitHubRequest>,
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl GitHub {
    pub const TOKEN: &str = "made-up-for-tests";
    pub const LOGIN: &str = "radar-owner";

    pub fn start() -> Self {
        let home = TempDir::with_prefix("gh-").expect("a scratch folder");
        let socket = home.path().join("socket");
        let config = format!("version: \"1\"\nhttp_unix_socket: {}\n", json!(socket));
        std::fs::write(home.path().join("config.yml"), config).expect("gh's configuration");
        let state = Arc::<Mutex<State>>::default();
        Self { _server: http::Server::start(&socket, state.clone()), state, home }
    }

    /// The value for `gh_command`.
    pub fn gh_command(&self) -> String {
        concat!(env!("CARGO_MANIFEST_DIR"), "/gh.sh").into()
    }

    /// The value for `gh_env`.
    pub fn gh_env(&self) -> String {
        let lines = self.variables().map(|(name, value)| format!("{name}={value}"));
        lines.join("\n")
    }

    /// What [`Self::gh_env`] spells. `RADAR_TEST_GH` names another gh than the set-up's.
    pub fn variables(&self) -> [(String, String); 3] {
        let installed = if cfg!(target_os = "linux") { "/usr/bin/gh" } else { "gh" };
        [
            ("FAKE_GH_HOME", self.home.path().display().to_string()),
            (
                "FAKE_GH_PROGRAM",
                std::env::var("RADAR_TEST_GH").unwrap_or_else(|_| installed.into()),
            ),
            ("GH_TOKEN", Self::TOKEN.into()),
        ]
        .map(|(name, value)| (name.into(), value))
    }

    /// Adding an issue or a pull request does this too.
    pub fn add_repository(&self, repository: &str) {
        lock(&self.state).repositories.insert(repository.to_lowercase());
    }

    /// Adds it with code, so that pull requests can be opened.
    pub fn host(&self, repository: &str) -> Hosted {
        self.add_repository(repository);
        let hosted = Hosted::new(self.home.path(), repository);
        lock(&self.state).hosted.insert(repository.into(), hosted.clone());
        hosted
    }

    pub fn mark_as_fork(&self, fork: &str, parent: &str) {
        lock(&self.state).parents.insert(fork.into(), parent.into());
    }

    /// `conclusion` is such as `success` or `failure`.
    pub fn finish_check(&self, commit: &str, name: &str, conclusion: &str, summary: &str) {
        let output = json!({"title": null, "summary": summary});
        let run =
            json!({"head_sha": commit, "name": name, "conclusion": conclusion, "output": output});
        lock(&self.state).checks.push(run);
    }

    /// With the pull requests, oldest first.
    pub fn issues(&self) -> Vec<Value> {
        lock(&self.state).issues.iter().map(|(_, issue)| issue.clone()).collect()
    }

    /// An open one. Gives its link.
    pub fn add_issue(&self, repository: &str, number: u32, title: &str, body: &str) -> String {
        self.add(repository, "issues", number, title, body)
    }

    /// An open one. Gives its link.
    pub fn add_pull_request(
        &self,
        repository: &str,
        number: u32,
        title: &str,
        body: &str,
    ) -> String {
        let link = self.add(repository, "pull", number, title, body);
        self.set(&link, json!({"draft": false, "pull_request": {"merged_at": null}}));
        link
    }

    /// As `completed`, `not_planned` or `duplicate`.
    pub fn close(&self, link: &str, reason: &str) {
        self.set(link, json!({"state": "closed", "state_reason": reason, "closed_at": now()}));
    }

    pub fn merge(&self, link: &str) {
        let merged = json!({"merged_at": now()});
        self.set(link, json!({"state": "closed", "closed_at": now(), "pull_request": merged}));
    }

    /// Replaces fields of what the REST API says of it.
    pub fn set(&self, link: &str, fields: Value) {
        let mut state = lock(&self.state);
        let issue = state.issues.iter_mut().find(|(_, issue)| issue["html_url"] == link);
        let (_, issue) = issue.unwrap_or_else(|| panic!("there is no {link}"));
        for (name, value) in fields.as_object().expect("an object") {
            issue[name] = value.clone();
        }
    }

    /// Every request meets this fault until [`Self::recover`].
    pub fn fail(&self, fault: GitHubFault) {
        lock(&self.state).fault = Some(fault);
    }

    pub fn recover(&self) {
        lock(&self.state).fault = None;
    }

    pub fn requests(&self) -> Vec<GitHubRequest> {
        lock(&self.state).requests.clone()
    }

    pub fn searches(&self) -> Vec<String> {
        self.requests().into_iter().filter_map(|request| request.query).collect()
    }

    /// The repositories that requests named, sorted. `*` is a request that could reach any.
    pub fn queried(&self) -> Vec<String> {
        let named: BTreeSet<_> = self.requests().iter().flat_map(api::reach).collect();
        named.into_iter().collect()
    }

    fn add(&self, repository: &str, kind: &str, number: u32, title: &str, body: &str) -> String {
        let mut state = lock(&self.state);
        state.add(repository, kind, number, title, body)["html_url"]
            .as_str()
            .expect("a link")
            .into()
    }
}

impl State {
    fn add(
        &mut self,
        repository: &str,
        kind: &str,
        number: u32,
        title: &str,
        body: &str,
    ) -> &mut Value {
        let issue = json!({
            "html_url": format!("https://github.com/{repository}/{kind}/{number}"),
            "repository_url": format!("https://api.github.com/repos/{repository}"),
            "number": number,
            "title": title,
            "body": (!body.is_empty()).then_some(body),
            "state": "open",
            "state_reason": null,
            "closed_at": null,
            "labels": [],
        });
        self.repositories.insert(repository.to_lowercase());
        &mut self.issues.push_mut((repository.to_lowercase(), issue)).1
    }
}

fn now() -> String {
    chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Secs, true)
}
