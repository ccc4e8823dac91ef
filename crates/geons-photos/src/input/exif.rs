//! What a photo's EXIF data say of its camera.

use std::io::{BufRead, Seek};

use exif::{Exif, In, Reader, Tag, Value};
use geons_io::Grid;

use super::NamedPhoto;

/// Of a frame of 35 mm film, in millimetres.
const FILM_DIAGONAL: f64 = 43.267;

impl NamedPhoto {
    /// Damaged data count as none. The orientation is not needed, since features match any way up.
    pub(super) fn with_exif(self, file: &mut (impl BufRead + Seek)) -> Self {
        let read = Reader::new().continue_on_error(true).read_from_container(file);
        let Ok(exif) = read.or_else(|error| error.distill_partial_result(drop)) else { return self };
        let text =
            |tag| exif.get_field(tag, In::PRIMARY).map_or(String::new(), |field| field.display_value().to_string());
        let camera = [Tag::Make, Tag::Model, Tag::FocalLength].map(text).concat();
        Self { camera, focal: focal(&exif, self.photo.size()), ..self }
    }
}

/// In pixels.
fn focal(exif: &Exif, size: Grid) -> Option<f64> {
    let number = |tag| {
        let value = &exif.get_field(tag, In::PRIMARY)?.value;
        let number = if let Value::Rational(all) = value { all.first()?.to_f64() } else { value.get_uint(0)?.into() };
        Some(number).filter(|number: &f64| number.is_normal())
    };
    let longer = size.width.max(size.height) as f64;
    let on_film = number(Tag::FocalLengthIn35mmFilm)
        .map(|focal| focal / FILM_DIAGONAL * (size.width as f64).hypot(size.height as f64));
    let on_sensor = || {
        let unit_millimetres = match number(Tag::FocalPlaneResolutionUnit).unwrap_or(2.0) as u32 {
            2 => 25.4,
            3 => 10.0,
            _ => return None,
        };
        // The resolution is that of the photo as it was taken, which may have been reduced since.
        let taken = number(Tag::PixelXDimension).zip(number(Tag::PixelYDimension)).map_or(longer, |(x, y)| x.max(y));
        Some(number(Tag::FocalLength)? * number(Tag::FocalPlaneXResolution)? / unit_millimetres * longer / taken)
    };
    on_film.or_else(on_sensor).filter(|focal| (0.2..20.0).contains(&(focal / longer)))
}
