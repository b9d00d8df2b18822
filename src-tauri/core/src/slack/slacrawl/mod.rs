//! A slacrawl database, read and never written.

use std::path::Path;

use super::Source;
use crate::error::{Code, Error, Result};

pub fn source(_database: &Path) -> Result<Source> {
    Err(Error::new(Code::Unsupported, "A slacrawl database cannot be followed.", "Use a token."))
}
