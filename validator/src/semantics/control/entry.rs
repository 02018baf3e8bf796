//! The start and the end of a run: arguments, globals, and what the caller is left with.

use super::Machine;
use crate::contract::Contract;
use crate::semantics::access::Entering;
use crate::semantics::attributes::abi::{Abi, signature_of};
use crate::semantics::attributes::claims::{implies_noundef, is_dereferenceable, is_lent_object};
use crate::semantics::attributes::vetting::note_guarantees;
use crate::semantics::calls::{Answers, Loans};
use crate::semantics::constant::Constants;
use crate::semantics::context::{Context, Exec, Ledger, Stop};
use crate::semantics::library::is_library_function;
use crate::semantics::memory::{Exposure, Initializer, Memory, Outer, Storage};
use crate::semantics::operations::space::doubt_target_spaces;
use crate::semantics::outcome::{Exit, Outcome};
use crate::semantics::settings::Settings;
use crate::term::{FALSE, Input, Part, TRUE};
use crate::value::{Leaf, Scalar, Value, select};
use crate::world::{Pair, SharedGlobal, Trail, World, block};
use crate::{Approximation, Side};
use gepard_ir::{AttributeKind, Attributes, ConstId, Feature, GlobalId, MetadataKind, Param, TypeId};

/// Runs the function under test of one side. A call without side effects that matches one of the `answers` does what
/// that one did.
pub fn execute<'w>(
    world: &'w World<'w>,
    side: Side,
    settings: &'w Settings,
    answers: Option<Answers<'w>>,
) -> Result<Outcome<'w>, Stop> {
    let mut machine = Machine::new(world, side, settings, answers);
    let exit = match machine.run_root() {
        Err(Stop::Undefined) => Exit::none(&machine.monitor.memory),
        exit => exit?,
    };
    let memory = std::mem::replace(&mut machine.monitor.memory, Memory::new(world, side));
    Ok(machine.take_outcome(memory, exit))
}

/// The bytes of a global's initializer, with the memory that gives their tags a meaning.
pub fn evaluate_initializer<'w>(
    world: &'w World<'w>,
    side: Side,
    settings: &'w Settings,
    initializer: ConstId,
) -> Result<(Memory<'w>, Option<Initializer>, Ledger), Stop> {
    let (memory, mut cx) = (Memory::new(world, side), Context::new(world, side, settings));
    let bytes = Constants::default().initializer(&mut cx, &memory, initializer)?;
    Ok((memory, bytes, cx.ledger))
}

/// What an argument from outside may be, beside any value of its type.
#[derive(Clone, Copy)]
struct Oddities {
    poison: bool,
    undef: bool,
}

impl Machine<'_> {
    fn run_root(&mut self) -> Exec<Exit> {
        let (id, entering) = self.start_root()?;
        let result = self.run_function(id, entering)?;
        Ok(self.end_root(result))
    }

    pub(super) fn start_root(&mut self) -> Exec<(GlobalId, Entering)> {
        let (cx, memory) = (&mut self.cx, &mut self.monitor.memory);
        let roots = cx.world.pair.roots;
        let (id, global) = (roots[cx.side as usize], &cx.module.globals[roots[cx.side as usize]]);
        let Some(function) = global.function().filter(|function| !function.is_declaration()) else {
            return cx.unsupported("a function without a body");
        };
        memory.null_is_valid = function.attributes.has(AttributeKind::NullPointerIsValid);
        if is_library_function(&global.name) {
            cx.doubt(TRUE, Approximation::LibraryDefinition);
        }
        note_guarantees(cx, "", function);
        let interface = signature_of(cx.module, function).named(&Abi::of_function(cx.module, function).to_string());
        cx.unmodelled(interface, Approximation::CallingConvention);
        if !memory.is_segment {
            memory.has_undef_inputs = cx.settings.undef_everywhere;
            self.calls.loans = Loans::of(cx.world.pair);
            self.monitor.checks_writable = cx.world.pair.adds_noalias || cx.side == Side::Source;
        }
        self.load_globals()?;
        doubt_target_spaces(&mut self.cx);
        self.make_earlier_calls()?;
        let args = self.arguments(roots, 0)?;
        self.journal.arguments = args.clone();
        Ok((id, Entering::from_outside(function, args)))
    }

    pub(super) fn end_root(&mut self, result: Value) -> Exit {
        let (cx, memory) = (&mut self.cx, &mut self.monitor.memory);
        let (g, returns) = (cx.g, cx.guard());
        let (mut unwinds, mut exception) = (FALSE, Value::new());
        for thrown in std::mem::take(&mut self.calls.thrown) {
            exception = if unwinds == FALSE {
                [thrown.object].into()
            } else {
                select(g, thrown.guard, &[thrown.object], &exception)
            };
            unwinds = g.or(unwinds, thrown.guard);
        }
        cx.set_guard(g.or(returns, unwinds));
        if memory.locals.iter().any(|local| local.storage == Storage::Heap) {
            for (ends, value) in [(returns, &result), (unwinds, &exception)] {
                for scalar in cx.world.settle(value).into_iter().filter(|scalar| scalar.is_pointer()) {
                    memory.escape(g.and(ends, g.not(scalar.poison)), scalar.block);
                }
            }
            memory.spread_escapes(cx.guard(), cx.facts(), &[]);
        }
        let mut left = Vec::new();
        for (index, local) in memory.locals.iter_mut().enumerate().filter(|(_, local)| local.storage == Storage::Heap) {
            let readable = cx.facts().reduce(g, g.and(local.escaped, local.alive));
            if readable != FALSE {
                cx.doubt(g.and(readable, local.leaked), Approximation::LeakedAddress);
                left.push(Exposure {
                    local: index,
                    readable,
                    writable: readable,
                    nameable: readable,
                    is_read_only: FALSE,
                });
                local.is_handed_over = g.or(local.is_handed_over, readable);
            }
        }
        Exit { returns, unwinds, result, exception, view: memory.view(Outer::ALL, left) }
    }

    /// The arguments of a call from outside. They are the inputs from number `first` on.
    pub(super) fn arguments(&mut self, functions: [GlobalId; 2], first: u32) -> Exec<Vec<Value>> {
        let (pair, settings) = (self.cx.world.pair, self.cx.settings);
        let function = |side: usize| pair.modules[side].globals[functions[side]].function();
        let params = |side: usize| -> &[Param] { function(side).map_or(&[], |function| &function.params) };
        let contract = Contract::new(None, function(0), params(0).len());
        let mut args = Vec::new();
        for (index, (own, promised)) in params(self.cx.side as usize).iter().zip(params(0)).enumerate() {
            // What the source rules out need not be tried.
            let is_open = !implies_noundef(&promised.attributes);
            let oddities = Oddities {
                poison: settings.poison_inputs && is_open,
                undef: settings.undef_inputs && is_open && first == 0,
            };
            let arg = self.argument(first + index as u32, own.ty, oddities)?;
            let blocks = || arg.iter().filter(|arg| arg.is_pointer()).map(|arg| arg.block);
            if self.outlives_calls(&promised.attributes, &contract, index) {
                self.monitor.memory.pinned.extend(blocks());
            }
            if is_dereferenceable(&promised.attributes) || is_lent_object(&promised.attributes) {
                self.monitor.memory.speculable.extend(blocks());
            }
            args.push(arg);
        }
        Ok(args)
    }

    /// Whether the source promises that no callee frees the object behind a parameter.
    fn outlives_calls(&self, attributes: &Attributes, contract: &Contract, index: usize) -> bool {
        if is_lent_object(attributes) {
            return true;
        }
        if !self.cx.has(Feature::DereferenceableAtPoint) {
            return is_dereferenceable(attributes);
        }
        contract.no_free || (is_dereferenceable(attributes) && contract.params[index].keeps_object())
    }

    fn argument(&self, index: u32, ty: TypeId, oddities: Oddities) -> Exec<Value> {
        let (cx, memory) = (&self.cx, &self.monitor.memory);
        let input = |(scalar, &leaf): (u32, &Leaf)| {
            let parts = |part: Part| Input::Argument { index, scalar, part };
            let input =
                if oddities.poison { memory.input(leaf, parts, &[]) } else { memory.defined_input(leaf, parts, &[]) };
            if !oddities.undef {
                return input;
            }
            let root = Trail::root_of_argument(index, scalar);
            if leaf == Leaf::Provenance {
                return input;
            }
            if memory.has_undef_inputs {
                return memory.wavering(input, cx.point.site.then(root.0), root, parts, &[]);
            }
            let undef = Scalar { poison: input.poison, ..cx.undef(leaf, cx.point.site.then(root.0), root) };
            cx.world.mark_as_input(cx.point.site.then(root.0));
            Scalar::select(cx.g, cx.world.input(parts(Part::Undef), 1, &[]), undef, input)
        };
        Ok((0..).zip(&cx.shape(ty)?.leaves).map(input).collect())
    }

    fn load_globals(&mut self) -> Exec<()> {
        let (cx, memory) = (&mut self.cx, &mut self.monitor.memory);
        let (pair, side) = (cx.world.pair, cx.side as usize);
        if pair.reshares_state() {
            cx.gap(Approximation::ReplacedGlobal);
        }
        for global in &pair.globals {
            if global.may_be_replaced {
                cx.doubt(TRUE, Approximation::ReplacedGlobal);
            }
            // Other code may write it through a pointer that it was given, or read it whatever it promises.
            let constancy = [0, 1].map(|side| Some(pair.modules[side].globals[global.ids[side]?].variable()?.constant));
            if matches!(constancy, [Some(old), Some(new)] if old != new) && global.block < block::FIRST_HIDDEN {
                cx.gap(Approximation::ReplacedGlobal);
            }
            let Some(id) = global.ids[side] else { continue };
            // Such a symbol may be null, or lie where another does.
            if cx.module.globals[id].metadata.iter().any(|it| it.kind == MetadataKind::AbsoluteSymbol) {
                cx.doubt(TRUE, Approximation::UncheckedMetadata);
                cx.gap(Approximation::UncheckedMetadata);
            }
            let is_fresh = cx.settings.from_start || (global.is_private && pair.scope.earlier.is_some());
            let is_known = is_fresh || pair.usage[side].is_unchanging(cx.module, id);
            let definition = Pair::exact_definition(cx.module, id).and_then(|global| global.variable());
            let Some(initializer) = definition.and_then(|variable| variable.initializer).filter(|_| is_known) else {
                continue;
            };
            match self.constants.initializer(cx, memory, initializer) {
                Ok(Some(bytes)) => drop(memory.initializers.insert(global.block, bytes)),
                Ok(None) | Err(Stop::Unsupported(_)) => {
                    let key = pair.usage[side].contents(id).unwrap_or_default().then(global.block);
                    cx.unchecked(key, Approximation::OpaqueInitializer);
                }
                Err(stop) => return Err(stop),
            }
        }
        // These pointers are inputs that the target never sees, so nothing shows that one of them is missing.
        let is_lost_input =
            |it: &SharedGlobal| it.ids[1].is_none() && !it.is_function && !memory.initializers.contains_key(&it.block);
        let may_load_own = || {
            pair.globals.iter().any(is_lost_input)
                || (memory.is_segment && pair.stores_pointers && pair.works_with_lost_global())
        };
        if cx.side == Side::Source && pair.loads_pointers && pair.points_to_hidden() && may_load_own() {
            cx.gap(Approximation::ReplacedGlobal);
        }
        Ok(())
    }
}
