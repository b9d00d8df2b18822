//! The part of GitHub's REST API that sessions use: pull requests, their checks, and new issues.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{GitHubRequest, State};

/// None for any other request.
pub(super) fn answer(
    state: &mut State,
    request: &GitHubRequest,
    params: &BTreeMap<String, String>,
    sent: &Value,
) -> Option<(u16, Value)> {
    let path: Vec<&str> = request.path.split('/').skip(1).collect();
    let ["repos", owner, name, ref rest @ ..] = path[..] else { return None };
    let repository = format!("{owner}/{name}");
    let known = state.issues.iter().filter(|(it, _)| *it == repository).map(|(_, issue)| issue);
    let mut pulls = known.clone().filter(|issue| issue["pull_request"].is_object());
    let next = known.filter_map(|issue| issue["number"].as_u64()).max().unwrap_or(0) as u32 + 1;
    let field = |name: &str| sent[name].as_str().unwrap_or_default();
    let invalid =
        |why| Some((422, json!({"message": "Validation Failed", "errors": [{"message": why}]})));
    Some(match (request.method.as_str(), rest) {
        _ if !state.repositories.contains(&repository) => return None,
        ("GET", []) => {
            let parent = state.parents.get(&repository).map(|it| json!({"full_name": it}));
            (200, json!({"full_name": repository, "fork": parent.is_some(), "parent": parent}))
        }
        ("GET", ["pulls"]) => {
            let from_head =
                pulls.filter(|pull| params.get("head").is_none_or(|head| pull["head"] == **head));
            (200, from_head.map(|pull| describe(state, &repository, pull)).collect())
        }
        ("GET", ["pulls", number]) => (
            200,
            describe(
                state,
                &repository,
                pulls.find(|it| it["number"].as_u64() == number.parse().ok())?,
            ),
        ),
        ("GET", ["commits", commit, "check-runs"]) => {
            let runs: Vec<&Value> =
                state.checks.iter().filter(|it| it["head_sha"] == *commit).collect();
            (200, json!({"total_count": runs.len(), "check_runs": runs}))
        }
        ("GET", ["commits", _, "status"]) => (200, json!({"state": "pending", "statuses": []})),
        ("POST", ["issues"]) => {
            (201, state.add(&repository, "issues", next, field("title"), field("body")).clone())
        }
        ("POST", ["pulls"])
            if pulls.any(|it| it["head"] == sent["head"] && it["state"] == "open") =>
        {
            return invalid("A pull request already exists");
        }
        ("POST", ["pulls"])
            if tip(state, &repository, field("head")).is_none() || field("base") != "main" =>
        {
            return invalid("The head or the base is invalid");
        }
        ("POST", ["pulls"]) => {
            let pull = state.add(&repository, "pull", next, field("title"), field("body"));
            (pull["head"], pull["pull_request"]) =
                (sent["head"].clone(), json!({"merged_at": null}));
            (201, pull.clone())
        }
        _ => return None,
    })
}

fn describe(state: &State, repository: &str, issue: &Value) -> Value {
    let mut pull = issue.clone();
    let commit = tip(state, repository, issue["head"].as_str().unwrap_or_default());
    pull["merged_at"] = issue["pull_request"]["merged_at"].clone();
    pull["head"] = json!({"label": issue["head"], "sha": commit.unwrap_or_else(|| "0".repeat(40))});
    pull
}

/// Of `account:branch`.
fn tip(state: &State, repository: &str, head: &str) -> Option<String> {
    let (hosted, (_, branch)) = (state.hosted.get(repository)?, head.split_once(':')?);
    hosted.branches().iter().any(|it| it == branch).then(|| hosted.in_bare(&["rev-parse", branch]))
}
