use glam::{Vec2, Vec3, Vec4};

use super::Material;

/// Triangles of one material. Each list has one finite value for each position, or is empty.
#[derive(Clone, Debug, Default)]
pub struct Piece {
    /// Measured from the artwork's origin.
    pub positions: Vec<Vec3>,
    /// Of unit length; never empty.
    pub normals: Vec<Vec3>,
    /// A unit vector, and ±1 for the handedness.
    pub tangents: Vec<Vec4>,
    /// Two sets of texture coordinates, with (0, 0) at the top left. The second needs the first.
    pub uvs: [Vec<Vec2>; 2],
    /// sRGB.
    pub colors: Vec<[u8; 3]>,
    /// Indices into `positions`.
    pub triangles: Vec<[u32; 3]>,
    /// It names no set of texture coordinates that is empty.
    pub material: Material,
}

/// A corner of the faces round a position that are shaded as one surface.
struct Fan {
    position: usize,
    first_normal: Vec3,
    normal_sum: Vec3,
    /// Another at the same position.
    next: Option<usize>,
}

impl Piece {
    /// Without triangles that have no area and positions that none uses, and with normals: its own if all are sound,
    /// or else smooth ones up to an angle of `crease` radians.
    pub(super) fn mended(mut self, crease: f32) -> Self {
        let count = self.positions.len();
        let has_normals = self.normals.len() == count && self.normals.iter().all(|n| n.try_normalize().is_some());
        let least_cosine = if has_normals { f32::MIN } else { crease.cos() - 1e-5 };
        let (mut fans, mut latest) = (Vec::<Fan>::new(), vec![None::<usize>; count]);
        self.triangles.retain_mut(|triangle| {
            let Some([a, b, c]) = corners(&self.positions, *triangle) else { return false };
            let Some(normal) = (b - a).cross(c - a).try_normalize().map(|normal| normal.as_vec3()) else {
                return false;
            };
            let angles = [(a, b, c), (b, c, a), (c, a, b)].map(|(at, p, q)| (p - at).angle_between(q - at) as f32);
            for (corner, angle) in triangle.iter_mut().zip(angles) {
                let position = *corner as usize;
                // The tip of a flat-shaded cone has a fan for every face, so only the latest few are tried.
                let mut here = std::iter::successors(latest[position], |&fan| fans[fan].next).take(32);
                let known = here.find(|&fan| fans[fan].first_normal.dot(normal) >= least_cosine);
                let fan = known.unwrap_or_else(|| {
                    let next = latest[position].replace(fans.len());
                    fans.push(Fan { position, first_normal: normal, normal_sum: Vec3::ZERO, next });
                    fans.len() - 1
                });
                fans[fan].normal_sum += normal * angle;
                *corner = fan as u32;
            }
            true
        });

        let normal = |fan: &Fan| if has_normals { self.normals[fan.position] } else { fan.normal_sum };
        let unit_tangent = |tangent: &Vec4| tangent.truncate().normalize_or(Vec3::X).extend(1f32.copysign(tangent.w));
        let tangents: Vec<Vec4> = self.tangents.iter().filter(|_| has_normals).map(unit_tangent).collect();
        self.uvs.iter_mut().flatten().filter(|uv| !uv.is_finite()).for_each(|uv| *uv = Vec2::ZERO);
        let sets = self.uvs.iter().take_while(|set| set.len() == count).count();
        self.material.retain_textures(|_, set| set < sets);
        Self {
            positions: gather(&self.positions, count, &fans),
            normals: fans.iter().map(|fan| normal(fan).normalize_or(fan.first_normal)).collect(),
            tangents: gather(&tangents, count, &fans),
            uvs: [0, 1].map(|set| if set < sets { gather(&self.uvs[set], count, &fans) } else { Vec::new() }),
            colors: gather(&self.colors, count, &fans),
            triangles: self.triangles,
            material: self.material,
        }
    }

    /// The index of the texture that gives its colour, and where each position lies on that.
    pub fn base_texture(&self) -> Option<(usize, Vec<Vec2>)> {
        let (texture, set, image_from_uv) = self.material.base_texture()?;
        Some((texture, self.uvs.get(set)?.iter().map(|&uv| image_from_uv.transform_point2(uv)).collect()))
    }
}

/// As doubles, in which no area is too small or too large to give a normal.
fn corners(positions: &[Vec3], triangle: [u32; 3]) -> Option<[glam::DVec3; 3]> {
    let [a, b, c] = triangle.map(|corner| positions.get(corner as usize).map(|position| position.as_dvec3()));
    Some([a?, b?, c?])
}

/// One of `values` for each fan, if there is one for each of the `count` positions.
fn gather<T: Copy>(values: &[T], count: usize, fans: &[Fan]) -> Vec<T> {
    if values.len() == count { fans.iter().map(|fan| values[fan.position]).collect() } else { Vec::new() }
}
