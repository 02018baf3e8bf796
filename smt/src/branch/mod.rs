//! Reasoning by cases on whole words. Most passes act on something that holds on one path, or for one distance between
//! two pointers. With that fixed, source and target become one term again, which no bit-level method finds out quickly.

mod choice;
mod distance;

use crate::budget::Budget;
use crate::goal::Goal;
use crate::query::{Model, Solution};
use crate::simplify::{Using, conditioned};
use crate::term::{FALSE, Graph, Term};

const MAX_DEPTH: u32 = 24;
/// A split that leaves more cases open than this is taken back.
const MAX_OPEN: usize = 2;
/// After more cases than this have stayed open, splitting is not what the formula needs.
const MAX_FAILURES: u32 = 2;
const MAX_WAYS: usize = 32;

/// The cases that were not decided, or else a solution.
pub type Open = Result<Vec<Term>, Model>;

/// Has a short try at a case that cannot be split further.
type Decide<'d> = &'d mut dyn FnMut(Term, &mut Budget) -> Solution;

pub struct Brancher<'b> {
    g: &'b Graph,
    budget: &'b mut Budget,
    decide: Decide<'b>,
    /// How often `decide` could not.
    failures: u32,
}

impl<'b> Brancher<'b> {
    pub fn new(g: &'b Graph, budget: &'b mut Budget, decide: Decide<'b>) -> Self {
        Self { g, budget, decide, failures: 0 }
    }

    fn is_hopeful(&self) -> bool {
        !self.budget.is_used_up() && self.failures <= MAX_FAILURES
    }

    /// The formula is satisfiable exactly if one of the cases that are left is.
    pub fn open_cases(&mut self, formula: Term) -> Open {
        let g = self.g;
        // What no split helps with would stay open in each case of the rest.
        let goal = Goal::new(g, formula);
        let [plain, rest] = goal.divided(g, choice::can_split(g, goal));
        let is_whole = plain == FALSE || rest == FALSE;
        let plain = match if is_whole { Solution::Unknown } else { (self.decide)(plain, self.budget) } {
            Solution::Sat(model) => return Err(model),
            Solution::Unsat => FALSE,
            Solution::Unknown => plain,
        };
        Ok([self.open(plain, 0)?, self.open(rest, 0)?].concat())
    }

    fn open(&mut self, mut formula: Term, depth: u32) -> Open {
        let g = self.g;
        // Ranges are dear, so they wait until the goal has no distance left to split on.
        for using in [Using::Equations, Using::Ranges] {
            if self.is_hopeful() {
                formula = conditioned(g, formula, using, self.budget);
            }
            if g.is_const(formula) || depth == MAX_DEPTH || !self.is_hopeful() {
                break;
            }
            let (split, ways) = self.budget.with_graph(g, |_| {
                let goal = Goal::new(g, formula);
                let ways = goal.ways(g);
                let split = match using {
                    Using::Equations => choice::for_distances(g, goal),
                    Using::Ranges if ways.is_some() => choice::for_equations(g, goal),
                    Using::Ranges => choice::for_equations(g, goal).or_else(|| choice::for_rest(g, goal)),
                };
                (split, ways)
            });
            if split.is_none() && using == Using::Equations {
                continue;
            }
            let parts = split.map(|split| split.into_iter().map(|condition| g.and(formula, condition)).collect());
            for (parts, most) in [(parts, MAX_OPEN), (ways, MAX_WAYS)] {
                if let Some(open) = parts.map(|parts| self.each(parts, depth, most)).transpose()?.flatten() {
                    return Ok(open);
                }
            }
            break;
        }
        let solution = match formula {
            FALSE => Solution::Unsat,
            _ if self.is_hopeful() => (self.decide)(formula, self.budget),
            _ => Solution::Unknown,
        };
        match solution {
            Solution::Sat(model) => Err(model),
            Solution::Unsat => Ok(Vec::new()),
            Solution::Unknown => {
                self.failures += 1;
                Ok(vec![formula])
            }
        }
    }

    fn each(&mut self, parts: Vec<Term>, depth: u32, most: usize) -> Result<Option<Vec<Term>>, Model> {
        let mut open = Vec::new();
        for part in parts {
            open.extend(self.open(part, depth + 1)?);
            if open.len() > most {
                return Ok(None);
            }
        }
        Ok(Some(open))
    }
}
