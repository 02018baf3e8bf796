//! Running a function one segment at a time: from a cut point, in any state, to the next ones or to its end.

use super::Machine;
use super::frame::Frame;
use super::travel::{Arrival, Guide, Stations};
use crate::Side;
use crate::semantics::access::{KeptStores, Monitor};
use crate::semantics::attributes::aliasing::TaggedCall;
use crate::semantics::attributes::promises::Promises;
use crate::semantics::attributes::{Access, Flow};
use crate::semantics::calls::{Answers, Calls, FIRST_PURE_TOKEN};
use crate::semantics::context::{Exec, Stop};
use crate::semantics::intrinsics::Narrowings;
use crate::semantics::library::may_deallocate;
use crate::semantics::lifetimes::Lifetime;
use crate::semantics::memory::{
    Entry, Exposure, Havoc, Known, Left, Local, Memory, Name, Outer, Span, Storage, TOKEN_BITS, View,
};
use crate::semantics::operations::integer;
use crate::semantics::outcome::Outcome;
use crate::semantics::settings::Settings;
use crate::term::{FALSE, Input, Key, Site, TRUE, Term};
use crate::value::{Scalar, Value};
use crate::world::{Extent, World, block};
use gepard_ir::{ApInt, BinaryOp, BlockId, ConstKind, Flags, Inst, InstId, MdId, Module, Op};
use rustc_hash::{FxHashMap, FxHashSet};

/// Each cut point has this many tokens: one for the memory there, and the rest for the events of its segment.
const TOKENS_PER_CUT: u64 = 512;

/// A stack slot that exists on both sides throughout, at one address, although one side may never use it.
pub struct Slot {
    pub allocas: [Option<InstId>; 2],
    /// It is the copy behind a `byval` parameter. Those come first.
    pub is_parameter: bool,
    pub size: u64,
    pub align: u64,
    pub space: u32,
    pub escapes: bool,
    /// On each side, the blocks by whose start it may have.
    pub escaped_in: [FxHashSet<BlockId>; 2],
    /// On each side, whether lifetime markers decide when it is alive.
    pub marked: [bool; 2],
    /// What the source's markers tell of that.
    pub lifetime: Option<Lifetime>,
}

impl Slot {
    pub fn extent(&self, world: &World, index: usize) -> Extent {
        let base = world.aligned(self.align, |width| world.input(Input::SpareAddress(Site(index as u64)), width, &[]));
        Extent { base, size: world.word(self.size), present: TRUE, space: world.pair.spaces.get(self.space) }
    }

    /// Whether the sides must agree on its contents.
    pub(super) fn is_shared(&self) -> bool {
        self.escapes || self.is_parameter || !self.allocas.contains(&None)
    }

    fn as_local(&self, world: &World, side: Side, index: usize) -> Local {
        let escaped = world.g.bool(self.escapes);
        Local {
            site: Site(index as u64),
            name: Name::Described(String::new()),
            storage: if self.is_parameter { Storage::ByValue } else { Storage::Stack },
            align: self.align,
            extent: self.extent(world, index),
            address_choice: FALSE,
            identity: world.block(block::FIRST_LOCAL + index as u64),
            made: TRUE,
            alive: world.g.bool(!self.marked[side as usize]),
            coexists: vec![FALSE; index],
            escaped,
            escaped_to_write: escaped,
            family: world.block(0),
            asked_alignment: None,
            is_handed_over: FALSE,
            is_lent: false,
            escapes_somewhere: self.escapes,
            frees: 0,
            may_hold_itself: false,
            escaped_at_fence: None,
            exposed: escaped,
            leaked: FALSE,
        }
    }
}

/// What the source's segment takes from the target's, so that the two build the same terms.
pub struct Precedent<'w> {
    answers: Answers<'w>,
    stores: KeptStores,
}

/// The state in which a segment starts.
pub struct Start<'s, 'w> {
    /// The number of the cut point, the same on both sides.
    pub number: u32,
    /// The cut point whose memory it has; `None` for the function's initial memory.
    pub memory: Option<u32>,
    /// Whether what is loaded may be undef, also if it is not from a slot.
    pub has_leaked_undef: bool,
    /// Where the caller's objects have their full size, if the run goes on from another one.
    pub has_grown: Option<Term>,
    /// Tells it from the other segments, and from the other paths through this one.
    pub path: Key,
    pub from: Arrival,
    /// Where each side starts.
    pub blocks: [BlockId; 2],
    pub stations: &'s Stations,
    /// Where the target's memory is not the source's.
    pub stale: &'s [Span],
    pub precedent: Option<Precedent<'w>>,
}

pub struct Segment<'w> {
    pub outcome: Outcome<'w>,
    pub arrivals: Vec<Arrival>,
    /// What the next segment sees.
    pub view: View,
    /// The accesses of which something is promised.
    pub accesses: Vec<Access>,
    pub tagged_calls: Vec<TaggedCall>,
    /// The last instance of each scope that the segment declares, or zero where it does not.
    pub instances: FxHashMap<MdId, Term>,
    /// Where the bytes of `initializes` are written, as the next segment takes them to be.
    pub is_initialized: Term,
    /// Where the segment leaves memory as it found it.
    pub keeps_memory: Term,
    pub has_read_slot: bool,
    pub access_count: u64,
}

impl<'w> Segment<'w> {
    pub fn precedent(&self) -> Precedent<'w> {
        Precedent { answers: self.outcome.answers(), stores: KeptStores::of(&self.outcome.memory) }
    }
}

pub struct Stepper<'w> {
    pub(super) machine: Machine<'w>,
    pub(super) frame: Frame<'w>,
    pub slots: &'w [Slot],
    /// What the cells held at the start of the segment, each with a value that refines it.
    pub recalled: Vec<[Scalar; 2]>,
    /// As they are on entry to the function.
    memory: Memory<'w>,
    promises: Promises<'w>,
}

/// A binary operation without UB, whose second operand is this constant.
fn with_constant<'m>(module: &'m Module, inst: &Inst) -> Option<(BinaryOp, Flags, &'m ApInt)> {
    let (&Op::Binary(op, flags), &[_, gepard_ir::Value::Const(id)]) = (&inst.op, &inst.operands[..]) else {
        return None;
    };
    let ConstKind::Int(constant) = &module.consts[id].kind else { return None };
    let divides = matches!(op, BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem);
    (!divides).then_some((op, flags, constant))
}

/// Whether the instruction is a function of its first operand alone, and has no UB.
pub fn can_apply(module: &Module, inst: &Inst) -> bool {
    with_constant(module, inst).is_some()
}

impl<'w> Stepper<'w> {
    pub fn new(
        world: &'w World<'w>,
        side: Side,
        settings: &'w Settings,
        slots: &'w [Slot],
        stations: &Stations,
    ) -> Exec<Self> {
        let mut machine = Machine::new(world, side, settings, None);
        machine.monitor.memory.is_segment = true;
        let (id, entering) = machine.start_root()?;
        let frame = machine.open_frame(id, entering)?;
        machine.monitor.memory.locals.clear();
        // In a segment a deallocator is an unknown callee, and yet it frees what is dereferenceable.
        let deallocates = |side: Side| {
            let mut insts = world.pair.function(side).into_iter().flat_map(|function| function.instructions());
            insts.any(|(_, inst)| may_deallocate(world.pair.module(side), inst))
        };
        if deallocates(Side::Source) || deallocates(Side::Target) {
            machine.monitor.memory.pinned.clear();
        }
        for (index, slot) in slots.iter().enumerate() {
            machine.slots.extend(slot.allocas[side as usize].map(|alloca| (alloca, block::FIRST_LOCAL + index as u64)));
            machine.monitor.memory.locals.push(slot.as_local(world, side, index));
        }
        let mut promises = machine.monitor.promises.clone();
        let module = machine.cx.module;
        let carried = stations.values().flat_map(|station| &station.carried).copied().collect();
        let param = |index: usize| gepard_ir::Value::Param(index as u32);
        promises.assume_flows(|index| Flow::with_carried(module, frame.function, &frame.plan, param(index), &carried));
        Ok(Self { memory: machine.monitor.memory.clone(), machine, frame, slots, promises, recalled: Vec::new() })
    }

    /// The memory on entry, which says what the blocks of pointers mean.
    pub fn memory(&self) -> &Memory<'w> {
        &self.memory
    }

    pub fn forget_constants(&mut self) {
        self.machine.constants = Default::default();
    }

    pub fn value(&mut self, inst: InstId) -> &mut Option<Value> {
        self.frame.value(inst)
    }

    /// An operand that is one scalar, if it has been computed and is the same at each use.
    pub fn operand(&mut self, operand: gepard_ir::Value) -> Option<Scalar> {
        let Machine { cx, monitor, constants, .. } = &mut self.machine;
        let value = match operand {
            gepard_ir::Value::Param(index) => self.frame.entered.params[index as usize].clone(),
            gepard_ir::Value::Inst(id) => self.frame.value(id).clone()?,
            gepard_ir::Value::Const(id) => constants.value(cx, &monitor.memory, id).ok()?,
            gepard_ir::Value::Special(_) => return None,
        };
        (value.len() == 1 && !cx.world.holds_undef(&value)).then(|| value[0])
    }

    /// The result of an instruction for which `can_apply` holds, on this first operand.
    pub fn apply(&mut self, inst: InstId, value: Scalar) -> Scalar {
        let (cx, inst) = (&mut self.machine.cx, &self.frame.function.insts[inst]);
        let (op, flags, constant) = with_constant(cx.module, inst).expect("the caller checked the instruction");
        integer::binary(cx, op, flags, [value, Scalar::number(cx.g.constant(constant.clone()), FALSE)])
    }

    /// The first segment must be the entry's.
    pub fn run(&mut self, start: Start<'_, 'w>, guide: &mut dyn Guide) -> Exec<Segment<'w>> {
        let first_token = u64::from(start.number) * TOKENS_PER_CUT;
        if first_token + TOKENS_PER_CUT > FIRST_PURE_TOKEN {
            return Err(Stop::BeyondInduction);
        }
        for (slot, local) in self.slots.iter().zip(&mut self.machine.monitor.memory.locals) {
            if !slot.escaped_in.iter().zip(&start.blocks).any(|(blocks, start)| blocks.contains(start)) {
                (local.escaped, local.escaped_to_write, local.exposed) = (FALSE, FALSE, FALSE);
            }
        }
        if let Some(cut) = start.memory {
            self.forget_memory(cut, start.blocks[0]);
        }
        let (g, machine) = (self.machine.cx.g, &mut self.machine);
        let answers = start.precedent.map(|Precedent { answers, stores }| {
            machine.monitor.drop_idle_stores(stores);
            answers
        });
        (machine.monitor.has_leaked_undef, machine.cx.path) = (start.has_leaked_undef, start.path);
        machine.monitor.memory.has_grown = start.has_grown.unwrap_or(machine.monitor.memory.has_grown);
        machine.monitor.memory.begin_frees();
        machine.monitor.make_stale(start.stale, g.int(TOKEN_BITS, first_token + TOKENS_PER_CUT - 1));
        machine.calls = Calls::new(g, first_token + 1, answers);
        machine.monitor.memory.epoch = g.int(TOKEN_BITS, first_token);
        let (before, lifetime_changes) =
            (machine.monitor.memory.view(Outer::ALL, Vec::new()), machine.monitor.memory.lifetime_changes);
        self.frame.iteration = Site(machine.cx.side as u64).named("segment").then(start.number.into());
        let arrivals = self.travel(start.from, start.stations, guide)?;

        let memory = &self.machine.monitor.memory;
        let is_plain = memory.lifetime_changes == lifetime_changes && !memory.has_freed_since(before.frees);
        let keeps_memory = g.and(g.bool(is_plain), g.not(g.any(memory.log[before.end..].iter().map(Entry::guard))));
        let view = self.shared_view();
        if !arrivals.is_empty() && self.ends_unmarked_slot() {
            return Err(Stop::BeyondInduction);
        }
        let Monitor { ref aliasing, ref promises, has_read_slot, accesses: access_count, .. } = self.machine.monitor;
        let (tagged_calls, is_initialized) = (aliasing.tagged_calls(), promises.are_initialized(g));
        let instances = aliasing.instances.clone();
        let (outcome, accesses) = self.finish()?;
        Ok(Segment {
            outcome,
            arrivals,
            view,
            accesses,
            tagged_calls,
            instances,
            is_initialized,
            keeps_memory,
            has_read_slot,
            access_count,
        })
    }

    /// The memory on which both sides must agree at the next cut point.
    fn shared_view(&self) -> View {
        let memory = &self.machine.monitor.memory;
        let exposure = |local: usize| {
            let alive = memory.locals[local].alive;
            Exposure { local, readable: alive, writable: alive, nameable: TRUE, is_read_only: FALSE }
        };
        memory.view(
            Outer::ALL,
            (0..self.slots.len()).filter(|&local| self.slots[local].is_shared()).map(exposure).collect(),
        )
    }

    /// The next segment would take a slot without `llvm.lifetime.start` to be alive.
    fn ends_unmarked_slot(&self) -> bool {
        let (side, locals) = (self.machine.cx.side as usize, &self.machine.monitor.memory.locals);
        self.slots.iter().zip(locals).any(|(slot, local)| !slot.marked[side] && local.alive != TRUE)
    }

    /// Ends the ways that leave the function, and makes the machine ready for another segment.
    fn finish(&mut self) -> Exec<(Outcome<'w>, Vec<Access>)> {
        let machine = &mut self.machine;
        machine.cx.point.site = self.frame.iteration.named("end");
        let result = machine.close_frame(&mut self.frame)?;
        let exit = machine.end_root(result);
        if machine.calls.records.len() as u64 + 2 >= TOKENS_PER_CUT
            || machine.cx.ledger.exceeded != FALSE
            || !machine.cx.ledger.gaps.is_empty()
            || machine.monitor.has_argument_lists()
        {
            return Err(Stop::BeyondInduction);
        }
        let used = std::mem::replace(&mut machine.monitor, Monitor::new(self.memory.clone(), self.promises.clone()));
        machine.narrowings = Narrowings::default();
        machine.cx.world.forget_objects();
        Ok((machine.take_outcome(used.memory, exit), used.aliasing.into_accesses()))
    }

    /// At a cut point, memory is as an unknown callee may have left it that could write every stack slot too.
    fn forget_memory(&mut self, cut: u32, source_block: BlockId) {
        let (world, side, memory) = (self.machine.cx.world, self.machine.cx.side, &mut self.machine.monitor.memory);
        let token = world.g.int(TOKEN_BITS, u64::from(cut) * TOKENS_PER_CUT);
        let mut locals = Vec::new();
        for (local, slot) in self.slots.iter().enumerate() {
            locals.push(Exposure {
                local,
                readable: TRUE,
                writable: TRUE,
                nameable: memory.locals[local].escaped,
                is_read_only: FALSE,
            });
            if slot.marked[side as usize] {
                memory.locals[local].alive = match slot.lifetime.as_ref().and_then(|it| it.after(source_block, &[])) {
                    Some(is_alive) => world.g.bool(is_alive),
                    None => world.input(Input::SlotIsAlive { token: cut, slot: local as u32 }, 1, &[]),
                };
            }
        }
        memory.log.push(Entry::Havoc(Havoc {
            guard: TRUE,
            token,
            outer: Outer::ALL,
            left: Left::Anything(
                Known { locals: locals.clone(), lenders: Vec::new(), has_addresses: world.stores_addresses }.into(),
            ),
            locals,
            partial: false,
            is_event: true,
        }));
        memory.let_call_free(TRUE, token, Outer::ALL, &[]);
    }
}
