//! Old forms that every LLVM from 15 on upgrades as it reads, so that the rest of gepard sees one form.

use crate::{
    ApInt, Attribute, AttributeKind, Attributes, ConstKind, Function, Global, GlobalId, Intrinsic, MemoryEffects,
    ModRef, Module, Param, Type, TypeId, Value,
};
use rustc_hash::FxHashMap;

/// Turns a function's `readonly`, `argmemonly` and their kin into repeats of one `memory(...)`. As in LLVM, they
/// override one that is written beside them.
pub fn memory_attributes(attributes: &mut [Attribute]) {
    let limits: Vec<_> = attributes.iter().filter_map(limit_of).collect();
    let Some(effects) = limits.into_iter().reduce(intersection) else { return };
    for attribute in attributes {
        if matches!(attribute, Attribute::Memory(_)) || limit_of(attribute).is_some() {
            *attribute = Attribute::Memory(effects);
        }
    }
}

/// What one of the old attributes allows.
fn limit_of(attribute: &Attribute) -> Option<MemoryEffects> {
    let nothing = MemoryEffects::everywhere(ModRef::empty());
    Some(match attribute.kind()? {
        AttributeKind::ReadNone => nothing,
        AttributeKind::ReadOnly => MemoryEffects::everywhere(ModRef::READ),
        AttributeKind::WriteOnly => MemoryEffects::everywhere(ModRef::WRITE),
        AttributeKind::ArgMemOnly => MemoryEffects { argument: ModRef::all(), ..nothing },
        AttributeKind::InaccessibleMemOnly => MemoryEffects { inaccessible: ModRef::all(), ..nothing },
        AttributeKind::InaccessibleMemOrArgMemOnly => {
            MemoryEffects { argument: ModRef::all(), inaccessible: ModRef::all(), ..nothing }
        }
        _ => return None,
    })
}

/// The old attributes know no memory but that of arguments, the inaccessible, and all other.
fn intersection(a: MemoryEffects, b: MemoryEffects) -> MemoryEffects {
    MemoryEffects {
        argument: a.argument & b.argument,
        inaccessible: a.inaccessible & b.inaccessible,
        ..MemoryEffects::everywhere(a.other & b.other)
    }
}

#[derive(Clone, Copy)]
enum Change {
    /// `ctlz`, `cttz` and `objectsize` gained flags, which are false in old calls.
    AddFlags(usize),
    /// The fourth argument of `memcpy`, `memmove` and `memset` became an attribute of this many pointers.
    MoveAlignment(usize),
}

fn change_for(global: &Global) -> Option<Change> {
    let function = global.function().filter(|function| function.is_declaration() && !function.variadic)?;
    match (global.intrinsic()?, function.params.len()) {
        (Intrinsic::Ctlz | Intrinsic::Cttz, 1) => Some(Change::AddFlags(1)),
        (Intrinsic::ObjectSize, count @ (2 | 3)) => Some(Change::AddFlags(4 - count)),
        (Intrinsic::MemCpy | Intrinsic::MemMove, 5) => Some(Change::MoveAlignment(2)),
        (Intrinsic::MemSet, 5) => Some(Change::MoveAlignment(1)),
        _ => None,
    }
}

fn function_type(module_types: &mut crate::Types, function: &Function) -> TypeId {
    let params = function.params.iter().map(|param| param.ty).collect();
    module_types.intern(Type::Function { ret: function.ret, params, variadic: false })
}

/// Gives the intrinsics whose parameters changed long ago today's parameters. Their names stay.
pub fn intrinsics(module: &mut Module) {
    let Module { globals, types, consts, .. } = module;
    let mut changes: FxHashMap<GlobalId, (Change, TypeId, TypeId)> = FxHashMap::default();
    for (id, global) in globals.iter_mut() {
        let Some(change) = change_for(global) else { continue };
        let Some(function) = global.function_mut() else { continue };
        let old_type = function_type(types, function);
        match change {
            Change::AddFlags(count) => {
                function
                    .params
                    .extend(vec![Param { ty: types.int(1), name: None, attributes: Attributes::default() }; count])
            }
            Change::MoveAlignment(_) => drop(function.params.remove(3)),
        }
        changes.insert(id, (change, old_type, function_type(types, function)));
    }
    if changes.is_empty() {
        return;
    }
    let no = Value::Const(consts.intern(types.int(1), ConstKind::Int(ApInt::zero(1))));
    for inst in
        globals.values_mut().filter_map(|global| global.function_mut()).flat_map(|function| function.insts.values_mut())
    {
        let kind = |index: usize| match inst.operands.get(index) {
            Some(&Value::Const(constant)) => Some(&consts[constant].kind),
            _ => None,
        };
        let (Some(call), Some(ConstKind::Global(callee))) = (inst.op.call_mut(), kind(0)) else { continue };
        let Some(&(change, _, new_type)) =
            changes.get(callee).filter(|(_, old_type, _)| *old_type == call.function_type)
        else {
            continue;
        };
        match (change, kind(4)) {
            (Change::AddFlags(count), _) => {
                inst.operands.insert_many(call.args.len() + 1, vec![no; count]);
                call.args.resize(call.args.len() + count, Attributes::default());
            }
            (Change::MoveAlignment(pointers), Some(ConstKind::Int(align))) if call.args.len() == 5 => {
                let align = align.to_u64().filter(|align| align.is_power_of_two() && *align <= 1 << 32);
                for attributes in
                    call.args[..pointers].iter_mut().filter(|attributes| !attributes.has(AttributeKind::Align))
                {
                    attributes.0.extend(align.map(|align| Attribute::Int(AttributeKind::Align, align)));
                }
                call.args.remove(3);
                inst.operands.remove(4);
            }
            _ => continue,
        }
        call.function_type = new_type;
    }
}
