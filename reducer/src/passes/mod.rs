//! The ways to shrink a module. A pass may produce an invalid one, which the search discards.

mod blocks;
mod calls;
mod constants;
mod details;
mod globals;
mod instructions;
mod metadata;
mod names;
mod operations;
mod types;

use crate::chooser::Chooser;
use gepard_ir::Module;

pub struct Pass {
    /// What it shrinks.
    pub name: &'static str,
    /// Whether several of its places can be chosen at once.
    pub combines: bool,
    pub run: fn(&mut Module, &mut Chooser),
}

const fn together(name: &'static str, run: fn(&mut Module, &mut Chooser)) -> Pass {
    Pass { name, combines: true, run }
}

const fn singly(name: &'static str, run: fn(&mut Module, &mut Chooser)) -> Pass {
    Pass { name, combines: false, run }
}

/// The passes that remove much at once, largest pieces first.
pub const SHRINKING: &[Pass] = &[
    together("functions", globals::drop_bodies),
    together("metadata", details::drop_debug_information),
    together("globals", globals::drop_unused),
    together("blocks", blocks::drop_unreachable),
    together("instructions", instructions::drop_effects),
    together("instructions", instructions::cut_off),
    singly("instructions", instructions::return_early),
    singly("blocks", blocks::skip_ahead),
    together("blocks", |module, chooser| blocks::fold_branches(module, chooser, 0)),
    together("blocks", |module, chooser| blocks::fold_branches(module, chooser, 1)),
    together("blocks", blocks::merge),
    together("instructions", |module, chooser| instructions::bypass(module, chooser, 0)),
    together("instructions", |module, chooser| instructions::bypass(module, chooser, 1)),
];

/// The passes that make small or many attempts, and so wait until the module is small.
pub const FINISHING: &[Pass] = &[
    singly("functions", calls::make_direct),
    together("arguments", globals::drop_unused_params),
    singly("functions", calls::inline),
    singly("functions", calls::drop_results),
    together("attributes", details::drop_details),
    together("metadata", metadata::simplify_alias_tags),
    together("instructions", instructions::abstract_away),
    singly("instructions", instructions::return_other),
    singly("instructions", instructions::return_operand),
    singly("instructions", instructions::reuse_earlier),
    together("instructions", |module, chooser| instructions::make_constant(module, chooser, 0)),
    together("instructions", |module, chooser| instructions::make_constant(module, chooser, 1)),
    together("instructions", |module, chooser| instructions::make_constant(module, chooser, -1)),
    together("blocks", blocks::drop_cases),
    singly("blocks", blocks::skip_empty),
    together("constants", constants::make_parameters),
    together("globals", globals::drop_initializers),
    singly("constants", constants::simplify_compound),
    singly("arguments", globals::merge_params),
    together("types", types::flatten_offsets),
    singly("types", types::simplify),
    together("constants", |module, chooser| constants::shrink_numbers(module, chooser, 0)),
    together("constants", |module, chooser| constants::shrink_numbers(module, chooser, 1)),
    together("constants", |module, chooser| constants::shrink_numbers(module, chooser, -1)),
    together("constants", |module, chooser| constants::shrink_numbers(module, chooser, 2)),
];

pub const DISTILLING: &[Pass] = &[
    together("operations", |module, chooser| operations::make_plain(module, chooser, 0)),
    together("operations", |module, chooser| operations::make_plain(module, chooser, 1)),
];

pub const NAMING: &[Pass] = &[together("names", names::tidy)];
