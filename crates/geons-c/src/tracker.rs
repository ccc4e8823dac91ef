//! Models, and the objects that they follow.

use std::ffi::{CString, c_char};
use std::sync::Arc;

use geons::{Control, FindOptions, Model, State, TrackedObject, Tracker};
use glam::DMat4;

use crate::guard::{c_text, guarded, items};
use crate::scan::GeonsScan;

/// What has been learnt of some categories.
pub struct GeonsModel(Arc<Model>);

/// Follows a model's objects through one camera's frames.
pub struct GeonsTracker {
    tracker: Tracker<Arc<Model>>,
    categories: Vec<(String, CString)>,
    objects: Vec<GeonsObject>,
    list: GeonsObjects,
}

/// An object that keeps its id.
#[repr(C)]
pub struct GeonsObject {
    pub id: u64,
    /// In UTF-8. It lasts as long as the tracker.
    pub category: *const c_char,
    /// Rigid, with its origin at `center` and +Y the object's up.
    pub scene_from_object: [f64; 16],
    /// Of the box round the whole object.
    pub center: [f64; 3],
    /// The same turn, as x, y, z, w.
    pub rotation: [f64; 4],
    /// The sides of that box along the object's axes.
    pub size: [f32; 3],
    pub probability: f32,
    /// 1 if it is in sight; 0 if it is lost, and this is its last known pose.
    pub is_tracked: u32,
}

/// By rising id.
#[repr(C)]
pub struct GeonsObjects {
    pub items: *const GeonsObject,
    pub count: usize,
}

/// The model of ball, bottle, bowl, box, can and mug.
#[unsafe(no_mangle)]
pub extern "C" fn geons_model_built_in() -> Option<Box<GeonsModel>> {
    guarded(|| Ok(Box::new(GeonsModel(Model::built_in()?.into()))))
}

/// A model from the contents of a file that `geons train` wrote, which are copied.
///
/// # Safety
/// `bytes` holds `count` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn geons_model_from_bytes(bytes: *const u8, count: usize) -> Option<Box<GeonsModel>> {
    // SAFETY: the caller's promise.
    guarded(|| {
        Ok(Box::new(GeonsModel(Model::from_bytes(unsafe { items(bytes, count) }?, &Control::default())?.into())))
    })
}

/// Frees a model. Its trackers go on working.
#[unsafe(no_mangle)]
pub extern "C" fn geons_model_free(model: Option<Box<GeonsModel>>) {
    drop(model);
}

/// A tracker that has seen no frame.
#[unsafe(no_mangle)]
pub extern "C" fn geons_tracker_new(model: Option<&GeonsModel>) -> Option<Box<GeonsTracker>> {
    guarded(|| {
        let model = model.ok_or("the model is NULL")?.0.clone();
        let categories = model.summary().categories.iter().map(|own| (own.name.clone(), c_text(&own.name))).collect();
        let (tracker, list) =
            (Tracker::new(model, FindOptions::default()), GeonsObjects { items: std::ptr::null(), count: 0 });
        Ok(Box::new(GeonsTracker { tracker, categories, objects: Vec::new(), list }))
    })
}

/// The objects in the next frame. The tracker owns them, and they last until its next call.
///
/// # Safety
/// `world_from_camera` is NULL, for results in the camera's frame, or holds a rigid matrix.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn geons_tracker_update<'a>(
    tracker: Option<&'a mut GeonsTracker>,
    frame: Option<&GeonsScan>,
    world_from_camera: *const f64,
) -> Option<&'a GeonsObjects> {
    guarded(move || {
        let GeonsTracker { tracker, categories, objects, list } = tracker.ok_or("the tracker is NULL")?;
        // SAFETY: the caller's promise.
        let rows = (!world_from_camera.is_null()).then(|| unsafe { items(world_from_camera, 16) }).transpose()?;
        let pose = rows.map(|rows| DMat4::from_cols_slice(rows).transpose());
        let converted = |TrackedObject { id, state, object }| GeonsObject {
            id,
            category: categories.iter().find(|own| own.0 == object.name()).map_or(c"", |own| &own.1).as_ptr(),
            scene_from_object: object.scene_from_object.transpose().to_cols_array(),
            center: object.center.into(),
            rotation: object.rotation.into(),
            size: object.size.into(),
            probability: object.probability,
            is_tracked: (state == State::Tracked).into(),
        };
        *objects = tracker.update_at(&frame.ok_or("the frame is NULL")?.0, pose)?.into_iter().map(converted).collect();
        *list = GeonsObjects { items: objects.as_ptr(), count: objects.len() };
        Ok(&*list)
    })
}

/// Frees a tracker and its objects.
#[unsafe(no_mangle)]
pub extern "C" fn geons_tracker_free(tracker: Option<Box<GeonsTracker>>) {
    drop(tracker);
}
