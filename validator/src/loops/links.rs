//! How a value that the source carries round a loop comes from those of the target.

use super::Pass;
use super::carried::{Carried, Head, Supposition, slices};
use super::local::{QUICK, THOROUGH};
use super::reductions::Operator;
use crate::semantics::can_apply;
use crate::term::{Graph, Signedness, Term};
use crate::value::{Leaf, Scalar, Value};
use gepard_ir::{ApInt, Flags, InstId};
use std::rc::Rc;

/// How many values of the target are tried as the counterpart of one of the source.
const MAX_PARTNERS: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Link {
    /// Extended or truncated to its width, if it has another.
    Resized(Signedness),
    /// Truncated, and poison if that changes it as a number of these kinds. So the source has overflowed by then.
    Narrowed(&'static [Signedness]),
    /// By this instruction of the target, whose other operand is a constant.
    Through(InstId),
    /// Multiplied, and added to a base.
    Scaled { base: Scalar, factor: i64 },
    /// Combined with the others of these, of which it is the first.
    Reduced(Operator, Rc<[Carried]>),
}

/// What speaks against a scalar of the target as the counterpart of one of the source, the weightiest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Drawbacks {
    has_other_name: bool,
    /// Only one of the two is a counter.
    moves_otherwise: bool,
    /// It differs on the inputs that were tried.
    looks_other: bool,
    is_converted: bool,
    is_taken: bool,
}

impl Drawbacks {
    fn are_only_the_name(self) -> bool {
        !(self.moves_otherwise || self.looks_other || self.is_converted || self.is_taken)
    }
}

struct Candidate {
    drawbacks: Drawbacks,
    target: Carried,
    link: Link,
    /// On entry, as the source would hold it.
    value: Scalar,
}

pub struct Partner {
    pub target: Carried,
    pub link: Link,
    /// Whether anything speaks for it but that it refines on entry.
    pub is_likely: bool,
}

/// `base` and so many times `count`, which is no narrower.
pub fn stepped(g: &Graph, base: Scalar, factor: i64, count: Term) -> Scalar {
    let width = g.width(base.bits);
    let distance = g.mul(g.zext(count, width), g.constant(ApInt::from_i128(width, factor.into())));
    Scalar { bits: g.add(base.bits, distance), ..base }
}

impl Pass<'_, '_> {
    /// The target's value among these as the source's scalar would hold it.
    pub(super) fn linked(&mut self, phis: [&[Value]; 2], target: Carried, to: Leaf, link: &Link) -> Scalar {
        let (g, value) = (self.g, target.of(phis));
        match (link, to) {
            (&Link::Resized(signedness), Leaf::Int(width)) => {
                Scalar { bits: g.extend(signedness, value.bits, width), ..value }
            }
            (Link::Resized(_), _) => value,
            (Link::Narrowed(kinds), _) => {
                let bits = g.zext(value.bits, to.bits(0));
                let changes = kinds.iter().map(|&it| g.ne(g.extend(it, bits, g.width(value.bits)), value.bits));
                Scalar { bits, ..value }.or_poison(g, g.any(changes))
            }
            (&Link::Through(inst), _) => self.steppers[1].apply(inst, value),
            (&Link::Scaled { base, factor }, _) => stepped(g, base, factor, value.bits),
            (Link::Reduced(operator, members), _) => {
                let parts = || members.iter().map(|member| member.of(phis));
                Scalar::number(
                    operator.combine(g, to.bits(0), parts().map(|it| it.bits)),
                    g.any(parts().map(|it| it.poison)),
                )
            }
        }
    }

    /// Those by which the two would be one value.
    fn links(&self, head: &Head, source: Carried, target: Carried) -> Vec<Link> {
        let body = &self.bodies[1];
        let (Leaf::Int(own), Leaf::Int(theirs)) = (source.leaf, target.leaf) else {
            return (source.leaf == target.leaf).then_some(Link::Resized(Signedness::Unsigned)).into_iter().collect();
        };
        let mut links = Vec::new();
        if let Some(counter) = head.counter(source).filter(|_| own < theirs) {
            let is_signed = counter.flags.contains(Flags::NSW);
            let kinds: [(bool, &[Signedness]); 3] = [
                (is_signed && counter.step > 0, &Signedness::BOTH),
                (is_signed, &[Signedness::Signed]),
                (counter.flags.contains(Flags::NUW), &[Signedness::Unsigned]),
            ];
            links.extend(kinds.into_iter().filter(|it| it.0).map(|it| Link::Narrowed(it.1)));
        }
        links.extend(Signedness::BOTH.into_iter().filter(|it| own > theirs || !it.is_signed()).map(Link::Resized));
        let users = body.plan.users(target.phi).iter().copied();
        links.extend(
            users
                .filter(|&user| own == theirs && can_apply(body.module, &body.function.insts[user]))
                .map(Link::Through),
        );
        links
    }

    /// From a counter whose step divides the source's. A loop that goes on where another stopped counts from the first start.
    fn scalings(&mut self, head: &Head, source: Carried, free: &[Carried]) -> [Vec<(Carried, Link)>; 2] {
        let (g, entry, mut found) = (self.g, head.entry_of(source), [Vec::new(), Vec::new()]);
        let Some((step, start)) = self.step_of(head, source).zip(head.counter(source).map(|it| it.start)) else {
            return found;
        };
        let start = start.and_then(|it| self.steppers[0].operand(it));
        for &target in free {
            let is_wide = head.counter(target).and_then(|it| it.width).is_some_and(|it| it >= g.width(entry.bits));
            if let Some(factor) = self.step_of(head, target).filter(|it| is_wide && step % it == 0).map(|it| step / it)
            {
                let theirs = head.entry_of(target);
                let own = (!self.world.holds_undef(&[theirs])).then(|| stepped(g, entry, -factor, theirs.bits));
                for (links, base) in found.iter_mut().zip([start, own]) {
                    links.extend(base.map(|base| (target, Link::Scaled { base, factor })));
                }
            }
        }
        found
    }

    fn reductions(&mut self, head: &Head, source: Carried, free: &[Carried]) -> Vec<(Carried, Link)> {
        let reduction = |target: &Carried| {
            self.bodies[1].reduction(head.heads[1], target.phi).filter(|_| target.leaf == source.leaf)
        };
        let mut groups: Vec<((InstId, Operator), Vec<Carried>)> = Vec::new();
        for (&target, own) in free.iter().filter_map(|it| Some((it, reduction(it)?))) {
            match groups.iter_mut().find(|group| group.0 == own) {
                Some(group) => group.1.push(target),
                None => groups.push((own, vec![target])),
            }
        }
        let known = &mut self.merger.operators;
        groups.iter().for_each(|((_, operator), _)| known.extend(Some(*operator).filter(|it| !known.contains(it))));
        groups
            .into_iter()
            .map(|((_, operator), members)| (members[0], Link::Reduced(operator, members.into())))
            .collect()
    }

    /// The free scalar of the target that refines this one of the source on entry.
    pub(super) fn partner(
        &mut self,
        head: &Head,
        source: Carried,
        free: &[Carried],
        taken: &[Carried],
        facts: &[Term],
    ) -> Option<Partner> {
        let (step, is_wide) = (self.step_of(head, source), head.cut.trips > 1);
        let mut alike = Vec::new();
        for &target in free {
            // Of the lanes that stand for several trips, the last is what the next trip starts from.
            let is_last = free.iter().all(|it| it.phi != target.phi || it.scalar <= target.scalar);
            let fits = match (step, self.step_of(head, target)) {
                (own, theirs) if is_wide => own.is_none() && theirs.is_none() && is_last,
                (Some(own), Some(theirs)) => own == theirs,
                _ => true,
            };
            let links = self.links(head, source, target).into_iter();
            alike.extend(
                links.filter(|link| fits || (!is_wide && matches!(link, Link::Through(_)))).map(|link| (target, link)),
            );
        }
        let reduced = if is_wide && step.is_none() { self.reductions(head, source, free) } else { Vec::new() };
        let [from_start, from_entry] = self.scalings(head, source, free);
        [reduced, alike, from_start, from_entry]
            .into_iter()
            .find_map(|links| self.likeliest(head, source, links, taken, facts))
    }

    fn likeliest(
        &mut self,
        head: &Head,
        source: Carried,
        links: Vec<(Carried, Link)>,
        taken: &[Carried],
        facts: &[Term],
    ) -> Option<Partner> {
        let mut candidates = Vec::new();
        for (target, link) in links {
            if !self.lessons.dropped.contains(&Supposition::Follows { source, target, link: link.clone() }) {
                candidates.push(self.candidate(head, source, target, link, taken));
            }
        }
        candidates.sort_by_key(|candidate| candidate.drawbacks);
        let is_only_fit = candidates.iter().filter(|candidate| candidate.drawbacks.are_only_the_name()).count() == 1;
        candidates.into_iter().take(MAX_PARTNERS).find_map(|Candidate { drawbacks, target, link, value }| {
            let is_hopeless = drawbacks.has_other_name && drawbacks.looks_other && self.alignment.passable.is_empty();
            let is_likely = !drawbacks.has_other_name || is_only_fit;
            let widths = if is_hopeless { QUICK } else { THOROUGH };
            self.refines(head.entry_of(source), value, facts, widths).then_some(Partner { target, link, is_likely })
        })
    }

    fn candidate(&mut self, head: &Head, source: Carried, target: Carried, link: Link, taken: &[Carried]) -> Candidate {
        let (g, entry, bodies) = (self.g, slices(&head.entry), self.bodies);
        let name = |side: usize, inst: InstId| bodies[side].function.insts[inst].name.as_deref();
        let (named, is_converted) = match link {
            Link::Resized(_) | Link::Narrowed(_) => (target.phi, source.leaf != target.leaf),
            Link::Scaled { .. } | Link::Reduced(..) => (target.phi, false),
            Link::Through(inst) => (inst, true),
        };
        // The phis of a slot `x` are called `x.0`, `x.1` and so on.
        let is_after =
            |(own, other): (&str, &str)| own == other || other.rsplit_once('.').is_some_and(|it| it.0 == own);
        let is_namesake =
            name(0, source.phi).zip(name(1, named)).is_some_and(is_after) && source.scalar == target.scalar;
        let value = self.linked(entry, target, source.leaf, &link);
        let looks_other = self.merger.signatures.of(g, value) != self.merger.signatures.of(g, source.of(entry));
        let moves_otherwise = head.counter(source).is_some() != head.counter(target).is_some();
        let drawbacks = Drawbacks {
            has_other_name: !is_namesake,
            moves_otherwise,
            looks_other,
            is_converted,
            is_taken: taken.contains(&target),
        };
        Candidate { drawbacks, target, link, value }
    }
}
