//! The owner's Claude Code, headless.

use std::path::Path;

use super::Runtime;
use crate::error::Result;
use crate::settings::Crew;
use crate::view::{Destination, Program};

pub fn runtime(_crew: &Crew, _folder: &Path) -> Result<Box<dyn Runtime>> {
    todo!()
}

pub fn destination(_crew: &Crew) -> Destination {
    todo!()
}

/// Calls no model.
pub async fn inspect(_crew: &Crew) -> Program {
    todo!()
}
