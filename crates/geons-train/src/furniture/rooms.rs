//! Simulated rooms, seen through the search's own first stage, with their truth.

use fastrand::Rng;
use geons_detect::room::Room;
use geons_scan::{Furniture, Scan};
use geons_sim::interior::{Furnishing, Interior, Scanning};
use glam::Vec3;

/// A scanned room whose objects are known.
pub(super) struct LabelledRoom {
    pub room: Room,
    /// For each of its samples, an index into `pieces`.
    pub piece_of: Vec<Option<usize>>,
    pub pieces: Vec<TruePiece>,
}

/// In the room's level frame.
#[derive(Clone, Copy)]
pub(super) struct TruePiece {
    pub kind: Furniture,
    /// Its index among the caller's furnishings, if it is one.
    pub furnishing: Option<usize>,
    pub center: Vec3,
    /// Its width, height and depth.
    pub size: Vec3,
    pub front: Vec3,
}

impl LabelledRoom {
    /// The room of this `index` in a series; `None` if its scan shows next to nothing.
    pub fn simulated(furnishings: &[Furnishing], seed: u64, index: usize) -> Option<Self> {
        Self::scanned(furnishings, Scanning::any, seed, index)
    }

    /// The same with a choice of how it is scanned.
    pub fn scanned(
        furnishings: &[Furnishing],
        scanning: fn(&mut Rng) -> Scanning,
        seed: u64,
        index: usize,
    ) -> Option<Self> {
        let mut rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ Rng::with_seed(index as u64).u64(..));
        let interior = Interior::new(furnishings, &mut rng);
        let scanned = interior.scanned(scanning(&mut rng), &mut rng);
        let room = Room::levelled(Room::samples_of(&Scan::from_points(scanned.points))?, Vec3::Y);
        let piece_of =
            (0..room.points.len()).map(|sample| scanned.labels[room.surface.source_of(sample)].try_into().ok());
        let pieces = interior.pieces.iter().zip(scanned.centers).map(|(piece, center)| TruePiece {
            kind: piece.kind,
            furnishing: piece.furnishing,
            center: room.level(center),
            size: piece.size,
            front: room.level_direction(piece.room_from_piece.transform_vector3(Vec3::Z)),
        });
        Some(Self { piece_of: piece_of.collect(), pieces: pieces.collect(), room })
    }
}
