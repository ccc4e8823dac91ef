//! Wavefront MTL: colour, opacity, shininess and the colour's texture, as glTF materials.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::artwork::{Artwork, Material, Texture};
use crate::error::Result;
use crate::file::open;
use crate::formats::beside::{file_beside, left_out};
use crate::formats::lines::{Lines, decode, statement_of};

/// Each material's statements, by their keywords in lower case.
#[derive(Default)]
pub(super) struct Library {
    materials: HashMap<String, HashMap<String, String>>,
    /// The index of each texture that was asked for, by its file's name.
    textures: HashMap<String, Option<usize>>,
}

impl Library {
    /// Each of `names` is one file's, with spaces in it, or else several files'.
    pub fn read(names: &[String], path: &Path, notes: &mut Vec<String>) -> Self {
        let mut library = Self::default();
        for name in names {
            let load = |name: &str| open(&find(path, name)?);
            let several = |error| name.split_whitespace().map(load).collect::<Result<_>>().or(Err(error));
            match load(name).map(|file| vec![file]).or_else(several) {
                Ok(files) => files.iter().for_each(|file| library.take(file)),
                Err(error) => notes.push(left_out("a library of materials", &error)),
            }
        }
        library
    }

    fn take(&mut self, bytes: &[u8]) {
        let (text, mut current) = (decode(bytes), String::new());
        for line in Lines::new(text.as_bytes()).map(|line| String::from_utf8_lossy(statement_of(line))) {
            let Some((keyword, rest)) = line.trim().split_once(char::is_whitespace) else { continue };
            if keyword == "newmtl" {
                current = rest.trim().to_owned();
            } else {
                self.materials.entry(current.clone()).or_default().insert(keyword.to_lowercase(), rest.trim().into());
            }
        }
    }

    /// Adds its texture to `artwork`, or a note on why that cannot be done.
    pub fn material(&mut self, name: &str, path: &Path, artwork: &mut Artwork) -> Material {
        let Some(statements) = self.materials.get(name) else { return Material::default() };
        let numbers = |keyword: &str| -> Vec<f32> {
            let words = statements.get(keyword).into_iter().flat_map(|rest| rest.split_whitespace());
            words.filter_map(|word| word.parse().ok()).filter(|number: &f32| number.is_finite()).collect()
        };
        let first = |keyword: &str| numbers(keyword).first().copied();
        let texture = statements.get("map_kd").map(|rest| without_options(rest)).and_then(|file| {
            *self.textures.entry(file.to_owned()).or_insert_with(|| {
                let texture = find(path, file).and_then(Texture::read);
                let note = |error| artwork.notes.push(left_out(&format!("the texture of {name:?}"), &error));
                artwork.textures.push(texture.map_err(note).ok()?);
                Some(artwork.textures.len() - 1)
            })
        });
        // Exporters write any colour, black too, beside a texture that is meant to replace it.
        let color = match numbers("kd")[..] {
            _ if texture.is_some() => [1.0; 3],
            [red, green, blue, ..] => [red, green, blue],
            [grey, ..] => [grey; 3],
            [] => [0.8; 3],
        };
        let mut material = Material::plain(color.map(|part| (255.0 * part).round() as u8));
        material.0["name"] = name.into();
        // Some exporters swap the meanings of `d` and `Tr`, and nobody means a mesh to be invisible.
        let opacity = first("d").or(first("tr").map(|clear| 1.0 - clear)).filter(|&d| d > 0.0 && d < 1.0);
        if let Some(opacity) = opacity {
            material.0["alphaMode"] = "BLEND".into();
            material.0["pbrMetallicRoughness"]["baseColorFactor"][3] = opacity.into();
        }
        let surface = &mut material.0["pbrMetallicRoughness"];
        // A Blinn–Phong exponent n looks like a roughness of (2 / (n + 2))^¼.
        let roughness = first("pr").or(first("ns").map(|exponent| (2.0 / (exponent.max(0.0) + 2.0)).powf(0.25)));
        for (field, value) in [("roughnessFactor", roughness), ("metallicFactor", first("pm"))] {
            value.inspect(|value| surface[field] = value.clamp(0.0, 1.0).into());
        }
        texture.inspect(|index| surface["baseColorTexture"] = json!({"index": index}));
        material
    }
}

/// The file of a statement such as `map_Kd -s 1 1 1 -clamp on old wood.png`.
fn without_options(mut rest: &str) -> &str {
    let has_options = rest.starts_with('-');
    while let Some((word, after)) = rest.split_once(char::is_whitespace).filter(|_| has_options) {
        if !(word.starts_with('-') || word.parse::<f32>().is_ok() || ["on", "off"].contains(&word)) {
            break;
        }
        rest = after.trim_start();
    }
    rest
}

/// A path is often one on the artist's own machine, so its last part is tried too.
fn find(path: &Path, name: &str) -> Result<PathBuf> {
    let name = name.trim_matches('"').replace('\\', "/");
    let last = name.rsplit('/').next().unwrap_or_default();
    file_beside(path, &name).or_else(|error| file_beside(path, last).or(Err(error)))
}
