use geons_scan::Scan;
use glam::Vec3;

/// A large flat face needs about this many points along its side, however large it is.
const POINTS_ALONG_A_FACE: f32 = 120.0;
/// Points on such a face lie at most this many times as far apart as on a small one.
const SPARSEST: f32 = 8.0;

/// A corner, the two sides from it, and the area.
fn faces(mesh: &Scan) -> impl Iterator<Item = (Vec3, Vec3, Vec3, f64)> + Clone {
    let corner = |index: u32| mesh.points.get(index as usize).copied().unwrap_or(Vec3::NAN);
    let faces = mesh.triangles.iter().map(move |triangle| triangle.map(corner));
    faces
        .map(|[a, b, c]| (a, b - a, c - a, f64::from((b - a).cross(c - a).length()) / 2.0))
        .filter(|face| face.3.is_normal())
}

/// Of all its triangles.
pub fn area_of_mesh(mesh: &Scan) -> f32 {
    faces(mesh).map(|face| face.3).sum::<f64>() as f32
}

/// About `count` points spread evenly over a mesh's triangles, with the triangles' normals.
pub fn points_on_mesh(mesh: &Scan, count: usize) -> Scan {
    let points_per_area = count as f64 / faces(mesh).map(|face| face.3).sum::<f64>();
    sampled(mesh, |area| area * points_per_area)
}

/// The same about `spacing` apart, but sparser on triangles that are far larger than that, and at most `most` of them.
pub(crate) fn points_spaced(mesh: &Scan, spacing: f32, most: usize) -> Scan {
    let wanted = |area: f64| {
        let own = (area as f32).sqrt() / POINTS_ALONG_A_FACE;
        area / f64::from(own.max(spacing).min(SPARSEST * spacing)).powi(2)
    };
    let share = (most as f64 / faces(mesh).map(|face| wanted(face.3)).sum::<f64>()).min(1.0);
    sampled(mesh, |area| share * wanted(area))
}

/// With as many points on each triangle as `count_for` gives for its area.
fn sampled(mesh: &Scan, count_for: impl Fn(f64) -> f64) -> Scan {
    let mut cloud = Scan { origin: mesh.origin, ..Scan::default() };
    let mut owed = 0.5;
    for (corner, first_side, second_side, area) in faces(mesh) {
        owed += count_for(area);
        while owed >= 1.0 {
            owed -= 1.0;
            // Steps by the plastic number's powers cover a square more evenly than random points do.
            let [u, v] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2]
                .map(|step: f64| (0.5 + step * cloud.points.len() as f64).fract() as f32);
            let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
            cloud.points.push(corner + first_side * u + second_side * v);
            cloud.normals.push(first_side.cross(second_side).normalize());
        }
    }
    cloud
}
