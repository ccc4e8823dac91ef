use std::io::{self, Write};
use std::path::Path;

use geons_detect::Objects;
use geons_error::Result;
use geons_io::{Scan, write_atomically, write_labels_npy, write_ply};
use geons_render::{Exhibit, Page, UNLABELLED, write_picture};
use geons_shapes::Shapes;
use glam::Vec3;

use super::findings::Findings;
use super::format::Format;
use super::graph::PageGraph;
use crate::assets::Placements;

/// A result with the scan that it is of, ready to be written in any [`Format`].
#[derive(Clone, Copy)]
pub struct Output<'a> {
    findings: &'a dyn Findings,
    scan: &'a Scan,
    name: &'a str,
}

impl<'a> Output<'a> {
    /// `name` is the scan's: the title of a page, and the `file` of a table. A glTF file's is shown with +Y up.
    pub fn shapes(shapes: &'a Shapes, scan: &'a Scan, name: &'a str) -> Self {
        Self { findings: shapes, scan, name }
    }

    /// The same for objects.
    pub fn objects(objects: &'a Objects, scan: &'a Scan, name: &'a str) -> Self {
        Self { findings: objects, scan, name }
    }

    /// The same for virtual objects.
    pub fn placements(placements: &'a Placements, scan: &'a Scan, name: &'a str) -> Self {
        Self { findings: placements, scan, name }
    }

    /// Writes the whole file in the format that its extension names, or leaves it as it was.
    pub fn save(&self, path: &Path) -> Result<()> {
        let unknown = |cause| io::Error::new(io::ErrorKind::InvalidInput, cause);
        Ok(write_atomically(path, |out| self.write(out, Format::of(path).map_err(unknown)?))?)
    }

    /// Writes a NumPy array with one int32 for each input point: an index into the shapes or objects, or −1.
    pub fn save_labels(&self, path: &Path) -> Result<()> {
        Ok(write_atomically(path, |out| write_labels_npy(out, &self.findings.labels()))?)
    }

    /// Like [`Self::save`], to any stream.
    pub fn write(&self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        let Self { findings, scan, name } = *self;
        match format {
            Format::Ply => {
                let (labels, palette) = (findings.labels(), findings.colors());
                let colors = labels.iter().map(|&label| *palette.get(label as usize).unwrap_or(&UNLABELLED)).collect();
                write_ply(out, &Scan { colors, ..scan.clone() }, Some(&labels))
            }
            Format::Png => {
                let mut exhibit = self.exhibit();
                exhibit.items.retain(|item| !item.is_rejected);
                write_picture(out, scan, &[exhibit])
            }
            Format::Html => out.write_all(self.page().as_bytes()),
            Format::Json => findings.write_json(out),
            Format::Csv => findings.write_csv(out, name),
            Format::Glb => findings.write_glb(out),
        }
    }

    /// The text of the web page.
    pub fn page(&self) -> String {
        let Self { findings, scan, name } = *self;
        let (exhibit, PageGraph { primitives, nodes, edges }) = rayon::join(|| self.exhibit(), || findings.graph(scan));
        // The folders would tell whoever gets the page about its maker's machine.
        let title = Path::new(name).file_name().and_then(|title| title.to_str()).unwrap_or(name);
        Page { title, summary: findings.summary(), scan, exhibit, primitives, nodes, edges }.html()
    }

    /// Where the search found no up, the scan's format may define one: glTF's is +Y.
    fn exhibit(&self) -> Exhibit {
        let extension = Path::new(self.name).extension().unwrap_or_default();
        let is_gltf = ["gltf", "glb"].iter().any(|own| extension.eq_ignore_ascii_case(own));
        let exhibit = self.findings.exhibit(self.scan);
        Exhibit { up: exhibit.up.or(is_gltf.then_some(Vec3::Y)), ..exhibit }
    }
}
