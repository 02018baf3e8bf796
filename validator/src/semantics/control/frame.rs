//! Running a function's body: its frame, its regions and its loops.

use super::Machine;
use crate::Approximation;
use crate::contract::Powers;
use crate::semantics::access::{Entered, Entering};
use crate::semantics::attributes::aliasing::Trip;
use crate::semantics::attributes::promises::Ending;
use crate::semantics::attributes::vetting::{implied_float_flags, vet_function_attributes};
use crate::semantics::calls::Thrown;
use crate::semantics::context::{Exec, Point};
use crate::semantics::operations::denormal::DenormalModes;
use crate::semantics::plan::{LoopPlan, Plan, head};
use crate::term::{FALSE, Facts, Graph, Key, Mentions, Site, TRUE, Term};
use crate::value::{Value, select};
use crate::world::vscale_range;
use gepard_ir::{AttributeKind, BlockId, Function, GlobalId, InstId, Region};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

const MAX_CALL_DEPTH: usize = 200;

/// One way into a block.
pub struct Edge {
    pub guard: Term,
    /// The values of its phis, and then the exception if it is a landing pad.
    pub values: Vec<Value>,
}

impl Edge {
    /// One edge that stands for all.
    pub fn join(g: &Graph, mut edges: Vec<Self>) -> Self {
        let Some(mut joined) = edges.pop() else { return Self { guard: FALSE, values: Vec::new() } };
        let guard = edges.iter().rev().fold(joined.guard, |guard, edge| g.or(guard, edge.guard));
        if !joined.values.is_empty() && !edges.is_empty() {
            let facts = Facts::new(g, guard);
            for edge in edges.into_iter().rev() {
                let taken = facts.reduce(g, edge.guard);
                for (value, other) in joined.values.iter_mut().zip(&edge.values) {
                    *value = select(g, taken, other, value);
                }
            }
        }
        Self { guard, ..joined }
    }
}

pub struct Frame<'w> {
    pub id: GlobalId,
    pub function: &'w Function,
    pub plan: Rc<Plan>,
    pub entered: Entered,
    values: Vec<Option<Value>>,
    pub incoming: FxHashMap<BlockId, Vec<Edge>>,
    pub returns: Vec<Edge>,
    pub unwinds: Vec<Thrown>,
    /// The site of the current iteration of the innermost loop.
    pub iteration: Site,
    must_progress: bool,
}

impl Frame<'_> {
    /// `None` while the instruction has not run.
    pub fn value(&mut self, inst: InstId) -> &mut Option<Value> {
        &mut self.values[inst.as_u32() as usize]
    }

    fn ways_out(&self, plan: &LoopPlan) -> usize {
        plan.exits.iter().filter_map(|exit| self.incoming.get(exit)).map(Vec::len).sum()
    }
}

/// Counts that an iteration changes unless it leaves all but its phis as they were.
#[derive(Clone, Copy, PartialEq)]
struct Effects {
    writes: usize,
    calls: usize,
    choices: usize,
    lifetime_changes: u64,
}

/// A call that is being followed, as it began.
pub struct Activation {
    id: GlobalId,
    args: Vec<Value>,
    effects: Effects,
    must_progress: bool,
}

impl<'w> Machine<'w> {
    /// A function that is entered again just as it was before goes on like that for ever. Returns whether it is.
    fn ends_in_recursion(&mut self, latest: &Activation) -> bool {
        let (g, is_same) =
            (self.cx.g, |it: &Activation| (it.id, &it.args, it.effects) == (latest.id, &latest.args, latest.effects));
        let chooses = g.mentions(self.cx.guard(), Mentions::SOURCE_CHOICE | Mentions::TARGET_CHOICE);
        let Some(first) = self.activations.iter().rposition(is_same).filter(|_| !chooses) else { return false };
        let must_progress = self.activations[first..].iter().all(|it| it.must_progress);
        self.cx.ub(g.bool(must_progress), "a recursion that must make progress never ends");
        self.monitor.promises.never_end(&mut self.cx, TRUE);
        true
    }

    /// Runs a body. Afterwards the guard is where it returned, and `calls.thrown` holds where it unwound.
    pub(super) fn run_function(&mut self, id: GlobalId, entering: Entering) -> Exec<Value> {
        let must_progress = !entering.contract.control.contains(Powers::STALL);
        let activation = Activation { id, args: entering.args.clone(), effects: self.effects(), must_progress };
        let (cx, promises) = (&mut self.cx, &self.monitor.promises);
        let function = cx.module.globals[id].function().expect("only functions are run");
        let (poison, nesting) = (cx.poison_value(function.ret)?, promises.nesting(id));
        let is_barred = |it: GlobalId| {
            cx.module.globals[it].function().is_some_and(|it| it.attributes.has(AttributeKind::NoRecurse))
        };
        let closes_cycle = promises.running().skip_while(|&it| it != id).any(is_barred);
        cx.ub(cx.g.bool(closes_cycle), "a norecurse function is part of a recursion");
        let depth = promises.depth();
        if self.ends_in_recursion(&activation) {
            return Ok(poison);
        }
        let cx = &mut self.cx;
        let is_too_nested = nesting >= cx.settings.unroll as usize && cx.guard() != TRUE;
        if depth > MAX_CALL_DEPTH || cx.steps > cx.settings.fuel || is_too_nested {
            cx.exceed(TRUE);
            return Ok(poison);
        }
        let (caller, thrown) = (cx.point, std::mem::take(&mut self.calls.thrown));
        let first_local = self.monitor.memory.locals.len();
        let float_settings = (self.cx.float_flags, self.cx.denormals);
        let mut frame = self.open_frame(id, entering)?;
        self.activations.push(activation);
        frame.incoming.insert(function.order[0], vec![Edge { guard: self.cx.guard(), values: Vec::new() }]);
        let plan = frame.plan.clone();
        self.run_regions(&mut frame, plan.loops.schedule())?;
        self.cx.point = Point { scalar: 0, ..caller };
        (self.cx.float_flags, self.cx.denormals) = float_settings;
        self.calls.thrown = thrown;
        self.activations.pop();
        let result = self.close_frame(&mut frame)?;
        if self.monitor.promises.depth() > 0 {
            self.monitor.end_stack_slots(first_local);
        }
        Ok(result)
    }

    pub(super) fn open_frame(&mut self, id: GlobalId, entering: Entering) -> Exec<Frame<'w>> {
        let (module, cx) = (self.cx.module, &mut self.cx);
        let function = module.globals[id].function().expect("only functions are run");
        cx.point.line = module.globals[id].line;
        vet_function_attributes(cx, &function.attributes)?;
        cx.float_flags = implied_float_flags(&function.attributes);
        let denormals = DenormalModes::of(&function.attributes, cx.world.pair.version);
        if self.monitor.promises.depth() == 0 {
            cx.unmodelled(Key::of(&format!("{denormals:?}")), Approximation::DenormalMode);
        }
        cx.denormals = if self.monitor.promises.depth() == 0 { denormals } else { denormals.within(cx.denormals) };
        let [least, most] = vscale_range(module, id);
        cx.ub(
            cx.g.bool(module.layout.vscale.is_some_and(|it| it < least || it > most)),
            "vscale is outside vscale_range",
        );
        if function.prologue.is_some() {
            return cx.unsupported("prologue data");
        }
        Ok(Frame {
            id,
            function,
            must_progress: !entering.contract.control.contains(Powers::STALL),
            entered: self.monitor.enter(cx, id, entering)?,
            plan: self.plans.entry(id).or_insert_with(|| Rc::new(Plan::new(module, function))).clone(),
            values: vec![None; function.insts.len()],
            incoming: FxHashMap::default(),
            returns: Vec::new(),
            unwinds: Vec::new(),
            iteration: cx.point.site,
        })
    }

    pub(super) fn close_frame(&mut self, frame: &mut Frame) -> Exec<Value> {
        let cx = &mut self.cx;
        let unwinds = cx.g.any(frame.unwinds.iter().map(|thrown| thrown.guard));
        let mut returned = Edge::join(cx.g, std::mem::take(&mut frame.returns));
        let result = returned.values.pop().map_or_else(|| cx.poison_value(frame.function.ret), Ok)?;
        let thrown = frame.unwinds.iter().map(|thrown| (thrown.guard, thrown.object)).collect();
        let ending = Ending { thrown, params: &frame.entered.params, result, returns: returned.guard, unwinds };
        let result = self.monitor.leave(cx, &frame.entered, ending)?;
        self.calls.thrown.append(&mut frame.unwinds);
        Ok(result)
    }

    fn run_regions(&mut self, frame: &mut Frame<'w>, regions: &[Region]) -> Exec<()> {
        regions.iter().try_for_each(|region| match region {
            Region::Block(block) => self.run_block(frame, *block, &mut |_, _| ()),
            Region::Loop(body) => self.run_loop(frame, body),
        })
    }

    fn effects(&self) -> Effects {
        Effects {
            writes: self.monitor.memory.log.len(),
            calls: self.calls.records.len(),
            choices: self.cx.ledger.choices.len(),
            lifetime_changes: self.monitor.memory.lifetime_changes,
        }
    }

    /// An iteration that cannot leave the loop does not count against the bound.
    fn run_loop(&mut self, frame: &mut Frame<'w>, body: &[Region]) -> Exec<()> {
        let (g, head) = (self.cx.g, head(body));
        let (outer, function_plan) = (frame.iteration, frame.plan.clone());
        let plan = &function_plan.loop_plans[&head];
        if plan.may_reorder_floats {
            self.cx.set_guard(TRUE);
            self.cx.doubt(TRUE, Approximation::VectorizeRequest);
        }
        let mut last_values: Vec<Option<Value>> = vec![None; plan.live_out.len()];
        let (mut counted, mut entered) = (0, TRUE);
        let mut states = FxHashSet::<Vec<Value>>::default();
        let (mut previous, depth) = (Vec::new(), self.monitor.aliasing.parallel_loops.len());
        for iteration in 0.. {
            frame.iteration = outer.then(head.as_u32().into()).then(iteration);
            let (ways_out, effects) = (frame.ways_out(plan), self.effects());
            let (accesses, trip) = (self.monitor.accesses, Trip { run: outer.then(head.as_u32().into()), iteration });
            let visits = self.monitor.memory.footprint.len();
            let groups = Some(&plan.parallel_groups).filter(|groups| !groups.is_empty());
            self.monitor.aliasing.parallel_loops.extend(groups.map(|groups| (trip, groups.clone())));
            self.bound_loops += usize::from(plan.must_progress);
            self.run_regions(frame, body)?;
            self.bound_loops -= usize::from(plan.must_progress);
            self.monitor.aliasing.parallel_loops.truncate(depth);
            for (last, &inst) in last_values.iter_mut().zip(&plan.live_out) {
                *last = match (frame.value(inst).take(), last.take()) {
                    (Some(new), Some(old)) => Some(select(g, entered, &new, &old)),
                    (new, old) => new.or(old),
                };
            }
            let Some(edges) = frame.incoming.remove(&head) else { break };
            let again = Edge::join(g, edges);
            entered = again.guard;
            self.cx.set_guard(entered);
            counted += u32::from(frame.ways_out(plan) != ways_out || plan.exits.is_empty() && entered != TRUE);
            if self.effects() != effects || g.mentions(entered, Mentions::SOURCE_CHOICE | Mentions::TARGET_CHOICE) {
                states.clear();
            }
            if !states.insert(again.values.clone()) {
                let (is_bound, is_in_bound) = (frame.must_progress || plan.must_progress, self.bound_loops > 0);
                // A loop around it does not end either, but passes nest loops without minding that.
                self.cx.doubt(g.bool(is_in_bound && !is_bound), Approximation::InheritedAttributes);
                // To wait for another thread is progress.
                let waits = self.monitor.memory.footprint[visits..].iter().any(|it| it.order.is_some());
                self.cx.doubt(g.bool(waits && is_bound), Approximation::ThreadOrdering);
                self.cx.ub(g.bool(is_bound || is_in_bound), "a loop that must make progress never ends");
                self.monitor.promises.never_end(&mut self.cx, TRUE);
                break;
            }
            if counted >= self.cx.settings.unroll || self.cx.steps > self.cx.settings.fuel {
                let only_calls = Effects { writes: effects.writes, calls: effects.calls, ..self.effects() } == effects;
                if only_calls && self.monitor.accesses == accesses && iteration > 0 && previous == again.values {
                    self.cx.ledger.repeats = g.or(self.cx.ledger.repeats, entered);
                }
                self.journal.coverage.cut_loops.entry(frame.id).or_default().push(head);
                self.cx.exceed(TRUE);
                break;
            }
            previous.clone_from(&again.values);
            frame.incoming.insert(head, vec![again]);
        }
        for (last, &inst) in last_values.into_iter().zip(&plan.live_out) {
            *frame.value(inst) = last;
        }
        frame.iteration = outer;
        Ok(())
    }
}
