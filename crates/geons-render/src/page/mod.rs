//! A web page that shows a result in 3D. It is one file, which asks the network for nothing.

mod layers;
mod meshes;
mod rows;

use geons_io::Scan;
use geons_surface::statistics::spread;
use glam::Vec3;
use serde_json::json;

use self::meshes::Meshes;
use crate::cutaway::Cutaway;
use crate::framing::Framing;
use crate::light::Light;
use crate::paint::Paint;
use crate::{Exhibit, Prop};

const TEMPLATE: &str = include_str!("viewer/page.html");
const STYLE: &str = include_str!("viewer/page.css");
/// Each comes after those that it imports, so that together they are one module.
const SCRIPTS: [&str; 13] = [
    include_str!("viewer/vector.js"),
    include_str!("viewer/orbit.js"),
    include_str!("viewer/gestures.js"),
    include_str!("viewer/shaders.js"),
    include_str!("viewer/buffers.js"),
    include_str!("viewer/renderer.js"),
    include_str!("viewer/keys.js"),
    include_str!("viewer/dom.js"),
    include_str!("viewer/panel.js"),
    include_str!("viewer/list.js"),
    include_str!("viewer/tags.js"),
    include_str!("viewer/compass.js"),
    include_str!("viewer/main.js"),
];

/// All that a page shows. Its texts are shown as they are, never as markup.
#[derive(Clone, Debug)]
pub struct Page<'a> {
    /// Of the window and of the list.
    pub title: &'a str,
    /// A line under the title.
    pub summary: String,
    /// It is thinned if it is large.
    pub scan: &'a Scan,
    /// The items and the virtual objects.
    pub exhibit: Exhibit,
    /// The shapes, or the parts that objects were sought among.
    pub primitives: Vec<Prop>,
    /// Of the graph.
    pub nodes: Vec<Node>,
    /// Indices into `nodes`.
    pub edges: Vec<[usize; 2]>,
}

/// A node of the graph.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// Measured from the scan's origin.
    pub position: Vec3,
    /// sRGB.
    pub color: [u8; 3],
    /// The index of the item that it belongs to.
    pub item: Option<usize>,
}

impl Page<'_> {
    /// The whole file.
    pub fn html(&self) -> String {
        let framing = Framing::of(self.scan, &self.exhibit);
        let light = Light::new(framing.eye, framing.center, framing.up);
        let paint = Paint { scan: self.scan, exhibit: &self.exhibit, light, cutaway: framing.cutaway.as_ref() };
        let mut meshes = Meshes::default();
        let layers = self.layers(&framing, &paint, &mut meshes);
        let Framing { eye, center, radius, up, points, corners, cutaway } = &framing;
        let points: Vec<&Vec3> = spread(points, 1000).collect();
        let mut scene = json!({
            "title": self.title,
            "summary": self.summary,
            "advice": self.exhibit.advice,
            "isInMetres": !self.scan.unscaled,
            "framing": {"eye": eye, "center": center, "radius": radius, "up": up, "points": points, "corners": corners},
            "cuts": cutaway.iter().flat_map(Cutaway::planes).collect::<Vec<_>>(),
            "items": self.rows(&paint),
        });
        (scene["layers"], scene["meshes"], scene["images"]) =
            (layers.into(), meshes.meshes.into(), meshes.images.into());

        let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
        let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
        // Only `<` can end the element that holds the scene, and JSON has it nowhere but in strings.
        // The scene goes in last, so that no text in it is taken for a placeholder.
        let scene = scene.to_string().replace('<', "\\u003c");
        TEMPLATE.replacen("/*style*/", STYLE, 1).replacen("/*script*/", &script, 1).replacen("/*scene*/", &scene, 1)
    }
}
