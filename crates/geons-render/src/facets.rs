//! A mesh's triangles, halved along the edges of the cuts so that those come out straight.

use glam::Vec3;

use crate::cutaway::Cuts;
use crate::paint::Paint;

/// In metres. A triangle with a longer side than the first is halved if an edge of a cut crosses it. One with a longer
/// side than the second could hold the whole of a cut.
const FINEST: f32 = 0.025;
const COARSEST: f32 = 1.0;
/// At most so many corners are added.
const MOST_ADDED: usize = 100_000;

pub(crate) struct Facets {
    /// The scan's points, and then the added corners.
    pub corners: Vec<Vec3>,
    /// Each with the cuts that take it away.
    pub triangles: Vec<(Cuts, [u32; 3])>,
    /// For each added corner, the two earlier ones that it lies midway between.
    parents: Vec<[u32; 2]>,
}

impl Facets {
    pub fn of(paint: &Paint) -> Self {
        let mut facets = Self { corners: paint.scan.points.clone(), triangles: Vec::new(), parents: Vec::new() };
        let is_spared = |triangle: &[u32; 3]| triangle.iter().all(|&at| paint.exhibit.is_on_object(at as usize));
        let (whole, mut open): (Vec<_>, Vec<_>) =
            paint.scan.triangles.iter().copied().partition(|triangle| paint.cutaway.is_none() || is_spared(triangle));
        facets.triangles.extend(whole.into_iter().map(|triangle| (0, triangle)));
        let Some(cutaway) = paint.cutaway else { return facets };

        let mut cuts: Vec<Cuts> = facets.corners.iter().map(|&corner| cutaway.cuts_at(corner)).collect();
        // Round by round, so that all cuts are as fine when the corners run out.
        while !open.is_empty() {
            for mut triangle in std::mem::take(&mut open) {
                let at = |corner: usize| facets.corners[triangle[corner % 3] as usize];
                let sides = Vec3::from([0, 1, 2].map(|side| at(side).distance(at(side + 1))));
                triangle.rotate_left(sides.max_position());
                let [a, b, c] = triangle;
                let own = triangle.map(|corner| cuts[corner as usize]);
                let longest = if own == [own[0]; 3] { COARSEST } else { FINEST };
                if sides.max_element() > longest && facets.parents.len() < MOST_ADDED {
                    let added = facets.corners.len() as u32;
                    let middle = facets.corners[a as usize].midpoint(facets.corners[b as usize]);
                    facets.corners.push(middle);
                    facets.parents.push([a, b]);
                    cuts.push(cutaway.cuts_at(middle));
                    open.extend([[a, added, c], [added, b, c]]);
                } else {
                    facets.triangles.push((own[0] | own[1] | own[2], triangle));
                }
            }
        }
        facets
    }

    /// From a value for each of the scan's points, one for each corner.
    pub fn extended<T: Copy>(&self, mut values: Vec<T>, midway: impl Fn(T, T) -> T) -> Vec<T> {
        self.parents.iter().for_each(|&[a, b]| values.push(midway(values[a as usize], values[b as usize])));
        values
    }

    /// For each corner, the index of one of the scan's points beside it.
    pub fn sources(&self) -> Vec<u32> {
        self.extended((0..(self.corners.len() - self.parents.len()) as u32).collect(), |first, _| first)
    }
}
