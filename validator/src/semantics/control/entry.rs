//! The start and the end of a run: arguments, globals, and what the caller is left with.

use crate::Approximation;
use crate::Side;
use crate::semantics::attributes::contract::Contract;
use crate::semantics::memory::{Exposure, Initializer, Memory, Storage};
use crate::semantics::{Exec, Machine, Outcome, Relaxed, Settings, Stop};
use crate::term::{FALSE, Facts, Input, Part, Site, TRUE, Term};
use crate::value::{Leaf, Scalar, Value, origin, select};
use crate::world::{Pair, Revision, World, block};
use gepard_ir::{Attributes, ConstId, GlobalId, TypeId};
use std::rc::Rc;

/// Runs the function under test of one side. The source needs the target's outcome as `rival`, to agree with it on
/// calls without side effects.
pub fn execute<'w>(
    world: &'w World<'w>,
    side: Side,
    settings: &'w Settings,
    rival: Option<Rc<Outcome<'w>>>,
) -> Result<Outcome<'w>, Stop> {
    let mut machine = Machine::new(world, side, settings, rival);
    match machine.run_root() {
        Ok(()) | Err(Stop::Undefined) => Ok(machine.out),
        Err(stop) => Err(stop),
    }
}

/// The bytes of a global's initializer, with the memory that gives their tags a meaning.
pub fn evaluate_initializer<'w>(
    world: &'w World<'w>,
    side: Side,
    settings: &'w Settings,
    initializer: ConstId,
) -> Result<(Memory<'w>, Option<Initializer>), Stop> {
    let mut machine = Machine::new(world, side, settings, None);
    let bytes = machine.initializer(initializer)?;
    Ok((machine.out.memory, bytes))
}

impl<'w> Machine<'w> {
    pub(in crate::semantics) fn new(
        world: &'w World<'w>,
        side: Side,
        settings: &'w Settings,
        rival: Option<Rc<Outcome<'w>>>,
    ) -> Self {
        let module = world.pair.module(side);
        Self {
            world,
            g: &world.g,
            side,
            module,
            settings,
            rival,
            out: Outcome::new(Memory::new(world, side)),
            guard: TRUE,
            facts: Facts::default(),
            site: Site(side as u64).named("entry"),
            label: Site::default(),
            line: module.globals[world.pair.roots[side as usize]].line,
            subject: Site::default(),
            lane: 0,
            steps: 0,
            choices_made: 0,
            float_mode: None,
            stack: Vec::new(),
            promises: Vec::new(),
            marks_used: 0,
            accesses: Default::default(),
            narrowings: Vec::new(),
            slots: Default::default(),
            volatile_reads: Vec::new(),
            va_lists: Vec::new(),
            may_unwind: true,
            thrown: Vec::new(),
            shapes: Default::default(),
            constants: Default::default(),
            plans: Default::default(),
        }
    }

    fn run_root(&mut self) -> Exec<()> {
        let (id, args, contract) = self.start_root()?;
        let result = self.run_function(id, args, contract)?;
        self.end_root(result);
        Ok(())
    }

    /// Prepares the call of the function under test.
    pub(in crate::semantics) fn start_root(&mut self) -> Exec<(GlobalId, Vec<Value>, Contract)> {
        let id = self.world.pair.roots[self.side as usize];
        let Some(function) = self.module.globals[id].function().filter(|function| !function.is_declaration()) else {
            return self.unsupported("a function without a body");
        };
        self.out.memory.null_is_valid = function.attributes.has("null_pointer_is_valid");
        if self.side == Side::Target {
            self.out.memory.likely_owners =
                self.settings.relaxation.loose_addresses.iter().filter_map(|loose| loose.block).collect();
        }
        self.out.memory.uninitialized_copy_is_poison = self.relaxes(Side::Source, Relaxed::STORE_UNDEF);
        self.out.memory.uninitialized_is_poison = self.relaxes(Side::Source, Relaxed::UNINITIALIZED_LOAD);
        if crate::semantics::library::names::is_library_function(&self.module.globals[id].name) {
            self.doubt(TRUE, Approximation::LibraryDefinition);
        }
        self.note_root(function);
        self.load_globals()?;
        self.note_target_spaces();
        self.make_earlier_calls()?;
        let args = self.arguments(self.world.pair.roots, 0)?;
        self.out.arguments = args.clone();
        let contract = Contract::new(None, Some(function), args.len());
        Ok((id, args, contract))
    }

    /// Records what the caller is left with.
    pub(in crate::semantics) fn end_root(&mut self, result: Value) {
        let g = self.g;
        (self.out.result, self.out.returns) = (result, self.guard);
        for (guard, exception) in std::mem::take(&mut self.thrown) {
            let first = self.out.unwinds == FALSE;
            self.out.exception = if first { exception } else { select(g, guard, &exception, &self.out.exception) };
            self.out.unwinds = g.or(self.out.unwinds, guard);
        }
        self.set_guard(g.or(self.out.returns, self.out.unwinds));
        if self.out.memory.locals.iter().any(|local| local.storage == Storage::Heap) {
            for scalar in self.world.settle(&self.out.result).into_iter().filter(|scalar| scalar.is_pointer()) {
                self.out.memory.escape(g.and(self.out.returns, g.not(scalar.poison)), scalar.block);
            }
            self.out.memory.spread_escapes(self.guard, &self.facts, &[]);
        }
        let mut left = Vec::new();
        for (index, local) in self.out.memory.locals.clone().into_iter().enumerate() {
            let readable = self.facts.reduce(g, g.and(local.escaped, local.alive));
            if local.storage == Storage::Heap && readable != FALSE {
                self.doubt(g.and(readable, local.leaked), crate::semantics::operations::pointer::LEAKED);
                left.push(Exposure { local: index, readable, writable: readable, nameable: readable });
            }
        }
        self.out.view = self.out.memory.view(None, left);
    }

    /// A scalar that the environment supplies.
    pub(in crate::semantics) fn input_scalar(
        &self,
        leaf: Leaf,
        input: impl Fn(Part) -> Input,
        args: &[Term],
        may_be_poison: bool,
    ) -> Scalar {
        let world = self.world;
        let poison = if may_be_poison { world.input(input(Part::Poison), 1, args) } else { FALSE };
        match leaf {
            Leaf::Int(bits) => Scalar::number(world.input(input(Part::Bits), bits, args), poison),
            Leaf::Float(kind) => Scalar::number(world.input(input(Part::FloatBits), kind.bits(), args), poison),
            Leaf::Pointer | Leaf::PointerIn(_) => {
                let bits = world.input(input(Part::Offset), world.pair.pointer_bits, args);
                let block = world.input_block(input(Part::Block), args);
                let pointer = Scalar { bits, poison, block, origin: self.g.int(origin::BITS, origin::NONE) };
                let mut pointer = self.out.memory.confine(leaf.space().unwrap_or(0), pointer);
                if self.out.memory.null_is_valid {
                    pointer.block = self.g.ite(self.g.is_zero(pointer.block), world.block(block::WILD), pointer.block);
                }
                pointer
            }
        }
    }

    /// The arguments of a call from outside. They are the inputs from number `first` on.
    pub(in crate::semantics) fn arguments(&mut self, functions: [GlobalId; 2], first: u32) -> Exec<Vec<Value>> {
        let pair = self.world.pair;
        let params =
            |side: usize| pair.modules[side].globals[functions[side]].function().map_or(&[][..], |it| &it.params);
        let source = pair.modules[0].globals[functions[0]].function();
        let contract = Contract::new(None, source, params(0).len());
        let mut args = Vec::new();
        for (index, (own, promised)) in (first..).zip(params(self.side as usize).iter().zip(params(0))) {
            // What the source rules out need not be tried.
            let defined = crate::semantics::attributes::claims::implies_noundef(&promised.attributes);
            let arg = self.argument(index, own.ty, !defined, !defined && first == 0)?;
            let blocks = || arg.iter().filter(|arg| arg.is_pointer()).map(|arg| arg.block);
            if self.outlives_calls(&promised.attributes, &contract, (index - first) as usize) {
                self.out.memory.pinned.extend(blocks());
            }
            if ["dereferenceable", "dereferenceable_or_null", "sret", "byref"]
                .iter()
                .any(|it| promised.attributes.has(it))
            {
                self.out.memory.speculable.extend(blocks());
            }
            args.push(arg);
        }
        Ok(args)
    }

    /// Whether the source promises that no callee frees the object behind a parameter.
    fn outlives_calls(&self, attributes: &Attributes, contract: &Contract, index: usize) -> bool {
        let is_dereferenceable = attributes.has("dereferenceable") || attributes.has("dereferenceable_or_null");
        match self.has(Revision::DereferenceableAtPoint) {
            _ if attributes.has("sret") || attributes.has("byref") => true,
            true => contract.no_free || (is_dereferenceable && contract.params[index].keeps_object()),
            false => is_dereferenceable,
        }
    }

    fn argument(&mut self, index: u32, ty: TypeId, may_be_poison: bool, may_be_undef: bool) -> Exec<Value> {
        let shape = self.shape(ty)?;
        let lane = |(lane, &leaf): (u32, &Leaf)| {
            let input = |part: Part| Input::Argument { index, lane, part };
            let scalar = self.input_scalar(leaf, input, &[], self.settings.poison_inputs && may_be_poison);
            if !(self.settings.undef_inputs && may_be_undef) {
                return scalar;
            }
            let root = crate::world::Trail::root_of_argument(index, lane);
            let undef = Scalar { poison: scalar.poison, ..self.undef(leaf, self.site.then(root.0), root) };
            self.world.mark_as_argument(root);
            Scalar::select(self.g, self.world.input(input(Part::Undef), 1, &[]), undef, scalar)
        };
        Ok((0..).zip(&shape.leaves).map(lane).collect())
    }

    fn load_globals(&mut self) -> Exec<()> {
        const OPAQUE: Approximation = Approximation::OpaqueInitializer;
        let pair = self.world.pair;
        for global in &pair.globals {
            if global.may_be_replaced {
                self.doubt(TRUE, Approximation::ReplacedGlobal);
            }
            let Some(id) = global.ids[self.side as usize] else { continue };
            let usage = pair.usage[self.side as usize];
            let is_fresh = self.settings.from_start || (global.is_private && pair.scope.earlier.is_some());
            let known = is_fresh || usage.is_unchanging(self.module, id);
            let definition = Pair::exact_definition(self.module, id).and_then(|global| global.variable());
            let Some(initializer) = definition.and_then(|variable| variable.initializer).filter(|_| known) else {
                continue;
            };
            match self.initializer(initializer) {
                Ok(Some(bytes)) => drop(self.out.memory.initializers.insert(global.block, bytes)),
                Ok(None) | Err(Stop::Unsupported(_)) => {
                    self.unchecked(usage.contents(id).unwrap_or_default().then(global.block), OPAQUE);
                }
                Err(stop) => return Err(stop),
            }
        }
        Ok(())
    }
}
