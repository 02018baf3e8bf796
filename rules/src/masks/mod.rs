//! All assignments of integer types in one query: a rule becomes one with fixed types, whose widths are constants.

mod words;

use crate::builtin::{Builtin, Property};
use crate::opcode::Opcode;
use crate::rule::{Id, Kind, Literal, Rule, Ty};
use crate::typing::{Types, Typing};
use gepard_ir::{BinaryOp, CastOp, Flags, IntPredicate, Intrinsic};
use rustc_hash::FxHashMap;
use words::{Space, Words};

struct Masker<'r> {
    rule: &'r Rule,
    typing: &'r Typing,
    narrowest: Types,
    words: Words,
    spaces: FxHashMap<Id, Space>,
    values: FxHashMap<Id, Id>,
    /// Of the constants that are powers of two. A solver splits more readily on those few bits.
    exponents: FxHashMap<Id, Id>,
}

const POWER_OF_2: Builtin = Builtin::Property(Property::PowerOf2);

/// A rule that holds only if this one does at all widths up to `bits`. If [`Rule::uses_inputs_once`], it is to be judged
/// without undef.
pub(crate) fn masked(rule: &Rule, typing: &Typing, bits: u32) -> Option<Rule> {
    let narrowest = typing.types(typing.near(1).first().filter(|_| !typing.has_layout() && rule.is_plain())?);
    let (words, (spaces, values, exponents)) = (Words { rule: Rule::default(), bits }, Default::default());
    let mut masker = Masker { rule, typing, narrowest, words, spaces, values, exponents };
    for id in rule.in_order() {
        let mut value = masker.value(id)?;
        if rule.source.contains(&id) || id == rule.replacement() {
            let bits = masker.space(id)?.bits;
            value = masker.words.node(bits, Kind::Inst(Opcode::Copy, Flags::empty()), &[value]);
        }
        masker.values.insert(id, value);
    }
    let Masker { mut words, values, .. } = masker;
    rule.clauses.iter().for_each(|clause| words.require(values[&clause.root]));
    let source = rule.source.iter().map(|id| values[id]).collect();
    Some(Rule { source, target: vec![values[&rule.replacement()]], ..words.rule })
}

fn is_signed(predicate: IntPredicate) -> bool {
    predicate >= IntPredicate::Sgt
}

impl Masker<'_> {
    fn space(&mut self, id: Id) -> Option<Space> {
        let Ty::Int(narrowest) = self.narrowest[id] else { return None };
        let (least, is_open) = match self.typing.choices(id).as_deref() {
            Some([only]) => (only.bits(), false),
            Some(all) => (all[0].bits(), true),
            None => (narrowest.max(2 * self.words.bits + 2), false),
        };
        Some(*self.spaces.entry(self.typing.class_of(id)).or_insert_with(|| self.words.space(least, is_open)))
    }

    /// A second use of what may be undef would give the source a choice that it does not have.
    fn may_repeat_operands(&self, id: Id) -> bool {
        let rule = self.rule;
        rule.target.contains(&id) || rule.uses_inputs_once() || rule[id].args.iter().all(|&it| rule.is_constant(it))
    }

    fn value(&mut self, id: Id) -> Option<Id> {
        let (node, space) = (&self.rule[id], self.space(id)?);
        let args: Vec<Id> = node.args.iter().map(|arg| self.values[arg]).collect();
        let words = &mut self.words;
        let value = match &node.kind {
            Kind::Constant if self.rule.is_defined(id) && self.rule.asserts(POWER_OF_2, id) && space.is_open => {
                let (one, exponent) = (words.number(space.bits, 1), words.small_constant());
                words.require_order(IntPredicate::Ult, [exponent, space.width]);
                self.exponents.insert(id, exponent);
                return Some(words.builtin(space.bits, Builtin::Binary(BinaryOp::Shl), &[one, exponent]));
            }
            Kind::Builtin(POWER_OF_2) if self.exponents.contains_key(&node.args[0]) => words.number(1, 1),
            Kind::Builtin(Builtin::Log2 | Builtin::Count(Intrinsic::Cttz))
                if let Some(&exponent) = self.exponents.get(&node.args[0]) =>
            {
                words.moved(space, exponent, false)
            }
            Kind::Input | Kind::Constant => {
                let word = words.node(space.bits, node.kind.clone(), &[]);
                words.rule.defined.extend(self.rule.is_defined(id).then_some(word));
                word
            }
            Kind::Literal(Literal::Int(number)) => words.number(space.bits, *number),
            Kind::Literal(Literal::SignedMin) => space.sign,
            Kind::Literal(Literal::SignedMax) => words.builtin(space.bits, Builtin::Complement, &[space.sign]),
            Kind::Literal(Literal::Verbatim(word)) if word != "undef" => words.node(space.bits, node.kind.clone(), &[]),
            Kind::Literal(_) => return None,
            Kind::Inst(Opcode::Select | Opcode::Copy, _) => {
                return Some(words.node(space.bits, node.kind.clone(), &args));
            }
            Kind::Inst(Opcode::Freeze, _) => words.node(space.bits, node.kind.clone(), &args),
            Kind::Inst(opcode, flags) => self.instruction(id, opcode, *flags, &args)?,
            Kind::Builtin(builtin) if builtin.is_predicate() => return self.condition(id, *builtin, &args),
            Kind::Builtin(builtin) => self.function(id, *builtin, &args)?,
        };
        Some(self.words.cut(space, value))
    }

    /// Not yet cut.
    fn instruction(&mut self, id: Id, opcode: &Opcode, flags: Flags, args: &[Id]) -> Option<Id> {
        use BinaryOp::*;
        let (from, to) = (self.space(self.rule[id].args[0])?, self.space(id)?);
        if !from.is_open && !to.is_open {
            return Some(self.words.node(to.bits, Kind::Inst(opcode.clone(), flags), args))
                .filter(|_| !opcode.returns_pair());
        }
        if flags.intersects(Flags::NUW | Flags::NSW) {
            let [unsigned, signed] =
                [Flags::NUW, Flags::NSW].map(|it| flags.contains(it).then(|| self.exactly(id, it, args)));
            return match (unsigned, signed) {
                (Some(a), Some(b)) => self.may_repeat_operands(id).then_some(self.words.binary(to, And, [a?, b?])),
                (a, b) => a.or(b)?,
            };
        }
        let words = &mut self.words;
        let like = |words: &mut Words, args: &[Id]| words.node(to.bits, Kind::Inst(opcode.clone(), flags), args);
        Some(match *opcode {
            Opcode::Binary(Add | Sub | Mul | UDiv | URem | And | Or | Xor) => like(words, args),
            Opcode::Binary(op @ (Shl | LShr | AShr)) => {
                let both = [words.extended(from, args[0], op == AShr), words.amount(from, args[1])];
                like(words, &both)
            }
            Opcode::Cast(CastOp::ZExt) if flags.contains(Flags::NNEG) => {
                let value = words.without(from, args[0], from.sign);
                self.converted(CastOp::ZExt, [from, to], value)?
            }
            Opcode::Cast(op) => self.converted(op, [from, to], args[0])?,
            Opcode::Resize(op) => {
                let value = words.extended(from, args[0], op == CastOp::SExt);
                words.moved(to, value, op == CastOp::SExt)
            }
            Opcode::ICmp(predicate) => {
                let signed = is_signed(predicate) || flags.contains(Flags::SAMESIGN);
                let both = [0, 1].map(|index| words.extended(from, args[index], signed));
                like(words, &both)
            }
            Opcode::Intrinsic(Intrinsic::UMin | Intrinsic::UMax | Intrinsic::Ctpop | Intrinsic::USubSat) => {
                like(words, args)
            }
            Opcode::Intrinsic(Intrinsic::SMin | Intrinsic::SMax) => {
                let both = [0, 1].map(|index| words.extended(from, args[index], true));
                like(words, &both)
            }
            Opcode::Intrinsic(Intrinsic::UAddSat | Intrinsic::SAddSat | Intrinsic::SSubSat) => {
                let (both, room) = ([0, 1].map(|index| words.raised(from, args[index])), words.room(from));
                let result = like(words, &both);
                words.binary(to, LShr, [result, room])
            }
            Opcode::Intrinsic(Intrinsic::Abs) => {
                let both = [words.extended(from, args[0], true), args[1]];
                let result = like(words, &both);
                let is_poison_at_edge = match &self.rule[self.rule[id].args[1]].kind {
                    Kind::Literal(Literal::Verbatim(word)) => word.parse().ok()?,
                    _ => return None,
                };
                if is_poison_at_edge { words.without(to, result, to.sign) } else { result }
            }
            Opcode::Intrinsic(Intrinsic::Ctlz) => {
                let (count, room) = (like(words, args), words.room(from));
                words.binary(to, Sub, [count, room])
            }
            Opcode::Intrinsic(Intrinsic::Cttz) => {
                let count = like(words, args);
                words.builtin(to.bits, Builtin::Extreme(Intrinsic::UMin), &[count, to.width])
            }
            _ => return None,
        })
    }

    /// An instruction with only this one of its flags `nuw` and `nsw`.
    fn exactly(&mut self, id: Id, flag: Flags, args: &[Id]) -> Option<Id> {
        let (from, to, signed) = (self.space(self.rule[id].args[0])?, self.space(id)?, flag == Flags::NSW);
        let first = self.words.extended(from, args[0], signed);
        let whole = match *self.rule.opcode(id)? {
            Opcode::Binary(op) => {
                let words = &mut self.words;
                let second =
                    if op == BinaryOp::Shl { words.amount(to, args[1]) } else { words.extended(to, args[1], signed) };
                words.flagged(to, op, flag, [first, second])
            }
            _ => {
                self.require_narrower([to, from]);
                match to.bits < from.bits {
                    true => self.words.node(to.bits, Kind::Inst(Opcode::Cast(CastOp::Trunc), flag), &[first]),
                    false => self.words.moved(to, first, signed),
                }
            }
        };
        Some(self.words.fitted(to, whole, signed))
    }

    fn require_narrower(&mut self, both: [Space; 2]) {
        if let Some(&word) = both.iter().find(|it| it.is_open) {
            let widths = both.map(|it| self.words.width_in(word, it));
            self.words.require_order(IntPredicate::Ult, widths);
        }
    }

    fn converted(&mut self, op: CastOp, [from, to]: [Space; 2], value: Id) -> Option<Id> {
        match op {
            CastOp::ZExt | CastOp::SExt => self.require_narrower([from, to]),
            CastOp::Trunc => self.require_narrower([to, from]),
            _ => return None,
        }
        let value = self.words.extended(from, value, op == CastOp::SExt);
        Some(self.words.moved(to, value, op == CastOp::SExt))
    }

    /// Not yet cut.
    fn function(&mut self, id: Id, builtin: Builtin, args: &[Id]) -> Option<Id> {
        use BinaryOp::*;
        let (from, to, words) = (self.space(self.rule[id].args[0])?, self.space(id)?, &mut self.words);
        let signed = match builtin {
            Builtin::Width => return Some(words.width_in(to, from)),
            Builtin::Convert(op) => return self.converted(op, [from, to], args[0]),
            Builtin::Binary(AShr) => 1,
            Builtin::Binary(SDiv | SRem) | Builtin::Abs | Builtin::Extreme(Intrinsic::SMin | Intrinsic::SMax) => 2,
            Builtin::SignBits => 1,
            _ => 0,
        };
        let args: Vec<Id> = (0..).zip(args).map(|(index, &arg)| words.extended(from, arg, index < signed)).collect();
        if !matches!(builtin, Builtin::Count(Intrinsic::Ctlz | Intrinsic::Cttz) | Builtin::SignBits) {
            return Some(words.builtin(to.bits, builtin, &args));
        }
        let (count, room) = (words.builtin(from.bits, builtin, &args), words.room(from));
        let count = match builtin {
            Builtin::Count(Intrinsic::Cttz) => {
                words.builtin(from.bits, Builtin::Extreme(Intrinsic::UMin), &[count, from.width])
            }
            Builtin::SignBits => {
                words.require_order(IntPredicate::Ult, [room, count]);
                words.binary(from, Sub, [count, room])
            }
            _ => words.binary(from, Sub, [count, room]),
        };
        Some(words.moved(to, count, false))
    }

    fn condition(&mut self, id: Id, builtin: Builtin, args: &[Id]) -> Option<Id> {
        use Intrinsic::{SMulWithOverflow, UMulWithOverflow};
        use Property::*;
        let (from, words) = (self.space(self.rule[id].args[0])?, &mut self.words);
        let args = match builtin {
            Builtin::Compare(predicate) => {
                args.iter().map(|&it| words.extended(from, it, is_signed(predicate))).collect()
            }
            Builtin::Property(NegatedPowerOf2 | NonNegative | Negative | Positive) => {
                vec![words.extended(from, args[0], true)]
            }
            Builtin::NoOverflow(it @ (SMulWithOverflow | UMulWithOverflow)) => {
                vec![words.raised(from, args[0]), words.extended(from, args[1], it == SMulWithOverflow)]
            }
            Builtin::NoOverflow(_) | Builtin::Property(SignBit) => {
                args.iter().map(|&it| words.raised(from, it)).collect()
            }
            Builtin::NoShiftOverflow(_) if self.rule.is_constant(self.rule[id].args[1]) => {
                let raised = words.raised(from, args[0]);
                let fits = words.builtin(1, Builtin::Compare(IntPredicate::Ult), &[args[1], from.width]);
                let keeps = words.builtin(1, builtin, &[raised, args[1]]);
                return Some(words.builtin(1, Builtin::And, &[fits, keeps]));
            }
            Builtin::NoShiftOverflow(_) => return None,
            _ => args.to_vec(),
        };
        Some(words.builtin(1, builtin, &args))
    }
}
