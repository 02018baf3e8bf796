//! The values that a loop brings to its head, and what is supposed of them. A supposition is made only if it holds on
//! entry, and each way back to the head must then prove it again.

use super::blocks::Body;
use super::local::{GLANCE, QUICK, THOROUGH, conjuncts};
use super::premises::origins_matter;
use super::{Pass, Remedy};
use crate::Side;
use crate::semantics::can_apply;
use crate::semantics::less;
use crate::term::{FALSE, Graph, Input, Key, Part, Signedness, Site, Symbol, TRUE, Term};
use crate::value::{Leaf, Scalar, Shape, Value, origin};
use crate::world::block;
use gepard_ir::{ApInt, BlockId, ConstKind, Flags, InstId, Op};

/// How many values of the target are tried as the counterpart of one of the source.
const MAX_PARTNERS: usize = 3;
const MAX_BOUNDS: usize = 4;
/// Invariants are looked for in this many rounds, the most useful first.
pub const TIERS: u8 = 2;

/// One scalar of a phi.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Carried {
    side: usize,
    phi: InstId,
    /// The phi's position in its block, and the scalar's in the phi.
    position: usize,
    scalar: usize,
    leaf: Leaf,
}

/// What holds of a value that is not poison. `entry` is its value on entry to the loop.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Invariant {
    NotPoison,
    NotZero,
    LowZeros(u32),
    Below {
        signedness: Signedness,
        limit: ApInt,
    },
    NotNegative,
    /// Compared with the value on entry.
    Rises(Signedness),
    Falls(Signedness),
    SameObject,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Supposition {
    Follows {
        source: Carried,
        target: Carried,
        link: Link,
    },
    Constant(Carried),
    Holds(Carried, Invariant),
    NeverUndef(Carried),
    /// A pointer stays based on the parameters that it is based on at first.
    KeepsOrigin(Carried),
    /// A pointer does not point into this block, which no input can name.
    Avoids(Carried, u64),
    KeepsMemory(BlockId),
}

/// How the source's value comes from the target's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Link {
    /// Extended or truncated to its width, if it has another.
    Resized(Signedness),
    /// By this instruction of the target, whose other operand is a constant.
    Through(InstId),
}

/// What speaks against a scalar of the target as the counterpart of one of the source, the weightiest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Drawbacks {
    has_other_name: bool,
    /// It differs on the inputs that were tried.
    looks_other: bool,
    is_converted: bool,
    is_taken: bool,
}

impl Drawbacks {
    fn are_only_the_name(self) -> bool {
        !(self.looks_other || self.is_converted || self.is_taken)
    }
}

struct Candidate {
    drawbacks: Drawbacks,
    target: Carried,
    link: Link,
    /// On entry, as the source would hold it.
    value: Scalar,
}

struct Partner {
    target: Carried,
    link: Link,
    /// Whether anything speaks for it but that it refines on entry.
    is_likely: bool,
}

/// The state at the head of a loop.
#[derive(Default)]
pub struct Head {
    pub phis: [Vec<Value>; 2],
    entry: [Vec<Value>; 2],
    pub facts: Vec<Term>,
    pub memory: Option<u32>,
    /// With whether it is likely to be right even if it cannot be proved as it stands.
    suppositions: Vec<(Supposition, bool)>,
    /// Scalars that may hold anything but what their suppositions rule out, with the special blocks that they may be in.
    free: Vec<(Carried, Vec<u64>)>,
}

fn carried_by(body: &Body, side: usize, head: BlockId) -> Vec<Carried> {
    let of_phi = |(index, phi): (usize, InstId)| {
        let leaves = Shape::new(body.module, body.function.insts[phi].ty).unwrap_or_default().leaves;
        leaves.into_iter().enumerate().map(move |(scalar, leaf)| Carried { side, phi, position: index, scalar, leaf })
    };
    body.phis(head).enumerate().flat_map(of_phi).collect()
}

impl Carried {
    fn of(self, phis: [&[Value]; 2]) -> Scalar {
        phis[self.side][self.position][self.scalar]
    }

    fn site(self) -> Site {
        Site(self.side as u64).then(self.phi.as_u32().into()).then(self.scalar as u64)
    }

    /// Whether some use takes it to be unsigned, as a pass makes them where it knows that the value is not negative.
    fn looks_unsigned(self, body: &Body) -> bool {
        body.plan
            .users(self.phi)
            .iter()
            .any(|&user| body.function.insts[user].op.flags().intersects(Flags::NNEG | Flags::NUW | Flags::SAMESIGN))
    }

    /// Whether only phis pass one value round the loop.
    fn looks_constant(self, body: &Body, head: BlockId) -> bool {
        let (mut seen, mut pending, mut sources) = (vec![self.phi], vec![self.phi], Vec::new());
        while let Some(inst) = pending.pop().map(|id| &body.function.insts[id]) {
            for &operand in &inst.operands {
                match operand {
                    gepard_ir::Value::Inst(id) if seen.contains(&id) => {}
                    gepard_ir::Value::Inst(id) if body.cfg.dominates(head, body.block_of[&id]) => {
                        if !matches!(body.function.insts[id].op, Op::Phi { .. }) {
                            return false;
                        }
                        seen.push(id);
                        pending.push(id);
                    }
                    _ => sources.push(operand),
                }
            }
        }
        sources.iter().all(|source| *source == sources[0])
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

    fn invariants(self, body: &Body, tier: u8) -> Vec<Invariant> {
        let Leaf::Int(width @ 2..) = self.leaf else {
            return [Invariant::NotPoison]
                .into_iter()
                .chain(self.leaf.is_pointer().then_some(Invariant::SameObject))
                .collect();
        };
        let mut found = vec![Invariant::NotNegative];
        if tier == 1 {
            return found;
        }
        found.extend([Invariant::NotPoison, Invariant::NotZero]);
        found.extend((1..width.min(4)).map(Invariant::LowZeros));
        found.extend(
            [8, 16, 32]
                .into_iter()
                .filter(|&bits| bits < width)
                .map(|bits| Invariant::Below { signedness: Signedness::Unsigned, limit: ApInt::one_bit(width, bits) }),
        );
        for signedness in Signedness::BOTH {
            found.extend([Invariant::Rises(signedness), Invariant::Falls(signedness)]);
            let limits = self.bounds(body).into_iter().flat_map(|bound| [bound.add(&ApInt::new(width, 1)), bound]);
            found.extend(limits.map(|limit| Invariant::Below { signedness, limit }));
        }
        found
    }
}

impl Invariant {
    fn of(&self, g: &Graph, value: Scalar, entry: Scalar) -> Term {
        let holds = match *self {
            Self::NotPoison => return g.not(value.poison),
            Self::NotZero => g.not(g.is_zero(value.bits)),
            Self::NotNegative => g.not(g.sign(value.bits)),
            Self::LowZeros(bits) => g.is_zero(g.extract(value.bits, 0, bits)),
            Self::Below { signedness, ref limit } => less(g, signedness, value.bits, g.constant(limit.clone())),
            Self::Rises(signedness) => g.not(less(g, signedness, value.bits, entry.bits)),
            Self::Falls(signedness) => g.not(less(g, signedness, entry.bits, value.bits)),
            Self::SameObject => g.eq(value.block, entry.block),
        };
        g.or(value.poison, holds)
    }
}

fn slices(phis: &[Vec<Value>; 2]) -> [&[Value]; 2] {
    [&phis[0], &phis[1]]
}

impl Pass<'_, '_> {
    /// Decides what to suppose at a loop's head, given the values and the facts on entry.
    pub(super) fn suppose(&mut self, blocks: [BlockId; 2], entry: [Vec<Value>; 2], facts: &[Term]) -> Head {
        let mut head = Head { phis: entry.clone(), entry, ..Head::default() };
        let [own, theirs] = [0, 1].map(|side| carried_by(&self.bodies[side], side, blocks[side]));
        let mut free = Vec::new();
        for &carried in &theirs {
            if !self.suppose_constant(&mut head, carried, blocks) {
                self.set_free(&mut head, carried, facts);
                free.push(carried);
            }
        }
        let mut taken = Vec::new();
        for &carried in &own {
            if self.suppose_constant(&mut head, carried, blocks) {
                continue;
            }
            let Some(Partner { target, link, is_likely }) = self.partner(&head, carried, &free, &taken, facts) else {
                self.set_free(&mut head, carried, facts);
                continue;
            };
            taken.push(target);
            head.phis[0][carried.position][carried.scalar] =
                self.linked(target.of(slices(&head.phis)), carried.leaf, link);
            head.suppositions.push((Supposition::Follows { source: carried, target, link }, is_likely));
        }
        head
    }

    fn suppose_constant(&mut self, head: &mut Head, carried: Carried, blocks: [BlockId; 2]) -> bool {
        let supposition = Supposition::Constant(carried);
        let fits = !self.lessons.dropped.contains(&supposition)
            && carried.looks_constant(&self.bodies[carried.side], blocks[carried.side]);
        head.suppositions.extend(fits.then_some((supposition, false)));
        fits
    }

    pub(super) fn tracks_origins(&self) -> bool {
        origins_matter(self.bodies) || self.world.pair.spaces.are_several()
    }

    /// Gives the scalar a value of its own.
    fn set_free(&mut self, head: &mut Head, carried: Carried, facts: &[Term]) {
        let (world, g, entry) = (self.world, self.g, carried.of(slices(&head.entry)));
        let site = carried.site();
        let part = |part: Part, width: u32| world.input(Input::Carried(site, part), width, &[]);
        let mut value = Scalar::number(part(Part::Bits, g.width(entry.bits)), part(Part::Poison, 1));
        let mut special = Vec::new();
        if entry.is_pointer() {
            special = self.steppers[carried.side].memory().special_blocks(entry.block);
            special.extend(self.lessons.dropped.iter().filter_map(|it| match *it {
                Supposition::Avoids(other, block) if other == carried => Some(block),
                _ => None,
            }));
            special.sort_unstable();
            let choose =
                |rest: Term, &it: &u64| g.ite(g.eq_int(part(Part::Local, block::BITS), it), world.block(it), rest);
            value.block = special.iter().fold(g.zext(part(Part::Block, world.pair.block_bits), block::BITS), choose);
            let keeps = Some(Supposition::KeepsOrigin(carried))
                .filter(|it| self.tracks_origins() && !self.lessons.dropped.contains(it));
            value.origin = if keeps.is_some() { entry.origin } else { g.int(origin::BITS, origin::UNKNOWN) };
            head.suppositions.extend(keeps.map(|keeps| (keeps, false)));
        }
        // The source's undef may be any one value.
        let never_undef = Supposition::NeverUndef(carried);
        if carried.side == 1 && (world.holds_undef(&[entry]) || self.lessons.dropped.contains(&never_undef)) {
            let bits = world.undef(Side::Target, site, Key(site.0), g.width(value.bits));
            let undef =
                Scalar { bits, block: if entry.is_pointer() { world.block(block::NONE) } else { FALSE }, ..value };
            value = Scalar::select(g, part(Part::Undef, 1), undef, value);
        } else {
            head.suppositions.extend((carried.side == 1).then_some((never_undef, false)));
            let tier = self
                .lessons
                .studied
                .get(&site)
                .copied()
                .or(carried.looks_unsigned(&self.bodies[carried.side]).then_some(1))
                .filter(|_| !world.holds_undef(&[entry]));
            for invariant in tier.map(|tier| carried.invariants(&self.bodies[carried.side], tier)).unwrap_or_default() {
                let (on_entry, here) = (invariant.of(g, entry, entry), invariant.of(g, value, entry));
                let supposition = Supposition::Holds(carried, invariant);
                if here != TRUE
                    && !self.lessons.dropped.contains(&supposition)
                    && self.prover.proves(on_entry, facts, GLANCE)
                {
                    head.facts.extend(conjuncts(g, here));
                    head.suppositions.push((supposition, false));
                }
            }
        }
        head.phis[carried.side][carried.position][carried.scalar] = value;
        head.free.push((carried, special));
    }

    /// The target's value as the source's scalar would hold it.
    fn linked(&mut self, value: Scalar, to: Leaf, link: Link) -> Scalar {
        match (link, to) {
            (Link::Resized(signedness), Leaf::Int(width)) => {
                Scalar { bits: self.g.extend(signedness, value.bits, width), ..value }
            }
            (Link::Resized(_), _) => value,
            (Link::Through(inst), _) => self.steppers[1].apply(inst, value),
        }
    }

    fn links(&self, source: Carried, target: Carried) -> Vec<Link> {
        let body = &self.bodies[1];
        let (Leaf::Int(own), Leaf::Int(theirs)) = (source.leaf, target.leaf) else {
            return (source.leaf == target.leaf).then_some(Link::Resized(Signedness::Unsigned)).into_iter().collect();
        };
        let users = body
            .plan
            .users(target.phi)
            .iter()
            .copied()
            .filter(|&user| own == theirs && can_apply(body.module, &body.function.insts[user]));
        let resized = Signedness::BOTH.into_iter().filter(|it| own > theirs || !it.is_signed());
        resized.map(Link::Resized).chain(users.map(Link::Through)).collect()
    }

    /// The free scalar of the target that refines this one of the source on entry.
    fn partner(
        &mut self,
        head: &Head,
        carried: Carried,
        free: &[Carried],
        taken: &[Carried],
        facts: &[Term],
    ) -> Option<Partner> {
        let mut candidates = Vec::new();
        for &target in free {
            for link in self.links(carried, target) {
                if !self.lessons.dropped.contains(&Supposition::Follows { source: carried, target, link }) {
                    candidates.push(self.candidate(head, carried, target, link, taken));
                }
            }
        }
        candidates.sort_by_key(|candidate| candidate.drawbacks);
        let is_only_fit = candidates.iter().filter(|candidate| candidate.drawbacks.are_only_the_name()).count() == 1;
        let on_entry = carried.of(slices(&head.entry));
        candidates.into_iter().take(MAX_PARTNERS).find_map(|Candidate { drawbacks, target, link, value }| {
            let widths = if drawbacks.has_other_name && drawbacks.looks_other { QUICK } else { THOROUGH };
            let is_likely = !drawbacks.has_other_name || is_only_fit;
            self.refines(on_entry, value, facts, widths).then_some(Partner { target, link, is_likely })
        })
    }

    fn candidate(&mut self, head: &Head, source: Carried, target: Carried, link: Link, taken: &[Carried]) -> Candidate {
        let (g, entry, bodies) = (self.g, slices(&head.entry), self.bodies);
        let name = |side: usize, inst: InstId| bodies[side].function.insts[inst].name.as_deref();
        let (named, is_converted) = match link {
            Link::Resized(_) => (target.phi, source.leaf != target.leaf),
            Link::Through(inst) => (inst, true),
        };
        // The phis of a slot `x` are called `x.0`, `x.1` and so on.
        let is_after =
            |(own, other): (&str, &str)| own == other || other.rsplit_once('.').is_some_and(|it| it.0 == own);
        let is_namesake =
            name(0, source.phi).zip(name(1, named)).is_some_and(is_after) && source.scalar == target.scalar;
        let value = self.linked(target.of(entry), source.leaf, link);
        let looks_other = self.merger.signatures.of(g, value) != self.merger.signatures.of(g, source.of(entry));
        let drawbacks =
            Drawbacks { has_other_name: !is_namesake, looks_other, is_converted, is_taken: taken.contains(&target) };
        Candidate { drawbacks, target, link, value }
    }

    /// What a way back to the head owes, each with what to do if it cannot be proved. `latest` are the values that it
    /// brings.
    pub(super) fn owed(&mut self, head: &Head, latest: [&[Value]; 2]) -> Vec<(Term, Remedy)> {
        let (g, world, entry, mut all) = (self.g, self.world, slices(&head.entry), Vec::new());
        for (supposition, is_likely) in head.suppositions.iter().cloned() {
            let goal = match supposition {
                Supposition::Follows { source, target, link } => {
                    let (new, site) = (self.linked(target.of(latest), source.leaf, link), source.site().named("back"));
                    self.refinement(source.of(latest), new, site)
                }
                Supposition::Constant(carried) if carried.of(latest) == carried.of(entry) => TRUE,
                Supposition::Constant(carried) if world.holds_undef(&[carried.of(latest), carried.of(entry)]) => FALSE,
                Supposition::Constant(carried) => g.all(
                    carried.of(latest).terms().into_iter().zip(carried.of(entry).terms()).map(|(a, b)| g.eq(a, b)),
                ),
                Supposition::Holds(carried, _) | Supposition::NeverUndef(carried)
                    if world.holds_undef(&[carried.of(latest)]) =>
                {
                    FALSE
                }
                Supposition::KeepsOrigin(carried) => g.eq(carried.of(latest).origin, carried.of(entry).origin),
                Supposition::Holds(carried, ref invariant) => invariant.of(g, carried.of(latest), carried.of(entry)),
                _ => TRUE,
            };
            all.push((goal, Remedy::Drop { supposition, is_likely }));
        }
        for (carried, special) in head.free.iter().filter(|(carried, _)| carried.leaf.is_pointer()) {
            let reached = self.steppers[carried.side].memory().special_blocks(carried.of(latest).block);
            let drop = |block: u64| {
                (FALSE, Remedy::Drop { supposition: Supposition::Avoids(*carried, block), is_likely: false })
            };
            all.extend(reached.into_iter().filter(|block| !special.contains(block)).map(drop));
        }
        all
    }

    /// The source's copy of a value that both sides share, with undef of its own.
    pub(super) fn for_source(&self, value: &[Scalar]) -> Value {
        let (world, g) = (self.world, self.g);
        let mut terms: Vec<Term> = value.iter().flat_map(|scalar| scalar.terms()).collect();
        g.substitute(&mut terms, crate::term::Mentions::UNDEF, |_, symbol, width| match symbol {
            Symbol::Undef(Side::Target, site) => {
                Some(world.undef(Side::Source, site.named("source"), world.trail(site).root, width))
            }
            _ => None,
        });
        terms.chunks(4).map(Scalar::from_terms).collect()
    }
}
