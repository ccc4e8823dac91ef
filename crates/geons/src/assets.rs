//! A set of virtual objects, from memory or from a folder with its `assets.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use geons_detect::Objects;
use geons_error::{AssetFault, Error, Result};
use geons_io::{Artwork, Format, Material, Scan, is_scan_file, visible_entries};
use geons_place::{Asset, AssetRules, Follower, PlaceOptions};
use geons_render::color_of;
use geons_surface::Control;
use rayon::prelude::*;

/// Each is held in memory, and fitted to each object.
pub const MOST_ASSETS: usize = geons_io::limits::ASSETS;
const RULES_FILE: &str = "assets.toml";
const MOST_RULES_BYTES: u64 = 1 << 20;
/// Downloaded models often come in folders of their own. The limit also ends a loop of links.
const DEEPEST: usize = 5;

/// A scene with its virtual objects.
pub type Placements = geons_place::Placements<Arc<Artwork>>;

/// Virtual objects to place.
#[derive(Clone, Debug, Default)]
pub struct Assets {
    assets: Vec<(Asset, Arc<Artwork>)>,
    files: Vec<PathBuf>,
}

impl Assets {
    /// Reads each mesh under a folder, with the rules of its `assets.toml`; or else one mesh.
    pub fn read(folder: &Path, control: &Control) -> Result<Self> {
        let (mut meshes, rules_file) = (Vec::new(), folder.join(RULES_FILE));
        let root = if folder.is_file() {
            meshes.push(folder.to_owned());
            folder.parent().unwrap_or(folder)
        } else {
            add_meshes(folder, DEEPEST, &mut meshes)?;
            folder
        };
        if meshes.is_empty() || meshes.len() > MOST_ASSETS {
            let fault = if meshes.is_empty() { AssetFault::NoMeshes } else { AssetFault::TooMany };
            return Err(Error::from(fault).in_file(folder));
        }
        let name_of = |path: &PathBuf| {
            let steps = path.strip_prefix(root).unwrap_or(path).iter().map(|step| step.to_string_lossy());
            steps.collect::<Vec<_>>().join("/")
        };
        let names: Vec<String> = meshes.iter().map(name_of).collect();
        let rules = rules_of(&names, &rules_file)?;

        let done = AtomicUsize::new(0);
        let wanted: Vec<usize> = (0..meshes.len()).filter(|&index| rules[index].count != Some(0)).collect();
        let load = |&index: &usize| {
            control.report("reading assets", done.fetch_add(1, Ordering::Relaxed), wanted.len())?;
            let artwork = Artwork::read(&meshes[index])?;
            prepared(&names[index], artwork, rules[index], index)
                .map_err(|fault| Error::from(fault).in_file(&meshes[index]))
        };
        let assets =
            wanted.par_iter().with_max_len(1).map(load).collect::<Vec<_>>().into_iter().collect::<Result<_>>()?;
        Ok(Self { assets, files: meshes })
    }

    /// Adds one. Its `name` is read as a path: `mug/blue` goes on mugs only, and one that ends in `.glb` has +Y up.
    pub fn add(&mut self, name: &str, artwork: Artwork, rules: AssetRules) -> Result<()> {
        let asset = match self.assets.len() {
            MOST_ASSETS => Err(AssetFault::TooMany),
            number => prepared(name, artwork, rules, number),
        };
        let asset = asset.map_err(|fault| Error::from(fault).in_file(Path::new(name)))?;
        self.assets.extend((rules.count != Some(0)).then_some(asset));
        Ok(())
    }

    /// Puts them on objects that have been found already.
    pub fn place(&self, found: Objects, options: &PlaceOptions, control: &Control) -> Result<Placements> {
        let notes = self
            .assets
            .iter()
            .flat_map(|(asset, artwork)| artwork.notes.iter().map(|note| format!("{}: {note}", asset.name())));
        Ok(Placements { notes: notes.collect(), ..geons_place::place(&self.assets, found, options, control)? })
    }

    /// What puts them on a tracker's objects. Of `options`, only `max_misfit` counts.
    pub fn follower(&self, options: &PlaceOptions) -> Follower {
        Follower::new(self.assets.iter().map(|(asset, _)| asset.clone()).collect(), options.max_misfit)
    }

    /// The meshes and textures that were read, which no output should replace.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let textures = self.assets.iter().flat_map(|(_, artwork)| &artwork.textures);
        self.files.iter().map(PathBuf::as_path).chain(textures.filter_map(|texture| texture.file.as_deref()))
    }
}

/// The asset, and its artwork in the asset's own frame. `number` picks the colour of what has none.
fn prepared(
    name: &str,
    mut artwork: Artwork,
    rules: AssetRules,
    number: usize,
) -> Result<(Asset, Arc<Artwork>), AssetFault> {
    let mesh = Scan { origin: artwork.origin, ..artwork.mesh() };
    let asset = Asset::new(name, mesh, rules, Format::of(Path::new(name)) == Some(Format::Gltf))?;
    let (center, rotation) = asset.own_from_mesh();
    artwork.reframe(center, rotation);
    let bare = artwork.pieces.iter_mut().filter(|piece| piece.material.0.is_null() && piece.colors.is_empty());
    bare.for_each(|piece| piece.material = Material::plain(color_of(number, 0)));
    Ok((asset, Arc::new(artwork)))
}

/// It stops once there are too many.
fn add_meshes(folder: &Path, levels: usize, meshes: &mut Vec<PathBuf>) -> Result<()> {
    for path in visible_entries(folder)? {
        let is_mesh =
            matches!(Format::of(&path), Some(Format::Gltf | Format::Obj | Format::Stl | Format::Ply | Format::Off));
        if meshes.len() > MOST_ASSETS {
            break;
        } else if path.is_dir() && levels > 0 {
            add_meshes(&path, levels - 1, meshes)?;
        } else if is_mesh && is_scan_file(&path) {
            meshes.push(path);
        }
    }
    Ok(())
}

/// Each asset's rules. A table with a longer name overrides one with a shorter.
fn rules_of(names: &[String], file: &Path) -> Result<Vec<AssetRules>> {
    let Ok(metadata) = file.metadata() else { return Ok(vec![AssetRules::default(); names.len()]) };
    let fault = |fault: AssetFault| Error::from(fault).in_file(file);
    if !metadata.is_file() || metadata.len() > MOST_RULES_BYTES {
        return Err(fault(AssetFault::Syntax("this is not a file of at most 1 MB".into())));
    }
    let bytes = std::fs::read(file).map_err(|cause| Error::Io { path: file.to_owned(), cause })?;
    let text = String::from_utf8(bytes).map_err(|_| fault(AssetFault::Syntax("TOML must be saved as UTF-8".into())))?;
    let tables: BTreeMap<String, AssetRules> = toml::from_str(&text).map_err(|cause| {
        let line = text.bytes().take(cause.span().unwrap_or_default().start).filter(|&byte| byte == b'\n').count() + 1;
        let cause: String = cause.message().chars().map(|c| if c.is_control() { ' ' } else { c }).take(200).collect();
        fault(AssetFault::Syntax(format!("line {line}: {cause}")))
    })?;

    let mut tables: Vec<(String, AssetRules)> = tables.into_iter().collect();
    tables.sort_by_key(|(key, _)| if key == "*" { 0 } else { key.len() });
    let mut rules = vec![AssetRules::default(); names.len()];
    for (key, table) in tables {
        let path = key.replace('\\', "/");
        let path = path.trim_start_matches("./").trim_end_matches('/');
        let is_named = |name: &str| {
            let is_within = name.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
            key == "*" || is_within || name.rsplit_once('.').is_some_and(|(stem, _)| stem == path)
        };
        if !names.iter().any(|name| is_named(name)) {
            return Err(fault(AssetFault::NoSuchAsset(key)));
        }
        rules.iter_mut().zip(names).filter(|(_, name)| is_named(name)).for_each(|(own, _)| *own = table.or(*own));
    }
    match rules.iter().zip(names).find_map(|(rules, name)| Some((rules.fault()?, name))) {
        Some((cause, name)) => Err(Error::from(AssetFault::Rules(cause)).in_file(Path::new(name)).in_file(file)),
        None => Ok(rules),
    }
}
