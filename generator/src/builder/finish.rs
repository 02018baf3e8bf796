//! Making the function part of its module.

use super::core::Ty;
use super::{Builder, promises};
use gepard_ir::{Function, Global, GlobalId, GlobalKind, Value};

/// Adds the function; if it calls itself, in the place of its declaration.
pub fn add_to_module(b: &mut Builder, name: &str) -> GlobalId {
    b.function.ret = b.intern(b.result);
    if b.result != Ty::VOID {
        b.function.ret_attributes = promises::value_attributes(b, b.result, b.features.rates.attribute / 4);
    }
    name_values(b);
    let global = Global::new(name, GlobalKind::Function(Box::new(b.function.clone())));
    let Some(declared) = b.module.find_global(name) else { return b.module.add_global(global) };
    b.module.globals[declared] = global;
    declared
}

pub fn drop_unused_params(b: &mut Builder) {
    let mut params = Vec::new();
    let mut renumbered = vec![None; b.pool.params.len()];
    for operand in b.function.insts.values_mut().flat_map(|inst| &mut inst.operands) {
        if let Value::Param(index) = operand {
            *index = *renumbered[*index as usize].get_or_insert_with(|| {
                params.push(b.function.params[*index as usize].clone());
                params.len() as u32 - 1
            });
        }
    }
    b.function.params = params;
}

/// Names survive a pass where numbers do not, so its output is easier to compare with its input.
fn name_values(b: &mut Builder) {
    let void = b.module.types.void();
    let Function { order, blocks, insts, params, .. } = &mut b.function;
    for (index, param) in params.iter_mut().enumerate() {
        param.name = Some(format!("a{index}"));
    }
    let mut count = 0;
    for (index, &block) in order.iter().enumerate() {
        blocks[block].name = Some(if index == 0 { "entry".into() } else { format!("b{index}") });
        for &inst in &blocks[block].insts {
            if insts[inst].ty != void {
                insts[inst].name = Some(format!("v{count}"));
                count += 1;
            }
        }
    }
}
