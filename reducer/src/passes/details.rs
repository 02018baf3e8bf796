//! Attributes, flags, metadata and the other things that can simply be left out.

use crate::chooser::Chooser;
use crate::edit::each_function;
use gepard_ir::{
    Attachment, Attributes, Call, DataLayout, Function, Global, Inst, Intrinsic, Linkage, MetadataKind, Module, Op,
};

/// Resets `value` if it is not the default and is chosen.
fn reset<T: Default + PartialEq>(value: &mut T, chooser: &mut Chooser) {
    if *value != T::default() && chooser.chooses() {
        *value = T::default();
    }
}

fn thin<T>(list: &mut Vec<T>, chooser: &mut Chooser) {
    list.retain(|_| !chooser.chooses());
}

/// Drops all debug information at once, since its parts refer to each other, and the named metadata.
pub fn drop_debug_information(module: &mut Module, chooser: &mut Chooser) {
    let has_debug_information = module.named_metadata.iter().any(|(name, _)| name == "llvm.dbg.cu");
    if has_debug_information && chooser.chooses() {
        let strip = |metadata: &mut Vec<Attachment>| {
            use MetadataKind::{Dbg, DiAssignId, HeapAllocSite, Loop};
            metadata.retain(|attachment| !matches!(attachment.kind, Dbg | DiAssignId | HeapAllocSite | Loop));
        };
        module.named_metadata.retain(|(name, _)| name != "llvm.dbg.cu");
        module.globals.values_mut().for_each(|global| strip(&mut global.metadata));
        each_function(module, |editor| {
            for id in editor.instructions() {
                if editor.intrinsic(id).is_some_and(Intrinsic::is_debug) {
                    editor.remove(id);
                }
                editor.function.insts[id].debug_records.clear();
                strip(&mut editor.function.insts[id].metadata);
            }
        });
    }
    if !has_debug_information {
        thin(&mut module.named_metadata, chooser);
    }
}

pub fn drop_details(module: &mut Module, chooser: &mut Chooser) {
    reset(&mut module.source_filename, chooser);
    reset(&mut module.asm, chooser);
    // The triple goes with the layout: LLVM would infer another layout from it.
    if !module.layout.text().is_empty() && chooser.chooses() {
        (module.triple, module.layout) = (None, DataLayout::default());
    }
    reset(&mut module.triple, chooser);
    thin(&mut module.named_metadata, chooser);
    for &id in &module.order {
        global_details(&mut module.globals[id], chooser);
    }
    let in_use = |name: &String| module.order.iter().any(|&id| module.globals[id].symbol.comdat.as_ref() == Some(name));
    module.comdats.retain(|comdat| in_use(&comdat.name) || !chooser.chooses());
    // A call and its callee have to agree on the convention.
    let functions = || module.functions().map(|(_, function)| function);
    if functions().any(|function| function.convention.is_some()) && chooser.chooses() {
        for function in module.globals.values_mut().filter_map(Global::function_mut) {
            function.convention = None;
            function.insts.values_mut().filter_map(|inst| inst.op.call_mut()).for_each(|call| call.convention = None);
        }
    }
}

fn global_details(global: &mut Global, chooser: &mut Chooser) {
    if global.linkage != Linkage::External && chooser.chooses() {
        global.linkage = Linkage::External;
    }
    reset(&mut global.symbol, chooser);
    reset(&mut global.unnamed_addr, chooser);
    reset(&mut global.align, chooser);
    reset(&mut global.thread_local, chooser);
    thin(&mut global.metadata, chooser);
    if let Some(function) = global.function_mut() {
        function_details(function, chooser);
    }
}

fn attributes(attributes: &mut Attributes, chooser: &mut Chooser) {
    thin(&mut attributes.0, chooser);
}

fn function_details(function: &mut Function, chooser: &mut Chooser) {
    attributes(&mut function.attributes, chooser);
    attributes(&mut function.ret_attributes, chooser);
    function.params.iter_mut().for_each(|param| attributes(&mut param.attributes, chooser));
    reset(&mut function.gc, chooser);
    for constant in [&mut function.personality, &mut function.prefix, &mut function.prologue] {
        reset(constant, chooser);
    }
    for id in function.instructions().map(|(id, _)| id).collect::<Vec<_>>() {
        instruction_details(&mut function.insts[id], chooser);
    }
}

fn instruction_details(inst: &mut Inst, chooser: &mut Chooser) {
    thin(&mut inst.metadata, chooser);
    reset(&mut inst.debug_records, chooser);
    if let Some(flags) = inst.op.flags_mut() {
        *flags = flags.iter().filter(|_| !chooser.chooses()).collect();
    }
    if let Some(Call { attributes: own, ret, args, tail, bundles, .. }) = inst.op.call_mut() {
        [own, ret].into_iter().chain(args.iter_mut()).for_each(|list| attributes(list, chooser));
        reset(tail, chooser);
        if !bundles.is_empty() && chooser.chooses() {
            bundles.clear();
            inst.operands.truncate(1 + args.len());
        }
    }
    match &mut inst.op {
        Op::Load(access) | Op::Store(access) => {
            reset(&mut access.volatile, chooser);
            reset(&mut access.atomic, chooser);
        }
        Op::AtomicRmw { access, .. } | Op::CmpXchg { access, .. } => reset(&mut access.volatile, chooser),
        Op::Gep { in_range, .. } => reset(in_range, chooser),
        Op::LandingPad { cleanup, filters } if !filters.is_empty() && chooser.chooses() => {
            *cleanup = true;
            filters.clear();
            inst.operands.clear();
        }
        _ => {}
    }
}
