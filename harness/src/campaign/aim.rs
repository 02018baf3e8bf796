//! What a campaign does otherwise when it is aimed at a patch: it runs both builds, and judges only where they differ.

use gepard_llvm::{Outcome, Pipeline};
use rustc_hash::FxHashSet;

use super::config::Config;
use super::tracks::Tracks;
use crate::error::Error;
use crate::judge::{Invocation, Oracle};
use crate::patch::{self, Review, Subject, are_alike, traits};
use crate::text::stable_hash;

/// A fold that fails on one mutant fails on many, and to find each in a batch takes several processes.
const SUSPECTS_PER_BATCH: usize = 2;
/// To confirm a hang takes seconds.
const HANGS_PER_THREAD: u32 = 2;
const MOST_REMEMBERED_INPUTS: usize = 1 << 20;

/// What the patch's own tests show, if there is a patch.
pub(super) fn review(config: &Config, tracks: &Tracks, oracle: &mut Oracle) -> Result<Option<Review>, Error> {
    let Some(baseline) = config.baseline.as_ref().filter(|_| config.patch.is_some()) else { return Ok(None) };
    let (mut review, mut baseline) = (Review::default(), Oracle::new(baseline, &config.validation));
    for track in tracks.tracks.iter().filter(|track| !track.seeds.is_empty()) {
        let tests: Vec<Subject> = track.seeds.iter().map(|it| Subject { origin: &it.origin, text: &it.text }).collect();
        patch::review(&mut review, [oracle, &mut baseline], &track.invocation, &tests)?;
    }
    Ok(Some(review))
}

/// What the patched build did with an input.
pub(super) struct Shot {
    pub outcome: Outcome,
    /// `None` if the baseline did the same.
    pub traits: Option<Vec<u32>>,
}

/// One thread's memory.
#[derive(Default)]
pub(super) struct Aim {
    inputs: FxHashSet<(usize, u32)>,
    hangs: u32,
}

impl Aim {
    /// A fold's neighbourhood is small, so many mutants come twice.
    pub fn is_fresh(&mut self, track: usize, text: &str) -> bool {
        if self.inputs.len() >= MOST_REMEMBERED_INPUTS {
            self.inputs.clear();
        }
        self.inputs.insert((track, stable_hash(text)))
    }

    /// `None` for an input that was given up. With `is_thorough`, none is.
    pub fn shoot(
        &mut self,
        [oracle, baseline]: [&mut Oracle; 2],
        (invocation, pipeline): (&Invocation, &Pipeline),
        texts: &[&str],
        is_thorough: bool,
    ) -> Result<Vec<Option<Shot>>, Error> {
        let most_suspects = if is_thorough { usize::MAX } else { SUSPECTS_PER_BATCH };
        let ours = oracle.session.try_batch(texts, pipeline, most_suspects)?;
        let old_pipeline = baseline.prepare(invocation)?;
        let theirs = baseline.session.try_batch(texts, &old_pipeline, most_suspects)?;
        let mut shots = Vec::new();
        for ((ours, theirs), text) in ours.into_iter().zip(theirs).zip(texts) {
            let ours = match ours {
                Some(Outcome::Hung(_)) if self.hangs >= HANGS_PER_THREAD => None,
                // The baseline's own failures are not worth the time.
                Some(suspect) if !is_result(&suspect) && theirs.as_ref().is_some_and(is_result) => {
                    let confirmed = oracle.session.confirm(text, pipeline)?;
                    self.hangs += u32::from(matches!(confirmed, Outcome::Hung(_)));
                    Some(confirmed)
                }
                ours => ours,
            };
            shots.push(
                ours.zip(theirs).map(|(outcome, theirs)| Shot { traits: difference(&outcome, &theirs), outcome }),
            );
        }
        Ok(shots)
    }
}

fn is_result(outcome: &Outcome) -> bool {
    matches!(outcome, Outcome::Finished(_) | Outcome::Rejected(_))
}

fn difference(ours: &Outcome, theirs: &Outcome) -> Option<Vec<u32>> {
    match (ours, theirs) {
        (Outcome::Finished(ours), Outcome::Finished(theirs)) => {
            (!are_alike(&ours.text, &theirs.text)).then(|| traits(&ours.text, &theirs.text))
        }
        (Outcome::Rejected(_), _) => None,
        _ => (is_result(ours) || is_result(theirs)).then(Vec::new),
    }
}
