//! The values that a loop brings to its head, and what is supposed of them. A supposition is made only if it holds on
//! entry, and each way back to the head must then prove it again.

use super::blocks::Body;
use super::local::{GLANCE, QUICK, THOROUGH, conjuncts};
use super::premises::origins_matter;
use super::{Pass, Remedy};
use crate::Side;
use crate::semantics::can_apply;
use crate::term::{FALSE, Graph, Input, Part, Signedness, Site, Symbol, TRUE, Term};
use crate::value::{Leaf, Scalar, Shape, Value, origin};
use crate::world::block;
use gepard_ir::{ApInt, BlockId, ConstKind, Flags, InstId, Op};

/// How many values of the target are tried as the counterpart of one of the source.
const MAX_PARTNERS: usize = 3;
const MAX_BOUNDS: usize = 4;
/// Invariants are looked for in this many rounds, the most useful first.
pub const TIERS: u8 = 2;

/// One lane of a phi.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lane {
    side: usize,
    phi: InstId,
    /// The phi's position in its block, and the lane's in the phi.
    position: (usize, usize),
    leaf: Leaf,
}

/// What holds of a value that is not poison. `entry` is its value on entry to the loop.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Invariant {
    NotPoison,
    NotZero,
    LowZeros(u32),
    Below {
        signed: bool,
        limit: ApInt,
    },
    NotNegative,
    /// Compared with the value on entry.
    Rises {
        signed: bool,
    },
    Falls {
        signed: bool,
    },
    SameObject,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Supposition {
    Follows {
        source: Lane,
        target: Lane,
        link: Link,
    },
    Constant(Lane),
    Holds(Lane, Invariant),
    NeverUndef(Lane),
    /// A pointer stays based on the parameters that it is based on at first.
    KeepsOrigin(Lane),
    /// A pointer does not point into this block, which no input can name.
    Avoids(Lane, u64),
    KeepsMemory(BlockId),
}

/// How the source's value comes from the target's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Link {
    /// Extended or truncated to its width, if it has another.
    Resized { signed: bool },
    /// By this instruction of the target, whose other operand is a constant.
    Through(InstId),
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
    /// Lanes that may hold anything but what their suppositions rule out, with the special blocks that they may be in.
    free: Vec<(Lane, Vec<u64>)>,
}

fn lanes(body: &Body, side: usize, head: BlockId) -> Vec<Lane> {
    let of_phi = |(index, phi): (usize, InstId)| {
        let leaves = Shape::new(body.module, body.function.insts[phi].ty).unwrap_or_default().leaves;
        leaves.into_iter().enumerate().map(move |(lane, leaf)| Lane { side, phi, position: (index, lane), leaf })
    };
    body.phis(head).enumerate().flat_map(of_phi).collect()
}

impl Lane {
    fn of(self, phis: [&[Value]; 2]) -> Scalar {
        phis[self.side][self.position.0][self.position.1]
    }

    fn site(self) -> Site {
        Site(self.side as u64).then(self.phi.as_u32().into()).then(self.position.1 as u64)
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
                .map(|bits| Invariant::Below { signed: false, limit: ApInt::one_bit(width, bits) }),
        );
        for signed in [false, true] {
            found.extend([Invariant::Rises { signed }, Invariant::Falls { signed }]);
            let limits = self.bounds(body).into_iter().flat_map(|bound| [bound.add(&ApInt::new(width, 1)), bound]);
            found.extend(limits.map(|limit| Invariant::Below { signed, limit }));
        }
        found
    }
}

impl Invariant {
    fn of(&self, g: &Graph, value: Scalar, entry: Scalar) -> Term {
        let less = |signed: bool, a: Term, b: Term| if signed { g.slt(a, b) } else { g.ult(a, b) };
        let holds = match *self {
            Self::NotPoison => return g.not(value.poison),
            Self::NotZero => g.not(g.is_zero(value.bits)),
            Self::NotNegative => g.not(g.sign(value.bits)),
            Self::LowZeros(bits) => g.is_zero(g.extract(value.bits, 0, bits)),
            Self::Below { signed, ref limit } => less(signed, value.bits, g.constant(limit.clone())),
            Self::Rises { signed } => g.not(less(signed, value.bits, entry.bits)),
            Self::Falls { signed } => g.not(less(signed, entry.bits, value.bits)),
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
        let [own, theirs] = [0, 1].map(|side| lanes(&self.bodies[side], side, blocks[side]));
        let mut free = Vec::new();
        for &lane in &theirs {
            if !self.suppose_constant(&mut head, lane, blocks) {
                self.set_free(&mut head, lane, facts);
                free.push(lane);
            }
        }
        let mut taken = Vec::new();
        for &lane in &own {
            if self.suppose_constant(&mut head, lane, blocks) {
                continue;
            }
            let Some((target, link, is_likely)) = self.partner(&head, lane, &free, &taken, facts) else {
                self.set_free(&mut head, lane, facts);
                continue;
            };
            taken.push(target);
            head.phis[0][lane.position.0][lane.position.1] =
                self.linked(target.of(slices(&head.phis)), lane.leaf, link);
            head.suppositions.push((Supposition::Follows { source: lane, target, link }, is_likely));
        }
        head
    }

    fn suppose_constant(&mut self, head: &mut Head, lane: Lane, blocks: [BlockId; 2]) -> bool {
        let supposition = Supposition::Constant(lane);
        let fits = !self.lessons.dropped.contains(&supposition)
            && lane.looks_constant(&self.bodies[lane.side], blocks[lane.side]);
        head.suppositions.extend(fits.then_some((supposition, false)));
        fits
    }

    pub(super) fn tracks_origins(&self) -> bool {
        origins_matter(self.bodies) || self.world.pair.spaces.are_several()
    }

    /// Gives the lane a value of its own.
    fn set_free(&mut self, head: &mut Head, lane: Lane, facts: &[Term]) {
        let (world, g, entry) = (self.world, self.g, lane.of(slices(&head.entry)));
        let site = lane.site();
        let part = |part: Part, width: u32| world.input(Input::Carried(site, part), width, &[]);
        let mut value = Scalar::number(part(Part::Bits, g.width(entry.bits)), part(Part::Poison, 1));
        let mut special = Vec::new();
        if entry.is_pointer() {
            special = self.steppers[lane.side].memory().special_blocks(entry.block);
            special.extend(self.lessons.dropped.iter().filter_map(|it| match *it {
                Supposition::Avoids(other, block) if other == lane => Some(block),
                _ => None,
            }));
            special.sort_unstable();
            let choose =
                |rest: Term, &it: &u64| g.ite(g.eq_int(part(Part::Local, block::BITS), it), world.block(it), rest);
            value.block = special.iter().fold(g.zext(part(Part::Block, block::INPUT_BITS), block::BITS), choose);
            let keeps = Some(Supposition::KeepsOrigin(lane))
                .filter(|it| self.tracks_origins() && !self.lessons.dropped.contains(it));
            value.origin = if keeps.is_some() { entry.origin } else { g.int(origin::BITS, origin::UNKNOWN) };
            head.suppositions.extend(keeps.map(|keeps| (keeps, false)));
        }
        // The source's undef may be any one value.
        let never_undef = Supposition::NeverUndef(lane);
        if lane.side == 1 && (world.holds_undef(&[entry]) || self.lessons.dropped.contains(&never_undef)) {
            let bits = world.undef(Side::Target, site, site, g.width(value.bits));
            let undef =
                Scalar { bits, block: if entry.is_pointer() { world.block(block::NONE) } else { FALSE }, ..value };
            value = Scalar::select(g, part(Part::Undef, 1), undef, value);
        } else {
            head.suppositions.extend((lane.side == 1).then_some((never_undef, false)));
            let tier = self
                .lessons
                .studied
                .get(&site)
                .copied()
                .or(lane.looks_unsigned(&self.bodies[lane.side]).then_some(1))
                .filter(|_| !world.holds_undef(&[entry]));
            for invariant in tier.map(|tier| lane.invariants(&self.bodies[lane.side], tier)).unwrap_or_default() {
                let (on_entry, here) = (invariant.of(g, entry, entry), invariant.of(g, value, entry));
                let supposition = Supposition::Holds(lane, invariant);
                if here != TRUE
                    && !self.lessons.dropped.contains(&supposition)
                    && self.prover.proves(on_entry, facts, GLANCE)
                {
                    head.facts.extend(conjuncts(g, here));
                    head.suppositions.push((supposition, false));
                }
            }
        }
        head.phis[lane.side][lane.position.0][lane.position.1] = value;
        head.free.push((lane, special));
    }

    /// The target's value as the source's lane would hold it.
    fn linked(&mut self, value: Scalar, to: Leaf, link: Link) -> Scalar {
        match (link, to) {
            (Link::Resized { signed }, Leaf::Int(width)) => {
                Scalar { bits: self.g.extend(Signedness::signed_if(signed), value.bits, width), ..value }
            }
            (Link::Resized { .. }, _) => value,
            (Link::Through(inst), _) => self.steppers[1].apply(inst, value),
        }
    }

    fn links(&self, source: Lane, target: Lane) -> Vec<Link> {
        let body = &self.bodies[1];
        let (Leaf::Int(own), Leaf::Int(theirs)) = (source.leaf, target.leaf) else {
            return (source.leaf == target.leaf).then_some(Link::Resized { signed: false }).into_iter().collect();
        };
        let users = body
            .plan
            .users(target.phi)
            .iter()
            .copied()
            .filter(|&user| own == theirs && can_apply(body.module, &body.function.insts[user]));
        let resized = [false, true].into_iter().filter(|&signed| own > theirs || !signed);
        resized.map(|signed| Link::Resized { signed }).chain(users.map(Link::Through)).collect()
    }

    /// The free lane of the target that refines this one of the source on entry, how, and whether anything but that
    /// speaks for it.
    fn partner(
        &mut self,
        head: &Head,
        lane: Lane,
        free: &[Lane],
        taken: &[Lane],
        facts: &[Term],
    ) -> Option<(Lane, Link, bool)> {
        let (g, entry, bodies) = (self.g, slices(&head.entry), self.bodies);
        let name = |side: usize, inst: InstId| bodies[side].function.insts[inst].name.as_deref();
        let mut candidates = Vec::new();
        for &target in free {
            for link in self.links(lane, target) {
                let (named, is_plain) = match link {
                    Link::Resized { .. } => (target.phi, lane.leaf == target.leaf),
                    Link::Through(inst) => (inst, false),
                };
                let is_namesake = name(0, lane.phi).is_some_and(|own| name(1, named) == Some(own))
                    && lane.position.1 == target.position.1;
                let value = self.linked(target.of(entry), lane.leaf, link);
                let looks_other = self.merger.signatures.of(g, value) != self.merger.signatures.of(g, lane.of(entry));
                let is_open = !self.lessons.dropped.contains(&Supposition::Follows { source: lane, target, link });
                candidates.extend(is_open.then_some((
                    (!is_namesake, looks_other, !is_plain, taken.contains(&target)),
                    target,
                    link,
                    value,
                )));
            }
        }
        candidates.sort_by_key(|candidate| candidate.0);
        let rivals = candidates.iter().filter(|it| !(it.0.1 || it.0.2 || it.0.3)).count();
        candidates.into_iter().take(MAX_PARTNERS).find_map(|((is_stranger, looks_other, ..), target, link, value)| {
            let widths = if is_stranger && looks_other { QUICK } else { THOROUGH };
            self.refines(lane.of(entry), value, facts, widths).then_some((target, link, !is_stranger || rivals == 1))
        })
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
                Supposition::Constant(lane) if lane.of(latest) == lane.of(entry) => TRUE,
                Supposition::Constant(lane) if world.holds_undef(&[lane.of(latest), lane.of(entry)]) => FALSE,
                Supposition::Constant(lane) => {
                    g.all(lane.of(latest).terms().into_iter().zip(lane.of(entry).terms()).map(|(a, b)| g.eq(a, b)))
                }
                Supposition::Holds(lane, _) | Supposition::NeverUndef(lane)
                    if world.holds_undef(&[lane.of(latest)]) =>
                {
                    FALSE
                }
                Supposition::KeepsOrigin(lane) => g.eq(lane.of(latest).origin, lane.of(entry).origin),
                Supposition::Holds(lane, ref invariant) => invariant.of(g, lane.of(latest), lane.of(entry)),
                _ => TRUE,
            };
            all.push((goal, Remedy::Drop { supposition, is_likely }));
        }
        for (lane, special) in head.free.iter().filter(|(lane, _)| lane.leaf.is_pointer()) {
            let reached = self.steppers[lane.side].memory().special_blocks(lane.of(latest).block);
            let drop =
                |block: u64| (FALSE, Remedy::Drop { supposition: Supposition::Avoids(*lane, block), is_likely: false });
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
