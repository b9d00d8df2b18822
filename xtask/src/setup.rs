//! Finds what the machine lacks. With apt it is installed; elsewhere the owner is told what to get.

use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::shell::{ask, cargo, npm, run};

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    App,
    Tests,
}

const APP_PACKAGES: &[&str] = &[
    "build-essential",
    "ca-certificates",
    "fonts-noto-color-emoji",
    "libdbus-1-dev",
    "libgtk-3-dev",
    "libwebkit2gtk-4.1-dev",
    "pkg-config",
    "xdg-utils",
];

const TEST_PACKAGES: &[&str] = &[
    "dbus-daemon",
    "dunst",
    "fonts-dejavu-core",
    "fonts-inter",
    "gh",
    "git",
    "gnome-keyring",
    "libglib2.0-bin",
    "util-linux",
    "webkit2gtk-driver",
    "xdotool",
    "xvfb",
];

pub fn ensure(need: Need) -> Result<()> {
    check_node()?;
    if cfg!(target_os = "macos") {
        ensure!(
            ask(Command::new("xcode-select").arg("--print-path")).is_some(),
            "Apple's command line tools are missing. Run `xcode-select --install`, then try again."
        );
        ensure!(
            need == Need::App || ask(Command::new("gh").arg("--version")).is_some(),
            "The GitHub CLI is missing. Run `brew install gh`, then try again."
        );
        Ok(())
    } else if cfg!(windows) {
        check_webview2()
    } else if ask(Command::new("apt-get").arg("--version")).is_some() {
        install_with_apt(need)
    } else {
        check_other_linux(need)
    }
}

pub fn ensure_rust_tools() -> Result<()> {
    for (command, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if ask(&mut cargo(&[command, "--version"])).is_none() {
            eprintln!("{component} is missing, and will be installed with rustup.");
            run(Command::new("rustup").args(["component", "add", component]))
                .with_context(|| format!("Install {component} for this Rust, then try again"))?;
        }
    }
    Ok(())
}

fn check_node() -> Result<()> {
    const REMEDY: &str = "Install Node.js 20.19, or 22.12 or later, with npm, then try again.";
    let Some(version) = ask(Command::new("node").arg("--version")) else {
        bail!("Node.js is missing. {REMEDY}");
    };
    ensure!(suits_vite(&version), "Node.js {version} cannot build the window. {REMEDY}");
    ensure!(ask(&mut npm(&["--version"])).is_some(), "npm is missing. {REMEDY}");
    Ok(())
}

fn suits_vite(node_version: &str) -> bool {
    let mut numbers = node_version.trim_start_matches('v').split('.').map(str::parse::<u32>);
    let (Some(Ok(major)), Some(Ok(minor))) = (numbers.next(), numbers.next()) else { return false };
    (major == 20 && minor >= 19) || (major, minor) >= (22, 12)
}

fn install_with_apt(need: Need) -> Result<()> {
    let format = "--showformat=${db:Status-Status} ${Package}, ${Provides}\n";
    let listing = ask(Command::new("dpkg-query").args(["--show", format]))
        .context("dpkg-query cannot list the installed packages")?;
    let wanted = APP_PACKAGES.iter().chain(if need == Need::Tests { TEST_PACKAGES } else { &[] });
    let missing: Vec<&str> = wanted.copied().filter(|name| !is_installed(&listing, name)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let is_root = ask(Command::new("id").arg("-u")).is_some_and(|id| id == "0");
    let names = missing.join(" ");
    let through = if is_root { "" } else { " through sudo" };
    eprintln!("These packages are missing, and will be installed with apt{through}:\n  {names}");
    let apt = |arguments: &[&str]| {
        let mut command = Command::new(if is_root { "env" } else { "sudo" });
        command.args((!is_root).then_some("env")).arg("DEBIAN_FRONTEND=noninteractive");
        command.args(["apt-get", "-q", "-o", "DPkg::Lock::Timeout=300"]).args(arguments);
        command
    };
    // One broken source fails the update, while the others may still have all that is needed.
    if let Err(error) = run(&mut apt(&["update"])) {
        eprintln!("warning: {error:#}");
    }
    run(apt(&["install", "--yes", "--no-install-recommends", "--no-remove"]).args(&missing))
        .with_context(|| format!("As root, run `apt-get install {names}`, then try again"))
}

/// Under its own name, or as one that another package provides.
fn is_installed(listing: &str, package: &str) -> bool {
    let installed = listing.lines().filter_map(|line| line.strip_prefix("installed "));
    let mut names = installed.flat_map(|names| names.split(", "));
    names.any(|name| name.split(' ').next() == Some(package))
}

fn check_other_linux(need: Need) -> Result<()> {
    let libraries = ["webkit2gtk-4.1", "gtk+-3.0", "dbus-1"];
    let has_library =
        |name: &&str| ask(Command::new("pkg-config").args(["--exists", name])).is_some();
    let mut missing: Vec<&str> = libraries.into_iter().filter(|name| !has_library(name)).collect();
    if need == Need::Tests {
        let programs = [
            "WebKitWebDriver",
            "Xvfb",
            "dbus-daemon",
            "dunst",
            "gh",
            "gio",
            "gnome-keyring-daemon",
            "setpriv",
            "xdotool",
        ];
        let has_program = |name: &&str| std::path::Path::new("/usr/bin").join(name).exists();
        missing.extend(programs.into_iter().filter(|name| !has_program(name)));
    }
    ensure!(
        missing.is_empty(),
        "Install these with the system's package manager, then try again: {}.\n\
         Fedora has the libraries in webkit2gtk4.1-devel and dbus-devel, Arch in webkit2gtk-4.1.",
        missing.join(", ")
    );
    Ok(())
}

/// The C++ build tools need no check: without them this program would not have linked.
fn check_webview2() -> Result<()> {
    const CLIENT: &str = r"Microsoft\EdgeUpdate\Clients\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}";
    let is_under = |place: &str| {
        ask(Command::new("reg").args(["query", &format!(r"{place}\{CLIENT}"), "/v", "pv"]))
            .is_some()
    };
    ensure!(
        [r"HKLM\SOFTWARE\WOW6432Node", r"HKLM\SOFTWARE", r"HKCU\Software"]
            .into_iter()
            .any(is_under),
        "WebView2 is missing. Run `winget install Microsoft.EdgeWebView2Runtime`, then try again."
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_node_versions_that_vite_supports_pass() {
        for version in ["v20.19.0", "v22.12.0", "v24.0.1"] {
            assert!(suits_vite(version), "{version}");
        }
        for version in ["v18.20.4", "v20.18.3", "v21.7.0", "v22.11.0", ""] {
            assert!(!suits_vite(version), "{version}");
        }
    }

    #[test]
    fn a_removed_package_is_missing_and_a_provided_one_is_not() {
        let listing =
            "config-files dunst, \ninstalled pkgconf, a, pkg-config (= 1.8)\ninstalled xvfb, ";
        let found = ["dunst", "pkg-config", "xvfb", "pkg"].map(|name| is_installed(listing, name));
        assert_eq!(found, [false, true, true, false]);
    }
}
