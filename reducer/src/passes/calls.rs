//! Calls between the functions of a module: their results, their indirections, and the callees themselves.

use crate::chooser::Chooser;
use crate::edit::{Editor, each_function};
use crate::uses::global;
use gepard_ir::{
    AttributeKind, Attributes, ConstKind, Function, GlobalId, Inst, InstId, MetadataKind, Module, Op, Type, Value,
};
use rustc_hash::FxHashMap;

fn function_type(module: &mut Module, id: GlobalId) -> Option<gepard_ir::TypeId> {
    let function = module.globals[id].function()?;
    let params = function.params.iter().map(|param| param.ty).collect();
    Some(module.types.intern(Type::Function { ret: function.ret, params, variadic: function.variadic }))
}

fn call_counts(module: &Module) -> FxHashMap<GlobalId, usize> {
    let mut counts = FxHashMap::default();
    for (_, inst) in module.functions().flat_map(|(_, function)| function.instructions()) {
        module.callee(inst).into_iter().for_each(|callee| *counts.entry(callee).or_default() += 1);
    }
    counts
}

/// Makes functions that are called return nothing. What used a result gets an unknown value.
pub fn drop_results(module: &mut Module, chooser: &mut Chooser) {
    let (called, void) = (call_counts(module), module.types.void());
    let has_result = |id: &GlobalId| module.globals[*id].function().is_some_and(|function| function.ret != void);
    let is_own = |id: &GlobalId| called.contains_key(id) && !module.globals[*id].is_reserved();
    let Some(id) = chooser.among(module.order.iter().copied().filter(is_own).filter(has_result)) else { return };
    if let Some(function) = module.globals[id].function_mut() {
        (function.ret, function.ret_attributes) = (void, Attributes::default());
        function
            .params
            .iter_mut()
            .for_each(|param| param.attributes.0.retain(|it| it.kind() != Some(AttributeKind::Returned)));
        function.insts.values_mut().filter(|inst| inst.op == Op::Ret).for_each(|inst| inst.operands.clear());
    }
    let Some(function_type) = function_type(module, id) else { return };
    each_function(module, |editor| {
        for call in editor.instructions() {
            if editor.module.callee(&editor.function.insts[call]) != Some(id) {
                continue;
            }
            let Some(unknown) = editor.unknown_value(editor.function.insts[call].ty) else { continue };
            editor.function.replace_uses(Value::Inst(call), unknown);
            let inst = &mut editor.function.insts[call];
            (inst.ty, inst.name) = (void, None);
            inst.metadata.retain(|attachment| attachment.kind == MetadataKind::Dbg);
            if let Some(call) = inst.op.call_mut() {
                (call.function_type, call.ret, call.flags) = (function_type, Attributes::default(), Default::default());
            }
            editor.touch();
        }
    });
}

/// Makes one call through a pointer or an alias a direct call of a function that has its type.
pub fn make_direct(module: &mut Module, chooser: &mut Chooser) {
    let defined: Vec<GlobalId> = module.functions().filter(|(_, it)| !it.is_declaration()).map(|(id, _)| id).collect();
    let targets: Vec<_> = defined.into_iter().map(|id| (id, function_type(module, id))).collect();
    each_function(module, |editor| {
        for id in editor.instructions() {
            let inst = &editor.function.insts[id];
            let is_direct = editor.module.callee(inst).is_some_and(|it| editor.module.globals[it].function().is_some());
            let Some(call) = inst.op.call().filter(|_| !is_direct) else { continue };
            let suited = targets.iter().filter(|(_, ty)| *ty == Some(call.function_type));
            if let Some(&(target, _)) = chooser.among(suited) {
                let ty = editor.type_of(inst.operands[0]);
                let address = editor.module.consts.intern(ty, ConstKind::Global(target));
                editor.function.insts[id].operands[0] = Value::Const(address);
                editor.touch();
            }
        }
    });
}

/// Moves the body of a function into its only call, and removes the function. If something else still refers to it,
/// the module is invalid and so discarded.
pub fn inline(module: &mut Module, chooser: &mut Chooser) {
    let counts = call_counts(module);
    let once = module.functions().filter(|(id, it)| counts.get(id) == Some(&1) && !it.is_declaration() && !it.variadic);
    let Some((id, callee)) = chooser.among(once).map(|(id, callee)| (id, callee.clone())) else { return };
    module.order.retain(|&other| other != id);
    each_function(module, |editor| {
        let is_the_call = |inst: &Inst| {
            matches!(&inst.op, Op::Call(call) if call.args.len() == callee.params.len())
                && global(editor.module, inst.operands[0]) == Some(id)
        };
        let call = editor.function.instructions().find(|(_, inst)| is_the_call(inst)).map(|(call, _)| call);
        if let Some(call) = call {
            splice_body(editor, call, callee.clone());
        }
    });
}

fn splice_body(editor: &mut Editor, call: InstId, mut callee: Function) {
    callee.blocks.values_mut().for_each(|block| block.name = None);
    for inst in callee.insts.values_mut() {
        inst.metadata.retain(|attachment| attachment.kind != MetadataKind::Dbg);
        inst.name = None;
    }
    editor.function.inline_call(call, callee, editor.module.types.void());
    editor.touch();
}
