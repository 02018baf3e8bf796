//! What the reads of a segment have supposed of the writes before them. Trips that a pass reorders are kept apart by a
//! check before the loop, and one claim for each two arrays is far easier to prove from it than one for each two accesses.

use crate::term::{Graph, Mentions, Term};
use gepard_ir::ApInt;
use std::collections::BTreeMap;

/// Two blocks, and the part of a distance in them that is no constant.
type Gap = ([Term; 2], Term);

/// For each gap, the least and the greatest value that it must not have if its blocks are one.
#[derive(Default)]
pub struct Separations(BTreeMap<Gap, [i128; 2]>);

impl Separations {
    /// Supposes that `read` bytes which lie `distance` past the start of `written` ones miss them.
    pub fn suppose(&mut self, g: &Graph, blocks: [Term; 2], distance: Term, [written, read]: [u32; 2]) -> Option<()> {
        let constant = g.linear(distance).constant;
        let (open, known) =
            (g.sub(distance, g.constant(constant.clone())), i128::from(i32::try_from(constant.to_i64()?).ok()?));
        let [least, greatest] = [1 - i128::from(read) - known, i128::from(written) - 1 - known];
        let is_wide_enough =
            g.width(distance) > 34 || (g.width(distance) >= 32 && least.abs().max(greatest.abs()) < 1 << 30);
        let range = (is_wide_enough && !g.is_const(open) && !g.mentions(open, Mentions::PROBE))
            .then(|| self.0.entry((blocks, open)).or_insert([least, greatest]))?;
        *range = [range[0].min(least), range[1].max(greatest)];
        Some(())
    }

    pub fn claims(&self, g: &Graph, same_block: impl Fn([Term; 2]) -> Term) -> Term {
        g.all(self.0.iter().map(|(&(blocks, open), &[least, greatest])| {
            let number = |value: i128| g.constant(ApInt::from_i128(g.width(open), value));
            g.implies(same_block(blocks), g.ult(number(greatest - least), g.sub(open, number(least))))
        }))
    }
}
