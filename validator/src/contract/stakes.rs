//! Which powers matter to a pair. An unknown callee is taken to use all that it has, which keeps terms small, but for
//! those at stake: whether it uses one of these is an input.

use super::{Contract, Powers, Stake};
use gepard_ir::{GlobalId, Module};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Stakes {
    /// Calls of one callee differ in them. It is UB for a callee to use one that its call lacks, so what the source
    /// states is assumed and what only the target states is owed.
    pub disputed: Stake,
    /// The function under test lacks them, on either side.
    pub by_root: Stake,
    /// A function that is followed lacks them.
    pub by_followed: Stake,
    /// Whether some contract treats `errno` unlike other memory.
    pub singles_out_errno: bool,
}

impl Contract {
    /// What the function promises that neither it nor its callees do.
    fn lacks(&self) -> Stake {
        let whole = Powers::AS_A_WHOLE - self.powers();
        let over_params = (0..self.params.len()).map(|index| Powers::OVER_POINTER - self.powers_over(index));
        Stake { whole, pointers: over_params.fold(whole & Powers::OBJECTS, Powers::union) }
    }

    fn differences(&self, other: &Self) -> Stake {
        let shared = 0..self.params.len().min(other.params.len());
        let pointers = shared.map(|index| self.powers_over(index) ^ other.powers_over(index)).collect();
        Stake { whole: self.powers() ^ other.powers(), pointers }
    }
}

impl Stakes {
    /// `run` lists the functions whose bodies may be run, and `roots` those that are called from outside.
    pub fn new(modules: [&Module; 2], roots: [&[GlobalId]; 2], run: [&[GlobalId]; 2], follows_calls: bool) -> Self {
        let mut stakes = Self::default();
        let mut by_callee = FxHashMap::<&str, [Vec<Contract>; 2]>::default();
        for (side, module) in modules.into_iter().enumerate() {
            for (id, function) in run[side].iter().filter_map(|&id| Some((id, module.globals[id].function()?))) {
                let own = Contract::new(None, Some(function), function.params.len());
                let stake = if roots[side].contains(&id) { &mut stakes.by_root } else { &mut stakes.by_followed };
                *stake = *stake | own.lacks();
                stakes.singles_out_errno |= own.effects.errno != own.effects.other;
                for (_, inst) in function.instructions() {
                    let callee = module.callee(inst).map(|id| &module.globals[id]);
                    let Some(call) = inst.op.call().filter(|_| callee.is_none_or(|it| !it.is_reserved())) else {
                        continue;
                    };
                    let contract = Contract::new(Some(call), callee.and_then(|it| it.function()), call.args.len());
                    stakes.singles_out_errno |= contract.effects.errno != contract.effects.other;
                    if follows_calls && callee.is_none_or(|it| it.is_defined()) {
                        stakes.by_followed = stakes.by_followed | contract.lacks();
                    }
                    let contracts = &mut by_callee.entry(module.callee_name(inst)).or_default()[side];
                    if !contracts.contains(&contract) {
                        contracts.push(contract);
                    }
                }
            }
        }
        for [old, new] in by_callee.values().filter(|[old, new]| old != new) {
            let pairs = old.iter().flat_map(|old| new.iter().map(|new| old.differences(new)));
            stakes.disputed = pairs.fold(stakes.disputed, |all, one| all | one);
        }
        stakes
    }
}
