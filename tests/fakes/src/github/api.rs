//! What GitHub's REST API answers, with its limits on a search.

use serde_json::{Value, json};

use super::{GitHub, GitHubRequest, State};

const HOST: &str = "api.github.com";
const ANY: &str = "*";

pub(super) fn answer(state: &State, request: &GitHubRequest, per_page: usize) -> (u16, Value) {
    let path = request.path.to_lowercase();
    let found = match path.split('/').skip(1).collect::<Vec<_>>()[..] {
        _ if request.method != "GET" || request.host != HOST => None,
        ["user"] => Some(json!({"login": GitHub::LOGIN})),
        ["search", "issues"] => {
            let query = Query::read(request.query.as_deref().unwrap_or_default());
            let invalid =
                |why| json!({"message": "Validation Failed", "errors": [{"message": why}]});
            return search(state, &query, per_page)
                .map_or_else(|why| (422, invalid(why)), |it| (200, it));
        }
        ["repos", owner, name] => {
            state.repositories.get(&format!("{owner}/{name}")).map(|it| json!({"full_name": it}))
        }
        ["repos", owner, name, "issues", number] => (state.issues.iter())
            .filter(|(repository, _)| *repository == format!("{owner}/{name}"))
            .find(|(_, issue)| issue["number"].as_u64() == number.parse().ok())
            .map(|(_, issue)| issue.clone()),
        _ => None,
    };
    found.map_or_else(|| (404, json!({"message": "Not Found"})), |found| (200, found))
}

/// The repositories that a request could tell of.
pub(super) fn reach(request: &GitHubRequest) -> Vec<String> {
    let path = request.path.to_lowercase();
    match (&path.split('/').skip(1).collect::<Vec<_>>()[..], &request.query) {
        _ if request.host != HOST || path.contains("/../") => vec![ANY.into()],
        (["user"], _) => Vec::new(),
        (["repos", owner, name, ..], _) => vec![format!("{owner}/{name}")],
        (["search", "issues"], Some(query)) => {
            let query = Query::read(query);
            query.repositories.into_iter().chain(query.is_unbounded.then(|| ANY.into())).collect()
        }
        _ => vec![ANY.into()],
    }
}

#[derive(Default)]
struct Query {
    words: Vec<String>,
    repositories: Vec<String>,
    wants_pull_requests: Option<bool>,
    operators: usize,
    is_unbounded: bool,
}

impl Query {
    fn read(text: &str) -> Self {
        let (mut query, mut is_grouped) = (Self::default(), false);
        for token in text.split_whitespace() {
            is_grouped |= token.starts_with("(repo:");
            let word = token.trim_matches(['(', ')']);
            match word.to_lowercase().split_once(':') {
                Some(("repo", name)) => query.repositories.push(name.into()),
                Some(("is" | "type", "issue")) => query.wants_pull_requests = Some(false),
                Some(("is" | "type", "pr" | "pull-request")) => {
                    query.wants_pull_requests = Some(true)
                }
                Some(("org" | "user" | "owner", _)) => query.is_unbounded = true,
                None if ["AND", "OR", "NOT"].contains(&word) => {
                    query.operators += 1;
                    query.is_unbounded |= !is_grouped;
                }
                _ => query.words.push(word.to_lowercase()),
            }
            is_grouped &= !token.ends_with(')');
        }
        query.is_unbounded |= query.repositories.is_empty();
        query
    }
}

/// A hit has every word in its title or its body.
fn search(state: &State, query: &Query, per_page: usize) -> Result<Value, &'static str> {
    let Some(wants_pull_requests) = query.wants_pull_requests else {
        return Err("Query must include 'is:issue' or 'is:pull-request'");
    };
    if query.words.join(" ").chars().count() > 256 {
        return Err("The search is longer than 256 characters.");
    } else if query.operators > 5 {
        return Err("More than five AND / OR / NOT operators were used.");
    } else if !query.is_unbounded
        && !query.repositories.iter().any(|it| state.repositories.contains(it))
    {
        return Err("The listed users and repositories cannot be searched either because the \
                    resources do not exist or you do not have permission to view them.");
    }
    let hits: Vec<&Value> = (state.issues.iter())
        .filter(|(repository, _)| query.is_unbounded || query.repositories.contains(repository))
        .map(|(_, issue)| issue)
        .filter(|issue| issue["pull_request"].is_object() == wants_pull_requests)
        .filter(|issue| {
            let text = ["title", "body"].map(|field| issue[field].as_str().unwrap_or_default());
            let text = text.join(" ").to_lowercase();
            query.words.iter().all(|word| text.contains(word))
        })
        .collect();
    let page = &hits[..hits.len().min(per_page)];
    Ok(json!({"total_count": hits.len(), "incomplete_results": false, "items": page}))
}
