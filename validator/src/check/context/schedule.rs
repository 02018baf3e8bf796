//! The orders in which the loader may run the hooks of the two modules.

use crate::check::lists::{Hook, Hooks};
use crate::check::modules::Modules;
use crate::{Reason, Verdict};
use gepard_ir::GlobalId;

/// How many orders of the source's hooks are tried.
const MAX_ORDERS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Call(GlobalId),
    /// The hooks of other modules run.
    Others,
}

/// What each side runs.
pub type Schedule = [Vec<Step>; 2];

pub struct Schedules {
    /// The target's hooks in one order, and the source's in each. The likeliest is first.
    orders: Vec<Schedule>,
    has_all_orders: bool,
    /// Likewise, with other modules' hooks between any two priorities. None unless the target has only one order.
    interleaved: Vec<Schedule>,
    /// If the target only lacks some hooks that the source may run first, those. The others have verdicts of their own.
    prefix: Option<Schedule>,
}

/// A step under twice its rank, so that there is room between two ranks.
type Ranked = (i64, Step);

/// Up to `limit` orders of the steps that keep their ranks sorted, the given one first.
fn orders(steps: &[Ranked], limit: usize) -> Vec<Vec<Step>> {
    let Some(&(lowest, _)) = steps.first() else { return vec![Vec::new()] };
    let mut found = Vec::new();
    for first in 0..steps.partition_point(|&(rank, _)| rank == lowest) {
        let rest = [&steps[..first], &steps[first + 1..]].concat();
        found.extend(orders(&rest, limit - found.len()).iter().map(|rest| [&[steps[first].1], &rest[..]].concat()));
        if found.len() == limit {
            break;
        }
    }
    found
}

fn changes_thread_local(modules: &Modules) -> bool {
    let source = modules.modules[0];
    source.order.iter().filter(|&&id| source.globals[id].thread_local.is_some()).any(|&id| {
        modules.find(1, &source.globals[id].name).is_some_and(|new| new.contents() != modules.named(0, id).contents())
    })
}

impl Schedules {
    /// `None` if it cannot be said which hooks run.
    pub fn new(modules: &Modules, hooks: Hooks) -> Option<Self> {
        let [mut old, new] = [0, 1].map(|side| hooks.active(modules, side));
        let namesakes =
            || old.iter().flat_map(|old| new.iter().filter(|new| new.name == old.name).map(move |new| (old, new)));
        let is_in = |hook: &Hook, list: &[Hook]| list.iter().any(|other| other.is_like(hook));
        let moved: Vec<_> = namesakes().filter(|(a, b)| !is_in(a, &new) && !is_in(b, &old)).collect();
        // A hook with data runs only if the linker keeps that, and any hook runs in one thread only.
        let is_optional = |hook: &Hook| hook.data.is_some() && !(is_in(hook, &old) && is_in(hook, &new));
        if old.iter().chain(&new).any(is_optional) || (hooks.differ(modules) && changes_thread_local(modules)) {
            return None;
        }
        // Another module's hook can tell on which side of it one runs.
        let moved: Vec<i64> = moved.iter().map(|(a, b)| a.rank.min(b.rank)).collect();
        let ranks = || old.iter().chain(&new).map(|hook| hook.rank);
        let is_same = !hooks.differ(modules);
        let every: Vec<i64> = ranks().filter(|&rank| !is_same && Some(rank) != ranks().max()).collect();
        // LLVM runs constructors of several priorities ahead, which is no fault. One with a new name may stand for any.
        let is_renamed = new.iter().any(|hook| old.iter().all(|it| it.name != hook.name));
        old.sort_by_key(|hook| (hook.rank, is_in(hook, &new)));
        let schedules = |others: &[i64]| {
            let ranked = |list: &[Hook]| {
                let mut steps: Vec<Ranked> =
                    list.iter().map(|hook| (2 * hook.rank, Step::Call(hook.function))).collect();
                steps.extend(others.iter().map(|rank| (2 * rank + 1, Step::Others)));
                steps.sort_by_key(|&(rank, _)| rank);
                steps.dedup_by(|a, b| a == b && a.1 == Step::Others);
                steps
            };
            let targets = orders(&ranked(&new), 2);
            let sources = orders(&ranked(&old), if is_same { 1 } else { MAX_ORDERS + 1 });
            let all: Vec<Schedule> = sources.into_iter().map(|source| [source, targets[0].clone()]).collect();
            (all, targets.len() == 1)
        };
        let (mut orders, _) = schedules(if is_renamed { &every } else { &moved });
        let (mut interleaved, is_target_fixed) = schedules(&every);
        let has_all_orders = orders.len() <= MAX_ORDERS;
        orders.truncate(MAX_ORDERS);
        interleaved.truncate(if is_target_fixed { MAX_ORDERS } else { 0 });
        let (lacked, shared) = old.split_at(old.len().saturating_sub(new.len()));
        let is_prefix = shared.len() == new.len() && shared.iter().zip(&new).all(|(old, new)| old.is_like(new));
        Some(Self {
            orders,
            has_all_orders,
            interleaved,
            prefix: is_prefix.then(|| [lacked.iter().map(|hook| Step::Call(hook.function)).collect(), Vec::new()]),
        })
    }

    /// Each of these is enough for a proof.
    pub fn sufficient(&self) -> impl Iterator<Item = &Schedule> {
        let whole = self.interleaved.iter().filter(|whole| Some(*whole) != self.prefix.as_ref());
        self.prefix.iter().chain(whole)
    }

    /// A refutation stands only if it is found in every order of the source.
    pub fn judge<'s>(&'s self, mut check: impl FnMut(&'s Schedule) -> Verdict) -> Verdict {
        let mut refuted = None;
        for schedule in &self.orders {
            match check(schedule) {
                verdict @ Verdict::Incorrect(_) => refuted = refuted.or(Some(verdict)),
                other => return other,
            }
        }
        refuted.filter(|_| self.has_all_orders).unwrap_or(Reason::ConstructorsDiffer.into())
    }
}
