//! Steers a campaign towards what still makes passes do something new.
//!
//! An *arm* is one way to get inputs for one pipeline. Its yield is the new rewrites that it brought for each second that
//! it cost, lately. Half of the time goes to the arms by the squares of their yields, and half by fixed claims, so that no
//! pass is left out and an arm that recovers is noticed. A few slow solver queries make up most of the cost, so an arm with
//! a short past is judged mostly by that of its kind. Kept inputs compete to be mutated by the same measure.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use gepard_generator::{Profile, Sketch};

use super::seeds::Sample;
use super::source::{Lots, Source};

/// The share of the time that does not follow the yields.
const FIXED_SHARE: f64 = 0.5;
/// An arm's past fades over about this many seconds of its own cases.
const MEMORY_SECONDS: f64 = 3.0;
/// What all arms of its kind have shown counts for an arm's yield as much as this many seconds of its own, and for its
/// cost as much as this many cases.
const BORROWED_SECONDS: f64 = 0.5;
const BORROWED_CASES: f64 = 1.0;
/// A hang uses up its arm's share of the time, but does not lower that share.
const MOST_SECONDS_CHARGED: f64 = 0.25;
/// A pass that rebuilds a whole function shows many shapes at once, which are not as many discoveries.
const MOST_REWARD: usize = 8;
const KEPT_PER_PIPELINE: usize = 4096;
/// The parent is the best of this many kept inputs, and the one to be dropped the worst.
const TOURNAMENT: usize = 6;
/// Splicing would make inputs ever longer, and so slower to judge and to reduce.
const MOST_KEPT_BYTES: usize = 4000;
const KEPT_AT_THE_EDGE: usize = 256;

pub(super) enum Supply {
    Generator(Profile),
    /// Mutants of these.
    Seeds(Vec<Arc<Sample>>),
    /// Mutants of the inputs that this campaign has kept.
    Kept,
    /// The corpus of earlier campaigns, each file once, from the last.
    Stored(Vec<PathBuf>),
    Sketches(Arc<[Sketch]>),
    /// Mutants of the latest inputs that missed a patch though their parents reached it.
    Edge(VecDeque<Arc<Sample>>),
}

impl Supply {
    const KINDS: usize = 6;

    fn kind(&self) -> usize {
        match self {
            Self::Generator(_) => 0,
            Self::Seeds(_) => 1,
            Self::Kept => 2,
            Self::Stored(_) => 3,
            Self::Sketches(_) => 4,
            Self::Edge(_) => 5,
        }
    }
}

/// New rewrites, and the cases and seconds spent on them.
#[derive(Clone, Copy, Default)]
struct Yield {
    reward: f64,
    cases: f64,
    seconds: f64,
    /// What slow cases took beyond the seconds that they were charged.
    overtime: f64,
}

impl Yield {
    /// High enough for each kind of arm to be tried early.
    const HOPEFUL: Self = Self { reward: 4.0, cases: 1.0, seconds: 0.01, overtime: 0.0 };

    fn of_case(reward: usize, cost: Duration) -> Self {
        let seconds = cost.as_secs_f64().clamp(1e-5, MOST_SECONDS_CHARGED);
        Self { reward: reward as f64, cases: 1.0, seconds, overtime: (cost.as_secs_f64() - seconds).max(0.0) }
    }

    fn plus(self, part: f64, other: Self) -> Self {
        Self {
            reward: self.reward + part * other.reward,
            cases: self.cases + part * other.cases,
            seconds: self.seconds + part * other.seconds,
            overtime: self.overtime + part * other.overtime,
        }
    }

    fn add(&mut self, case: Self) {
        *self = case.plus((-case.seconds / MEMORY_SECONDS).exp(), *self);
    }

    /// Of an arm whose kind has shown `kind`.
    fn outlook(self, kind: Self) -> Outlook {
        let kind = Self { overtime: 0.0, ..kind };
        let pace = self.plus(BORROWED_CASES / kind.cases, kind);
        let rate = self.plus(BORROWED_SECONDS / kind.seconds, kind).rate();
        Outlook { merit: rate.powi(2), cases_per_second: pace.cases / (pace.seconds + pace.overtime) }
    }

    fn rate(self) -> f64 {
        self.reward / self.seconds
    }
}

struct Outlook {
    /// The square of the yield.
    merit: f64,
    cases_per_second: f64,
}

struct Arm {
    track: usize,
    supply: Supply,
    /// Its part of the time that does not follow the yields.
    claim: f64,
    past: Yield,
}

struct Parent {
    sample: Arc<Sample>,
    past: Yield,
}

/// Whom to credit for a case.
#[derive(Clone, Copy, Debug)]
pub(super) struct Credit {
    arm: usize,
    parent: Option<usize>,
}

pub(super) struct Feedback {
    arms: Vec<Arm>,
    kinds: [Yield; Supply::KINDS],
    /// For each pipeline.
    kept: Vec<Vec<Parent>>,
    /// How many more bytes of them may be held.
    room: usize,
    /// Whether mutants are to stay close to their parents.
    is_aimed: bool,
}

impl Feedback {
    pub fn new(tracks: usize, room: usize, is_aimed: bool) -> Self {
        Self {
            arms: Vec::new(),
            kinds: [Yield::HOPEFUL; Supply::KINDS],
            kept: (0..tracks).map(|_| Vec::new()).collect(),
            room,
            is_aimed,
        }
    }

    pub fn add_arm(&mut self, track: usize, supply: Supply, claim: f64) {
        self.arms.push(Arm { track, supply, claim, past: Yield::default() });
    }

    /// Picks an arm, and returns it with its pipeline's index.
    pub fn choose(&self, lots: &mut Lots) -> (usize, usize) {
        let ready = self.arms.iter().enumerate().filter(|(_, arm)| self.is_ready(arm));
        let ready: Vec<(usize, Outlook)> =
            ready.map(|(index, arm)| (index, arm.past.outlook(self.kinds[arm.supply.kind()]))).collect();
        let claims: f64 = ready.iter().map(|(index, _)| self.arms[*index].claim).sum();
        let merits = ready.iter().map(|(_, outlook)| outlook.merit).sum::<f64>().max(f64::MIN_POSITIVE);
        // Shares are of time, so an arm with cheap cases gets more of them.
        let weight = |(index, outlook): &(usize, Outlook)| {
            let share = FIXED_SHARE * self.arms[*index].claim / claims + (1.0 - FIXED_SHARE) * outlook.merit / merits;
            share * outlook.cases_per_second
        };
        let mut left = lots.fraction() * ready.iter().map(weight).sum::<f64>();
        let chosen = ready.iter().find(|arm| {
            left -= weight(arm);
            left < 0.0
        });
        let &(index, _) = chosen.or(ready.first()).expect("the generator is always ready");
        (index, self.arms[index].track)
    }

    fn is_ready(&self, arm: &Arm) -> bool {
        match &arm.supply {
            Supply::Generator(_) => true,
            Supply::Seeds(samples) => !samples.is_empty(),
            Supply::Kept => !self.kept[arm.track].is_empty(),
            Supply::Stored(paths) => !paths.is_empty(),
            Supply::Sketches(sketches) => !sketches.is_empty(),
            Supply::Edge(samples) => !samples.is_empty(),
        }
    }

    /// The next input of an arm that `choose` gave, unless it has run dry.
    pub fn draw(&mut self, arm: usize, lots: &mut Lots) -> Option<(Source, Credit)> {
        let Arm { track, supply, .. } = &mut self.arms[arm];
        let (kept, mut credit) = (&self.kept[*track], Credit { arm, parent: None });
        let source = match supply {
            Supply::Generator(profile) => Source::Generated(*profile),
            Supply::Seeds(samples) => lots.mutant_of(samples),
            Supply::Stored(paths) => Source::Stored(paths.pop()?),
            Supply::Sketches(sketches) => Source::Sketched(sketches.clone()),
            Supply::Edge(samples) => Source::Variant(samples[lots.below(samples.len())].clone()),
            Supply::Kept => {
                let best = contestants(kept, lots).max_by(|a, b| a.rate.total_cmp(&b.rate))?.index;
                credit.parent = Some(best);
                Source::Mutant { parent: kept[best].sample.clone(), donor: kept[lots.below(kept.len())].sample.clone() }
            }
        };
        match source {
            Source::Mutant { parent, .. } if self.is_aimed => Some((Source::Variant(parent), credit)),
            source => Some((source, credit)),
        }
    }

    /// Notes an input that missed the patch.
    pub fn note_miss(&mut self, credit: Credit, sample: Sample) {
        let track = self.arms[credit.arm].track;
        let mut supplies = self.arms.iter_mut().filter(|arm| arm.track == track).map(|arm| &mut arm.supply);
        if let Some(Supply::Edge(samples)) = supplies.find(|supply| matches!(supply, Supply::Edge(_)))
            && credit.parent.is_some()
            && sample.text.len() <= MOST_KEPT_BYTES
        {
            samples.truncate(KEPT_AT_THE_EDGE - 1);
            samples.push_front(Arc::new(sample));
        }
    }

    pub fn learn(&mut self, credit: Credit, new_rewrites: usize, cost: Duration) {
        let case = Yield::of_case(new_rewrites.min(MOST_REWARD), cost);
        let arm = &mut self.arms[credit.arm];
        arm.past.add(case);
        self.kinds[arm.supply.kind()].add(case);
        if let Some(parent) = credit.parent {
            self.kept[arm.track][parent].past.add(case);
        }
    }

    /// Takes an input to be mutated, and returns the one that it displaces, which may be itself.
    pub fn keep(&mut self, track: usize, sample: Arc<Sample>, cost: Duration, lots: &mut Lots) -> Option<Arc<Sample>> {
        if sample.text.len() > MOST_KEPT_BYTES {
            return Some(sample);
        }
        let (kept, past) = (&mut self.kept[track], Yield::of_case(1, cost));
        if kept.len() < KEPT_PER_PIPELINE && sample.text.len() <= self.room {
            self.room -= sample.text.len();
            kept.push(Parent { sample, past });
            return None;
        }
        let worst = contestants(kept, lots).min_by(|a, b| a.rate.total_cmp(&b.rate));
        let fits = |worst: &Contestant| sample.text.len() <= self.room + kept[worst.index].sample.text.len();
        let Some(Contestant { index: worst, .. }) = worst.filter(fits) else { return Some(sample) };
        self.room = self.room + kept[worst].sample.text.len() - sample.text.len();
        Some(std::mem::replace(&mut kept[worst], Parent { sample, past }).sample)
    }
}

struct Contestant {
    index: usize,
    rate: f64,
}

/// A few kept inputs at random.
fn contestants(kept: &[Parent], lots: &mut Lots) -> impl Iterator<Item = Contestant> {
    (0..TOURNAMENT.min(kept.len()))
        .map(|_| lots.below(kept.len()))
        .map(|index| Contestant { index, rate: kept[index].past.rate() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_follows_yield_and_no_arm_starves() {
        let mut feedback = Feedback::new(3, 0, false);
        (0..3).for_each(|track| feedback.add_arm(track, Supply::Generator(Profile::Scalar), 1.0));
        // The first yields, the second does not, and the third does not and is slow.
        let (behaviour, mut milliseconds) = ([(1, 2), (0, 2), (0, 400)], [0; 3]);
        for number in 0..200_000 {
            let lots = &mut Lots::new(1, number);
            let (arm, track) = feedback.choose(lots);
            let (credit, (new, cost)) = (feedback.draw(arm, lots).unwrap().1, behaviour[track]);
            feedback.learn(credit, new, Duration::from_millis(cost));
            milliseconds[track] += cost;
        }
        let shares = milliseconds.map(|spent| 100 * spent / milliseconds.iter().sum::<u64>());
        assert!(shares[0] > 58 && (12..22).contains(&shares[1]) && (12..22).contains(&shares[2]), "{shares:?}");
    }
}
