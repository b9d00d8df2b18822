//! An issue or a pull request: as GitHub gives it, and as a model is shown it.

use serde::{Deserialize, Serialize};

use crate::pattern::Pattern;
use crate::redact::redact;
use crate::repository::Repository;

const LONGEST_TITLE: usize = 256;
const MOST_LABELS: usize = 8;
const LONGEST_WORD: usize = 50;

/// A template's guidance, and whatever else a reader of the page does not see.
static COMMENT: Pattern = Pattern::new(r"(?s)<!--.*?-->");

/// An issue or a pull request. Its text is redacted and clipped, and no more trusted than Slack's.
#[derive(Debug, Clone, Serialize)]
pub struct Found {
    pub repository: Repository,
    pub number: u32,
    pub url: String,
    pub title: String,
    /// open, closed, merged or draft.
    pub state: String,
    pub is_pull_request: bool,
    /// Why an issue was closed: completed, not_planned or duplicate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closed_as: Option<String>,
    /// When it was closed or merged, in RFC 3339.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closed_at: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
    pub body: String,
}

impl Found {
    /// In characters of JSON.
    pub(super) fn length(&self) -> usize {
        serde_json::to_string(self).map_or(0, |json| json.chars().count())
    }
}

#[derive(Deserialize)]
pub(super) struct Issue {
    html_url: String,
    number: u32,
    title: String,
    state: String,
    state_reason: Option<String>,
    closed_at: Option<String>,
    body: Option<String>,
    draft: Option<bool>,
    #[serde(default)]
    labels: Vec<Label>,
    pull_request: Option<PullRequest>,
}

#[derive(Deserialize)]
struct Label {
    name: String,
}

#[derive(Deserialize)]
struct PullRequest {
    merged_at: Option<String>,
}

impl Issue {
    /// None where it is in another repository.
    pub fn among(self, allowed: &[Repository], longest_body: usize) -> Option<Found> {
        let repository = self.html_url.parse().ok().filter(|it| allowed.contains(it))?;
        let (number, is_pull_request) = (self.number, self.pull_request.is_some());
        let is_closed = self.state == "closed";
        let state = match self.pull_request.and_then(|it| it.merged_at) {
            Some(_) => "merged",
            None if is_closed => "closed",
            None if self.draft == Some(true) => "draft",
            None => "open",
        };
        let kind = if is_pull_request { "pull" } else { "issues" };
        let body = self.body.unwrap_or_default();
        let body = COMMENT.regex().replace_all(body.as_bytes(), b"".as_slice());
        let if_closed =
            |text: Option<String>| Some(clip(&text.filter(|_| is_closed)?, LONGEST_WORD));
        let labels = self.labels.iter().take(MOST_LABELS);
        Some(Found {
            url: format!("https://github.com/{repository}/{kind}/{number}"),
            repository,
            number,
            title: clip(&self.title, LONGEST_TITLE),
            state: state.into(),
            is_pull_request,
            closed_as: if_closed(self.state_reason),
            closed_at: if_closed(self.closed_at),
            labels: labels.map(|label| clip(&label.name, LONGEST_WORD)).collect(),
            body: clip(&String::from_utf8_lossy(&body), longest_body),
        })
    }
}

/// Redacts first, since half a secret would not be recognised as one.
pub(super) fn clip(text: &str, most: usize) -> String {
    let text = redact(&text.trim().replace(|c: char| c.is_control() && !"\n\t".contains(c), ""));
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
