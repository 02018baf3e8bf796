//! Running a function one segment at a time: from a cut point, in any state, to the next ones or to its end.

use crate::Approximation;
use crate::Side;
use crate::semantics::access::Range;
use crate::semantics::access::alias::{Access, Accesses};
use crate::semantics::attributes::promise::Promise;
use crate::semantics::calls::unknown::FIRST_PURE_TOKEN;
use crate::semantics::control::{Edge, Frame, Role};
use crate::semantics::memory::{Content, Entry, Exposure, Havoc, Local, Location, Memory, Reader, Storage, Write};
use crate::semantics::outcome::TOKEN_BITS;
use crate::semantics::{Exec, Flow, Machine, Outcome, Settings, Stop};
use crate::term::{FALSE, Facts, Input, Kind, Site, TRUE, Term};
use crate::value::{Leaf, Scalar, Shape, Value};
use crate::world::{Extent, World, block};
use gepard_ir::{ApInt, BinaryOp, BlockId, ConstKind, Flags, GlobalId, Inst, InstId, Module, Op};
use std::rc::Rc;

/// Each cut point has this many tokens: one for the memory there, and the rest for the events of its segment.
const TOKENS_PER_CUT: u64 = 512;

/// A stack slot that exists on both sides throughout, at one address, although one side may never use it.
pub struct Slot {
    pub allocas: [Option<InstId>; 2],
    pub size: u64,
    pub align: u64,
    pub space: u32,
    pub escapes: bool,
    /// On each side, whether lifetime markers decide when it is alive.
    pub marked: [bool; 2],
}

impl Slot {
    pub fn extent(&self, world: &World, index: usize) -> Extent {
        let base = world.aligned(self.align, |width| world.input(Input::SpareAddress(Site(index as u64)), width, &[]));
        Extent { base, size: world.word(self.size), present: TRUE, space: world.pair.spaces.get(self.space) }
    }

    /// Whether the sides must agree on its contents.
    fn is_shared(&self) -> bool {
        self.escapes || !self.allocas.contains(&None)
    }
}

/// The state in which a segment starts.
pub struct Start<'s> {
    /// The number of the cut point, the same on both sides.
    pub number: u32,
    /// The cut point whose memory it has; `None` for the function's initial memory.
    pub memory: Option<u32>,
    /// The cut point's block first, and each of the others after all that branch to it.
    pub blocks: &'s [BlockId],
    pub phis: Vec<Value>,
}

/// A segment's way to one cut point.
pub struct Arrival {
    pub block: BlockId,
    pub guard: Term,
    pub phis: Vec<Value>,
}

pub struct Segment<'w> {
    pub outcome: Rc<Outcome<'w>>,
    pub arrivals: Vec<Arrival>,
    /// What the next segment sees.
    pub view: crate::semantics::memory::View,
    /// The accesses of which something is promised.
    pub accesses: Vec<Access>,
    /// Where the segment leaves memory as it found it.
    pub keeps_memory: Term,
}

pub struct Stepper<'w> {
    machine: Machine<'w>,
    frame: Frame<'w>,
    id: GlobalId,
    pub slots: &'w [Slot],
    /// As they are on entry to the function.
    memory: Memory<'w>,
    promise: Promise,
}

fn with_constant<'m>(module: &'m Module, inst: &Inst) -> Option<(BinaryOp, Flags, &'m ApInt)> {
    let (&Op::Binary(op, flags), &[_, gepard_ir::Value::Const(id)]) = (&inst.op, &inst.operands[..]) else {
        return None;
    };
    let divides = matches!(op, BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::URem | BinaryOp::SRem);
    if let (ConstKind::Int(constant), false) = (&module.consts[id].kind, divides) {
        Some((op, flags, constant))
    } else {
        None
    }
}

/// Whether the instruction is a function of its first operand alone, and has no UB.
pub fn can_apply(module: &Module, inst: &Inst) -> bool {
    with_constant(module, inst).is_some()
}

impl<'w> Stepper<'w> {
    pub fn new(world: &'w World<'w>, side: Side, settings: &'w Settings, slots: &'w [Slot]) -> Exec<Self> {
        let mut machine = Machine::new(world, side, settings, None);
        machine.out.memory.is_segment = true;
        let (id, args, contract) = machine.start_root()?;
        let frame = machine.open_frame(id, args, contract)?;
        for (index, slot) in slots.iter().enumerate() {
            let number = block::FIRST_LOCAL + index as u64;
            machine.slots.extend(slot.allocas[side as usize].map(|alloca| (alloca, number)));
            let escaped = world.g.bool(slot.escapes);
            machine.out.memory.locals.push(Local {
                site: Site(index as u64),
                name: String::new(),
                storage: Storage::Stack,
                align: slot.align,
                extent: slot.extent(world, index),
                address_choice: FALSE,
                identity: world.block(number),
                made: TRUE,
                alive: world.g.bool(!slot.marked[side as usize]),
                coexists: vec![FALSE; index],
                escaped,
                exposed: escaped,
                leaked: FALSE,
            });
        }
        let mut promise = machine.promises[0].clone();
        promise.assume_flows(|index| {
            Flow::of(machine.module, frame.function, &frame.plan, gepard_ir::Value::Param(index as u32))
        });
        Ok(Self { memory: machine.out.memory.clone(), machine, frame, id, slots, promise })
    }

    /// The memory on entry, which says what the blocks of pointers mean.
    pub fn memory(&self) -> &Memory<'w> {
        &self.memory
    }

    pub fn value(&mut self, inst: InstId) -> &mut Option<Value> {
        &mut self.frame.values[inst.as_u32() as usize]
    }

    /// The result of an instruction for which `can_apply` holds, on this first operand.
    pub fn apply(&mut self, inst: InstId, value: Scalar) -> Scalar {
        let inst = &self.frame.function.insts[inst];
        let (op, flags, constant) =
            with_constant(self.machine.module, inst).expect("the caller checked the instruction");
        self.machine.binary(op, flags, value, Scalar::number(self.machine.g.constant(constant.clone()), FALSE))
    }

    /// `observe` gets each value with its role, its path condition and the condition for UB so far, which it may replace by an
    /// equivalent one. The first segment must be the entry's.
    pub fn run(
        &mut self,
        start: Start,
        rival: Option<Rc<Outcome<'w>>>,
        observe: &mut dyn FnMut(Role, [Term; 2], &mut Value),
    ) -> Exec<Segment<'w>> {
        let first_token = u64::from(start.number) * TOKENS_PER_CUT;
        if first_token + TOKENS_PER_CUT > FIRST_PURE_TOKEN {
            return Err(Stop::TooLarge);
        }
        self.prepare_memory(start.memory);
        let (g, machine, frame) = (self.machine.g, &mut self.machine, &mut self.frame);
        let (written, alive) = (machine.out.memory.view(None, Vec::new()), machine.out.memory.lifetime_changes);
        (machine.rival, machine.out.event_count) = (rival, g.int(TOKEN_BITS, first_token + 1));
        frame.context = Site(machine.side as u64).named("segment").then(start.number.into());
        frame.incoming.insert(start.blocks[0], vec![Edge { guard: TRUE, values: start.phis }]);
        for &block in start.blocks {
            match machine.run_block(frame, block, &mut |machine, role, value| {
                observe(role, [machine.guard, machine.out.ub], value)
            }) {
                Err(Stop::Undefined) => frame.incoming.clear(),
                other => other?,
            }
        }
        let mut arrivals: Vec<Arrival> = (std::mem::take(&mut frame.incoming).into_iter())
            .map(|(block, edges)| (block, machine.join(edges)))
            .map(|(block, edge)| Arrival { block, guard: edge.guard, phis: edge.values })
            .collect();
        arrivals.sort_by_key(|arrival| arrival.block);
        let memory = &machine.out.memory;
        let is_plain = memory.lifetime_changes == alive && !memory.has_freed_since(written.frees);
        let keeps_memory = g.and(g.bool(is_plain), g.not(g.any(memory.log[written.end..].iter().map(Entry::guard))));
        let shared = self.slots.iter().zip(&memory.locals).enumerate().filter(|(_, (slot, _))| slot.is_shared());
        let exposure = |(local, (_, Local { alive, .. })): (usize, (_, &Local))| Exposure {
            local,
            readable: *alive,
            writable: *alive,
            nameable: TRUE,
        };
        let view = memory.view(None, shared.map(exposure).collect());

        // The next segment takes a slot without `llvm.lifetime.start` to be alive.
        let ends_unmarked = |(slot, local): (&Slot, &Local)| !slot.marked[machine.side as usize] && local.alive != TRUE;
        if !arrivals.is_empty() && self.slots.iter().zip(&memory.locals).any(ends_unmarked) {
            return Err(Stop::TooLarge);
        }
        machine.site = frame.context.named("end");
        let result = machine.close_frame(frame)?;
        machine.end_root(result);
        let calls_with_tags = machine.accesses.callees.iter().any(|callee| !callee.promised.claims.is_empty());
        if machine.out.calls.len() as u64 + 1 >= TOKENS_PER_CUT
            || machine.out.exceeded != FALSE
            || (calls_with_tags && machine.side == Side::Target)
        {
            return Err(Stop::TooLarge);
        }
        let accesses = std::mem::take(&mut machine.accesses).list;
        let outcome = Rc::new(std::mem::replace(&mut machine.out, Outcome::new(self.memory.clone())));
        self.reopen();
        Ok(Segment { outcome, arrivals, view, accesses, keeps_memory })
    }

    fn reopen(&mut self) {
        let machine = &mut self.machine;
        machine.world.forget_objects();
        (machine.stack, machine.promises, machine.accesses) =
            (vec![self.id], vec![self.promise.clone()], Accesses::default());
        machine.narrowings.clear();
        machine.volatile_reads.clear();
    }

    /// At a cut point, memory is as an unknown callee may have left it that could write every stack slot too.
    fn prepare_memory(&mut self, cut: Option<u32>) {
        let Some(cut) = cut else { return };
        let (world, side, memory) = (self.machine.world, self.machine.side, &mut self.machine.out.memory);
        let token = world.g.int(TOKEN_BITS, u64::from(cut) * TOKENS_PER_CUT);
        let mut locals = Vec::new();
        for (local, slot) in self.slots.iter().enumerate() {
            locals.push(Exposure { local, readable: TRUE, writable: TRUE, nameable: world.g.bool(slot.escapes) });
            if slot.marked[side as usize] {
                memory.locals[local].alive = world.input(Input::SlotIsAlive { token: cut, slot: local as u32 }, 1, &[]);
            }
        }
        memory.log.push(Entry::Havoc(Havoc {
            guard: TRUE,
            token,
            outer: None,
            locals,
            partial: false,
            is_event: true,
        }));
        memory.let_call_free(TRUE, token, &[]);
    }
}

impl Machine<'_> {
    pub(in crate::semantics) fn stack_slot(&self, alloca: InstId) -> Value {
        [self.out.memory.pointer(self.slots[&alloca], self.world.word(0), FALSE)].into()
    }

    /// The function's promises do not cover its own allocations, which here look like the caller's objects.
    pub(in crate::semantics) fn note_segment_allocation(&mut self) {
        let root =
            self.world.pair.function(Side::Source).map(|root| crate::semantics::Contract::new(None, Some(root), 0));
        if root.is_none_or(|root| root.restricts_memory() || root.no_free) {
            self.out.gaps.push(Approximation::NoaliasResult);
        }
    }

    /// Whether the source stores what is there already, and the target does not. Leaving that out of the source too
    /// only takes poison from it, and lets the writes pair up.
    pub(in crate::semantics) fn is_dropped_store(
        &self,
        at: Location,
        range: Range,
        shape: &Shape,
        value: &[Scalar],
    ) -> bool {
        let memory = &self.out.memory;
        let (Some(target), &[value], true) = (&self.rival, value, memory.is_segment) else { return false };
        let is_kept = |entry: &Entry| matches!(entry, Entry::Write(Write { at: place, content: Content::Scalar(stored, _), .. }) if *place == at && stored.bits == value.bits);
        if self.g.is_const(value.bits) || target.memory.log.iter().any(is_kept) {
            return false;
        }
        let (since, reader) = (self.g.next(), Reader { apart: memory.apart_from(at, range.size), ..self.reader(0) });
        let held = self.named(reader.scalar(at, shape.leaves[0], range.align).0, since);
        (held.bits, held.block) == (value.bits, value.block)
            && Facts::new(self.g, self.g.not(value.poison)).reduce(self.g, held.poison) == FALSE
    }

    /// What a load gives from a place that is one of two, as one of two loads. A pass merges loads into such a one.
    pub(in crate::semantics) fn load_either(
        &self,
        reader: Reader,
        at: Location,
        leaf: Leaf,
        align: u64,
    ) -> Option<Scalar> {
        let g = self.g;
        let offsets = g
            .args_if(at.offset, &Kind::Ite)
            .filter(|_| self.out.memory.is_segment && self.out.memory.locals.is_empty())?;
        let blocks = g.args_if(at.block, &Kind::Ite).filter(|blocks| blocks[0] == offsets[0]);
        let [then, otherwise] = [1, 2].map(|arm| {
            let (since, block) = (g.next(), blocks.as_ref().map_or(at.block, |blocks| blocks[arm]));
            self.named(reader.scalar(Location { block, offset: offsets[arm] }, leaf, align).0, since)
        });
        Some(Scalar::select(g, offsets[0], then, otherwise))
    }

    /// A loaded scalar with a name for each part that was built from position `since` of the graph on.
    pub(in crate::semantics) fn named(&self, scalar: Scalar, since: Term) -> Scalar {
        let (g, memory) = (self.g, &self.out.memory);
        let name = |term: Term| self.world.name(term, since);
        let [bits, poison] = [scalar.bits, scalar.poison].map(name);
        if !scalar.is_pointer() || name(scalar.block) == scalar.block {
            return Scalar { bits, poison, ..scalar };
        }
        // Which kind of block it is stays in sight.
        let outer = g.zext(name(g.extract(scalar.block, 0, block::INPUT_BITS)), block::BITS);
        let special = memory.special_blocks(scalar.block).into_iter();
        let block =
            special.fold(outer, |rest, it| g.ite(name(memory.is_block(scalar.block, it)), self.world.block(it), rest));
        Scalar { bits, poison, block, origin: scalar.origin }
    }
}
