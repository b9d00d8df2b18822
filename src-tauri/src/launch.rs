//! What a launch asks for.

use std::process::ExitCode;

use radar_core::home::Home;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Launch {
    Window,
    Tray,
    Quit,
}

pub const TRAY: &str = "--tray";

const USAGE: &str = "\
Usage: slack-radar-desktop [--tray | --quit | mcp]

Opens Slack Radar's window. The command line is a program of its own, slack-radar.

  --tray  Start with the window closed, where the desktop has a tray
  --quit  End the app that is running
  mcp     Serve the ledger to an MCP client over standard input and output, with no window";

impl Launch {
    pub fn parse(arguments: &[String]) -> Option<Self> {
        match arguments {
            [] => Some(Self::Window),
            [only] if only == TRAY => Some(Self::Tray),
            [only] if only == "--quit" => Some(Self::Quit),
            _ => None,
        }
    }

    /// Where the app is not to start, says why or serves `mcp`, and gives the status to exit with.
    pub fn from_command_line() -> Result<Self, ExitCode> {
        let arguments: Vec<String> =
            std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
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
