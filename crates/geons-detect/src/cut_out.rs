//! Cutting an object out of a capture that still has its table and room in it.

use std::collections::BTreeMap;

use geons_error::{Error, Result};
use geons_scan::{Mesh, Scan, Station};
use geons_surface::statistics::{Moments, median, quantile, spread};
use geons_surface::{Control, Surface, rms_radius};
use glam::Vec3;

use crate::scale::Scale;
use crate::scene::{NO_PART, Scene, SceneGraph, Segments};

/// An example is thinned to at most this many points, or a mesh to about as many triangles.
pub const MOST_POINTS: usize = 5000;
/// The share of a part that a mask must hold for the part to be its object's.
const MASKED: f32 = 0.35;
/// A table reaches at least this many times as far as the object on it.
const TABLE_MARGIN: f32 = 2.5;
/// In metres: a depth camera cannot tell anything lower from its table.
const LOWEST: f32 = 0.012;
/// A second object that is at least this prominent beside the first leaves it open which is meant.
const RIVAL: f32 = 0.5;

/// The object that stands on a much wider plane, with the other points invalid; `None` if there is no such plane.
///
/// Only a scan with a viewpoint is searched. In a complete model a wide flat part is the object's own, as a table's
/// top.
fn cut_out(scan: &Scan) -> Result<Option<Scan>> {
    if !scan.triangles.is_empty() {
        return Ok(None);
    }
    let scale = scale_of_capture(scan);
    let segments = segments_of(scan, scale);
    if segments.viewpoint.is_none() && scan.stations.is_empty() {
        return Ok(None);
    }
    let Scene { graph, surface, part_of, visibility, .. } = Scene::of_segments(segments, scale, None);
    let table = graph.supports.iter().filter(|support| support.plane.normal.dot(graph.up) > 0.95);
    let looked_at = visibility.sole().map(|visibility| (visibility.viewpoint, visibility.ahead));

    let prominence = |heap: &[usize]| {
        let moments = Moments::weighted(graph.parts_of(heap).map(|part| (part.center, part.area)));
        let (center, points) = (moments.mean(), graph.parts_of(heap).flat_map(|part| &part.points));
        let reach = points.clone().map(|point| point.position.distance(center)).fold(0.0, f32::max);
        let stands = table.clone().any(|table| {
            let Some(height) = table.height_of(center) else { return false };
            let heights = points.clone().map(|point| height + graph.up.dot(point.position - center));
            let (foot, top) =
                heights.fold((f32::MAX, f32::MIN), |(foot, top), height| (foot.min(height), top.max(height)));
            // A ridge or a bump on a box's own face is no object on a table.
            let rises = top > (0.02 * table.radius).max(0.15 * reach).max(LOWEST);
            let is_solid =
                moments.weight as f32 > (0.06 * table.radius).max(2.0 * LOWEST).powi(2).max(0.5 * reach * reach);
            table.radius > TABLE_MARGIN * reach && rises && is_solid && foot.abs() < 0.6 * reach
        });
        // People point the camera at what they mean.
        let aside = looked_at.map_or(0.0, |(eye, ahead)| (center - eye).angle_between(ahead));
        stands.then(|| moments.weight as f32 * (-(aside / 0.3).powi(2)).exp())
    };
    let mut standing: Vec<_> =
        heaps(&graph, |_| true).into_iter().filter_map(|heap| Some((prominence(&heap)?, heap))).collect();
    standing.sort_by(|a, b| b.0.total_cmp(&a.0));
    let Some((first, heap)) = standing.first() else { return Ok(None) };
    let rivals = standing.iter().filter(|(other, _)| *other > RIVAL * first).count();
    if rivals > 1 {
        return Err(Error::SeveralObjects(rivals));
    }

    let kept = surface.labels_of_samples(|sample| {
        i32::from(part_of[sample] != NO_PART && heap.contains(&(part_of[sample] as usize)))
    });
    let points = scan.points.iter().zip(kept).map(|(&point, kept)| if kept == 1 { point } else { Vec3::NAN });
    Ok(Some(Scan { origin: scan.origin, stations: scan.stations.clone(), ..Scan::from_points(points.collect()) }))
}

/// For each point of `scan`, the region whose object it is on, or −1. A region's object is the heap with the most
/// points among the parts that lie within it, which leaves out the table and whatever reaches in from outside.
pub fn heaviest_heap_within(scan: &Scan, regions: usize, holds: impl Fn(usize, usize) -> bool) -> Vec<i32> {
    let scale = scale_of_capture(scan);
    let Scene { graph, surface, part_of, .. } = Scene::of_segments(segments_of(scan, scale), scale, None);
    let samples_by_part = |is_counted: &dyn Fn(usize) -> bool| {
        let mut counts = vec![0; graph.parts.len()];
        let counted = part_of.iter().enumerate().filter(|&(sample, &part)| part != NO_PART && is_counted(sample));
        counted.for_each(|(_, &part)| counts[part as usize] += 1);
        counts
    };
    let all = samples_by_part(&|_| true);
    let mut within: Vec<(usize, Vec<usize>)> = (0..regions)
        .map(|region| (region, samples_by_part(&|sample| holds(region, surface.source_of(sample)))))
        .collect();
    // The smallest first, since a large region may hold a small object whole.
    within.sort_by_key(|(_, counts)| counts.iter().sum::<usize>());
    let mut region_of = vec![-1; graph.parts.len()];
    for (region, counts) in within {
        let heaps = heaps(&graph, |part| region_of[part] < 0 && 10 * counts[part] >= 9 * all[part]);
        let heaviest = heaps.into_iter().max_by_key(|heap| heap.iter().map(|&part| all[part]).sum::<usize>());
        heaviest.into_iter().flatten().for_each(|part| region_of[part] = region as i32);
    }
    surface.labels_of_samples(|sample| region_of.get(part_of[sample] as usize).copied().unwrap_or(-1))
}

/// With no model yet, the capture stands in for the scale of the objects: by its own size, or, in a room, by how far
/// from the camera its nearer points lie.
fn scale_of_capture(capture: &Scan) -> Scale {
    let eye = capture.stations.first().map(|station| station.viewpoint);
    let ranges =
        spread(&capture.points, 2000).filter_map(|point| Some(point.distance(eye?)).filter(|range| range.is_finite()));
    let near = quantile(&mut ranges.collect::<Vec<_>>(), 0.2).unwrap_or(f32::INFINITY);
    let unit = (rms_radius(capture) / 5.0).min(near / 11.0).max(rms_radius(capture) / 30.0);
    Scale { unit, voxel: unit / 14.0, largest: 7.0 * unit }
}

fn segments_of(capture: &Scan, scale: Scale) -> Segments {
    Segments::new(capture, scale.voxel, 0, &Control::default()).expect("nobody can cancel it")
}

/// The sets of wanted parts that touch or nearly touch. A vessel's far wall is seen across a gap, but above its near
/// one.
fn heaps(graph: &SceneGraph, is_wanted: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let mut seen: Vec<bool> = (0..graph.parts.len()).map(|part| !is_wanted(part)).collect();
    let mut heaps = Vec::new();
    for first in 0..seen.len() {
        let mut heap: Vec<usize> = Vec::from_iter((!std::mem::replace(&mut seen[first], true)).then_some(first));
        let mut next = 0;
        while let Some(&part) = heap.get(next) {
            let is_near = |&(other, link): &(usize, usize)| {
                graph.links[link].gap
                    < 0.35 * graph.parts[part].radius.min(graph.parts[other].radius) + 0.15 * graph.unit
            };
            let near = graph.neighbours(part).filter(is_near).map(|(other, _)| other);
            heap.extend(near.filter(|&other| !std::mem::replace(&mut seen[other], true)));
            next += 1;
        }
        heaps.extend((!heap.is_empty()).then_some(heap));
    }
    heaps
}

/// The one object in `scan`, thinned, and whether it had to be cut out.
pub fn lone_object(scan: &Scan) -> Result<(Scan, bool)> {
    lone_object_within(scan, MOST_POINTS)
}

/// The same with at most about `limit` points or triangles.
pub fn lone_object_within(scan: &Scan, limit: usize) -> Result<(Scan, bool)> {
    if !rms_radius(scan).is_normal() {
        return Err(Error::TooFewPoints);
    }
    let cut = cut_out(scan)?;
    Ok((thinned(cut.as_ref().unwrap_or(scan), limit), cut.is_some()))
}

/// Without colours, a grid or invalid points, and with at most about `limit` points or triangles.
pub fn thinned(scan: &Scan, limit: usize) -> Scan {
    let voxel = rms_radius(scan) * 1.6 / (limit as f32 / 4.0).sqrt();
    if !scan.triangles.is_empty() {
        let mesh = Mesh { corners: scan.points.clone(), triangles: scan.triangles.clone() };
        // A small mesh only has its repeated corners joined.
        let mesh = mesh.simplified(if mesh.triangles.len() > limit { 2.0 * voxel } else { 1e-3 * voxel });
        return Scan { origin: scan.origin, ..mesh.into() };
    }
    let stations = scan
        .stations
        .first()
        .filter(|_| scan.stations.len() == 1)
        .map(|&station| Station { first_point: 0, ..station });
    let mut points: Vec<Vec3> = scan.points.iter().copied().filter(|point| point.is_finite()).collect();
    if points.len() > limit {
        points = spread(&Surface::new(scan, voxel).samples, limit).map(|sample| sample.position).collect();
    }
    Scan { origin: scan.origin, stations: stations.into_iter().collect(), ..Scan::from_points(points) }
}

/// `labels`, one for each point of `scan`, without what a mask that was drawn by eye takes in beside its object: the
/// table, and the edges of whatever lies behind.
pub fn cleaned_masks(scan: &Scan, labels: &[i32]) -> Vec<i32> {
    let objects = labels.iter().max().map_or(0, |&last| (last + 1).max(0) as usize);
    let mut points = vec![Vec::new(); objects];
    for (&point, &label) in scan.points.iter().zip(labels).filter(|(point, label)| **label >= 0 && point.is_finite()) {
        points[label as usize].push(point);
    }
    let radii: Vec<f32> =
        points.into_iter().map(|own| rms_radius(&Scan::from_points(own))).filter(|radius| radius.is_normal()).collect();
    let Some(unit) = median(radii.iter().copied()).filter(|_| scan.triangles.is_empty()) else {
        return labels.to_vec();
    };
    let scale = Scale { unit, voxel: unit / Scale::VOXELS, largest: 4.0 * radii.into_iter().fold(unit, f32::max) };
    let Scene { graph, surface, part_of, .. } = Scene::of_segments(segments_of(scan, scale), scale, None);

    let mut masked = BTreeMap::<(u32, i32), usize>::new();
    for (sample, &part) in part_of.iter().enumerate().filter(|(_, part)| **part != NO_PART) {
        *masked.entry((part, labels[surface.source_of(sample)])).or_default() += 1;
    }
    // A part stays in a mask that holds much of it. Boxes that stand flush share their parts.
    let stays = |part: u32, label: i32| {
        masked
            .get(&(part, label))
            .is_some_and(|&count| count as f32 > MASKED * graph.parts[part as usize].samples.len() as f32)
    };
    let parts = surface.labels_of_samples(|sample| part_of[sample].cast_signed());
    labels.iter().zip(parts).map(|(&label, part)| if stays(part.cast_unsigned(), label) { label } else { -1 }).collect()
}
