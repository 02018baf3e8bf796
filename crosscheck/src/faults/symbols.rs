//! Changing what a module says of its globals.

use super::constant;
use super::details::toggle_convention;
use gepard_ir::{GlobalKind, Linkage, Module, Type, UnnamedAddr, Variable, Visibility};
use gepard_reference::Dice;

fn toggle<T>(option: &mut Option<T>, value: T) {
    *option = option.is_none().then_some(value);
}

pub fn change(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let id = dice.any(module.order.iter().copied().filter(|&id| !module.globals[id].is_reserved()))?;
    let number = module.globals[id].variable().map(|it| it.ty).filter(|&ty| matches!(module.types[ty], Type::Int(_)));
    let number = number.map(|ty| constant(module, ty, 9));
    let old = module.globals[id].clone();
    let global = &mut module.globals[id];
    let what = match (dice.below(10), &mut global.kind) {
        (0 | 1, _) if old.is_defined() => {
            let has_body = |it: &Linkage| !matches!(it, Linkage::ExternWeak | Linkage::Common);
            global.linkage = dice.any(Linkage::ALL.iter().copied().filter(has_body))?;
            format!("linkage to {}", global.linkage)
        }
        (2, _) => {
            toggle(&mut global.symbol.visibility, Visibility::Hidden);
            "visibility".to_owned()
        }
        (3, _) => {
            toggle(&mut global.symbol.section, "other".to_owned());
            "section".to_owned()
        }
        (4, _) => {
            toggle(&mut global.unnamed_addr, UnnamedAddr::Global);
            "unnamed_addr".to_owned()
        }
        (5, GlobalKind::Function(function)) => {
            toggle_convention(&mut function.convention);
            "convention".to_owned()
        }
        (5, GlobalKind::Variable(variable)) => {
            variable.constant ^= true;
            "constancy".to_owned()
        }
        (6, GlobalKind::Variable(Variable { initializer: initializer @ Some(_), .. })) => {
            *initializer = Some(number?);
            "initializer".to_owned()
        }
        (7, GlobalKind::Variable(_)) => {
            toggle(&mut global.thread_local, "thread_local".to_owned());
            "thread_local".to_owned()
        }
        (_, GlobalKind::Variable(_)) => {
            global.align = Some(dice.pick(&[1, 64]));
            if global.align > old.align { "alignment upwards" } else { "alignment downwards" }.to_owned()
        }
        _ => return None,
    };
    let scope = match old.linkage {
        _ if !old.is_defined() => "declared",
        Linkage::Internal | Linkage::Private => "local",
        _ => "exported",
    };
    let noun = if old.variable().is_some() { "variable" } else { "function" };
    (*global != old).then(|| format!("change {what} of {scope} {noun}"))
}

/// Deletes a list such as `@llvm.used`, and what nothing else uses.
pub fn delete(module: &mut Module, dice: &mut Dice) -> Option<String> {
    let list = dice.any(module.order.iter().copied().filter(|&id| module.globals[id].linkage == Linkage::Appending))?;
    module.order.retain(|&id| id != list);
    let text = module.print(gepard_ir::Version::NEWEST);
    let Module { order, globals, .. } = module;
    order.retain(|&id| {
        globals[id].linkage != Linkage::Internal || text.matches(&format!("@{}", globals[id].name)).count() > 1
    });
    Some(format!("delete {}", globals[list].name))
}
