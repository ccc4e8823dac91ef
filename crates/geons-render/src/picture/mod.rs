//! A picture of a result: drawn into the scan's photo if it has one, or else over its points.

mod backdrop;
mod lines;
mod props;
mod shadow;
mod tags;

use std::io::{self, Write};

use geons_io::{Scan, srgb_from_linear};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use self::backdrop::{Backdrop, Real};
use self::lines::Lines;
use self::props::Props;
use self::tags::Tags;
use crate::framing::{Framing, sensor_view};
use crate::light::Light;
use crate::paint::Paint;
use crate::{Exhibit, View};

const WIDTH: usize = 1280;
const HEIGHT: usize = 960;
/// In pixels: a photo's longer side is enlarged to [`WIDTH`] if under the first, and reduced to the second.
const PHOTO_SIDES: [usize; 2] = [900, 1920];
/// Samples along each side of a pixel.
const FINE: usize = 2;

/// Writes a PNG of `scan` with each of `exhibits` side by side, or of the scan alone if there is none.
///
/// An exhibit with props shows those, hidden where real things stand in front. One without shows its items.
pub fn write_picture(out: &mut dyn Write, scan: &Scan, exhibits: &[Exhibit]) -> io::Result<()> {
    let alone = [Exhibit::default()];
    let exhibits = if exhibits.is_empty() { &alone[..] } else { exhibits };
    let camera = sensor_view(scan).filter(|_| scan.colors.len() == scan.points.len());
    let panels: Vec<(View, Vec<[u8; 3]>)> = exhibits.iter().map(|exhibit| panel(scan, exhibit, camera)).collect();

    let View { width, height, .. } = panels[0].0;
    let rows = (0..height).flat_map(|row| panels.iter().map(move |(_, pixels)| &pixels[row * width..][..width]));
    let mut encoder = png::Encoder::new(out, (width * panels.len()) as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rows.collect::<Vec<_>>().concat().as_flattened())?;
    Ok(writer.finish()?)
}

/// The sRGB pixels that `view` sees of the exhibit's props alone, row by row. Shadows fall round the items' boxes.
pub fn photograph(view: View, exhibit: &Exhibit) -> Vec<[u8; 3]> {
    let boxes = Exhibit { items: exhibit.items.clone(), up: exhibit.up, ..Exhibit::default() };
    let Framing { center, radius, up, .. } = Framing::of(&Scan::default(), &boxes);
    let light = Light::new(view.camera_from_scene.inverse().translation.into(), center, up);
    let props = Props::new(exhibit, resized(view, FINE as f32), light, center, radius);
    develop(view, |sample| props.over(sample, Real::NOTHING))
}

/// `camera` took the scan's photo.
fn panel(scan: &Scan, exhibit: &Exhibit, camera: Option<View>) -> (View, Vec<[u8; 3]>) {
    let framing = Framing::of(scan, exhibit);
    let view = camera.map_or_else(
        || framing.view(WIDTH, HEIGHT),
        |camera| {
            let side = camera.width.max(camera.height);
            resized(camera, if side < PHOTO_SIDES[0] { WIDTH } else { side.min(PHOTO_SIDES[1]) } as f32 / side as f32)
        },
    );
    let fine = resized(view, FINE as f32);
    let light = Light::new(view.camera_from_scene.inverse().translation.into(), framing.center, framing.up);
    let paint = Paint { scan, exhibit, light, cutaway: framing.cutaway.as_ref() };
    let backdrop = Backdrop::new(&paint, fine, camera.is_some());
    if !exhibit.props.is_empty() {
        let props = Props::new(exhibit, fine, light, framing.center, framing.radius);
        return (view, develop(view, |sample| props.over(sample, backdrop.at(sample))));
    }

    let lines = Lines::new(exhibit, fine);
    let mut pixels = develop(view, |sample| {
        let real = backdrop.at(sample);
        let Some((depth, color)) = lines.at(sample) else { return real.color };
        let is_behind = real.item.is_some() && real.depth < 0.985 * depth;
        real.color.lerp(color, if is_behind { 0.15 } else { 1.0 })
    });
    let mut tags = Tags::new(&mut pixels, view);
    for item in exhibit.items.iter().filter(|item| item.scan_from_box.is_some()) {
        exhibit.anchor_of(item).into_iter().for_each(|anchor| tags.name_object(item, anchor));
    }
    for (plane, places) in exhibit.planes.iter().zip(paint.name_places()) {
        // A plane that is mostly hidden would lend its name to what hides it.
        let seen: Vec<Vec3> = places.iter().copied().filter(|&place| backdrop.shows(place)).collect();
        if let Some(item) = plane.item.as_ref().filter(|_| 3 * seen.len() > places.len()) {
            tags.name_plane(item, seen.into_iter());
        }
    }
    tags.draw();
    (view, pixels)
}

/// The same view with `factor` times as many pixels each way. An image scales about its corner, at (−½, −½).
fn resized(view: View, factor: f32) -> View {
    let [width, height] = [view.width, view.height].map(|side| (side as f32 * factor).round().max(1.0) as usize);
    let principal = (view.principal + Vec2::splat(0.5)) * factor - 0.5;
    View { focal: view.focal * factor, principal, width, height, ..view }
}

/// Each pixel as the mean of the linear colours of its samples.
fn develop(view: View, color_at: impl Fn(usize) -> Vec3 + Sync) -> Vec<[u8; 3]> {
    let pixel = |pixel: usize| {
        let first = FINE * (pixel / view.width * FINE * view.width + pixel % view.width);
        let samples = (0..FINE * FINE).map(|sample| first + sample / FINE * FINE * view.width + sample % FINE);
        let sum: Vec3 = samples.map(|sample| color_at(sample).min(Vec3::ONE)).sum();
        (sum / (FINE * FINE) as f32).to_array().map(srgb_from_linear)
    };
    (0..view.width * view.height).into_par_iter().with_min_len(view.width).map(pixel).collect()
}
