//! The files of point clouds, meshes, depth images and cameras. The types that they are read into are here too.

mod artwork;
mod camera;
mod describe;
mod document;
mod file;
mod formats;
mod json;
mod labels;
mod options;
mod output;
mod read;
mod read_artwork;
mod sequence;
mod write;

pub use artwork::{Artwork, Material, Piece, Rig, Texture, linear_from_srgb, srgb_from_linear};
pub use camera::{Calibration, CameraSource, StereoRig};
pub use describe::{Description, ScanDescription, describe};
pub use file::visible_entries;
pub use formats::faces::polygon_mesh;
pub use formats::images::Photo;
pub use formats::{Format, is_scan_file};
pub use geons_scan::{
    Arrays, BadOption, Bounds, Camera, Error, Frustum, Grid, Lens, Mesh, Positions, Remedy, Scan, Station, Unit, limits,
};
use geons_scan::{contents, error};
pub use json::read_json;
pub use labels::read_labels;
pub use options::ReadOptions;
pub use output::{refuse_overwriting, write_atomically};
pub use read::{read, read_bytes};
pub use sequence::{FrameFile, Layout, Sequence};
pub use write::{write_depth_png, write_json, write_labels_npy, write_ply};
