//! What each sample says of the object that it is part of, after *Deep Hough Voting for 3D Object Detection in Point
//! Clouds*.

use geons_learn::softmax;
use geons_learn::sparse::UNet;
use geons_scan::Furniture;
use geons_shapes::OrientedPoint;
use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::cells::Cells;

/// The kinds of [`Furniture`], and then the building with the small things in it.
pub const CLASSES: usize = Furniture::ALL.len() + 1;
/// The room is shown to the network turned or mirrored in these ways, as the images of x and z. The errors of the
/// views differ, so their mean is better than any.
const VIEWS: [[Vec3; 2]; 4] =
    [[Vec3::X, Vec3::Z], [Vec3::Z, Vec3::NEG_X], [Vec3::NEG_X, Vec3::Z], [Vec3::NEG_Z, Vec3::NEG_X]];

/// The U-Net's outputs for one cell.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prediction {
    /// Log odds.
    pub classes: [f32; CLASSES],
    /// From the cell to the middle of its object's box.
    pub offset: Vec3,
    /// The logarithms of that box's width, height and depth. With no front, the width is the longer side.
    pub log_size: Vec3,
    /// The x and z of the way that the object faces; short where that is unsure.
    pub front: Vec2,
}

/// The mean of the predictions for one sample, in the room's level frame.
#[derive(Clone, Debug)]
pub struct Vote {
    /// Their probabilities.
    pub classes: [f32; CLASSES],
    /// Of its object's box.
    pub center: Vec3,
    /// As in [`Prediction`].
    pub log_size: Vec3,
    /// As in [`Prediction`].
    pub front: Vec2,
    /// The network's last features.
    pub hidden: [f32; UNet::HIDDEN],
}

impl From<&[f32; UNet::OUTPUTS]> for Prediction {
    fn from(&[ref classes @ .., x, y, z, width, height, depth, front_x, front_z]: &[f32; UNet::OUTPUTS]) -> Self {
        let (offset, log_size) = (Vec3::new(x, y, z), Vec3::new(width, height, depth));
        Self { classes: *classes, offset, log_size, front: Vec2::new(front_x, front_z) }
    }
}

impl From<Prediction> for [f32; UNet::OUTPUTS] {
    fn from(Prediction { classes, offset, log_size, front }: Prediction) -> Self {
        let mut values =
            classes.into_iter().chain(offset.to_array()).chain(log_size.to_array()).chain(front.to_array());
        std::array::from_fn(|_| values.next().unwrap_or(0.0))
    }
}

impl Vote {
    const BLANK: Self = Self {
        classes: [0.0; CLASSES],
        center: Vec3::ZERO,
        log_size: Vec3::ZERO,
        front: Vec2::ZERO,
        hidden: [0.0; UNet::HIDDEN],
    };

    /// The probability that the sample is of some large thing, and not of the building.
    pub fn of_a_piece(&self) -> f32 {
        self.classes[..CLASSES - 1].iter().sum()
    }

    /// Whether that is likelier than not.
    pub(super) fn is_of_a_piece(&self) -> bool {
        self.of_a_piece() > 0.5
    }

    /// The probability that its kind is one that `takes` accepts, if it is of a piece.
    pub(super) fn share_of(&self, takes: impl Fn(Furniture) -> bool) -> f32 {
        let taken = Furniture::ALL.into_iter().zip(self.classes).filter(|own| takes(own.0));
        taken.map(|own| own.1).sum::<f32>() / self.of_a_piece()
    }

    /// Of some votes; there must be one.
    pub fn mean<'a>(votes: impl ExactSizeIterator<Item = &'a Self>) -> Self {
        let (mut mean, share) = (Self::BLANK, (votes.len() as f32).recip());
        votes.for_each(|vote| mean.add(vote, share));
        mean
    }

    /// Half the diagonal of its object's footprint.
    pub(super) fn reach(&self) -> f32 {
        self.log_size.xz().map(f32::exp).length() / 2.0
    }

    /// Adds a share of another.
    fn add(&mut self, other: &Self, share: f32) {
        self.classes.iter_mut().zip(&other.classes).for_each(|(sum, own)| *sum += share * own);
        self.hidden.iter_mut().zip(&other.hidden).for_each(|(sum, own)| *sum += share * own);
        self.center += share * other.center;
        self.log_size += share * other.log_size;
        self.front += share * other.front;
    }
}

/// One for each of a room's `points`. Those on the floor or overhead have no class.
pub fn votes_of(points: &[OrientedPoint], network: &UNet) -> Vec<Vote> {
    let view = |(index, [x, z]): (usize, [Vec3; 2])| {
        let turn = Mat3::from_cols(x, Vec3::Y, z);
        let turned =
            points.iter().map(|own| OrientedPoint { position: turn * own.position, normal: turn * own.normal });
        let cells = Cells::new(&turned.collect::<Vec<_>>(), Vec3::splat(index as f32 / VIEWS.len() as f32));
        let (pass, back) = (network.apply(&cells.lattice, &cells.inputs), turn.transpose());
        let vote = |((outputs, &hidden), position): ((&[f32; UNet::OUTPUTS], _), &Vec3)| {
            let Prediction { mut classes, offset, log_size, front } = outputs.into();
            softmax(&mut classes);
            let front = (back * Vec3::new(front.x, 0.0, front.y)).xz();
            Vote { classes, center: back * (position + offset), log_size, front, hidden }
        };
        let votes: Vec<Vote> = pass.outputs().iter().zip(pass.hidden()).zip(&cells.positions).map(vote).collect();
        (votes, cells.members, cells.lattice.rows)
    };
    let mut means = vec![Vote::BLANK; points.len()];
    for (votes, members, rows) in VIEWS.into_par_iter().enumerate().map(view).collect::<Vec<_>>() {
        for (member, row) in members.into_iter().zip(rows) {
            means[member as usize].add(&votes[row as usize], (VIEWS.len() as f32).recip());
        }
    }
    means
}
