//! Requests and responses, as the window and the command line see them.

mod acts;
mod data;
mod items;
mod reports;
mod status;

pub use acts::*;
pub use data::*;
pub use items::*;
pub use reports::*;
pub use status::*;
