//! A function of the library as a call sees it, and whether C declares it so.

use crate::semantics::calls::Invocation;
use crate::semantics::context::Context;
use crate::value::Leaf;
use crate::{Approximation, Side};
use gepard_ir::{FloatKind, Function};

/// Their last integer is a `size_t`.
const SIZED: [&str; 10] =
    ["mem", "strn", "stpncpy", "wcsnlen", "bcmp", "bzero", "malloc", "calloc", "realloc", "fwrite"];

/// Each argument is one scalar.
pub(super) struct Prototype<'p> {
    pub name: &'p str,
    pub params: &'p [Leaf],
    pub result: &'p [Leaf],
}

impl Prototype<'_> {
    /// The models take any widths and any convention, so a call that only the target makes is held to C's here.
    pub fn check_new_call(&self, cx: &mut Context, call: &Invocation) {
        let pair = cx.world.pair;
        if cx.side == Side::Source || !pair.calls_of(Side::Source, self.name).is_empty() {
            return;
        }
        let originals = pair.function(Side::Source).into_iter().flat_map(Function::instructions);
        let mut conventions = originals.filter_map(|(_, inst)| Some(&inst.op.call()?.convention)).chain([&None]);
        if !conventions.any(|it| *it == call.call.convention) || !self.has_widths_of_c(cx) {
            cx.gap(Approximation::CallingConvention);
        }
    }

    fn has_widths_of_c(&self, cx: &Context) -> bool {
        let last = self.params.iter().rfind(|it| matches!(it, Leaf::Int(_)));
        let triple = cx.module.triple.as_deref().unwrap_or_default();
        let is_x86 = ["x86_64", "i386", "i686"].iter().any(|it| triple.starts_with(it)) && !triple.contains("android");
        match (self.name, last) {
            ("abs" | "ffs", Some(&Leaf::Int(bits))) => bits <= 32,
            ("llabs" | "ffsll", Some(&Leaf::Int(bits))) => bits == 64,
            (name, Some(&Leaf::Int(bits))) if SIZED.iter().any(|it| name.starts_with(it)) => {
                bits == cx.module.layout.index_bits(0)
            }
            _ => !(is_x86 && self.result == [Leaf::Float(FloatKind::Fp128)] && self.name.ends_with('l')),
        }
    }
}
