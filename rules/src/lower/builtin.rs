//! Constant expressions and conditions as instructions.
//!
//! Constants behave as LLVM's `APInt`s do: a shift by the width or more gives 0 or the sign, and `INT_MIN / -1` wraps.
//! Division by zero stays UB, so a precondition that does it does not hold, and a target that does it is wrong.

use super::{Argument, Audience, Body};
use crate::builtin::{Builtin, Property};
use crate::flow::Side;
use crate::opcode::{flags_text, signature};
use crate::rule::{Id, Ty};
use gepard_ir::{ApInt, BinaryOp, Flags, FloatPredicate, IntPredicate, Intrinsic, Slot};

/// What an operator means on floats. Typing lets no others through.
fn on_floats(op: BinaryOp) -> BinaryOp {
    match op {
        BinaryOp::Add => BinaryOp::FAdd,
        BinaryOp::Sub => BinaryOp::FSub,
        BinaryOp::Mul => BinaryOp::FMul,
        BinaryOp::SDiv => BinaryOp::FDiv,
        BinaryOp::SRem => BinaryOp::FRem,
        other => other,
    }
}

/// As in C. With a `u`, it also holds of a NaN.
fn float_comparison(predicate: IntPredicate) -> FloatPredicate {
    match predicate {
        IntPredicate::Eq => FloatPredicate::Oeq,
        IntPredicate::Ne => FloatPredicate::Une,
        IntPredicate::Sgt => FloatPredicate::Ogt,
        IntPredicate::Sge => FloatPredicate::Oge,
        IntPredicate::Slt => FloatPredicate::Olt,
        IntPredicate::Sle => FloatPredicate::Ole,
        IntPredicate::Ugt => FloatPredicate::Ugt,
        IntPredicate::Uge => FloatPredicate::Uge,
        IntPredicate::Ult => FloatPredicate::Ult,
        IntPredicate::Ule => FloatPredicate::Ule,
    }
}

impl Body<'_> {
    fn operate(&mut self, keyword: &str, ty: Ty, a: &str, b: &str) -> String {
        self.compute(format!("{keyword} {} {a}, {b}", self.spell(ty)))
    }

    fn with_number(&mut self, keyword: &str, ty: Ty, a: &str, number: i128) -> String {
        self.operate(keyword, ty, a, &self.number(ty, number))
    }

    pub fn negation(&mut self, condition: &str) -> String {
        match [0, 1].into_iter().find(|&value| self.number(Ty::BOOL, value) == condition) {
            Some(value) => self.number(Ty::BOOL, 1 - value),
            None => self.with_number("xor", Ty::BOOL, condition, 1),
        }
    }

    fn select(&mut self, condition: &str, ty: Ty, a: &str, b: &str) -> String {
        let (bool, ty) = (self.spell(Ty::BOOL), self.spell(ty));
        self.compute(format!("select {bool} {condition}, {ty} {a}, {ty} {b}"))
    }

    /// An intrinsic whose operands and result have one type.
    fn uniform(&mut self, intrinsic: Intrinsic, ty: Ty, operands: &[&str]) -> String {
        let mut args: Vec<_> = operands.iter().map(|&operand| Argument::new(self.spell(ty), operand)).collect();
        args.extend(signature(intrinsic).params.ends_with(&[Slot::ConstBit]).then(|| Argument::new("i1", "false")));
        let text = self.call(intrinsic, "", &self.spell(ty), &[ty], &args);
        self.compute(text)
    }

    fn resize(&mut self, value: String, from: Ty, to: Ty) -> String {
        let keyword = if from < to { "zext" } else { "trunc" };
        if from == to {
            value
        } else {
            self.compute(format!("{keyword} {} {value} to {}", self.spell(from), self.spell(to)))
        }
    }

    pub(super) fn builtin(&mut self, id: Id, builtin: Builtin) -> String {
        let (args, ty) = (&self.rule.nodes[id].args, self.types[id]);
        if builtin.is_predicate() {
            return self.condition(id, builtin);
        }
        let a = self.value(args[0]);
        let from = self.types[args[0]];
        let is_float = matches!(ty, Ty::Float(_));
        match builtin {
            Builtin::Negate if is_float => self.compute(format!("fneg {} {a}", self.spell(ty))),
            Builtin::Negate => self.operate("sub", ty, &self.number(ty, 0), &a),
            Builtin::Complement => self.with_number("xor", ty, &a, -1),
            Builtin::Abs => self.uniform(if is_float { Intrinsic::FAbs } else { Intrinsic::Abs }, ty, &[&a]),
            Builtin::Convert(op) => {
                self.compute(format!("{} {} {a} to {}", op.keyword(), self.spell(from), self.spell(ty)))
            }
            Builtin::Count(intrinsic) => {
                let count = self.uniform(intrinsic, from, &[&a]);
                self.resize(count, from, ty)
            }
            Builtin::Log2 => {
                let zeros = self.uniform(Intrinsic::Ctlz, from, &[&a]);
                let zeros = self.resize(zeros, from, ty);
                self.operate("sub", ty, &self.number(ty, i128::from(from.bits()) - 1), &zeros)
            }
            Builtin::Extreme(intrinsic) => {
                let b = self.value(args[1]);
                self.uniform(intrinsic, ty, &[&a, &b])
            }
            Builtin::Binary(op) if is_float => {
                let (b, flags) = (self.value(args[1]), flags_text(self.licence_for(id)));
                self.operate(&format!("{}{flags}", on_floats(op).keyword()), ty, &a, &b)
            }
            Builtin::Binary(op) => {
                let b = self.value(args[1]);
                self.binary(op, ty, &a, b, self.fixed(args[1]))
            }
            _ => unreachable!("widths are fixed, and the results of analyses are parameters"),
        }
    }

    /// A constant that the target computes is a part of the rewritten expression, so it may be rewritten as its users may.
    fn licence_for(&self, id: Id) -> Flags {
        let rule = self.rule;
        let uses =
            |&&user: &&Id| rule[user].args.iter().any(|&arg| rule.is_constant(arg) && rule.cone([arg]).contains(&id));
        let common = rule.target.iter().filter(uses).map(|&user| rule.flags(user)).reduce(Flags::intersection);
        let rewrites = Flags::REASSOC | Flags::CONTRACT | Flags::ARCP;
        common
            .filter(|it| self.side == Side::Target && it.intersects(rewrites))
            .map_or(Flags::empty(), |it| it & (rewrites | Flags::NSZ))
    }

    fn binary(&mut self, op: BinaryOp, ty: Ty, a: &str, mut b: String, fixed: Option<ApInt>) -> String {
        use BinaryOp::*;
        let bits = ty.bits();
        match op {
            Shl | LShr | AShr if fixed.as_ref().is_none_or(|amount| amount.shift_amount() >= bits) => {
                let fits = self.with_number("icmp ule", ty, &b, i128::from(bits) - 1);
                let beyond =
                    if op == AShr { self.with_number("ashr", ty, a, i128::from(bits) - 1) } else { self.number(ty, 0) };
                let shifted = self.operate(op.keyword(), ty, a, &b);
                return self.select(&fits, ty, &shifted, &beyond);
            }
            UDiv | URem | SDiv | SRem
                if fixed.as_ref().is_none_or(|divisor| divisor.is_zero() || divisor.is_ones()) =>
            {
                let one = self.number(ty, 1);
                if matches!(op, SDiv | SRem) && bits > 1 {
                    let least = self.operate("icmp eq", ty, a, &self.integer(&ApInt::signed_min(bits)));
                    let minus_one = self.with_number("icmp eq", ty, &b, -1);
                    let wraps = self.operate("and", Ty::BOOL, &least, &minus_one);
                    b = self.select(&wraps, ty, &one, &b);
                }
                if let Some(guard) = self.guard.clone() {
                    b = self.select(&guard, ty, &b, &one);
                }
                // With one bit, 1 is -1, and the signed operations could overflow.
                if bits == 1 {
                    return self.operate(if matches!(op, UDiv | SDiv) { "udiv" } else { "urem" }, ty, a, &b);
                }
            }
            _ => {}
        }
        self.operate(op.keyword(), ty, a, &b)
    }

    fn condition(&mut self, id: Id, builtin: Builtin) -> String {
        let args = &self.rule.nodes[id].args;
        let is_analysis = !self.rule.is_constant(id);
        match builtin {
            Builtin::Not => {
                self.is_positive ^= true;
                let inner = self.value(args[0]);
                self.is_positive ^= true;
                self.negation(&inner)
            }
            Builtin::And | Builtin::Or => self.connect(builtin, args[0], args[1]),
            Builtin::Compare(_) if is_analysis && !self.is_positive => {
                let comparison = self.atom(id, builtin);
                let opposite = self.negation(&comparison);
                let known = self.as_analysed(opposite);
                self.negation(&known)
            }
            // That an analysis fails, or how a value is used, says nothing of what the value is.
            _ if builtin.is_structural() || (is_analysis && !self.is_positive) => {
                self.number(Ty::BOOL, self.is_positive.into())
            }
            _ => {
                let holds = self.atom(id, builtin);
                if is_analysis { self.as_analysed(holds) } else { holds }
            }
        }
    }

    /// The right side is evaluated only if the left does not decide.
    fn connect(&mut self, connective: Builtin, left: Id, right: Id) -> String {
        let is_and = connective == Builtin::And;
        let (left, outer) = (self.value(left), self.guard.clone());
        let divides = |id: &Id| {
            use BinaryOp::{SDiv, SRem, UDiv, URem};
            matches!(self.rule[*id].kind, crate::rule::Kind::Builtin(Builtin::Binary(UDiv | SDiv | URem | SRem)))
        };
        if self.rule.cone([right]).iter().any(divides) {
            let open = if is_and { left.clone() } else { self.negation(&left) };
            self.guard = Some(outer.as_ref().map_or(open.clone(), |outer| self.operate("and", Ty::BOOL, outer, &open)));
        }
        let right = self.value(right);
        self.guard = outer;
        self.operate(if is_and { "and" } else { "or" }, Ty::BOOL, &left, &right)
    }

    fn as_analysed(&mut self, holds: String) -> String {
        if self.audience == Audience::OtherTools {
            return holds;
        }
        self.each_lane(holds, |body, holds| {
            let text = body.call(Intrinsic::GepardTrueOrPoison, "", "i1", &[], &[Argument::new("i1", holds)]);
            body.compute(text)
        })
    }

    fn atom(&mut self, id: Id, builtin: Builtin) -> String {
        let args = &self.rule.nodes[id].args;
        let ty = self.types[args[0]];
        let [a, b] = [args[0], args[args.len() - 1]].map(|arg| self.value(arg));
        match builtin {
            Builtin::Compare(predicate) if matches!(ty, Ty::Float(_)) => {
                self.operate(&format!("fcmp {}", float_comparison(predicate)), ty, &a, &b)
            }
            Builtin::Compare(predicate) => self.operate(&format!("icmp {}", predicate.keyword()), ty, &a, &b),
            Builtin::MaskedZero => self.masks_to_zero(ty, &a, &b),
            Builtin::NoOverflow(intrinsic) => {
                let pair = format!("{{ {}, {} }}", self.spell(ty), self.spell(Ty::BOOL));
                let args = [a, b].map(|value| Argument::new(self.spell(ty), value));
                let text = self.call(intrinsic, "", &pair, &[ty], &args);
                let both = self.compute(text);
                let overflows = self.compute(format!("extractvalue {pair} {both}, 1"));
                self.negation(&overflows)
            }
            Builtin::NoShiftOverflow(back) => {
                let fits = self.with_number("icmp ule", ty, &b, i128::from(ty.bits()) - 1);
                let shifted = self.operate("shl", ty, &a, &b);
                let restored = self.operate(back.keyword(), ty, &shifted, &b);
                let same = self.operate("icmp eq", ty, &restored, &a);
                self.select(&fits, Ty::BOOL, &same, &self.number(Ty::BOOL, 0))
            }
            // The guide's `ctpop` is dearer to solve, but reads a value that may be undef only once.
            Builtin::Property(property @ (Property::PowerOf2 | Property::PowerOf2OrZero))
                if self.audience == Audience::Validator
                    && (self.rule.is_constant(id) || self.never_undef(id).is_some()) =>
            {
                let below = self.with_number("add", ty, &a, -1);
                let at_most_one = self.masks_to_zero(ty, &a, &below);
                let non_zero = self.with_number("icmp ne", ty, &a, 0);
                let is_strict = property == Property::PowerOf2;
                if is_strict { self.operate("and", Ty::BOOL, &at_most_one, &non_zero) } else { at_most_one }
            }
            Builtin::Property(property) => self.property(property, ty, &a),
            _ => unreachable!("the other conditions are not atoms"),
        }
    }

    fn masks_to_zero(&mut self, ty: Ty, value: &str, mask: &str) -> String {
        let masked = self.operate("and", ty, value, mask);
        self.with_number("icmp eq", ty, &masked, 0)
    }

    fn property(&mut self, property: Property, ty: Ty, value: &str) -> String {
        match property {
            Property::PowerOf2 | Property::PowerOf2OrZero => {
                let ones = self.uniform(Intrinsic::Ctpop, ty, &[value]);
                self.with_number(if property == Property::PowerOf2 { "icmp eq" } else { "icmp ule" }, ty, &ones, 1)
            }
            Property::NegatedPowerOf2 => {
                let negated = self.operate("sub", ty, &self.number(ty, 0), value);
                self.property(Property::PowerOf2, ty, &negated)
            }
            Property::SignBit => self.operate("icmp eq", ty, value, &self.integer(&ApInt::signed_min(ty.bits()))),
            Property::Mask | Property::ShiftedMask => {
                let mut filled = value.to_owned();
                if property == Property::ShiftedMask {
                    let below = self.with_number("add", ty, value, -1);
                    filled = self.operate("or", ty, value, &below);
                }
                let next = self.with_number("add", ty, &filled, 1);
                let (is_run, non_zero) =
                    (self.masks_to_zero(ty, &filled, &next), self.with_number("icmp ne", ty, value, 0));
                self.operate("and", Ty::BOOL, &is_run, &non_zero)
            }
            Property::NonZero if matches!(ty, Ty::Float(_)) => self.with_number("fcmp une", ty, value, 0),
            Property::NonZero => self.with_number("icmp ne", ty, value, 0),
            Property::NonNegative => self.with_number("icmp sgt", ty, value, -1),
            Property::Negative => self.with_number("icmp slt", ty, value, 0),
            Property::Positive => self.with_number("icmp sgt", ty, value, 0),
            Property::ExactInverse => {
                let (integer, inverse) = (Ty::Int(ty.bits()), self.operate("fdiv", ty, &self.number(ty, 1), value));
                // The bits of an infinity are those of the exponent.
                let [bits, sign_and_exponent] = [value.to_owned(), self.float(ty, f64::NEG_INFINITY)]
                    .map(|it| self.compute(format!("bitcast {} {it} to {}", self.spell(ty), self.spell(integer))));
                let fraction = self.with_number("xor", integer, &sign_and_exponent, -1);
                let is_power = self.masks_to_zero(integer, &bits, &fraction);
                [value, &inverse].into_iter().fold(is_power, |all, it| {
                    let is_normal = self.property(Property::NoneOf(0x2f7), ty, it);
                    self.operate("and", Ty::BOOL, &all, &is_normal)
                })
            }
            Property::NoneOf(classes) => {
                let args = [Argument::new(self.spell(ty), value), Argument::new("i32", (0x3ff ^ classes).to_string())];
                let text = self.call(Intrinsic::IsFpClass, "", &self.spell(Ty::BOOL), &[ty], &args);
                self.compute(text)
            }
        }
    }

    /// An analysis may know less than is true, so its result is any constant that keeps this promise.
    pub(super) fn promise(&mut self, id: Id, builtin: Builtin) -> String {
        let subject = self.rule[id].args[0];
        let ty = self.types[subject];
        let [value, known] = [subject, id].map(|id| self.value(id));
        if builtin != Builtin::SignBits {
            let zeros = if builtin == Builtin::KnownOnes { self.with_number("xor", ty, &value, -1) } else { value };
            let holds = self.masks_to_zero(ty, &zeros, &known);
            return self.as_analysed(holds);
        }
        let wide = ty.max(self.types[id]);
        let count = self.resize(known, self.types[id], wide);
        let copies = self.with_number("add", wide, &count, -1);
        let is_count = self.with_number("icmp ule", wide, &copies, i128::from(ty.bits()) - 1);
        self.assume(&is_count);
        let sign = self.with_number("ashr", ty, &value, i128::from(ty.bits()) - 1);
        let magnitude = self.operate("xor", ty, &value, &sign);
        let sign_bits = self.uniform(Intrinsic::Ctlz, ty, &[&magnitude]);
        let sign_bits = self.resize(sign_bits, ty, wide);
        let holds = self.operate("icmp uge", wide, &sign_bits, &count);
        self.as_analysed(holds)
    }
}
