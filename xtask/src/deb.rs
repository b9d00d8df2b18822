//! The Debian package.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{ask, output, root, run};

const PROGRAMS: [&str; 2] = ["slack-radar", "slack-radar-desktop"];

/// From the checkout, to below /usr/share.
const FILES: &[(&str, &str)] = &[
    ("packaging/slack-radar-desktop.desktop", "applications/slack-radar-desktop.desktop"),
    ("icons/icon.png", "icons/hicolor/256x256/apps/slack-radar.png"),
    ("icons/icon.svg", "icons/hicolor/scalable/apps/slack-radar.svg"),
    ("LICENSE", "doc/slack-radar/copyright"),
];

const COMPLETIONS: &[(&str, &str)] = &[
    ("bash", "bash-completion/completions/slack-radar"),
    ("zsh", "zsh/vendor-completions/_slack-radar"),
    ("fish", "fish/vendor_completions.d/slack-radar.fish"),
];

/// What the programs need besides the libraries that they are linked to.
const ALSO_NEEDED: &str = "ca-certificates, xdg-utils";

pub fn check_tools() -> Result<()> {
    ensure!(
        ask(Command::new("dpkg-shlibdeps").arg("--version")).is_some(),
        "A .deb is made with dpkg-dev. Install that, or use `cargo install`: see docs/install.md."
    );
    Ok(())
}

/// Packs the two programs in `programs`, and gives the package's path inside `folder`.
pub fn make(programs: &Path, folder: &Path) -> Result<PathBuf> {
    let tree = folder.join("debian/slack-radar");
    let (bin, share) = (tree.join("usr/bin"), tree.join("usr/share"));
    for name in PROGRAMS {
        copy(&programs.join(name), &bin.join(name))?;
    }
    for (from, to) in FILES {
        copy(&root().join(from), &share.join(to))?;
    }
    let command_line = || Command::new(bin.join("slack-radar"));
    for (shell, to) in COMPLETIONS {
        write(&share.join(to), &output(command_line().args(["completions", shell]))?)?;
    }
    let pages = share.join("man/man1");
    output(command_line().arg("man").arg(&pages))?;
    run(Command::new("gzip").args(["--best", "--no-name", "--recursive"]).arg(&pages))?;

    let version = output(command_line().arg("--version"))?;
    let version = version.split_whitespace().last().context("slack-radar gave no version")?;
    let architecture = output(Command::new("dpkg").arg("--print-architecture"))?;
    let size = output(Command::new("du").args(["-sk", "--apparent-size"]).arg(&tree))?;
    let control = format!(
        "{}Version: {}\nArchitecture: {}\nInstalled-Size: {}\nDepends: {}, {ALSO_NEEDED}\n",
        fs::read_to_string(root().join("packaging/control"))?,
        // To dpkg, only a tilde sorts a pre-release before its release.
        version.replace('-', "~"),
        architecture.trim(),
        size.split_whitespace().next().context("du gave no size")?,
        libraries(folder, &bin)?,
    );
    write(&tree.join("DEBIAN/control"), &control)?;

    // Whatever the umask was.
    run(Command::new("chmod").args(["-R", "u=rwX,go=rX"]).arg(&tree))?;
    let package = folder.join(format!("slack-radar_{version}_{}.deb", architecture.trim()));
    output(
        Command::new("dpkg-deb").args(["--root-owner-group", "--build"]).args([&tree, &package]),
    )?;
    fs::remove_dir_all(folder.join("debian"))?;
    Ok(package)
}

/// The packages that hold the linked libraries, at the least versions that have all symbols used.
fn libraries(folder: &Path, bin: &Path) -> Result<String> {
    // It runs only inside what looks like a source package.
    write(&folder.join("debian/control"), "")?;
    fs::create_dir_all(folder.join("debian/slack-radar/DEBIAN"))?;
    let mut find = Command::new("dpkg-shlibdeps");
    let found =
        output(find.arg("-O").args(PROGRAMS.map(|name| bin.join(name))).current_dir(folder))?;
    let depends = found.lines().find_map(|line| line.strip_prefix("shlibs:Depends="));
    Ok(depends.context("dpkg-shlibdeps named no library")?.to_owned())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    make_folder_of(to)?;
    fs::copy(from, to).map(drop).with_context(|| format!("cannot copy {}", from.display()))
}

fn write(path: &Path, text: &str) -> Result<()> {
    make_folder_of(path)?;
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

fn make_folder_of(path: &Path) -> Result<()> {
    Ok(path.parent().map_or(Ok(()), fs::create_dir_all)?)
}
