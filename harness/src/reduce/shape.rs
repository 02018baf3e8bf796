//! The operations that a failure involves.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::Error;
use crate::judge::{Fold, Input, Kind, NO_PASS, Oracle};
use crate::store::Finding;
use crate::text::{code_lines, opcode};

pub(super) type Shape = BTreeSet<String>;

/// What the wrong fold does, or the whole pass where its folds cannot be told apart.
pub(super) struct Rewrite {
    pub removed: Shape,
    pub added: Shape,
    pub fold: Option<Fold>,
}

impl Rewrite {
    pub fn of(oracle: &mut Oracle, finding: &Finding) -> Result<Self, Error> {
        let fold = wrong_fold(oracle, finding)?;
        let marked = |mark: char| Some(operations(fold.as_ref()?.diff.lines().filter_map(|it| it.strip_prefix(mark))));
        let (removed, added) = (marked('-'), marked('+'));
        Ok(Self {
            removed: removed.unwrap_or_else(|| shape(finding)),
            added: added.unwrap_or_else(|| made(finding)),
            fold,
        })
    }
}

/// What the pass removed or altered; if it gave no result, all that it was given.
pub(super) fn shape(finding: &Finding) -> Shape {
    if let Some(output) = finding.output.as_ref().filter(|_| finding.passes == NO_PASS) {
        return changed_keywords(&finding.input, output);
    }
    let kept: BTreeSet<&str> = finding.output.iter().flat_map(|output| code_lines(output)).collect();
    operations(code_lines(&finding.input).filter(|line| !kept.contains(line)))
}

/// What the pass made or altered.
fn made(finding: &Finding) -> Shape {
    let given: BTreeSet<&str> = code_lines(&finding.input).collect();
    operations(finding.output.iter().flat_map(|output| code_lines(output)).filter(|line| !given.contains(line)))
}

/// The words of which one module has more than the other. They name a fold of the parser, which the instruction around
/// the constant has no part in.
fn changed_keywords(before: &str, after: &str) -> Shape {
    let mut surplus = BTreeMap::<&str, i64>::new();
    for (module, sign) in [(before, 1), (after, -1)] {
        let words = code_lines(module).flat_map(|line| line.split([' ', ',', '(', ')']));
        let keywords = words.filter(|word| !word.is_empty() && word.bytes().all(|it| it.is_ascii_lowercase()));
        keywords.for_each(|word| *surplus.entry(word).or_default() += sign);
    }
    surplus.into_iter().filter(|&(_, count)| count != 0).map(|(word, _)| word.to_owned()).collect()
}

/// The one wrong fold, where LLVM can be stopped between folds.
fn wrong_fold(oracle: &mut Oracle, finding: &Finding) -> Result<Option<Fold>, Error> {
    let (input, pipeline) = (Input::parse("", &finding.input)?, oracle.session.pipeline(&finding.passes)?);
    if finding.judged.ruling.kind() != Kind::Incorrect || !pipeline.is_single_pass() {
        return Ok(None);
    }
    let Some(mut blame) = oracle.blame(&input, &pipeline, &finding.judged)? else { return Ok(None) };
    oracle.find_fold(&mut blame, &finding.judged)?;
    Ok(blame.fold)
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
