//! Measures the ledger at each size, beside bare SQLite. `cargo xtask bench` runs this.

mod bare;
mod calls;
mod imports;
mod live;
mod previews;
mod talk;
mod timing;
mod triage;
mod workspace;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    let Some((part, paths)) = arguments.split_first() else { bail!("name a part") };
    match (part.to_str(), paths) {
        (Some("import"), [folder, cli]) => imports::measure(folder, cli),
        (Some("bare"), [export, database]) => bare::import(export, database),
        (Some("calls"), [folder, slack]) => calls::measure(folder, slack),
        (Some("preview"), [folder]) => previews::measure(folder),
        (Some("triage"), [export]) => triage::measure(export),
        (Some("profile"), [export, home]) => imports::in_this_process(export, home),
        _ => bail!("`cargo xtask help` says how to run the benchmarks"),
    }
}

/// Where one workspace's files are.
struct Place(PathBuf);

impl Place {
    fn of(folder: &Path, workspace: &workspace::Workspace) -> Self {
        Self(folder.join(workspace.name))
    }

    fn export(&self) -> PathBuf {
        self.0.join("export")
    }

    fn home(&self) -> PathBuf {
        self.0.join("home")
    }

    fn bare(&self) -> PathBuf {
        self.0.join("bare.db")
    }
}
