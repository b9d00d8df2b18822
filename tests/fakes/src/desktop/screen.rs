//! The windows on the screen, and the keyboard. No window manager runs.

use super::{Desktop, wait_until};

impl Desktop {
    /// The X server's address.
    pub fn display(&self) -> &str {
        &self.variables.iter().find(|(name, _)| *name == "DISPLAY").unwrap().1
    }

    /// How many windows with exactly this title are on the screen.
    pub fn windows_titled(&self, title: &str) -> usize {
        self.with_windows(title, &[]).lines().count()
    }

    /// Left, top, width and height.
    pub fn place_of(&self, title: &str) -> Option<[i32; 4]> {
        let listing = self.with_windows(title, &["getwindowgeometry", "--shell"]);
        let value = |name| listing.lines().find_map(|line| line.strip_prefix(name)?.parse().ok());
        Some([value("X=")?, value("Y=")?, value("WIDTH=")?, value("HEIGHT=")?])
    }

    pub fn move_window(&self, title: &str, place: [i32; 4]) {
        let [x, y, width, height] = place.map(|number| number.to_string());
        wait_until("the window to move", || {
            self.with_windows(title, &["windowmove", &x, &y, "windowsize", &width, &height]);
            self.place_of(title) == Some(place)
        });
    }

    /// As xdotool spells them, such as `ctrl+alt+r`.
    pub fn press(&self, keys: &str) {
        assert!(self.command("xdotool").args(["key", keys]).status().unwrap().success());
    }

    fn with_windows(&self, title: &str, actions: &[&str]) -> String {
        let search = ["search", "--onlyvisible", "--name", &format!("^{title}$")];
        let found = self.command("xdotool").args(search).args(actions).output().unwrap();
        String::from_utf8_lossy(&found.stdout).into_owned()
    }
}
