//! Groups a campaign's findings by cause: the pass, the kind of failure, and the shape of the reduced rewrite.
//!
//! Reducing every hit of a frequent bug would take over the campaign. Once a cause has been reached many times, a
//! finding whose rewrite contains that cause's shape is mostly counted for it unreduced. A falling share of them is
//! still reduced, in case another bug hides among them; a finding that contains no such shape always is.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::baseline::{Comparison, compare};
use super::shape::{Rewrite, Shape, shape};
use super::signature::Signer;
use super::{reduce_finding, reduce_to_difference};
use crate::error::{Error, refusable};
use crate::judge::{Kind, Oracle};
use crate::store::{Finding, Signature, Standing};
use crate::text::stable_hash;

/// How often a cause is reached by reduction before findings are counted for it on their looks.
const FAMILIAR: u64 = 16;
/// A reduction that takes seconds, as for a hang or under `opt`, counts as this many.
const SLOW_REDUCTION: u64 = 4;
/// At least one in this many such findings is reduced all the same.
const RAREST_SAMPLING: u64 = 64;
/// Where the cause is plain without reducing, this many are reduced to get a short example.
const EXAMPLES_OF_NAMED: u64 = 3;

/// A cause, and the family and the standing of the findings that were reduced to it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    name: String,
    family: String,
    standing: Option<Standing>,
}

struct Cause {
    shape: Shape,
    hits: u64,
}

/// The causes that a campaign has met, shared by its threads.
#[derive(Default)]
pub(crate) struct Causes {
    met: Mutex<BTreeMap<Key, Cause>>,
    signer: Signer,
}

/// What came of giving a finding its cause.
#[derive(Default)]
pub(crate) struct Settled {
    /// Whether a reduction ran to its end.
    pub reduced: bool,
    /// The wrong fold, as a diff.
    pub fold: Option<String>,
    pub signature: Option<Signature>,
}

impl Causes {
    /// Gives `finding` the cause that it looks like, if that is too familiar for another reduction to be worth it.
    pub fn recognize(&self, finding: &mut Finding) -> bool {
        if finding.awaits_standing {
            return false;
        }
        let (is_named, lot) = (is_named(finding), u64::from(stable_hash(&finding.input)));
        self.attribute(finding, |hits| match is_named {
            true => hits >= EXAMPLES_OF_NAMED,
            false => hits >= FAMILIAR && !lot.is_multiple_of((hits / 4).min(RAREST_SAMPLING)),
        })
    }

    /// Gives `finding` its cause and its final standing, and reduces it unless that cause is familiar. After a halt it is
    /// left as far as it has been reduced, under a cause that it looks like if there is one.
    pub fn settle(
        &self,
        oracle: &mut Oracle,
        baseline: Option<&mut Oracle>,
        finding: &mut Finding,
    ) -> Result<Settled, Error> {
        if self.recognize(finding) {
            return Ok(Settled::default());
        }
        let mut found = finding.clone();
        match self.reduce(oracle, baseline, finding) {
            Err(Error::Halted(_)) => {
                // What the baseline makes of a module in between is not known.
                let is_compared = found.standing.is_some_and(|standing| standing != Standing::Regression);
                if self.attribute(&mut found, |_| true) || is_compared {
                    *finding = found;
                }
                Ok(Settled::default())
            }
            settled => settled,
        }
    }

    fn reduce(
        &self,
        oracle: &mut Oracle,
        mut baseline: Option<&mut Oracle>,
        finding: &mut Finding,
    ) -> Result<Settled, Error> {
        let (found, family) = (finding.clone(), family(finding));
        oracle.session.use_options(&finding.setup.options)?;
        if let Some(baseline) = baseline.as_mut().filter(|_| finding.awaits_standing && finding.output.is_some()) {
            refusable(baseline.session.use_options(oracle.session.asked_options()))?.ok();
            let differing = reduce_to_difference(oracle, baseline, finding)?.finding;
            if differing.input != finding.input
                && compare(baseline, &differing, oracle.session.asked_options())? == Comparison::Better
            {
                *finding = differing;
                Comparison::Better.after_reducing(finding);
            }
        }
        let reduction = reduce_finding(oracle, baseline.as_deref_mut(), finding)?;
        let reduced = reduction.confirmed;
        *finding = reduction.finding;
        if reduction.stopped {
            oracle.referee.resources().halt().check()?;
        }
        // The baseline's fault may have gone with the rest of the module, and it may decide what it gave up on.
        if let Some(baseline) = baseline.filter(|_| finding.standing.is_some_and(|it| it != Standing::Regression)) {
            compare(baseline, finding, oracle.session.asked_options())?.after_reducing(finding);
        }
        let (mut shape, mut fold, mut signature) = (Shape::new(), None, None);
        if let Some(what) = found.cause.strip_prefix(&found.passes).filter(|_| is_named(finding)) {
            finding.cause = format!("{}{what}", finding.passes);
        }
        if finding.judged.ruling.known().is_none() {
            let rewrite = Rewrite::of(oracle, finding)?;
            if !is_named(finding) {
                shape = self::shape(finding);
                finding.cause =
                    format!("{}: {}", self::family(finding), Vec::from_iter(rewrite.removed.clone()).join(","));
            }
            signature = reduced.then(|| self.signer.sign(oracle, finding, &rewrite)).transpose()?;
            fold = rewrite.fold.map(|fold| fold.diff);
        }
        let mut causes = self.lock();
        let key = Key { name: finding.cause.clone(), family, standing: finding.standing };
        let cause = causes.entry(key).or_insert_with(|| Cause { shape: shape.clone(), hits: 0 });
        cause.shape.retain(|operation| shape.contains(operation));
        let is_slow = oracle.session.llvm().is_opt() || finding.judged.ruling.kind() == Kind::Hang;
        cause.hits += if is_slow { SLOW_REDUCTION } else { 1 };
        Ok(Settled { reduced, fold, signature })
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<Key, Cause>> {
        self.met.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts `finding` for the cause that it looks most like, if `accepts` says so of that cause's hits. A regression
    /// never passes for a fault that the baseline has too.
    fn attribute(&self, finding: &mut Finding, accepts: impl Fn(u64) -> bool) -> bool {
        let (family, shape, mut causes) = (family(finding), shape(finding), self.lock());
        let alike = causes.iter_mut().filter(|(key, cause)| {
            key.standing == finding.standing && key.family == family && cause.shape.is_subset(&shape)
        });
        let best = alike.max_by_key(|(_, cause)| (cause.shape.len(), cause.hits));
        let Some((key, cause)) = best.filter(|(_, cause)| accepts(cause.hits)) else { return false };
        cause.hits += 1;
        finding.cause = key.name.clone();
        true
    }
}

/// A known class and a crash's signature are causes already.
fn is_named(finding: &Finding) -> bool {
    finding.judged.ruling.known().is_some() || finding.judged.ruling.kind() == Kind::Crash
}

fn family(finding: &Finding) -> String {
    if is_named(finding) {
        return finding.cause.clone();
    }
    let undef = if finding.judged.ruling.is_undef_only() { " with undef" } else { "" };
    format!("{}: {}{undef}", finding.passes, finding.expectation())
}
