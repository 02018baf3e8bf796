//! Linear constraints on whole numbers, each in force while a literal of the SAT solver is true.

use super::gates::{Fuel, Gates};
use super::simplex::{Bound, Limit, Simplex, gcd};
use crate::integers::{Arithmetic, Form, Variable};
use batsat::{Lit, Theory, TheoryArg};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How often a variable is split at a fraction before that is let pass.
const MAX_SPLITS: u32 = 6;

/// Whether a search heeds the constraints on whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Integers {
    Heeded,
    Ignored,
}

/// The simplex holds a whole number times `2^shift`. That keeps the coefficients small where it counts wraps.
struct Whole {
    variable: Variable,
    shift: u32,
    length: i128,
    splits: u32,
}

/// A form, as a variable of the simplex.
enum Constraint {
    Settled(bool),
    /// The bound, and the one that is its negation.
    Bounds([Bound; 2]),
}

pub struct Constraints {
    simplex: Simplex,
    wholes: FxHashMap<Variable, Whole>,
    combinations: FxHashMap<Vec<(Variable, i64)>, Variable>,
    /// By the number of a literal.
    guarded: Vec<SmallVec<[Bound; 1]>>,
    /// For each variable, the literals that say that it is at most something.
    atoms: FxHashMap<Variable, Vec<Limit>>,
    /// How much of the solver's trail has been seen, now and at each decision.
    seen: usize,
    levels: Vec<(usize, usize)>,
    fuel: Fuel,
    is_active: bool,
    /// Whether the constraints that are always in force contradict each other.
    pub is_refuted: bool,
    one: Lit,
}

impl Constraints {
    pub fn new(gates: &Gates) -> Self {
        Self {
            simplex: Simplex::default(),
            wholes: FxHashMap::default(),
            combinations: FxHashMap::default(),
            guarded: Vec::new(),
            atoms: FxHashMap::default(),
            seen: 0,
            levels: Vec::new(),
            fuel: gates.fuel.clone(),
            is_active: true,
            is_refuted: false,
            one: gates.one,
        }
    }

    /// Prepares the next search.
    pub fn activate(&mut self, integers: Integers) {
        self.is_active = integers == Integers::Heeded;
        self.seen = 0;
    }

    /// `form <= limit`, unless that takes too large a number.
    fn constraint(&mut self, form: &Form<i128>, limit: i128) -> Option<Constraint> {
        let limit = limit.checked_sub(form.constant)?;
        let Some(&(_, first)) = form.parts.first() else { return Some(Constraint::Settled(limit >= 0)) };
        let common = form.parts.iter().fold(0, |common, (_, by)| gcd(common, by.unsigned_abs())) as i128;
        let limit = limit.div_euclid(common);
        let unit = common * first.signum();
        let lack = |&(variable, by): &(Variable, i128)| {
            self.wholes[&variable].shift.saturating_sub((by / unit).trailing_zeros())
        };
        let scale = 1_i128 << form.parts.iter().map(lack).max()?;
        let coefficient = |&(variable, by): &(Variable, i128)| {
            Some((variable, i64::try_from((by / unit).checked_mul(scale)? >> self.wholes[&variable].shift).ok()?))
        };
        let parts: Vec<(Variable, i64)> = form.parts.iter().map(coefficient).collect::<Option<_>>()?;
        let values = [limit.checked_mul(scale)?, (limit + 1).checked_mul(scale)?];
        let variable = match parts[..] {
            [(variable, 1)] => variable,
            _ => *self.combinations.entry(parts).or_insert_with_key(|parts| self.simplex.combination(parts)),
        };
        let holds = Bound { variable, is_upper: unit > 0, value: values[0] * unit.signum() };
        let fails = Bound { variable, is_upper: unit < 0, value: values[1] * unit.signum() };
        Some(Constraint::Bounds([holds, fails]))
    }

    fn guard(&mut self, literal: Lit, bound: Bound) {
        let at = literal.idx() as usize;
        self.guarded.resize(self.guarded.len().max(at + 1), SmallVec::new());
        self.guarded[at].push(bound);
    }

    /// Where the literal holds, `form <= limit`. A constraint with too large a number is left out.
    fn require(&mut self, gates: &mut Gates, literal: Lit, form: &Form<i128>, limit: i128) {
        match self.constraint(form, limit) {
            Some(Constraint::Settled(false)) => gates.clause(&[!literal]),
            Some(Constraint::Bounds([bound, _])) => self.guard(literal, bound),
            _ => {}
        }
    }

    /// A literal for `form <= limit`.
    fn at_most(&mut self, gates: &mut Gates, form: &Form<i128>, limit: i128) -> Option<Lit> {
        let [holds, fails] = match self.constraint(form, limit)? {
            Constraint::Settled(truth) => return Some(gates.constant(truth)),
            Constraint::Bounds(bounds) => bounds,
        };
        let (upper, lower) = if holds.is_upper { (holds, fails) } else { (fails, holds) };
        let atoms = self.atoms.entry(upper.variable).or_default();
        let literal = match atoms.binary_search_by_key(&upper.value, |atom| atom.value) {
            Ok(at) => atoms[at].literal,
            Err(at) => {
                let literal = gates.fresh();
                atoms[..at].last().inspect(|below| gates.clause(&[!below.literal, literal]));
                atoms.get(at).inspect(|above| gates.clause(&[!literal, above.literal]));
                atoms.insert(at, Limit { value: upper.value, literal });
                self.guard(literal, upper);
                self.guard(!literal, lower);
                literal
            }
        };
        Some(literal ^ !holds.is_upper)
    }

    fn check(&mut self, trail: &[Lit]) -> Result<(), Vec<Lit>> {
        let before = self.simplex.mark();
        self.fuel.burn(1 + trail.len() - self.seen);
        if !self.is_active {
            self.seen = trail.len();
            return Ok(());
        }
        while let Some(&literal) = trail.get(self.seen) {
            for &bound in self.guarded.get(literal.idx() as usize).into_iter().flatten() {
                self.simplex.restrict(bound, literal)?;
            }
            self.seen += 1;
        }
        if self.simplex.mark() == before { Ok(()) } else { self.simplex.check(self.fuel.left() as usize) }
    }

    fn report(&mut self, result: Result<(), Vec<Lit>>, solver: &mut TheoryArg) {
        self.fuel.burn(std::mem::take(&mut self.simplex.steps));
        let Err(literals) = result else { return };
        // The solver mishandles a conflict of one literal that is false from the start, so it always gets two.
        if literals.iter().all(|&literal| literal == self.one) {
            self.is_refuted = true;
            self.fuel.fill(0);
        } else {
            solver.raise_conflict(&literals.into_iter().chain([self.one]).map(|it| !it).collect::<Vec<_>>(), false);
        }
    }

    /// Makes the solver decide on which side of a fraction a variable lies, taking the one with the fewest values.
    fn split(&mut self, solver: &mut TheoryArg) {
        let below = |whole: &Whole| {
            let (total, scale) = self.simplex.value(whole.variable);
            let unit = scale.checked_mul(1 << whole.shift)?;
            (total % unit != 0 && whole.splits < MAX_SPLITS).then(|| total.div_euclid(unit))
        };
        let fractions = self.wholes.values().filter_map(|whole| Some((whole.length, whole.variable, below(whole)?)));
        let Some((_, variable, below)) = fractions.min() else { return };
        let literal = solver.mk_new_lit();
        let whole = self.wholes.get_mut(&variable).expect("it was just found");
        whole.splits += 1;
        let shift = whole.shift;
        self.guard(literal, Bound { variable, is_upper: true, value: below << shift });
        self.guard(!literal, Bound { variable, is_upper: false, value: (below + 1) << shift });
        // Any lemma makes the solver go on.
        solver.add_theory_lemma(&[literal, !literal]);
    }
}

/// The SAT solver, and the constraints under it.
pub struct Search {
    pub gates: Gates,
    pub constraints: Constraints,
}

impl Arithmetic<i128> for Search {
    type Logic = Gates;

    fn logic(&mut self) -> &mut Gates {
        &mut self.gates
    }

    fn proposition(&mut self) -> Lit {
        self.gates.fresh()
    }

    fn variable(&mut self, length: i128, shift: u32) -> Variable {
        let variable = self.constraints.simplex.variable();
        self.constraints.wholes.insert(variable, Whole { variable, shift, length, splits: 0 });
        variable
    }

    fn require(&mut self, condition: Lit, form: &Form<i128>, limit: i128) {
        self.constraints.require(&mut self.gates, condition, form, limit);
    }

    fn at_most(&mut self, form: &Form<i128>, limit: i128) -> Option<Lit> {
        self.constraints.at_most(&mut self.gates, form, limit)
    }
}

impl Theory for Constraints {
    fn partial_check(&mut self, solver: &mut TheoryArg) {
        let result = self.check(solver.model());
        self.report(result, solver);
    }

    fn final_check(&mut self, solver: &mut TheoryArg) {
        if self.is_active && !self.simplex.has_overflowed {
            let result = self.simplex.check(self.fuel.left() as usize);
            let is_feasible = result.is_ok() && !self.simplex.has_overflowed;
            self.report(result, solver);
            if is_feasible {
                self.split(solver);
            }
        }
    }

    fn create_level(&mut self) {
        self.levels.push((self.seen, self.simplex.mark()));
    }

    fn pop_levels(&mut self, count: usize) {
        if let Some((seen, mark)) = self.levels.drain(self.levels.len() - count..).next() {
            self.seen = seen;
            self.simplex.retract(mark);
        }
    }

    fn n_levels(&self) -> usize {
        self.levels.len()
    }

    fn explain_propagation(&mut self, _: Lit) -> &[Lit] {
        unreachable!("nothing is propagated")
    }
}
