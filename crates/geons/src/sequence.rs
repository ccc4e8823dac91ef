//! Work on the frames of a sequence.

use std::path::Path;

use geons_error::Result;
use geons_fuse::{FuseOptions, Fusion};
use geons_io::{FrameFile, ReadOptions, Scan, Sequence};
use geons_surface::Control;

/// A scan that was fused from files.
pub struct Fused {
    /// In the world's frame.
    pub scan: Scan,
    /// The frames that it was fused from.
    pub frames: usize,
    /// Those that were left out, since they have no pose.
    pub unposed_frames: usize,
}

/// Reads a scan's file as [`scan::read`](geons_io::read) does, or [fuses](fuse) a capture's folder.
pub fn read(path: &Path, options: &ReadOptions, control: &Control) -> Result<Scan> {
    if !path.is_dir() {
        return Ok(geons_io::read(path, options)?);
    }
    Ok(fuse(&[path], None, options, FuseOptions::default(), control)?.scan)
}

/// One scan of a capture's folder or of frames' files, which [`Sequence::open`] is given. A crop is in the world's frame.
pub fn fuse(
    paths: &[impl AsRef<Path>],
    poses: Option<&Path>,
    reading: &ReadOptions,
    options: FuseOptions,
    control: &Control,
) -> Result<Fused> {
    let mut fusion = Fusion::new(options)?;
    let mut sequence = Sequence::open(paths, poses, &ReadOptions { crop: None, ..reading.clone() })?;
    let unposed_frames = sequence.keep_posed().map_err(|error| error.in_file(poses.unwrap_or(paths[0].as_ref())))?;
    each_frame(&sequence, control, |file, frame| {
        let pose = file.world_from_camera.unwrap_or_default();
        fusion.add(&frame?, pose.into()).map_err(|cause| cause.in_file(&file.path))
    })?;
    let mut scan = fusion.scan();
    if let Some(bounds) = reading.crop {
        let outside = scan.points.iter_mut().filter(|point| !bounds.contains(scan.origin + point.as_dvec3()));
        outside.for_each(|point| *point = glam::Vec3::NAN);
    }
    Ok(Fused { scan, frames: sequence.frames.len(), unposed_frames })
}

/// Gives `work` each frame in turn, or why it could not be read, while the next is being read. Its error ends that.
pub fn each_frame(
    sequence: &Sequence,
    control: &Control,
    mut work: impl FnMut(&FrameFile, Result<Scan>) -> Result<()> + Send,
) -> Result<()> {
    let read = |index: usize| sequence.frames.get(index).map(|file| (index, file, sequence.read(file)));
    let mut next = read(0);
    while let Some((index, file, frame)) = next {
        control.report("frames", index, sequence.frames.len())?;
        let outcome;
        (outcome, next) = rayon::join(|| work(file, frame.map_err(Into::into)), || read(index + 1));
        outcome?;
    }
    Ok(())
}
