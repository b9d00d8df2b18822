//! A tray icon as a panel sees it: a StatusNotifierItem with a D-Bus menu.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use zbus::blocking::{Connection, Proxy};
use zbus::zvariant::{OwnedValue, Value};

use super::{Desktop, wait_for, wait_until};

const ITEM: &str = "org.kde.StatusNotifierItem";

/// Id, properties and children.
type Layout = (i32, HashMap<String, OwnedValue>, Vec<OwnedValue>);

pub struct Tray {
    bus: Connection,
    name: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct MenuRow {
    id: i32,
    /// As it is drawn: a mnemonic's mark is gone.
    pub text: String,
    pub checked: bool,
}

/// The part of a panel that icons register with.
pub struct Panel {
    icons: Arc<Mutex<Vec<String>>>,
    _bus: Connection,
}

struct Watcher(Arc<Mutex<Vec<String>>>);

#[zbus::interface(name = "org.kde.StatusNotifierWatcher")]
impl Watcher {
    fn register_status_notifier_item(&self, service: String) {
        self.0.lock().unwrap().push(service);
    }

    #[zbus(property)]
    fn is_status_notifier_host_registered(&self) -> bool {
        true
    }
}

impl Desktop {
    pub fn panel(&self) -> Panel {
        let icons = Arc::default();
        let bus = self.connect().serve_at("/StatusNotifierWatcher", Watcher(Arc::clone(&icons)));
        let bus = bus.unwrap().name("org.kde.StatusNotifierWatcher").unwrap().build().unwrap();
        Panel { icons, _bus: bus }
    }

    /// Waits for the one icon, which needs no panel to be read.
    pub fn tray(&self) -> Tray {
        let name = wait_for("one tray icon", || {
            let icons: Vec<_> =
                self.names().into_iter().filter(|name| name.starts_with(ITEM)).collect();
            <[String; 1]>::try_from(icons).ok()
        });
        let [name] = name;
        Tray { bus: self.bus.clone(), name }
    }

    pub fn wait_for_no_tray(&self) {
        wait_until("the icon to go", || !self.names().iter().any(|name| name.starts_with(ITEM)));
    }
}

impl Panel {
    pub fn has_icon(&self) -> bool {
        !self.icons.lock().unwrap().is_empty()
    }
}

impl Tray {
    pub fn process_id(&self) -> u32 {
        self.name.split('-').nth(1).unwrap().parse().unwrap()
    }

    pub fn title(&self) -> String {
        self.item().get_property("Title").unwrap()
    }

    #[track_caller]
    pub fn wait_for_title(&self, part: &str) {
        wait_until(&format!("the tray to say {part:?}"), || self.title().contains(part));
    }

    /// ARGB.
    pub fn icon(&self) -> Vec<u8> {
        let mut sizes: Vec<(i32, i32, Vec<u8>)> = self.item().get_property("IconPixmap").unwrap();
        sizes.remove(0).2
    }

    /// A left click on the icon.
    pub fn activate(&self) {
        self.item().call_method("Activate", &(0, 0)).unwrap();
    }

    /// Without separators.
    pub fn menu(&self) -> Vec<MenuRow> {
        let (_, (_, _, children)) = self.layout();
        let row = |child: OwnedValue| {
            let (id, properties, _): Layout = child.try_into().unwrap();
            let label: &str = properties.get("label")?.try_into().unwrap();
            let text: Vec<_> = label.split("__").map(|part| part.replace('_', "")).collect();
            let checked =
                properties.get("toggle-state").is_some_and(|state| **state == Value::I32(1));
            Some(MenuRow { id, text: text.join("_"), checked })
        };
        children.into_iter().filter_map(row).collect()
    }

    pub fn row(&self, part: &str) -> Option<MenuRow> {
        self.menu().into_iter().find(|row| row.text.contains(part))
    }

    #[track_caller]
    pub fn click(&self, part: &str) {
        // The panel is told of an id that went stale between the look and the click.
        wait_until(&format!("{part:?} in the tray's menu"), || {
            self.row(part).is_some_and(|row| {
                let click = (row.id, "clicked", Value::I32(0), 0_u32);
                let outcome = self.dbus_menu().call_method("Event", &click);
                !matches!(outcome, Err(zbus::Error::MethodError(name, ..)) if name.ends_with("InvalidArgs"))
            })
        });
    }

    fn layout(&self) -> (u32, Layout) {
        self.dbus_menu().call("GetLayout", &(0, -1, Vec::<&str>::new())).unwrap()
    }

    fn item(&self) -> Proxy<'_> {
        Proxy::new(&self.bus, self.name.as_str(), "/StatusNotifierItem", ITEM).unwrap()
    }

    fn dbus_menu(&self) -> Proxy<'_> {
        Proxy::new(&self.bus, self.name.as_str(), "/MenuBar", "com.canonical.dbusmenu").unwrap()
    }
}

impl Drop for Tray {
    fn drop(&mut self) {
        if std::thread::panicking()
            && let Ok(item) = Proxy::new(&self.bus, self.name.as_str(), "/StatusNotifierItem", ITEM)
            && let Ok(title) = item.get_property::<String>("Title")
        {
            eprintln!("--- the tray\n{title}");
        }
    }
}
