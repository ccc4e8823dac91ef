//! The full search of one frame, on threads of its own, while later frames are followed.
//!
//! It is due a number of frames later that depends on the frame alone, so no result depends on the clock. Frames that
//! come faster than a camera's each wait a little for it, so that none has to wait long.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread::{Builder, JoinHandle};
use std::time::{Duration, Instant};

use geons_error::Result;
use geons_scan::Scan;
use geons_surface::{Control, PixelMap};
use glam::DAffine3;

use super::look::Find;
use crate::detector::Detector;
use crate::options::FindOptions;

/// The time that a search is sure to have in each frame. A camera of 30 frames a second gives it more, with no wait.
const SLICE: Duration = Duration::from_millis(20);
/// The fewest and the most frames from its start until it is due.
const FRAMES: [u64; 2] = [5, 45];
/// The fewest frames from the start of one search to the next.
const PERIOD: u64 = 15;
/// Generous times on two cores, in slices: for each sample of the thinned frame, for furniture, for exact parts, and
/// for each of those.
const PER_SAMPLE: f32 = 1.0 / 6000.0;
const FURNITURE: f32 = 2.0;
const EXACT: [f32; 2] = [3.0, 0.4];

pub(super) struct Survey {
    pub frame: Arc<Scan>,
    pub world_from_scan: DAffine3,
    /// From its start until it is due.
    pub frames: u64,
    /// Frames since its start.
    age: u64,
    control: Control,
    job: Option<Job>,
}

enum Job {
    /// Its thread drops the other end of the channel when it ends.
    Running(JoinHandle<Result<Vec<Find>>>, std::sync::Mutex<Receiver<()>>, Instant),
    Done(Result<Vec<Find>>),
}

impl Survey {
    /// Searches `frame`, which `map` is of. It has ended on return if it `is_urgent`, or if there are no threads.
    pub fn start(
        model: &Detector,
        frame: &Scan,
        map: &PixelMap,
        world_from_scan: DAffine3,
        options: FindOptions,
        is_urgent: bool,
    ) -> Self {
        let (frames, frame, control) = (frames_for(model, map, &options), Arc::new(frame.clone()), Control::default());
        let search = {
            let (model, frame, control) = (model.clone(), frame.clone(), control.clone());
            move || Ok(Find::all_in(&model, &model.search_unchecked(&frame, &options, &control)?))
        };
        // On the caller's pool, the next frame's own work would queue up behind the search's.
        let pool =
            (!is_urgent).then(|| rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build());
        let (alive, ended) = mpsc::channel();
        let running = pool.and_then(Result::ok).and_then(|pool| {
            let search = search.clone();
            let work = move || {
                let _alive = alive;
                pool.install(search)
            };
            Some(Job::Running(Builder::new().spawn(work).ok()?, ended.into(), Instant::now()))
        });
        let job = Some(running.unwrap_or_else(|| Job::Done(search())));
        Self { frame, world_from_scan, frames, age: if is_urgent { frames } else { 0 }, control, job }
    }

    /// Frames from its start to that of the next. Most frames then have no search beside them.
    pub fn period(&self) -> u64 {
        PERIOD.max(3 * self.frames / 2)
    }

    /// Call it once in each frame, from the first. It gives the result in the frame in which that is due.
    pub fn poll(&mut self) -> Option<Result<Vec<Find>>> {
        self.age += 1;
        if self.age <= self.frames {
            if let Some(Job::Running(_, ended, start)) = &mut self.job {
                let wait = (SLICE * (self.age - 1) as u32).saturating_sub(start.elapsed());
                _ = ended.get_mut().map(|ended| ended.recv_timeout(wait));
            }
            return None;
        }
        Some(match self.job.take()? {
            Job::Running(thread, ..) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Job::Done(found) => found,
        })
    }
}

impl Drop for Survey {
    /// No search outlives its tracker: the library may be unloaded next.
    fn drop(&mut self) {
        self.control.cancel();
        if let Some(Job::Running(thread, ..)) = self.job.take() {
            _ = thread.join();
        }
    }
}

/// How many frames a search of `frame` is given.
fn frames_for(model: &Detector, frame: &PixelMap, options: &FindOptions) -> u64 {
    let is_wanted = |names: &[String]| names.iter().any(|name| options.wants(name));
    let small = model.parts().filter(|own| is_wanted(&own.catalogue.categories));
    let small = small.map_or(0.0, |own| PER_SAMPLE * frame.voxels(own.catalogue.scale.voxel));
    let furniture = f32::from(model.furniture().is_some_and(|own| is_wanted(&own.catalogue.categories)));
    let exact = model.exact().parts.iter().filter(|own| options.wants(&own.category)).count() as f32;
    let slices = small + FURNITURE * furniture + EXACT[0] * exact.min(1.0) + EXACT[1] * exact;
    (slices.ceil() as u64).clamp(FRAMES[0], FRAMES[1])
}
