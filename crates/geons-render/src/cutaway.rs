//! A room cut open: the ceiling and each wall are left out for a viewer who is behind them.

use geons_io::Scan;
use geons_surface::statistics::{Moments, quantile, spread};
use glam::Vec3;

use crate::{Exhibit, PlaneKind, RoomPlane};

// All lengths are in metres.
/// A scan that is lower or narrower than this is a thing or a table, and no room.
const LEAST_ROOM: f32 = 1.5;
/// So much of a wall stays, to show where it stood.
const KERB: f32 = 0.15;
/// What hangs on a wall or from a ceiling goes with it, up to this far in front and past its ends.
const MARGIN: f32 = 0.3;
/// A wall between two rooms is at most this thick.
const THICKEST_WALL: f32 = 0.4;
/// What is this far behind an outer wall need not be in view.
const FAR_OUTSIDE: f32 = 2.0;
/// Where no ceiling was found, scraps of one may lie above this height.
const LOWEST_LID: f32 = 2.1;
/// Over found objects, the lid also takes what hangs above this height and by no wall, as lamps and beams do.
const HEADROOM: f32 = 1.5;
/// A wall is an outer one if the points behind it are under this share of those in front.
const MOST_OUTSIDE: f32 = 0.25;

/// Some of a cutaway's cuts: bit i stands for the i-th.
pub(crate) type Cuts = u64;
/// The first cut, which takes the top off the whole scan.
pub(crate) const LID: Cuts = 1;

/// Whether a scan is as high and as wide as a room.
pub fn is_room_sized(scan: &Scan, up: Vec3) -> bool {
    let some = some_points(scan);
    let [_, across, along] =
        Moments::of(some.iter().map(|point| point.reject_from_normalized(up))).axes_about_mean().vectors;
    [up, across, along].into_iter().all(|way| matches!(ends(&some, way), [low, high] if high - low > LEAST_ROOM))
}

/// A few thousand of its valid points.
pub(crate) fn some_points(scan: &Scan) -> Vec<Vec3> {
    spread(&scan.points, 8191).copied().filter(|point| point.is_finite()).collect()
}

/// Where all but a few strays begin and end along a direction.
fn ends(points: &[Vec3], way: Vec3) -> [f32; 2] {
    let mut along: Vec<f32> = points.iter().map(|point| point.dot(way)).collect();
    [0.005, 0.995].map(|share| quantile(&mut along, share).unwrap_or(0.0))
}

pub(crate) struct Cutaway {
    /// The lid, and then the walls and the ceilings from the largest down.
    cuts: Vec<Cut>,
    /// A point of the floor, and its normal.
    floor: [Vec3; 2],
    has_objects: bool,
}

struct Cut {
    plane: RoomPlane,
    reach: Reach,
}

/// What goes with a plane.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// Only its own thickness, since another room lies behind it.
    Partition,
    /// All that lies behind it: what was seen through its windows would hide the room as well.
    Outside,
    /// The same, however far past its ends.
    HalfSpace,
}

impl Cutaway {
    /// `None` unless the scan is of a room.
    pub fn of(scan: &Scan, exhibit: &Exhibit) -> Option<Self> {
        let is_shell = |plane: &&RoomPlane| matches!(plane.kind, PlaneKind::Wall | PlaneKind::Ceiling);
        let mut shell: Vec<&RoomPlane> = exhibit.planes.iter().filter(is_shell).collect();
        let up = exhibit.up.filter(|&up| !shell.is_empty() && is_room_sized(scan, up))?;
        shell.sort_by(|a, b| b.area().total_cmp(&a.area()));
        let some = some_points(scan);
        let [bottom, top] = ends(&some, up);
        let floor = exhibit.planes.iter().find(|plane| plane.kind == PlaneKind::Floor);
        let floor = floor.map_or([up * bottom, up], |floor| [floor.point, floor.normal]);

        // A ceiling is seldom found whole, so all that is as high as the largest one goes.
        let ceiling = shell.iter().find(|plane| plane.kind == PlaneKind::Ceiling).map(|plane| plane.point.dot(up));
        let lid = ceiling.unwrap_or(top.max(floor[0].dot(up) + LOWEST_LID + MARGIN));
        let lid = RoomPlane::new(PlaneKind::Ceiling, up * lid, -up, Vec::new(), up);
        let cut = |plane: &RoomPlane| {
            let abreast = some.iter().filter(|&&point| plane.beyond_ends(point).x < 0.0);
            let count = |side: f32| abreast.clone().filter(|&&at| side * plane.height_of(at) > THICKEST_WALL).count();
            let is_outer = plane.kind == PlaneKind::Ceiling || (count(-1.0) as f32) < MOST_OUTSIDE * count(1.0) as f32;
            Cut { plane: plane.clone(), reach: if is_outer { Reach::Outside } else { Reach::Partition } }
        };
        let cuts = [Cut { plane: lid, reach: Reach::HalfSpace }].into_iter().chain(shell.into_iter().map(cut));
        Some(Self {
            cuts: cuts.take(Cuts::BITS as usize).collect(),
            floor,
            has_objects: exhibit.items.iter().any(|item| item.scan_from_box.is_some()),
        })
    }

    /// For each cut, a point and a normal. The cut is made for a viewer on the side that the normal points away from.
    pub fn planes(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.cuts.iter().map(|Cut { plane, .. }| [plane.point + plane.normal * MARGIN, plane.normal])
    }

    /// The cuts that are made for a viewer at `eye`.
    pub fn made_for(&self, eye: Vec3) -> Cuts {
        self.planes().enumerate().map(|(cut, [point, normal])| Cuts::from(normal.dot(eye - point) < 0.0) << cut).sum()
    }

    /// The cuts that take a point away.
    #[inline]
    pub fn cuts_at(&self, position: Vec3) -> Cuts {
        let height = self.floor[1].dot(position - self.floor[0]);
        if height < KERB {
            return 0;
        }
        let cuts = self.cuts.iter().enumerate().map(|(index, cut)| Cuts::from(cut.takes(position)) << index).sum();
        if cuts == 0 && self.has_objects && height > HEADROOM { LID } else { cuts }
    }

    /// The cuts that take away most of these points, and so the whole of a thing that has them.
    pub fn cuts_of_most(&self, points: impl Iterator<Item = Vec3>) -> Cuts {
        let all: Vec<Cuts> = points.map(|point| self.cuts_at(point)).collect();
        let bits = (0..self.cuts.len()).map(|cut| 1 << cut);
        bits.filter(|bit| 2 * all.iter().filter(|&cuts| cuts & bit != 0).count() > all.len()).sum()
    }

    /// Whether a point is well behind an outer wall, as the street is.
    pub fn is_far_outside(&self, position: Vec3) -> bool {
        let mut outer = self.cuts.iter().filter(|cut| cut.reach == Reach::Outside && cut.plane.kind == PlaneKind::Wall);
        outer.any(|cut| cut.plane.height_of(position) < -FAR_OUTSIDE && cut.takes(position))
    }

    /// A point, or the highest place under it that the lid leaves.
    pub fn under_lid(&self, position: Vec3) -> Vec3 {
        let lid = &self.cuts[0].plane;
        position + lid.normal * (MARGIN - lid.height_of(position)).max(0.0)
    }

    /// The way that the largest wall faces.
    pub fn heading(&self) -> Option<Vec3> {
        self.cuts.iter().find(|cut| cut.plane.kind == PlaneKind::Wall).map(|cut| cut.plane.normal)
    }
}

impl Cut {
    #[inline]
    fn takes(&self, position: Vec3) -> bool {
        let height = self.plane.height_of(position);
        let beyond = || {
            let beyond = self.plane.beyond_ends(position);
            if self.plane.kind == PlaneKind::Wall { beyond.x } else { beyond.max_element() }
        };
        height < MARGIN
            && match self.reach {
                Reach::Partition => height > -THICKEST_WALL && beyond() < MARGIN,
                // It widens outwards, as the view through a window does.
                Reach::Outside => beyond() < MARGIN - height.min(0.0),
                Reach::HalfSpace => true,
            }
    }
}
