//! Mutations of what the builder does not make: values of any type, inexact flags, and calls that it knows only by name.

use gepard_ir::{ApInt, ConstKind, FloatKind, Function, Inst, Module, Op, Type, TypeId, Value};

use super::{edit, find};
use crate::builder::Builder;
use crate::dialect::INEXACT;

/// Functions whose names differ only in one of these words have the same signature.
const RELATIVES: &[&str] = &[
    "vp.add vp.sub vp.mul vp.and vp.or vp.xor vp.shl vp.lshr vp.ashr vp.udiv vp.sdiv vp.urem vp.srem",
    "vp.select vp.merge",
    "masked.udiv masked.sdiv masked.urem masked.srem",
    "splice.left splice.right",
    "llvm.pext llvm.pdep",
    "llvm.sin llvm.cos llvm.exp llvm.exp2 llvm.log llvm.log2",
    "sin cos tan exp exp2 log log2 sqrt",
    "sinf cosf tanf expf exp2f logf log2f sqrtf",
    "strchr strrchr",
    "memchr memrchr",
    "strncmp memcmp bcmp",
    "strcpy stpcpy strcat",
    "strncpy stpncpy strncat mempcpy",
    "strspn strcspn",
    "psll psrl",
    "pslli psrli",
    "psllv psrlv",
    "pmulh pmulhu",
    "packsswb packuswb",
    "neon.sqadd neon.uqadd neon.sqsub neon.uqsub neon.sabd neon.uabd",
    "sve.add sve.sub sve.mul sve.and sve.orr sve.eor sve.lsl sve.lsr sve.asr",
];

fn relatives(name: &str) -> Vec<String> {
    let dotted = format!(".{name}.");
    let in_family = |family: &&'static str| {
        let own = family.split(' ').map(|word| format!(".{word}.")).find(|own| dotted.contains(own))?;
        let renamed = family.split(' ').map(|word| dotted.replacen(&own, &format!(".{word}."), 1));
        Some(renamed.map(|it| it.trim_matches('.').to_owned()).filter(|it| it != name).collect())
    };
    RELATIVES.iter().find_map(in_family).unwrap_or_default()
}

fn is_unusual_type(module: &Module, ty: TypeId) -> bool {
    match module.types[module.types.scalar(ty)] {
        Type::Byte(_) => true,
        Type::Float(kind) if kind > FloatKind::Double => true,
        _ => matches!(module.types[ty], Type::Vector { scalable: true, .. }),
    }
}

fn calls_by_name(module: &Module, inst: &Inst) -> bool {
    let name = module.callee_name(inst);
    let is_declared = module.callee(inst).is_some_and(|id| !module.globals[id].is_defined());
    is_declared && (!relatives(name).is_empty() || ["llvm.x86.", "llvm.aarch64."].iter().any(|it| name.starts_with(it)))
}

/// Whether these mutations have something to work on.
pub fn is_unusual(module: &Module, function: &Function) -> bool {
    function.instructions().any(|(_, inst)| {
        is_unusual_type(module, inst.ty) || inst.op.flags().intersects(INEXACT) || calls_by_name(module, inst)
    })
}

pub fn change_callee(b: &mut Builder) -> Option<()> {
    let id = find::some_inst(b, |inst| calls_by_name(&b.module, inst))?;
    let mut callee = b.module.globals[b.module.callee(&b.function.insts[id])?].clone();
    callee.name = b.dice.any(relatives(&callee.name).into_iter())?;
    // A function of the library may have been told what only the old one promises.
    let function = callee.function_mut()?;
    *function = Function::new(function.ret, function.params.iter().map(|it| it.ty));
    let callee = b.module.find_global(&callee.name).unwrap_or_else(|| b.module.add_global(callee));
    let pointer = b.module.types.ptr(0);
    b.function.insts[id].operands[0] = Value::Const(b.module.consts.intern(pointer, ConstKind::Global(callee)));
    Some(())
}

pub fn toggle_inexact_flag(b: &mut Builder) -> Option<()> {
    let id = find::some_inst(b, |inst| inst.op.flags().intersects(INEXACT))?;
    b.function.insts[id].op.flags_mut()?.toggle(b.dice.pick(&INEXACT.iter().collect::<Vec<_>>()));
    Some(())
}

/// Replaces an operand by an earlier value of its type or by a constant. No immediate argument has such a type.
pub fn replace_operand(b: &mut Builder) -> Option<()> {
    let type_of = |value: Value| b.module.type_of(&b.function, value);
    let is_free =
        |value: Value| is_unusual_type(&b.module, type_of(value)) || b.module.types.lanes(type_of(value)).is_some();
    let id =
        find::some_inst(b, |inst| !matches!(inst.op, Op::Phi { .. }) && inst.operands.iter().any(|&it| is_free(it)))?;
    let operands = &b.function.insts[id].operands;
    let position = b.dice.any((0..operands.len()).filter(|&at| is_free(operands[at])))?;
    let (ty, (block, index)) = (type_of(operands[position]), edit::position_of(b, id));
    let earlier = b.function.blocks[block].insts[..index].iter().map(|&it| Value::Inst(it));
    let values = (0..b.function.params.len() as u32).map(Value::Param).chain(earlier);
    let other = b.dice.any(values.filter(|&it| type_of(it) == ty)).filter(|_| b.dice.chance(60));
    let constant = match b.module.types[ty] {
        _ if b.dice.chance(25) => ConstKind::Poison,
        Type::Float(kind) => ConstKind::Float(ApInt::zero(kind.bits())),
        Type::Byte(bits) => ConstKind::Int(ApInt::zero(bits)),
        _ => ConstKind::Zero,
    };
    b.function.insts[id].operands[position] =
        other.unwrap_or_else(|| Value::Const(b.module.consts.intern(ty, constant)));
    Some(())
}
