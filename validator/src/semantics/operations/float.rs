//! Floating-point instructions (LangRef, "Behavior of Floating-Point NaN values" and "Fast-Math Flags").

use super::algebra::{self, Form};
use super::denormal::Denormals;
use super::encoding;
use super::flagged;
use crate::semantics::context::{Context, Exec};
use crate::term::{
    Choice, FALSE, FloatOp, Format, Graph, Key, Kind, Mentions, Rounding, Signedness, TRUE, Term, float_format,
};
use crate::value::{Leaf, Scalar, Value};
use crate::{Approximation, Side};
use gepard_ir::{BinaryOp, CastOp, Feature, Flags, FloatPredicate, TypeId};

/// The flags that allow rewrites, rather than having a meaning for one instruction.
pub const REWRITING: Flags = Flags::REASSOC.union(Flags::CONTRACT).union(Flags::ARCP).union(Flags::AFN);

/// The tags that tell apart the choices of one lane.
pub mod tag {
    pub const RESULT: u64 = 0;
    pub const OPERAND: u64 = 1;
    pub const FUSION: u64 = 2;
    pub const SIGNALING: u64 = 3;
    pub const ZERO_ORDER: u64 = 4;
    pub const ZERO_SIGN: u64 = 5;
    pub const FIRST_PAYLOAD: u64 = 1 << 8;
}

/// The format that an operation works in, and its fast-math flags.
#[derive(Clone, Copy)]
pub struct Floats {
    pub format: Format,
    pub flags: Flags,
    denormals: Denormals,
}

/// What an operation does to one lane of each of its `N` operands.
pub trait LaneOp<const N: usize>: Fn(&mut Context, Floats, [Scalar; N]) -> Scalar {}

impl<const N: usize, F: Fn(&mut Context, Floats, [Scalar; N]) -> Scalar> LaneOp<N> for F {}

/// A NaN that a result may take its payload from, where `applies` holds.
#[derive(Clone, Copy)]
struct Payload {
    applies: Term,
    bits: Term,
}

/// A pass may move these flags from one instruction to another, but may not make them up.
fn note_rewriting_flags(cx: &mut Context, flags: Flags) {
    for flag in (flags & REWRITING).iter() {
        cx.unmodelled(Key(flag.bits().into()), Approximation::RewritingFlags);
    }
}

/// A choice is one for all instances of a value with undef, though each could have its own. So the source may also
/// choose to leave every instance as it is, and what it cannot match then is no counterexample.
fn keeps_each_instance(cx: &mut Context, bits: Term, tag: u64) -> Term {
    if cx.side == Side::Target || !cx.g.mentions(bits, Mentions::UNDEF) {
        return FALSE;
    }
    cx.doubt(cx.world.may_hold_undef(&[Scalar::number(bits, FALSE)]), Approximation::UndefFloat);
    cx.choose(Choice::Other, Key(tag).named("instances").0, FALSE)
}

impl Floats {
    pub fn new(format: Format, flags: Flags) -> Self {
        Self { format, flags, denormals: Denormals::default() }
    }

    pub fn of(cx: &Context, ty: TypeId, flags: Flags) -> Exec<Self> {
        let format = if let Leaf::Float(kind) = cx.leaf(ty)? { float_format(kind) } else { None };
        match format {
            Some(format) => Ok(Self { format, flags: flags | cx.float_flags, denormals: cx.denormals.get(format) }),
            None => cx.unsupported(format!("floating-point arithmetic on {}", cx.module.type_text(ty))),
        }
    }

    pub fn without(self, flags: Flags) -> Self {
        Self { flags: self.flags - flags, ..self }
    }

    /// For an operation that only looks at bits or moves them, and so flushes nothing.
    pub fn bitwise(self) -> Self {
        Self::new(self.format, self.flags)
    }

    /// Applies `op` to each lane of the first `N` operands.
    pub fn each<const N: usize>(self, cx: &mut Context, operands: &[Value], op: impl LaneOp<N>) -> Value {
        self.each_of(cx, operands, N, op)
    }

    /// Like `each`, where only the first `count` operands are floats.
    pub fn each_of<const N: usize>(
        self,
        cx: &mut Context,
        operands: &[Value],
        count: usize,
        op: impl LaneOp<N>,
    ) -> Value {
        cx.lanewise(std::array::from_fn(|index| &operands[index][..]), |cx, inputs| self.apply(cx, inputs, count, &op))
    }

    /// Applies `op` to one lane, as the format and the denormal mode have its first `count` operands.
    pub fn apply<const N: usize>(
        self,
        cx: &mut Context,
        mut inputs: [Scalar; N],
        count: usize,
        op: &impl LaneOp<N>,
    ) -> Scalar {
        let (g, mut is_unusual, mut is_flushed) = (cx.g, FALSE, FALSE);
        for input in &mut inputs[..count] {
            let (bits, unusual) = encoding::unpack(g, self.format, input.bits);
            let (bits, flushed) = self.denormals.operand(cx, self.format, bits);
            (input.bits, is_unusual, is_flushed) = (bits, g.or(is_unusual, unusual), g.or(is_flushed, flushed));
        }
        cx.doubt(is_unusual, Approximation::UnusualExtended);
        let mut result = op(cx, self, inputs).or_poison(g, is_unusual);
        if g.width(result.bits) == self.format.bits() {
            // LLVM folds an operation that changes no other operand, such as a product with 1.
            cx.doubt(g.and(is_flushed, g.bool(cx.side == Side::Source && N > 1)), Approximation::DenormalMode);
            result.bits = encoding::pack(g, self.format, result.bits);
        }
        result
    }

    /// What the denormal mode leaves of a result by the time that it is an operand.
    pub fn passed_on(self, cx: &mut Context, bits: Term) -> Term {
        let result = self.denormals.result(cx, self.format, bits);
        self.denormals.operand(cx, self.format, result).0
    }

    /// The bits of an operation of IEEE 754, whose NaN is not yet chosen.
    pub fn exact(self, g: &Graph, op: FloatOp, args: &[Term]) -> Term {
        g.float(op, self.format, self.format.bits(), args)
    }

    /// Whether `nnan` or `ninf` rules this value out.
    pub fn rules_out(self, g: &Graph, bits: Term) -> Term {
        let nan = flagged(self.flags, Flags::NNAN, || g.is_nan(self.format, bits));
        g.or(nan, flagged(self.flags, Flags::NINF, || g.is_infinite(self.format, bits)))
    }

    /// No rewrite changes a result if all values on the way are so plain that nothing is rounded: 1 to 15, in four bits.
    fn doubt_rewriting(self, cx: &mut Context, bits: Term) {
        const KEPT: u32 = 3;
        // The function's switches allow what the flags do, but LLVM does not count on their poison.
        cx.doubt(Self::new(self.format, cx.float_flags).rules_out(cx.g, bits), Approximation::RewritingFlags);
        if !self.flags.intersects(REWRITING) {
            return;
        }
        let (g, fraction) = (cx.g, self.format.fraction());
        let magnitude = g.with_sign(self.format, bits, |_| FALSE);
        let [least, limit] = [1.0, 16.0].map(|number| g.constant(self.format.encode(number)));
        let is_short = g.and(g.bool(self.format != Format::BFloat), g.is_zero(g.extract(bits, 0, fraction - KEPT)));
        cx.doubt(
            g.not(g.all([is_short, g.ule(least, magnitude), g.ult(magnitude, limit)])),
            Approximation::RewritingFlags,
        );
    }

    fn input_poison(self, cx: &mut Context, inputs: &[Scalar]) -> Term {
        inputs.iter().for_each(|input| self.doubt_rewriting(cx, input.bits));
        // In the target they matter only where something is rounded.
        if cx.side == Side::Source {
            note_rewriting_flags(cx, self.flags);
            // Instances that give one result without the flag may differ with it.
            if self.flags.intersects(Flags::NSZ | REWRITING) {
                cx.doubt(cx.world.may_hold_undef(inputs), Approximation::UndefFloat);
            }
        }
        cx.g.any(inputs.iter().map(|input| cx.g.or(input.poison, self.rules_out(cx.g, input.bits))))
    }

    /// With `nsz`, a zero may have either sign.
    pub fn loose_zero(self, cx: &mut Context, bits: Term, tag: u64) -> Term {
        let g = cx.g;
        let zero = flagged(self.flags, Flags::NSZ, || g.is_float_zero(self.format, bits));
        if zero == FALSE {
            return bits;
        }
        // A pass makes operations without regard to the function's switch.
        if cx.side == Side::Target && cx.float_flags.contains(Flags::NSZ) {
            cx.doubt(zero, Approximation::RewritingFlags);
        }
        let sign = g.sign(cx.choose(Choice::Float, tag, bits));
        let changes = g.and(zero, g.not(keeps_each_instance(cx, bits, tag)));
        g.with_sign(self.format, bits, |old| g.ite(changes, sign, old))
    }

    /// Where the signs that `nsz` gives to zero operands make a zero result take either sign.
    fn frees_sign(self, g: &Graph, inputs: &[Scalar]) -> Term {
        let is_zero = |input: &Scalar| g.is_float_zero(self.format, input.bits);
        flagged(self.flags, Flags::NSZ, || match inputs {
            [a, b, addend] => g.and(g.or(is_zero(a), is_zero(b)), is_zero(addend)),
            inputs => g.any(inputs.iter().map(is_zero)),
        })
    }

    /// The result of an operation that only moves bits.
    pub fn moved(self, cx: &mut Context, inputs: &[Scalar], bits: Term) -> Scalar {
        self.moved_with(cx, inputs, bits, self.frees_sign(cx.g, inputs))
    }

    /// Under `nsz`, a zero result takes either sign: from [`Feature::NszOnOperands`] on, only where `frees_sign` holds.
    pub fn moved_with(self, cx: &mut Context, inputs: &[Scalar], bits: Term, frees_sign: Term) -> Scalar {
        let g = cx.g;
        let poison = g.or(self.input_poison(cx, inputs), self.rules_out(g, bits));
        self.doubt_rewriting(cx, bits);
        let loose = self.loose_zero(cx, bits, tag::RESULT);
        if loose == bits || !cx.has(Feature::NszOnOperands) {
            return Scalar::number(loose, poison);
        }
        if cx.side == Side::Source {
            cx.doubt(g.and(g.is_float_zero(self.format, bits), g.not(frees_sign)), Approximation::NszResult);
        }
        Scalar::number(g.with_sign(self.format, bits, |sign| g.ite(frees_sign, g.sign(loose), sign)), poison)
    }

    /// The result of arithmetic, whose NaN is chosen.
    pub fn computed(self, cx: &mut Context, inputs: &[Scalar], bits: Term) -> Scalar {
        self.computed_with(cx, inputs, bits, self.frees_sign(cx.g, inputs))
    }

    pub fn computed_with(self, cx: &mut Context, inputs: &[Scalar], bits: Term, frees_sign: Term) -> Scalar {
        let payload = |input: &Scalar| Payload { applies: cx.g.is_nan(self.format, input.bits), bits: input.bits };
        let payloads: Vec<Payload> = inputs.iter().map(payload).collect();
        note_rewriting_flags(cx, self.flags);
        if !cx.g.is_const(bits) && inputs.iter().all(|input| input.bits != bits) {
            *cx.ledger.rounded.entry(bits).or_default() |= self.flags & (Flags::REASSOC | Flags::CONTRACT);
        }
        let bits = self.denormals.result(cx, self.format, bits);
        let result = self.moved_with(cx, inputs, bits, frees_sign);
        Scalar { bits: self.choose_nan(cx, result.bits, &payloads), ..result }
    }

    /// The NaN has either sign, and is the preferred one, has one of the payloads, quieted or not, or one of its target's.
    fn choose_nan(self, cx: &mut Context, bits: Term, payloads: &[Payload]) -> Term {
        let (g, format) = (cx.g, self.format);
        if self.flags.contains(Flags::NNAN) || g.is_nan(format, bits) == FALSE {
            return bits;
        }
        let preferred = g.constant(format.nan());
        let wish = cx.choose_about(bits, Choice::Float, tag::RESULT, preferred);
        let magnitude = |bits: Term| g.extract(bits, 0, format.bits() - 1);
        let propagates = |payload: &Payload| {
            let quieted = g.or(payload.bits, g.constant(format.quiet_bit()));
            let is_wished = |bits: Term| g.eq(magnitude(wish), magnitude(bits));
            g.and(payload.applies, g.or(is_wished(payload.bits), is_wished(quieted)))
        };
        let is_odd = |payload: &Payload| g.and(payload.applies, g.ne(magnitude(payload.bits), magnitude(preferred)));
        let is_extra = match cx.module.triple.as_deref().unwrap_or_default() {
            _ if !cx.has(Feature::NanPayloadRules) => TRUE,
            triple if triple.starts_with("sparc") => g.is_zero(g.not(magnitude(wish))),
            triple if triple.starts_with("wasm") => {
                g.and(g.any(payloads.iter().map(is_odd)), g.not(g.is_signaling(format, wish)))
            }
            _ => FALSE,
        };
        let allowed = g.any(payloads.iter().map(propagates).chain([is_extra]));
        let chosen = g.ite(g.and(allowed, g.is_nan(format, wish)), magnitude(wish), magnitude(preferred));
        let mut nan = g.concat(&[g.sign(wish), chosen]);
        for (payload, tag) in payloads.iter().zip(tag::FIRST_PAYLOAD..) {
            // A payload that was cut short may have become an infinity.
            let is_nan = g.is_nan(format, payload.bits);
            let keeps = g.all([payload.applies, is_nan, keeps_each_instance(cx, payload.bits, tag)]);
            nan = g.ite(keeps, payload.bits, nan);
        }
        g.nan_or(format, bits, nan)
    }

    /// The bits of `fadd` or one of its kin, whose NaN is not yet chosen.
    pub fn arithmetic(self, cx: &mut Context, op: BinaryOp, mode: Rounding, [a, b]: [Scalar; 2]) -> Term {
        let (g, a, b) = (cx.g, a.bits, b.bits);
        match op {
            BinaryOp::FAdd => self.exact(g, FloatOp::Add(mode), &[a, b]),
            BinaryOp::FSub => self.exact(g, FloatOp::Add(mode), &[a, g.with_sign(self.format, b, |sign| g.not(sign))]),
            BinaryOp::FMul => self.exact(g, FloatOp::Mul(mode), &[a, b]),
            // Only here does the sign of a zero operand reach a result that is not zero.
            BinaryOp::FDiv => self.exact(g, FloatOp::Div(mode), &[a, self.loose_zero(cx, b, tag::OPERAND)]),
            BinaryOp::FRem => self.exact(g, FloatOp::Rem, &[a, b]),
            _ => unreachable!("{op:?} is no operation on floats"),
        }
    }
}

/// Fast-math flags on a phi, a select or an intrinsic that moves values.
pub fn with_fast_math(cx: &mut Context, flags: Flags, ty: TypeId, value: Value) -> Exec<Value> {
    // LLVM repeats the function's switch on a phi that it makes of a slot.
    let repeated = if cx.side == Side::Target { cx.float_flags & Flags::NSZ } else { Flags::empty() };
    if (flags - repeated).is_empty() || value.is_empty() {
        return Ok(value);
    }
    let floats = Floats::of(cx, ty, flags - REWRITING)?;
    if cx.side == Side::Source {
        note_rewriting_flags(cx, flags);
    }
    Ok(floats.bitwise().each(cx, &[value], |cx: &mut Context, floats: Floats, [scalar]: [Scalar; 1]| {
        floats.moved(cx, &[scalar], scalar.bits)
    }))
}

/// Poison in place of each lane that `nnan` or `ninf` rules out.
pub fn without_ruled_out(g: &Graph, flags: Flags, leaves: &[Leaf], mut value: Value) -> Value {
    for (leaf, lane) in leaves.iter().zip(&mut value).filter(|_| flags.intersects(Flags::NNAN | Flags::NINF)) {
        if let &Leaf::Float(kind) = leaf
            && let Some(format) = float_format(kind)
        {
            *lane =
                lane.or_poison(g, Floats::new(format, flags).rules_out(g, encoding::unpack(g, format, lane.bits).0));
        }
    }
    value
}

/// Fast-math flags on a call of a function that is no intrinsic.
pub fn with_fast_math_of_call<'a>(
    cx: &mut Context,
    mut flags: Flags,
    args: impl Iterator<Item = (TypeId, &'a Value)>,
    ty: TypeId,
    mut value: Value,
) -> Exec<Value> {
    for (ty, arg) in args.filter(|_| flags.intersects(Flags::NNAN | Flags::NINF | Flags::NSZ)) {
        for (&leaf, scalar) in cx.shape(ty)?.leaves.iter().zip(arg) {
            let Leaf::Float(kind) = leaf else { continue };
            let Some(format) = float_format(kind) else {
                return cx.unsupported("fast-math flags on a call with this type");
            };
            let (g, bits) = (cx.g, encoding::unpack(cx.g, format, scalar.bits).0);
            cx.doubt(flagged(flags, Flags::NSZ, || g.is_float_zero(format, bits)), Approximation::NszCall);
            if flags.contains(Flags::NSZ) {
                cx.unmodelled(Key::default(), Approximation::NszCall);
            }
            if flags.intersects(Flags::NNAN | Flags::NINF) {
                let is_ruled_out = g.or(scalar.poison, Floats::new(format, flags).rules_out(g, bits));
                value.iter_mut().for_each(|result| *result = result.or_poison(g, is_ruled_out));
            }
        }
    }
    note_rewriting_flags(cx, flags);
    if flags.contains(Flags::NSZ) && cx.has(Feature::NszOnOperands) {
        cx.unchecked(cx.point.label, Approximation::NszCall);
        flags -= Flags::NSZ;
    }
    with_fast_math(cx, flags, ty, value)
}

pub fn binary(op: BinaryOp) -> impl LaneOp<2> {
    move |cx: &mut Context, floats: Floats, inputs: [Scalar; 2]| {
        // A pass may take the reciprocal, and fold it away. Only that of a power of two is not rounded.
        if op == BinaryOp::FDiv && cx.side == Side::Source && floats.flags.intersects(Flags::ARCP | Flags::REASSOC) {
            let fraction = cx.g.extract(inputs[1].bits, 0, floats.format.fraction());
            cx.doubt(cx.g.not(cx.g.is_zero(fraction)), Approximation::RewritingFlags);
        }
        let bits = floats.arithmetic(cx, op, Rounding::NearestEven, inputs);
        let chosen = algebra::fused_or_inverted(cx, floats, op, inputs.map(|input| input.bits), bits);
        let result = floats.computed(cx, &inputs, chosen);
        algebra::rewritten(cx, floats, Form::Binary(op), &inputs, bits, result)
    }
}

pub fn negate(cx: &mut Context, floats: Floats, [input]: [Scalar; 1]) -> Scalar {
    let g = cx.g;
    let bits = g.with_sign(floats.format, input.bits, |sign| g.not(sign));
    let result = floats.moved(cx, &[input], bits);
    algebra::rewritten(cx, floats, Form::Negation, &[input], bits, result)
}

pub fn compare(predicate: FloatPredicate) -> impl LaneOp<2> {
    use FloatPredicate as P;
    move |cx: &mut Context, floats: Floats, inputs: [Scalar; 2]| {
        let (g, format, poison) = (cx.g, floats.format, floats.input_poison(cx, &inputs));
        let [a, b] = inputs.map(|input| input.bits);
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
        let is_unordered = g.or(g.is_nan(format, a), g.is_nan(format, b));
        Scalar::number(g.ite(is_unordered, g.bool(predicate >= P::Uno), ordered), poison)
    }
}

/// The integer part of a float, which is meaningless where one of the three conditions holds.
pub struct Truncated {
    pub bits: Term,
    pub is_below: Term,
    pub is_above: Term,
    pub is_nan: Term,
}

impl Truncated {
    /// `cast` is `fptosi` or `fptoui`.
    pub fn new(g: &Graph, format: Format, cast: CastOp, width: u32, float: Term) -> Self {
        let signedness = Signedness::signed_if(cast == CastOp::FpToSi);
        let (least, greatest) = format.integer_range(signedness, width);
        Self {
            is_below: g.float_less(format, float, g.constant(least)),
            is_above: g.float_less(format, g.constant(greatest), float),
            is_nan: g.is_nan(format, float),
            bits: g.float(FloatOp::ToInt(signedness), format, width, &[float]),
        }
    }
}

pub fn convertible_width(cx: &Context, ty: TypeId) -> Exec<u32> {
    match cx.leaf(ty)? {
        // A result of this width is taken to be an `x86_fp80`.
        Leaf::Int(width) if width <= 128 && width != Format::Extended.bits() => Ok(width),
        _ => cx.unsupported(format!("a conversion between a float and {}", cx.module.type_text(ty))),
    }
}

pub fn to_integer(cast: CastOp, width: u32) -> impl LaneOp<1> {
    move |cx: &mut Context, floats: Floats, [input]: [Scalar; 1]| {
        let Truncated { bits, is_below, is_above, is_nan } =
            Truncated::new(cx.g, floats.format, cast, width, input.bits);
        Scalar::number(bits, cx.g.or(input.poison, cx.g.any([is_below, is_above, is_nan])))
    }
}

pub fn from_integer(cast: CastOp) -> impl LaneOp<1> {
    move |cx: &mut Context, floats: Floats, [input]: [Scalar; 1]| {
        let (g, signed) = (cx.g, cast == CastOp::SiToFp);
        let negative = flagged(floats.flags, Flags::NNEG, || g.sign(input.bits));
        // One spelling for both conversions, and for operands that were extended.
        let active = g.active_bits(input.bits).max(1);
        let (signed, number) = match g.args_if(input.bits, &Kind::SExt).filter(|_| signed) {
            Some(narrow) => (true, narrow[0]),
            None => (signed && active == g.width(input.bits), g.extract(input.bits, 0, active)),
        };
        let bits = floats.exact(g, FloatOp::FromInt(Signedness::signed_if(signed)), &[number]);
        floats.moved_with(cx, &[], bits, TRUE).or_poison(g, g.or(input.poison, negative))
    }
}

/// A payload keeps its high bits.
pub fn convert(to: Floats) -> impl LaneOp<1> {
    move |cx: &mut Context, from: Floats, [input]: [Scalar; 1]| {
        let (g, poison) = (cx.g, from.input_poison(cx, &[input]));
        let converted = to.exact(g, FloatOp::Convert(from.format), &[input.bits]);
        let converted = to.denormals.result(cx, to.format, converted);
        let result = to.moved_with(cx, &[], converted, from.frees_sign(g, &[input]));
        let (old, new) = (from.format.fraction(), to.format.fraction());
        let padded = g.concat(&[g.extract(input.bits, 0, old), g.zero(new)]);
        let payload =
            Payload { applies: TRUE, bits: g.concat(&[g.ones(to.format.bits() - new), g.extract(padded, old, new)]) };
        let bits = to.choose_nan(cx, result.bits, &[payload]);
        Scalar::number(encoding::pack(g, to.format, bits), g.or(poison, result.poison))
    }
}
