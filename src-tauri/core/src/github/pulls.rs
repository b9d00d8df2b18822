//! A session's pull requests and tickets. Opening one of each is all that is ever written to GitHub.

use serde::Deserialize;
use serde_json::{Value, json};
use url::form_urlencoded::byte_serialize;

use super::found::clip;
use super::gh::Gh;
use crate::error::Result;
use crate::repository::Repository;
use crate::session::{Checks, PullState};
use crate::settings::Crew;

const LONGEST_TITLE: usize = 200;
/// Well within one argument on every system.
const LONGEST_BODY: usize = 20_000;
const FAILURES_KEPT: usize = 10;

pub struct Pulls {
    gh: Gh,
    repository: Repository,
}

#[derive(Debug, Clone)]
pub struct PullReading {
    pub state: PullState,
    pub head: String,
    pub checks: Option<Checks>,
    /// No more trusted than Slack's text.
    pub failures: Vec<Value>,
}

#[derive(Deserialize)]
struct Numbered {
    number: u32,
}

#[derive(Deserialize)]
struct Pull {
    state: String,
    draft: Option<bool>,
    merged_at: Option<String>,
    head: Head,
}

#[derive(Deserialize)]
struct Head {
    sha: String,
}

#[derive(Deserialize)]
struct CheckRuns {
    total_count: usize,
    check_runs: Vec<CheckRun>,
}

#[derive(Deserialize)]
struct CheckRun {
    name: String,
    /// None until it has ended.
    conclusion: Option<String>,
    #[serde(default)]
    output: Value,
    html_url: Option<String>,
}

/// The older kind of check, which services other than Actions still use.
#[derive(Deserialize)]
struct Statuses {
    statuses: Vec<Status>,
}

#[derive(Deserialize)]
struct Status {
    context: String,
    state: String,
    description: Option<String>,
    target_url: Option<String>,
}

impl Pulls {
    pub fn new(crew: &Crew, repository: &Repository) -> Self {
        Self { gh: Gh::new(crew), repository: repository.clone() }
    }

    /// The one that was opened from `account:branch`, in whatever state.
    pub async fn find(&self, head: &str) -> Result<Option<u32>> {
        let head: String = byte_serialize(head.as_bytes()).collect();
        let found: Vec<Numbered> = self.get(&format!("pulls?state=all&head={head}")).await?;
        Ok(found.first().map(|it| it.number))
    }

    pub async fn has_fork(&self, other: &Repository) -> Result<bool> {
        let described: Value = self.gh.get(&format!("repos/{other}"), other.as_str()).await?;
        let is_ours = |it: &str| it.eq_ignore_ascii_case(self.repository.as_str());
        Ok(["parent", "source"]
            .iter()
            .any(|it| described[it]["full_name"].as_str().is_some_and(is_ours)))
    }

    pub async fn open(&self, head: &str, base: &str, title: &str, body: &str) -> Result<u32> {
        self.create("pulls", title, body, &[("head", head), ("base", base)]).await
    }

    /// Gives its link.
    pub async fn file_issue(&self, title: &str, body: &str) -> Result<String> {
        let number = self.create("issues", title, body, &[]).await?;
        Ok(format!("https://github.com/{}/issues/{number}", self.repository))
    }

    pub async fn read(&self, number: u32) -> Result<PullReading> {
        let pull: Pull = self.get(&format!("pulls/{number}")).await?;
        let state = match pull.merged_at {
            Some(_) => PullState::Merged,
            None if pull.state == "closed" => PullState::Closed,
            None if pull.draft == Some(true) => PullState::Draft,
            None => PullState::Open,
        };
        let mut read =
            PullReading { state, head: pull.head.sha, checks: None, failures: Vec::new() };
        // A token may be allowed pull requests and not checks. The state is known all the same.
        if !state.is_final()
            && let Ok((checks, failures)) = self.checks(&read.head).await
        {
            (read.checks, read.failures) = (checks, failures);
        }
        Ok(read)
    }

    async fn checks(&self, commit: &str) -> Result<(Option<Checks>, Vec<Value>)> {
        let commit: String = byte_serialize(commit.as_bytes()).collect();
        let runs: CheckRuns =
            self.get(&format!("commits/{commit}/check-runs?per_page=100")).await?;
        let Statuses { statuses } =
            self.get(&format!("commits/{commit}/status?per_page=100")).await?;
        let is_partial = runs.total_count > runs.check_runs.len();
        let runs = runs.check_runs.into_iter().map(|run| {
            let said =
                ["title", "summary"].map(|part| run.output[part].as_str().unwrap_or_default());
            (run.conclusion.unwrap_or_default(), run.name, said.join("\n"), run.html_url)
        });
        let statuses = statuses
            .into_iter()
            .map(|it| (it.state, it.context, it.description.unwrap_or_default(), it.target_url));
        let (mut all, mut failures) =
            (Vec::from_iter(is_partial.then_some(Checks::Pending)), vec![]);
        for (outcome, name, said, link) in runs.chain(statuses) {
            all.push(match outcome.as_str() {
                "success" | "neutral" | "skipped" => Checks::Passing,
                "failure" | "timed_out" | "error" => Checks::Failing,
                _ => Checks::Pending,
            });
            if all.last() == Some(&Checks::Failing) && failures.len() < FAILURES_KEPT {
                let link = link.map(|link| clip(&link, 300));
                failures.push(
                    json!({"check": clip(&name, 200), "said": clip(&said, 2_000), "link": link}),
                );
            }
        }
        let worst = [Checks::Failing, Checks::Pending, Checks::Passing];
        Ok((worst.into_iter().find(|it| all.contains(it)), failures))
    }

    async fn get<T: serde::de::DeserializeOwned>(&self, path: &str) -> Result<T> {
        self.gh.get(&format!("repos/{}/{path}", self.repository), self.repository.as_str()).await
    }

    async fn create(
        &self,
        kind: &str,
        title: &str,
        body: &str,
        more: &[(&str, &str)],
    ) -> Result<u32> {
        let (title, body) = (clip(title, LONGEST_TITLE), clip(body, LONGEST_BODY));
        let fields = [&[("title", title.as_str()), ("body", body.as_str())], more].concat();
        let path = format!("repos/{}/{kind}", self.repository);
        let Numbered { number } = self.gh.post(&path, &fields, self.repository.as_str()).await?;
        Ok(number)
    }
}
