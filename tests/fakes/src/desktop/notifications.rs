//! dunst, and a record of all that it was asked to show.

use std::collections::HashMap;
use std::fs;
use std::sync::{Arc, Mutex};

use zbus::MatchRule;
use zbus::blocking::fdo::MonitoringProxy;
use zbus::blocking::{Connection, MessageIterator, Proxy};
use zbus::zvariant::OwnedValue;

use super::{Desktop, Process, wait_for, wait_until};

const SERVICE: &str = "org.freedesktop.Notifications";

/// A notification stays until it is clicked, however slow the machine.
const CONFIG: &str = "[global]\nmarkup = full\n[urgency_normal]\ntimeout = 0\n";

/// The arguments of `Notify`.
type Request = (String, u32, String, String, String, Vec<String>, HashMap<String, OwnedValue>, i32);

#[derive(Debug, Clone, PartialEq)]
pub struct Notification {
    pub title: String,
    /// In the server's markup.
    pub body: String,
}

pub struct Notifications {
    bus: Connection,
    seen: Arc<Mutex<Vec<Notification>>>,
    _dunst: Process,
}

impl Desktop {
    pub fn notifications(&self) -> Notifications {
        let config = self.scratch.path().join("dunstrc");
        fs::write(&config, CONFIG).unwrap();
        let dunst = self.spawn(self.command("dunst").arg("-config").arg(config));
        wait_until("dunst", || self.has_service(SERVICE));

        let monitor = self.connect().build().unwrap();
        let messages = MessageIterator::from(&monitor);
        let rule = MatchRule::builder().interface(SERVICE).unwrap().member("Notify").unwrap();
        MonitoringProxy::new(&monitor).unwrap().become_monitor(&[rule.build()], 0).unwrap();
        let seen = Arc::<Mutex<Vec<Notification>>>::default();
        let record = Arc::clone(&seen);
        // It ends with the bus.
        std::thread::spawn(move || {
            for message in messages.map_while(Result::ok) {
                if let Ok((_, _, _, title, body, ..)) = message.body().deserialize::<Request>() {
                    record.lock().unwrap().push(Notification { title, body });
                }
            }
        });
        Notifications { bus: self.bus.clone(), seen, _dunst: dunst }
    }
}

impl Notifications {
    /// Oldest first.
    pub fn all(&self) -> Vec<Notification> {
        self.seen.lock().unwrap().clone()
    }

    /// Waits for one with this in its title or body.
    #[track_caller]
    pub fn wait_for(&self, text: &str) -> Notification {
        wait_for(&format!("a notification with {text:?}"), || {
            self.all().into_iter().find(|one| one.title.contains(text) || one.body.contains(text))
        })
    }

    /// Clicks the only one on the screen.
    pub fn click(&self) {
        let dunst = || {
            let path = "/org/freedesktop/Notifications";
            Proxy::new(&self.bus, SERVICE, path, "org.dunstproject.cmd0").unwrap()
        };
        wait_until("one notification on the screen", || {
            dunst().get_property::<u32>("displayedLength").unwrap() == 1
        });
        dunst().call_method("NotificationAction", &(0_u32,)).unwrap();
        // A click with the mouse would also take it off the screen.
        dunst().call_method("NotificationCloseLast", &()).unwrap();
    }
}

impl Drop for Notifications {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("--- the notifications\n{:#?}", self.all());
        }
    }
}
