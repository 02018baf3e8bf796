//! Changing what an instruction says besides its operands.

use super::{Site, constant};
use gepard_ir::Version;
use gepard_ir::{Atomic, AtomicOrdering, ConstKind, Flags, Module, Op, TailKind, Value};
use gepard_reference::Dice;

pub fn add_flag(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let lacking = |op: &Op| op.allowed_flags(Version::DEFAULT) - op.flags();
    let op = &mut Site::pick(module, dice, |inst| !lacking(&inst.op).is_empty())?.get_mut(module).op;
    let (name, flag) = dice.any(lacking(op).iter_names())?;
    let flags = op.flags_mut()?;
    flags.insert(flag);
    flags.set(Flags::NUSW, flags.contains(Flags::NUSW) && !flags.contains(Flags::INBOUNDS));
    Some(format!("add {} to {}", name.to_lowercase(), op.keyword()))
}

/// The alignment, and whether an access is volatile or atomic.
pub fn change_manner(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let site = Site::pick(module, dice, |inst| matches!(inst.op, Op::Load(_) | Op::Store(_) | Op::Alloca { .. }))?;
    let noun = site.noun(module);
    let (access, ordered) = match &mut site.get_mut(module).op {
        Op::Load(access) => (access, AtomicOrdering::Acquire),
        Op::Store(access) => (access, AtomicOrdering::Release),
        Op::Alloca { align, .. } => {
            return (align.replace(1) != Some(1)).then(|| "lower alignment of alloca".to_owned());
        }
        _ => return None,
    };
    let what = match dice.below(3) {
        0 => {
            access.align = Some(access.align? * dice.pick(&[2, 4, 32]));
            "raise alignment of"
        }
        1 => {
            access.volatile ^= true;
            "toggle volatile of"
        }
        _ => {
            let ordering = dice.pick(&[AtomicOrdering::Unordered, AtomicOrdering::Monotonic, ordered]);
            access.atomic = access.atomic.is_none().then(|| Box::new(Atomic { ordering, sync_scope: None }));
            "toggle atomic of"
        }
    };
    Some(format!("{what} {noun}"))
}

pub fn toggle_convention(convention: &mut Option<String>) {
    *convention = convention.is_none().then(|| "fastcc".to_owned());
}

pub fn change_call(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let site = Site::pick(module, dice, |inst| inst.op.call().is_some())?;
    let (noun, is_intrinsic) = (site.noun(module), module.intrinsic(site.get(module)).is_some());
    let what = match (dice.below(4), &mut site.get_mut(module).op) {
        (0 | 1, Op::Call(call)) if call.tail.is_none() => {
            call.tail = Some(TailKind::Tail);
            "add tail to"
        }
        (2, op) if !is_intrinsic => {
            toggle_convention(&mut op.call_mut()?.convention);
            "change convention of"
        }
        _ if !is_intrinsic => {
            let old = module.callee(site.get(module))?;
            let signature = |id| {
                let function = module.globals[id].function().filter(|_| !module.globals[id].is_reserved())?;
                Some((function.ret, function.params.iter().map(|param| param.ty).collect::<Vec<_>>()))
            };
            let others = module.order.iter().filter(|&&id| id != old && id != site.function);
            let &new = dice.any(others.filter(|&&id| signature(id) == signature(old)))?;
            let pointer = module.types.ptr(0);
            site.get_mut(module).operands[0] = Value::Const(module.consts.intern(pointer, ConstKind::Global(new)));
            "change callee of"
        }
        _ => return None,
    };
    Some(format!("{what} {noun}"))
}

/// Makes a landing pad catch another class, or all, or only clean up.
pub fn change_clause(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let site = Site::pick(module, dice, |inst| matches!(inst.op, Op::LandingPad { .. }))?;
    let pointer = module.types.ptr(0);
    let classes = module.order.iter().filter(|&&id| module.globals[id].variable().is_some_and(|it| it.constant));
    let clause = match dice.any(classes.copied()).filter(|_| !dice.one_in(3)) {
        Some(class) => module.consts.intern(pointer, ConstKind::Global(class)),
        None => constant(module, pointer, 0),
    };
    let (cleanup, pad) = (dice.one_in(4), site.get_mut(module));
    let old = pad.clone();
    pad.op = Op::LandingPad { cleanup, filters: if cleanup { vec![] } else { vec![false] } };
    pad.operands = (!cleanup).then_some(Value::Const(clause)).into_iter().collect();
    (*pad != old).then(|| "change clause of landingpad".to_owned())
}
