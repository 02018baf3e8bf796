//! Fitting contexts to a source, and holding a target against them.

use crate::context::{Again, Context, LineId};
use crate::machine::{Machine, Role, Run};
use crate::outcome::Outcome;
use crate::promises::Abi;
use crate::value::Stop;
use crate::{Dice, Program, link};
use std::fmt;

/// How often a context loses an action on suspicion, when the source's own code has undefined behaviour.
const MAX_SUSPECTS: usize = 8;

/// With more allocations than this, their ways to fail are not all tried, and nothing is told apart.
const MAX_ALLOCATIONS: u32 = 5;

/// Contexts in which a source is defined.
pub struct Witnesses<'a> {
    source: Program<'a>,
    witnesses: Vec<Witness>,
}

/// Why the target does not refine the source.
#[derive(Clone, Debug)]
pub struct Difference {
    pub reason: &'static str,
    /// Absent if linking shows the difference.
    pub context: Option<Context>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.reason)?;
        self.context.as_ref().map_or(Ok(()), |context| context.fmt(f))
    }
}

struct Witness {
    context: Context,
    outcome: Outcome,
    abis: Vec<Option<Abi>>,
}

impl<'a> Witnesses<'a> {
    /// Draws so many contexts, and keeps those that can be fitted to the source.
    pub fn gather(source: Program<'a>, seed: u64, tries: usize) -> Self {
        let mut dice = Dice::new(seed);
        let witnesses = (0..tries).filter_map(|_| Witness::fit(source, Context::draw(source, &mut dice))).collect();
        Self { source, witnesses }
    }

    pub fn count(&self) -> usize {
        self.witnesses.len()
    }

    /// `None` means only that no difference was found.
    pub fn tell_apart(&self, target: Program) -> Option<Difference> {
        if let Some(reason) = link::objection(self.source.module, target.module) {
            return Some(Difference { reason, context: None });
        }
        self.witnesses.iter().find_map(|witness| {
            let reason = witness.objection(self.source, target)?;
            Some(Difference { reason, context: Some(witness.context.clone()) })
        })
    }

    /// The difference, without the actions that it does not need.
    pub fn simplify(&self, target: Program, mut difference: Difference) -> Difference {
        let lines: Vec<LineId> = difference.context.iter().flat_map(Context::lines).collect();
        let mut attempt = |edit: &dyn Fn(&mut Context)| {
            let Some(mut context) = difference.context.clone() else { return };
            edit(&mut context);
            let run = run_source(self.source, &context, context.failing);
            let Ok(witness) = Witness::new(context, run) else { return };
            if let Some(reason) = witness.objection(self.source, target) {
                difference = Difference { reason, context: Some(witness.context) };
            }
        };
        attempt(&|context| context.again = Again::Never);
        attempt(&|context| context.failing = 0);
        // Later lines go first, so that the others keep their numbers.
        lines.into_iter().rev().for_each(|line| attempt(&|context| context.retain(|other| other != line)));
        difference
    }
}

fn run_source(source: Program, context: &Context, failing: u32) -> Run {
    Machine::run(source, context, Role::Source, failing)
}

impl Witness {
    fn new(context: Context, run: Run) -> Result<Self, Stop> {
        Ok(Self { context, outcome: run.outcome?, abis: run.abis })
    }

    fn fit(source: Program, mut context: Context) -> Option<Self> {
        let mut suspects = 0;
        loop {
            let run = Machine::run(source, &context, Role::Fitting, context.failing);
            if !run.refused.is_empty() {
                context.retain(|line| !run.refused.contains(&line));
            } else if run.outcome.is_ok() {
                // Nothing shows that the source allows the others.
                context.retain(|line| run.performed.contains(&line));
                return Self::new(context, run).ok();
            } else {
                suspects += 1;
                let suspect = *run.performed.iter().rfind(|&&line| context.can_harm(line))?;
                context.retain(|line| line != suspect);
                if suspects > MAX_SUSPECTS {
                    return None;
                }
            }
        }
    }

    fn objection(&self, source: Program, target: Program) -> Option<&'static str> {
        let role = Role::Target { source, abis: &self.abis };
        let run = |program| Machine::run(program, &self.context, role, self.context.failing).outcome;
        let actual = match run(target) {
            Ok(outcome) => Ok(outcome),
            Err(Stop::Undefined(what)) => Err(what),
            Err(_) => return None,
        };
        let objection = |allowed: &Outcome| actual.as_ref().map_or_else(|what| Some(*what), |it| allowed.objection(it));
        let reason = objection(&self.outcome)?;

        // A value that the source blurs has lost its origin, and may have slipped past a check.
        if !run(source).is_ok_and(|mildest| self.outcome.objection(&mildest).is_none()) {
            return None;
        }

        // An optimizer may remove an allocation, so it need not be the same ones that fail on both sides.
        let (mut failing, mut allocations) = (0, 0);
        while failing < 1 << allocations {
            let run = run_source(source, &self.context, failing);
            allocations = allocations.max(run.allocations);
            let is_excused = match &run.outcome {
                Ok(allowed) => objection(allowed).is_none(),
                Err(_) => self.context.failing != 0,
            };
            if is_excused || allocations > MAX_ALLOCATIONS {
                return None;
            }
            failing += 1;
        }
        Some(reason)
    }
}
