//! Our own loop over a model's API.

use super::Runtime;
use crate::error::Result;
use crate::settings::Crew;
use crate::view::Destination;

pub fn runtime(_crew: &Crew) -> Result<Box<dyn Runtime>> {
    todo!()
}

pub fn destinations(_crew: &Crew) -> Vec<Destination> {
    todo!()
}
