//! Functions, variables and parameters.

use crate::chooser::Chooser;
use crate::edit::{each_function, retain_params, simple_constant, use_counts};
use crate::retype::{Rule, retype};
use crate::uses::{global, metadata_operands, referenced_globals};
use gepard_ir::{ConstKind, Function, Global, GlobalId, GlobalKind, Linkage, Metadata, Module, Type, Value};
use rustc_hash::FxHashSet;

/// Turns definitions of functions into declarations, and drops what only they used.
pub fn drop_bodies(module: &mut Module, chooser: &mut Chooser) {
    let referenced_before = referenced_globals(module);
    let mut emptied = FxHashSet::default();
    for &id in &module.order {
        let global = &mut module.globals[id];
        if let Some(function) = global.function_mut().filter(|function| !function.is_declaration())
            && chooser.chooses()
        {
            let Function { ret_attributes, params, variadic, attributes, convention, .. } = function.clone();
            *function = Function {
                ret_attributes,
                params,
                variadic,
                attributes,
                convention,
                ..Function::new(function.ret, [])
            };
            declare(global);
            emptied.insert(id);
        }
    }
    if !emptied.is_empty() {
        let referenced = referenced_globals(module);
        let is_defined = |id| module.globals[id].function().is_some_and(|function| !function.is_declaration());
        let orphaned = |&id: &GlobalId| emptied.contains(&id) || referenced_before.contains(&id) && !is_defined(id);
        let gone = module.order.iter().copied().filter(|id| !referenced.contains(id)).filter(orphaned).collect();
        remove_globals(module, &gone);
    }
}

/// Takes from a global what only a definition may have.
fn declare(global: &mut Global) {
    global.linkage = Linkage::External;
    global.symbol.comdat = None;
    global.metadata.clear();
}

/// Drops unused declarations, variables, aliases and named types.
pub fn drop_unused(module: &mut Module, chooser: &mut Chooser) {
    let referenced = referenced_globals(module);
    let has_body = |id: GlobalId| module.globals[id].function().is_some_and(|function| !function.is_declaration());
    let unused = module.order.iter().copied().filter(|id| !referenced.contains(id) && !has_body(*id));
    let gone = unused.filter(|_| chooser.chooses()).collect();
    remove_globals(module, &gone);
    let is_named = |ty: &Type| matches!(ty, Type::Struct { name: Some(_), .. } | Type::Opaque(_));
    if module.types.iter().any(|(_, ty)| is_named(ty)) && chooser.chooses() {
        retype(module, Rule::Unchanged);
    }
}

fn remove_globals(module: &mut Module, gone: &FxHashSet<GlobalId>) {
    if gone.is_empty() {
        return;
    }
    module.order.retain(|id| !gone.contains(id));
    let comdats: FxHashSet<_> =
        module.order.iter().filter_map(|&id| module.globals[id].symbol.comdat.as_ref()).collect();
    module.comdats.retain(|comdat| comdats.contains(&comdat.name));
    let mut dangling = FxHashSet::default();
    for (id, constant) in module.consts.iter() {
        let names_gone = matches!(constant.kind, ConstKind::Global(global) if gone.contains(&global));
        if names_gone || constant.kind.parts().iter().any(|part| dangling.contains(part)) {
            dangling.insert(id);
        }
    }
    for operand in metadata_operands(module) {
        if matches!(operand, Metadata::Const(id) if dangling.contains(id)) {
            *operand = Metadata::Null;
        }
    }
}

pub fn drop_initializers(module: &mut Module, chooser: &mut Chooser) {
    for &id in &module.order {
        let global = &mut module.globals[id];
        if let GlobalKind::Variable(variable) = &mut global.kind
            && variable.initializer.is_some()
            && chooser.chooses()
        {
            variable.initializer = None;
            declare(global);
        }
    }
}

/// Drops parameters that are not used, or that belong to a declaration, and their arguments in direct calls.
pub fn drop_unused_params(module: &mut Module, chooser: &mut Chooser) {
    for id in module.order.clone() {
        let global = &module.globals[id];
        let Some(function) = global.function().filter(|_| !global.is_reserved()) else { continue };
        let used = use_counts(function);
        let keep = |index| used.contains_key(&Value::Param(index)) || !chooser.chooses();
        let kept: Vec<bool> = (0..function.params.len() as u32).map(keep).collect();
        if kept.contains(&false) {
            let mut function = function.clone();
            retain_params(module, &mut function, &kept);
            drop_arguments(module, id, function, &kept);
        }
    }
}

fn drop_arguments(module: &mut Module, callee: GlobalId, function: Function, kept: &[bool]) {
    let params = function.params.iter().map(|param| param.ty).collect();
    let function_type = module.types.intern(Type::Function { ret: function.ret, params, variadic: function.variadic });
    module.globals[callee].kind = GlobalKind::Function(Box::new(function));
    each_function(module, |editor| {
        for inst in editor.function.insts.values_mut() {
            let Some(call) = inst.op.call_mut() else { continue };
            if global(editor.module, inst.operands[0]) == Some(callee) && call.args.len() >= kept.len() {
                call.function_type = function_type;
                for index in (0..kept.len()).rev().filter(|&index| !kept[index]) {
                    call.args.remove(index);
                    inst.operands.remove(index + 1);
                }
            }
        }
    });
}

/// Replaces a parameter by an earlier one of the same type.
pub fn merge_params(module: &mut Module, chooser: &mut Chooser) {
    each_function(module, |editor| {
        let used = use_counts(&editor.function);
        let params: Vec<Value> = (0..editor.function.params.len() as u32).map(Value::Param).collect();
        for (position, &param) in params.iter().enumerate().filter(|(_, param)| used.contains_key(param)) {
            let ty = editor.type_of(param);
            let mut others: Vec<_> =
                params[..position].iter().copied().filter(|&other| editor.type_of(other) == ty).collect();
            others.truncate(4);
            if !editor.is_free {
                // Only so can an argument of a call be dropped.
                others.extend(simple_constant(editor.module, ty, 0).map(Value::Const));
            }
            if let Some(other) = chooser.among(others) {
                return editor.replace(param, other);
            }
        }
    });
}
