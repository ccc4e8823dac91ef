//! The same objects, frame after frame.

use std::sync::Arc;

use pyo3::prelude::*;

use crate::fusion::pose_of;
use crate::keywords::{Given, Keywords};
use crate::record::{plain, records};
use crate::records::TrackedObject;
use crate::source::Source;
use crate::work::work;

/// Follows a model's objects through the frames of one depth camera. `Model.tracker` gives one.
#[pyclass(module = "geons")]
pub struct Tracker(pub geons::Tracker<Arc<geons::Model>>, pub geons::Follower);

#[pymethods]
impl Tracker {
    /// The objects in the next frame, by rising id. The options are those of `read`.
    ///
    /// With `world_from_camera`, a rigid 4 × 4 matrix, the results are in the world's frame.
    #[pyo3(signature = (frame, world_from_camera = None, **options))]
    fn update<'py>(
        &mut self,
        frame: &Bound<'py, PyAny>,
        world_from_camera: Option<&Bound<'py, PyAny>>,
        options: Option<&Given>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = frame.py();
        let reading = Keywords::parse(py, options, Keywords::reading)?;
        let source = Source::new(frame, &reading)?;
        let pose = world_from_camera.map(pose_of).transpose()?;
        let objects = work(py, |control| {
            let frame = source.read(&reading, control)?;
            let objects = self.0.update_at(&frame.scan, pose).map_err(|cause| frame.blame(cause))?;
            Ok(self.1.dress(&self.0, objects))
        })?;
        records::<TrackedObject>(&plain(py, &objects)?)
    }
}
