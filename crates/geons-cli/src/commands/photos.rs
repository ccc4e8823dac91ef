use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PathBufValueParser, TypedValueParser};
use geons::output::{CloudFormat, save_cloud, write_json};
use geons::photos::{Distance, GivenCameras, PhotoOptions, Reconstruction, photo_files, reconstruct_folder};
use geons::scan::{CameraSource, refuse_overwriting, write_atomically};

use crate::arguments::BadUsage;
use crate::console::Console;

use crate::table::{count, table};

#[derive(clap::Args)]
pub struct Photos {
    /// A folder of overlapping JPEG, PNG or TIFF photos of one still scene
    folder: PathBuf,
    /// Write the cloud: .ply, or .png for a picture of it; may be repeated
    #[arg(short, long = "output", value_name = "CLOUD", required = true, value_parser = PathBufValueParser::new().try_map(|path| CloudFormat::of(&path).map(|_| path)))]
    outputs: Vec<PathBuf>,
    /// Write each photo's camera
    #[arg(long, value_name = "OUT.json")]
    cameras: Option<PathBuf>,
    /// Stop at the matched features, before the dense depth
    #[arg(long)]
    sparse: bool,
    /// Make the cloud metric, by the distance between the places from which two photos were taken
    #[arg(long, num_args = 3, value_names = ["A.jpg", "B.jpg", "METRES"], action = clap::ArgAction::Set)]
    distance: Vec<String>,
    /// The camera that took the photos: a calibration file, or fx,fy,cx,cy [default: from EXIF, or from the photos]
    #[arg(long, value_name = "FILE")]
    camera: Option<CameraSource>,
    /// Which camera, where the calibration file holds several
    #[arg(long, value_name = "NAME", requires = "camera")]
    camera_name: Option<String>,
    /// Take the cameras of this COLMAP model, text or binary, instead of placing them
    #[arg(long, value_name = "DIR")]
    colmap: Option<PathBuf>,
    /// Reduce larger photos to this many pixels along their longer side
    #[arg(long, value_name = "PIXELS", default_value_t = PhotoOptions::default().longest_side)]
    longest_side: usize,
}

impl Photos {
    pub fn run(&self, console: &Console) -> Result<()> {
        let options = PhotoOptions {
            sparse: self.sparse,
            longest_side: self.longest_side,
            camera: self.camera.clone(),
            camera_name: self.camera_name.clone(),
            distance: self.distance()?,
            given_cameras: self.colmap.as_deref().map(GivenCameras::read_colmap).transpose()?,
            seed: console.seed.unwrap_or(PhotoOptions::default().seed),
        };
        options.check()?;
        let mut inputs = photo_files(&self.folder)?;
        inputs.extend(self.colmap.as_deref().map(GivenCameras::colmap_files).transpose()?.into_iter().flatten());
        inputs.extend(self.camera.iter().filter_map(CameraSource::file).map(PathBuf::from));
        self.outputs.iter().chain(&self.cameras).try_for_each(|path| refuse_overwriting(path, &inputs))?;

        let made = reconstruct_folder(&self.folder, &options, &console.control)?;
        self.outputs.iter().try_for_each(|path| save_cloud(&made.scan, path))?;
        if let Some(path) = &self.cameras {
            write_atomically(path, |out| write_json(out, &made.cameras))?;
        }
        Ok(console.show(&made, || summary(&made))?)
    }

    /// A photo may be given by its path, as a shell completes it.
    fn distance(&self) -> Result<Option<Distance>, BadUsage> {
        let [first, second, metres] = self.distance.as_slice() else { return Ok(None) };
        let metres =
            metres.parse().map_err(|_| BadUsage("--distance takes two photos and a number, as in A.jpg B.jpg 0.5"))?;
        let name =
            |path: &String| Path::new(path).file_name().map_or(path.clone(), |name| name.to_string_lossy().into());
        Ok(Some(Distance { photos: [first, second].map(name), metres }))
    }
}

fn summary(Reconstruction { scan, cameras, left_out, reprojection_error, .. }: &Reconstruction) -> String {
    let reasons = left_out.iter().map(|photo| [photo.image.clone(), photo.reason.to_string()]);
    format!(
        "{}placed {} of {}, to {reprojection_error:.2} px; {}, {}\n",
        if left_out.is_empty() { String::new() } else { table(["left out", "why"], reasons) },
        cameras.len(),
        count(cameras.len() + left_out.len(), "photo"),
        count(scan.points.len(), "point"),
        if scan.unscaled { "unscaled: --distance gives metres" } else { "in metres" },
    )
}
