//! What is taken from the examples themselves, before any scene is simulated.

use geons_detect::{Method, Scale, Template};
use geons_error::{Error, Result};
use geons_learn::Graph;
use geons_scan::Scan;
use geons_surface::Control;
use geons_surface::statistics::median;
use glam::{Affine3A, DAffine3, DVec3};

use crate::examples::Examples;
use crate::progress::each;
use crate::solid::Solid;

/// Stretched copies of the examples, in all. They tell the SVMs what does not matter when examples are few.
const VARIANTS: usize = 400;

/// The examples, studied.
pub(crate) struct Study {
    pub scale: Scale,
    /// These three have one for each example.
    pub solids: Vec<Solid>,
    pub templates: Vec<Template>,
    /// Of it and of its stretched copies.
    pub graphs: Vec<Vec<Graph>>,
}

impl Study {
    pub fn of(examples: &Examples, solids: Vec<Solid>, method: Method, seed: u64, control: &Control) -> Result<Self> {
        let scale = scale_of(examples, &solids)?;
        let studies: Vec<_> = examples.objects.iter().zip(&solids).collect();
        let studied = each(control, "describing examples", &studies, |(example, solid)| {
            let variants =
                (0..(VARIANTS / solids.len()).clamp(1, 12)).map(|variant| varied(&example.scan, solid, variant, seed));
            let graphs = variants.map(|scan| method.graph_of_object(&scan, scale, seed, &control.silent()));
            let scan_from_file = DAffine3::from_translation(-example.scan.origin)
                * DAffine3::from_scale(DVec3::splat(example.file_unit));
            let template =
                Template::new(&example.name, example.category, &solid.whole, scan_from_file, seed, &control.silent())?;
            Ok((graphs.collect::<Result<Vec<_>, _>>()?, template))
        })?;
        let (graphs, templates): (Vec<_>, Vec<_>) = studied.into_iter().unzip();
        Ok(Self { scale, solids, templates, graphs })
    }
}

/// The whole object that each example shows.
pub(crate) fn solids_of(examples: &Examples, seed: u64, control: &Control) -> Result<Vec<Solid>> {
    each(control, "studying examples", &examples.objects, |example| Solid::new(&example.scan, seed, &control.silent()))
}

/// The example stretched a little along its own axes; variant 0 is as it was given.
fn varied(scan: &Scan, solid: &Solid, variant: usize, seed: u64) -> Scan {
    let mut rng = fastrand::Rng::with_seed(seed ^ u64::from(solid.radius.to_bits()) << 8 ^ variant as u64);
    let stretch = Affine3A::from_scale(solid.random_stretch(if variant == 0 { 0.0 } else { 0.2 }, &mut rng));
    let stretch = solid.whole.frame.scan_from_object * stretch * solid.whole.frame.scan_from_object.inverse();
    Scan { points: scan.points.iter().map(|&point| stretch.transform_point3(point)).collect(), ..scan.clone() }
}

/// Fails where one example is so unlike the rest in size that its file must be in another unit.
fn scale_of(examples: &Examples, solids: &[Solid]) -> Result<Scale> {
    let radii = |category: usize| {
        examples.objects.iter().zip(solids).filter(move |(e, _)| e.category == category).map(|(_, s)| s.radius)
    };
    let usual: Vec<f32> = (0..examples.categories.len()).filter_map(|category| median(radii(category))).collect();
    let overall = median(solids.iter().map(|solid| solid.radius)).unwrap_or(1.0);
    for (example, solid) in examples.objects.iter().zip(solids) {
        let (within, across) = (solid.radius / usual[example.category], solid.radius / overall);
        if !(1.0 / 20.0..20.0).contains(&within) || !(1.0 / 60.0..60.0).contains(&across) {
            let ratio = if within.ln().abs() > across.ln().abs() { within } else { across };
            return Err(Error::OddSize(ratio).in_file(&example.name));
        }
    }
    let unit = (usual.iter().map(|radius| radius.ln()).sum::<f32>() / usual.len() as f32).exp();
    let smallest = usual.iter().copied().fold(unit, f32::min);
    let largest = solids.iter().map(|solid| solid.whole.frame.size.length()).fold(0.0, f32::max);
    Ok(Scale { unit, voxel: (1.5 * smallest).clamp(0.5 * unit, unit) / Scale::VOXELS, largest })
}
