//! One app for each login: a later launch hands its arguments to the first, and ends.

use tauri::AppHandle;

use crate::launch::Launch;
use crate::window;

/// The arguments begin with the program's path.
fn obey(app: &AppHandle, arguments: &[String]) {
    match Launch::parse(arguments.get(1..).unwrap_or_default()) {
        Some(Launch::Quit) => app.exit(0),
        Some(Launch::Link(link)) => window::follow_link(app, &link),
        _ => window::open(app, None),
    }
}

#[cfg(not(target_os = "linux"))]
pub fn claim(
    builder: tauri::Builder<tauri::Wry>,
) -> Result<tauri::Builder<tauri::Wry>, std::process::ExitCode> {
    Ok(builder.plugin(tauri_plugin_single_instance::init(|app, words, _| obey(app, &words))))
}

#[cfg(target_os = "linux")]
pub use self::bus::claim;

/// Settled before GTK starts. Tauri's plugin exits while GTK's threads run, which can crash.
#[cfg(target_os = "linux")]
mod bus {
    use std::process::ExitCode;

    use tauri::{Builder, Wry};
    use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
    use zbus::blocking::{Connection, connection};

    use crate::{NAME, launch};

    // Every version uses these, so that after an upgrade a launch finds the app that still runs.
    const SERVICE: &str = "app.slack-radar.desktop.SingleInstance";
    const PATH: &str = "/app/slack_radar/desktop/SingleInstance";
    const INTERFACE: &str = "org.SingleInstance.DBus";

    struct Inbox(UnboundedSender<Vec<String>>);

    #[zbus::interface(name = "org.SingleInstance.DBus")]
    impl Inbox {
        fn execute_callback(&self, arguments: Vec<String>, _folder: String) {
            // Nobody is left to hear it only while the app exits.
            let _ = self.0.send(arguments);
        }
    }

    /// Where another instance runs, gives the status to exit with.
    pub fn claim(builder: Builder<Wry>) -> Result<Builder<Wry>, ExitCode> {
        let (inbox, mut launches) = unbounded_channel();
        let bus = match own(Inbox(inbox)) {
            Ok(bus) => bus,
            Err(zbus::Error::NameTaken) => return Err(hand_over()),
            // With no session bus no other can be found. The ledger's locks keep two apart.
            Err(_) => return Ok(builder),
        };
        let plugin = tauri::plugin::Builder::<Wry>::new("instance").setup(move |app, _| {
            let app = app.clone();
            tauri::async_runtime::spawn(async move {
                let _owner = bus;
                while let Some(arguments) = launches.recv().await {
                    let shell = app.clone();
                    // The main thread gets to it once the app has started.
                    let _ = app.run_on_main_thread(move || super::obey(&shell, &arguments));
                }
            });
            Ok(())
        });
        Ok(builder.plugin(plugin.build()))
    }

    fn own(inbox: Inbox) -> zbus::Result<Connection> {
        let builder = connection::Builder::session()?.serve_at(PATH, inbox)?.name(SERVICE)?;
        builder.replace_existing_names(false).allow_name_replacements(false).build()
    }

    fn hand_over() -> ExitCode {
        let call = (launch::arguments(), "");
        let handed = Connection::session().and_then(|bus| {
            bus.call_method(Some(SERVICE), PATH, Some(INTERFACE), "ExecuteCallback", &call)
        });
        handed
            .inspect_err(|error| eprintln!("{NAME} is running, but does not answer: {error}."))
            .map_or(ExitCode::FAILURE, |_| ExitCode::SUCCESS)
    }
}
