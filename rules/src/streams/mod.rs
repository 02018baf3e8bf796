//! Proofs with no bound on the widths, of rules that add, compare, extend and work on bits.
//!
//! Such a rule needs finitely much memory to go through its values from the lowest bit up. So it is an automaton, and
//! it holds at all widths if no state is reachable that shows it wrong.

mod circuit;
mod undef;
mod words;

use crate::builtin::{Builtin, Property};
use crate::opcode::Opcode;
use crate::rule::{Id, Kind, Literal, Rule, Ty};
use crate::typing::Typing;
use circuit::{Circuit, Wire};
use gepard_ir::{BinaryOp, CastOp, Flags, IntPredicate, Intrinsic};
use rustc_hash::FxHashMap;
use undef::{Picks, Uses};
use words::{Width, Words};

const LONGEST_SHIFT: i128 = 8;
/// How many ways are tried for the source to pick its values of undef.
const MOST_WITNESSES: usize = 64;

#[derive(Clone, Copy)]
struct Value {
    bits: Wire,
    /// A fact.
    is_poison: Wire,
}

struct Encoder<'r> {
    rule: &'r Rule,
    typing: &'r Typing,
    words: Words,
    widths: FxHashMap<Id, Width>,
    values: FxHashMap<Id, Value>,
    uses: Uses,
}

/// `false` says nothing.
pub(crate) fn holds_at_all_widths(rule: &Rule, typing: &Typing) -> bool {
    let mut picks = Picks::default();
    for _ in 0..if rule.is_plain() { MOST_WITNESSES } else { 0 } {
        let (widths, values, uses) = (FxHashMap::default(), FxHashMap::default(), Uses::new(rule));
        let mut encoder = Encoder { rule, typing, words: Words::new(), widths, values, uses };
        let Some(fault) = encoder.fault(picks) else { break };
        match encoder.words.circuit.reaches(fault, encoder.words.allowed) {
            Some(false) => return true,
            Some(true) if let Some(next) = encoder.uses.picks.next() => picks = next,
            _ => break,
        }
    }
    false
}

impl Encoder<'_> {
    /// 1 at the end of a run in which the precondition holds and the target does not refine the source.
    fn fault(&mut self, picks: Picks) -> Option<Wire> {
        let rule = self.rule;
        let new = self.value(rule.replacement())?;
        // The precondition holds whatever undef is taken to be.
        for view in 0..self.uses.close() {
            self.uses.picks = Picks::always(view);
            for clause in &rule.clauses {
                let holds = self.condition(clause.root)?;
                self.words.in_the_end(holds);
            }
        }
        self.uses.picks = picks;
        let old = self.value(rule.root())?;
        let differs = self.words.differ(old.bits, new.bits);
        let circuit = &mut self.words.circuit;
        let is_running = self.widths.values().fold(Circuit::ZERO, |any, width| circuit.or(any, width.within));
        let is_over = (0..self.words.overhang).fold(!is_running, |is_over, _| circuit.delay(is_over));
        let is_wrong = circuit.or(differs, new.is_poison);
        Some(
            [is_over, self.words.consistent, !old.is_poison].into_iter().fold(is_wrong, |all, it| circuit.and(all, it)),
        )
    }

    fn width(&mut self, id: Id) -> Option<Width> {
        let (class, choices) = (self.typing.class_of(id), self.typing.choices(id)?);
        let Ty::Int(least @ ..=64) = *choices.first()? else { return None };
        let words = &mut self.words;
        Some(*self.widths.entry(class).or_insert_with(|| words.width(least, choices.len() == 1)))
    }

    /// A number that is not negative, whatever the width.
    fn amount(&self, id: Id) -> Option<u32> {
        let Kind::Literal(Literal::Int(amount @ 0..=LONGEST_SHIFT)) = self.rule[id].kind else { return None };
        Some(amount as u32)
    }

    /// Whether it is written as its own width less one.
    fn is_top_position(&self, id: Id) -> bool {
        let (rule, &[width, one]) = (self.rule, &self.rule[id].args[..]) else { return false };
        rule[id].kind == Kind::Builtin(Builtin::Binary(BinaryOp::Sub))
            && rule[width].kind == Kind::Builtin(Builtin::Width)
            && self.typing.class_of(rule[width].args[0]) == self.typing.class_of(id)
            && self.amount(one) == Some(1)
    }

    fn value(&mut self, id: Id) -> Option<Value> {
        if let Some(known) = self.values.get(&id) {
            return Some(*known);
        }
        let (width, node) = (self.width(id)?, &self.rule[id]);
        let plain = |bits: Wire| Value { bits, is_poison: Circuit::ZERO };
        let value = match &node.kind {
            Kind::Input | Kind::Constant if self.rule.is_defined(id) => plain(self.words.circuit.input()),
            Kind::Input | Kind::Constant => self.uses.of(id, &mut self.words.circuit)?,
            Kind::Literal(Literal::Int(number)) => plain(self.words.literal(*number)),
            Kind::Literal(Literal::SignedMin) => plain(width.at_top),
            Kind::Literal(Literal::SignedMax) => plain(!width.at_top),
            Kind::Literal(Literal::Verbatim(word)) => plain(self.words.literal(word.parse::<bool>().ok()?.into())),
            Kind::Inst(Opcode::Copy, _) => self.value(node.args[0])?,
            Kind::Inst(Opcode::Select, _) => {
                let [condition, then, otherwise] = [0, 1, 2].map(|position| self.value(node.args[position]));
                let (condition, then, otherwise, circuit) = (condition?, then?, otherwise?, &mut self.words.circuit);
                let was_true = circuit.ever(condition.bits);
                let is_true = circuit.or(was_true, condition.bits);
                let picks_poison = circuit.choose(is_true, then.is_poison, otherwise.is_poison);
                Value {
                    bits: circuit.choose(is_true, then.bits, otherwise.bits),
                    is_poison: circuit.or(condition.is_poison, picks_poison),
                }
            }
            Kind::Inst(Opcode::Resize(op), _) => {
                let (from, value) = (self.width(node.args[0])?, self.value(node.args[0])?);
                Value { bits: self.words.extended(from, value.bits, *op == CastOp::SExt), ..value }
            }
            Kind::Inst(opcode, flags) => self.operation(id, Builtin::like(opcode)?, Some(*flags))?,
            Kind::Builtin(builtin) if !builtin.is_predicate() => self.operation(id, *builtin, None)?,
            _ => return None,
        };
        let value = Value { bits: self.words.cut(width, value.bits), ..value };
        self.values.extend((!self.uses.varies(id)).then_some((id, value)));
        Some(value)
    }

    /// `flags` are those of an instruction. A constant expression has no poison of its own.
    fn operation(&mut self, id: Id, builtin: Builtin, flags: Option<Flags>) -> Option<Value> {
        use BinaryOp::*;
        let args = &self.rule[id].args;
        let (first, last, has) =
            (args[0], args[args.len() - 1], |flag: Flags| flags.is_some_and(|it| it.contains(flag)));
        let (from, to, a) = (self.width(first)?, self.width(id)?, self.value(first)?);
        let mut poisons = vec![a.is_poison];
        let bits = match builtin {
            Builtin::Binary(op @ (LShr | AShr)) if self.is_top_position(last) && !has(Flags::EXACT) => {
                let sign = self.words.is_negative(from, a.bits);
                let (sign, ones) = (self.words.foreseen(sign), self.words.literal(if op == AShr { -1 } else { 1 }));
                self.words.circuit.and(sign, ones)
            }
            Builtin::Binary(op @ (Shl | LShr | AShr)) => {
                let amount = self.amount(last)?;
                let beyond = self.words.reached(amount);
                let fits = self.words.cut(from, beyond);
                poisons.extend(flags.map(|_| !self.words.circuit.ever(fits)));
                if op == Shl {
                    for is_signed in
                        [false, true].into_iter().filter(|&it| has(if it { Flags::NSW } else { Flags::NUW }))
                    {
                        let long = self.words.extended(from, a.bits, is_signed);
                        let exact = self.words.shifted(long, amount);
                        poisons.push(self.is_cut(to, exact, is_signed));
                    }
                    self.words.shifted(a.bits, amount)
                } else {
                    let (result, loses_bits) = self.words.shifted_right(from, a.bits, amount, op == AShr);
                    poisons.extend(has(Flags::EXACT).then_some(loses_bits));
                    result
                }
            }
            Builtin::Binary(Mul) if flags.is_none_or(|it| it.is_empty()) => {
                let Kind::Literal(Literal::Int(factor @ -255..=255)) = self.rule[last].kind else { return None };
                self.words.times(a.bits, factor)?
            }
            Builtin::Binary(op) => {
                let b = self.value(last)?;
                poisons.push(b.is_poison);
                for is_signed in [false, true].into_iter().filter(|&it| has(if it { Flags::NSW } else { Flags::NUW })) {
                    poisons.push(self.overflows(op, is_signed, from, [a.bits, b.bits])?);
                }
                poisons.extend(has(Flags::DISJOINT).then(|| self.share_bits(a.bits, b.bits)));
                self.words.binary(op, a.bits, b.bits)?
            }
            Builtin::Negate => self.words.binary(Sub, Circuit::ZERO, a.bits)?,
            Builtin::Complement => !a.bits,
            Builtin::Convert(op @ (CastOp::ZExt | CastOp::SExt | CastOp::Trunc)) => {
                let (narrow, wide) = if op == CastOp::Trunc { (to, from) } else { (from, to) };
                let is_wider = self.share_bits(wide.within, !narrow.within);
                self.words.in_the_end(is_wider);
                poisons.extend(has(Flags::NNEG).then(|| self.words.is_negative(from, a.bits)));
                for is_signed in [false, true].into_iter().filter(|&it| has(if it { Flags::NSW } else { Flags::NUW })) {
                    let long = self.words.extended(from, a.bits, is_signed);
                    poisons.push(self.is_cut(to, long, is_signed));
                }
                self.words.extended(from, a.bits, op == CastOp::SExt)
            }
            Builtin::Compare(_) | Builtin::Extreme(_) => {
                let b = self.value(last)?;
                poisons.push(b.is_poison);
                if has(Flags::SAMESIGN) {
                    let signs = self.words.circuit.xor(a.bits, b.bits);
                    poisons.push(self.words.is_negative(from, signs));
                }
                let predicate = match builtin {
                    Builtin::Compare(predicate) => predicate,
                    Builtin::Extreme(Intrinsic::SMin) => IntPredicate::Slt,
                    Builtin::Extreme(Intrinsic::SMax) => IntPredicate::Sgt,
                    Builtin::Extreme(Intrinsic::UMin) => IntPredicate::Ult,
                    _ => IntPredicate::Ugt,
                };
                let holds = self.words.compare(predicate, from, a.bits, b.bits);
                let holds = self.words.foreseen(holds);
                if matches!(builtin, Builtin::Compare(_)) {
                    holds
                } else {
                    self.words.circuit.choose(holds, a.bits, b.bits)
                }
            }
            _ => return None,
        };
        Some(Value {
            bits,
            is_poison: poisons.into_iter().fold(Circuit::ZERO, |any, it| self.words.circuit.or(any, it)),
        })
    }

    /// The fact that a number does not fit a width.
    fn is_cut(&mut self, width: Width, exact: Wire, is_signed: bool) -> Wire {
        let kept = self.words.cut(width, exact);
        let kept = self.words.extended(width, kept, is_signed);
        self.words.differ(kept, exact)
    }

    fn overflows(&mut self, op: BinaryOp, is_signed: bool, width: Width, operands: [Wire; 2]) -> Option<Wire> {
        let [a, b] = operands.map(|it| self.words.extended(width, it, is_signed));
        let exact = self.words.binary(op, a, b)?;
        Some(self.is_cut(width, exact, is_signed))
    }

    fn share_bits(&mut self, a: Wire, b: Wire) -> Wire {
        let both = self.words.circuit.and(a, b);
        self.words.circuit.ever(both)
    }

    /// A fact that is true wherever the condition is. It is exact for one about constants, which may be negated.
    fn condition(&mut self, id: Id) -> Option<Wire> {
        let (rule, args) = (self.rule, &self.rule[id].args);
        let Kind::Builtin(builtin) = rule[id].kind else {
            let assumed = self.value(id)?;
            let is_true = self.words.circuit.ever(assumed.bits);
            return Some(self.words.circuit.and(is_true, !assumed.is_poison));
        };
        if builtin.is_structural() {
            return Some(!Circuit::ZERO);
        }
        if builtin.is_connective() {
            let is_exact = |it: Id| match rule[it].kind {
                Kind::Builtin(part) => !part.is_structural(),
                Kind::Constant => rule.is_defined(it),
                Kind::Literal(_) => true,
                _ => false,
            };
            let a = self.condition(args[0])?;
            return match builtin {
                Builtin::Not => rule.cone([id]).into_iter().all(is_exact).then_some(!a),
                Builtin::And => self.condition(args[1]).map(|b| self.words.circuit.and(a, b)),
                _ => self.condition(args[1]).map(|b| self.words.circuit.or(a, b)),
            };
        }
        let (width, a, b) = (self.width(args[0])?, self.value(args[0])?, self.value(args[args.len() - 1])?);
        let holds = match (builtin, builtin.overflowing()) {
            (Builtin::Compare(predicate), _) => self.words.compare(predicate, width, a.bits, b.bits),
            (Builtin::MaskedZero, _) => !self.share_bits(a.bits, b.bits),
            (Builtin::Property(property), _) => self.has(property, width, a.bits)?,
            (_, overflowing) => overflowing
                .and_then(|(op, is_signed)| self.overflows(op, is_signed, width, [a.bits, b.bits]))
                .map(|it| !it)?,
        };
        Some([a.is_poison, b.is_poison].into_iter().fold(holds, |any, it| self.words.circuit.or(any, it)))
    }

    fn has(&mut self, property: Property, width: Width, value: Wire) -> Option<Wire> {
        let (had_one, is_negative) = (self.words.circuit.ever(value), self.words.is_negative(width, value));
        let but_for_zero = match property {
            Property::NonNegative => return Some(!is_negative),
            Property::Negative => return Some(is_negative),
            Property::SignBit => return Some(!self.words.differ(value, width.at_top)),
            Property::PowerOf2OrZero => return Some(!self.share_bits(value, had_one)),
            Property::PowerOf2 => !self.share_bits(value, had_one),
            Property::NonZero => !Circuit::ZERO,
            Property::Positive => !is_negative,
            Property::Mask => {
                let had_zero = self.words.circuit.ever(!value);
                !self.share_bits(value, had_zero)
            }
            _ => return None,
        };
        Some(self.words.circuit.and(had_one, but_for_zero))
    }
}
