//! Permissions to compute a float otherwise than as written: `!fpmath`, and the flags that allow rewrites.

use super::float::{Floats, REWRITING};
use crate::semantics::context::{Context, Exec};
use crate::semantics::metadata::{attachment, tuple};
use crate::term::{Choice, Format, Input, Key, TRUE};
use crate::value::{Scalar, Value};
use crate::world::fingerprint;
use crate::{Approximation, Side};
use gepard_ir::{
    AttributeKind, BinaryOp, CastOp, ConstKind, Flags, Function, GlobalId, Inst, Metadata, MetadataKind, Module, Op,
};

/// Two operations are the same if they are down to this depth.
const COMPARED_DEPTH: u32 = 6;

/// Under `!fpmath` a finite result may be off by so many units in the last place.
pub fn with_accuracy(cx: &mut Context, inst: &Inst, value: Value) -> Exec<Value> {
    let (g, module) = (cx.g, cx.module);
    let Some(node) = attachment(inst, MetadataKind::FpMath) else { return Ok(value) };
    let ulps = match tuple(module, node) {
        [Metadata::Const(id), ..] => match &module.consts[*id].kind {
            ConstKind::Float(bits) if bits.width() == 32 => Format::Single.decode(bits),
            _ => return cx.unsupported("this !fpmath"),
        },
        _ => return cx.unsupported("this !fpmath"),
    };
    let format = Floats::of(cx, inst.ty, Flags::empty())?.format;
    // The error is from the real result, which lies up to half a unit to either side of the rounded one.
    let [sure, most] =
        [(ulps - 0.5).floor(), (ulps + 0.5).ceil() - 1.0].map(|it| (it as u64).min(1 << (format.fraction() - 1)));
    let width = format.bits();
    Ok(cx.lanewise([&value], |cx, [exact]| {
        let error = cx.choose(Choice::Freeze, Key::of("fpmath").0, g.zero(width));
        let near = g.add(exact.bits, error);
        let is_finite = |bits| g.not(g.or(g.is_nan(format, bits), g.is_infinite(format, bits)));
        let is_within = |units: u64| g.ule(g.add(error, g.int(width, units)), g.int(width, 2 * units));
        let leans_so = match cx.world.is_concrete() {
            true => g.bool(cx.side == Side::Source),
            false => {
                let sides = cx.world.input(
                    Input::Opaque(Key::of("fpmath").then(ulps.to_bits()).then(width.into())),
                    2,
                    &[exact.bits],
                );
                g.ite(g.sign(error), g.extract(sides, 0, 1), g.extract(sides, 1, 1))
            }
        };
        let is_small = g.or(is_within(sure), g.and(leans_so, is_within(most)));
        let is_allowed =
            g.all([is_small, is_finite(exact.bits), is_finite(near), g.eq(g.sign(near), g.sign(exact.bits))]);
        Scalar { bits: g.ite(is_allowed, near, exact.bits), ..exact }
    }))
}

/// A pass may hand such flags on to the operations that it makes, but not to one that it leaves as it is.
pub fn check_rewriting_flags(cx: &mut Context, function: &Function, inst: &Inst) {
    let (pair, flags) = match inst.op {
        Op::Binary(BinaryOp::FAdd | BinaryOp::FSub, flags) => (cx.world.pair, flags - Flags::ARCP - Flags::AFN),
        Op::Call(_) => (cx.world.pair, inst.op.flags() - Flags::ARCP),
        Op::Binary(..) | Op::Cast(..) | Op::FCmp(..) => (cx.world.pair, inst.op.flags()),
        _ => return,
    };
    let is_root = pair.function(Side::Target).is_some_and(|root| std::ptr::eq(root, function));
    if !flags.intersects(REWRITING) || cx.side == Side::Source {
        return;
    }
    if pair.change_in_calls("llvm.arithmetic.fence").is_lt() {
        cx.gap(Approximation::RewritingFlags);
    }
    let Some(source) = pair.function(Side::Source).filter(|_| is_root) else { return };
    let own = structure(cx.module, function, inst, COMPARED_DEPTH);
    let [old, new] = [(pair.modules[0], source), (cx.module, function)].map(|(module, function)| {
        let candidates = function
            .instructions()
            .filter(|(_, it)| it.op.flags().intersects(REWRITING) || it.op.keyword() == inst.op.keyword());
        let is_allowed = |it: &Inst| it.op.flags().contains(flags & REWRITING);
        candidates.map(|(_, it)| (structure(module, function, it, COMPARED_DEPTH), is_allowed(it))).collect::<Vec<_>>()
    });
    let count = |all: &[(Key, bool)], operation: (Key, bool)| all.iter().filter(|&&it| it == operation).count();
    // An operation that has the flags may have been simplified into the likeness of one that lacks them.
    let all_remain = old.iter().filter(|it| it.1).all(|&it| it.0 != own && count(&new, it) >= count(&old, it));
    let is_body = |id: GlobalId| pair.modules[0].globals[id].function().is_some_and(|it| !it.is_declaration());
    let may_be_inlined = pair.globals.iter().filter_map(|it| it.ids[0]).any(is_body);
    let is_fenced =
        source.instructions().any(|(_, it)| pair.modules[0].callee_name(it).starts_with("llvm.arithmetic.fence"));
    if count(&old, (own, true)) == 0
        && (is_fenced || (!may_be_inlined && lacks_flags(pair.modules[0], source, cx.module, inst, flags)))
    {
        cx.gap(Approximation::RewritingFlags);
    }
    if count(&new, (own, false)) >= count(&old, (own, false)) {
        // What is rewritten into one operation must all have had its flags.
        let strict = |module: &Module, function: &Function| {
            let alike = function.instructions().filter(|(_, it)| family(module, it) == family(cx.module, inst));
            alike.filter(|(_, it)| !it.op.flags().contains(flags & REWRITING)).count()
        };
        if count(&old, (own, true)) == 0 && strict(cx.module, function) < strict(pair.modules[0], source) {
            cx.gap(Approximation::RewritingFlags);
        }
        return;
    }
    // Passes hand flags to these for the sake of `nnan` and its kin.
    if all_remain && !may_be_inlined && !matches!(inst.op, Op::Cast(..) | Op::FCmp(..)) {
        cx.ledger.makes_up_flags = cx.g.or(cx.ledger.makes_up_flags, cx.guard());
        cx.ub(TRUE, "an operation may be rewritten that the source computes as written");
    } else {
        // It may have taken over the uses of one that lacks the flags.
        cx.gap(Approximation::RewritingFlags);
    }
}

/// Whether none of the source's operations that the target's may come from has the flags. Those are of its family, if there are any.
fn lacks_flags(module: &Module, source: &Function, target: &Module, inst: &Inst, flags: Flags) -> bool {
    let is_kin = |it: &Inst| family(module, it) == family(target, inst);
    let has_kin = source.instructions().any(|(_, it)| is_kin(it));
    !source.instructions().any(|(_, it)| is_kin(it) >= has_kin && it.op.flags().contains(flags & REWRITING))
}

/// Passes rewrite the operations of one family into each other.
fn family<'m>(module: &'m Module, inst: &Inst) -> &'m str {
    match inst.op {
        Op::Binary(BinaryOp::FSub, _) => "fadd",
        Op::Binary(BinaryOp::FDiv, _) => "fmul",
        // An intrinsic is the library's function of that name.
        Op::Call(_) => {
            let name = module.callee_name(inst);
            name.strip_prefix("llvm.").and_then(|it| it.split('.').next()).unwrap_or(name)
        }
        ref op => op.keyword(),
    }
}

/// In a `strictfp` function a pass may add no operation that can raise an exception.
pub fn note_exceptions(cx: &mut Context, function: &Function, inst: &Inst) {
    use {BinaryOp::*, CastOp::*};
    let may_raise = matches!(
        inst.op,
        Op::Binary(FAdd | FSub | FMul | FDiv | FRem, _)
            | Op::FCmp(..)
            | Op::Cast(FpTrunc | FpExt | FpToSi | FpToUi | SiToFp | UiToFp, _)
    );
    if may_raise && function.attributes.has(AttributeKind::StrictFp) {
        cx.unmodelled(structure(cx.module, function, inst, COMPARED_DEPTH), Approximation::FloatExceptions);
    }
}

/// A hash of what an instruction computes from what, without its names and flags.
fn structure(module: &Module, function: &Function, inst: &Inst, depth: u32) -> Key {
    let operand = |operand: &gepard_ir::Value| match *operand {
        gepard_ir::Value::Param(index) => u64::from(index),
        gepard_ir::Value::Const(id) => fingerprint(module, id).0,
        gepard_ir::Value::Inst(id) if depth > 0 => structure(module, function, &function.insts[id], depth - 1).0,
        _ => u64::MAX,
    };
    // These give other values from the same operands.
    let name = if depth < COMPARED_DEPTH && matches!(inst.op, Op::Phi { .. } | Op::Load(_) | Op::Call(_)) {
        inst.name.as_deref()
    } else {
        None
    };
    let detail = match &inst.op {
        Op::ShuffleVector(_) | Op::ExtractValue(_) | Op::FCmp(..) | Op::ICmp(..) => format!("{:?}", inst.op),
        op => op.keyword().to_owned(),
    };
    let mut operands: Vec<u64> = inst.operands.iter().take(3).map(operand).collect();
    if matches!(inst.op, Op::Binary(BinaryOp::FAdd | BinaryOp::FMul, _)) {
        operands.sort_unstable();
    }
    operands.into_iter().fold(Key::of(&detail).named(name.unwrap_or_default()), Key::then)
}
