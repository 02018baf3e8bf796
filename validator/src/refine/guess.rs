//! Guessing the source's choices from the target's, so that no quantifier is needed.
//!
//! A guess gives each choice a term over the inputs and the target's choices. Any guess is sound for a proof. When a
//! guess fails on some input, it is mended by trying other terms for one choice, or for all choices of a kind.

use super::obligation::{Obligation, Runs, unmatched};
use crate::Side;
use crate::semantics::{CallRecord, ChoiceNote};
use crate::term::{Choice, Graph, Key, Mentions, Site, Symbol, Tape, Term};
use crate::world::{Meter, Model, Trail, Work, evaluation_cost};
use gepard_ir::ApInt;

const MAX_CANDIDATES: usize = 24;
const TELLING_POINTS: usize = 10;
/// How many terms one repair may evaluate.
const REPAIR_EFFORT: usize = 300_000;
const SCANNING: Work = 40;

/// Choices of one family may be changed together.
#[derive(PartialEq)]
struct Family {
    kind: Choice,
    width: u32,
    /// Where the undef came from.
    root: Key,
}

struct Variable {
    term: Term,
    family: Family,
    /// The likeliest first.
    candidates: Vec<Term>,
}

/// A term for each variable.
pub type Guess = Vec<Term>;

pub struct Guesser<'g> {
    g: &'g Graph,
    meter: &'g Meter,
    variables: Vec<Variable>,
}

fn choices_in(g: &Graph, roots: &[Term], side: Side) -> Vec<(Term, Choice, Site)> {
    let kinds = if side == Side::Source { Mentions::SOURCE_CHOICE } else { Mentions::TARGET_CHOICE };
    let choice = |term: Term| match g.symbol(term)? {
        Symbol::Choice(owner, kind, site) if owner == side => Some((term, kind, site)),
        _ => None,
    };
    g.cone_mentioning(roots, kinds).into_iter().filter_map(choice).collect()
}

impl<'g> Guesser<'g> {
    pub fn new(runs: &Runs<'g>, obligation: &Obligation) -> Self {
        Self::with_more(runs, obligation, &[])
    }

    /// Also guesses the choices in `more`.
    pub fn with_more(runs: &Runs<'g>, obligation: &Obligation, more: &[Term]) -> Self {
        let (world, g) = (runs.world, &runs.world.g);
        let roots = [&obligation.placement[..], more, &[obligation.holds]].concat();
        let mut guesser = Self { g, meter: &world.pair.meter, variables: Vec::new() };
        let mut wanted = choices_in(g, &roots, Side::Source);
        if wanted.is_empty() {
            return guesser;
        }
        let undef =
            choices_in(g, &[obligation.holds], Side::Target).into_iter().filter(|&(_, kind, _)| kind == Choice::Undef);
        let mut offered: Vec<Offer> =
            undef.map(|(term, _, site)| Offer { term, trail: world.trail(site), taken: 0 }).collect();
        // A use that the target has too gets its own counterpart before any other can take it.
        let is_new = |site: Site| !offered.iter().any(|offer| offer.trail.path == world.trail(site).path);
        wanted.sort_by_cached_key(|&(_, kind, site)| (kind != Choice::Undef, kind == Choice::Undef && is_new(site)));
        let partners = pair_allocations(runs);
        for (term, kind, site) in wanted {
            // Finding candidates goes through all the choices of both sides.
            world.pair.meter.record(
                SCANNING
                    * (offered.len() + runs.source.ledger.choices.len() + runs.target.ledger.choices.len()) as Work,
            );
            world.pay();
            let width = g.width(term);
            let mut candidates = match kind {
                Choice::Undef => undef_candidates(runs, &mut offered, site, width),
                Choice::Address | Choice::Identity => allocation_candidates(runs, obligation, &partners, term),
                _ => guesser.noted_candidates(runs, term),
            };
            if !matches!(kind, Choice::Address | Choice::Identity) {
                let numbers = [
                    ApInt::zero(width),
                    ApInt::ones(width),
                    ApInt::signed_min(width),
                    ApInt::signed_max(width),
                    ApInt::new(width, 1),
                ];
                candidates.truncate(MAX_CANDIDATES / 2);
                candidates.extend(numbers.map(|number| g.constant(number)));
                let results = runs.target.exit.result.iter().map(|scalar| scalar.bits);
                candidates.extend(results.chain(runs.target.journal.values.iter().rev().map(|value| value.bits)));
            }
            let mut seen = Vec::new();
            let usable = |term: &Term| {
                g.width(*term) == width
                    && !g.mentions(*term, Mentions::SOURCE_CHOICE | Mentions::UNDEF | Mentions::PROBE)
            };
            for candidate in candidates.into_iter().filter(usable).chain([g.zero(width)]) {
                if seen.len() < MAX_CANDIDATES && !seen.contains(&candidate) {
                    seen.push(candidate);
                }
            }
            let root = if kind == Choice::Undef { world.trail(site).root } else { Key::default() };
            guesser.variables.push(Variable { term, family: Family { kind, width, root }, candidates: seen });
        }
        guesser.variables.sort_by_key(|variable| variable.term);
        guesser
    }

    /// For a choice that an instruction makes: the same instruction's in the target, or its result there.
    fn noted_candidates(&self, runs: &Runs, term: Term) -> Vec<Term> {
        let (g, source, target) = (self.g, runs.source, runs.target);
        let Some(position) = source.ledger.choices.iter().position(|note| note.term == term) else { return Vec::new() };
        let note = source.ledger.choices[position];
        let alike = |other: &&ChoiceNote| other.kind == note.kind && g.width(other.term) == g.width(term);
        let earlier = || source.ledger.choices[..position].iter().filter(alike);
        let rank_in_label = earlier().filter(|other| other.label == note.label).count();
        let namesake =
            target.ledger.choices.iter().filter(alike).filter(|other| other.label == note.label).nth(rank_in_label);
        let result = target
            .journal
            .values
            .iter()
            .filter(|value| value.label == note.label)
            .nth(rank_in_label)
            .filter(|_| note.kind != Choice::Other);
        let same_operand = target
            .ledger
            .choices
            .iter()
            .filter(alike)
            .find(|other| other.natural == note.natural && !g.is_const(note.natural));
        let same_rank = target.ledger.choices.iter().filter(alike).nth(earlier().count());
        let mut natural = [runs.world.settle_term(note.natural)];
        g.substitute(&mut natural, Mentions::SOURCE_CHOICE, |term, symbol, width| {
            let known = self.variables.iter().find(|variable| variable.term == term);
            matches!(symbol, Symbol::Choice(Side::Source, ..))
                .then(|| known.map_or(g.zero(width), |variable| variable.candidates[0]))
        });
        let term_of = |note: Option<&ChoiceNote>| note.map(|note| note.term);
        let likeliest = [
            term_of(namesake),
            term_of(same_operand),
            result.map(|value| value.bits),
            term_of(same_rank),
            Some(natural[0]),
        ];
        likeliest
            .into_iter()
            .flatten()
            .chain(target.ledger.choices.iter().filter(alike).map(|other| other.term))
            .collect()
    }

    pub fn is_empty(&self) -> bool {
        self.variables.is_empty()
    }

    pub fn first(&self) -> Guess {
        self.variables.iter().map(|variable| variable.candidates[0]).collect()
    }

    pub fn apply(&self, guess: &Guess, terms: &mut [Term]) {
        self.g.substitute(terms, Mentions::SOURCE_CHOICE, |term, symbol, width| match self.position(term) {
            Some(position) => Some(guess[position]),
            None => matches!(symbol, Symbol::Choice(Side::Source, ..)).then(|| self.g.zero(width)),
        });
    }

    fn position(&self, term: Term) -> Option<usize> {
        self.variables.binary_search_by_key(&term, |variable| variable.term).ok()
    }

    /// Gives the model the likeliest identity of each of the source's allocations, whether or not it matters.
    pub fn record_identities(runs: &Runs, model: &Model) {
        let g = &runs.world.g;
        for (local, partner) in runs.source.memory.locals.iter().zip(pair_allocations(runs)) {
            let identity = partner.and_then(|partner| g.value(runs.target.memory.locals[partner].identity));
            if let Some((symbol, identity)) = g.symbol(local.identity).zip(identity) {
                model.set(symbol, &[], identity);
            }
        }
    }

    /// Gives the model the choices of a guess that is all constants.
    pub fn record(&self, guess: &Guess, model: &Model) {
        for (variable, &value) in self.variables.iter().zip(guess) {
            if let (Some(symbol), Some(value)) = (self.g.symbol(variable.term), self.g.value(value)) {
                model.set(symbol, &[], value);
            }
        }
    }
}

/// A use of undef in the target.
struct Offer {
    term: Term,
    trail: Trail,
    /// How many uses in the source are guessed to be it.
    taken: u32,
}

/// The target's uses of the same undef: first those that took the same way, then free ones, then similar ones.
fn undef_candidates(runs: &Runs, offered: &mut [Offer], site: Site, width: u32) -> Vec<Term> {
    let (g, own) = (&runs.world.g, runs.world.trail(site));
    let mut uses: Vec<&mut Offer> = offered.iter_mut().filter(|offer| g.width(offer.term) == width).collect();
    uses.sort_by_cached_key(|Offer { trail, taken, .. }| {
        let distance = (trail.steps ^ own.steps).count_ones() as i32 - (trail.steps & own.steps).count_ones() as i32;
        (trail.root != own.root, trail.path != own.path, distance + 3 * (*taken).min(64) as i32)
    });
    let related = uses.iter().take_while(|offer| offer.trail.root == own.root).count();
    uses.iter_mut().take(related.min(1)).for_each(|offer| offer.taken += 1);
    let mut candidates: Vec<Term> = uses.into_iter().map(|offer| offer.term).collect();
    // A pass mostly picks zero for an undef that it removes.
    candidates.insert(related, g.zero(width));
    candidates
}

/// For each allocation of the source, the target's that it most likely became.
fn pair_allocations(runs: &Runs) -> Vec<Option<usize>> {
    let (own, theirs) = (&runs.source.memory.locals, &runs.target.memory.locals);
    let mut partners = vec![None; own.len()];
    // What a callee gets in the same place is the surest sign.
    let mut unpaired: Vec<&CallRecord> = runs.target.calls.iter().collect();
    for old in runs.source.calls.iter().filter(|_| !own.is_empty()) {
        let Some(new) = unpaired.iter().position(|new| new.name == old.name).map(|at| unpaired.remove(at)) else {
            continue;
        };
        for (old, new) in old.passed.iter().zip(&new.passed) {
            let locals =
                (runs.source.memory.locals_in(old.pointer.block), runs.target.memory.locals_in(new.pointer.block));
            if let (&[(index, _)], &[(other, _)]) = (&locals.0[..], &locals.1[..])
                && !partners.contains(&Some(other))
            {
                partners[index].get_or_insert(other);
            }
        }
    }
    let mut free: Vec<usize> = (0..theirs.len()).filter(|&other| !partners.contains(&Some(other))).collect();
    for by_name in [true, false] {
        for (partner, local) in partners.iter_mut().zip(own).filter(|(partner, _)| partner.is_none()) {
            let fits = |&other: &usize| match by_name {
                true => theirs[other].name == local.name,
                false => theirs[other].extent.size == local.extent.size,
            };
            *partner = free.iter().position(fits).map(|at| free.remove(at));
        }
    }
    partners
}

fn allocation_candidates(runs: &Runs, obligation: &Obligation, partners: &[Option<usize>], term: Term) -> Vec<Term> {
    let (world, g, theirs) = (runs.world, &runs.world.g, &runs.target.memory.locals);
    let mut locals = runs.source.memory.locals.iter().enumerate();
    let Some((index, local)) = locals.find(|(_, local)| [local.identity, local.address_choice].contains(&term)) else {
        return Vec::new();
    };
    let partner = partners[index].map(|partner| &theirs[partner]);
    if term == local.identity {
        return partner
            .map(|other| other.identity)
            .into_iter()
            .chain([unmatched(world, index)])
            .chain(theirs.iter().map(|other| other.identity))
            .collect();
    }
    let spares = obligation.spares.iter().filter(|spare| spare.local == index).flat_map(|spare| spare.extents);
    let extents =
        partner.map(|other| other.extent).into_iter().chain(spares).chain(theirs.iter().map(|other| other.extent));
    extents.map(|extent| g.extract(extent.base, world.pair.pointer_bits - g.width(term), g.width(term))).collect()
}

/// Some inputs, and the value of each term on them.
struct Point {
    model: Model,
    values: Vec<ApInt>,
}

/// Tries guesses on concrete inputs.
pub struct Workbench<'b> {
    guesser: &'b Guesser<'b>,
    tape: Tape,
    goal: usize,
    /// The positions of the terms that depend on the source's choices, without the choices themselves.
    dependents: Vec<usize>,
    points: Vec<Point>,
    effort: usize,
    /// Of evaluating all the terms, and the dependents.
    cost_of_point: Work,
    cost_of_guess: Work,
}

impl<'b> Workbench<'b> {
    pub fn new(guesser: &'b Guesser<'b>, goal: Term) -> Self {
        let g = guesser.g;
        let terms = guesser.variables.iter().flat_map(|variable| variable.candidates.iter().chain([&variable.term]));
        let tape = Tape::new(g, &terms.copied().chain([goal]).collect::<Vec<_>>());
        let depends = |position: &usize| {
            let term = tape.terms()[*position];
            g.mentions(term, Mentions::SOURCE_CHOICE) && guesser.position(term).is_none()
        };
        let dependents: Vec<usize> = (0..tape.terms().len()).filter(depends).collect();
        let terms = dependents.iter().map(|&position| tape.terms()[position]);
        let terms: Vec<Term> = terms.chain(guesser.variables.iter().map(|variable| variable.term)).collect();
        let (cost_of_point, cost_of_guess) = (evaluation_cost(g, tape.terms()), evaluation_cost(g, &terms));
        Self {
            guesser,
            goal: tape.position(goal),
            tape,
            dependents,
            points: Vec::new(),
            effort: 0,
            cost_of_point,
            cost_of_guess,
        }
    }

    /// Returns its number.
    pub fn add_point(&mut self, model: Model) -> usize {
        self.guesser.meter.spend(self.cost_of_point);
        let values = model.evaluate(&self.tape);
        self.points.push(Point { model, values });
        self.points.len() - 1
    }

    /// Adds a few of the models on which the choices matter. On the others every guess passes, which tells none apart.
    pub fn add_telling_points(&mut self, models: impl Iterator<Item = Model>) {
        let g = self.guesser.g;
        let odd = |variable: &Variable| g.int(g.width(variable.term), 2 + u64::from(variable.term.number() % 2));
        let (first, wrong): (Guess, Guess) = (self.guesser.first(), self.guesser.variables.iter().map(odd).collect());
        for model in models {
            let point = self.add_point(model);
            if self.passes(&first, point) && self.passes(&wrong, point) {
                self.points.pop();
            } else if self.points.len() == TELLING_POINTS {
                break;
            }
        }
    }

    pub fn points(&self) -> usize {
        self.points.len()
    }

    fn value(&self, point: usize, term: Term) -> ApInt {
        self.guesser.g.value(term).unwrap_or_else(|| self.points[point].values[self.tape.position(term)].clone())
    }

    pub fn passes(&mut self, guess: &Guess, point: usize) -> bool {
        self.guesser.meter.spend(self.cost_of_guess);
        for (variable, &term) in self.guesser.variables.iter().zip(guess) {
            self.points[point].values[self.tape.position(variable.term)] = self.value(point, term);
        }
        let Point { model, values } = &mut self.points[point];
        self.tape.update(values, &self.dependents, |symbol, width, args| model.get(symbol, width, args));
        self.effort += self.dependents.len() + guess.len();
        values[self.goal].is_one()
    }

    fn score(&mut self, guess: &Guess) -> usize {
        (0..self.points.len()).filter(|&point| self.passes(guess, point)).count()
    }

    /// The small change of `start` that passes the point and the most others.
    pub fn repair(&mut self, start: &Guess, point: usize) -> Option<Guess> {
        let variables = &self.guesser.variables;
        let mut best: Option<(usize, Guess)> = None;
        self.effort = 0;
        for rank in 0..MAX_CANDIDATES {
            for (index, variable) in variables.iter().enumerate() {
                let Some(&candidate) = variable.candidates.get(rank) else { continue };
                self.effort += variables.len();
                if self.effort > REPAIR_EFFORT {
                    return best.map(|(_, guess)| guess);
                }
                let kin = |other: &usize| variables[*other].family == variable.family;
                let family: Vec<usize> = (0..variables.len()).filter(kin).collect();
                let together = family.len() > 1
                    && family[0] == index
                    && !matches!(variable.family.kind, Choice::Address | Choice::Identity);
                let mut changes = vec![start.clone(); 1 + usize::from(together)];
                changes[0][index] = candidate;
                family.iter().filter(|_| together).for_each(|&other| changes[1][other] = candidate);
                // If another choice has the candidate, the two may be mixed up.
                if let Some(&holder) = family.iter().find(|&&other| other != index && start[other] == candidate) {
                    changes.push(changes[0].clone());
                    changes.last_mut().expect("it was just pushed")[holder] = start[index];
                }
                for guess in changes.into_iter().filter(|guess| guess != start) {
                    if self.effort > REPAIR_EFFORT {
                        return best.map(|(_, guess)| guess);
                    }
                    if self.passes(&guess, point) {
                        let score = self.score(&guess);
                        if score == self.points.len() {
                            return Some(guess);
                        }
                        best = best.filter(|&(most, _)| most >= score).or(Some((score, guess)));
                    }
                }
            }
        }
        best.map(|(_, guess)| guess)
    }

    /// Turns values that pass the point into a guess that stays close to `start` and passes as many others as it can.
    pub fn generalize(&mut self, start: &Guess, values: &Model, point: usize) -> Option<Guess> {
        let (g, variables) = (self.guesser.g, &self.guesser.variables);
        let solved =
            |variable: &Variable| Some(g.constant(values.get(g.symbol(variable.term)?, g.width(variable.term), &[])));
        let mut guess: Guess = variables.iter().map(solved).collect::<Option<_>>()?;
        if !self.passes(&guess, point) {
            return None;
        }
        self.effort = 0;
        let mut needed = Vec::new();
        for index in 0..variables.len() {
            if self.effort > REPAIR_EFFORT {
                return None;
            }
            let solved = std::mem::replace(&mut guess[index], start[index]);
            if !self.passes(&guess, point) {
                guess[index] = solved;
                needed.push(index);
            }
        }
        for index in needed {
            let (solved, value) = (guess[index], self.value(point, guess[index]));
            let free =
                |term: &&Term| !g.mentions(**term, Mentions::SOURCE_CHOICE | Mentions::PROBE) && !g.is_const(**term);
            let equal = self
                .tape
                .terms()
                .iter()
                .zip(&self.points[point].values)
                .filter(|(term, other)| **other == value && free(term));
            let options: Vec<Term> = variables[index]
                .candidates
                .iter()
                .copied()
                .chain(equal.map(|(&term, _)| term).take(MAX_CANDIDATES))
                .collect();
            let (mut best, mut best_score) = (solved, 0);
            for option in options.into_iter().chain([solved]) {
                guess[index] = option;
                if self.effort < REPAIR_EFFORT && self.passes(&guess, point) {
                    let score = self.score(&guess);
                    if score > best_score {
                        (best, best_score) = (option, score);
                    }
                }
            }
            guess[index] = best;
        }
        Some(guess)
    }
}
