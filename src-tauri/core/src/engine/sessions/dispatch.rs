//! Makes a session's task from items. The preview and the dispatch are one function's result.

use crate::engine::Engine;
use crate::error::{Code, Error, Result};
use crate::ledger::{Dispatch, Ledger, SessionRecord};
use crate::repository::Repository;
use crate::session::prompts::{self, Report};
use crate::session::{CoderKind, LARGEST_BATCH};
use crate::settings::{Sessions, Settings};
use crate::view::{DispatchPreview, DispatchRequest};

struct Plan {
    reports: Vec<Report>,
    task: String,
    repositories: Vec<Repository>,
}

impl Engine {
    pub async fn preview_dispatch(
        ledger: &Ledger,
        settings: &Settings,
        request: &DispatchRequest,
    ) -> Result<DispatchPreview> {
        let plan = Plan::new(ledger, settings, request).await?;
        let hindrance = check_ready(settings, &plan.repositories).err();
        let repo = only(&plan.repositories).map(Repository::as_str);
        Ok(DispatchPreview {
            to_copy: task(prompts::COPIED, &plan.reports, repo, &settings.sessions),
            images: prompts::images(&plan.reports).into_iter().map(|it| it.file.name).collect(),
            repo: repo.map(Into::into),
            repos: plan.repositories.iter().map(ToString::to_string).collect(),
            prompt: plan.task,
            hindrance,
        })
    }

    /// A missing clone fails the session and not this call, so that it stays on the row.
    pub async fn dispatch(
        &self,
        settings: &Settings,
        request: &DispatchRequest,
        by_owner: bool,
    ) -> Result<SessionRecord> {
        // A ledger that was restored from a backup may not know of them.
        let (withheld, now) = (settings.crew.no_model_channels.clone(), self.clock.now());
        self.ledger.run(move |ledger| ledger.withhold(&withheld, now)).await?;
        let plan = Plan::new(&self.ledger, settings, request).await?;
        let (coder, repository) = settled(settings, &plan.repositories)?;
        let (repository, Plan { reports, task, .. }) = (repository.clone(), plan);
        let mode = request.mode.unwrap_or(settings.sessions.mode);
        let dispatch = Dispatch { reports, task, repository, coder, mode, by_owner };
        self.ledger.run(move |ledger| ledger.dispatch(&dispatch, now)).await
    }
}

impl Plan {
    async fn new(ledger: &Ledger, settings: &Settings, request: &DispatchRequest) -> Result<Self> {
        let refused = |cause: &str, hint| Err(Error::new(Code::BadRequest, cause, hint));
        if !(1..=LARGEST_BATCH).contains(&request.keys.len()) {
            return refused(
                &format!("A session takes 1 to {LARGEST_BATCH} items."),
                "Choose others.",
            );
        }
        let keys = request.keys.clone();
        let reports = ledger.run(move |ledger| ledger.reports(&keys)).await?;
        let chosen = request.repo.as_deref().map(str::parse::<Repository>).transpose()?;
        let repositories_of = |report: &Report| {
            let named = report.hand_off.as_ref().map(|hand_off| hand_off.repo.as_str());
            let named = named.or(chosen.as_ref().map(Repository::as_str));
            settings.repositories_to_fix(named, &report.key.channel, &report.channel_name)
        };
        let repositories = repositories_of(&reports[0]);
        if reports.iter().any(|report| repositories_of(report) != repositories) {
            return refused("These items are for different repositories.", "Dispatch them apart.");
        } else if reports.iter().any(|report| report.audience != reports[0].audience) {
            let cause =
                "These items have different readers, and one's reply could give another away.";
            return refused(cause, "Dispatch each workspace's and each private channel's apart.");
        }
        let repository = only(&repositories).map(Repository::as_str);
        let task = task(prompts::TASK, &reports, repository, &settings.sessions);
        Ok(Self { reports, task, repositories })
    }
}

fn settled<'a>(
    settings: &Settings,
    repositories: &'a [Repository],
) -> Result<(CoderKind, &'a Repository)> {
    let missing = |cause, hint| Error::new(Code::NotSetUp, cause, hint);
    let coder = settings.coder().ok_or_else(|| {
        missing("No agent is set up for sessions.", "Choose one in Settings, or copy the task.")
    })?;
    let repository = only(repositories).ok_or_else(|| match repositories.len() {
        0 => missing("No repository is set for this item.", "Add a clone in Settings."),
        _ => missing("Several repositories would fit this item.", "Choose one."),
    })?;
    Ok((coder, repository))
}

pub(in crate::engine) fn check_ready(
    settings: &Settings,
    repositories: &[Repository],
) -> Result<()> {
    settled(settings, repositories).and_then(|(_, it)| clone_of(settings, it)).map(drop)
}

pub(super) fn clone_of<'a>(
    settings: &'a Settings,
    repository: &Repository,
) -> Result<&'a std::path::Path> {
    settings.sessions.clone_of(repository.as_str()).ok_or_else(|| {
        let hint = format!("Add {repository}=FOLDER to `clones` in Settings.");
        Error::new(Code::NotSetUp, format!("No local clone is set for {repository}."), hint)
    })
}

fn only(repositories: &[Repository]) -> Option<&Repository> {
    repositories.first().filter(|_| repositories.len() == 1)
}

fn task(opening: &str, reports: &[Report], repository: Option<&str>, own: &Sessions) -> String {
    let commands = repository.map(|it| own.commands_of(it)).unwrap_or_default();
    prompts::task(opening, reports, repository, &commands, &own.prompt)
}
