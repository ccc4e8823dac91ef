//! Matches what a look has found to the tracks. The look is some frames old by then.

use glam::{DAffine3, DVec3};

use super::belief::SURE;
use super::follow::{Moment, Motion};
use super::look::Find;
use super::object_track::Track;

/// A find and a track are in one place from this [overlap](Track::overlap) on.
const SAME_PLACE: f32 = 0.4;
/// The most [unlikeness](Track::unlikeness) of a lost object and a find that may be it; and of one that is it, even if
/// the side that was seen of it is not in sight.
const ALIKE: f32 = 0.3;
const VERY_ALIKE: f32 = 0.1;
/// The share of an object that must be in sight, if it is not where or as large as it was found.
const MOSTLY: f32 = 0.7;
/// An object that is followed with more misfit than this may have been exchanged for another.
const CHANGED: f32 = 0.15;

pub(super) fn admit(tracks: &mut Vec<Track>, finds: &[Find], then: &Moment, now: &Moment) {
    let (matches, mut newcomers) = matched(tracks, finds, then);
    // A newcomer has most likely moved as its neighbours have since, or not at all.
    let mut shifts = vec![DVec3::ZERO];
    for (track, find) in tracks.iter_mut().zip(matches) {
        let Some(find) = find else {
            track.miss(then);
            continue;
        };
        let shift = track.motion.world_from_object.translation - track.at_look.world_from_object.translation;
        shifts.extend((shifts.len() < 3 && shift != DVec3::ZERO).then_some(shift));
        if track.at_look.fit.is_some() || is_back(track, find, then, now) {
            track.hit(find, then, now);
        } else {
            newcomers.push(find);
        }
    }
    let nearest_lost = |tracks: &[Track], find: &Find| {
        let center = then.world_from_scan.transform_point3(find.scan_from_object.translation.as_dvec3());
        let is_alike = |track: &Track| track.unlikeness(find).is_some_and(|own| own < ALIKE);
        let lost =
            tracks.iter().enumerate().filter(|(_, own)| own.id.is_some() && own.motion.fit.is_none() && is_alike(own));
        let distances = lost.map(|(index, own)| (index, own.motion.world_from_object.translation.distance(center)));
        let near = distances.filter(|&(index, distance)| {
            tracks[index].motion.may_have_left || distance < f64::from(tracks[index].body.diagonal())
        });
        near.min_by(|a, b| a.1.total_cmp(&b.1))
    };
    newcomers.sort_by_cached_key(|find| nearest_lost(tracks, find).map_or(u64::MAX, |lost| lost.1.to_bits()));
    for find in newcomers {
        let mut new = Track::new(find, then);
        if !arrive(&mut new, &shifts, now) {
            continue;
        }
        if new.motion.fit.is_some() && find.presence() >= SURE {
            let is_ousted = |own: &&mut Track| own.motion.fit.is_some() && own.overlap(find, then) > SAME_PLACE;
            for old in tracks.iter_mut().filter(is_ousted) {
                old.motion.step_back();
                old.motion.may_have_left = true;
            }
        }
        match nearest_lost(tracks, find).filter(|_| new.motion.fit.is_some()) {
            Some((index, _)) if resume(&mut tracks[index], &mut new, find, then, now) => {}
            _ => {
                // It may be a glimpse of one that is half hidden, of which the search has made a smaller object.
                let is_near = |own: &Track| {
                    own.motion.world_from_object.translation.distance(new.motion.world_from_object.translation)
                        < own.body.diagonal().into()
                };
                if tracks.iter().any(|own| {
                    own.id.is_some() && own.motion.fit.is_none() && own.unlikeness(find).is_some() && is_near(own)
                }) {
                    new.belief.doubt();
                }
                tracks.push(new);
            }
        }
    }
}

/// For each track, the find that is of it; and the finds that are of none.
fn matched<'a>(tracks: &[Track], finds: &'a [Find], then: &Moment) -> (Vec<Option<&'a Find>>, Vec<&'a Find>) {
    let mut pairs = Vec::new();
    for (index, track) in tracks.iter().enumerate() {
        // What has been seen of it tells whether it is still the same object, whatever the look takes that to be.
        let is_unchanged =
            track.at_look.fit.is_some_and(|fit| fit.misfit() < CHANGED * if track.has_been_lost { 0.5 } else { 1.0 });
        let is_followed = track.at_look.fit.is_some();
        for (number, find) in finds.iter().enumerate() {
            let is_alike = track.unlikeness(find).is_some_and(|own| own < if is_followed { ALIKE } else { VERY_ALIKE });
            let is_waiting = !is_followed && !track.motion.may_have_left && track.unlikeness(find).is_some();
            let is_doubtful = is_followed && find.presence() < SURE;
            if is_alike || is_unchanged || is_waiting || is_doubtful {
                let overlap = track.overlap(find, then);
                pairs.extend((overlap > SAME_PLACE).then_some((
                    overlap + f32::from(is_followed) + f32::from(is_alike),
                    index,
                    number,
                )));
            }
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut matches, mut is_taken) = (vec![None; tracks.len()], vec![false; finds.len()]);
    for &(_, index, number) in &pairs {
        if matches[index].is_none() && !is_taken[number] {
            (matches[index], is_taken[number]) = (Some(&finds[number]), true);
        }
    }
    // A second find on a track that is followed is a piece of it.
    pairs.iter().filter(|pair| tracks[pair.1].at_look.fit.is_some()).for_each(|pair| is_taken[pair.2] = true);
    (matches, finds.iter().zip(is_taken).filter(|own| !own.1).map(|own| own.0).collect())
}

/// Whether a track that was lost `then` is the object that was found in its place. It is looked for there.
fn is_back(track: &mut Track, find: &Find, then: &Moment, now: &Moment) -> bool {
    let (was, found) = (track.at_look.world_from_object, track.pose_as(find, then));
    if track.motion.fit.is_some()
        || track.motion.take_up_showing(least_share(track, find), &track.body, now, [was, found])
    {
        track.at_look = Motion::at(found);
        track.at_look.take_up(&track.body, then, [track.motion.world_from_object, found]);
        return true;
    }
    // If the find is still in sight, and the track does not fit it, they are different objects.
    let mut new = Track::new(find, then);
    !new.motion.take_up(&new.body, now, [new.motion.world_from_object])
}

/// Looks for a new track's object in the present frame. False if it has gone; one that is only out of sight may return.
fn arrive(new: &mut Track, shifts: &[DVec3], now: &Moment) -> bool {
    let pose = new.motion.world_from_object;
    let shifted = |shift: DVec3| DAffine3::from_translation(shift) * pose;
    if !new.body.is_in_view(&now.frame, &now.scan_from(pose))
        || new.motion.take_up(&new.body, now, shifts.iter().copied().map(shifted))
    {
        return true;
    }
    let around = DVec3::AXES
        .into_iter()
        .flat_map(|axis| [axis, -axis])
        .map(|way| pose.transform_vector3(way) * 0.3 * f64::from(new.body.diagonal()));
    !new.body.at(&now.frame, now.scan_from(pose)).is_vacant()
        || new.motion.take_up_showing(MOSTLY, &new.body, now, around.map(shifted))
}

/// How much of a lost track must be in sight to be `find`. A part of it may fit any object of another size.
fn least_share(lost: &Track, find: &Find) -> f32 {
    if lost.unlikeness(find).is_some_and(|own| own < VERY_ALIKE) { 0.0 } else { MOSTLY }
}

/// Lets a `lost` track go on as the `new` one, if it is that object.
fn resume(lost: &mut Track, new: &mut Track, find: &Find, then: &Moment, now: &Moment) -> bool {
    let (pose, since) =
        (lost.pose_as(find, then), new.motion.world_from_object * new.at_look.world_from_object.inverse());
    if lost.motion.take_up_showing(least_share(lost, find), &lost.body, now, [since * pose]) {
        lost.at_look = Motion::at(since.inverse() * lost.motion.world_from_object);
        lost.hit(find, then, now);
    } else if lost.unlikeness(find).is_some_and(|own| own < VERY_ALIKE) {
        new.id = lost.id;
        std::mem::swap(lost, new);
    } else {
        return false;
    }
    true
}
