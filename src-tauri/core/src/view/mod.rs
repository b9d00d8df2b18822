//! Requests and responses, as the window and the command line see them.

mod acts;
mod crew;
mod data;
mod grants;
mod insights;
mod items;
mod memory;
mod repeats;
mod reports;
mod sessions;
mod status;
mod triage;
mod watches;

pub use acts::*;
pub use crew::*;
pub use data::*;
pub use grants::*;
pub use insights::*;
pub use items::*;
pub use memory::*;
pub use repeats::*;
pub use reports::*;
pub use sessions::*;
pub use status::*;
pub use triage::*;
pub use watches::*;
