//! Whether a rule would keep InstCombine from ending.
//!
//! From instances of the rule's source, it follows every order in which the rule, the real `instcombine` and the other
//! rules of the file can rewrite the function, and looks for a state that comes back. Finding none proves nothing.

mod apply;
mod matcher;
mod state;

use crate::flow::Side;
use crate::instance::{Instance, constant_operands, typical, variations};
use crate::lower::GLOBAL;
use crate::rule::{Kind, Rule, Ty};
use crate::soundness::Prover;
use crate::typing::Typing;
use apply::{obstacle, rewritten};
use gepard_ir::Version;
use gepard_llvm::{Llvm, Outcome, Pipeline, Session};
use gepard_referee::Referee;
use state::State;
use std::time::Duration;

const WIDTHS: [u32; 2] = [8, 32];
/// How many states are looked at from one instance, for each iteration that is allowed.
const STATES_PER_ITERATION: usize = 8;
const INSTCOMBINE: &str = "instcombine";

/// Rewrites that do not end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cycle {
    /// The instructions of the first state.
    pub start: String,
    /// Who rewrites, and the state after it.
    pub steps: Vec<(String, String)>,
    /// Whether the last state is the first again. Otherwise the rule still applied at the iteration bound.
    pub repeats: bool,
    /// The constants that have to be constant expressions for it, if any.
    pub constant_expressions: Vec<String>,
}

/// What a search for loops found, and how far it went.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Termination {
    pub cycles: Vec<Cycle>,
    /// How many instances were followed. With none, nothing is known.
    pub instances: usize,
    /// The version of the LLVM whose `instcombine` took part.
    pub llvm: Option<String>,
    pub notes: Vec<String>,
}

struct Optimizer {
    session: Session,
    combine: Pipeline,
    simplify: Pipeline,
    version: Version,
}

pub struct LoopFinder<'r> {
    /// With its typing, each rule that the matcher can apply.
    rules: Vec<(&'r Rule, Typing)>,
    optimizer: Option<Optimizer>,
    referee: Referee,
    time: Duration,
    /// How often one rule may apply in a row of rewrites.
    pub max_iterations: usize,
}

/// Who rewrites a function.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Actor {
    Rule(usize),
    InstCombine,
}

/// One walk from one instance.
struct Walk {
    /// The first is the rule in question.
    actors: Vec<Actor>,
    path: Vec<(Actor, State)>,
    finished: Vec<String>,
}

impl Optimizer {
    /// `None` if this LLVM cannot read the function, or gives none back.
    fn run(&mut self, state: &State, simplify: bool) -> Option<State> {
        let text = state.module.unsupported_by(self.version).is_none().then(|| state.module.print(self.version))?;
        match self.session.run(&text, if simplify { &self.simplify } else { &self.combine }) {
            Ok(Outcome::Finished(output)) => State::parse(&output.text),
            _ => None,
        }
    }
}

fn state(rule: &Rule, instance: &Instance, side: Side) -> Option<State> {
    State::written(instance.body(rule), side)
}

/// The instance with a constant expression for each constant in turn, and then for all.
fn with_constant_expressions(rule: &Rule, instance: &Instance) -> Vec<(Vec<String>, Instance)> {
    let mut constants = rule.live_of_kind(&Kind::Constant);
    constants.retain(|&id| matches!(instance.types[id], Ty::Int(_)));
    let groups = constants.chunks(1).chain((constants.len() > 1).then_some(&constants[..]));
    let replace = |group: &[usize]| {
        let mut opaque = instance.clone();
        for (id, text) in opaque.constants.iter_mut().filter(|constant| group.contains(&constant.0)) {
            *text = format!("ptrtoint (ptr {GLOBAL} to {})", instance.types[*id]);
        }
        (group.iter().map(|&id| rule.label(id)).collect(), opaque)
    };
    groups.map(replace).collect()
}

impl<'r> LoopFinder<'r> {
    /// Without an LLVM, only loops among the rules are found.
    pub fn new(prover: &Prover, rules: &'r [Rule], llvm: Option<&Llvm>) -> Result<Self, gepard_llvm::Error> {
        let open = |llvm: &Llvm| {
            let mut session = Session::new(llvm);
            let (combine, simplify) = (session.pipeline(INSTCOMBINE)?, session.pipeline("instsimplify")?);
            let version = Version(llvm.version().major).clamp(Version::OLDEST, Version::DEFAULT);
            Ok::<_, gepard_llvm::Error>(Optimizer { session, combine, simplify, version })
        };
        let applicable = rules.iter().filter(|rule| obstacle(rule).is_none());
        let mut referee = prover.referee();
        referee.options.undef_inputs = false;
        Ok(Self {
            rules: applicable.filter_map(|rule| Some((rule, Typing::new(rule).ok()?))).collect(),
            optimizer: llvm.map(open).transpose()?,
            referee,
            time: prover.time / 8,
            max_iterations: 16,
        })
    }

    /// `rule` is one of those given to `new`.
    pub fn examine(&mut self, rule: &Rule) -> Termination {
        let (mut found, limit) = (Termination::default(), self.referee.work() + self.time);
        let typical: Vec<Instance> =
            WIDTHS.iter().filter_map(|&width| typical(&mut self.referee, rule, width)).collect();
        let immediate = typical.first().map_or(Vec::new(), |first| variations(&mut self.referee, rule, first.clone()));
        let Some(own) = self.rules.iter().position(|known| std::ptr::eq(known.0, rule)) else {
            return self.round_trips(rule, immediate.iter().chain(typical.get(1)));
        };
        let opaque = typical.iter().rev().flat_map(|instance| with_constant_expressions(rule, instance));
        let instances = immediate.into_iter().chain(typical.get(1).cloned()).map(|it| (Vec::new(), it)).chain(opaque);

        let others: Vec<Actor> = (0..self.rules.len()).filter(|&other| other != own).map(Actor::Rule).collect();
        let mut casts = vec![vec![Actor::InstCombine], others.clone()];
        casts.extend((!others.is_empty()).then(|| [&[Actor::InstCombine][..], &others].concat()));
        let (mut seen, mut simplified, mut builds_expression) = (Vec::new(), 0, false);
        for (constant_expressions, instance) in instances {
            if !found.cycles.is_empty() || (found.instances > 0 && self.referee.work() > limit) {
                break;
            }
            let Some(start) = state(rule, &instance, Side::Source).filter(|start| !seen.contains(&start.key)) else {
                continue;
            };
            seen.push(start.key.clone());
            // InstCombine tries InstSimplify first, so no fold ever sees such an instance.
            if self.optimizer.as_mut().and_then(|it| it.run(&start, true)).is_some_and(|it| it.key != start.key) {
                simplified += usize::from(constant_expressions.is_empty());
                continue;
            }
            let Some(first) = self.step(Actor::Rule(own), &start) else { continue };
            found.instances += 1;
            builds_expression |= !constant_expressions.is_empty() && !constant_operands(rule, &rule.target).is_empty();
            self.compare_with_llvm(&start, &first, &mut found);
            for cast in casts.iter().take(if found.cycles.is_empty() { 3 } else { 2 }) {
                let actors = [&[Actor::Rule(own)], &cast[..]].concat();
                let mut walk = Walk { actors, path: vec![(Actor::Rule(own), start.clone())], finished: Vec::new() };
                let cycle = self.visit(&mut walk, Actor::Rule(own), first.clone());
                let is_new = |cycle: &Cycle| found.cycles.iter().all(|known| known.steps != cycle.steps);
                if let Some(cycle) = cycle.filter(is_new).filter(|_| found.cycles.is_empty() || cast == &others) {
                    found.cycles.push(Cycle { constant_expressions: constant_expressions.clone(), ..cycle });
                }
            }
        }
        if builds_expression && found.cycles.is_empty() {
            let advice = "it would compute with constant expressions too; the guide prefers m_ImmConstant, which is `isImmediate`";
            found.notes.push(advice.into());
        }
        match &self.optimizer {
            _ if found.instances == 0 && simplified > 0 => {
                found.instances = simplified;
                found.llvm = self.optimizer.as_ref().map(|it| it.session.llvm().version().to_string());
                found
                    .notes
                    .push("instsimplify already folds every instance, so InstCombine would never try the rule".into());
            }
            _ if found.instances == 0 => found.notes.push("no instance was found that the rule applies to".into()),
            Some(optimizer) if found.llvm.is_none() => {
                found.notes.push(format!("{} cannot read or combine the instances", optimizer.session.llvm()));
            }
            _ => {}
        }
        found
    }

    /// For a rule that the matcher cannot apply: whether instcombine turns its target back into its source.
    fn round_trips<'i>(&mut self, rule: &Rule, instances: impl Iterator<Item = &'i Instance>) -> Termination {
        let why = obstacle(rule).unwrap_or_default();
        let Some(optimizer) = &mut self.optimizer else {
            return Termination { notes: vec![why], ..Termination::default() };
        };
        let mut found =
            Termination { llvm: Some(optimizer.session.llvm().version().to_string()), ..Termination::default() };
        found.notes.push(format!("only whether instcombine undoes it was checked, since {why}"));
        for instance in instances {
            let Some((start, rewritten)) = state(rule, instance, Side::Source).zip(state(rule, instance, Side::Target))
            else {
                continue;
            };
            let Some(combined) = optimizer.run(&rewritten, false).filter(|_| rewritten.key != start.key) else {
                continue;
            };
            found.instances += 1;
            if combined.key == start.key {
                let steps = vec![(rule.name.clone(), rewritten.text()), (INSTCOMBINE.to_owned(), combined.text())];
                found.cycles.push(Cycle {
                    start: start.text(),
                    steps,
                    repeats: true,
                    constant_expressions: Vec::new(),
                });
                break;
            }
        }
        found
    }

    fn compare_with_llvm(&mut self, start: &State, rewritten: &State, found: &mut Termination) {
        let Some(optimizer) = self.optimizer.as_mut().filter(|_| found.llvm.is_none()) else { return };
        let Some((before, after)) = optimizer.run(start, false).zip(optimizer.run(rewritten, false)) else { return };
        found.llvm = Some(optimizer.session.llvm().version().to_string());
        if before.key != start.key && before.key == after.key {
            found
                .notes
                .push("on the first instance, instcombine already reaches the same result without the rule".into());
        }
    }

    fn step(&mut self, actor: Actor, state: &State) -> Option<State> {
        match actor {
            Actor::Rule(index) => {
                rewritten(&state.graph()?, &mut self.referee, self.rules[index].0, &self.rules[index].1)
            }
            Actor::InstCombine => self.optimizer.as_mut()?.run(state, false).filter(|next| next.key != state.key),
        }
    }

    /// Goes on from the state that `actor` has just made, depth first.
    fn visit(&mut self, walk: &mut Walk, actor: Actor, state: State) -> Option<Cycle> {
        if walk.finished.contains(&state.key) || walk.finished.len() > STATES_PER_ITERATION * self.max_iterations {
            return None;
        }
        let earlier = walk.path.iter().position(|step| step.1.key == state.key);
        walk.path.push((actor, state.clone()));
        let turns = |steps: &[(Actor, State)], actor: Actor| steps.iter().filter(|step| step.0 == actor).count();
        let cycle = match earlier {
            // A cycle without the rule in question is reported with the rules that make it.
            Some(first) => {
                (turns(&walk.path[first + 1..], walk.actors[0]) > 0).then(|| self.cycle(&walk.path[first..], true))
            }
            None if turns(&walk.path[1..], actor) > self.max_iterations => {
                (actor == walk.actors[0]).then(|| self.cycle(&walk.path, false))
            }
            None => {
                // Others go first: that the rule matches its own result matters less than who undoes it.
                let mut actors = walk.actors.clone();
                actors.rotate_left(1);
                let cycle = actors
                    .into_iter()
                    .find_map(|next| self.step(next, &state).and_then(|it| self.visit(walk, next, it)));
                walk.finished.push(state.key);
                cycle
            }
        };
        walk.path.pop();
        cycle
    }

    fn cycle(&self, path: &[(Actor, State)], repeats: bool) -> Cycle {
        let describe = |(actor, state): &(Actor, State)| match actor {
            Actor::Rule(index) => (self.rules[*index].0.name.clone(), state.text()),
            Actor::InstCombine => (INSTCOMBINE.to_owned(), state.text()),
        };
        let steps = path[1..].iter().map(describe).collect();
        Cycle { start: path[0].1.text(), steps, repeats, constant_expressions: Vec::new() }
    }
}
