//! Type tests, and loads from vtables. The members of a type identifier are the module's globals with that `!type`.

use crate::Approximation;
use crate::semantics::access::Range;
use crate::semantics::control::Frame;
use crate::semantics::control::call::CallSite;
use crate::semantics::{Exec, Machine};
use crate::term::{Choice, FALSE, TRUE, Term};
use crate::value::{Leaf, Scalar, Shape, Value};
use crate::world::type_members;
use gepard_ir::{InstId, Metadata, ModRef};

const MEMBER_BITS: u32 = 10;

/// Where `condition` holds, `tested` is `member`, which selects among constants. That spares the solver the search
/// through all memory for the slots that are loaded next.
pub struct Narrowing {
    condition: Term,
    tested: Scalar,
    member: Scalar,
}

impl Machine<'_> {
    /// Each member, with the condition under which the pointer is it.
    fn members(&mut self, pointer: Scalar, identifier: &Metadata) -> Exec<Vec<(Term, Scalar)>> {
        let (g, mut members) = (self.g, Vec::new());
        let resolved = self.out.memory.resolve(&self.facts, pointer);
        for (id, offset) in type_members(self.module, identifier) {
            let (start, memory) = (self.global_address(id)?[0], &self.out.memory);
            let member = Scalar { bits: memory.advance(start.bits, self.world.word(offset)), ..start };
            let is_member = g.and(memory.same_block(resolved.block, member.block), g.eq(resolved.bits, member.bits));
            let stray = g.and(g.not(is_member), memory.same_address(pointer, member));
            self.doubt(stray, Approximation::VtableProvenance);
            members.push((is_member, member));
        }
        Ok(members)
    }

    pub(in crate::semantics) fn type_test(
        &mut self,
        tested: Scalar,
        identifier: &Metadata,
        is_open: bool,
    ) -> Exec<Value> {
        let (g, members) = (self.g, self.members(tested, identifier)?);
        let condition = g.any(members.iter().map(|member| member.0));
        let choose = |rest: Scalar, &(is_it, member): &(Term, Scalar)| Scalar::select(g, is_it, member, rest);
        if let Some((first, rest)) = members.split_first().filter(|_| !g.is_const(condition)) {
            let member = Scalar { poison: tested.poison, origin: tested.origin, ..rest.iter().fold(first.1, choose) };
            self.narrowings.push(Narrowing { condition, tested, member });
        }
        let unlisted = if is_open { self.choose(Choice::Other, 0, FALSE) } else { FALSE };
        Ok([Scalar::number(g.or(condition, unlisted), tested.poison)].into())
    }

    /// From here on the condition holds, or the run has UB.
    pub(in crate::semantics) fn note_assumption(&mut self, condition: Term) {
        for narrowing in self.narrowings.iter_mut().filter(|narrowing| narrowing.condition == condition) {
            narrowing.condition = self.guard;
        }
    }

    pub(in crate::semantics) fn narrowed(&self, scalar: Scalar) -> Scalar {
        let applies = |it: &&Narrowing| it.tested == scalar && self.facts.reduce(self.g, it.condition) == TRUE;
        self.narrowings.iter().rev().find(applies).map_or(scalar, |narrowing| narrowing.member)
    }

    /// `llvm.type.checked.load`. It may also accept a pointer that is no member, and then loads from any that is.
    pub(in crate::semantics) fn checked_load(
        &mut self,
        (frame, id): (&Frame, InstId),
        site: &CallSite,
        identifier: &Metadata,
        is_relative: bool,
    ) -> Exec<Value> {
        let g = self.g;
        let [pointer, offset] =
            [0, 1].map(|index| self.well_defined(&site.args[index], "a vtable or an offset is poison or undef")[0]);
        let members = self.members(pointer, identifier)?;
        let is_member = g.any(members.iter().map(|member| member.0));
        self.doubt(g.not(is_member), Approximation::ForeignVtable);
        // LLVM lowers it to a test and a load that does not wait for the test.
        let (slot, range, _) = self.slot(pointer, offset.bits, is_relative);
        self.access(slot, range);
        let is_aligned = self.out.memory.is_aligned(slot, g.value_u64(range.size).unwrap_or(1).next_power_of_two());
        self.doubt(g.not(is_aligned), Approximation::MisalignedSlot);
        let pick = self.choose(Choice::Other, 0, g.zero(MEMBER_BITS));
        let (entered, call, mut accepted, mut loaded) = (self.guard, self.site, FALSE, None);
        for (number, &(is_it, member)) in (1..).zip(&members) {
            let picked = g.or(is_it, g.and(g.not(is_member), g.eq_int(pick, number)));
            self.site = call.then(number);
            self.set_guard(self.here(picked));
            let value = self.load_slot((frame, id), member, offset.bits, is_relative);
            loaded = Some(loaded.map_or(value, |rest| Scalar::select(g, picked, value, rest)));
            accepted = g.or(accepted, picked);
            self.set_guard(entered);
        }
        self.site = call;
        let loaded = loaded.unwrap_or_else(|| self.poison(Leaf::Pointer));
        Ok(vec![loaded.or_poison(g, g.not(accepted)), Scalar::number(accepted, FALSE)].into())
    }

    fn slot(&self, table: Scalar, offset: Term, is_relative: bool) -> (Scalar, Range, Shape) {
        let leaf = if is_relative { Leaf::Int(32) } else { Leaf::Pointer };
        let shape = Shape::of_scalar(leaf, self.out.memory.store_size(leaf, 1));
        let slot = self.out.memory.step(table, self.g.sext(offset, self.world.pair.spaces.get(0).index_bits), false);
        (
            slot,
            Range { size: self.world.word(shape.size), align: 1, access: ModRef::READ, tags: Default::default() },
            shape,
        )
    }

    /// The pointer at `offset` in a table. A relative one is a 32-bit distance from the table.
    pub(in crate::semantics) fn load_slot(
        &mut self,
        (frame, id): (&Frame, InstId),
        table: Scalar,
        offset: Term,
        is_relative: bool,
    ) -> Scalar {
        let (g, pair) = (self.g, self.world.pair);
        let (slot, range, shape) = self.slot(table, offset, is_relative);
        let loaded = self.load(frame, id, slot, range, &shape)[0];
        if !is_relative {
            return loaded;
        }
        self.doubt(TRUE, Approximation::RelativePointer);
        let address = g.add(self.out.memory.address(table), g.sext(loaded.bits, pair.pointer_bits));
        self.out.memory.pointer_at(0, address, loaded.poison)
    }
}
