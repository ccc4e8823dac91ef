//! The names in a picture: above the boxes, and on the floor and the walls.

use glam::{IVec2, Vec2, Vec3};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, RasterizedChar, get_raster};

use crate::{Item, View};

/// Round the text, in pixels.
const PADDING: IVec2 = IVec2::new(10, 3);
const MOST_LETTERS: usize = 24;
/// sRGB.
const INK: Vec3 = Vec3::new(14.0, 17.0, 23.0);
/// The farthest that a tag moves to get clear of the others, in its own heights.
const FARTHEST: i32 = 5;

pub(super) struct Tags<'a> {
    pixels: &'a mut [[u8; 3]],
    view: View,
    placed: Vec<Tag>,
}

struct Tag {
    letters: Vec<RasterizedChar>,
    low: IVec2,
    size: IVec2,
    /// sRGB.
    paper: Vec3,
    ink: Vec3,
    opacity: f32,
    /// The pixel that a line leads to.
    anchor: Option<Vec2>,
}

impl<'a> Tags<'a> {
    pub fn new(pixels: &'a mut [[u8; 3]], view: View) -> Self {
        Self { pixels, view, placed: Vec::new() }
    }

    /// Above `anchor`, or in the nearest free place, with a line to it. It is left out if there is none.
    pub fn name_object(&mut self, item: &Item, anchor: Vec3) {
        let Some(anchor) = self.pixel_of(anchor) else { return };
        let paper = srgb(item).lerp(Vec3::splat(255.0), 0.35);
        let tag = Tag { anchor: Some(anchor), ..Tag::new(&item.label(MOST_LETTERS), paper, INK, 1.0) };
        let steps = (-FARTHEST..=FARTHEST).flat_map(|y| (-FARTHEST..=FARTHEST).map(move |x| IVec2::new(x, y)));
        let mut steps: Vec<IVec2> = steps.collect();
        steps.sort_by_key(|step| step.length_squared());
        let wanted = anchor - tag.size.as_vec2() * Vec2::new(0.5, 2.1);
        let stride = tag.size.y + 3;
        self.place(tag, steps.into_iter().map(|step| wanted.as_ivec2() + step * stride));
    }

    /// Quietly, on the first of `places` that is free.
    pub fn name_plane(&mut self, item: &Item, places: impl Iterator<Item = Vec3>) {
        let tag = Tag::new(&item.name, INK, srgb(item).lerp(Vec3::splat(255.0), 0.7), 0.55);
        let middles = places.filter_map(|place| self.pixel_of(place));
        let lows: Vec<IVec2> = middles.map(|middle| middle.as_ivec2() - tag.size / 2).collect();
        self.place(tag, lows.into_iter());
    }

    /// The lines go under all of the tags.
    pub fn draw(mut self) {
        let placed = std::mem::take(&mut self.placed);
        placed.iter().for_each(|tag| self.draw_line(tag));
        placed.iter().for_each(|tag| self.draw_pill(tag));
    }

    fn pixel_of(&self, point: Vec3) -> Option<Vec2> {
        let at = Some(self.view.project(point)).filter(|at| at.z > 0.0 && at.is_finite())?;
        Some(at.truncate().clamp(Vec2::ZERO, self.whole().as_vec2()))
    }

    fn whole(&self) -> IVec2 {
        IVec2::new(self.view.width as i32, self.view.height as i32)
    }

    fn place(&mut self, tag: Tag, lows: impl Iterator<Item = IVec2>) {
        let overlaps = |low: IVec2, other: &Tag| {
            low.cmplt(other.low + other.size).all() && (low + tag.size).cmpgt(other.low).all()
        };
        let mut lows = lows.map(|low| low.min(self.whole() - tag.size).max(IVec2::ZERO));
        let free = lows.find(|&low| !self.placed.iter().any(|other| overlaps(low, other)));
        self.placed.extend(free.filter(|_| !tag.letters.is_empty()).map(|low| Tag { low, ..tag }));
    }

    fn draw_line(&mut self, tag: &Tag) {
        let Some(to) = tag.anchor else { return };
        let from = (tag.low + tag.size / 2).as_vec2();
        let (low, high) = (from.min(to).as_ivec2() - 4, from.max(to).as_ivec2() + 4);
        for at in pixels_between(low, high) {
            let share = ((at.as_vec2() - from).dot(to - from) / from.distance_squared(to).max(1.0)).clamp(0.0, 1.0);
            let outside = (at.as_vec2().distance(from.lerp(to, share)) - 0.7).min(at.as_vec2().distance(to) - 2.5);
            self.blend(at, tag.paper, 0.5 - outside);
        }
    }

    fn draw_pill(&mut self, Tag { letters, low, size, paper, ink, opacity, .. }: &Tag) {
        let cell = letters[0].width() as i32;
        for at in pixels_between(IVec2::ZERO, *size) {
            // A pill: all that lies within half its height of its middle line.
            let (from_middle, radius) = (((2 * at + 1 - size).as_vec2() / 2.0).abs(), size.y as f32 / 2.0);
            let outside = (from_middle - Vec2::X * (size.x as f32 / 2.0 - radius)).max(Vec2::ZERO).length() - radius;
            self.blend(low + at, *paper, opacity * (0.5 - outside).min(1.0));
            let in_text = at - PADDING;
            let letter = letters.get((in_text.x / cell) as usize).filter(|_| in_text.min_element() >= 0);
            let cover = letter.and_then(|letter| letter.pixel((in_text.x % cell) as usize, in_text.y as usize));
            self.blend(low + at, *ink, f32::from(cover.unwrap_or(0)) / 255.0);
        }
    }

    fn blend(&mut self, at: IVec2, color: Vec3, share: f32) {
        if share > 0.0 && at.min_element() >= 0 && at.cmplt(self.whole()).all() {
            let pixel = &mut self.pixels[at.y as usize * self.view.width + at.x as usize];
            *pixel = Vec3::from(pixel.map(f32::from)).lerp(color, share.min(1.0)).as_u8vec3().into();
        }
    }
}

impl Tag {
    fn new(text: &str, paper: Vec3, ink: Vec3, opacity: f32) -> Self {
        let letters: Vec<RasterizedChar> = text.chars().filter_map(letter).collect();
        let cell = letters.first().map_or(IVec2::ZERO, |first| IVec2::new(first.width() as i32, first.height() as i32));
        let size = cell * IVec2::new(letters.len() as i32, 1) + 2 * PADDING;
        Self { letters, low: IVec2::ZERO, size, paper, ink, opacity, anchor: None }
    }
}

fn pixels_between(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.y..high.y).flat_map(move |y| (low.x..high.x).map(move |x| IVec2::new(x, y)))
}

fn srgb(item: &Item) -> Vec3 {
    item.color.map(f32::from).into()
}

/// The font has Latin-1; any other letter is the replacement character.
fn letter(letter: char) -> Option<RasterizedChar> {
    let raster = |letter| get_raster(letter, FontWeight::Bold, RasterHeight::Size20);
    raster(letter).or_else(|| raster(char::REPLACEMENT_CHARACTER))
}
