//! The files of `prompts/`, and how they are put together.

use crate::run::{Agent, Job};
use crate::settings::Crew;
use crate::tools::Role;

macro_rules! prompt {
    ($name:literal) => {
        include_str!(concat!("../../../../prompts/", $name, ".md"))
    };
}

pub fn built_in(member: Agent) -> &'static str {
    match member {
        Agent::Lead => concat!(prompt!("crew"), "\n", prompt!("lead"), "\n", prompt!("verdicts")),
        Agent::Investigator => concat!(prompt!("crew"), "\n", prompt!("investigator")),
        Agent::Watcher => concat!(prompt!("crew"), "\n", prompt!("watcher")),
    }
}

/// Holds no text from Slack.
pub(super) fn system(job: Job, crew: &Crew) -> String {
    match (built_in(job.agent()), crew.prompt(job.agent()).trim()) {
        (own, "") => own.into(),
        (own, added) => format!("{own}\nThe owner adds:\n{added}\n"),
    }
}

pub(super) fn task(role: Role) -> &'static str {
    match role {
        Role::Client | Role::Judge => prompt!("jobs/judge"),
        Role::Crew(Job::Triage) => prompt!("jobs/triage"),
        Role::Crew(Job::Digest) => prompt!("jobs/digest"),
        Role::Crew(Job::Ask) => prompt!("jobs/ask"),
        Role::Crew(Job::Reanalyze) => prompt!("jobs/reanalyze"),
        Role::Crew(Job::Chat) => prompt!("jobs/chat"),
        Role::Crew(Job::Investigate) => prompt!("jobs/investigate"),
        Role::Crew(Job::Watch) => prompt!("jobs/watch"),
    }
}

pub(super) fn task_without_tools(job: Job) -> Option<&'static str> {
    match job {
        Job::Triage => Some(prompt!("without-tools/triage")),
        Job::Watch => Some(prompt!("without-tools/watch")),
        Job::Digest => Some(prompt!("without-tools/digest")),
        Job::Chat => Some(prompt!("without-tools/chat")),
        Job::Ask | Job::Reanalyze | Job::Investigate => None,
    }
}
