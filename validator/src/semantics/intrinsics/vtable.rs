//! Type tests, and loads from vtables. The members of a type identifier are the module's globals with that `!type`.

use super::{is_number, is_pointer};
use crate::Approximation;
use crate::semantics::access::{Monitor, Range};
use crate::semantics::attributes::aliasing::Tags;
use crate::semantics::calls::Invocation;
use crate::semantics::constant::Constants;
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::Memory;
use crate::term::{Choice, FALSE, TRUE, Term};
use crate::value::{Leaf, Scalar, Shape, Value};
use crate::world::type_members;
use gepard_ir::{Intrinsic, Metadata, ModRef};

const MEMBER_BITS: u32 = 10;

struct Member {
    pointer: Scalar,
    /// Where the pointer under test is this member.
    is_tested: Term,
}

fn members(
    cx: &mut Context,
    memory: &Memory,
    constants: &mut Constants,
    tested: Scalar,
    identifier: &Metadata,
) -> Exec<Vec<Member>> {
    let (g, mut members) = (cx.g, Vec::new());
    let resolved = memory.resolve(cx.facts(), tested);
    for (id, offset) in type_members(cx.module, identifier) {
        let start = constants.address(cx, memory, id)?[0];
        let pointer = Scalar { bits: memory.advance(start.bits, cx.world.word(offset)), ..start };
        let is_tested = g.and(memory.same_block(resolved.block, pointer.block), g.eq(resolved.bits, pointer.bits));
        cx.doubt(g.and(g.not(is_tested), memory.same_address(tested, pointer)), Approximation::VtableProvenance);
        // Other code could only have guessed the address of a member that nothing uses.
        let is_gone = cx.world.pair.shared(cx.side, id).is_some_and(|it| it.ids[1].is_none());
        cx.doubt(g.and(is_tested, g.bool(is_gone && !g.is_const(tested.block))), Approximation::ReplacedGlobal);
        members.push(Member { pointer, is_tested });
    }
    Ok(members)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Membership {
    Closed,
    /// The type may have members in other modules.
    Public,
}

/// Where `condition` holds, `tested` is `member`, which selects among constants.
struct Narrowing {
    condition: Term,
    tested: Scalar,
    member: Scalar,
}

/// What type tests have shown of pointers. That spares the solver the search through all memory for the slots that are
/// loaded next.
#[derive(Default)]
pub struct Narrowings(Vec<Narrowing>);

impl Narrowings {
    pub fn narrowed(&self, cx: &Context, scalar: Scalar) -> Scalar {
        let applies = |it: &&Narrowing| it.tested == scalar && cx.facts().reduce(cx.g, it.condition) == TRUE;
        self.0.iter().rev().find(applies).map_or(scalar, |narrowing| narrowing.member)
    }

    /// From here on the condition holds, or the run has UB.
    pub(super) fn note_assumption(&mut self, cx: &Context, condition: Term) {
        for narrowing in self.0.iter_mut().filter(|narrowing| narrowing.condition == condition) {
            narrowing.condition = cx.guard();
        }
    }

    pub(super) fn test(
        &mut self,
        cx: &mut Context,
        memory: &Memory,
        constants: &mut Constants,
        call: &Invocation,
        membership: Membership,
    ) -> Exec<Option<Value>> {
        let (g, tested) = (cx.g, call.args[0][0]);
        let Some(identifier) = call.metadata(1) else { return Ok(None) };
        let members = members(cx, memory, constants, tested, identifier)?;
        let condition = g.any(members.iter().map(|member| member.is_tested));
        if let Some((first, rest)) = members.split_first().filter(|_| !g.is_const(condition)) {
            let any = rest.iter().fold(first.pointer, |rest, it| Scalar::select(g, it.is_tested, it.pointer, rest));
            let member = Scalar { poison: tested.poison, origin: tested.origin, ..any };
            self.0.push(Narrowing { condition, tested, member });
        }
        // Where the answer is only assumed, no is the one with UB.
        let is_assumed = || call.at.users().all(|user| cx.module.intrinsic(user) == Some(Intrinsic::Assume));
        let is_open = membership == Membership::Public && !is_assumed();
        let unlisted = if is_open { cx.choose(Choice::Other, 0, FALSE) } else { FALSE };
        Ok(Some([Scalar::number(g.or(condition, unlisted), tested.poison)].into()))
    }
}

/// What the slots of a table hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Slots {
    Absolute,
    /// A 32-bit distance from the table.
    Relative,
}

impl Slots {
    fn shape(self, memory: &Memory) -> Shape {
        let leaf = if self == Self::Relative { Leaf::Int(32) } else { Leaf::Pointer };
        Shape::of_scalar(leaf, memory.store_size(leaf, 1))
    }

    fn place(self, memory: &Memory, table: Scalar, offset: Term) -> (Scalar, Range) {
        let slot = memory.step(table, memory.g().sext(offset, memory.space(0).index_bits));
        (slot, Range::unaligned(memory.world.word(self.shape(memory).size), ModRef::READ, Tags::default()))
    }

    /// The pointer at `offset` in a table.
    fn load(self, cx: &mut Context, monitor: &mut Monitor, call: &Invocation, table: Scalar, offset: Term) -> Scalar {
        let ((slot, range), shape) = (self.place(&monitor.memory, table, offset), self.shape(&monitor.memory));
        let loaded = monitor.load(cx, call.at, slot, range, &shape)[0];
        if self == Self::Absolute {
            return loaded;
        }
        cx.doubt(TRUE, Approximation::RelativePointer);
        let address = cx.g.add(monitor.memory.address(table), cx.g.sext(loaded.bits, cx.world.pair.pointer_bits));
        monitor.memory.pointer_at(0, address, loaded.poison)
    }

    /// `llvm.type.checked.load`. It may also accept a pointer that is no member, and then loads from any that is.
    pub fn checked_load(
        self,
        cx: &mut Context,
        monitor: &mut Monitor,
        constants: &mut Constants,
        call: &Invocation,
    ) -> Exec<Option<Value>> {
        let g = cx.g;
        let Some(identifier) = call.metadata(2).filter(|_| g.width(call.args[1][0].bits) == 32) else {
            return Ok(None);
        };
        let [table, offset] =
            [0, 1].map(|index| cx.well_defined(&call.args[index], "a vtable or an offset is poison or undef")[0]);
        let members = members(cx, &monitor.memory, constants, table, identifier)?;
        let is_member = g.any(members.iter().map(|member| member.is_tested));
        cx.doubt(g.not(is_member), Approximation::ForeignVtable);
        // LLVM lowers it to a test and a load that does not wait for the test.
        let (slot, range) = self.place(&monitor.memory, table, offset.bits);
        monitor.access(cx, slot, range);
        let is_aligned = monitor.memory.is_aligned(slot, self.shape(&monitor.memory).size.next_power_of_two());
        cx.doubt(g.not(is_aligned), Approximation::MisalignedSlot);

        let pick = cx.choose(Choice::Other, 0, g.zero(MEMBER_BITS));
        let (entered, site) = (cx.guard(), cx.point.site);
        let (mut accepted, mut loaded) = (FALSE, None);
        for (number, member) in (1..).zip(&members) {
            let picked = g.or(member.is_tested, g.and(g.not(is_member), g.eq_int(pick, number)));
            cx.point.site = site.then(number);
            cx.narrow(picked);
            let value = self.load(cx, monitor, call, member.pointer, offset.bits);
            loaded = Some(loaded.map_or(value, |rest| Scalar::select(g, picked, value, rest)));
            accepted = g.or(accepted, picked);
            cx.set_guard(entered);
        }
        cx.point.site = site;
        let loaded = loaded.unwrap_or_else(|| cx.poison(Leaf::Pointer));
        Ok(Some(vec![loaded.or_poison(g, g.not(accepted)), Scalar::number(accepted, FALSE)].into()))
    }
}

pub fn load_relative(cx: &mut Context, monitor: &mut Monitor, call: &Invocation) -> Option<Value> {
    let [table, offset] = &call.args[..] else { return None };
    if !is_pointer(table) || !is_number(offset) {
        return None;
    }
    let offset = cx.well_defined(offset, "an offset is poison or undef")[0].bits;
    Some([Slots::Relative.load(cx, monitor, call, table[0], offset)].into())
}
