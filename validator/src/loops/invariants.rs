//! What may hold of a value at the start of every trip.

use super::Pass;
use super::alignment::Cut;
use super::blocks::Body;
use super::carried::{COUNT_BITS, Carried, Head, Supposition};
use super::local::{GLANCE, THOROUGH, conjuncts};
use crate::semantics::less;
use crate::term::{FALSE, Graph, Input, Kind, Signedness, Site, TRUE, Term};
use crate::value::{Leaf, Scalar};
use gepard_ir::{ApInt, ConstKind, Flags, InstId, IntPredicate, Op};

const MAX_BOUNDS: usize = 4;
/// Invariants are looked for in this many rounds, the most useful first.
pub const TIERS: u8 = 2;

/// What holds of a value that is not poison.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Invariant {
    NotPoison,
    NotZero,
    LowZeros(u32),
    NotNegative,
    /// It lies on one side of a limit that the loop does not change, and at least `margin` from it.
    Bounded {
        signedness: Signedness,
        limit: Term,
        is_upper: bool,
        margin: u64,
    },
    /// As on entry to the loop.
    SameObject,
}

impl Invariant {
    pub fn of(&self, g: &Graph, value: Scalar, entry: Scalar) -> Term {
        let holds = match *self {
            Self::NotPoison => return g.not(value.poison),
            Self::NotZero => g.not(g.is_zero(value.bits)),
            Self::NotNegative => g.not(g.sign(value.bits)),
            Self::LowZeros(bits) => g.is_zero(g.extract(value.bits, 0, bits)),
            Self::Bounded { signedness, limit, is_upper, margin } => {
                let [low, high] = if is_upper { [value.bits, limit] } else { [limit, value.bits] };
                match margin {
                    0 => g.not(less(g, signedness, high, low)),
                    1 => less(g, signedness, low, high),
                    _ => g.and(less(g, signedness, low, high), g.ule(g.int(g.width(low), margin), g.sub(high, low))),
                }
            }
            Self::SameObject => g.eq(value.block, entry.block),
        };
        g.or(value.poison, holds)
    }
}

/// Whether the loops at a cut point have other counters or other tests, which then need bounds to be related.
pub fn counts_otherwise(bodies: &[Body; 2], cut: Cut) -> bool {
    let heads = bodies[0].innermost_head(cut.blocks[0]).filter(|_| bodies[1].is_head(cut.blocks[1]));
    let Some(heads) = heads.map(|old| [old, cut.blocks[1]]) else { return false };
    let [old, new] = [0, 1].map(|side| {
        let mut counters: Vec<_> = bodies[side].counters(heads[side]).iter().map(|it| (it.step, it.width)).collect();
        counters.sort_unstable();
        counters.dedup();
        (counters, bodies[side].tests(heads[side]).into_iter().map(|it| it.predicate).collect::<Vec<_>>())
    });
    cut.trips > 1 || cut.peeled > 0 || (old != new && !new.0.is_empty())
}

impl Carried {
    /// Whether some use takes it to be unsigned, as a pass makes them where it knows that the value is not negative.
    fn looks_unsigned(self, body: &Body) -> bool {
        body.plan
            .users(self.phi)
            .iter()
            .any(|&user| body.function.insts[user].op.flags().intersects(Flags::NNEG | Flags::NUW | Flags::SAMESIGN))
    }

    /// The constants that the value, or one computed from it, is compared with or masked by.
    fn bounds(self, body: &Body) -> Vec<ApInt> {
        let near = body
            .plan
            .users(self.phi)
            .iter()
            .flat_map(|&user| [user].into_iter().chain(body.plan.users(user).iter().copied()));
        let bound = |id: InstId| match (&body.function.insts[id].op, body.function.insts[id].operands.get(1)) {
            (Op::ICmp(..) | Op::Binary(gepard_ir::BinaryOp::And, _), Some(gepard_ir::Value::Const(id))) => {
                match &body.module.consts[*id].kind {
                    ConstKind::Int(value) if self.leaf == Leaf::Int(value.width()) => Some(value.clone()),
                    _ => None,
                }
            }
            _ => None,
        };
        near.filter_map(bound).take(MAX_BOUNDS).collect()
    }

    /// Each list has the strongest first, and only one of it is supposed.
    fn invariants(self, g: &Graph, body: &Body, entry: Scalar, tier: u8, is_counter: bool) -> Vec<Vec<Invariant>> {
        let Leaf::Int(width @ 2..) = self.leaf else {
            let object = self.leaf.is_pointer().then(|| vec![Invariant::SameObject]);
            return [vec![Invariant::NotPoison]].into_iter().chain(object).collect();
        };
        let mut found = vec![vec![Invariant::NotNegative]];
        if tier == 1 {
            return found;
        }
        found.extend([vec![Invariant::NotPoison], vec![Invariant::NotZero]]);
        found.push((1..width.min(4)).rev().filter(|_| !is_counter).map(Invariant::LowZeros).collect());
        let bounded = |signedness, limit, is_upper, margin| Invariant::Bounded { signedness, limit, is_upper, margin };
        let narrower = [8, 16, 32].into_iter().filter(|&bits| bits < width);
        found.push(narrower.map(|bits| bounded(Signedness::Unsigned, g.int(width, 1 << bits), true, 1)).collect());
        for signedness in Signedness::BOTH {
            found.extend(
                [true, false]
                    .map(|is_upper| vec![bounded(signedness, entry.bits, is_upper, 0)])
                    .into_iter()
                    .filter(|_| !is_counter),
            );
            let below =
                |limit: ApInt| [1, 0].map(|margin| bounded(signedness, g.constant(limit.clone()), true, margin));
            found.extend(self.bounds(body).into_iter().map(|limit| below(limit).into()));
        }
        found
    }
}

impl Pass<'_, '_> {
    /// The number of the trip that starts. It is at most that of the one in which a counter meets its limit, if one does.
    pub(super) fn count_trips(&mut self, head: &mut Head, carried: &[Carried], facts: &[Term]) -> Term {
        let (g, body, loop_head) = (self.g, &self.bodies[1], head.heads[1]);
        let variable = |name: &str, width: u32| {
            self.world.input(Input::Trips(Site(loop_head.as_u32().into()).named(name)), width, &[])
        };
        let is_wanted = !self.lessons.dropped.contains(&Supposition::Ends(loop_head));
        for test in body.tests(loop_head).into_iter().filter(|it| is_wanted && it.predicate == IntPredicate::Ne) {
            let tested = carried
                .iter()
                .find_map(|&it| Some((it, self.step_of(head, it)?, body.lead(loop_head, it.phi, test.tested)?.0)));
            let Some(((counter, step, lead), limit)) = tested.zip(self.steppers[1].operand(test.limit)) else {
                continue;
            };
            let (first, width) = (head.entry_of(counter), g.width(limit.bits));
            let ahead = g.sub(limit.bits, g.add(first.bits, g.constant(ApInt::from_i128(width, lead.into()))));
            let (distance, stride) = (if step < 0 { g.neg(ahead) } else { ahead }, g.int(width, step.unsigned_abs()));
            let zeros = step.trailing_zeros();
            if zeros >= width || !self.prover.proves(g.is_zero(g.divide(Kind::URem, distance, stride)), facts, THOROUGH)
            {
                continue;
            }
            let known = Some(g.divide(Kind::UDiv, distance, stride)).filter(|&it| g.is_const(it));
            let last = known.unwrap_or_else(|| g.zext(variable("last", width - zeros), width));
            let trips = g.zext(variable("trip", g.active_bits(last).max(1)), COUNT_BITS);
            head.facts.extend(conjuncts(
                g,
                g.and(g.eq(distance, g.mul(last, stride)), g.ule(trips, g.zext(last, COUNT_BITS))),
            ));
            head.goes_on = Some(g.ult(trips, g.zext(last, COUNT_BITS)));
            head.suppositions.push((Supposition::Ends(loop_head), false));
            return trips;
        }
        variable("trip", COUNT_BITS)
    }

    /// A counter moves away from its start, and towards what either side's tests compare with.
    fn bounds_of_counter(&mut self, head: &Head, entry: Scalar, step: i64) -> Vec<Vec<Invariant>> {
        let (g, width, mut found) = (self.g, self.g.width(entry.bits), Vec::new());
        let tests = (0..2)
            .rev()
            .flat_map(|side| self.bodies[side].tests(head.heads[side]).into_iter().map(move |it| (side, it.limit)));
        let limits: Vec<Scalar> =
            tests.collect::<Vec<_>>().into_iter().filter_map(|(side, it)| self.steppers[side].operand(it)).collect();
        for signedness in Signedness::BOTH {
            let bounded = |limit, is_upper, margin| Invariant::Bounded { signedness, limit, is_upper, margin };
            found.push(vec![bounded(entry.bits, step < 0, 0)]);
            for limit in limits.iter().filter(|it| !it.is_pointer() && g.width(it.bits) <= width).take(MAX_BOUNDS) {
                let mut margins = vec![step.unsigned_abs(), 1, 0];
                margins.dedup();
                let limit = g.extend(signedness, limit.bits, width);
                found.push(margins.into_iter().map(|margin| bounded(limit, step > 0, margin)).collect());
            }
        }
        found.extend([vec![Invariant::NotNegative], vec![Invariant::NotPoison]]);
        found
    }

    /// Supposes those that hold on entry and have not failed before.
    pub(super) fn suppose_invariants(&mut self, head: &mut Head, carried: Carried, value: Scalar, facts: &[Term]) {
        let (g, body, entry) = (self.g, &self.bodies[carried.side], head.entry_of(carried));
        let tier = self.lessons.studied.get(&carried.site()).copied().or(carried.looks_unsigned(body).then_some(1));
        let is_counter = carried.side == 1 && head.counter(carried).is_some();
        let mut families = tier.map(|tier| carried.invariants(g, body, entry, tier, is_counter)).unwrap_or_default();
        if let Some(counter) = head.counter(carried).filter(|it| carried.side == 1 && it.width.is_some_and(|it| it > 1))
        {
            let (step, zeros) = (counter.step, counter.step.trailing_zeros().min(g.width(entry.bits) - 1));
            families.push((1..=zeros).rev().filter(|_| tier.is_some()).map(Invariant::LowZeros).collect());
            if (head.counts_otherwise && head.goes_on.is_none()) || tier == Some(TIERS) {
                families.extend(self.bounds_of_counter(head, entry, step));
            }
        }
        let mut tried = Vec::new();
        for family in families.into_iter().filter(|_| !self.world.holds_undef(&[entry])) {
            for invariant in family {
                let (on_entry, here) = (invariant.of(g, entry, entry), invariant.of(g, value, entry));
                let supposition = Supposition::Holds(carried, invariant);
                if here == TRUE || tried.contains(&here) {
                    break;
                }
                if !self.lessons.dropped.contains(&supposition)
                    && on_entry != FALSE
                    && self.prover.proves(on_entry, facts, GLANCE)
                {
                    tried.push(here);
                    head.facts.extend(conjuncts(g, here));
                    head.suppositions.push((supposition, false));
                    break;
                }
            }
        }
    }
}
