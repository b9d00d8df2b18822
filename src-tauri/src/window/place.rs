//! Where the window was, and where that is on today's screens. Tauri's plugin for this takes any
//! place that has one corner on a screen, and moves the window only after it is built.

use std::io::Write;

use serde::{Deserialize, Serialize};
use tauri::{AppHandle, Monitor, WebviewWindow};

use crate::engine;

const FILE: &str = "window.json";
pub const FIRST_SIZE: (f64, f64) = (1100.0, 720.0);
pub const LEAST_SIZE: (f64, f64) = (720.0, 480.0);

#[derive(Serialize, Deserialize)]
pub struct Place {
    /// The frame's corner and the page's size.
    #[serde(flatten)]
    pub area: Area,
    pub maximized: bool,
}

/// In logical pixels.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// The last place, moved wholly onto a screen.
pub fn recall(app: &AppHandle) -> Option<Place> {
    let place = read()?;
    let screens: Vec<Area> = app.available_monitors().ok()?.iter().map(work_area).collect();
    Some(Place { area: place.area.onto(&screens)?, ..place })
}

pub fn remember(window: &WebviewWindow) {
    if let Err(error) = write(window) {
        tracing::warn!(%error, "the window's place was not saved");
    }
}

fn read() -> Option<Place> {
    serde_json::from_slice(&std::fs::read(engine::home()?.join(FILE)).ok()?).ok()
}

fn write(window: &WebviewWindow) -> Result<(), Box<dyn std::error::Error>> {
    let Some(home) = engine::home() else { return Ok(()) };
    let scale = window.scale_factor()?;
    // The window's own size would count the frame and shadow that GTK draws.
    let size = window.as_ref().size()?.to_logical::<f64>(scale);
    // A window that is minimized, or has not been laid out yet, is nowhere.
    if window.is_minimized()? || size.width <= 1.0 {
        return Ok(());
    }
    let corner = window.outer_position()?.to_logical(scale);
    let maximized = window.is_maximized()? || window.is_fullscreen()?;
    let (width, height) = if maximized {
        read().map_or(FIRST_SIZE, |before| (before.area.width, before.area.height))
    } else {
        size.into()
    };
    let place = Place { area: Area { x: corner.x, y: corner.y, width, height }, maximized };
    let mut file = home.open_private(FILE)?;
    file.set_len(0)?;
    Ok(file.write_all(&serde_json::to_vec(&place)?)?)
}

fn work_area(monitor: &Monitor) -> Area {
    let (area, scale) = (monitor.work_area(), monitor.scale_factor());
    let (corner, size) = (area.position.to_logical(scale), area.size.to_logical(scale));
    Area { x: corner.x, y: corner.y, width: size.width, height: size.height }
}

impl Area {
    /// Onto the screen that shows most of it, or else the first.
    fn onto(self, screens: &[Self]) -> Option<Self> {
        let screen =
            screens.iter().rev().max_by(|a, b| self.overlap(a).total_cmp(&self.overlap(b)))?;
        let width = self.width.min(screen.width).max(LEAST_SIZE.0);
        let height = self.height.min(screen.height).max(LEAST_SIZE.1);
        let x = self.x.min(screen.x + screen.width - width).max(screen.x);
        let y = self.y.min(screen.y + screen.height - height).max(screen.y);
        Some(Self { x, y, width, height })
    }

    fn overlap(&self, other: &Self) -> f64 {
        let across = (self.x + self.width).min(other.x + other.width) - self.x.max(other.x);
        let down = (self.y + self.height).min(other.y + other.height) - self.y.max(other.y);
        if across > 0.0 && down > 0.0 { across * down } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn area([x, y, width, height]: [i32; 4]) -> Area {
        Area { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
    }

    #[test]
    fn a_place_ends_up_wholly_on_one_screen() {
        let screens = [[0, 30, 1920, 1050], [-1280, 0, 1280, 800]].map(area);
        for (case, was, is) in [
            ("on the second screen", [-1200, 50, 900, 600], [-1200, 50, 900, 600]),
            ("mostly on the second", [-800, 50, 900, 600], [-900, 50, 900, 600]),
            ("under the panel", [100, -20, 900, 600], [100, 30, 900, 600]),
            ("one corner in sight", [1910, 1070, 900, 600], [1020, 480, 900, 600]),
            ("on a screen that is gone", [4000, 100, 900, 600], [1020, 100, 900, 600]),
            ("too large", [0, 0, 3840, 2160], [0, 30, 1920, 1050]),
            ("too small", [100, 100, 0, -5], [100, 100, 720, 480]),
        ] {
            assert_eq!(area(was).onto(&screens), Some(area(is)), "{case}");
        }
    }
}
