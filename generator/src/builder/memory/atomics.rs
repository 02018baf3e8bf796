//! Fences and atomic updates.

use super::access::ordered;
use super::{access, places, shapes};
use crate::builder::core::Ty;
use crate::builder::objects::Intent;
use crate::builder::{Builder, operands, types};
use gepard_ir::AtomicOrdering::*;
use gepard_ir::{Access, Atomic, AtomicOp, Op};

/// A fence, or an update whose result later values may use.
pub fn effect(b: &mut Builder) {
    let ordering = b.dice.pick(&[Monotonic, Monotonic, Acquire, Release, AcqRel, SeqCst]);
    if ordering != Monotonic && b.dice.chance(20) {
        b.emit(Op::Fence(Atomic { ordering, sync_scope: None }), Ty::VOID, &[]);
        return;
    }
    let ty = Ty::int(types::width(b).next_power_of_two().clamp(8, 64));
    let place = places::for_type(b, ty, Intent::Write);
    let align = place.align.min(b.extent(ty));
    let access = Access { align: Some(align), volatile: access::is_volatile(b), atomic: ordered(ordering) };
    let operand = operands::value_or_constant(b, ty, 0);
    if b.dice.chance(25) {
        let expected = operands::value_or_constant(b, ty, 0);
        let pair = b.struct_of(&[ty, Ty::BOOL]);
        let op = Op::CmpXchg { access, failure: Monotonic, weak: false };
        let both = b.emit(op, pair, &[place.pointer, expected, operand]);
        shapes::mark(b, both, ty, place);
        b.emit(Op::ExtractValue(vec![0]), ty, &[both]);
        return;
    }
    let operation = {
        use AtomicOp::*;
        b.dice.pick(&[Add, Xchg, Sub, And, Or, Xor, Nand, Max, Min, UMax, UMin])
    };
    let old = b.emit(Op::AtomicRmw { operation, access }, ty, &[place.pointer, operand]);
    shapes::mark(b, old, ty, place);
}
