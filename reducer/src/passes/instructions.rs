//! Removing instructions. What used one gets a parameter, another value or a simple constant instead.

use crate::chooser::Chooser;
use crate::edit::{Editor, each_function, is_pad, simple_constant, use_counts};
use gepard_ir::{Attributes, BlockId, Cfg, Inst, InstId, Module, Op, Value};

/// How many earlier values are tried in place of an instruction.
const NEAREST: usize = 4;

fn removable(editor: &Editor) -> Vec<InstId> {
    let movable =
        |&id: &InstId| !editor.function.insts[id].op.is_terminator() && !is_pad(&editor.function.insts[id].op);
    editor.instructions().into_iter().filter(movable).collect()
}

fn removable_values(editor: &Editor) -> Vec<InstId> {
    removable(editor).into_iter().filter(|&id| editor.has_result(id)).collect()
}

/// Drops stores, calls and whatever else has no used result, with all that only they needed.
pub fn drop_effects(module: &mut Module, chooser: &mut Chooser) {
    each_function(module, |editor| {
        let used = use_counts(&editor.function);
        for id in removable(editor) {
            if !used.contains_key(&Value::Inst(id)) && chooser.chooses() {
                editor.remove(id);
            }
        }
    });
}

/// Replaces instructions by new parameters, and removes what only they needed.
pub fn cut_off(module: &mut Module, chooser: &mut Chooser) {
    each_function(module, |editor| make_unknown(editor, chooser));
}

/// Replaces instructions by new parameters, and keeps their operands.
pub fn abstract_away(module: &mut Module, chooser: &mut Chooser) {
    each_function(module, |editor| {
        editor.sweeps = false;
        make_unknown(editor, chooser);
    });
}

fn make_unknown(editor: &mut Editor, chooser: &mut Chooser) {
    for id in removable(editor).into_iter().filter(|_| chooser.chooses()) {
        if !editor.has_result(id) {
            editor.remove(id);
        } else if let Some(unknown) = editor.unknown_value(editor.function.insts[id].ty) {
            editor.replace(Value::Inst(id), unknown);
        }
    }
}

pub fn make_constant(module: &mut Module, chooser: &mut Chooser, number: i128) {
    each_function(module, |editor| {
        for id in removable_values(editor) {
            // Null has folds and UB of its own, which make a different bug of many a one.
            let ty = editor.function.insts[id].ty;
            if !matches!(editor.module.types[ty], gepard_ir::Type::Ptr(_))
                && let Some(constant) = simple_constant(editor.module, ty, number)
                && chooser.chooses()
            {
                editor.replace(Value::Inst(id), Value::Const(constant));
            }
        }
    });
}

/// Replaces instructions by one of their operands of the same type: the first or second, counting variables first.
pub fn bypass(module: &mut Module, chooser: &mut Chooser, rank: usize) {
    each_function(module, |editor| {
        let (cfg, homes) = (Cfg::new(&editor.function), homes(editor));
        for id in removable_values(editor) {
            let inst = &editor.function.insts[id];
            let is_phi = matches!(inst.op, Op::Phi { .. });
            let reaches = |operand: &Value| match operand {
                Value::Inst(other) if is_phi => homes[other] != homes[&id] && cfg.dominates(homes[other], homes[&id]),
                _ => !is_undefined(editor.module, *operand),
            };
            let operands = inst.operands[usize::from(inst.op.call().is_some())..].iter().copied();
            let mut alike: Vec<_> =
                operands.filter(|&operand| editor.type_of(operand) == inst.ty).filter(reaches).collect();
            alike.sort_by_key(|operand| matches!(operand, Value::Const(_)));
            if let Some(&operand) = alike.get(rank).filter(|_| chooser.chooses()) {
                editor.replace(Value::Inst(id), operand);
            }
        }
    });
}

/// Whether `value` is or holds undef or poison, which must not spread to more uses.
fn is_undefined(module: &Module, value: Value) -> bool {
    use gepard_ir::ConstKind::{Aggregate, Poison, Undef};
    crate::uses::constant(value).is_some_and(|id| match &module.consts[id].kind {
        Aggregate(members) => members.iter().any(|&member| is_undefined(module, Value::Const(member))),
        kind => matches!(kind, Undef | Poison),
    })
}

fn homes(editor: &Editor) -> rustc_hash::FxHashMap<InstId, BlockId> {
    let function = &editor.function;
    function.order.iter().flat_map(|&block| function.blocks[block].insts.iter().map(move |&id| (id, block))).collect()
}

/// Replaces an instruction by a nearby earlier value of its type. This steps over a pair of casts, or a store and
/// a load.
pub fn reuse_earlier(module: &mut Module, chooser: &mut Chooser) {
    each_function(module, |editor| {
        let (cfg, homes) = (Cfg::new(&editor.function), homes(editor));
        let values = removable_values(editor);
        for (position, &id) in values.iter().enumerate() {
            let earlier = values[..position].iter().rev().filter(|other| cfg.dominates(homes[other], homes[&id]));
            let params = (0..editor.function.params.len() as u32).map(Value::Param);
            let all = earlier.map(|&other| Value::Inst(other)).chain(params);
            let alike = all.filter(|&other| editor.type_of(other) == editor.function.insts[id].ty);
            if let Some(other) = chooser.among(alike.take(NEAREST)) {
                return editor.replace(Value::Inst(id), other);
            }
        }
    });
}

/// Returns an instruction's result as soon as it is computed, or nothing as soon as it has had its effect.
pub fn return_early(module: &mut Module, chooser: &mut Chooser) {
    each_function(module, |editor| {
        let Some(id) = chooser.among(removable(editor)) else { return };
        let block = homes(editor)[&id];
        let is_phi = |other: InstId| matches!(editor.function.insts[other].op, Op::Phi { .. });
        let insts = &editor.function.blocks[block].insts;
        let position = insts.iter().position(|&other| other == id).unwrap_or(0);
        let kept = position + 1 + insts[position + 1..].iter().take_while(|&&other| is_phi(other)).count();
        let ret = editor.function.insts.push(Inst::new(Op::Ret, editor.module.types.void(), []));
        editor.function.blocks[block].insts.splice(kept.., [ret]);
        set_result(editor, ret, editor.has_result(id).then_some(Value::Inst(id)));
    });
}

/// Makes a `ret` return nothing, or a value that it can see, and leaves the rest of the function as it is.
pub fn return_other(module: &mut Module, chooser: &mut Chooser) {
    each_function(module, |editor| {
        let (cfg, homes) = (Cfg::new(&editor.function), homes(editor));
        let values = removable_values(editor);
        for ret in editor.instructions().into_iter().filter(|&id| editor.function.insts[id].op == Op::Ret) {
            let Some(&old) = editor.function.insts[ret].operands.first() else { continue };
            let earlier = values.iter().filter(|id| cfg.dominates(homes[id], homes[&ret])).map(|&id| Value::Inst(id));
            let earlier = (0..editor.function.params.len() as u32).map(Value::Param).chain(earlier);
            // Only going backwards makes progress.
            let earlier = earlier.take_while(|&value| value != old && matches!(old, Value::Inst(_)));
            if let Some(result) = chooser.among([None].into_iter().chain(earlier.map(Some))) {
                return set_result(editor, ret, result);
            }
        }
    });
}

/// Returns a value in place of handing it to the call or the store that comes last.
pub fn return_operand(module: &mut Module, chooser: &mut Chooser) {
    each_function(module, |editor| {
        for block in editor.function.order.clone() {
            let &[.., last, ret] = &editor.function.blocks[block].insts[..] else { continue };
            let is_open = editor.is_free && editor.function.insts[ret].op == Op::Ret && !editor.has_result(last);
            let computed =
                editor.function.insts[last].operands.iter().filter(|it| is_open && matches!(it, Value::Inst(_)));
            if let Some(&operand) = chooser.among(computed) {
                editor.remove(last);
                return set_result(editor, ret, Some(operand));
            }
        }
    });
}

/// Makes `ret` return `result`. If that changes the function's type, its other returns give zero.
fn set_result(editor: &mut Editor, ret: InstId, result: Option<Value>) {
    editor.touch();
    let ty = result.map_or(editor.function.insts[ret].ty, |result| editor.type_of(result));
    let result = if ty != editor.function.ret && !editor.is_free {
        simple_constant(editor.module, editor.function.ret, 0).map(Value::Const)
    } else {
        result
    };
    if ty != editor.function.ret && editor.is_free {
        editor.function.ret = ty;
        editor.function.ret_attributes = Attributes::default();
        let zero = simple_constant(editor.module, ty, 0).map(Value::Const);
        for inst in editor.function.insts.values_mut().filter(|inst| inst.op == Op::Ret) {
            inst.operands = zero.into_iter().collect();
        }
    }
    editor.function.insts[ret].operands = result.into_iter().collect();
}
