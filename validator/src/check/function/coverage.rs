//! What a proof within a bound covers. It is worth stating only if each block that can run does so in a run that ends.

use crate::Side;
use crate::refine::metered::solving;
use crate::refine::obligation::Runs;
use crate::refine::search::Search;
use crate::semantics::Coverage;
use crate::solver::{Query, Solution, Solver};
use crate::term::{FALSE, TRUE, Term};
use gepard_ir::{BlockId, Function, GlobalId, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// Asks which runs there are.
pub struct Prober<'p> {
    pub solver: &'p mut Solver,
    pub search: &'p Search<'p>,
    pub runs: &'p Runs<'p>,
    /// For each question.
    pub milliseconds: u64,
}

/// The blocks that some way from these leads to, with them.
fn onward(function: &Function, mut pending: Vec<BlockId>) -> FxHashSet<BlockId> {
    let mut seen = FxHashSet::default();
    while let Some(block) = pending.pop() {
        if seen.insert(block) {
            pending.extend(function.successors(block));
        }
    }
    seen
}

/// Whether the value is the same however long loops go on.
fn is_steady(function: &Function, value: Value, depth: u32) -> bool {
    let Value::Inst(id) = value else { return true };
    let inst = &function.insts[id];
    let has_state =
        matches!(inst.op, Op::Phi { .. } | Op::Load(_) | Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::VaArg);
    depth > 0
        && !has_state
        && inst.op.call().is_none()
        && inst.operands.iter().all(|&it| is_steady(function, it, depth - 1))
}

impl Prober<'_> {
    /// `None` if that is not found out in time.
    pub fn can_hold(&mut self, formula: Term) -> Option<bool> {
        let (world, search, milliseconds) = (self.runs.world, self.search, self.milliseconds);
        match formula {
            FALSE => Some(false),
            _ if formula == TRUE || search.test(formula, 0..48).is_some() => Some(true),
            _ if milliseconds == 0 => None,
            _ => {
                let query = Query { g: &world.g, formula, axioms: search.axioms, sampler: search.sampler(0) };
                match solving(world, self.solver, |solver| solver.solve_within(&query, milliseconds)) {
                    Solution::Sat(_) => Some(true),
                    Solution::Unsat => Some(false),
                    Solution::Unknown => None,
                }
            }
        }
    }

    pub fn reaches_all_blocks(&mut self) -> bool {
        let mut known = FxHashMap::default();
        [(Side::Source, self.runs.source), (Side::Target, self.runs.target)].into_iter().all(|(side, outcome)| {
            let coverage = &outcome.journal.coverage;
            coverage.cut_loops.iter().all(|(&id, heads)| self.reaches_blocks_of(side, id, heads, coverage, &mut known))
        })
    }

    /// `heads` are those of the loops that the bound cut short.
    fn reaches_blocks_of(
        &mut self,
        side: Side,
        id: GlobalId,
        heads: &[BlockId],
        coverage: &Coverage,
        known: &mut FxHashMap<Term, Option<bool>>,
    ) -> bool {
        let (g, source, target) = (&self.runs.world.g, &self.runs.source.ledger, &self.runs.target.ledger);
        let function = self.runs.world.pair.module(side).globals[id].function().expect("it was run");
        let (defined, ends) = (g.not(source.ub), g.not(g.or(source.exceeded, target.exceeded)));
        let mut can_hold = |formula: Term| *known.entry(formula).or_insert_with(|| self.can_hold(formula));
        let returns =
            |block: BlockId| onward(function, vec![block]).into_iter().any(|it| function.terminator(it).op == Op::Ret);
        let (after_cut, mut reached) = (onward(function, heads.to_vec()), FxHashSet::default());
        let mut edges: Vec<[BlockId; 2]> = vec![[function.order[0]; 2]];
        while let Some([from, to]) = edges.pop() {
            let visited = coverage.blocks.get(&(id, to)).copied().unwrap_or(FALSE);
            let counts = g.all([visited, defined, if returns(to) { ends } else { TRUE }]);
            if reached.contains(&to) {
                continue;
            }
            if can_hold(counts) == Some(true) {
                reached.insert(to);
                edges.extend(function.successors(to).iter().map(|&next| [to, next]));
                continue;
            }
            if can_hold(g.and(visited, defined)) != Some(false) {
                return false;
            }
            let terminator = function.terminator(from);
            let is_never_taken = match (coverage.edges.get(&(id, [from, to])), terminator.operands.first()) {
                (Some(&condition), Some(&operand)) => {
                    is_steady(function, operand, 8) && can_hold(g.and(condition, defined)) == Some(false)
                }
                // No callee that was met unwinds, or returns.
                _ => matches!(terminator.op, Op::Invoke { .. }),
            };
            let is_undefined = function.terminator(to).op == Op::Unreachable || can_hold(visited) == Some(true);
            if after_cut.contains(&from) && !is_never_taken && !is_undefined {
                return false;
            }
        }
        true
    }
}
