//! Whether bounds on linear combinations can hold together, by the simplex method in the form that Dutertre and de Moura
//! give it for use under a SAT solver.
//!
//! All arithmetic is exact. Once a number outgrows its type, nothing more is claimed.

use crate::integers::Variable;
use batsat::Lit;

/// The table is dense. Once it outgrows this, nothing more is claimed either.
const MAX_CELLS: usize = 1 << 20;

#[derive(Clone, Copy)]
pub struct Bound {
    pub variable: Variable,
    pub is_upper: bool,
    pub value: i128,
}

#[derive(Clone, Copy)]
enum Place {
    Row(usize),
    Column(usize),
}

/// `scale * basic` is the sum of each column times its coefficient, and is `total` at present.
struct Row {
    basic: Variable,
    scale: i64,
    coefficients: Vec<i64>,
    total: i128,
}

/// One end of a variable's range, and the literal that sets it.
#[derive(Clone, Copy)]
pub struct Limit {
    pub value: i128,
    pub literal: Lit,
}

/// The lower and the upper one.
type Limits = [Option<Limit>; 2];

/// Its value is a whole number within its bounds.
#[derive(Clone, Copy)]
struct Column {
    variable: Variable,
    value: i128,
}

/// A row whose variable is out of its bounds.
struct Broken {
    row: usize,
    is_too_low: bool,
    limit: Limit,
}

#[derive(Default)]
pub struct Simplex {
    places: Vec<Place>,
    limits: Vec<Limits>,
    rows: Vec<Row>,
    columns: Vec<Column>,
    undo: Vec<(Variable, Limits)>,
    pub has_overflowed: bool,
    pub steps: usize,
}

pub fn gcd(mut a: u128, mut b: u128) -> u128 {
    while b != 0 && a != 1 {
        (a, b) = (b, if a.max(b) >> 64 == 0 { (a as u64 % b as u64).into() } else { a % b });
    }
    a
}

impl Row {
    fn at(&self, column: usize) -> i64 {
        self.coefficients.get(column).copied().unwrap_or(0)
    }

    /// Adds `factor` times the variable of another row to what `scale * basic` is.
    fn add(&mut self, factor: i64, other: &Self) -> Option<()> {
        let shared = gcd(factor.unsigned_abs().into(), other.scale as u128) as i64;
        let (own, factor) = (other.scale / shared, factor / shared);
        self.coefficients.resize(self.coefficients.len().max(other.coefficients.len()), 0);
        for (column, coefficient) in self.coefficients.iter_mut().enumerate() {
            *coefficient = coefficient.checked_mul(own)?.checked_add(other.at(column).checked_mul(factor)?)?;
        }
        self.scale = self.scale.checked_mul(own)?;
        let common =
            self.coefficients.iter().fold(self.scale as u128, |common, it| gcd(common, it.unsigned_abs().into()));
        if common > 1 {
            self.coefficients.iter_mut().chain([&mut self.scale]).for_each(|it| *it /= common as i64);
        }
        Some(())
    }

    fn evaluate(&mut self, columns: &[Column]) -> Option<()> {
        let mut parts = self.coefficients.iter().zip(columns).filter(|(by, _)| **by != 0);
        self.total =
            parts.try_fold(0_i128, |total, (&by, column)| total.checked_add(column.value.checked_mul(by.into())?))?;
        Some(())
    }
}

impl Simplex {
    pub fn variable(&mut self) -> Variable {
        self.columns.push(Column { variable: self.places.len(), value: 0 });
        self.add_place(Place::Column(self.columns.len() - 1))
    }

    fn add_place(&mut self, place: Place) -> Variable {
        self.has_overflowed |= self.rows.len() * self.columns.len() > MAX_CELLS;
        self.places.push(place);
        self.limits.push([None; 2]);
        self.places.len() - 1
    }

    /// A variable that is this combination of others.
    pub fn combination(&mut self, parts: &[(Variable, i64)]) -> Variable {
        if self.has_overflowed {
            return self.variable();
        }
        let mut row = Row { basic: self.places.len(), scale: 1, coefficients: vec![0; self.columns.len()], total: 0 };
        let built = parts.iter().try_for_each(|&(variable, by)| {
            let by = by.checked_mul(row.scale)?;
            match self.places[variable] {
                Place::Row(other) => row.add(by, &self.rows[other]),
                Place::Column(at) => row.coefficients[at].checked_add(by).map(|sum| row.coefficients[at] = sum),
            }
        });
        self.has_overflowed |= built.and_then(|()| row.evaluate(&self.columns)).is_none();
        self.rows.push(row);
        self.add_place(Place::Row(self.rows.len() - 1))
    }

    /// The value of a variable, as a fraction.
    pub fn value(&self, variable: Variable) -> (i128, i128) {
        match self.places[variable] {
            Place::Row(row) => (self.rows[row].total, self.rows[row].scale.into()),
            Place::Column(column) => (self.columns[column].value, 1),
        }
    }

    pub fn mark(&self) -> usize {
        self.undo.len()
    }

    pub fn retract(&mut self, mark: usize) {
        for (variable, limits) in self.undo.drain(mark..).rev() {
            self.limits[variable] = limits;
        }
    }

    /// Sets a bound. The error is the literals that contradict each other.
    pub fn restrict(&mut self, Bound { variable, is_upper, value }: Bound, reason: Lit) -> Result<(), Vec<Lit>> {
        let limits = self.limits[variable];
        let side = usize::from(is_upper);
        let cuts = |other: i128| if is_upper { value < other } else { value > other };
        if self.has_overflowed || limits[side].is_some_and(|old| !cuts(old.value)) {
            return Ok(());
        }
        if let Some(opposite) = limits[1 - side].filter(|opposite| cuts(opposite.value)) {
            return Err(vec![reason, opposite.literal]);
        }
        self.undo.push((variable, limits));
        self.limits[variable][side] = Some(Limit { value, literal: reason });
        if let Place::Column(column) = self.places[variable]
            && cuts(self.columns[column].value)
        {
            self.has_overflowed |= self.set(column, value).is_none();
        }
        Ok(())
    }

    fn set(&mut self, column: usize, value: i128) -> Option<()> {
        let change = value.checked_sub(std::mem::replace(&mut self.columns[column].value, value))?;
        self.steps += self.rows.len() / 8;
        for row in self.rows.iter_mut().filter(|row| row.at(column) != 0) {
            row.total = row.total.checked_add(change.checked_mul(row.at(column).into())?)?;
        }
        Some(())
    }

    /// Moves until all bounds hold, or the steps are used up. The error is the literals of bounds that cannot.
    pub fn check(&mut self, steps: usize) -> Result<(), Vec<Lit>> {
        while !self.has_overflowed && self.steps < steps {
            self.steps += 1 + self.rows.len() / 4;
            let Some(Broken { row, is_too_low, limit }) = self.first_broken() else { break };
            // For each column of the row, the bound that keeps it from helping.
            let mut blockers = vec![limit.literal];
            let mut entering = None::<(Variable, usize)>;
            for (column, &by) in self.rows[row].coefficients.iter().enumerate().filter(|(_, by)| **by != 0) {
                let Column { variable, value } = self.columns[column];
                match self.limits[variable][usize::from((by > 0) == is_too_low)] {
                    Some(bound) if bound.value == value => blockers.push(bound.literal),
                    _ => entering = Some(entering.map_or((variable, column), |it| it.min((variable, column)))),
                }
            }
            let Some((_, column)) = entering else { return Err(blockers) };
            self.has_overflowed |= self.pivot(row, column, limit.value).is_none();
        }
        Ok(())
    }

    /// The row of the first variable that is out of its bounds, and that bound. Taking the first rules out cycles.
    fn first_broken(&mut self) -> Option<Broken> {
        for (variable, limits) in self.limits.iter().enumerate() {
            let Place::Row(index) = self.places[variable] else { continue };
            let row = &self.rows[index];
            for (side, limit) in limits.iter().enumerate().filter_map(|(side, limit)| Some((side, (*limit)?))) {
                let scaled = if row.scale == 1 { Some(limit.value) } else { limit.value.checked_mul(row.scale.into()) };
                self.has_overflowed |= scaled.is_none();
                if if side == 0 { row.total < scaled? } else { row.total > scaled? } {
                    return Some(Broken { row: index, is_too_low: side == 0, limit });
                }
            }
        }
        None
    }

    /// Exchanges the variable of a row, which gets this value, with that of a column.
    fn pivot(&mut self, index: usize, column: usize, value: i128) -> Option<()> {
        let mut row = self.rows.swap_remove(index);
        let leaving = row.basic;
        let entering = self.columns[column].variable;
        let by = row.at(column);
        row.coefficients[column] = -row.scale;
        for coefficient in &mut row.coefficients {
            *coefficient = coefficient.checked_mul(-by.signum())?;
        }
        row.basic = entering;
        row.scale = by.checked_abs()?;
        self.columns[column] = Column { variable: leaving, value };
        row.evaluate(&self.columns)?;
        for other in self.rows.iter_mut().filter(|other| other.at(column) != 0) {
            let by = std::mem::take(&mut other.coefficients[column]);
            other.add(by, &row)?;
            other.evaluate(&self.columns)?;
            self.steps += 2 + self.columns.len() / 4;
        }
        self.rows.push(row);
        let last = self.rows.len() - 1;
        self.rows.swap(index, last);
        (self.places[leaving], self.places[entering]) = (Place::Column(column), Place::Row(index));
        Some(())
    }
}
