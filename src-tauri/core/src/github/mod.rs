//! Reads issues and pull requests through the owner's `gh`.

use serde::Serialize;

use crate::error::Result;
use crate::repository::Repository;
use crate::settings::Crew;
use crate::view::Program;

/// Can read these repositories, and no other.
pub struct GitHub {}

/// An issue or a pull request.
#[derive(Debug, Clone, Serialize)]
pub struct Found {
    pub repository: Repository,
    pub number: u32,
    pub url: String,
    pub title: String,
    /// open, closed, merged or draft.
    pub state: String,
    pub is_pull_request: bool,
}

impl GitHub {
    pub fn new(_crew: &Crew, _repositories: &[Repository]) -> Self {
        todo!()
    }

    /// `words` and `repository` are a model's. With none named, all are searched.
    pub async fn search(&self, _words: &str, _repository: Option<&str>) -> Result<Vec<Found>> {
        todo!()
    }

    /// `reference` is a model's: a link, `owner/name#12`, or a number where there is one repository.
    pub async fn view(&self, _reference: &str) -> Result<Found> {
        todo!()
    }
}

pub async fn inspect(_crew: &Crew) -> Program {
    todo!()
}
