//! IEEE-754 operations on bit patterns. Classes and comparisons are plain bit logic, so most
//! queries need no floating-point theory.

use super::Signedness::{self, Signed, Unsigned};
use super::{Args, Graph, Kind, Term};
use gepard_apint::ApInt;
use num_bigint::BigUint;
use rustc_apfloat::ieee::{BFloat, Double, Half, IeeeFloat, Quad, Semantics, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    NearestEven,
    NearestAway,
    Up,
    Down,
    TowardZero,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    Add(Rounding),
    Mul(Rounding),
    Div(Rounding),
    Rem,
    Fma,
    Sqrt,
    Round(Rounding),
    /// From this format.
    Convert(Format),
    /// From an integer of at most 128 bits.
    FromInt(Signedness),
    /// To an integer of at most 128 bits; zero if it does not fit.
    ToInt(Signedness),
}

/// Runs `$body` with `$float` naming the software type of `$format`.
macro_rules! with_type {
    ($format:expr, $float:ident => $body:expr) => {
        with_type!($format, $float => $body; Half, BFloat, Single, Double, Extended, Quad)
    };
    ($format:expr, $float:ident => $body:expr; $($name:ident),*) => {
        match $format {
            $(Format::$name => { type $float = $name; $body })*
        }
    };
}

struct ExtendedSemantics;

impl Semantics for ExtendedSemantics {
    const BITS: usize = 79;
    const EXP_BITS: usize = 15;
}

type Extended = IeeeFloat<ExtendedSemantics>;

/// The root of a positive finite number. Its last bit is set unless it is exact, which leaves rounding to the caller.
fn root<F: Float>(value: F) -> F {
    const GUARD: i32 = 3;
    let (precision, exponent) = (F::PRECISION as i32, value.ilogb());
    let significand = value.scalbn(precision - 1 - exponent).to_u128(128).value;
    let shift = precision + 2 * GUARD + (exponent + 1).rem_euclid(2);
    let square = BigUint::from(significand) << shift;
    let whole = square.sqrt();
    let sticky = u128::from(&whole * &whole != square);
    let whole = u128::try_from(whole).expect("it has a few bits more than the significand");
    F::from_u128(whole | sticky).value.scalbn((exponent + 1 - precision - shift) / 2)
}

fn decode<F: Float>(bits: &ApInt) -> F {
    F::from_bits(bits.to_u128().unwrap_or_default())
}

fn convert<A: FloatConvert<B>, B: Float>(value: A) -> B {
    value.convert(&mut false).value
}

impl FloatOp {
    pub(super) fn evaluate(self, format: Format, width: u32, args: &[&ApInt]) -> ApInt {
        with_type!(format, F => self.evaluate_as::<F>(format, width, args))
    }

    fn evaluate_as<F: Float>(self, format: Format, width: u32, args: &[&ApInt]) -> ApInt
    where
        Quad: FloatConvert<F>,
    {
        let arg = |index: usize| decode::<F>(args[index]);
        let result = match self {
            Self::Add(mode) => arg(0).add_r(arg(1), mode.into()).value,
            Self::Mul(mode) => arg(0).mul_r(arg(1), mode.into()).value,
            Self::Div(mode) => arg(0).div_r(arg(1), mode.into()).value,
            Self::Rem => arg(0).c_fmod(arg(1)).value,
            Self::Fma => arg(0).mul_add(arg(1), arg(2)).value,
            Self::Sqrt if arg(0).is_negative() && !arg(0).is_zero() => F::NAN,
            Self::Sqrt if arg(0).is_finite_non_zero() => root(arg(0)),
            Self::Sqrt => arg(0),
            Self::Round(mode) => arg(0).round_to_integral(mode.into()).value,
            Self::Convert(from) => convert(with_type!(from, G => convert::<G, Quad>(decode(args[0])))),
            Self::FromInt(Signed) => F::from_i128(args[0].to_i128().unwrap_or_default()).value,
            Self::FromInt(Unsigned) => F::from_u128(args[0].to_u128().unwrap_or_default()).value,
            Self::ToInt(signedness) => {
                let whole = arg(0).round_to_integral(Round::TowardZero).value;
                let result = match signedness {
                    _ if whole.is_zero() => return ApInt::zero(width),
                    Signed => whole.to_i128(128).map(|value| ApInt::from_i128(129, value)),
                    Unsigned => whole.to_u128(128).map(|value| ApInt::new(129, value)),
                };
                let narrow = result.value.zext(width);
                let fits = result.value == if signedness.is_signed() { narrow.sext(129) } else { narrow.zext(129) };
                return if fits && !result.status.contains(Status::INVALID_OP) { narrow } else { ApInt::zero(width) };
            }
        };
        if result.is_nan() { format.nan() } else { ApInt::new(width, result.to_bits()) }
    }
}

impl From<Rounding> for Round {
    fn from(mode: Rounding) -> Round {
        match mode {
            Rounding::NearestEven => Round::NearestTiesToEven,
            Rounding::NearestAway => Round::NearestTiesToAway,
            Rounding::Up => Round::TowardPositive,
            Rounding::Down => Round::TowardNegative,
            Rounding::TowardZero => Round::TowardZero,
        }
    }
}

/// A binary floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Half,
    BFloat,
    Single,
    Double,
    /// `x86_fp80` without its explicit integer bit.
    Extended,
    Quad,
}

impl Format {
    pub fn bits(self) -> u32 {
        with_type!(self, F => F::BITS as u32)
    }

    /// The bits of the significand, without the hidden one.
    pub fn fraction(self) -> u32 {
        with_type!(self, F => F::PRECISION as u32 - 1)
    }

    pub fn infinity(self) -> ApInt {
        ApInt::signed_max(self.bits()).lshr_by(self.fraction()).shl_by(self.fraction())
    }

    pub fn quiet_bit(self) -> ApInt {
        ApInt::one_bit(self.bits(), self.fraction() - 1)
    }

    /// The preferred NaN.
    pub fn nan(self) -> ApInt {
        self.infinity().or(&self.quiet_bit())
    }

    pub fn is_nan(self, bits: &ApInt) -> bool {
        bits.and(&ApInt::signed_max(self.bits())).unsigned_cmp(&self.infinity()).is_gt()
    }

    pub fn encode(self, value: f64) -> ApInt {
        let double = ApInt::new(64, value.to_bits().into());
        FloatOp::Convert(Format::Double).evaluate(self, self.bits(), &[&double])
    }

    pub fn decode(self, bits: &ApInt) -> f64 {
        f64::from_bits(FloatOp::Convert(self).evaluate(Format::Double, 64, &[bits]).to_u64().unwrap_or(0))
    }

    /// The reciprocal of a power of two, if both are normal.
    pub fn exact_reciprocal(self, bits: &ApInt) -> Option<ApInt> {
        let one = self.encode(1.0);
        let reciprocal = FloatOp::Div(Rounding::NearestEven).evaluate(self, self.bits(), &[&one, bits]);
        let is_power = |value: &ApInt| {
            let magnitude = value.and(&ApInt::signed_max(self.bits()));
            !magnitude.is_zero() && magnitude != self.infinity() && magnitude.trailing_zeros() >= self.fraction()
        };
        (is_power(bits) && is_power(&reciprocal)).then_some(reciprocal)
    }

    /// The least and the greatest finite value whose integer part fits in `width` bits.
    pub fn integer_range(self, signedness: Signedness, width: u32) -> (ApInt, ApInt) {
        let power = |exponent: u32| Quad::from_u128(1).value.scalbn(exponent as i32);
        let above = power(width - signedness.sign_bits());
        let below = if signedness.is_signed() { above.add_r(power(0), Round::TowardPositive).value } else { power(0) };
        // The last value before a limit is the one before the first value at or past it.
        let before = |limit: Quad| {
            with_type!(self, F => {
                let at: F = limit.convert_r(Round::TowardPositive, &mut false).value;
                ApInt::new(self.bits(), at.to_bits() - 1)
            })
        };
        (before(below).or(&ApInt::signed_min(self.bits())), before(above))
    }
}

impl Graph {
    /// A term that equals `term` unless both are NaNs.
    pub fn up_to_nan(&self, format: Format, term: Term) -> Term {
        self.args_if(term, &Kind::NanOr(format)).map_or(term, |args| args[0])
    }

    pub fn float(&self, op: FloatOp, format: Format, width: u32, args: &[Term]) -> Term {
        let mut args: Args = match op {
            FloatOp::FromInt(_) => args.into(),
            FloatOp::Convert(from) => args.iter().map(|&arg| self.up_to_nan(from, arg)).collect(),
            _ => args.iter().map(|&arg| self.up_to_nan(format, arg)).collect(),
        };
        if matches!(op, FloatOp::Add(_) | FloatOp::Mul(_) | FloatOp::Fma) {
            args[..2].sort_unstable();
        }
        let kind = Kind::Float(op, format);
        self.folded(&kind, width, &args).unwrap_or_else(|| self.raw(kind, width, &args))
    }

    /// `value`, or `nan` if that is a NaN. `nan` must be one then.
    pub fn nan_or(&self, format: Format, value: Term, nan: Term) -> Term {
        match self.value(value) {
            Some(bits) if !format.is_nan(&bits) => value,
            Some(_) if self.is_const(nan) => nan,
            _ => self.raw(Kind::NanOr(format), format.bits(), &[value, nan]),
        }
    }

    /// Sets the sign bit to `sign(old sign)`.
    pub fn with_sign(&self, format: Format, term: Term, sign: impl Fn(Term) -> Term) -> Term {
        let apply = |term: Term| self.concat(&[sign(self.sign(term)), self.extract(term, 0, format.bits() - 1)]);
        match self.args_if(term, &Kind::NanOr(format)) {
            Some(args) => self.nan_or(format, apply(args[0]), apply(args[1])),
            None => apply(term),
        }
    }

    /// The bits without the sign, up to the payload of a NaN.
    fn magnitude(&self, format: Format, term: Term) -> Term {
        self.extract(self.up_to_nan(format, term), 0, format.bits() - 1)
    }

    pub fn is_nan(&self, format: Format, term: Term) -> Term {
        self.ult(self.constant(format.infinity().zext(format.bits() - 1)), self.magnitude(format, term))
    }

    pub fn is_infinite(&self, format: Format, term: Term) -> Term {
        self.eq(self.constant(format.infinity().zext(format.bits() - 1)), self.magnitude(format, term))
    }

    pub fn is_float_zero(&self, format: Format, term: Term) -> Term {
        self.is_zero(self.magnitude(format, term))
    }

    pub fn is_subnormal(&self, format: Format, term: Term) -> Term {
        let exponent =
            self.extract(self.magnitude(format, term), format.fraction(), format.bits() - 1 - format.fraction());
        self.and(self.is_zero(exponent), self.not(self.is_float_zero(format, term)))
    }

    pub fn is_signaling(&self, format: Format, term: Term) -> Term {
        self.and(self.is_nan(format, term), self.not(self.extract(term, format.fraction() - 1, 1)))
    }

    /// Whether it is in one of the classes whose bits are set: signaling NaN, quiet NaN, then from -inf up to +inf.
    pub fn is_class(&self, format: Format, term: Term, mask: u16) -> Term {
        let nan = self.is_nan(format, term);
        let signaling = self.is_signaling(format, term);
        let infinite = self.is_infinite(format, term);
        let zero = self.is_float_zero(format, term);
        let subnormal = self.is_subnormal(format, term);
        let normal = self.not(self.any([nan, infinite, zero, subnormal]));
        let negative = self.sign(self.up_to_nan(format, term));
        let wanted = |bit: usize| self.bool(mask >> bit & 1 == 1);
        let numbers = [infinite, normal, subnormal, zero].into_iter().enumerate();
        let numbers =
            numbers.map(|(rank, class)| self.and(class, self.ite(negative, wanted(2 + rank), wanted(9 - rank))));
        self.any(numbers.chain([self.and(nan, self.ite(signaling, wanted(0), wanted(1)))]))
    }

    /// The order of two numbers in which -0 is below +0. Meaningless on a NaN.
    pub fn float_precedes(&self, format: Format, a: Term, b: Term) -> Term {
        let sign_a = self.sign(self.up_to_nan(format, a));
        let sign_b = self.sign(self.up_to_nan(format, b));
        let a = self.magnitude(format, a);
        let b = self.magnitude(format, b);
        self.ite(sign_a, self.implies(sign_b, self.ult(b, a)), self.and(self.not(sign_b), self.ult(a, b)))
    }

    /// Meaningless on a NaN.
    pub fn float_less(&self, format: Format, a: Term, b: Term) -> Term {
        let both_zero = self.and(self.is_float_zero(format, a), self.is_float_zero(format, b));
        self.and(self.float_precedes(format, a, b), self.not(both_zero))
    }
}
