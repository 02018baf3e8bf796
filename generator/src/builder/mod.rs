//! Builds one function.
//!
//! Functions grow from the result backwards: [`Builder::value`] asks for a value of a type, made of about `size`
//! instructions, and asks in turn for its operands. So every instruction is live, and chains of single uses come
//! naturally. At size 0 an operand is an earlier value or a parameter, which is how operands come to be shared.
//!
//! Validity is by construction. The pool holds exactly what dominates the insertion point, and whoever opens a
//! branch, a loop or a lifetime cuts it back on leaving.
//!
//! The methods of [`Builder`], in `core`, only emit and inspect. Each subject is a module of functions that take the
//! builder as `b`, and uses only the subjects above it:
//!
//! | Module | Subject |
//! |---|---|
//! | `objects`, `types` | The pointers that may be dereferenced; the choice of types |
//! | `constants`, `promises` | Constants and globals; attributes and metadata of values |
//! | `operands` | Leaves, and operations on values at hand |
//! | `blocks`, `unknown`, `finish` | Shapes of control flow; unknown functions; ending a function |
//! | `memory` | Objects, places, accesses and alias tags |
//! | `values`, `calls` | Integers, floats, vectors, aggregates, addresses and conditions; calls |
//! | `control` | Branches, switches and loops |
//! | `forms`, `effects` | The choice among all of these |
//!
//! The way back up, since anything may need any value, is through `value`, `effect` and `effects` alone.
//!
//! The same bytes must keep giving the same program, so the order in which the dice are rolled is part of the meaning.

pub mod blocks;
pub mod calls;
pub mod constants;
pub mod control;
pub mod core;
mod effects;
pub mod finish;
mod forms;
pub mod memory;
pub mod objects;
pub mod operands;
pub mod promises;
pub mod types;
pub mod unknown;
pub mod values;

use self::core::{Pool, Ty, Val};
use crate::dice::Dice;
use crate::features::Features;
use calls::callees::Callees;
use constants::numbers::Numbers;
use gepard_ir::{BlockId, Function, Module, Version};
use memory::cursors::Cursor;
use memory::internals::Internals;
use memory::shapes::Shapes;
use objects::Objects;
use operands::operators::HardBudget;
use std::mem::take;

pub struct Builder<'a> {
    pub dice: &'a Dice<'a>,
    pub features: Features,
    pub version: Version,
    pub module: Module,
    pub function: Function,
    pub role: Role,
    pub result: Ty,
    /// Whether no parameter may be added, because the function has callers.
    pub signature_is_fixed: bool,
    /// Where instructions are appended.
    pub block: BlockId,
    pub pool: Pool,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// `@f`, whose arguments are the program's inputs.
    Main,
    /// A function whose arguments come from the program itself.
    Helper,
    /// A function that had `inherited` instructions when it was taken up to be mutated.
    Mutant { inherited: u32 },
}

/// What the subjects remember. Only its own module sees into each part.
pub struct State {
    pub numbers: Numbers,
    pub hard_budget: HardBudget,
    pub objects: Objects,
    pub cursor: Option<Cursor>,
    pub shapes: Shapes,
    pub internals: Internals,
    pub callees: Callees,
}

impl State {
    fn new() -> Self {
        Self {
            numbers: Numbers::default(),
            hard_budget: HardBudget::OF_MAIN_FUNCTION,
            objects: Objects::default(),
            cursor: None,
            shapes: Shapes::default(),
            internals: Internals::default(),
            callees: Callees::default(),
        }
    }

    /// The state to begin a helper with. What all functions share goes along, until `take_back`.
    fn lend_to_helper(&mut self) -> Self {
        Self {
            hard_budget: self.hard_budget.for_helper(),
            objects: self.objects.for_helper(),
            shapes: take(&mut self.shapes),
            internals: take(&mut self.internals),
            callees: take(&mut self.callees),
            ..Self::new()
        }
    }

    fn take_back(&mut self, helper: Self) {
        self.objects.adopt_globals(&helper.objects);
        self.shapes = helper.shapes;
        self.internals = helper.internals;
        self.callees = helper.callees;
    }
}

impl<'a> Builder<'a> {
    /// Begins a function.
    pub fn new(dice: &'a Dice<'a>, features: Features, version: Version, mut module: Module) -> Self {
        let mut function = Function::new(module.types.void(), []);
        let block = function.blocks.push(Default::default());
        function.order.push(block);
        Self {
            dice,
            features,
            version,
            module,
            function,
            role: Role::Main,
            result: Ty::VOID,
            signature_is_fixed: false,
            block,
            pool: Pool::default(),
            state: State::new(),
        }
    }

    /// A value made of about `size` instructions.
    pub fn value(&mut self, ty: Ty, size: u32) -> Val {
        forms::value(self, ty, size)
    }

    /// One effect, of at least one instruction.
    pub fn effect(&mut self, size: u32) {
        effects::effect(self, size);
    }

    /// Effects of about `size` instructions together.
    pub fn effects(&mut self, size: u32) {
        effects::effects(self, size);
    }

    /// Runs `build`, and then forgets the values and places that it made.
    pub fn scoped<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let pool = self.pool.level();
        let places = self.state.objects.level();
        let result = build(self);
        self.pool.cut_back(pool);
        self.state.objects.cut_back(places);
        result
    }
}
