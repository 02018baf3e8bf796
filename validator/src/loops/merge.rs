//! Spelling the source's values as the target's wherever they are proved equal, so that what is computed from them is
//! again one term on both sides. A function then costs about as much as the parts that changed.

use super::local::{GLANCE, Prover, QUICK, THOROUGH};
use super::reductions::Operator;
use crate::semantics::Role;
use crate::semantics::memory::Location;
use crate::term::{FALSE, Facts, Graph, Key, Mentions, Symbol, TRUE, Term, fold};
use crate::value::Scalar;
use gepard_ir::ApInt;
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::{Hash, Hasher};

/// How many low bits the variables have in each trial. Few make comparisons come out both ways; none has so many that
/// the flags on which a fold relies are broken.
const TRIAL_BITS: [u32; 10] = [1, 1, 2, 2, 2, 3, 4, 6, 7, 12];
const MAX_CANDIDATES: usize = 3;
/// How many operands of the target may be passed over to find the one that the source has got to.
const MAX_SKIPPED: usize = 8;

type Trials = [ApInt; TRIAL_BITS.len()];

fn hash(value: impl Hash) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    value.hash(&mut hasher);
    Key(hasher.finish()).then(0).0
}

/// The value of terms on a few inputs.
#[derive(Default)]
pub struct Signatures(FxHashMap<Term, Box<Trials>>);

impl Signatures {
    fn trials(&mut self, g: &Graph, root: Term) -> &Trials {
        let mut pending = vec![root];
        while let Some(&term) = pending.last() {
            let (node, before) = (g.node(term), pending.len());
            if !self.0.contains_key(&term) {
                pending.extend(node.args.iter().filter(|arg| !self.0.contains_key(arg)));
                if pending.len() > before {
                    continue;
                }
                let value = |trial: usize| {
                    let args: Vec<&ApInt> = node.args.iter().map(|arg| &self.0[arg][trial]).collect();
                    match g.symbol(term) {
                        Some(Symbol::Undef(..)) => ApInt::zero(node.width),
                        Some(symbol) => {
                            ApInt::new(node.width, (hash((symbol, args, trial)) % (1 << TRIAL_BITS[trial])).into())
                        }
                        None => fold(&node.kind, node.width, &args),
                    }
                };
                self.0.insert(term, Box::new(std::array::from_fn(value)));
            }
            pending.pop();
        }
        &self.0[&root]
    }

    pub fn of(&mut self, g: &Graph, scalar: Scalar) -> u64 {
        let bits = hash(self.trials(g, scalar.bits));
        hash((bits, self.trials(g, scalar.block)))
    }

    fn varies(&mut self, g: &Graph, term: Term) -> bool {
        let trials = self.trials(g, term);
        trials.iter().any(|trial| *trial != trials[0])
    }
}

/// The values that the target has in one segment.
#[derive(Default)]
pub struct Merger {
    pub signatures: Signatures,
    by_signature: FxHashMap<u64, Vec<Scalar>>,
    by_place: FxHashMap<[Term; 2], Vec<Scalar>>,
    /// What is loaded from each place or stored there, with the guard of the access.
    contents: FxHashMap<Location, Vec<(Term, Scalar)>>,
    /// The operands in each role, in order, and how many of them the source has got past.
    by_role: FxHashMap<Role, (Vec<Scalar>, usize)>,
    used: FxHashSet<Scalar>,
    /// Whether the two sides are likely to make their accesses in one order.
    keeps_order: bool,
    /// Those of the target's reductions.
    pub operators: Vec<Operator>,
}

fn is_mergeable(g: &Graph, scalar: Scalar) -> bool {
    !scalar.terms().iter().any(|&term| g.mentions(term, Mentions::UNDEF | Mentions::SOURCE_CHOICE))
}

fn are_alike(g: &Graph, a: Scalar, b: Scalar) -> bool {
    g.width(a.bits) == g.width(b.bits) && a.is_pointer() == b.is_pointer()
}

impl Merger {
    /// Forgets the target's values, which belong to other segments.
    pub fn start_segment(&mut self, keeps_order: bool) {
        let (signatures, operators) = (std::mem::take(&mut self.signatures), std::mem::take(&mut self.operators));
        *self = Self { signatures, operators, keeps_order, ..Self::default() };
    }

    /// Whether the two have the same bits, if perhaps as reductions in different orders.
    pub fn equates(&self, g: &Graph, a: Scalar, b: Scalar) -> bool {
        let are_numbers = !a.is_pointer() && !b.is_pointer() && g.width(a.bits) == g.width(b.bits);
        a.bits == b.bits || (are_numbers && self.operators.iter().any(|it| it.equates(g, [a.bits, b.bits])))
    }

    pub fn has(&self, scalar: Scalar) -> bool {
        self.by_place.contains_key(&[scalar.block, scalar.bits])
    }

    pub fn offer(&mut self, g: &Graph, role: Role, scalar: Scalar) {
        if !is_mergeable(g, scalar) {
            return;
        }
        // A condition may have been inverted.
        let inverted = (g.width(scalar.bits) == 1).then(|| Scalar { bits: g.not(scalar.bits), ..scalar });
        for scalar in [scalar].into_iter().chain(inverted) {
            let known = self.by_place.entry([scalar.block, scalar.bits]).or_default();
            if !known.contains(&scalar) {
                known.push(scalar);
                self.by_signature.entry(self.signatures.of(g, scalar)).or_default().push(scalar);
            }
            if role == Role::Condition || (role != Role::Result && self.keeps_order) {
                self.by_role.entry(role).or_default().0.push(scalar);
            }
        }
    }

    pub fn offer_contents(&mut self, g: &Graph, at: Location, guard: Term, scalar: Scalar) {
        self.contents.entry(at).or_default().extend(is_mergeable(g, scalar).then_some((guard, scalar)));
    }

    /// What the target has found or put at the place. Those of the accesses that are sure to happen come first.
    fn held_at(&self, g: &Graph, (at, guard): (Location, Term)) -> Vec<Scalar> {
        let facts = Facts::new(g, guard);
        let held = self.contents.get(&at).into_iter().flatten().rev();
        let mut held: Vec<_> = held.map(|&(own, it)| (own != guard, facts.reduce(g, own), it)).collect();
        held.retain(|it| it.1 != FALSE);
        held.sort_by_key(|&(is_elsewhere, happens, _)| (is_elsewhere, happens != TRUE));
        held.into_iter().map(|it| it.2).collect()
    }

    /// Those that are spelled alike, or else those that behave alike and the next in the same role.
    fn candidates(&mut self, g: &Graph, role: Role, scalar: Scalar) -> Vec<Scalar> {
        if let Some(same) = self.by_place.get(&[scalar.block, scalar.bits]) {
            return same.clone();
        }
        let mut candidates = Vec::new();
        if self.signatures.varies(g, scalar.bits) {
            candidates.extend(self.by_signature.get(&self.signatures.of(g, scalar)).into_iter().flatten());
            candidates.sort_by_key(|candidate| self.used.contains(candidate));
            candidates.truncate(MAX_CANDIDATES);
        }
        let next = self.by_role.get(&role).into_iter().flat_map(|(operands, passed)| &operands[*passed..]);
        candidates.extend(next.take(MAX_CANDIDATES).filter(|&&other| are_alike(g, scalar, other)));
        candidates.dedup();
        candidates
    }

    /// A value of the target that refines `scalar` wherever the facts hold, among which is that it is not poison.
    /// The result of a load comes with its place and its guard.
    pub fn counterpart(
        &mut self,
        prover: &mut Prover,
        g: &Graph,
        role: Role,
        scalar: Scalar,
        loaded_from: Option<(Location, Term)>,
        facts: impl FnOnce() -> Vec<Term>,
    ) -> Option<Scalar> {
        if !is_mergeable(g, scalar) || (role == Role::Result && g.is_const(scalar.bits)) {
            return None;
        }
        let mut candidates = self.candidates(g, role, scalar);
        let loaded_from = loaded_from.filter(|_| !self.has(scalar));
        for held in loaded_from.into_iter().flat_map(|it| self.held_at(g, it)).filter(|&it| are_alike(g, scalar, it)) {
            candidates.extend((candidates.len() < MAX_CANDIDATES && !candidates.contains(&held)).then_some(held));
        }
        let refines = |other: &Scalar| {
            let same = if self.equates(g, scalar, *other) { TRUE } else { g.eq(scalar.bits, other.bits) };
            g.all([g.not(other.poison), same, g.eq(scalar.block, other.block)])
        };
        let is_plain = |other: &&Scalar| {
            (other.bits, other.block) == (scalar.bits, scalar.block) && [scalar.poison, FALSE].contains(&other.poison)
        };
        let other = match candidates.iter().find(is_plain) {
            Some(&other) => other,
            None if candidates.is_empty() => return None,
            None => {
                let facts = facts();
                let widths = match role {
                    Role::Result => QUICK + usize::from(loaded_from.is_some()),
                    Role::Condition => THOROUGH - 1,
                    _ => GLANCE,
                };
                let holds = |goal: Term| goal != FALSE && prover.proves(goal, &facts, widths);
                candidates[candidates.iter().map(refines).position(holds)?]
            }
        };
        self.used.insert(other);
        if let Some((operands, passed)) = self.by_role.get_mut(&role) {
            let ahead = operands[*passed..].iter().take(MAX_SKIPPED).position(|&operand| operand == other);
            *passed += ahead.map_or(0, |ahead| ahead + 1);
        }
        Some(other)
    }
}
