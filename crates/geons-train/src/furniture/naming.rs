//! What the networks that name furniture learn from: the clusters in simulated rooms, each with what it truly is.

use geons_detect::furniture::{Ballot, Cells, RoomNetworks};
use geons_detect::room::Room;
use geons_learn::Features;
use geons_learn::sparse::UNet;
use geons_scan::Scan;

use super::rooms::LabelledRoom;
use crate::cast::Role;
use crate::naming::Contender;

/// Those in a scan of things that are of no category.
pub(super) fn background_contenders(scan: &Scan, networks: &RoomNetworks) -> Vec<Contender> {
    let Some(room) = Room::new(scan, None, &networks.gravity) else { return Vec::new() };
    let ballot = Ballot::new(&room, networks.voting.unpacked());
    let contender =
        |cluster: &Vec<u32>| Contender::new(ballot.features(&room, cluster).to_vector(), Role::Background, 0.0, 1.0);
    ballot.clusters.iter().map(contender).collect()
}

impl LabelledRoom {
    /// Every cluster that the search would name.
    pub fn contenders(&self, voting: &UNet) -> Vec<Contender> {
        let ballot = Ballot::new(&self.room, voting);
        let in_cells = self.room.points.iter().zip(&self.piece_of).filter(|(own, _)| Cells::takes(own.position.y));
        let sizes = self.counts(in_cells.filter_map(|own| *own.1));
        let contender = |cluster: &Vec<u32>| {
            let shared = self.counts(cluster.iter().filter_map(|&sample| self.piece_of[sample as usize]));
            let overlaps =
                shared.iter().zip(&sizes).map(|(shared, size)| shared / (size + cluster.len() as f32 - shared));
            let best = overlaps.zip(&self.pieces).max_by(|a, b| a.0.total_cmp(&b.0));
            let role = best
                .map_or(Role::Nothing, |(_, own)| own.furnishing.map_or(Role::Kind(own.kind as usize), Role::Example));
            let weight = (cluster.len() as f32 / 200.0).powf(0.25).min(1.3);
            Contender::new(
                ballot.features(&self.room, cluster).to_vector(),
                role,
                best.map_or(0.0, |best| best.0),
                weight,
            )
        };
        ballot.clusters.iter().map(contender).collect()
    }

    /// How often each piece is among `pieces`.
    fn counts(&self, pieces: impl Iterator<Item = usize>) -> Vec<f32> {
        let mut counts = vec![0.0; self.pieces.len()];
        pieces.for_each(|piece| counts[piece] += 1.0);
        counts
    }
}
