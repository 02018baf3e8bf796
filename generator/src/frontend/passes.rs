//! The passes that the profile is for, and the statements that each acts on.

use super::statements::Statement::{self, *};
use crate::dice::Dice;
use crate::features::names_in;

/// A pass without statements acts on any.
const PASSES: &[(&str, &[Statement])] = &[
    ("instcombine", &[]),
    ("early-cse<memssa>", &[Reload, Repeat, Overwrite]),
    ("gvn", &[Reload, Repeat, Errno, Heap]),
    ("newgvn", &[Reload, Repeat, Heap]),
    ("sroa", &[Local, StackMove, Spill]),
    ("dse", &[Overwrite, OutParameter, Heap, LastStore]),
    ("memcpyopt", &[CallSlot, StackMove, PassCopy]),
    ("simplifycfg<hoist-common-insts;sink-common-insts>", &[Twins, Twins, Guarded, Guarded, Diamond, Try]),
    ("licm", &[Loop]),
    ("sink", &[Branch]),
    ("mldst-motion", &[Diamond]),
    ("argpromotion", &[Reader]),
    ("deadargelim", &[Helper]),
    ("inline", &[Helper, Reader]),
    ("ipsccp", &[Helper, State]),
    ("globalopt", &[State, Helper]),
    ("function-attrs", &[Helper, Reader, Read, Write]),
    ("rpo-function-attrs", &[Helper, Reader]),
    ("inferattrs", &[Library, Heap]),
    ("tailcallelim", &[Helper, Call]),
    ("default<O2>", &[]),
];

pub fn passes() -> impl Iterator<Item = &'static str> {
    PASSES.iter().map(|&(name, _)| name)
}

/// A statement that one of the pipeline's passes acts on.
pub fn wanted_by(dice: &Dice, pipeline: Option<&str>) -> Option<Statement> {
    let rows = names_in(pipeline?).filter_map(|name| PASSES.iter().find(|(pass, _)| names_in(pass).eq([name])));
    dice.any(rows.flat_map(|(_, statements)| statements.iter().copied()))
}
