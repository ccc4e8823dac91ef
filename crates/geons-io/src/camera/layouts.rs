//! Where each tool puts its cameras, and what it means by its keys.

use glam::{DAffine3, DVec3};
use serde_json::Value;

use super::Calibration;
use super::entries::{self, Entries, exactly, intrinsics, projection, rotation};
use crate::error::{Error, Result, bail, quoted};
use crate::{Camera, Lens};
use crate::{Grid, Unit};

const MATRIX: &[&str] = &["camera_matrix", "cam_K", "intrinsic_matrix", "K", "mtx", "intrinsics"];
const DISTORTION: &[&str] =
    &["distortion_coefficients", "distortion_coeffs", "dist_coeffs", "coeffs", "distortion", "dist", "D"];

/// Every camera in a tree. There may be none.
pub(super) fn cameras(document: &Value) -> Result<Calibration> {
    let Value::Object(map) = document else {
        // A bare matrix, as FoundationPose and ScanNet write it.
        let matrix = entries::numbers(document).ok().filter(|numbers| numbers.len() > 4);
        let camera = matrix.and_then(|numbers| intrinsics(&numbers).ok());
        return Ok(Calibration {
            cameras: camera.map(|camera| named("camera", camera)).into_iter().collect(),
            ..Calibration::default()
        });
    };
    let file = Entries(map);
    let mut calibration = Calibration::default();
    if file.text(&["cam0"]).is_some() {
        middlebury(file, &mut calibration)?;
    } else if file.find(&["K_00", "P_rect_00"]).is_some() {
        kitti(file, &mut calibration)?;
    } else if file.find(&["P0"]).is_some() {
        kitti_rectified(file, &mut calibration)?;
    } else {
        nested(file, file.text(&["camera_name"]).unwrap_or("camera"), "", None, &mut calibration)?;
        if calibration.cameras.is_empty() {
            opencv_stereo(file, &mut calibration)?;
        }
    }
    Ok(calibration)
}

fn named(name: impl Into<String>, camera: Camera) -> Camera {
    Camera { name: name.into(), ..camera }
}

/// The camera that a mapping describes, or else those of the mappings inside it, named by their keys.
fn nested(entries: Entries, name: &str, prefix: &str, outer_scale: Option<f64>, found: &mut Calibration) -> Result<()> {
    let depth_units_per_metre = depth_units_per_metre(entries)?.or(outer_scale);
    let Some(camera) = pinhole(entries)? else {
        return entries.0.iter().try_for_each(|(key, value)| {
            let (Value::Object(inner), name) = (value, format!("{prefix}{key}")) else { return Ok(()) };
            let within = |error: Error| error.at(quoted(&name));
            crate::limits::check(name.len(), 256, "bytes in a camera's name").map_err(within)?;
            nested(Entries(inner), &name, &format!("{name}."), depth_units_per_metre, found).map_err(within)
        });
    };
    let size = size(entries)?;
    let mut camera = Camera { size, lens: lens(entries, DISTORTION)?, depth_units_per_metre, ..named(name, camera) };
    // ROS: R turns the camera's frame into the rectified one, where P places it, in metres.
    let rectified_from_camera =
        entries.read(&["rectification_matrix", "R"], |numbers| Ok(rotation(numbers).ok()))?.flatten();
    let rectified = entries.read(&["projection_matrix", "P"], |numbers| Ok(projection(numbers).ok()))?.flatten();
    let rectified = rectified.zip(rectified_from_camera).map(|(rectified, rectified_from_camera)| {
        let camera_from_rectified = DAffine3::from_mat3(rectified_from_camera.transpose());
        camera.camera_from_rig =
            rectified.camera_from_rig.map(|rectified_from_rig| camera_from_rectified * rectified_from_rig);
        found.unit = Some(Unit::Metre);
        Camera { size, depth_units_per_metre, ..named(format!("rect_{name}"), rectified) }
    });
    found.cameras.push(camera);
    found.cameras.extend(rectified);
    Ok(())
}

fn pinhole(entries: Entries) -> Result<Option<Camera>> {
    let Some(fx) = entries.number(&["fx"])? else {
        let holds_cameras = |value: &Value| value.is_object() && value.get("data").is_none();
        return match entries.find(MATRIX) {
            Some((_, value)) if !holds_cameras(value) => entries.read(MATRIX, intrinsics),
            _ => Ok(None),
        };
    };
    let required = |keys: &[&str]| {
        entries.number(keys)?.ok_or_else(|| Error::new(format!("the camera has `fx` but no `{}`", keys[0])))
    };
    let (fy, cx, cy) =
        (required(&["fy"])?, required(&["cx", "ppx", "x_offset"])?, required(&["cy", "ppy", "y_offset"])?);
    Ok(Some(Camera { fx, fy, cx, cy, ..Camera::default() }))
}

fn size(entries: Entries) -> Result<Option<Grid>> {
    let width = entries.number(&["width", "image_width", "img_width", "w"])?;
    match width.zip(entries.number(&["height", "image_height", "img_height", "h"])?) {
        Some((width, height)) => entries::size(&[width, height]).map(Some),
        None => entries.read(&["resolution", "image_size"], entries::size),
    }
}

fn lens(entries: Entries, keys: &[impl AsRef<str>]) -> Result<Lens> {
    let fisheye = entries.number(&["fisheye_model"])? == Some(1.0);
    let model = if fisheye { "fisheye" } else { entries.text(&["distortion_model", "model"]).unwrap_or_default() };
    if let Some(lens) = entries.read(keys, |coefficients| Lens::named(model, coefficients))? {
        return Ok(lens);
    }
    let one_by_one = match entries.find(&["k1"]) {
        Some((_, value)) if entries::numbers(value).is_ok_and(|numbers| numbers.len() == 1) => {
            ["k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6"]
                .map(|key| entries.number(&[key]).map(Option::unwrap_or_default))
        }
        _ => return Ok(Lens::Pinhole),
    };
    Lens::named(model, &one_by_one.into_iter().collect::<Result<Vec<f64>>>()?)
}

/// `depth_scale` means three things. Beside `cam_K` it is BOP's; elsewhere only one meaning gives a sensor's step.
fn depth_units_per_metre(entries: Entries) -> Result<Option<f64>> {
    if let Some(units) = entries.number(&["depth_units_per_metre", "depth_units_per_meter"])? {
        return Ok(Some(units));
    }
    let Some(scale) = entries.number(&["depth_scale", "depth_units"])? else { return Ok(None) };
    Ok(match scale {
        ..=0.0 => bail!("`depth_scale` is {scale}, not a positive number"),
        _ if entries.find(&["cam_K"]).is_some() => Some(1000.0 / scale),
        // Open3D: units per metre.
        100.0.. => Some(scale),
        // RealSense: metres per unit.
        ..=0.01 => Some(1.0 / scale),
        // BOP: millimetres per unit.
        ..1.0 => Some(1000.0 / scale),
        // BOP's integer millimetres, or floats in metres: what holds anyway.
        1.0 => None,
        _ => bail!(
            "a `depth_scale` of {scale} may be units per metre or millimetres per unit; write `depth_units_per_metre`"
        ),
    })
}

/// x_camera = R x_rig + T.
fn pose(entries: Entries, rotation_key: &str, translation_key: &str) -> Result<Option<DAffine3>> {
    let translation = entries.read(&[translation_key], exactly)?.map(DVec3::from_array);
    let parts = entries.read(&[rotation_key], rotation)?.zip(translation);
    Ok(parts.map(|(rotation, translation)| DAffine3::from_mat3_translation(rotation, translation)))
}

/// `stereoCalibrate`'s M1, D1, M2, D2, R and T, and `stereoRectify`'s P1 and P2. Lengths are in the board's unit.
fn opencv_stereo(file: Entries, found: &mut Calibration) -> Result<()> {
    let (size, second_from_first) = (size(file)?, pose(file, "R", "T")?);
    for (name, camera_from_rig) in [("1", second_from_first.and(Some(DAffine3::IDENTITY))), ("2", second_from_first)] {
        let keys = |stems: &[&str]| stems.iter().map(|stem| format!("{stem}{name}")).collect::<Vec<_>>();
        if let Some(camera) = file.read(&keys(&["M", "K", "cameraMatrix"]), intrinsics)? {
            let lens = lens(file, &keys(&["D", "distCoeffs"]))?;
            found.cameras.push(Camera { size, lens, camera_from_rig, ..named(name, camera) });
        }
        let rectified = file.read(&keys(&["P"]), projection)?;
        found.cameras.extend(rectified.map(|camera| Camera { size, ..named(format!("rect_{name}"), camera) }));
    }
    Ok(())
}

/// A rectified pair, with `cam0` on the left and the baseline in millimetres.
fn middlebury(file: Entries, found: &mut Calibration) -> Result<()> {
    let (size, baseline) = (size(file)?, file.number(&["baseline"])?);
    for (name, side) in [("cam0", 0.0), ("cam1", 1.0)] {
        let camera_from_rig = baseline.map(|baseline| DAffine3::from_translation(DVec3::NEG_X * side * baseline));
        let camera = file.read(&[name], intrinsics)?;
        found.cameras.extend(camera.map(|camera| Camera {
            size,
            rectified: true,
            camera_from_rig,
            ..named(name, camera)
        }));
    }
    found.unit = Some(Unit::Millimetre);
    found.disparities = file.number(&["ndisp"])?.filter(|&count| count >= 1.0).map(|count| count as usize);
    Ok(())
}

/// `calib_cam_to_cam.txt`: four cameras, each raw and rectified, in metres.
fn kitti(file: Entries, found: &mut Calibration) -> Result<()> {
    for name in ["00", "01", "02", "03"] {
        let key = |stem: &str| [format!("{stem}_{name}")];
        if let Some(camera) = file.read(&key("K"), intrinsics)? {
            let (size, lens) = (file.read(&key("S"), entries::size)?, lens(file, &key("D"))?);
            let camera_from_rig = pose(file, &key("R")[0], &key("T")[0])?;
            found.cameras.push(Camera { size, lens, camera_from_rig, ..named(name, camera) });
        }
        let (camera, size) = (file.read(&key("P_rect"), projection)?, file.read(&key("S_rect"), entries::size)?);
        found.cameras.extend(camera.map(|camera| Camera { size, ..named(format!("rect_{name}"), camera) }));
    }
    found.unit = Some(Unit::Metre);
    Ok(())
}

/// The `calib.txt` of KITTI's odometry and object sets.
fn kitti_rectified(file: Entries, found: &mut Calibration) -> Result<()> {
    for name in ["P0", "P1", "P2", "P3"] {
        found.cameras.extend(file.read(&[name], projection)?.map(|camera| named(name, camera)));
    }
    found.unit = Some(Unit::Metre);
    Ok(())
}
