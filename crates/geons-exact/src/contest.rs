//! A pose beside its rivals: the others that explain the same pixels.

use crate::candidate::Candidate;
use crate::evidence::FitFeatures;

geons_learn::features! {
    /// The best of some other poses that explain the same pixels. Where there is none, it is taken to be hopeless.
    pub struct RivalFeatures {
        /// Its log odds by its own evidence, and those less the candidate's.
        pub log_odds: [f32; 2],
        /// Its merit less the candidate's, over the area of the candidate's image; and the root of that, with its sign.
        pub merit: [f32; 2],
        /// Its telling points that are seen through and that agree, less the candidate's.
        pub telling: [f32; 2],
        /// The shares of the candidate's pixels and of its own that both explain.
        pub shared: [f32; 2],
    }

    /// A candidate among its rivals.
    pub struct ContestFeatures {
        /// Its own evidence.
        pub fit: FitFeatures,
        /// By that alone.
        pub log_odds: f32,
        /// The likeliest pose of the same part, that of the most merit, and the same two among other parts.
        pub rivals: [RivalFeatures; 4],
        /// The logarithm of the number of the part's poses that have nearly as much merit or more.
        pub equals: f32,
        /// The share of its pixels that likelier candidates explain.
        pub taken: f32,
        /// The logarithm of the number of parts that are looked for. The more there are, the less likely each is there.
        pub choices: f32,
        /// The greatest log odds of the same part in another place. Like parts often lie together.
        pub sibling: f32,
    }
}

/// The log odds of a candidate that is not worth looking at.
const HOPELESS: f32 = -9.0;
/// The networks have seen no search for more parts.
const MOST_CHOICES: usize = 30;
/// Two candidates are rivals if they share this much of the pixels of either.
const RIVALRY: f32 = 0.3;

/// Each candidate beside those that explain the same pixels, in a search for this many `parts`.
pub fn contests(candidates: &[Candidate], parts: usize) -> Vec<ContestFeatures> {
    let contest = |(index, own): (usize, &Candidate)| {
        let others = candidates.iter().enumerate().filter(|other| other.0 != index).map(|other| other.1);
        let sharing: Vec<(&Candidate, [f32; 2])> = others
            .map(|other| (other, own.pixels.shares_with(&other.pixels)))
            .filter(|other| other.1[0] > 0.0)
            .collect();
        let rivals =
            sharing.iter().filter(|(other, shared)| shared[0].max(shared[1]) > RIVALRY && other.log_odds > HOPELESS);
        let margin = |other: &Candidate| ((other.merit() - own.merit()) / own.area).clamp(-1.0, 1.0);
        let best = |is_alike: bool, by: fn(&Candidate) -> f32| {
            let found = rivals
                .clone()
                .filter(|rival| (rival.0.part == own.part) == is_alike)
                .max_by(|a, b| by(a.0).total_cmp(&by(b.0)));
            let (log_odds, merit, shared) =
                found.map_or((HOPELESS, -1.0, [0.0; 2]), |(other, shared)| (other.log_odds, margin(other), *shared));
            let lead = (log_odds - own.log_odds).clamp(-8.0, 8.0);
            let telling = [0, 1]
                .map(|verdict| found.map_or(0.0, |(other, _)| other.fit.telling[verdict] - own.fit.telling[verdict]));
            RivalFeatures {
                telling,
                log_odds: [log_odds, lead],
                merit: [merit, merit.abs().sqrt().copysign(merit)],
                shared,
            }
        };
        let equals = rivals.clone().filter(|(other, _)| other.part == own.part && margin(other) > -0.03).count();
        let likelier = sharing.iter().filter(|(other, _)| other.log_odds > own.log_odds.max(0.0));
        let [by_odds, by_merit]: [fn(&Candidate) -> f32; 2] = [|own| own.log_odds, Candidate::merit];
        let is_sibling = |other: &&Candidate| other.part == own.part && own.pixels.shares_with(&other.pixels)[0] < 0.1;
        ContestFeatures {
            fit: own.fit,
            log_odds: own.log_odds.max(HOPELESS),
            rivals: [best(true, by_odds), best(true, by_merit), best(false, by_odds), best(false, by_merit)],
            choices: (parts.min(MOST_CHOICES) as f32).ln(),
            sibling: candidates.iter().filter(is_sibling).map(|other| other.log_odds).fold(-2.0, f32::max),
            equals: (equals as f32).ln_1p(),
            taken: own.pixels.share_among(likelier.map(|other| &other.0.pixels)),
        }
    };
    candidates.iter().enumerate().map(contest).collect()
}
