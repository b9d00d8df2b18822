//! Holds a shortcut on X11. Tauri's plugin would wake twenty times a second to look for keys, and
//! reports success where there is no X server.

use std::sync::Arc;

use radar_core::settings::{Modifier, Shortcut, ShortcutKey};
use radar_core::{Code, Error, Result};
use tauri::AppHandle;
use x11rb::connection::Connection;
use x11rb::errors::{ConnectError, ReplyError};
use x11rb::protocol::xproto::{ConnectionExt, Grab, GrabMode, Keycode, Keysym, ModMask};
use x11rb::protocol::{ErrorKind, Event};
use x11rb::rust_connection::RustConnection;

use super::{pressed, refused};

const F1: Keysym = 0xffbe;

#[derive(Default)]
pub struct Keyboard(Option<Arc<RustConnection>>);

impl Keyboard {
    pub fn hold(&mut self, app: &AppHandle, shortcut: &Shortcut) -> Result<()> {
        // XWayland would take the grab, and pass keys on only while an X11 window has the focus.
        if std::env::var_os("WAYLAND_DISPLAY").is_some_and(|display| !display.is_empty()) {
            return Err(Error::new(
                Code::Unsupported,
                format!("The shortcut {shortcut} cannot be had under Wayland."),
                "Switch it off in Settings, and give \"slack-radar-desktop slack-radar://board\" \
                 a shortcut in the desktop's keyboard settings.",
            ));
        }
        let server = match self.0.clone() {
            Some(server) => server,
            None => listen(app).map_err(|error| refused(shortcut, error))?,
        };
        self.0 = Some(server.clone());
        let key = keycode(&server, shortcut.key).map_err(|error| refused(shortcut, error))?;
        let key = key.ok_or_else(|| refused(shortcut, "this keyboard lacks the key"))?;
        grab(&server, shortcut, key).map_err(|error| {
            self.release(app);
            match error {
                ReplyError::X11Error(error) if error.error_kind == ErrorKind::Access => {
                    refused(shortcut, "it is taken")
                }
                other => refused(shortcut, other),
            }
        })
    }

    pub fn release(&self, _app: &AppHandle) {
        let Some(server) = &self.0 else { return };
        let release = |root| server.ungrab_key(Grab::ANY, root, ModMask::ANY)?.check();
        if let Err(error) = server.setup().roots.iter().try_for_each(|screen| release(screen.root))
        {
            tracing::warn!(%error, "a shortcut was not released");
        }
    }
}

/// The only keys that this connection hears are those it has grabbed.
fn listen(app: &AppHandle) -> Result<Arc<RustConnection>, ConnectError> {
    let server = Arc::new(RustConnection::connect(None)?.0);
    let (events, app) = (server.clone(), app.clone());
    std::thread::spawn(move || {
        while let Ok(event) = events.wait_for_event() {
            if let Event::KeyPress(_) = event {
                pressed(&app);
            }
        }
    });
    Ok(server)
}

fn keycode(server: &RustConnection, key: ShortcutKey) -> Result<Option<Keycode>, ReplyError> {
    let wanted = match key {
        ShortcutKey::Character(character) => Keysym::from(character),
        ShortcutKey::Function(number) => F1 + Keysym::from(number) - 1,
    };
    let (first, last) = (server.setup().min_keycode, server.setup().max_keycode);
    let map = server.get_keyboard_mapping(first, last - first + 1)?.reply()?;
    let keys = (first..=last).zip(map.keysyms.chunks(map.keysyms_per_keycode.max(1).into()));
    // The earliest place on a key is the first layout's, with no Shift.
    let found = keys.filter_map(|(code, symbols)| {
        Some((symbols.iter().position(|symbol| *symbol == wanted)?, code))
    });
    Ok(found.min().map(|(_, code)| code))
}

fn grab(server: &RustConnection, shortcut: &Shortcut, key: Keycode) -> Result<(), ReplyError> {
    let modifiers = shortcut.modifiers.iter().map(|modifier| match modifier {
        Modifier::Ctrl => ModMask::CONTROL,
        Modifier::Alt => ModMask::M1,
        Modifier::Shift => ModMask::SHIFT,
        Modifier::Super => ModMask::M4,
    });
    let mask = modifiers.fold(ModMask::default(), |mask, modifier| mask | modifier);
    for screen in &server.setup().roots {
        // To X11, Caps Lock and Num Lock are modifiers too.
        for locks in [ModMask::default(), ModMask::LOCK, ModMask::M2, ModMask::LOCK | ModMask::M2] {
            let mode = GrabMode::ASYNC;
            server.grab_key(false, screen.root, mask | locks, key, mode, mode)?.check()?;
        }
    }
    Ok(())
}
