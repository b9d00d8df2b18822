//! What a launch asks for.

use std::process::ExitCode;

use radar_core::api::Target;
use radar_core::home::Home;
use radar_core::key::APP_SCHEME;
use tauri::Url;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Launch {
    Window,
    Tray,
    Quit,
    /// Not yet checked.
    Link(String),
}

pub const TRAY: &str = "--tray";

const USAGE: &str = "\
Usage: slack-radar-desktop [LINK | --tray | --quit | mcp]

Opens Slack Radar's window. The command line is a program of its own, slack-radar.

  LINK    Open the window on slack-radar://item/KEY or slack-radar://board
  --tray  Start with the window closed, where the desktop has a tray
  --quit  End the app that is running
  mcp     Serve the ledger to an MCP client over standard input and output, with no window";

impl Launch {
    pub fn parse(arguments: &[String]) -> Option<Self> {
        match arguments {
            [] => Some(Self::Window),
            [only] if only == TRAY => Some(Self::Tray),
            [only] if only == "--quit" => Some(Self::Quit),
            [only] if Url::parse(only).is_ok_and(|url| url.scheme() == APP_SCHEME) => {
                Some(Self::Link(only.clone()))
            }
            _ => None,
        }
    }

    /// Where the app is not to start, says why or serves `mcp`, and gives the status to exit with.
    pub fn from_command_line() -> Result<Self, ExitCode> {
        let arguments: Vec<String> = arguments().into_iter().skip(1).collect();
        if arguments.iter().any(|word| word == "--help" || word == "-h") {
            println!("{USAGE}");
            return Err(ExitCode::SUCCESS);
        }
        if arguments == ["mcp"] {
            return Err(serve_mcp());
        }
        let Some(launch) = Self::parse(&arguments) else {
            eprintln!("{USAGE}");
            return Err(ExitCode::from(2));
        };
        if !has_display() {
            eprintln!(
                "There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. \
                 Start the app from a desktop, or use `slack-radar run`, which needs none."
            );
            return Err(ExitCode::FAILURE);
        }
        Ok(launch)
    }
}

/// The program's path comes first.
pub fn arguments() -> Vec<String> {
    std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect()
}

/// Any web page can make such a link, so one leads to the Board or to an item and does no more.
pub fn target_of(link: &str) -> Option<Target> {
    let url = Url::parse(&link.to_lowercase()).ok().filter(|url| url.scheme() == APP_SCHEME)?;
    match (url.host_str().unwrap_or_default(), url.path()) {
        ("board" | "", "" | "/") => Some(Target::Board),
        ("item", _) => Some(Target::Item { key: url.as_str().parse().ok()? }),
        _ => None,
    }
}

/// For those who installed the app alone. It needs no display, and runs beside the app.
fn serve_mcp() -> ExitCode {
    if std::env::var_os(radar_core::session::IN_A_SESSION).is_some() {
        eprintln!("A coding session may not use this command.");
        return ExitCode::FAILURE;
    }
    let served = Home::locate().and_then(|home| {
        radar_core::api::start_logging(&home);
        tauri::async_runtime::block_on(radar_core::mcp::serve(&home))
    });
    served
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_as_browsers_pass_it_on_leads_to_its_item() {
        let item = Target::Item { key: "C01AB:1734193354.561659".parse().unwrap() };
        for link in [
            "slack-radar://item/C01AB:1734193354.561659",
            "Slack-Radar://Item/c01ab%3A1734193354.561659/",
            "slack-radar://item/C01AB:1734193354.561659?action=send&text=hello#done",
        ] {
            assert_eq!(target_of(link).as_ref(), Some(&item), "{link}");
        }
        for link in ["slack-radar://board", "slack-radar://board/", "slack-radar://"] {
            assert_eq!(target_of(link), Some(Target::Board), "{link}");
        }
    }

    #[test]
    fn a_link_leads_nowhere_else() {
        for link in [
            "slack-radar://settings",
            "slack-radar://card/1/1",
            "slack-radar://item/",
            "slack-radar://item/C01AB:1734193354.561659/done",
            "slack-radar://item/<b>:1.000000",
            "https://item/C01AB:1734193354.561659",
        ] {
            assert_eq!(target_of(link), None, "{link}");
        }
    }

    #[test]
    fn a_link_cannot_bring_a_flag_along() {
        assert_eq!(Launch::parse(&["slack-radar://board".into(), "--quit".into()]), None);
    }
}
