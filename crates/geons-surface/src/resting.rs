//! The poses in which an object can lie on a table.

use glam::Vec3;

/// How high the origin is when `points` touch a table whose normal is `up`.
pub fn height_on(points: &[Vec3], up: Vec3) -> f32 {
    points.iter().map(|point| -point.dot(up)).fold(0.0, f32::max)
}

/// The up direction in which an object comes to rest when let go with `up` upwards: the nearest minimum of the
/// height of its centre of mass. `points` are on its surface, measured from that centre.
pub fn settle(points: &[Vec3], mut up: Vec3) -> Vec3 {
    let (mut height, mut step) = (height_on(points, up), 0.12);
    for turn in 0..120 {
        let (east, north) = up.any_orthonormal_pair();
        // Other directions each time, since the way down may be a narrow valley: rolling over an edge.
        let tilts = (0..8).map(|spoke| glam::Vec2::from_angle(0.785 * spoke as f32 + 0.3 * turn as f32));
        let tried = tilts.map(|tilt| (up + (east * tilt.x + north * tilt.y) * step).normalize());
        match tried.map(|up| (height_on(points, up), up)).min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some(lower) if lower.0 < height * (1.0 - 1e-4) => (height, up) = lower,
            _ if step < 0.004 => break,
            _ => step *= 0.7,
        }
    }
    up
}
