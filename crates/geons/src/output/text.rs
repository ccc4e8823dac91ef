//! Numbers for people.

use glam::{DVec3, Vec3};

/// With about four digits, in millimetres below a metre.
pub fn length(metres: f32) -> String {
    let (value, unit) = if metres < 1.0 { (metres * 1000.0, "mm") } else { (metres, "m") };
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 3.0) as usize + usize::from(unit == "m");
    format!("{value:.decimals$} {unit}")
}

/// With about three digits, in square centimetres below a tenth of a square metre.
pub fn area(square_metres: f32) -> String {
    let (value, unit) = if square_metres < 0.1 { (square_metres * 1e4, "cm²") } else { (square_metres, "m²") };
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 2.0) as usize;
    format!("{value:.decimals$} {unit}")
}

/// The sides of a box, with their unit once if they share it.
pub fn size(sides: Vec3) -> String {
    let text = sides.to_array().map(length).join(" × ");
    if sides.max_element() < 1.0 { text.replace(" mm ×", " ×") } else { text }
}

/// To the millimetre.
pub fn position(DVec3 { x, y, z }: DVec3) -> String {
    format!("{x:.3} {y:.3} {z:.3}")
}

/// As in "1 shape" and "2 shapes".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
