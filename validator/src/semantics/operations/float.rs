//! Floating-point instructions (LangRef, "Behavior of Floating-Point NaN values" and "Fast-Math Flags").

use crate::Approximation;
use crate::Side;
use crate::semantics::operations::Operation;
use crate::semantics::{Exec, Machine};
use crate::term::{
    Choice, FALSE, FloatOp, Format, Kind, Mentions, Rounding, Signedness, Site, TRUE, Term, float_format,
};
use crate::value::{Leaf, Scalar, Value};
use crate::world::Revision;
use gepard_ir::{BinaryOp, CastOp, Flags, FloatPredicate, Op, TypeId};

/// The flags that allow rewrites, rather than having a meaning for one instruction.
const REWRITING: Flags = Flags::REASSOC.union(Flags::CONTRACT).union(Flags::ARCP).union(Flags::AFN);

/// One lane of a floating-point operation.
#[derive(Clone, Copy)]
pub struct FloatLane<'l> {
    pub format: Format,
    pub flags: Flags,
    pub inputs: &'l [Scalar],
}

impl Machine<'_> {
    pub(in crate::semantics) fn format(&mut self, ty: TypeId) -> Exec<Format> {
        if let Some(mode) = &self.float_mode {
            return self.unsupported(format!("floating-point arithmetic under {mode}"));
        }
        if let Leaf::Float(kind) = self.leaf(ty)?
            && let Some(format) = float_format(kind)
        {
            return Ok(format);
        }
        self.unsupported(format!("floating-point arithmetic on {}", self.module.type_text(ty)))
    }

    /// Whether `nnan` or `ninf` rules this value out.
    fn breaks_fast_math(&self, format: Format, flags: Flags, bits: Term) -> Term {
        let nan = Self::flagged(flags, Flags::NNAN, || self.g.is_nan(format, bits));
        self.g.or(nan, Self::flagged(flags, Flags::NINF, || self.g.is_infinite(format, bits)))
    }

    fn input_poison(&mut self, lane: FloatLane) -> Term {
        if lane.flags.intersects(REWRITING) {
            self.doubt(TRUE, Approximation::RewritingFlags);
            self.note_rewriting_flags(lane.flags & REWRITING, false);
        }
        let poison =
            |input: &Scalar| self.g.or(input.poison, self.breaks_fast_math(lane.format, lane.flags, input.bits));
        self.g.any(lane.inputs.iter().map(poison))
    }

    /// With `nsz`, a zero may have either sign.
    pub(in crate::semantics) fn loose_zero(&mut self, format: Format, flags: Flags, bits: Term, tag: u64) -> Term {
        let g = self.g;
        let zero = Self::flagged(flags, Flags::NSZ, || g.is_float_zero(format, bits));
        if zero == FALSE {
            return bits;
        }
        let sign = g.sign(self.choose(Choice::Float, tag, bits));
        let changes = g.and(zero, g.not(self.keeps_each_instance(bits, tag)));
        g.with_sign(format, bits, |old| g.ite(changes, sign, old))
    }

    /// A choice is one for all instances of a value with undef, though each could have its own. So the source may also
    /// choose to leave every instance as it is.
    fn keeps_each_instance(&mut self, bits: Term, tag: u64) -> Term {
        let is_needed = self.side == Side::Source && self.g.mentions(bits, Mentions::UNDEF);
        if is_needed { self.choose(Choice::Other, Site(tag).named("instances").0, FALSE) } else { FALSE }
    }

    /// Where the signs that `nsz` gives to zero operands make a zero result take either sign.
    fn frees_sign(&self, lane: FloatLane) -> Term {
        let (g, is_zero) = (self.g, |input: &Scalar| self.g.is_float_zero(lane.format, input.bits));
        Self::flagged(lane.flags, Flags::NSZ, || match lane.inputs {
            [a, b, addend] => g.and(g.or(is_zero(a), is_zero(b)), is_zero(addend)),
            inputs => g.any(inputs.iter().map(is_zero)),
        })
    }

    /// The result of an operation that only moves bits.
    pub(in crate::semantics) fn moved(&mut self, lane: FloatLane, bits: Term) -> Scalar {
        self.moved_with(lane, bits, self.frees_sign(lane))
    }

    /// Under `nsz`, a zero result takes either sign: since LLVM 23, only where `frees_sign` holds.
    pub(in crate::semantics) fn moved_with(&mut self, lane: FloatLane, bits: Term, frees_sign: Term) -> Scalar {
        let (g, FloatLane { format, flags, .. }) = (self.g, lane);
        let poison = g.or(self.input_poison(lane), self.breaks_fast_math(format, flags, bits));
        let loose = self.loose_zero(format, flags, bits, 0);
        if loose == bits || !self.has(Revision::NszOnOperands) {
            return Scalar::number(loose, poison);
        }
        if self.side == Side::Source {
            let is_fixed = g.and(g.is_float_zero(format, bits), g.not(frees_sign));
            self.doubt(is_fixed, Approximation::NszResult);
        }
        Scalar::number(g.with_sign(format, bits, |sign| g.ite(frees_sign, g.sign(loose), sign)), poison)
    }

    /// The result of arithmetic, whose NaN is chosen.
    pub(in crate::semantics) fn computed(&mut self, lane: FloatLane, bits: Term) -> Scalar {
        self.computed_with(lane, bits, self.frees_sign(lane))
    }

    pub(in crate::semantics) fn computed_with(&mut self, lane: FloatLane, bits: Term, frees_sign: Term) -> Scalar {
        let sources: Vec<(Term, Term)> =
            lane.inputs.iter().map(|input| (self.g.is_nan(lane.format, input.bits), input.bits)).collect();
        self.note_rewriting_flags(lane.flags & REWRITING, true);
        let result = self.moved_with(lane, bits, frees_sign);
        Scalar { bits: self.choose_nan(lane.format, lane.flags, result.bits, &sources), ..result }
    }

    /// The NaN has either sign, and is the preferred one or has the payload of one of `sources`, quieted or not.
    fn choose_nan(&mut self, format: Format, flags: Flags, bits: Term, sources: &[(Term, Term)]) -> Term {
        let g = self.g;
        if flags.contains(Flags::NNAN) || g.is_nan(format, bits) == FALSE {
            return bits;
        }
        let preferred = g.constant(format.nan());
        let wish = self.choose(Choice::Float, 0, preferred);
        let magnitude = |bits: Term| g.extract(bits, 0, format.bits() - 1);
        let propagates = |&(is_nan, source): &(Term, Term)| {
            let quieted = g.or(source, g.constant(format.quiet_bit()));
            g.and(is_nan, g.or(g.eq(magnitude(wish), magnitude(source)), g.eq(magnitude(wish), magnitude(quieted))))
        };
        // Before LLVM 18 the LangRef says nothing of payloads.
        let allowed = if self.since(18) { g.any(sources.iter().map(propagates)) } else { TRUE };
        let payload = g.ite(g.and(allowed, g.is_nan(format, wish)), magnitude(wish), magnitude(preferred));
        let mut nan = g.concat(&[g.sign(wish), payload]);
        for (&(is_nan, source), tag) in sources.iter().zip(1 << 8..) {
            // A payload that was cut short may have become an infinity.
            let keeps = g.all([is_nan, g.is_nan(format, source), self.keeps_each_instance(source, tag)]);
            nan = g.ite(keeps, source, nan);
        }
        g.nan_or(format, bits, nan)
    }

    /// Fast-math flags on a phi, a select or a call.
    pub(in crate::semantics) fn fast_math_value(&mut self, flags: Flags, ty: TypeId, value: Value) -> Exec<Value> {
        if flags.is_empty() || value.is_empty() {
            return Ok(value);
        }
        let format = self.format(ty)?;
        self.note_rewriting_flags(flags & REWRITING, false);
        Ok(self.lanewise([&value], |m, [scalar]| {
            m.moved(FloatLane { format, flags: flags - REWRITING, inputs: &[scalar] }, scalar.bits)
        }))
    }

    /// Fast-math flags on a call of a function that is no intrinsic.
    pub(in crate::semantics) fn fast_math_call(&mut self, mut flags: Flags, ty: TypeId, value: Value) -> Exec<Value> {
        if flags.contains(Flags::NSZ) && self.has(Revision::NszOnOperands) {
            self.unchecked(self.label, Approximation::NszCall);
            flags -= Flags::NSZ;
        }
        self.fast_math_value(flags, ty, value)
    }

    pub(in crate::semantics) fn arithmetic(
        &mut self,
        op: BinaryOp,
        mode: Rounding,
        format: Format,
        flags: Flags,
        a: Term,
        mut b: Term,
    ) -> Term {
        let g = self.g;
        let op = match op {
            BinaryOp::FAdd => FloatOp::Add(mode),
            BinaryOp::FSub => {
                b = g.with_sign(format, b, |sign| g.not(sign));
                FloatOp::Add(mode)
            }
            BinaryOp::FMul => FloatOp::Mul(mode),
            BinaryOp::FDiv => {
                // Only here does the sign of a zero operand reach a result that is not zero.
                b = self.loose_zero(format, flags, b, 1);
                FloatOp::Div(mode)
            }
            _ => FloatOp::Rem,
        };
        g.float(op, format, format.bits(), &[a, b])
    }

    pub(in crate::semantics) fn float_operation(&mut self, operation: &Operation) -> Exec<Value> {
        let (g, format, operands) = (self.g, self.format(operation.types[0])?, operation.operands);
        let flags = operation.op.flags();
        Ok(match *operation.op {
            Op::Binary(op, _) => self.lanewise([&operands[0], &operands[1]], |m, inputs| {
                let bits = m.arithmetic(op, Rounding::NearestEven, format, flags, inputs[0].bits, inputs[1].bits);
                m.computed(FloatLane { format, flags, inputs: &inputs }, bits)
            }),
            Op::FCmp(predicate, _) => self.lanewise([&operands[0], &operands[1]], |m, inputs| {
                let poison = m.input_poison(FloatLane { format, flags, inputs: &inputs });
                Scalar::number(m.float_compare(predicate, format, inputs[0].bits, inputs[1].bits), poison)
            }),
            _ => self.lanewise([&operands[0]], |m, inputs| {
                m.moved(
                    FloatLane { format, flags, inputs: &inputs },
                    g.with_sign(format, inputs[0].bits, |sign| g.not(sign)),
                )
            }),
        })
    }

    fn float_compare(&self, predicate: FloatPredicate, format: Format, a: Term, b: Term) -> Term {
        use FloatPredicate as P;
        let g = self.g;
        let (less, greater) = (g.float_less(format, a, b), g.float_less(format, b, a));
        let ordered = match predicate {
            P::False | P::Uno => FALSE,
            P::True | P::Ord => TRUE,
            P::Oeq | P::Ueq => g.not(g.or(less, greater)),
            P::One | P::Une => g.or(less, greater),
            P::Ogt | P::Ugt => greater,
            P::Oge | P::Uge => g.not(less),
            P::Olt | P::Ult => less,
            P::Ole | P::Ule => g.not(greater),
        };
        g.ite(g.or(g.is_nan(format, a), g.is_nan(format, b)), g.bool(predicate >= P::Uno), ordered)
    }

    /// The integer part of a float, and whether the float lies below the integer's range, above it, or is a NaN.
    pub(in crate::semantics) fn to_integer(
        &self,
        format: Format,
        signed: bool,
        width: u32,
        bits: Term,
    ) -> (Term, [Term; 3]) {
        let g = self.g;
        let (least, greatest) = format.integer_range(Signedness::signed_if(signed), width);
        let faults = [
            g.float_less(format, bits, g.constant(least)),
            g.float_less(format, g.constant(greatest), bits),
            g.is_nan(format, bits),
        ];
        (g.float(FloatOp::ToInt(Signedness::signed_if(signed)), format, width, &[bits]), faults)
    }

    pub(in crate::semantics) fn convertible_width(&mut self, ty: TypeId) -> Exec<u32> {
        match self.leaf(ty)? {
            Leaf::Int(width) if width <= 128 => Ok(width),
            _ => self.unsupported(format!("a conversion between a float and {}", self.module.type_text(ty))),
        }
    }

    pub(in crate::semantics) fn float_cast(&mut self, op: CastOp, flags: Flags, operation: &Operation) -> Exec<Value> {
        let (g, value) = (self.g, &operation.operands[0]);
        let signed = matches!(op, CastOp::FpToSi | CastOp::SiToFp);
        Ok(match op {
            CastOp::FpToSi | CastOp::FpToUi => {
                let (format, width) = (self.format(operation.types[0])?, self.convertible_width(operation.ty)?);
                self.lanewise([value], |m, [input]| {
                    let (bits, faults) = m.to_integer(format, signed, width, input.bits);
                    Scalar::number(bits, g.or(input.poison, g.any(faults)))
                })
            }
            CastOp::SiToFp | CastOp::UiToFp => {
                let (format, width) = (self.format(operation.ty)?, self.convertible_width(operation.types[0])?);
                self.lanewise([value], |m, [input]| {
                    let negative = Self::flagged(flags, Flags::NNEG, || g.sign(input.bits));
                    // One spelling for both conversions, and for operands that were extended.
                    let active = g.active_bits(input.bits).max(1);
                    let (signed, number) = match g.args_if(input.bits, &Kind::SExt).filter(|_| signed) {
                        Some(narrow) => (true, narrow[0]),
                        None => (signed && active == width, g.extract(input.bits, 0, active)),
                    };
                    let bits =
                        g.float(FloatOp::FromInt(Signedness::signed_if(signed)), format, format.bits(), &[number]);
                    let result = m.moved_with(FloatLane { format, flags, inputs: &[] }, bits, TRUE);
                    result.or_poison(g, g.or(input.poison, negative))
                })
            }
            _ => {
                let (from, to) = (self.format(operation.types[0])?, self.format(operation.ty)?);
                self.lanewise([value], |m, [input]| m.convert(from, to, flags, input))
            }
        })
    }

    /// A payload keeps its high bits.
    fn convert(&mut self, from: Format, to: Format, flags: Flags, input: Scalar) -> Scalar {
        let g = self.g;
        let lane = FloatLane { format: from, flags, inputs: &[input] };
        let poison = self.input_poison(lane);
        let converted = g.float(FloatOp::Convert(from), to, to.bits(), &[input.bits]);
        let result = self.moved_with(FloatLane { format: to, flags, inputs: &[] }, converted, self.frees_sign(lane));
        let padded = g.concat(&[g.extract(input.bits, 0, from.fraction()), g.zero(to.fraction())]);
        let payload = g.concat(&[g.ones(to.bits() - to.fraction()), g.extract(padded, from.fraction(), to.fraction())]);
        Scalar::number(self.choose_nan(to, flags, result.bits, &[(TRUE, payload)]), g.or(poison, result.poison))
    }
}
