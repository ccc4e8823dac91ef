//! A small piece of the surface, and what a frame does to it.

use glam::{Affine3A, Vec2, Vec3, Vec3A};

use crate::readings::Readings;

/// A surfel's standing rises by one in each frame that sees it, up to this. So what has long stood still goes soon
/// after it has gone.
const HIGHEST_STANDING: u8 = 12;
/// What a frame that sees through it takes away.
const WEAR: u8 = 2;
/// Normals whose cosine is under this are of different surfaces.
const LEAST_COSINE: f32 = 0.5;
/// A sensor's errors are alike from frame to frame, so no more frames than this lessen the noise.
const MOST_INDEPENDENT: u16 = 9;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Surfel {
    /// In the world, measured from the fusion's origin.
    pub position: Vec3,
    /// The weighted mean of the readings' normals, so a little shorter than 1.
    pub normal: Vec3,
    weight: f32,
    /// Of the readings about the surface.
    variance: f32,
    /// The least depth that it was seen at.
    pub depth: f32,
    /// The number of the frame that first saw it.
    pub first_frame: u32,
    /// Frames that have seen it.
    pub hits: u16,
    /// At zero it is removed.
    pub standing: u8,
    pub color: [u8; 3],
}

/// A frame in its place.
pub(crate) struct Posed<'a> {
    pub readings: &'a Readings,
    pub world_from_camera: Affine3A,
    pub camera_from_world: Affine3A,
    pub number: u32,
}

impl Surfel {
    /// Of a pixel that has a normal.
    #[inline(always)]
    pub fn new(frame: &Posed, pixel: usize, color: [u8; 3]) -> Self {
        let (point, normal) = (frame.readings.points[pixel], frame.readings.normals[pixel]);
        Self {
            position: frame.world_from_camera.transform_point3a(point).into(),
            normal: frame.world_from_camera.transform_vector3a(normal).into(),
            weight: weight(point, normal),
            variance: frame.readings.noise(point.z).powi(2),
            depth: point.z,
            first_frame: frame.number,
            hits: 1,
            standing: 1,
            color,
        }
    }

    /// Takes in what `frame` says of it. Gives its place in the image if it accounts for the reading there.
    #[inline(always)]
    pub fn update(&mut self, frame: &Posed) -> Option<Vec2> {
        let (readings, place) = (frame.readings, frame.camera_from_world.transform_point3a(self.position.into()));
        let at = readings.camera.project(place);
        let pixel = readings.camera.pixel_at(at)?;
        let (point, tolerance) = (readings.points[pixel], readings.tolerance(place.z.max(self.depth)));
        let behind = point.z - place.z;
        if behind > tolerance && readings.free_space.clearance(place) > tolerance {
            self.standing = self.standing.saturating_sub(WEAR);
            return None;
        }
        (behind.abs() < 2.5 * tolerance).then_some(())?;
        let (own_normal, normal) =
            (frame.camera_from_world.transform_vector3a(self.normal.into()), readings.normals[pixel]);
        let distance = normal.dot(point - place);
        if !(distance.abs() < tolerance && own_normal.dot(normal) > LEAST_COSINE) {
            let is_facing = own_normal.dot(place) < 0.0;
            // A poor reading, as of an edge from afar, gives way to a better one.
            if is_facing && distance.abs() < tolerance && weight(point, normal) > self.weight {
                self.standing -= 1;
                return None;
            }
            // At a crease the normals disagree. Each frame would add a surfel there, if a near one did not count.
            return (behind.abs() < 0.3 * tolerance && is_facing).then_some(at);
        }
        let added = weight(point, normal);
        self.weight += added;
        let (share, normal) = (added / self.weight, Vec3::from(frame.world_from_camera.transform_vector3a(normal)));
        self.position += normal * (distance * share);
        self.normal += (normal - self.normal) * share;
        self.variance = (1.0 - share) * (self.variance + share * distance * distance);
        self.depth = self.depth.min(point.z);
        (self.hits, self.standing) = (self.hits.saturating_add(1), HIGHEST_STANDING.min(self.standing + 1));
        Some(at)
    }

    /// The standard deviation of its position across the surface.
    pub fn noise(&self) -> f32 {
        (self.variance / f32::from(self.hits.min(MOST_INDEPENDENT))).sqrt()
    }
}

/// One over a reading's variance, but for a factor: a depth's deviation grows with its square, and at a slant.
#[inline(always)]
fn weight(point: Vec3A, normal: Vec3A) -> f32 {
    -normal.dot(point) / point.z.powi(5)
}
