//! Whose each point of a scan is, and its colour. Colours here are linear RGB.

use geons_io::Scan;
use geons_surface::PointTree;
use geons_surface::statistics::spread;
use glam::Vec3;

use crate::cutaway::{Cutaway, Cuts, LID};
use crate::light::{Light, linear};
use crate::{Exhibit, PlaneKind, RoomPlane, UNLABELLED};

/// How much of a photo's colour gives way to an item's, and to a floor's or a wall's.
const TINT: f32 = 0.6;
const PLANE_TINT: f32 = 0.15;
/// In square metres. A smaller wall is tinted, but not named.
const LEAST_NAMED: f32 = 2.0;
/// In metres. What is this far in front of a plane may hide its name.
const NEAR: std::ops::Range<f32> = 0.1..1.5;

pub(crate) struct Paint<'a> {
    pub scan: &'a Scan,
    pub exhibit: &'a Exhibit,
    pub light: Light,
    /// Set where the scan is of a room.
    pub cutaway: Option<&'a Cutaway>,
}

impl Paint<'_> {
    /// The index of the listed plane that a point lies on, unless it is an item's.
    pub fn plane_of(&self, point: usize) -> Option<usize> {
        let (position, normal) = (self.scan.points[point], self.normal_of(point));
        let holds = |plane: &RoomPlane| plane.item.is_some() && plane.holds(position, normal);
        self.exhibit.item_of(point).is_none().then(|| self.exhibit.planes.iter().position(holds))?
    }

    /// A point's colour alone, and with its item's. A scan's own colours have their light in them already.
    pub fn colors_of(&self, point: usize) -> [Vec3; 2] {
        let Self { scan, exhibit, light, .. } = self;
        let item = exhibit.item_of(point).map(|item| linear(exhibit.items[item].color));
        let plane = self.cutaway.and_then(|_| self.plane_of(point)).map(|plane| &exhibit.planes[plane]);
        let plane = plane.filter(|plane| is_tinted(plane)).and_then(|plane| Some(linear(plane.item.as_ref()?.color)));
        let normal = Some(self.normal_of(point)).filter(|&normal| normal != Vec3::ZERO);
        let light = normal.map_or(0.8, |normal| light.diffuse(light.facing(scan.points[point], normal), 1.0, 1.0));
        match scan.colors.get(point).filter(|_| !exhibit.is_grey).copied().map(linear) {
            Some(own) => {
                let tint = item.map(|item| (item, TINT)).or(plane.map(|plane| (plane, PLANE_TINT)));
                [own, tint.map_or(own, |(tint, share)| own.lerp(tint * light, share))]
            }
            None => {
                let grey = plane.unwrap_or(linear(UNLABELLED) * Vec3::new(0.33, 0.37, 0.47));
                [grey * light, item.unwrap_or(grey) * light]
            }
        }
    }

    /// The cuts that take a point away. None takes an object's.
    pub fn cuts_of_point(&self, point: usize) -> Cuts {
        let cutaway = self.cutaway.filter(|_| !self.exhibit.is_on_object(point));
        cutaway.map_or(0, |cutaway| cutaway.cuts_at(self.scan.points[point]))
    }

    /// For each plane, places on it for its name, the best first: clear of other things, and near its middle. One
    /// that is not named has none.
    pub fn name_places(&self) -> Vec<Vec<Vec3>> {
        let planes = &self.exhibit.planes;
        let Some(cutaway) = self.cutaway else { return vec![Vec::new(); planes.len()] };
        let all = spread(&self.scan.points, 4093).filter_map(|position| self.scan.points.element_offset(position));
        let below_lid = |&(position, _): &(Vec3, _)| position.is_finite() && cutaway.cuts_at(position) & LID == 0;
        let some: Vec<(Vec3, Option<usize>)> =
            all.map(|point| (self.scan.points[point], self.plane_of(point))).filter(below_lid).collect();
        let places = |(index, plane): (usize, &RoomPlane)| {
            if !is_tinted(plane) || plane.area() < LEAST_NAMED {
                return Vec::new();
            }
            let whose = |is_own| some.iter().filter(move |at| (at.1 == Some(index)) == is_own).map(|at| at.0);
            let (mut own, others): (Vec<Vec3>, Vec<Vec3>) = (whose(true).collect(), whose(false).collect());
            // What no cut takes of a wall is its kerb.
            own.retain(|&place| plane.kind == PlaneKind::Floor || cutaway.cuts_at(place) != 0);
            let own: Vec<Vec3> = spread(&own, 120).copied().collect();
            // What stands on a floor hides more of it than it touches, so distances are taken within the plane.
            let near = others.into_iter().filter(|&other| NEAR.contains(&plane.height_of(other)));
            let flat: Vec<Vec3> = near.map(|other| other - plane.normal * plane.height_of(other)).collect();
            let nearest = PointTree::new(&flat).nearest::<1>(&own);
            let merit = |(rank, &place): (usize, &Vec3)| {
                let clearance = nearest.get(rank).map_or(0.0, |[other]| place.distance(flat[*other as usize]));
                (clearance.min(-plane.beyond_ends(place).max_element()) - 0.1 * place.distance(plane.point), place)
            };
            let mut ranked: Vec<(f32, Vec3)> = own.iter().enumerate().map(merit).collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            ranked.into_iter().map(|(_, place)| place).collect()
        };
        planes.iter().enumerate().map(places).collect()
    }

    /// Of either sign, or zero.
    pub fn normal_of(&self, point: usize) -> Vec3 {
        self.exhibit.normals.get(point).copied().unwrap_or_default()
    }
}

fn is_tinted(plane: &RoomPlane) -> bool {
    matches!(plane.kind, PlaneKind::Floor | PlaneKind::Wall)
}
