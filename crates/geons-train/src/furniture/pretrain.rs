//! Learning the networks that every model of furniture starts from.

use fastrand::Rng;
use geons_detect::Judge;
use geons_detect::furniture::RoomNetworks;
use geons_error::Result;
use geons_learn::Schedule;
use geons_learn::sparse::PackedUNet;
use geons_scan::Furniture;
use geons_sim::interior::{Scanning, procedural_piece};
use geons_surface::Control;

use super::gravity::{gravity_cases, learn_gravity};
use super::rooms::LabelledRoom;
use crate::cast::Role;
use crate::examples::{Examples, varied};
use crate::naming::learnt_afresh;
use crate::progress::each;

/// Of the rooms. The network that votes learnt from another series.
const SEED: u64 = 2;
const ROOMS: usize = 2000;
/// More, of which only one frame is seen. A frame shows few pieces, and those that its edge cuts are the hardest to
/// name.
const FRAMES: usize = 5000;
/// Networks that name, and the units of their hidden layers.
const MEMBERS: u64 = 4;
const HIDDEN: [usize; 2] = [128, 64];
const SCHEDULE: Schedule = Schedule { epochs: 20, rate: 0.003, seed: 0 };
/// The built-in model's examples of each kind.
const EXAMPLES: usize = 6;

/// The other networks, from rooms that the one for `voting` has not seen.
pub(crate) fn learn_networks(voting: PackedUNet, control: &Control) -> Result<RoomNetworks> {
    let kinds = Furniture::NAMES.len();
    let cases_of = |truth: LabelledRoom, index: usize| {
        let class_of = |role: Role| vec![if let Role::Kind(kind) = role { kind } else { kinds }];
        let contenders = truth.contenders(voting.unpacked()).into_iter();
        let gravity = (index < ROOMS + FRAMES / 8).then(|| gravity_cases(&truth, &mut Rng::with_seed(index as u64)));
        (gravity.unwrap_or_default(), contenders.map(|own| own.case(kinds, class_of)).collect::<Vec<_>>())
    };
    let cases = each(control, "simulating rooms", &Vec::from_iter(0..ROOMS + FRAMES), |&index| {
        let scanning = if index < ROOMS { Scanning::any } else { |_: &mut Rng| Scanning::OneFrame };
        Ok(LabelledRoom::scanned(&[], scanning, SEED, index).map(|truth| cases_of(truth, index)).unwrap_or_default())
    })?;
    let (gravity, naming): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    let cases = naming.concat();
    let member =
        |seed| learnt_afresh(&cases, &HIDDEN, kinds + Judge::OTHER_CLASSES, Schedule { seed, ..SCHEDULE }, control);
    let naming = (0..MEMBERS).map(member).collect::<Result<_>>()?;
    Ok(RoomNetworks { gravity: learn_gravity(&gravity.concat(), control)?, voting, naming })
}

/// The built-in model's.
pub(crate) fn procedural_examples() -> Result<Examples> {
    let (mut examples, mut rng) = (Examples::default(), Rng::with_seed(1));
    for (kind, category) in Furniture::ALL.into_iter().zip(Furniture::NAMES) {
        let meshes = varied((0..3 * EXAMPLES).map(|_| procedural_piece(kind, &mut rng)).collect(), EXAMPLES);
        for (number, mesh) in (1..).zip(meshes) {
            examples.add(category, &format!("{category}/{number}"), &mesh.into())?;
        }
    }
    Ok(examples)
}
