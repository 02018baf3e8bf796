//! A rule on small integers, run directly. It only guides searches: what they find is proved like any rule. So a vector
//! is one lane here, and a pointer is the number that it points to.

use super::choices;
use crate::builtin::{Builtin, Property};
use crate::opcode::{Across, Opcode};
use crate::rule::{Id, Kind, Literal, Rule, Ty};
use crate::typing::Types;
use gepard_ir::{BinaryOp, CastOp, Flags, IntPredicate, Intrinsic};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Val {
    Number(u64),
    Poison,
    Ub,
}

impl Val {
    pub fn number(self) -> Option<u64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}

/// What a rule does with one choice of its constants and inputs, from the least to the most telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    Excluded,
    /// The source is poison or has UB.
    Vacuous,
    Valid,
    Invalid,
}

pub(crate) fn ones(bits: u32) -> u64 {
    u64::MAX >> (64 - bits)
}

fn signed(bits: u32, value: u64) -> i128 {
    i128::from(((value << (64 - bits)) as i64) >> (64 - bits))
}

fn overflows(op: BinaryOp, is_signed: bool, bits: u32, a: u64, b: u64) -> bool {
    let extend = |value: u64| if is_signed { signed(bits, value) } else { value.into() };
    let exact = match op {
        BinaryOp::Add => Some(extend(a) + extend(b)),
        BinaryOp::Sub => Some(extend(a) - extend(b)),
        BinaryOp::Mul => extend(a).checked_mul(extend(b)),
        _ => (b < bits.into()).then(|| extend(a) << b),
    };
    exact.is_none_or(|exact| exact != extend(exact as u64 & ones(bits)))
}

fn has(property: Property, bits: u32, a: u64) -> Option<bool> {
    let is_mask = |value: u64| a != 0 && value & value.wrapping_add(1) == 0;
    Some(match property {
        Property::PowerOf2 => a.is_power_of_two(),
        Property::PowerOf2OrZero => a.count_ones() <= 1,
        Property::NegatedPowerOf2 => (a.wrapping_neg() & ones(bits)).is_power_of_two(),
        Property::SignBit => a == 1 << (bits - 1),
        Property::Mask => is_mask(a),
        Property::ShiftedMask => is_mask(a | a.wrapping_sub(1)),
        Property::NonZero => a != 0,
        Property::NonNegative => signed(bits, a) >= 0,
        Property::Negative => signed(bits, a) < 0,
        Property::Positive => signed(bits, a) > 0,
        Property::NoneOf(_) | Property::ExactInverse => return None,
    })
}

/// On operands of `bits` bits, not yet cut to the width of the result. `None` for a division by zero, and for what is not
/// computed here.
#[inline]
pub(crate) fn compute(builtin: Builtin, bits: u32, a: u64, b: u64) -> Option<u64> {
    use BinaryOp::*;
    let (x, y) = (signed(bits, a) as i64, signed(bits, b) as i64);
    let leading_zeros = || u64::from(a.leading_zeros() + bits - 64);
    Some(match builtin {
        Builtin::Negate => a.wrapping_neg(),
        Builtin::Complement => !a,
        Builtin::Abs => x.unsigned_abs(),
        Builtin::Binary(Add) => a.wrapping_add(b),
        Builtin::Binary(Sub) => a.wrapping_sub(b),
        Builtin::Binary(Mul) => a.wrapping_mul(b),
        Builtin::Binary(UDiv) => a.checked_div(b)?,
        Builtin::Binary(URem) => a.checked_rem(b)?,
        Builtin::Binary(SDiv) => (b != 0).then(|| x.wrapping_div(y) as u64)?,
        Builtin::Binary(SRem) => (b != 0).then(|| x.wrapping_rem(y) as u64)?,
        Builtin::Binary(Shl | LShr) if b >= bits.into() => 0,
        Builtin::Binary(Shl) => a << b,
        Builtin::Binary(LShr) => a >> b,
        Builtin::Binary(AShr) => (x >> b.min(63)) as u64,
        Builtin::Binary(And) | Builtin::And => a & b,
        Builtin::Binary(Or) | Builtin::Or => a | b,
        Builtin::Binary(Xor) => a ^ b,
        Builtin::Not => a ^ 1,
        Builtin::Extreme(Intrinsic::SMin) => x.min(y) as u64,
        Builtin::Extreme(Intrinsic::SMax) => x.max(y) as u64,
        Builtin::Extreme(Intrinsic::UMin) => a.min(b),
        Builtin::Extreme(_) => a.max(b),
        Builtin::Convert(CastOp::SExt) => x as u64,
        Builtin::Convert(CastOp::ZExt | CastOp::Trunc | CastOp::BitCast) => a,
        Builtin::Log2 => u64::from(bits - 1).wrapping_sub(leading_zeros()),
        Builtin::Count(Intrinsic::Ctlz) => leading_zeros(),
        Builtin::Count(Intrinsic::Cttz) => a.trailing_zeros().min(bits).into(),
        Builtin::Count(_) => a.count_ones().into(),
        Builtin::Compare(predicate) => u64::from(match predicate {
            IntPredicate::Eq => a == b,
            IntPredicate::Ne => a != b,
            IntPredicate::Ult => a < b,
            IntPredicate::Ule => a <= b,
            IntPredicate::Ugt => a > b,
            IntPredicate::Uge => a >= b,
            IntPredicate::Slt => x < y,
            IntPredicate::Sle => x <= y,
            IntPredicate::Sgt => x > y,
            IntPredicate::Sge => x >= y,
        }),
        Builtin::Property(property) => has(property, bits, a)?.into(),
        Builtin::MaskedZero => (a & b == 0).into(),
        Builtin::NoOverflow(_) | Builtin::NoShiftOverflow(_) => {
            let (op, is_signed) = builtin.overflowing()?;
            (!overflows(op, is_signed, bits, a, b)).into()
        }
        _ if builtin.is_structural() => 1,
        _ => return None,
    })
}

/// An intrinsic that is no builtin, likewise.
fn called(intrinsic: Intrinsic, bits: u32, operands: &[u64]) -> Option<u64> {
    use Intrinsic::*;
    let (a, b) = (operands[0], *operands.get(1).unwrap_or(&0));
    let (x, y, greatest) = (signed(bits, a), signed(bits, b), i128::from(ones(bits) >> 1));
    let (joined, amount) =
        (u128::from(a) << bits | u128::from(b), operands.get(2).map_or(0, |it| it % u64::from(bits)));
    Some(match intrinsic {
        UAddSat => a.saturating_add(b).min(ones(bits)),
        USubSat => a.saturating_sub(b),
        SAddSat => (x + y).clamp(!greatest, greatest) as u64,
        SSubSat => (x - y).clamp(!greatest, greatest) as u64,
        FShl => (joined << amount >> bits) as u64,
        FShr => (joined >> amount) as u64,
        BitReverse => a.reverse_bits() >> (64 - bits),
        SCmp => x.cmp(&y) as u64,
        UCmp => a.cmp(&b) as u64,
        _ => return None,
    })
}

/// Whether the flags make the result poison.
fn breaks(builtin: Builtin, flags: Flags, [from, to]: [u32; 2], a: u64, b: u64) -> bool {
    use BinaryOp::*;
    let is_negative = |value: u64| signed(from, value) < 0;
    match builtin {
        Builtin::Binary(Shl | LShr | AShr) if b >= from.into() => true,
        Builtin::Binary(op @ (Add | Sub | Mul | Shl)) => {
            [Flags::NUW, Flags::NSW].iter().any(|&it| flags.contains(it) && overflows(op, it == Flags::NSW, from, a, b))
        }
        Builtin::Abs => b == 1 && a == 1 << (from - 1),
        Builtin::Count(Intrinsic::Ctlz | Intrinsic::Cttz) => b == 1 && a == 0,
        _ if flags.is_empty() => false,
        Builtin::Binary(LShr | AShr) => u64::from(a.trailing_zeros()) < b,
        Builtin::Binary(UDiv) => !a.is_multiple_of(b),
        Builtin::Binary(SDiv) => signed(from, a) % signed(from, b) != 0,
        Builtin::Binary(_) => a & b != 0,
        Builtin::Convert(CastOp::Trunc) => {
            flags.contains(Flags::NUW) && a > ones(to)
                || flags.contains(Flags::NSW) && signed(from, a) != signed(to, a & ones(to))
        }
        Builtin::Convert(_) => is_negative(a),
        _ => is_negative(a) != is_negative(b),
    }
}

/// A rule at one assignment of types.
pub(crate) struct Model<'r> {
    pub rule: &'r Rule,
    pub bits: Vec<u32>,
    /// The nodes to compute: those that the constants decide, and the others.
    order: [Vec<Id>; 2],
}

impl<'r> Model<'r> {
    /// `None` if the rule has other values than integers of up to 64 bits, or an operation that is not known here.
    pub fn new(rule: &'r Rule, types: &Types) -> Option<Self> {
        let mut live = rule.in_order();
        let listed: Vec<Id> = rule.source.iter().chain(&rule.target).copied().collect();
        let place =
            |id: Id| listed.iter().position(|&it| it == id).filter(|_| rule.opcode(id).is_some_and(Opcode::has_place));
        live.sort_by_cached_key(|&id| rule.cone([id]).into_iter().filter_map(place).max());
        // Arithmetic that is meant to be exact nearly always is so in 64 bits.
        let fits = |&id: &Id| match types[id] {
            Ty::Int(bits) => bits <= 64 || rule[id].name.is_empty(),
            ty => ty == Ty::Ptr && !rule.is_plain() && !rule.is_constant(id),
        };
        let computed = live.iter().filter(|&&id| !matches!(rule[id].kind, Kind::Input | Kind::Constant));
        let (constant, variable) = computed.partition(|&&id| rule.is_constant(id));
        let bits = (0..rule.nodes.len()).map(|id| types.bits(id).clamp(1, 64)).collect();
        let model = Self { rule, bits, order: [constant, variable] };
        let values = vec![Val::Number(1); rule.nodes.len()];
        (live.iter().all(fits) && model.order.iter().flatten().all(|&id| model.value(id, &values).is_some()))
            .then_some(model)
    }

    fn value(&self, id: Id, values: &[Val]) -> Option<Val> {
        let (node, to) = (&self.rule[id], self.bits[id]);
        let [first, last] =
            [node.args.first(), node.args.last()].map(|arg| arg.map_or(Val::Number(0), |&it| values[it]));
        let from = node.args.first().map_or(to, |&arg| self.bits[arg]);
        let number = |value: u64| Some(Val::Number(value & ones(to)));
        let (builtin, flags) = match &node.kind {
            Kind::Literal(Literal::Int(value)) => return number(*value as u64),
            Kind::Literal(Literal::SignedMin) => return number(1 << (to - 1)),
            Kind::Literal(Literal::SignedMax) => return number(ones(to) >> 1),
            Kind::Literal(Literal::Verbatim(word)) if word == "poison" => return Some(Val::Poison),
            Kind::Literal(Literal::Verbatim(word)) => return number(word.parse::<bool>().ok()?.into()),
            Kind::Builtin(Builtin::Width) => return number(from.into()),
            Kind::Builtin(Builtin::And) if first == Val::Number(0) => return Some(first),
            Kind::Builtin(Builtin::Or) if first == Val::Number(1) => return Some(first),
            Kind::Inst(Opcode::Phi, _) => {
                return Some(first.number().map_or(Val::Ub, |it| values[node.args[2 - it as usize]]));
            }
            _ if node.args.iter().any(|&arg| values[arg] == Val::Ub) => return Some(Val::Ub),
            Kind::Inst(Opcode::Select, _) => {
                return Some(first.number().map_or(first, |it| values[node.args[2 - it as usize]]));
            }
            Kind::Inst(Opcode::Freeze, _) => return number(first.number().unwrap_or(0)),
            Kind::Inst(Opcode::Across(Across::Insert), _) => return Some(values[node.args[1]]),
            Kind::Inst(Opcode::Copy | Opcode::Store(..) | Opcode::Across(_), _) => return Some(first),
            Kind::Inst(Opcode::Load(_) | Opcode::Void, _) => {
                let stores = |&&other: &&Id| {
                    let args = &self.rule[other].args;
                    let is_done = |when: bool| values[args[2]] == Val::Number(when.into());
                    matches!(self.rule.opcode(other), Some(Opcode::Store(_, when)) if when.is_none_or(is_done))
                        && args[1] == node.args[0]
                };
                let held = self.rule.before(id).iter().rfind(stores).map_or(first, |&store| values[store]);
                return held.number().map_or(Some(held), number);
            }
            Kind::Inst(opcode @ Opcode::Intrinsic(intrinsic), _) if Builtin::like(opcode).is_none() => {
                let operands: Option<Vec<u64>> = node.args.iter().map(|&arg| values[arg].number()).collect();
                return operands.map_or(Some(Val::Poison), |operands| number(called(*intrinsic, from, &operands)?));
            }
            Kind::Inst(Opcode::Resize(op), _) => (Builtin::Convert(*op), Some(Flags::empty())),
            Kind::Inst(opcode, flags) => (Builtin::like(opcode)?, Some(*flags)),
            Kind::Builtin(builtin) => (*builtin, None),
            _ => return None,
        };
        compute(builtin, from, 1, 1)?;
        let is_signed_division = matches!(builtin, Builtin::Binary(BinaryOp::SDiv | BinaryOp::SRem));
        let is_division = is_signed_division || matches!(builtin, Builtin::Binary(BinaryOp::UDiv | BinaryOp::URem));
        let may_be_least = first.number().is_none_or(|it| it == 1 << (from - 1));
        let overflows = is_signed_division && flags.is_some() && may_be_least && last == Val::Number(ones(from));
        Some(match first.number().zip(last.number()) {
            _ if is_division && (overflows || matches!(last, Val::Poison | Val::Number(0))) => Val::Ub,
            None if builtin.is_predicate() && flags.is_none() => Val::Number(1),
            None => Val::Poison,
            Some((a, b)) if flags.is_some_and(|flags| breaks(builtin, flags, [from, to], a, b)) => Val::Poison,
            Some((a, b)) => number(compute(builtin, from, a, b)?)?,
        })
    }

    /// Computes what depends on the inputs, or what does not, and tells whether the clauses among that hold.
    pub fn run(&self, with_inputs: bool, values: &mut [Val]) -> bool {
        let order = &self.order[usize::from(with_inputs)];
        order.iter().for_each(|&id| values[id] = self.value(id, values).unwrap_or(Val::Ub));
        self.rule.clauses.iter().all(|clause| values[clause.root] == Val::Number(1) || !order.contains(&clause.root))
    }

    /// Whether the constants make an instruction of the source one that InstSimplify removes, such as `add %x, 0`.
    /// No fold sees such a source, unless it is that very simplification.
    pub fn is_idle(&self, values: &[Val]) -> bool {
        let (rule, mut values) = (self.rule, values.to_vec());
        let is_symbolic =
            |id: Id| rule.is_constant(id) && rule.cone([id]).iter().any(|&it| rule[it].kind == Kind::Constant);
        let simplifies = rule.opcode(rule.replacement()) == Some(&Opcode::Copy);
        rule.source.iter().filter(|&&id| rule.has_value(id) && !(simplifies && id == rule.root())).any(|&id| {
            let variable = match rule[id].args[..] {
                [a, b] if is_symbolic(a) != is_symbolic(b) => {
                    if is_symbolic(a) {
                        b
                    } else {
                        a
                    }
                }
                _ => return false,
            };
            let results = choices(&[self.bits[variable]], 256).into_iter().filter_map(|choice| {
                values[variable] = choice[0];
                Some((choice[0].number()?, self.value(id, &values)?.number()?))
            });
            let results: Vec<(u64, u64)> = results.collect();
            !rule.is_constant(variable)
                && (results.iter().all(|it| it.0 == it.1) || results.iter().all(|it| it.1 == results[0].1))
        })
    }

    /// At one choice of the inputs, once what the constants decide is computed.
    pub fn standing(&self, values: &mut [Val]) -> Standing {
        match (self.run(true, values), values[self.rule.root()], values[self.rule.replacement()]) {
            (false, ..) => Standing::Excluded,
            (_, Val::Poison, Val::Ub) => Standing::Invalid,
            (_, Val::Poison | Val::Ub, _) => Standing::Vacuous,
            (_, old, new) if old == new => Standing::Valid,
            _ => Standing::Invalid,
        }
    }
}
