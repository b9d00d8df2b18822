//! Draws the tray's faces. Each has an outline of its own, in colours that stand out from light
//! and dark panels alike, since a panel does not say which it is.

use tauri::image::Image;
use tiny_skia::{
    BlendMode, FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform,
};

use super::view::Face;

/// Shapes are laid out on a grid of 24 and drawn at twice that.
const SCALE: f32 = 2.0;
const PIXELS: u32 = 48;

type Colour = [u8; 3];
const GREY: Colour = [0x80, 0x86, 0x92];
const ACCENT: Colour = [0x53, 0x5f, 0xdc];
const RED: Colour = [0xe0, 0x3e, 0x3e];
const WHITE: Colour = [0xff; 3];

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Coloured,
    /// macOS takes the outline alone, colours it to suit the menu bar, and puts the count beside it.
    Template,
}

pub fn draw(face: Face, style: Style) -> Image<'static> {
    let mut canvas = Canvas(Pixmap::new(PIXELS, PIXELS).expect("the size is not zero"), style);
    match face {
        Face::Count(count) if style == Style::Coloured => {
            canvas.fill(circle(12.0, 12.0, 12.0), ACCENT);
            canvas.number(count);
        }
        Face::Clear | Face::Count(_) => {
            canvas.stroke(circle(12.0, 12.0, 9.5), 2.2, GREY);
            canvas.stroke(line(&[(12.0, 12.0), (18.5, 5.5)]), 2.2, GREY);
            canvas.fill(circle(12.0, 12.0, 2.8), GREY);
        }
        Face::Paused => {
            for x in [7.5, 16.5] {
                canvas.stroke(line(&[(x, 5.0), (x, 19.0)]), 5.0, GREY);
            }
        }
        Face::Problem => {
            let mut triangle = line(&[(12.0, 3.0), (22.0, 20.5), (2.0, 20.5)]);
            triangle.close();
            canvas.fill(triangle.clone(), RED);
            canvas.stroke(triangle, 3.0, RED);
            canvas.stroke(line(&[(12.0, 8.5), (12.0, 13.8)]), 2.6, WHITE);
            canvas.fill(circle(12.0, 18.0, 1.5), WHITE);
        }
    }
    let pixels = canvas.0.pixels().iter().map(|pixel| pixel.demultiply());
    let rgba = pixels.flat_map(|pixel| [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()]);
    Image::new_owned(rgba.collect(), PIXELS, PIXELS)
}

struct Canvas(Pixmap, Style);

impl Canvas {
    /// Three digits cannot be read at this size, so past 99 it shows 99 over a plus.
    fn number(&mut self, count: u32) {
        let (size, top, weight) = match count {
            0..10 => (1.2, 6.0, 2.5),
            10..100 => (1.0, 7.0, 2.1),
            _ => (0.85, 5.2, 1.9),
        };
        let digits = count.min(99).to_string();
        let advance = 9.0 * size;
        let mut left = 12.0 - (advance * digits.len() as f32 - 3.0 * size) / 2.0;
        for digit in digits.chars() {
            let place = Transform::from_scale(size, size).post_translate(left, top);
            let mut placed = PathBuilder::new();
            if let Some(path) = glyph(digit).finish().and_then(|path| path.transform(place)) {
                placed.push_path(&path);
            }
            self.stroke(placed, weight, WHITE);
            left += advance;
        }
        if count > 99 {
            self.stroke(line(&[(9.7, 18.8), (14.3, 18.8)]), 1.6, WHITE);
            self.stroke(line(&[(12.0, 16.5), (12.0, 21.1)]), 1.6, WHITE);
        }
    }

    fn fill(&mut self, shape: PathBuilder, colour: Colour) {
        if let Some(path) = shape.finish() {
            let scale = Transform::from_scale(SCALE, SCALE);
            self.0.fill_path(&path, &paint(colour, self.1), FillRule::Winding, scale, None);
        }
    }

    fn stroke(&mut self, shape: PathBuilder, width: f32, colour: Colour) {
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
        if let Some(path) = shape.finish() {
            let scale = Transform::from_scale(SCALE, SCALE);
            self.0.stroke_path(&path, &paint(colour, self.1), &stroke, scale, None);
        }
    }
}

/// A digit's centre line, in a box of 6 by 10. No font is needed, so every system shows the same.
fn glyph(digit: char) -> PathBuilder {
    let mut path = PathBuilder::new();
    match digit {
        '0' => {
            path.move_to(3.0, 0.0);
            path.cubic_to(7.0, 0.0, 7.0, 10.0, 3.0, 10.0);
            path.cubic_to(-1.0, 10.0, -1.0, 0.0, 3.0, 0.0);
        }
        '1' => path = line(&[(1.0, 1.8), (3.7, 0.0), (3.7, 10.0)]),
        '2' => {
            path.move_to(0.2, 2.4);
            path.cubic_to(0.6, -1.4, 8.0, -0.6, 5.0, 4.6);
            path.line_to(0.2, 10.0);
            path.line_to(6.0, 10.0);
        }
        '3' => {
            path.move_to(0.4, 1.4);
            path.cubic_to(3.6, -2.4, 8.8, 3.6, 2.6, 4.8);
            path.cubic_to(9.2, 5.4, 4.2, 12.8, 0.2, 8.6);
        }
        '4' => path = line(&[(4.7, 10.0), (4.7, 0.0), (-0.2, 7.2), (6.2, 7.2)]),
        '5' => {
            path = line(&[(5.4, 0.0), (1.0, 0.0), (0.6, 4.6)]);
            path.cubic_to(8.0, 1.2, 7.2, 13.6, 0.2, 9.0);
        }
        '6' => {
            path.push_circle(3.0, 7.0, 3.0);
            path.move_to(4.4, 0.0);
            path.quad_to(0.0, 1.8, 0.0, 7.0);
        }
        '7' => path = line(&[(0.0, 0.0), (6.0, 0.0), (2.0, 10.0)]),
        '8' => {
            path.push_circle(3.0, 2.3, 2.3);
            path.push_circle(3.0, 7.3, 2.8);
        }
        _ => {
            path.push_circle(3.0, 3.0, 3.0);
            path.move_to(1.6, 10.0);
            path.quad_to(6.0, 8.2, 6.0, 3.0);
        }
    }
    path
}

fn circle(x: f32, y: f32, radius: f32) -> PathBuilder {
    let mut path = PathBuilder::new();
    path.push_circle(x, y, radius);
    path
}

fn line(points: &[(f32, f32)]) -> PathBuilder {
    let mut path = PathBuilder::new();
    for &(x, y) in points {
        if path.is_empty() {
            path.move_to(x, y);
        } else {
            path.line_to(x, y);
        }
    }
    path
}

fn paint(colour @ [red, green, blue]: Colour, style: Style) -> Paint<'static> {
    let mut paint = Paint::default();
    if (colour, style) == (WHITE, Style::Template) {
        paint.blend_mode = BlendMode::Clear;
    }
    paint.set_color_rgba8(red, green, blue, 0xff);
    paint
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_four_states_differ_in_outline_alone() {
        let outline = |face| -> Vec<bool> {
            draw(face, Style::Coloured).rgba().chunks(4).map(|pixel| pixel[3] > 127).collect()
        };
        let outlines = [Face::Clear, Face::Count(1), Face::Paused, Face::Problem].map(outline);
        for (index, one) in outlines.iter().enumerate() {
            for other in &outlines[..index] {
                let differing = one.iter().zip(other).filter(|(one, other)| one != other).count();
                assert!(differing > one.len() / 5, "face {index}: only {differing} pixels");
            }
        }
    }

    #[test]
    fn a_template_leaves_the_count_to_the_title_and_cuts_its_marks_out() {
        let picture = |face| draw(face, Style::Template).rgba().to_vec();
        assert_eq!(picture(Face::Count(7)), picture(Face::Clear));
        let opacity_at = |x, y| picture(Face::Problem)[(y * PIXELS as usize + x) * 4 + 3];
        assert_eq!((opacity_at(24, 22), opacity_at(14, 36)), (0, 255));
    }

    #[test]
    fn each_count_up_to_a_hundred_has_its_own_picture() {
        let picture = |count| draw(Face::Count(count), Style::Coloured).rgba().to_vec();
        assert_eq!((1..=100).map(picture).collect::<HashSet<_>>().len(), 100);
        assert_eq!(picture(100), picture(u32::MAX));
    }
}
