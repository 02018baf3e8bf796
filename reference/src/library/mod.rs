//! The functions of the C library that it knows. One that is given undef or poison has nothing said of it.

mod names;
mod output;
mod strings;

use crate::machine::{Floats, Machine, float_kind};
use crate::value::{Kind, Scalar, Step, Stop, Value, cannot_say_if};
use gepard_ir::{Flags, FloatKind, Inst};

const MATH: &str = "fabs copysign floor ceil trunc round fmin fmax fmod ldexp sqrt sin cos tan exp exp2 log log2 log10 pow atan2 \
    cbrt tanh asin";

/// The name of a function of libm without its suffix.
fn math_stem(name: &str) -> Option<&'static str> {
    MATH.split_whitespace().find(|stem| name.strip_prefix(stem).is_some_and(|suffix| ["", "f", "l"].contains(&suffix)))
}

pub fn may_have(name: &str) -> bool {
    names::may_have(name) || math_stem(name).is_some()
}

impl Machine<'_> {
    pub(crate) fn library_call(&mut self, name: &str, inst: &Inst, arguments: &[Value]) -> Step<Value> {
        if let Some(stem) = math_stem(name) {
            let kind = float_kind(self.module, inst.ty)?;
            let suffix = match kind {
                FloatKind::Float => "f",
                FloatKind::Double => "",
                _ => "l",
            };
            cannot_say_if(name[stem.len()..] != *suffix, "a function of another format")?;
            let result = self.float_function(stem, Floats { kind, flags: inst.op.flags() & Flags::FAST }, arguments)?;
            cannot_say_if(Self::may_be_an_error(kind, &result), "a result that may come with errno")?;
            return Ok(result);
        }
        let arguments: Vec<Scalar> = arguments.iter().map(Value::scalar).collect::<Step<_>>()?;
        cannot_say_if(arguments.iter().any(|it| !it.is_well_defined()), "an undefined argument")?;
        let kind = Kind::of(self.module, inst.ty)?;
        let number = |number: i128| Scalar::new(kind, number as u64);
        let result = match (name, &arguments[..]) {
            ("abs", [x]) if kind.holds_signed(-x.signed()) => number(x.signed().abs()),
            ("ffs", [x]) => number(if x.bits == 0 { 0 } else { i128::from(x.bits.trailing_zeros()) + 1 }),
            ("toascii", [x]) => number(x.signed() & 127),
            ("printf" | "fprintf" | "sprintf" | "snprintf" | "puts" | "fputs" | "fwrite", _) => {
                number(self.print(name, &arguments)?.into())
            }
            _ => self.string_function(name, kind, &arguments)?,
        };
        (result.kind == kind).then_some(result.into()).ok_or(Stop::CannotSay("a function of another type"))
    }
}
