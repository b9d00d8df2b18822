//! The commands under `snippets`.

use clap::{ArgGroup, Subcommand};
use radar_core::key::ItemKey;

#[derive(Subcommand)]
pub enum Snippets {
    /// List them, as with no command
    List,
    /// Save a new one
    #[command(alias = "save")]
    Add {
        name: String,
        /// {name} stands for the asker's name; - reads standard input
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Print one's text, to pipe into `send KEY --text -`
    Show {
        name: String,
        /// Fill in the name of this item's asker
        #[arg(long = "for", value_name = "KEY")]
        key: Option<ItemKey>,
    },
    /// Change one's text or name
    #[command(group = ArgGroup::new("change").required(true).multiple(true))]
    Edit {
        name: String,
        /// Its new text; - reads standard input
        #[arg(group = "change")]
        text: Option<String>,
        /// Its new name
        #[arg(long, group = "change", value_name = "NAME")]
        rename: Option<String>,
    },
    /// Delete one
    #[command(aliases = ["delete", "rm"])]
    Remove { name: String },
}
