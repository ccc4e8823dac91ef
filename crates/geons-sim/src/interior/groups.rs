//! Pieces that stand together. A group's back is towards −Z.

use std::f32::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use geons_scan::Furniture::{self, Bed, Cabinet, Chair, Other, Shelf, Sofa, Table};
use glam::{Affine3A, Vec3};

use super::joinery::{block, legs, size_of, standing, turned};
use super::layout::{Furnishing, Piece, procedural_piece};
use super::oddments::{oddment, ottoman, screen, stool};
use super::seating::{armchair, bed, chair, sofa};
use super::storage::{cabinet, carcass, kitchen_units, nightstand, shelf};
use super::tables::{coffee_table, desk, dining_table, side_table};
use crate::{Draw, Mesh};

#[derive(Default)]
pub(super) struct Group {
    pub pieces: Vec<Piece>,
    /// What comes with them and is no piece.
    pub fixed: Mesh,
    /// The probability that it stands against a wall.
    pub backed: f32,
}

/// Makes groups, of its own pieces and of the caller's.
pub(super) struct Supplier<'a> {
    pub furnishings: &'a [Furnishing],
}

impl Supplier<'_> {
    pub fn group(&self, rng: &mut Rng) -> Group {
        match rng.index(25) {
            20..23 => self.junk(rng),
            23 => self.bar(rng),
            24 => self.desks(rng),
            0..4 => self.dining(rng),
            4..7 => self.desks(rng),
            7..12 => self.lounge(rng),
            12..15 => self.beds(rng),
            15 | 16 => self.seats_in_a_row(rng),
            17 => self.kitchen(rng),
            _ => self.storage(rng),
        }
    }

    pub fn single(&self, rng: &mut Rng) -> Group {
        let kind =
            *rng.pick(&[Chair, Chair, Table, Table, Table, Sofa, Cabinet, Cabinet, Shelf, Other, Other, Other, Other]);
        let piece = match !self.furnishings.is_empty() && rng.chance(0.4) {
            true => self.furnishing(rng.index(self.furnishings.len()), rng),
            false => Piece::new(procedural_piece(kind, rng), kind),
        };
        let is_loose = matches!(piece.kind, Chair | Other) && rng.bool();
        let heading = if is_loose { rng.between(-PI, PI) } else { 0.0 };
        Group { pieces: vec![piece.put(0.0, 0.0, heading)], backed: 0.7, ..Group::default() }
    }

    /// What `make` gives, or one of the caller's that is of its kind and about its size.
    fn piece(&self, kind: Furniture, make: fn(&mut Rng) -> Mesh, rng: &mut Rng) -> Piece {
        let mesh = standing(make(rng));
        let fitting: Vec<usize> = (0..self.furnishings.len()).filter(|&at| self.furnishings[at].kind == kind).collect();
        if fitting.is_empty() || rng.chance(0.4) {
            return Piece::new(mesh, kind);
        }
        let misfit = |&at: &usize| (size_of(&self.furnishings[at].mesh) / size_of(&mesh)).map(f32::ln).length();
        let [a, b] = [(); 2].map(|()| *rng.pick(&fitting));
        self.furnishing(if misfit(&a) < misfit(&b) { a } else { b }, rng)
    }

    fn furnishing(&self, index: usize, rng: &mut Rng) -> Piece {
        let Furnishing { mesh, kind } = &self.furnishings[index];
        let stretch = Vec3::from([(); 3].map(|()| (0.07 * rng.normal()).exp()));
        Piece { furnishing: Some(index), ..Piece::new(mesh.clone().stretched(stretch), *kind) }
    }

    /// A table with chairs round it, tucked in or pulled out.
    fn dining(&self, rng: &mut Rng) -> Group {
        let table = self.piece(Table, dining_table, rng);
        let seat = match rng.index(12) {
            0 => Piece::new(standing(stool(rng)), Other),
            1 => self.piece(Chair, armchair, rng),
            _ => self.piece(Chair, chair, rng),
        };
        let (pitch, disorder, filled) = (seat.size.x + rng.scale_between(0.02, 0.4), rng.f32(), rng.between(0.4, 1.2));
        let (mut pieces, is_backed) = (Vec::new(), rng.chance(0.25));
        for side in (0..4).filter(|&side| side != 2 || !is_backed) {
            let [length, breadth] =
                if side % 2 == 0 { [table.size.x, table.size.z] } else { [table.size.z, table.size.x] };
            let count = if side % 2 == 0 || rng.chance(0.4) { (length / pitch).max(1.0) as usize } else { 0 };
            for at in 0..count {
                let x = pitch * (at as f32 - (count - 1) as f32 / 2.0);
                let own =
                    drawn_up(seat.clone(), x, breadth / 2.0, disorder, rng).put(0.0, 0.0, FRAC_PI_2 * side as f32);
                pieces.extend(rng.chance(filled).then_some(own));
            }
        }
        pieces.push(table);
        Group { pieces, backed: f32::from(is_backed), ..Group::default() }
    }

    /// Desks end to end, perhaps with as many facing them.
    fn desks(&self, rng: &mut Rng) -> Group {
        let (desk, seat) = (self.piece(Table, desk, rng), self.piece(Chair, chair, rng));
        let (mut group, Vec3 { x: width, y: height, z: depth }) =
            (Group { backed: 0.8, ..Group::default() }, desk.size);
        let (pitch, is_double) = (width + rng.scale_between(0.02, 0.5), rng.chance(0.12));
        for at in 0..*rng.pick(&[1, 1, 1, 2, 2, 3]) {
            for heading in [0.0, PI].into_iter().take(1 + usize::from(is_double)) {
                let place = Affine3A::from_translation(Vec3::X * pitch * at as f32)
                    * Affine3A::from_rotation_y(heading)
                    * Affine3A::from_translation(Vec3::Z * (depth / 2.0 + 0.02));
                let own =
                    drawn_up(seat.clone(), rng.between(-0.2, 0.2) * width, depth.min(0.9) - depth / 2.0, 1.0, rng);
                group.pieces.extend(
                    [desk.clone()].into_iter().chain(rng.chance(0.8).then_some(own)).map(|own| own.moved(place)),
                );
                if rng.chance(0.15) {
                    let above = standing(shelf(rng));
                    let above =
                        above.clone().stretched(Vec3::new(width, rng.between(0.3, 0.9), 0.25) / size_of(&above));
                    let above = above.at(0.0, height + rng.between(0.2, 0.55), 0.13 - depth / 2.0);
                    group.fixed = group.fixed.with(above.transformed(place));
                }
                for _ in 0..if height < 0.85 { rng.index(3) } else { 0 } {
                    let monitor = turned(screen(rng.between(0.4, 0.65), rng), 0.25 * rng.normal());
                    let monitor = monitor.at(rng.between(-0.3, 0.3) * width, height, 0.2 - depth / 2.0);
                    group.fixed = group.fixed.with(monitor.transformed(place));
                }
            }
        }
        group
    }

    /// A sofa or an armchair, with low tables and more seats.
    fn lounge(&self, rng: &mut Rng) -> Group {
        let main = if rng.chance(0.75) { self.piece(Sofa, sofa, rng) } else { self.piece(Chair, armchair, rng) };
        let (half, mut pieces) = (main.size / 2.0, Vec::new());
        let table =
            if rng.chance(0.85) { self.piece(Table, coffee_table, rng) } else { Piece::new(ottoman(rng), Other) };
        // The table of a corner sofa stands in its crook, so only what lies ahead of the middle is in the way.
        let ahead = main.mesh.corners.iter().filter(|corner| corner.x.abs() < table.size.x / 2.0);
        let edge = ahead.fold(half.z.min(0.95 - half.z), |edge, corner| edge.max(corner.z));
        let (middle, reach) =
            (edge + rng.between(0.12, 0.6) + table.size.z / 2.0, half.x.max(table.size.x / 2.0 + 0.3));
        pieces.extend(rng.chance(0.7).then(|| table.put(0.0, middle, 0.05 * rng.normal())));
        let seat = self.piece(Chair, armchair, rng);
        for side in [-1.0, 1.0] {
            if rng.chance(0.4) {
                let own = self.piece(Table, side_table, rng).put(0.0, 0.0, FRAC_PI_2);
                let (x, z) = (half.x + own.size.z / 2.0 + rng.scale_between(0.01, 0.2), own.size.x / 2.0 - half.z);
                pieces.push(own.put(side * x, z + rng.between(0.0, 0.2), 0.0));
            }
            let (x, z) = (side * (reach + seat.size.z / 2.0 + 0.1), middle.max(half.z + 0.55));
            pieces.extend(rng.chance(0.22).then(|| seat.clone().put(x, z, -side * rng.between(1.2, 2.2))));
        }
        pieces.push(main);
        Group { pieces, backed: 0.7, ..Group::default() }
    }

    fn beds(&self, rng: &mut Rng) -> Group {
        let bed = self.piece(Bed, bed, rng);
        if rng.chance(0.2) {
            return Group { pieces: vec![bed.put(0.0, 0.0, FRAC_PI_2)], backed: 1.0, ..Group::default() };
        }
        let stand =
            if rng.chance(0.8) { self.piece(Cabinet, nightstand, rng) } else { self.piece(Table, side_table, rng) };
        let mut pieces: Vec<Piece> = rng.bool().then(|| stand.clone()).into_iter().chain([bed.clone()]).collect();
        if rng.chance(0.6) {
            pieces.extend([stand].into_iter().chain(rng.chance(0.3).then_some(bed)));
        }
        Group { pieces: in_a_row(pieces, 0.25, rng), backed: 0.97, ..Group::default() }
    }

    /// As in a waiting room: they may touch, and have a table between them.
    fn seats_in_a_row(&self, rng: &mut Rng) -> Group {
        let seat = self.piece(Chair, *rng.pick(&[chair, armchair]), rng);
        let mut pieces = vec![seat; rng.index(4) + 2];
        if rng.chance(0.4) {
            pieces.insert(1, self.piece(Table, *rng.pick(&[side_table, side_table, coffee_table]), rng));
        }
        Group { pieces: in_a_row(pieces, *rng.pick(&[0.03, 0.1, 0.4]), rng), backed: 0.7, ..Group::default() }
    }

    /// Odds and ends that have been pushed together.
    fn junk(&self, rng: &mut Rng) -> Group {
        let piece = |_| self.piece(Other, oddment, rng).put(0.0, 0.0, rng.between(-PI, PI));
        let pieces: Vec<Piece> = (0..4).map(piece).filter(|own| own.size.max_element() < 1.4).collect();
        let pushed =
            pieces.into_iter().zip(0..).map(|(own, at)| own.put(0.42 * at as f32, rng.between(0.0, 0.35), 0.0));
        Group { pieces: pushed.collect(), backed: 0.85, ..Group::default() }
    }

    /// A high table or a counter, with stools or chairs along it.
    fn bar(&self, rng: &mut Rng) -> Group {
        let (length, height, depth) = (rng.between(1.0, 2.8), rng.between(0.85, 1.12), rng.between(0.35, 0.75));
        let top = block(length, 0.04, depth).at(0.0, height, 0.0);
        let seat =
            if rng.chance(0.7) { Piece::new(standing(stool(rng)), Other) } else { self.piece(Chair, chair, rng) };
        let places = (0..(length / 0.65) as usize).map(|at| 0.65 * (at as f32 + 0.5) - length / 2.0);
        let mut pieces: Vec<Piece> = places.map(|x| drawn_up(seat.clone(), x, depth / 2.0, 0.5, rng)).collect();
        let is_open = rng.bool();
        pieces.extend(is_open.then(|| Piece::new(top.clone().with(legs(length, height, depth, rng)), Table)));
        let counter = (!is_open).then(|| top.with(block(length, height, 0.14).at(0.0, 0.0, 0.1 - depth / 2.0)));
        Group { pieces, fixed: counter.unwrap_or_default(), backed: 0.3 }
    }

    fn kitchen(&self, rng: &mut Rng) -> Group {
        let base = Piece::new(standing(kitchen_units(rng)), Cabinet);
        let upper = standing(carcass(base.size.x * rng.between(0.5, 1.0), rng.between(0.5, 0.9), 0.34, rng));
        let lift = Vec3::new(base.size.x / 2.0, rng.between(1.35, 1.55), 0.19);
        let fridge = Piece::new(block(rng.between(0.55, 0.9), rng.between(1.4, 1.9), 0.72), Other);
        let mut pieces = in_a_row([base].into_iter().chain(rng.bool().then_some(fridge)).collect(), 0.05, rng);
        let has_upper = rng.chance(0.75);
        pieces.extend(has_upper.then(|| Piece::new(upper, Cabinet).moved(Affine3A::from_translation(lift))));
        Group { pieces, backed: if has_upper { 1.0 } else { 0.5 }, ..Group::default() }
    }

    fn storage(&self, rng: &mut Rng) -> Group {
        let piece = |_| if rng.bool() { self.piece(Cabinet, cabinet, rng) } else { self.piece(Shelf, shelf, rng) };
        let mut pieces: Vec<Piece> = (0..3).map(piece).collect();
        pieces.truncate(rng.index(3) + 1);
        let Vec3 { x, y, z } = pieces[0].size;
        let has_screen = y < 1.0 && x > 0.8 && rng.chance(0.6);
        let fixed = has_screen.then(|| screen(x * rng.between(0.5, 0.95), rng).at(x / 2.0, y, z / 2.0));
        Group { pieces: in_a_row(pieces, 0.3, rng), fixed: fixed.unwrap_or_default(), backed: 0.92 }
    }
}

/// A seat that faces the `edge` of a table from +Z.
fn drawn_up(seat: Piece, x: f32, edge: f32, disorder: f32, rng: &mut Rng) -> Piece {
    let (out, depth) = (rng.between(-0.3, 0.3 + 0.6 * disorder), seat.size.z);
    let turn = disorder * rng.normal() * if out > 0.4 { 0.9 } else { 0.15 };
    seat.put(
        x + 0.04 * disorder * rng.normal(),
        edge + out.max(if depth > 0.7 { 0.4 } else { -0.3 }) * depth,
        PI + turn,
    )
}

/// From x = 0 on, with their backs at z = 0.
fn in_a_row(pieces: Vec<Piece>, widest_gap: f32, rng: &mut Rng) -> Vec<Piece> {
    let mut end = 0.0;
    let put = |piece: Piece| {
        let (x, z) = (end + piece.size.x / 2.0, piece.size.z / 2.0 + widest_gap * rng.between(0.0, 0.3));
        end += piece.size.x + widest_gap * rng.f32().powi(2);
        piece.put(x, z, 0.15 * widest_gap * rng.normal())
    };
    pieces.into_iter().map(put).collect()
}
