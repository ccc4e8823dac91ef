//! Typed values out of a camera file's tree.

use glam::{DAffine3, DMat3, DVec3};
use serde_json::{Map, Value};

use crate::Camera;
use crate::Grid;
use crate::error::{Error, Result, bail, quoted};

/// One mapping. Keys match in any case, with or without underscores.
#[derive(Clone, Copy)]
pub(super) struct Entries<'a>(pub &'a Map<String, Value>);

impl<'a> Entries<'a> {
    /// The entry for the first of `keys` that has one.
    pub fn find(self, keys: &[impl AsRef<str>]) -> Option<(&'a String, &'a Value)> {
        fn plain(key: &str) -> impl Iterator<Item = u8> {
            key.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase())
        }
        let entry = |wanted: &str| self.0.iter().find(|(key, value)| !value.is_null() && plain(key).eq(plain(wanted)));
        keys.iter().find_map(|wanted| entry(wanted.as_ref()))
    }

    /// What `interpret` makes of an entry's numbers.
    pub fn read<T>(self, keys: &[impl AsRef<str>], interpret: impl FnOnce(&[f64]) -> Result<T>) -> Result<Option<T>> {
        let Some((key, value)) = self.find(keys) else { return Ok(None) };
        numbers(value).and_then(|numbers| interpret(&numbers)).map(Some).map_err(|error| error.at(quoted(key)))
    }

    pub fn number(self, keys: &[&str]) -> Result<Option<f64>> {
        self.read(keys, |numbers| exactly(numbers).map(|[number]| number))
    }

    pub fn text(self, keys: &[&str]) -> Option<&'a str> {
        self.find(keys)?.1.as_str()
    }
}

/// Row by row, from a number, nested lists, an OpenCV or ROS matrix, or text such as `[1 0; 0 1]`.
pub(super) fn numbers(value: &Value) -> Result<Vec<f64>> {
    let finite = |word: &str| word.parse().ok().filter(|number: &f64| number.is_finite());
    match value {
        Value::Number(number) => Ok(number.as_f64().into_iter().collect()),
        Value::String(text) => {
            let words = text.split(|character: char| character.is_whitespace() || "[],;".contains(character));
            let number = |word| finite(word).ok_or_else(|| Error::new(format!("{} is not a number", quoted(word))));
            words.filter(|word| !word.is_empty()).map(number).collect()
        }
        Value::Array(items) => Ok(items.iter().map(numbers).collect::<Result<Vec<_>>>()?.concat()),
        Value::Object(matrix) if let Some(data) = matrix.get("data") => numbers(data),
        _ => bail!("{} is not a number", quoted(value.to_string())),
    }
}

pub(super) fn exactly<const N: usize>(numbers: &[f64]) -> Result<[f64; N]> {
    numbers.try_into().map_err(|_| Error::new(format!("{} numbers, where {N} belong", numbers.len())))
}

pub(super) fn size(numbers: &[f64]) -> Result<Grid> {
    let [width, height] = exactly(numbers)?;
    if [width, height].iter().any(|side| side.fract() != 0.0 || !(1.0..1e9).contains(side)) {
        bail!("{width} × {height} is not an image size");
    }
    Ok(Grid { width: width as usize, height: height as usize })
}

pub(super) fn rotation(numbers: &[f64]) -> Result<DMat3> {
    let rotation = DMat3::from_cols_array(&exactly(numbers)?).transpose();
    if !(rotation * rotation.transpose()).abs_diff_eq(DMat3::IDENTITY, 0.01) || rotation.determinant() < 0.0 {
        bail!("this matrix is not a rotation");
    }
    Ok(rotation)
}

/// K, whose zeros tell whether it is written by rows or by columns; or Kalibr's list fx, fy, cx, cy.
pub(super) fn intrinsics(numbers: &[f64]) -> Result<Camera> {
    let ([fx, skew, cx, 0.0, fy, cy, 0.0, 0.0, 1.0]
    | [fx, 0.0, 0.0, skew, fy, 0.0, cx, cy, 1.0]
    | [fx, skew, cx, 0.0, 0.0, fy, cy, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0]) = *numbers
    else {
        let [fx, fy, cx, cy] = *numbers else { bail!("this is not a camera matrix, [fx 0 cx; 0 fy cy; 0 0 1]") };
        return Ok(Camera { fx, fy, cx, cy, ..Camera::default() });
    };
    Ok(Camera { fx, fy, cx, cy, skew, ..Camera::default() })
}

/// The rectified camera with the projection matrix P = K [I | t].
pub(super) fn projection(numbers: &[f64]) -> Result<Camera> {
    let [fx, skew, cx, across, 0.0, fy, cy, down, 0.0, 0.0, 1.0, z] = exactly(numbers)? else {
        bail!("this is not the projection matrix of a rectified camera");
    };
    let y = (down - cy * z) / fy;
    let camera_from_rig = Some(DAffine3::from_translation(DVec3::new((across - skew * y - cx * z) / fx, y, z)));
    Ok(Camera { fx, fy, cx, cy, skew, rectified: true, camera_from_rig, ..Camera::default() })
}
