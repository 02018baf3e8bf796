//! Groups a campaign's findings by cause: the pass, the kind of failure, and the shape of the reduced rewrite.
//!
//! Reducing every hit of a frequent bug would take over the campaign. Once a cause has been reached many times, a
//! finding whose rewrite contains that cause's shape is mostly counted for it unreduced. A falling share of them is
//! still reduced, in case another bug hides among them; a finding that contains no such shape always is.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::reduce_finding;
use crate::error::Error;
use crate::explain::{code_lines, opcode};
use crate::input::Input;
use crate::oracle::Oracle;
use crate::store::{Finding, stable_hash};
use crate::verdict::Kind;

/// How often a cause is reached by reduction before findings are counted for it on their looks.
const FAMILIAR: u64 = 16;
/// At least one in this many such findings is reduced all the same.
const RAREST_SAMPLING: u64 = 64;

/// The operations that a failure involves.
type Shape = BTreeSet<String>;

struct Cause {
    family: String,
    shape: Shape,
    hits: u64,
}

/// The causes that a campaign has met, shared by its threads.
pub(crate) struct Causes<'a> {
    met: Mutex<BTreeMap<String, Cause>>,
    stop: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Causes<'a> {
    /// Once `stop` is true, findings are left as far as they have been reduced.
    pub fn new(stop: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { met: Mutex::default(), stop }
    }

    /// Gives `finding` its cause, and reduces it unless that cause is familiar.
    pub fn settle(
        &self,
        oracle: &mut Oracle,
        baseline: Option<&mut Oracle>,
        finding: &mut Finding,
    ) -> Result<(), Error> {
        // A known class and a crash's signature are causes already.
        let is_named = finding.judged.verdict.known().is_some() || finding.judged.verdict.kind() == Kind::Crash;
        let family = if is_named { finding.cause.clone() } else { family(finding) };
        if let Some(cause) = self.familiar(&family, &shape(finding), stable_hash(&finding.input).into()) {
            finding.cause = cause;
            return Ok(());
        }
        *finding = reduce_finding(oracle, baseline, finding, self.stop)?.finding;
        let mut shape = Shape::new();
        if !is_named {
            shape = self::shape(finding);
            let fold = fold_shape(oracle, finding)?;
            finding.cause =
                format!("{}: {}", self::family(finding), Vec::from_iter(fold.unwrap_or(shape.clone())).join(","));
        }
        let mut causes = self.lock();
        let cause =
            causes.entry(finding.cause.clone()).or_insert_with(|| Cause { family, shape: shape.clone(), hits: 0 });
        cause.shape.retain(|operation| shape.contains(operation));
        cause.hits += 1;
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<String, Cause>> {
        self.met.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The cause to count a finding for without reducing it. `lot` decides whether it is one of the sample.
    fn familiar(&self, family: &str, shape: &Shape, lot: u64) -> Option<String> {
        let mut causes = self.lock();
        let alike = causes.iter_mut().filter(|(_, cause)| cause.family == family && cause.shape.is_subset(shape));
        let (name, cause) = alike.max_by_key(|(_, cause)| (cause.shape.len(), cause.hits))?;
        if cause.hits < FAMILIAR || lot.is_multiple_of((cause.hits / 4).min(RAREST_SAMPLING)) {
            return None;
        }
        cause.hits += 1;
        Some(name.clone())
    }
}

fn family(finding: &Finding) -> String {
    let undef = if finding.judged.verdict.is_undef_only() { " with undef" } else { "" };
    format!("{}: {}{undef}", finding.passes, finding.expectation())
}

/// What the pass removed or altered; if it gave no result, all that it was given.
fn shape(finding: &Finding) -> Shape {
    let kept: BTreeSet<&str> = finding.output.iter().flat_map(|output| code_lines(output)).collect();
    operations(code_lines(&finding.input).filter(|line| !kept.contains(line)))
}

/// What the one wrong fold removed or altered, where LLVM can be stopped between folds.
fn fold_shape(oracle: &mut Oracle, finding: &Finding) -> Result<Option<Shape>, Error> {
    let (input, pipeline) = (Input::parse("", &finding.input)?, oracle.pipeline(&finding.passes)?);
    if finding.judged.verdict.kind() != Kind::Incorrect || !crate::blame::is_single_pass(&pipeline) {
        return Ok(None);
    }
    let Some(mut blame) = oracle.blame(&input, &pipeline, &finding.judged)? else { return Ok(None) };
    oracle.find_fold(&mut blame, &finding.judged)?;
    Ok(blame.fold.map(|fold| operations(fold.diff.lines().filter_map(|line| line.strip_prefix('-')))))
}

fn operations<'a>(lines: impl Iterator<Item = &'a str>) -> Shape {
    lines.filter(|line| line.starts_with("  ") && !line.starts_with("   ")).filter_map(operation).collect()
}

/// An instruction's opcode or intrinsic; opcodes that one fold usually handles together have one name. What only carries control or a result has none.
fn operation(line: &str) -> Option<String> {
    match (opcode(line), line.split_once("@llvm.")) {
        ("ret" | "br" | "]" | "unreachable", _) => None,
        ("call", Some((_, name))) => name.split(['.', '(']).next().map(str::to_owned),
        ("shl" | "lshr" | "ashr", _) => Some("shift".to_owned()),
        ("and" | "or" | "xor", _) => Some("logic".to_owned()),
        ("add" | "sub", _) => Some("sum".to_owned()),
        ("udiv" | "sdiv" | "urem" | "srem", _) => Some("division".to_owned()),
        ("zext" | "sext", _) => Some("extension".to_owned()),
        (opcode, _) => Some(opcode.to_owned()),
    }
}
