//! Functions drawn from the C++ of a fold: from its patterns, and from the operations that it names.
//!
//! The C++ is a part of a diff, so it is skimmed and not parsed. A guess that is wrong only gives an input that does not
//! reach the fold.

mod draw;
mod matchers;
mod skim;

use arbitrary::Unstructured;
use gepard_ir::{Module, Version};

use crate::dice::Dice;

/// A call such as `m_Add(m_Value(X), m_One())`, or a plain name. `m_Intrinsic<Intrinsic::abs>` has the name `m_abs`.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Pattern {
    name: String,
    arguments: Vec<Pattern>,
}

impl Pattern {
    fn leaf(name: &str) -> Self {
        Self { name: name.to_owned(), arguments: Vec::new() }
    }
}

/// One `match(subject, pattern)`.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Match {
    subject: String,
    pattern: Pattern,
}

/// What a stretch of C++ shows of the IR that it acts on.
#[derive(Clone, Debug)]
pub struct Sketch {
    /// In the order of the text.
    matches: Vec<Match>,
    /// The opcodes and intrinsics that it names otherwise, as the matchers of those.
    mentions: Vec<String>,
    /// The predicates that it names, as the IR spells them.
    predicates: Vec<String>,
}

impl Sketch {
    /// `None` if it names no operation.
    pub fn of_cpp(code: &str) -> Option<Self> {
        Some(skim::sketch(code)).filter(|sketch| !sketch.matches.is_empty() || !sketch.mentions.is_empty())
    }

    /// A module with one function, unless the choices made do not fit together.
    pub fn draw(&self, input: &mut Unstructured, version: Version) -> Option<Module> {
        Dice::roll(input, |dice| draw::module(dice, self, version))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether one of some hundred drawings has all these parts.
    #[track_caller]
    fn draws(code: &str, parts: &[&str]) {
        let sketch = Sketch::of_cpp(code).unwrap();
        let draw = |case| sketch.draw(&mut Unstructured::new(&crate::seed_bytes(0, case)), Version::DEFAULT);
        let tidy = |mut module: Module| {
            module.tidy_names();
            module.print(Version::DEFAULT)
        };
        assert!((0..300).filter_map(draw).map(tidy).any(|text| parts.iter().all(|part| text.contains(part))));
    }

    #[test]
    fn a_pattern_is_drawn_with_its_shared_values_and_flags() {
        let code = "if (match(&I, m_c_Xor(m_OneUse(m_NSWShl(m_Value(X), m_One())), m_Deferred(X))))";
        draws(code, &["%v0 = shl nsw i8 %a0, 1", "xor i8 %v0, %a0"]);
    }

    #[test]
    fn patterns_of_operands_meet_in_the_operation_that_is_visited() {
        let code = "Instruction *InstCombinerImpl::visitSub(BinaryOperator &I) {
            if (match(Op0, m_Intrinsic<Intrinsic::umax>(m_Value(A), m_Value(B))) && match(Op1, m_Not(m_Specific(B))))";
        draws(code, &["%v0 = call i8 @llvm.umax.i8(i8 %a0, i8 %a1)", "%v1 = xor i8 %a1, -1", "sub i8 %v0, %v1"]);
    }

    #[test]
    fn code_without_patterns_gives_the_operations_that_it_names() {
        draws("auto *Sel = dyn_cast<SelectInst>(V); if (BO->getOpcode() == Instruction::URem)", &["select", "urem"]);
        assert!(Sketch::of_cpp("// Instruction::Add\nreturn Count + 1;").is_none());
    }
}
