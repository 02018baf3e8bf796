//! Choosing a simpler type for a more complex one.

use crate::chooser::Chooser;
use crate::edit::{each_function, simple_constant};
use crate::retype::{Rule, retype};
use gepard_ir::{FloatKind, GlobalKind, Module, Op, Type, TypeId, Value, Variable};

/// Below this, folds have special cases of their own, and a reader gains nothing.
const NARROW_WIDTHS: [u32; 4] = [8, 16, 32, 64];

pub fn simplify(module: &mut Module, chooser: &mut Chooser) {
    let mut rules = Vec::new();
    for (id, ty) in module.types.iter() {
        match *ty {
            Type::Vector { len, scalable: false, .. } => {
                rules.extend((0..len.min(4)).map(|first| Rule::Lanes { from: len, to: None, first }));
                for to in [2, len / 2].into_iter().filter(|&to| 1 < to && to < len) {
                    rules.extend([0, len - to].map(|first| Rule::Lanes { from: len, to: Some(to), first }));
                }
            }
            Type::Struct { ref name, ref fields, .. } => {
                rules.extend(name.is_some().then_some(Rule::Unname(id)));
                rules.extend(
                    (0..fields.len()).rev().filter(|_| fields.len() > 1).map(|field| Rule::DropField(id, field)),
                );
            }
            Type::Vector { .. } if !rules.contains(&Rule::Unscale) => rules.push(Rule::Unscale),
            Type::Float(from @ (FloatKind::X86Fp80 | FloatKind::Fp128)) => {
                rules.extend([FloatKind::Float, FloatKind::Double].map(|to| Rule::Float { from, to }));
            }
            Type::Ptr(space @ 1..) => rules.push(Rule::Space(space)),
            Type::Array { len, .. } => {
                rules.extend([1, len / 2].into_iter().filter(|&to| 0 < to && to < len).map(|to| Rule::Shorten(id, to)));
            }
            _ => {}
        }
    }
    let mut widths: Vec<u32> = module.types.iter().filter_map(|(id, _)| module.types.int_bits(id)).collect();
    widths.sort_unstable();
    widths.dedup();
    for from in widths {
        rules.extend(NARROW_WIDTHS.into_iter().filter(|&to| to < from).map(|to| Rule::Width { from, to }));
    }
    if let Some(rule) = chooser.among(rules) {
        retype(module, rule);
    }
}

/// Rewrites GEPs into aggregates as byte offsets, if their indices are constant, and makes other aggregates that
/// only reserve memory bytes.
pub fn flatten_offsets(module: &mut Module, chooser: &mut Chooser) {
    let byte = module.types.int(8);
    for id in module.order.clone() {
        let is_bulky = |variable: &Variable| variable.initializer.is_none() && is_aggregate(module, variable.ty);
        if module.globals[id].variable().is_some_and(is_bulky)
            && let GlobalKind::Variable(variable) = &mut module.globals[id].kind
            && chooser.chooses()
        {
            variable.ty = byte;
        }
    }
    each_function(module, |editor| {
        let module = &mut *editor.module;
        for id in editor.function.instructions().map(|(id, _)| id).collect::<Vec<_>>() {
            let inst = &mut editor.function.insts[id];
            match &mut inst.op {
                Op::Gep { source, in_range: None, .. } if is_aggregate(module, *source) => {
                    let Type::Ptr(space) = module.types[inst.ty] else { continue };
                    let index_type = module.types.int(module.layout.index_bits(space));
                    if let Some(offset) = module.constant_offset(*source, &inst.operands[1..])
                        && let Some(offset) = simple_constant(module, index_type, offset)
                        && chooser.chooses()
                    {
                        *source = byte;
                        inst.operands = [inst.operands[0], Value::Const(offset)].into_iter().collect();
                    }
                }
                Op::Alloca { ty, .. } if module.types.member(*ty, 0).is_some_and(|member| member != byte) => {
                    if let Some(len) = module.layout.alloc_size(&module.types, *ty).filter(|_| chooser.chooses()) {
                        *ty = module.types.intern(Type::Array { element: byte, len });
                    }
                }
                _ => {}
            }
        }
    });
}

fn is_aggregate(module: &Module, ty: TypeId) -> bool {
    matches!(module.types[ty], Type::Struct { .. } | Type::Array { .. })
}
