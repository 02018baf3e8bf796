//! Carrying a decision over to inputs that are undef: first whole arguments, then all else.

use super::rung::{Attempt, Depth, Purpose, Rung};
use super::{Decision, Extent, SECOND_RUNG_MS};
use crate::refine::obligation::{Obligation, Runs};
use crate::semantics::Settings;
use crate::solver::UNITS_PER_MILLISECOND;
use crate::term::{Choice, FALSE, Facts, Input, Mentions, Part, Symbol};
use crate::world::{Trail, calls_reserved};
use crate::{Reason, Side};
use gepard_ir::{AttributeKind, Inst, MetadataKind, Op, Type};

/// The solver's budget for undef everywhere on the lowest rung.
const HASTY_MS: u64 = 30;
/// How large its encoding may get with a bound on loops that is not the first.
const TERMS_PER_MS: u64 = 40;

impl Rung<'_> {
    /// Each step gets a budget of its own.
    pub(super) fn add_undef(&mut self, depth: Depth, first: &Settings, whole_budget: u64) -> Decision {
        let passed_tests = self.options.test_only && matches!(depth.decision, Decision::Unknown(_));
        if !(matches!(depth.decision, Decision::Holds(_)) || passed_tests) || !self.options.undef_inputs {
            return depth.decision;
        }
        let (decision, unroll, reuses_arguments) = self.add_undef_arguments(depth, first, whole_budget);
        let extent = match decision {
            _ if !reuses_arguments && !self.reads_undef() => return decision,
            Decision::Holds(extent) if !extent.source_always_ub => Some(extent),
            Decision::Unknown(_) if passed_tests => None,
            _ => return decision,
        };
        let milliseconds = if self.is_hasty() { HASTY_MS } else { SECOND_RUNG_MS / 2 };
        self.solver.budget = whole_budget.min(milliseconds * UNITS_PER_MILLISECOND);
        let settings = Settings { undef_inputs: true, undef_everywhere: true, ..first.clone() };
        let mut found = self.attempt(&settings, Purpose::Undef).decision;
        if unroll != first.unroll && matches!(found, Decision::Holds(_)) {
            let max_terms = (TERMS_PER_MS * milliseconds).max(4000) as usize;
            found = self.attempt(&Settings { unroll, max_terms, ..settings }, Purpose::Undef).decision;
        }
        match (found, extent) {
            (refuted @ Decision::Refuted(_), _) => refuted,
            (Decision::Holds(Extent { iterations: Some(_), .. }), Some(extent @ Extent { iterations: None, .. })) => {
                Decision::Holds(Extent { leaves_undef: true, ..extent })
            }
            (Decision::Holds(_), _) | (_, None) => decision,
            (_, Some(extent)) => Decision::Holds(Extent { leaves_undef: true, ..extent }),
        }
    }

    /// Also returns the bound that it holds for, and whether the target may use an argument that is undef twice.
    fn add_undef_arguments(&mut self, depth: Depth, first: &Settings, whole_budget: u64) -> (Decision, u32, bool) {
        if !self.has_undef_arguments() {
            let unroll = if self.reads_undef() { self.bounds_for_undef(&depth, first.unroll)[0] } else { depth.unroll };
            return (depth.decision.cut_to(unroll, depth.unroll), unroll, false);
        }
        let mut failure = Reason::OutOfWork;
        for unroll in self.bounds_for_undef(&depth, first.unroll) {
            self.solver.budget = whole_budget;
            let Attempt { decision, reuses_undef, .. } =
                self.attempt(&Settings { undef_inputs: true, unroll, ..first.clone() }, Purpose::Undef);
            match decision {
                // Only an undef argument may make a loop long.
                Decision::Holds(Extent { iterations: Some(_), .. }) if matches!(depth.decision, Decision::Holds(_)) => {
                    return (decision, unroll, reuses_undef);
                }
                Decision::Holds(_) => return (depth.decision.cut_to(unroll, depth.unroll), unroll, reuses_undef),
                Decision::Unknown(reason) if !self.options.test_only => failure = reason,
                other => return (other, unroll, true),
            }
        }
        (Decision::Unknown(Reason::UndefInputs(Box::new(failure))), first.unroll, true)
    }

    /// In the order in which they are tried. In haste, a bound that was only a bonus is not asked for again.
    fn bounds_for_undef(&self, depth: &Depth, first: u32) -> Vec<u32> {
        if depth.unroll == first || depth.was_needed {
            return vec![depth.unroll];
        }
        let is_bounded = matches!(depth.decision, Decision::Holds(Extent { iterations: Some(_), .. }));
        if is_bounded && self.is_hasty() { vec![first] } else { vec![depth.unroll, first] }
    }

    pub(super) fn has_undef_arguments(&self) -> bool {
        let params = self.pair.function(Side::Source).map_or(&[][..], |function| &function.params);
        self.options.undef_inputs && params.iter().any(|param| !param.attributes.has(AttributeKind::NoUndef))
    }

    /// Whether a value from memory or from a callee may be undef. Only the function under test is looked at closely.
    pub(super) fn reads_undef(&self) -> bool {
        let reads = |side: Side| {
            let (module, Some(function)) = (self.pair.module(side), self.pair.function(side)) else { return false };
            let reads = |inst: &Inst| match &inst.op {
                Op::Load(_) => !inst.metadata.iter().any(|it| it.kind == MetadataKind::NoUndef),
                Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::VaArg => true,
                _ if calls_reserved(module, inst) => {
                    let takes_pointer =
                        |&it| matches!(module.types[module.types.scalar(module.type_of(function, it))], Type::Ptr(_));
                    module.types[inst.ty] != Type::Void
                        && (module.intrinsic(inst).is_none() || inst.operands[1..].iter().any(takes_pointer))
                }
                op => op.call().is_some_and(|call| {
                    self.pair.scope.follow_calls
                        || (module.types[inst.ty] != Type::Void && !call.ret.has(AttributeKind::NoUndef))
                }),
            };
            function.instructions().any(|(_, inst)| reads(inst))
        };
        reads(Side::Source) || reads(Side::Target)
    }
}

impl Decision {
    /// It was reached with the bound `reached`, and holds with undef only up to `unroll`.
    fn cut_to(self, unroll: u32, reached: u32) -> Self {
        match self {
            Self::Holds(_) if unroll != reached => {
                Self::Holds(Extent { iterations: Some(unroll), ..Extent::default() })
            }
            other => other,
        }
    }
}

/// What the target does with arguments that may be undef.
pub(super) struct Uses {
    /// It behaves as it does for some defined arguments, and the source can take these values at each use.
    pub are_harmless: bool,
    /// That holds too if the arguments are undef only in part.
    pub are_single: bool,
}

impl Uses {
    /// They are harmless if the target uses each undef argument at most once, and never asks whether it is undef.
    pub fn of(runs: &Runs, obligation: &Obligation) -> Self {
        let (world, g) = (runs.world, &runs.world.g);
        let (defined, detects) = (Facts::new(g, g.not(runs.source.ledger.ub)), runs.target.ledger.detects_undef);
        let (mut roots, mut uses) = (Vec::new(), Vec::new());
        for term in g.cone(&[obligation.holds, runs.target.ledger.exceeded]) {
            match g.symbol(term) {
                Some(Symbol::Input(Input::Argument { index, scalar, part: Part::Undef })) => {
                    roots.push((Trail::root_of_argument(index, scalar), defined.reduce(g, term) != FALSE));
                }
                Some(Symbol::Choice(Side::Target, Choice::Undef, site)) => uses.push(world.trail(site).root),
                _ => {}
            }
        }
        // A probe stands for many observations.
        let most = usize::from(!g.mentions(obligation.holds, Mentions::PROBE));
        let is_single = |root| uses.iter().filter(|&&used| used == root).count() <= most;
        let tests_argument = g
            .cone_mentioning(&[detects], Mentions::UNDEF_FLAG)
            .into_iter()
            .any(|term| matches!(g.symbol(term), Some(Symbol::Input(Input::Argument { .. }))));
        let are_harmless =
            defined.reduce(g, detects) == FALSE && roots.iter().all(|&(root, may_be)| !may_be || is_single(root));
        Self {
            are_harmless,
            are_single: are_harmless && !tests_argument && roots.iter().all(|&(root, _)| is_single(root)),
        }
    }
}
