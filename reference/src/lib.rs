//! A second interpreter of LLVM IR, written from the LangRef of LLVM 22 and 23, for testing the validator. They share no code.
//!
//! A [`Context`] closes a program: it is the caller, and a script for each function that is only declared. It is drawn
//! at random, and then loses each action that the source does not allow. What is left is one real program, the same for
//! both sides, so no calls are matched and only its output is compared.
//!
//! Telling two programs apart must never be wrong, so the sides are run differently:
//!
//! - The run of the source stands for *all* its runs. A bit that it may choose is undef, a value that may be poison is
//!   poison, and where the LangRef can be read as giving undefined behaviour, the context is dropped.
//! - The run of the target is *one* of its runs. It makes each choice, and gets the mildest reading of the LangRef.
//!
//! It knows integers of up to 64 bits, floats, bytes, pointers, and vectors and aggregates of them, on little-endian
//! 64-bit layouts. Scalable vectors need a layout with a `vscale`. Of anything else it cannot say.
//!
//! ```
//! use gepard_ir::parse;
//! use gepard_reference::{Program, Witnesses};
//!
//! let module = parse(
//!     "declare void @g(ptr)
//!      define void @src(ptr %p) {\n call void @g(ptr %p)\n ret void\n}
//!      define void @tgt(ptr readonly %p) {\n call void @g(ptr %p)\n ret void\n}",
//! )
//! .unwrap();
//! let [source, target] = ["src", "tgt"].map(|name| Program::new(&module, name).unwrap());
//! assert!(Witnesses::gather(source, 0, 50).tell_apart(target).is_some());
//! assert!(Witnesses::gather(target, 0, 50).tell_apart(source).is_none());
//! ```

mod context;
mod dice;
mod library;
mod link;
mod machine;
mod memory;
mod outcome;
mod promises;
mod value;
mod witness;

pub use context::Context;
pub use dice::Dice;
pub use witness::{Difference, Witnesses};

use gepard_ir::{Function, GlobalId, Module, Version};

/// A module, and the function that the context calls.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    module: &'a Module,
    entry: GlobalId,
    function: &'a Function,
    version: Version,
    has_arrays: bool,
}

impl<'a> Program<'a> {
    /// `None` unless the module defines a function of this name.
    pub fn new(module: &'a Module, entry: &str) -> Option<Self> {
        let entry = module.find_global(entry)?;
        let function = module.globals[entry].function().filter(|function| !function.is_declaration())?;
        Some(Self { module, entry, function, version: Version::DEFAULT, has_arrays: false })
    }

    /// With the meaning of another version than the default one.
    pub fn under(self, version: Version) -> Self {
        Self { version, ..self }
    }

    /// For long loops: its contexts pass long buffers of plain numbers, and counts that fit them.
    pub fn on_arrays(self) -> Self {
        Self { has_arrays: true, ..self }
    }
}
