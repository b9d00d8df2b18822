//! Whether the desktop has anywhere to show the icon.

/// On Linux, making an icon succeeds even where no panel will ever show it.
#[cfg(target_os = "linux")]
pub fn wait_for_panel() -> bool {
    use std::time::{Duration, Instant};

    use zbus::blocking::Connection;
    use zbus::blocking::fdo::DBusProxy;

    /// At login the panel starts beside the app, and may be the slower of the two.
    const PATIENCE: Duration = Duration::from_secs(10);

    let wait = || -> zbus::Result<bool> {
        let bus = DBusProxy::new(&Connection::session()?)?;
        let began = Instant::now();
        while !bus.name_has_owner("org.kde.StatusNotifierWatcher".try_into()?)? {
            if began.elapsed() > PATIENCE {
                return Ok(false);
            }
            std::thread::sleep(Duration::from_millis(200));
        }
        Ok(true)
    };
    wait().unwrap_or(false)
}

#[cfg(not(target_os = "linux"))]
pub fn wait_for_panel() -> bool {
    true
}
