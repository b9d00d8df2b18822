//! `completions` and `man`: the commands' own definition, in the forms that shells and man read.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;
use radar_core::Result;
use radar_core::home::disk_error;

use crate::Exit;
use crate::args::Args;
use crate::output::to_stdout;

pub fn completions(shell: Shell) -> Result<Exit> {
    // Not straight to standard output, where the library panics at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), env!("CARGO_BIN_NAME"), &mut script);
    // For bash the library spells the dash in our name in two ways, so no command's flags complete.
    let script = String::from_utf8_lossy(&script).replace("slack__subcmd__radar", "slack__radar");
    to_stdout(script.as_bytes()).map(|_| Exit::Done)
}

pub fn pages(folder: &Path) -> Result<Exit> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Args::command(), folder))
        .map_err(|error| disk_error(folder, &error))?;
    Ok(Exit::Done)
}
