//! Allocas, loads, stores and the memory intrinsics.

pub mod alias;
pub mod tbaa;
pub mod varargs;

use crate::Approximation;
use crate::Side;
use crate::semantics::access::alias::Tags;
use crate::semantics::atomic::Atomically;
use crate::semantics::attributes::claims::{attachment, number, tuple};
use crate::semantics::control::Frame;
use crate::semantics::control::call::CallSite;
use crate::semantics::memory::{Content, Location, Reader, Request, Storage, Write};
use crate::semantics::operations::Operation;
use crate::semantics::{Exec, Machine, Relaxed};
use crate::term::{FALSE, Signedness, Site, TRUE, Term};
use crate::value::{Leaf, Scalar, Shape, Value};
use gepard_ir::{Access, Inst, InstId, Metadata, ModRef, Op, TypeId};

/// One access to a range of bytes. It happens unless the size is zero.
#[derive(Clone, Copy)]
pub struct Range {
    pub size: Term,
    pub align: u64,
    pub access: ModRef,
    pub tags: Tags,
}

impl<'w> Machine<'w> {
    /// A live block, where `succeeds` holds.
    pub(in crate::semantics) fn allocate(&mut self, request: Request, succeeds: Term) -> Scalar {
        let present = self.here(succeeds);
        let pointer = self.out.memory.allocate(self.site, request, present);
        // No pointer to the block exists on any other path.
        self.out.memory.set_alive(pointer.block, if request.storage == Storage::Heap { present } else { TRUE }, true);
        self.out.hazards |= Relaxed::UNINITIALIZED_LOAD;
        pointer
    }

    pub(in crate::semantics) fn alloca(&mut self, inst: &Inst, operation: &Operation, alive: bool) -> Exec<Value> {
        let (g, space) = (self.g, self.space_of(inst.ty)?);
        let width = self.out.memory.space(space).index_bits;
        let Op::Alloca { ty, align, inalloca: false, swifterror: false } = inst.op else {
            return self.unsupported("inalloca or swifterror");
        };
        let mut size = g.int(64, self.alloc_size(ty)?);
        let mut too_large = FALSE;
        if let Some(count) = operation.operands.first() {
            let count = self.well_defined(count, "an alloca of poison or undef size")[0].bits;
            too_large = g.or(
                self.truncation_loses(false, count, 64),
                g.mul_overflows(Signedness::Unsigned, size, g.zext(count, 64)),
            );
            size = g.mul(size, g.zext(count, 64));
        }
        self.ub(g.or(too_large, self.truncation_loses(false, size, width - 1)), "an alloca is too large");
        let size = g.zext(size, self.world.pair.pointer_bits);
        let align = align.unwrap_or_else(|| self.module.layout.preferred_align(&self.module.types, ty));
        let name = inst
            .name
            .as_ref()
            .map_or_else(|| format!("alloca{}", self.out.memory.locals.len()), |name| format!("%{name}"));
        let request = Request { name: &name, storage: Storage::Stack, size, align, space };
        if alive {
            return Ok([self.allocate(request, TRUE)].into());
        }
        self.out.hazards |= Relaxed::UNINITIALIZED_LOAD;
        Ok([self.out.memory.allocate(self.site, request, self.guard)].into())
    }

    pub(in crate::semantics) fn write(&mut self, at: Location, size: Term, align: u64, content: Content) {
        let site = self.site.then(self.lane);
        self.out.memory.write(Write { guard: self.guard, at, size, align, content, site });
    }

    pub(in crate::semantics) fn write_where(&mut self, condition: Term, at: Location, size: Term, content: Content) {
        self.out.memory.write(Write { guard: self.here(condition), at, size, align: 1, content, site: self.site });
    }

    pub(in crate::semantics) fn reader(&self, tag: u64) -> Reader<'_> {
        self.out.memory.reader(&self.facts, self.site.named("read").then(tag))
    }

    /// A stack slot may be read outside its lifetime, so it always is.
    pub(in crate::semantics) fn is_dereferenceable(&self, pointer: Scalar, size: Term, writable: bool) -> Term {
        let (g, memory) = (self.g, &self.out.memory);
        let pointer = memory.resolve(&self.facts, pointer);
        let alive = g.or(memory.is_alive(&self.facts, pointer.block), memory.is_storage(pointer.block, Storage::Stack));
        g.all([
            memory.in_bounds(pointer, size),
            alive,
            if writable { g.not(memory.is_read_only(pointer.block)) } else { TRUE },
        ])
    }

    /// Checks an access. Returns its place, and whether a read from it gives poison.
    pub(in crate::semantics) fn access(&mut self, pointer: Scalar, range: Range) -> (Location, Term) {
        let g = self.g;
        let happens = g.not(g.is_zero(range.size));
        let (settled, undefined) = self.definedness(&[pointer]);
        self.ub(g.and(happens, undefined), "an access through a poison or undef pointer");
        let pointer = Scalar::from_terms(&settled[0].terms().map(|term| self.facts.select(g, term)));
        let (memory, writes) = (&self.out.memory, range.access == ModRef::WRITE);
        let resolved = memory.resolve_range(&self.facts, pointer, range.size);
        let dead = g.not(memory.is_alive(&self.facts, resolved.block));
        let dead_slot = if writes { FALSE } else { g.and(dead, memory.is_storage(resolved.block, Storage::Stack)) };
        let faults = [
            (g.not(memory.in_bounds(resolved, range.size)), "an access outside the pointer's object"),
            (g.and(dead, g.not(dead_slot)), "an access to an object that is not alive"),
            (if writes { memory.is_read_only(resolved.block) } else { FALSE }, "a write to constant memory"),
            (g.not(memory.is_aligned(pointer, range.align)), "a misaligned access"),
        ];
        faults.into_iter().for_each(|(fault, what)| self.ub(g.and(happens, fault), what));
        self.note_access_after_volatile(resolved.into(), range.size);
        let unreadable = self.keep_promises(happens, resolved, range.size, range.access);
        self.check_aliasing(happens, resolved, range.size, writes, range.tags);
        (resolved.into(), g.or(dead_slot, unreadable))
    }

    /// The place behind a `byval` argument. Copying it is the caller's access.
    pub(in crate::semantics) fn copied_by_value(&mut self, pointer: Scalar, size: Term, align: u64) -> Location {
        self.doubt(self.g.not(self.out.memory.is_aligned(pointer, align)), Approximation::UnderalignedByval);
        let resolved = self.out.memory.resolve(&self.facts, pointer);
        self.note_access_after_volatile(resolved.into(), size);
        self.check_aliasing(self.g.not(self.g.is_zero(size)), resolved, size, false, Tags::default());
        resolved.into()
    }

    pub(in crate::semantics) fn access_memory(
        &mut self,
        frame: &Frame,
        id: InstId,
        operation: &Operation,
    ) -> Exec<Value> {
        let (inst, operands) = (&frame.function.insts[id], operation.operands);
        let (access, pointer, ty): (&Access, usize, TypeId) = match &inst.op {
            Op::Load(access) => (access, 0, inst.ty),
            Op::Store(access) => (access, 1, operation.types[0]),
            Op::AtomicRmw { access, .. } | Op::CmpXchg { access, .. } => (access, 0, operation.types[1]),
            Op::Fence(fence) => return self.fence(fence),
            other => return self.unsupported(other.keyword()),
        };
        let shape = self.shape(ty)?;
        let align = access.align.unwrap_or_else(|| self.module.layout.abi_align(&self.module.types, ty));
        let kind = if matches!(inst.op, Op::Load(_)) { ModRef::READ } else { ModRef::WRITE };
        let range = Range { size: self.world.word(shape.size), align, access: kind, tags: Tags::of(inst) };
        let pointer = operands[pointer][0];
        self.check_not_argument_list(pointer.block)?;
        let value = if let Some(atomic) = &access.atomic {
            if access.volatile {
                self.volatile_event(
                    inst.op.keyword(),
                    &format!("{:?}", shape.leaves),
                    matches!(inst.op, Op::Store(_)),
                    operation,
                )?;
            }
            self.atomic(Atomically { frame, id, atomic, pointer, range, shape: &shape }, operation)?
        } else if access.volatile {
            self.volatile(operation, pointer, range, &shape)?
        } else if kind == ModRef::READ {
            self.note_plain_access(pointer);
            let value = self.load(frame, id, pointer, range, &shape);
            self.note_loaded_global(pointer.block, &value)?;
            value
        } else {
            self.note_plain_access(pointer);
            let (at, _) = self.access(pointer, range);
            if !self.is_dropped_store(at, range, &shape, &operands[0]) {
                self.store(at, align, &shape, &operands[0]);
            }
            Value::new()
        };
        self.apply_metadata(inst, value)
    }

    pub(in crate::semantics) fn load(
        &mut self,
        frame: &Frame,
        id: InstId,
        pointer: Scalar,
        range: Range,
        shape: &Shape,
    ) -> Value {
        let (g, (at, poison)) = (self.g, self.access(pointer, range));
        let (mut value, mut tags, mut since) = (Value::new(), Vec::new(), g.next());
        for piece in &shape.pieces {
            let apart = self.out.memory.apart_from(at, range.size);
            let reader = Reader { lenient: self.loads_leniently(frame, id), apart, ..self.reader(piece.offset) };
            let at = self.out.memory.shifted(at, piece.offset);
            if let Some(either) =
                (shape.leaves.len() == 1).then(|| self.load_either(reader, at, piece.leaf, range.align)).flatten()
            {
                since = g.next();
                value.push(either);
            } else if piece.lanes == 1 {
                let (scalar, punned) = reader.scalar(at, piece.leaf, align_at(range.align, piece.offset));
                value.push(scalar);
                tags.extend(punned);
            } else {
                let bytes = reader.bytes(at, self.out.memory.store_size(piece.leaf, piece.lanes));
                value.extend(reader.assemble(&bytes, piece.leaf, piece.lanes));
            }
        }
        if self.out.memory.is_segment {
            value.iter_mut().for_each(|scalar| *scalar = self.named(*scalar, since));
        }
        tags.dedup();
        tags.into_iter().for_each(|tag| self.expose(frame, id, self.world.settle_term(tag)));
        value.iter().filter(|scalar| scalar.is_pointer()).for_each(|&pointer| self.note_wild(pointer));
        self.out.hazards |= Relaxed::PARTIAL_POISON;
        let steps = [self.label, Site::default().named("load")];
        self.world.use_value(&value, self.site, &steps).into_iter().map(|scalar| scalar.or_poison(g, poison)).collect()
    }

    /// Under the relaxed rule, the source's store of undef writes poison.
    fn undef_as_poison(&mut self, scalar: Scalar) -> Scalar {
        let undef = self.world.is_wholly_undef(scalar.bits);
        if undef != FALSE {
            self.out.hazards |= Relaxed::STORE_UNDEF;
        }
        if self.relaxes(Side::Source, Relaxed::STORE_UNDEF) { scalar.or_poison(self.g, undef) } else { scalar }
    }

    pub(in crate::semantics) fn store(&mut self, at: Location, align: u64, shape: &Shape, mut value: &[Scalar]) {
        let mut written = 0;
        for piece in &shape.pieces {
            self.lane = piece.offset;
            self.pad(at, written, piece.offset);
            let (size, at) =
                (self.out.memory.store_size(piece.leaf, piece.lanes), self.out.memory.shifted(at, piece.offset));
            let lanes: Vec<Scalar> = value[..piece.lanes].iter().map(|&lane| self.undef_as_poison(lane)).collect();
            let content = match lanes[..] {
                [scalar] => Content::Scalar(scalar, piece.leaf),
                _ => Content::Bytes(self.out.memory.to_bytes(&lanes, piece.leaf).into()),
            };
            if piece.leaf.is_pointer() {
                self.note_stored_cast(lanes[0]);
                self.note_stored_pointer(at, lanes[0]);
            }
            self.write(at, self.world.word(size), align_at(align, piece.offset), content);
            (value, written) = (&value[piece.lanes..], piece.offset + size);
        }
        self.pad(at, written, shape.size);
    }

    /// A store of an aggregate fills its padding with undef.
    fn pad(&mut self, at: Location, from: u64, to: u64) {
        if from < to {
            let undef = self.undef(Leaf::Int(8), self.site.named("padding").then(from), Site::default());
            let undef = self.undef_as_poison(undef);
            let content = if undef.poison == TRUE {
                Content::Fill(self.out.memory.number_byte(undef.bits, TRUE))
            } else {
                Content::Uninitialized
            };
            let (at, site) = (self.out.memory.shifted(at, from), self.site.named("padding").then(from));
            self.out.memory.write(Write {
                guard: self.guard,
                at,
                size: self.world.word(to - from),
                align: 1,
                content,
                site,
            });
        }
    }

    /// `memcpy`, `memmove` or `memset`.
    pub(in crate::semantics) fn transfer(
        &mut self,
        name: &str,
        site: &CallSite,
        volatile: Option<&Operation>,
    ) -> Exec<()> {
        let (g, pointer_bits) = (self.g, self.world.pair.pointer_bits);
        let (inst, args) = (site.inst, &site.args[..]);
        self.note_accesses(site, &[ModRef::WRITE, ModRef::READ][..if name == "memset" { 1 } else { 2 }]);
        let length = self.well_defined(&args[2], "a poison or undef length")[0].bits;
        self.ub(self.truncation_loses(false, length, pointer_bits), "an access outside the pointer's object");
        let (size, tags) = (g.zext(length, pointer_bits), Tags::of(inst));
        if let Some(operation) = volatile {
            self.volatile_event(if name == "memset" { name } else { "copy" }, "", false, operation)?;
            self.doubt(g.is_zero(size), Approximation::EmptyVolatileTransfer);
        }
        args[..2].iter().filter(|arg| arg[0].is_pointer()).for_each(|arg| self.note_plain_access(arg[0]));
        let range = |access: ModRef| Range { size, align: 1, access, tags };
        if name == "memset" {
            let (to, _) = self.access(args[0][0], range(ModRef::WRITE));
            let byte = self.undef_as_poison(args[1][0]);
            // Each byte is a use of its own, so bytes of undef need not be equal.
            let content = match (self.world.is_wholly_undef(byte.bits), byte.poison) {
                (TRUE, FALSE) => Content::Uninitialized,
                _ => Content::Fill(self.out.memory.number_byte(g.zext(byte.bits, 8), byte.poison)),
            };
            self.write(to, size, 1, content);
            return Ok(());
        }
        self.check_not_argument_list(args[1][0].block)?;
        let (from, unreadable) = self.access(args[1][0], range(ModRef::READ));
        let (to, _) = self.access(args[0][0], range(ModRef::WRITE));
        if name == "memcpy" {
            self.forbid_overlap(from, to, size);
        }
        self.check_fields(inst, args);
        self.out.hazards |= Relaxed::INTEGER_COPY | Relaxed::PARTIAL_POISON | Relaxed::STORE_UNDEF;
        self.write(to, size, 1, Content::Copy(from));
        self.write_where(unreadable, to, size, Content::Fill(self.out.memory.number_byte(g.zero(8), TRUE)));
        Ok(())
    }

    pub(in crate::semantics) fn forbid_overlap(&mut self, from: Location, to: Location, size: Term) {
        let (g, memory) = (self.g, &self.out.memory);
        let inside = |a: Location, b: Location| g.ult(memory.distance(a.offset, b.offset), size);
        let overlaps = g.all([
            memory.same_block(from.block, to.block),
            g.ne(from.offset, to.offset),
            g.or(inside(from, to), inside(to, from)),
        ]);
        self.ub(overlaps, "a copy between overlapping ranges");
    }

    /// `!tbaa.struct` gives each field of a copy its own tag.
    fn check_fields(&mut self, inst: &Inst, args: &[Value]) {
        let module = self.module;
        for field in attachment(inst, "tbaa.struct").into_iter().flat_map(|node| tuple(module, node).chunks_exact(3)) {
            let [offset, size] =
                [0, 1].map(|index| number(module, &field[index]).and_then(|value| value.to_u64()).unwrap_or(0));
            let Metadata::Node(tag) = field[2] else { continue };
            let tags = Tags { tbaa: Some(tag), ..Tags::default() };
            for (arg, writes) in [(1, false), (0, true)] {
                let memory = &self.out.memory;
                let start = memory.resolve(&self.facts, self.world.settle(&args[arg])[0]);
                let pointer = Scalar { bits: memory.advance(start.bits, self.world.word(offset)), ..start };
                self.check_aliasing(self.g.bool(size > 0), pointer, self.world.word(size), writes, tags);
            }
        }
    }
}

/// The alignment at `offset` from a place that has `align`.
pub fn align_at(align: u64, offset: u64) -> u64 {
    1 << (align | offset).trailing_zeros()
}
