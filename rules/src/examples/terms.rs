//! The small constant expressions of a rule, each with its values on some examples.

use super::model::{compute, ones};
use super::{Example, Examples};
use crate::builtin::Builtin;
use crate::print::Printer;
use crate::rule::{Id, Kind};
use crate::syntax::symbol;
use gepard_ir::{BinaryOp, CastOp, Intrinsic};
use rustc_hash::FxHashSet;

const BINARY: [BinaryOp; 13] = {
    use BinaryOp::*;
    [And, Or, Xor, Add, Sub, Shl, LShr, AShr, UDiv, URem, Mul, SDiv, SRem]
};
/// These also take an operand that is itself computed.
const NESTING: usize = 10;
const UNARY: [Builtin; 6] = {
    use Builtin::*;
    [Complement, Negate, Log2, Count(Intrinsic::Cttz), Count(Intrinsic::Ctlz), Abs]
};

#[derive(Clone)]
pub(crate) struct Term {
    pub text: String,
    is_infix: bool,
    /// What it costs a reader.
    pub size: u32,
    /// Whether its type follows from it. A literal's does not.
    pub is_typed: bool,
    /// `None` where it divides by zero or is poison.
    pub values: Vec<Option<u64>>,
}

/// The terms of one type.
pub(crate) struct Terms {
    /// In each example.
    pub bits: Vec<u32>,
    pub leaves: Vec<Term>,
    /// The leaves, and what one operator makes of them.
    pub small: Vec<Term>,
}

impl Term {
    pub fn new(text: impl Into<String>, is_typed: bool, values: impl Iterator<Item = Option<u64>>) -> Self {
        Self { text: text.into(), is_infix: false, size: 1, is_typed, values: values.collect() }
    }

    fn operand(&self) -> String {
        if self.is_infix { format!("({})", self.text) } else { self.text.clone() }
    }
}

impl Terms {
    /// Those of the type of `class` over `constants`, or without a class those that are computed with room to spare.
    pub fn new(examples: &Examples, shown: &[&Example], class: Option<Id>, constants: &[Id]) -> Option<Self> {
        let (rule, printer) = (examples.rule, Printer::new(examples.rule)?);
        let widths = |id: Id| -> Vec<u32> { shown.iter().map(|it| examples.models[it.at].bits[id]).collect() };
        let bits = class.map_or(vec![u64::BITS; shown.len()], widths);
        let mut terms = Self { bits: bits.clone(), leaves: Vec::new(), small: Vec::new() };
        let is_ours = |id: Id| Some(examples.typing.class_of(id)) == class;
        let node = |text: String, id: Id| Term::new(text, true, shown.iter().map(|it| it.values[id].number()));
        let literal = |text: &str, value: &dyn Fn(u32) -> u64| {
            Term::new(text, class.is_none(), bits.iter().map(|&bits| Some(value(bits) & ones(bits))))
        };
        let mut leaves: Vec<Term> =
            constants.iter().filter(|&&id| is_ours(id)).map(|&id| node(printer.name(id), id)).collect();
        leaves.extend([literal("0", &|_| 0), literal("1", &|_| 1)]);
        if class.is_some() {
            leaves.push(literal("-1", &|_| u64::MAX));
            leaves.extend([literal("INT_MIN", &|bits| 1 << (bits - 1)), literal("INT_MAX", &|bits| ones(bits) >> 1)]);
        }
        for id in examples.classes() {
            let values = widths(id).into_iter().zip(&bits).map(|(width, &bits)| Some(u64::from(width) & ones(bits)));
            let text = format!("width({})", printer.name(examples.typing.spokesman(id)));
            let width = Term::new(text, class.is_none(), values);
            let below = terms.apply(Builtin::Binary(BinaryOp::Sub), &width, &literal("1", &|_| 1));
            leaves.extend([width, Term { size: 2, ..below }]);
        }
        let mut converted = Vec::new();
        for &id in constants.iter().filter(|&&id| !is_ours(id)) {
            let (from, constant) = (widths(id), node(printer.name(id), id));
            let ops: &[CastOp] =
                match (from.iter().zip(&bits).all(|(a, b)| a < b), from.iter().zip(&bits).all(|(a, b)| a > b)) {
                    (true, _) => &[CastOp::ZExt, CastOp::SExt],
                    (_, true) => &[CastOp::Trunc],
                    _ => &[],
                };
            let own = Self { bits: from.clone(), leaves: Vec::new(), small: Vec::new() };
            let neighbours = [BinaryOp::Add, BinaryOp::Sub]
                .map(|op| own.apply(Builtin::Binary(op), &constant, &literal("1", &|_| 1)));
            for &op in ops {
                let convert = |it: &Term| Term {
                    is_typed: class.is_none(),
                    ..terms.convert(Builtin::Convert(op), &from, it, it)
                };
                leaves.push(convert(&constant));
                converted.extend(neighbours.iter().map(convert));
            }
        }
        let is_over_constants =
            |id: Id| rule.cone([id]).iter().all(|it| rule[*it].kind != Kind::Constant || constants.contains(it));
        let written =
            rule.live().into_iter().filter(|&id| is_ours(id) && rule.is_constant(id) && is_over_constants(id));
        let written: Vec<Term> = written
            .filter(|&id| rule[id].name.is_empty())
            .filter_map(|id| {
                let (text, is_typed) =
                    (printer.expression(id)?, rule.cone([id]).iter().any(|&it| is_ours(it) && constants.contains(&it)));
                Some(Term {
                    is_infix: Some(&text) != printer.enclosed(id).as_ref(),
                    size: 2,
                    is_typed,
                    ..node(text, id)
                })
            })
            .collect();
        let mut small = [leaves.clone(), written, converted].concat();
        let varies = |term: &Term| term.text.contains(['C', '%']);
        for a in &leaves {
            small.extend(UNARY.iter().filter(|_| varies(a) && class.is_some()).map(|&it| terms.apply(it, a, a)));
        }
        for &op in &BINARY[if class.is_some() { 0..BINARY.len() } else { 3..5 }] {
            for (a, b) in leaves.iter().flat_map(|a| leaves.iter().map(move |b| (a, b))) {
                // `C - 1` reads better than `C + -1`.
                let is_awkward = [a, b].iter().any(|it| it.text == "-1") && matches!(op, BinaryOp::Add | BinaryOp::Sub);
                small.extend(((varies(a) || varies(b)) && !is_awkward).then(|| terms.apply(Builtin::Binary(op), a, b)));
            }
        }
        let mut seen = FxHashSet::default();
        small.sort_by_key(|term| term.size);
        small.retain(|term| {
            seen.insert((term.values.clone(), term.is_typed)) && (term.is_typed || term.size < 4 || varies(term))
        });
        (terms.leaves, terms.small) = (leaves, small);
        Some(terms)
    }

    /// The number that it is in the first example, read as signed.
    pub fn literal(&self, number: u64) -> Term {
        let signed = compute(Builtin::Convert(CastOp::SExt), self.bits[0], number, 0).unwrap_or(number);
        let values = self.bits.iter().map(|&bits| Some(signed & ones(bits)));
        Term { size: 4, ..Term::new((signed as i64).to_string(), false, values) }
    }

    fn apply(&self, builtin: Builtin, a: &Term, b: &Term) -> Term {
        self.convert(builtin, &self.bits, a, b)
    }

    /// A builtin of one operand takes it twice.
    fn convert(&self, builtin: Builtin, from: &[u32], a: &Term, b: &Term) -> Term {
        let operands = a.values.iter().zip(&b.values).zip(from.iter().zip(&self.bits));
        let values =
            operands.map(|((a, b), (&from, &to))| Some(compute(builtin, from, (*a)?, (*b)?)? & ones(to))).collect();
        let (is_infix, is_count) = (builtin.arity() == 2, matches!(builtin, Builtin::Log2 | Builtin::Count(_)));
        let [left, right] = [a, b].map(|it| if symbol(builtin).is_some() { it.operand() } else { it.text.clone() });
        let text = builtin.applied(&[&left[..], &right][..builtin.arity()]).unwrap_or_default();
        let size = 1 + a.size + if is_infix { b.size } else { 0 };
        Term { text, is_infix, size, is_typed: (a.is_typed || b.is_typed) && !is_count, values }
    }

    /// Those with a second operator. They are too many to keep.
    pub fn larger(&self) -> impl Iterator<Item = Term> {
        let inner = self.small.iter().filter(|term| term.size > 1 && term.text.contains('C'));
        inner.flat_map(move |inner| {
            let named =
                self.leaves.iter().filter(|leaf| leaf.text.contains('C') || leaf.text == "1" || leaf.text == "-1");
            let binary = named.flat_map(move |leaf| {
                let both_ways = move |&op: &BinaryOp| {
                    let commutes = BINARY[..4].contains(&op);
                    [(op, inner, leaf)].into_iter().chain((!commutes).then_some((op, leaf, inner)))
                };
                BINARY[..NESTING].iter().flat_map(both_ways)
            });
            let unary = UNARY[..3].iter().map(move |&it| self.apply(it, inner, inner));
            unary.chain(binary.map(|(op, a, b)| self.apply(Builtin::Binary(op), a, b)))
        })
    }
}

impl Examples<'_> {
    /// The types of the source that are not always `i1`.
    pub fn classes(&self) -> Vec<Id> {
        let named = self.rule.live().into_iter().filter(|&id| !self.rule[id].name.is_empty());
        let mut classes: Vec<Id> = named.map(|id| self.typing.class_of(id)).collect();
        classes.retain(|&id| self.models.iter().any(|model| model.bits[id] > 1));
        classes.sort_unstable();
        classes.dedup();
        classes
    }
}
