use std::path::{Path, PathBuf};

use geons_scan::{Interpretation, Optics};

use crate::error::{Error, Result};
use crate::file::open;
use crate::limits::tabulate;
use crate::{BadOption, Bounds, CameraSource, Grid, Photo, Unit};

/// What a file cannot say for itself, and which part of it is wanted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadOptions {
    /// The camera that took a depth image. Other files ignore it.
    pub camera: Option<CameraSource>,
    /// Which camera, where the camera file holds several.
    pub camera_name: Option<String>,
    /// The photo that matches a depth image, pixel for pixel. Other files ignore it.
    pub color: Option<PathBuf>,
    /// For a file that does not say. Without it: metres, but millimetres for integer depth.
    pub unit: Option<Unit>,
    /// What a depth pixel holds at one metre, such as 5000 or 256. Overrides the camera file and `unit`.
    pub depth_units_per_metre: Option<f64>,
    /// Points outside become invalid. In the file's own numbers, as [`describe`](crate::describe) gives its bounds.
    pub crop: Option<Bounds>,
}

impl ReadOptions {
    /// The files that these options name, which are inputs too.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.camera.iter().filter_map(CameraSource::file).chain(self.color.as_deref())
    }

    /// An error that names the first option whose value is not allowed.
    pub fn check(&self) -> std::result::Result<(), BadOption> {
        BadOption::unless_positive("depth_scale", self.depth_units_per_metre)
    }

    /// Of the depth image at `path`, whose name may say which of a calibration's cameras took it.
    pub(crate) fn optics_of(&self, size: Grid, path: &Path) -> Result<Optics> {
        let source = self.camera.as_ref().ok_or_else(Optics::missing)?;
        let mut camera = source.camera_for(size, path, self.camera_name.as_deref())?;
        camera.depth_units_per_metre = self.depth_units_per_metre.or(camera.depth_units_per_metre);
        let colors = |photo: &Path| colors(size, &open(photo)?).map_err(|error| error.in_file(photo));
        Ok(Optics { camera, unit: self.unit, colors: self.color.as_deref().map_or(Ok(Vec::new()), colors)? })
    }
}

impl Interpretation for ReadOptions {
    fn unit(&self) -> Option<Unit> {
        self.unit
    }

    fn crop(&self) -> Option<Bounds> {
        self.crop
    }

    fn optics(&self, size: Grid) -> Result<Optics> {
        self.optics_of(size, Path::new(""))
    }
}

/// The photo's colour at the centre of each depth pixel.
fn colors(size: Grid, photo: &[u8]) -> Result<Vec<[u8; 3]>> {
    let photo = Photo::decode(photo)?;
    if !photo.size().has_shape_of(size) {
        return Err(Error::new(format!("the photo is {}, but the depth image is {}", photo.size(), size))
            .advise("Give the photo that the depth image is aligned to."));
    }
    let scaled = |at: usize, from: usize, to: usize| (2 * at + 1) * to / (2 * from);
    tabulate(size.width * size.height, |index| {
        let (column, row) = size.pixel(index);
        photo.color(scaled(column, size.width, photo.size().width), scaled(row, size.height, photo.size().height))
    })
}
