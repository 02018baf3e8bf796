//! What becomes of subnormal operands and results (LangRef, `"denormal-fp-math"` and `denormal_fpenv`).

use crate::semantics::context::Context;
use crate::term::{Choice, FALSE, Format, Input, Key, TRUE, Term};
use gepard_ir::{Attribute, AttributeKind, Attributes, Feature, Version};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Mode {
    #[default]
    Ieee,
    PreserveSign,
    PositiveZero,
    Dynamic,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Denormals {
    output: Mode,
    input: Mode,
}

/// Those of a function.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DenormalModes {
    single: Denormals,
    other: Denormals,
}

impl Denormals {
    /// The mode of results, then that of operands if it is another.
    fn parse(text: &str) -> Self {
        let mut modes = text.split([',', '|']).map(|word| match word.trim().replace('-', "").as_str() {
            "ieee" | "" => Mode::Ieee,
            "preservesign" => Mode::PreserveSign,
            "positivezero" => Mode::PositiveZero,
            _ => Mode::Dynamic,
        });
        let output = modes.next().unwrap_or_default();
        Self { output, input: modes.next().unwrap_or(output) }
    }

    fn within(self, caller: Self) -> Self {
        let inherit = |own: Mode, theirs: Mode| if own == Mode::Dynamic { theirs } else { own };
        Self { output: inherit(self.output, caller.output), input: inherit(self.input, caller.input) }
    }

    /// The operand, and whether it was flushed. That is not optional.
    pub fn operand(self, cx: &Context, format: Format, bits: Term) -> (Term, Term) {
        flush(cx, format, bits, self.input, 0, TRUE)
    }

    pub fn result(self, cx: &mut Context, format: Format, bits: Term) -> Term {
        if self.output == Mode::Ieee {
            return bits;
        }
        let is_flushed = cx.choose(Choice::Other, Key::of("flush").0, FALSE);
        flush(cx, format, bits, self.output, 2, is_flushed).0
    }
}

/// `low` says which two bits of the environment's mode count.
fn flush(cx: &Context, format: Format, bits: Term, mode: Mode, low: u32, wanted: Term) -> (Term, Term) {
    let g = cx.g;
    let [flushes, keeps_sign] = match mode {
        Mode::Ieee => return (bits, FALSE),
        Mode::PreserveSign => [TRUE, TRUE],
        Mode::PositiveZero => [TRUE, FALSE],
        Mode::Dynamic => [0, 1].map(|bit| g.extract(cx.world.input(Input::DenormalMode, 4, &[]), low + bit, 1)),
    };
    let happens = g.all([flushes, wanted, g.is_subnormal(format, bits)]);
    (g.ite(happens, g.concat(&[g.and(keeps_sign, g.sign(bits)), g.zero(format.bits() - 1)]), bits), happens)
}

impl DenormalModes {
    pub fn of(attributes: &Attributes, version: Version) -> Self {
        let (other, single) = match attributes.get(AttributeKind::DenormalFpEnv) {
            Some(Attribute::Other(_, text)) => match text.split_once("float:") {
                Some((other, single)) => (other.trim().trim_end_matches(','), Some(single)),
                None => (text.as_str(), None),
            },
            _ if version.has(Feature::DenormalEnvironment) => ("", None),
            _ => (attributes.text("denormal-fp-math").unwrap_or_default(), attributes.text("denormal-fp-math-f32")),
        };
        Self { single: Denormals::parse(single.unwrap_or(other)), other: Denormals::parse(other) }
    }

    /// A dynamic mode is the caller's.
    pub fn within(self, caller: Self) -> Self {
        Self { single: self.single.within(caller.single), other: self.other.within(caller.other) }
    }

    pub fn get(self, format: Format) -> Denormals {
        if format == Format::Single { self.single } else { self.other }
    }
}
