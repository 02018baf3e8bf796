//! Judging a pair with scalable vectors, for one `vscale` after another.

use super::modules::{Modules, Roots};
use super::validator::Validator;
use crate::world::{Scope, vscale_range};
use crate::{Bound, Verdict};
use gepard_ir::Function;

/// No larger one is tried, unless it is the least that the function allows.
const MAX_VSCALE: u32 = 16;
/// Its vectors have a power of two of bits, from 128 to 2048.
const MAX_VSCALE_OF_SVE: u32 = 16;
/// The solver's budget for each after the first.
const LATER_BUDGET_MS: u64 = 1000;

impl Validator {
    pub(super) fn check_each_vscale(
        &mut self,
        modules: &Modules,
        roots: Roots,
        scope: &Scope,
        earlier_calls: u32,
    ) -> Verdict {
        let [least, most] = vscale_range(modules.modules[0], roots[0]);
        let source = modules.modules[0];
        let mut insts = source.globals[roots[0]].function().into_iter().flat_map(Function::instructions);
        let is_sve = insts.any(|(_, inst)| source.callee_name(inst).starts_with("llvm.aarch64.sve."));
        let most = if is_sve { most.min(MAX_VSCALE_OF_SVE) } else { most };
        let (least, budget) = (least.max(1).checked_next_power_of_two().unwrap_or(1), self.options.solver_budget_ms);
        let all = std::iter::successors(Some(least), |it| it.checked_mul(2).filter(|&it| it <= most.min(MAX_VSCALE)));
        let (mut reached, mut last) = (Vec::new(), None);
        for vscale in all {
            match self.check_pair(modules, roots, Scope { vscale: Some(vscale), ..scope.clone() }, earlier_calls) {
                verdict if verdict.holds() => reached.push((vscale, verdict)),
                verdict => {
                    last = Some(verdict);
                    break;
                }
            }
            self.options.solver_budget_ms = budget.min(LATER_BUDGET_MS);
        }
        self.options.solver_budget_ms = budget;
        if let Some(verdict) = last.filter(|it| reached.is_empty() || !it.is_undecided()) {
            return verdict;
        }
        let bounds = || {
            reached
                .iter()
                .filter_map(|(_, it)| if let Verdict::Bounded { bound, .. } = it { Some(*bound) } else { None })
        };
        let iterations = bounds().filter_map(Bound::iterations).min();
        let needs_defined_inputs = bounds().any(|bound| matches!(bound, Bound::DefinedInputs { .. }));
        let bound = match (reached.last().map_or(least, |it| it.0), iterations) {
            (vscale, _) if vscale < most => Bound::Vscale { vscale, iterations, needs_defined_inputs },
            _ if needs_defined_inputs => Bound::DefinedInputs { iterations },
            (_, Some(count)) => Bound::Iterations(count),
            (_, None) => {
                let is_void = |(_, it): &(u32, Verdict)| matches!(it, Verdict::Correct { source_always_ub: true });
                return Verdict::Correct { source_always_ub: reached.iter().all(is_void) };
            }
        };
        bound.into()
    }
}
