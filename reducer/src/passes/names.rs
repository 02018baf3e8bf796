//! Short names, in order of appearance.

use crate::chooser::Chooser;
use gepard_ir::{Function, Global, Module, Type, Types};
use rustc_hash::FxHashSet;

/// A declaration with a name this short may be a library function, whose name says what it does.
const LONGEST_KEPT_NAME: usize = 12;

pub fn tidy(module: &mut Module, chooser: &mut Chooser) {
    let renamed: Vec<_> = module
        .order
        .iter()
        .filter_map(|&id| Some((id, stem(&module.globals[id])?)))
        .filter(|_| chooser.chooses())
        .collect();
    let kept = module.order.iter().filter(|&&id| renamed.iter().all(|&(other, _)| other != id));
    let mut taken: FxHashSet<String> = kept.map(|&id| module.globals[id].name.clone()).collect();
    for (id, stem) in renamed {
        module.globals[id].name = fresh(&[stem], &mut taken);
    }
    for &id in &module.order {
        if let Some(function) = module.globals[id].function_mut().filter(|_| chooser.chooses()) {
            name_locals(function, &module.types);
        }
    }
}

fn stem(global: &Global) -> Option<&'static str> {
    match global.function() {
        _ if global.is_reserved() => None,
        Some(function) if function.is_declaration() => (global.name.len() > LONGEST_KEPT_NAME).then_some("ext"),
        Some(_) => Some("f"),
        None => Some("g"),
    }
}

/// The first of `stems` that is not taken, or else the first with a number.
fn fresh(stems: &[&str], taken: &mut FxHashSet<String>) -> String {
    let mut names =
        stems.iter().map(|stem| stem.to_string()).chain((1..).map(|number| format!("{}{number}", stems[0])));
    names.find(|name| taken.insert(name.clone())).unwrap_or_default()
}

fn name_locals(function: &mut Function, types: &Types) {
    let (mut taken, defined) = (FxHashSet::default(), !function.is_declaration());
    for param in &mut function.params {
        let stems: &[&str] = match types[param.ty] {
            Type::Ptr(_) => &["p", "q", "r"],
            Type::Int(1) => &["c", "d"],
            _ => &["x", "y", "z", "w"],
        };
        param.name = defined.then(|| fresh(stems, &mut taken));
    }
    let mut count = 0;
    for (index, &block) in function.order.iter().enumerate() {
        function.blocks[block].name = Some(if index == 0 { "entry".into() } else { format!("bb{index}") });
        for &id in &function.blocks[block].insts {
            let inst = &mut function.insts[id];
            if types[inst.ty] != Type::Void {
                inst.name = Some(format!("v{count}"));
                count += 1;
            }
        }
    }
}
