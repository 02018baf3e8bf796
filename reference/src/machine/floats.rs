//! Floating point. A float is its bits: one scalar, or two if it has more than 64.

use super::Machine;
use crate::value::{Kind, Scalar, Step, Stop, Value, cannot_say_if};
use gepard_ir::{Attribute, BinaryOp, CastOp, Feature, Flags, FloatKind, FloatPredicate, Module, Op, Type, TypeId};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round, Status, StatusAnd};
use std::cmp::Ordering;

const REWRITING: Flags = Flags::REASSOC.union(Flags::ARCP).union(Flags::CONTRACT).union(Flags::AFN);

/// Calls a function that is generic in the format.
macro_rules! in_format {
    ($kind:expr, $function:ident($($argument:expr),*)) => {
        match $kind {
            FloatKind::Half => $function::<Half>($($argument),*),
            FloatKind::BFloat => $function::<BFloat>($($argument),*),
            FloatKind::Float => $function::<Single>($($argument),*),
            FloatKind::Double => $function::<Double>($($argument),*),
            FloatKind::X86Fp80 => $function::<X87DoubleExtended>($($argument),*),
            FloatKind::Fp128 | FloatKind::PpcFp128 => $function::<Quad>($($argument),*),
        }
    };
}

trait Format: Float + FloatConvert<Quad> {
    fn narrowed(wide: Quad) -> StatusAnd<Self>;
}

impl<F: Float + FloatConvert<Quad>> Format for F
where
    Quad: FloatConvert<F>,
{
    fn narrowed(wide: Quad) -> StatusAnd<Self> {
        wide.convert(&mut false)
    }
}

/// Every format's numbers are among those of `fp128`. The flag tells a denormal.
fn widen<F: Format>(bits: u128) -> (Quad, bool) {
    (F::from_bits(bits).convert(&mut false).value, F::from_bits(bits).is_denormal())
}

fn narrow<F: Format>(wide: Quad) -> StatusAnd<u128> {
    F::narrowed(wide).map(F::to_bits)
}

fn arithmetic<F: Format>(op: Option<BinaryOp>, operands: &[Quad]) -> StatusAnd<Quad> {
    let [a, b, c] = [0, 1, 2].map(|at| operands.get(at).map_or(F::ZERO, |&it| F::narrowed(it).value));
    let result = match op {
        Some(BinaryOp::FAdd) => a + b,
        Some(BinaryOp::FSub) => a - b,
        Some(BinaryOp::FMul) => a * b,
        Some(BinaryOp::FDiv) => a / b,
        Some(_) => a.c_fmod(b),
        None => a.mul_add(b, c),
    };
    result.map(|it| it.convert(&mut false).value)
}

fn from_host(number: f64) -> Quad {
    widen::<Double>(number.to_bits().into()).0
}

pub fn kind_of(module: &Module, ty: TypeId) -> Step<FloatKind> {
    match module.types[module.types.scalar(ty)] {
        Type::Float(kind) if kind != FloatKind::PpcFp128 => Ok(kind),
        _ => Err(Stop::CannotSay("a type that is no known float")),
    }
}

pub fn from_bits(kind: FloatKind, bits: u128) -> Value {
    match kind.bits() {
        width @ ..=64 => Scalar::new(Kind::Int(width), bits as u64).into(),
        width => {
            Value::of_lanes([(64, bits), (width - 64, bits >> 64)].map(|(n, it)| Scalar::new(Kind::Int(n), it as u64)))
        }
    }
}

pub fn nearest(kind: FloatKind, number: f64) -> Value {
    from_bits(kind, in_format!(kind, narrow(from_host(number))).value)
}

fn bits_of(value: &Value) -> u128 {
    value.leaves().iter().rev().fold(0, |bits, leaf| bits << 64 | u128::from(leaf.bits))
}

/// An operation on floats of one format.
#[derive(Clone, Copy)]
pub struct Floats {
    pub kind: FloatKind,
    pub flags: Flags,
}

impl Machine<'_> {
    /// Whether a target may round otherwise than the source, or a mode may change a result.
    fn float_licences(&self) -> (bool, bool) {
        let functions = || [self.source().module, self.module].into_iter().flat_map(Module::functions).map(|it| it.1);
        let is_mode = |it: &Attribute| it.name().starts_with("denormal") || it.name().ends_with("-fp-math");
        let mut insts = functions().flat_map(|function| function.instructions());
        (
            insts.any(|(_, inst)| inst.op.flags().intersects(REWRITING)),
            functions().any(|it| it.attributes.0.iter().any(is_mode)),
        )
    }

    /// The number, or else what the result must be filled with.
    fn number(&mut self, Floats { kind, flags }: Floats, value: &Value) -> Step<Result<Quad, Blank>> {
        let value = value.try_map(&mut |leaf| Ok(self.settle(leaf)))?;
        if !value.is_well_defined() {
            let is_poison = !flags.is_empty() || value.leaves().iter().any(|it| it.poison);
            return Ok(Err(if is_poison { Blank::Poison } else { Blank::Undef }));
        }
        let bits = bits_of(&value);
        cannot_say_if(
            kind == FloatKind::X86Fp80 && (bits >> 63 & 1 == 1) != (bits >> 64 & 0x7fff != 0),
            "an odd x86_fp80",
        )?;
        let (number, is_denormal) = in_format!(kind, widen(bits));
        if flags.contains(Flags::NNAN) && number.is_nan() || flags.contains(Flags::NINF) && number.is_infinite() {
            return Ok(Err(Blank::Poison));
        }
        let (may_rewrite, has_mode) = self.float_licences();
        let is_special = is_denormal || !number.is_finite_non_zero();
        cannot_say_if(is_special && (has_mode || may_rewrite), "a special float under a licence")?;
        self.doubtful_if(number.is_zero() && flags.contains(Flags::NSZ), "a zero under nsz")?;
        Ok(Ok(number))
    }

    fn numbers(&mut self, floats: Floats, values: &[Value]) -> Step<Result<Vec<Quad>, Blank>> {
        let numbers = values.iter().map(|it| self.number(floats, it)).collect::<Step<Vec<_>>>()?;
        Ok(if numbers.contains(&Err(Blank::Poison)) { Err(Blank::Poison) } else { numbers.into_iter().collect() })
    }

    fn rounded(&mut self, floats: Floats, exact: StatusAnd<Quad>) -> Step<Value> {
        let (kind, StatusAnd { status, value: bits }) = (floats.kind, in_format!(floats.kind, narrow(exact.value)));
        cannot_say_if(
            (status | exact.status) != Status::OK && self.float_licences().0,
            "rounding that may be rewritten",
        )?;
        let is_free = |number: Quad| number.is_zero() && !self.program.version.has(Feature::NszOnOperands);
        let flags = if is_free(in_format!(kind, widen(bits)).0) { floats.flags } else { floats.flags - Flags::NSZ };
        Ok(match self.number(Floats { flags, kind }, &from_bits(kind, bits))? {
            Ok(number) if number.is_nan() && self.is_source() => Blank::Undef.like(&from_bits(kind, 0)),
            Ok(number) if number.is_nan() => nearest(kind, f64::NAN),
            Ok(_) => from_bits(kind, bits),
            Err(blank) => blank.like(&from_bits(kind, 0)),
        })
    }

    fn float_operation(
        &mut self,
        floats: Floats,
        operands: &[Value],
        operation: impl FnOnce(&[Quad]) -> Step<StatusAnd<Quad>>,
    ) -> Step<Value> {
        match self.numbers(floats, operands)? {
            Ok(numbers) => self.rounded(floats, operation(&numbers)?),
            Err(blank) => Ok(blank.like(&operands[0])),
        }
    }

    /// Changes the sign bit alone. `sign` gets the old one.
    fn with_sign(&mut self, floats: Floats, operands: &[Value], sign: impl Fn(bool, bool) -> bool) -> Step<Value> {
        let settled =
            operands.iter().map(|it| it.try_map(&mut |leaf| Ok(self.settle(leaf)))).collect::<Step<Vec<_>>>()?;
        if let Err(blank) = self.numbers(floats, &settled)? {
            return Ok(blank.like(&operands[0]));
        }
        let (top, [first, last]) = (floats.kind.bits() - 1, [0, settled.len() - 1].map(|at| bits_of(&settled[at])));
        Ok(from_bits(floats.kind, first & !(1 << top) | u128::from(sign(first >> top == 1, last >> top == 1)) << top))
    }

    /// An instruction on one lane. `types` are those of the first operand and of the result.
    pub(super) fn float_instruction(&mut self, op: &Op, types: [TypeId; 2], operands: &[Value]) -> Step<Value> {
        let [from, to] =
            types.map(|ty| kind_of(self.module, ty).map(|kind| Floats { kind, flags: op.flags() & Flags::FAST }));
        let integer = Kind::of(self.module, self.module.types.scalar(types[1]));
        match *op {
            Op::Binary(op, _) => {
                let kind = to?.kind;
                self.float_operation(to?, operands, |numbers| Ok(in_format!(kind, arithmetic(Some(op), numbers))))
            }
            Op::FNeg(_) => self.with_sign(to?, operands, |own, _| !own),
            Op::FCmp(predicate, _) => Ok(match self.numbers(from?, operands)? {
                Ok(numbers) => {
                    Scalar::new(Kind::BIT, holds(predicate, numbers[0].partial_cmp(&numbers[1])).into()).into()
                }
                Err(blank) => blank.like(&Scalar::undef(Kind::BIT).into()),
            }),
            Op::Cast(CastOp::FpExt | CastOp::FpTrunc, _) => match self.number(from?, &operands[0])? {
                Ok(number) => self.rounded(to?, Status::OK.and(number)),
                Err(blank) => Ok(blank.like(&from_bits(to?.kind, 0))),
            },
            Op::Cast(op @ (CastOp::FpToSi | CastOp::FpToUi), _) => {
                let (kind, number) = (integer?, self.number(from?, &operands[0])?.ok());
                let whole = number.map(|it| it.to_i128(127)).filter(|it| !it.status.contains(Status::INVALID_OP));
                let fits =
                    |&it: &i128| if op == CastOp::FpToSi { kind.holds_signed(it) } else { it >> kind.width() == 0 };
                Ok(whole
                    .map(|it| it.value)
                    .filter(fits)
                    .map_or(Scalar::poison(kind), |it| Scalar::new(kind, it as u64))
                    .into())
            }
            Op::Cast(op, flags) => {
                let whole = self.settle(operands[0].scalar()?);
                if !whole.is_well_defined() || flags.contains(Flags::NNEG) && whole.signed() < 0 {
                    return Ok(Blank::Poison.like(&from_bits(to?.kind, 0)));
                }
                self.doubtful_if(whole.bits == 0 && flags.contains(Flags::NSZ), "a zero under nsz")?;
                self.rounded(
                    to?,
                    Quad::from_i128(if op == CastOp::SiToFp { whole.signed() } else { whole.bits.into() }),
                )
            }
            _ => Err(Stop::CannotSay("an instruction on floats")),
        }
    }

    /// The flags of a `select`, a `phi` or a call, on one lane of its result.
    pub(super) fn hold_to_flags(&mut self, floats: Floats, value: &Value) -> Step<Value> {
        self.with_sign(floats, std::slice::from_ref(value), |own, _| own)
    }

    /// An intrinsic or a function of libm, by the name that both have.
    pub(crate) fn float_function(&mut self, name: &str, floats: Floats, operands: &[Value]) -> Step<Value> {
        let kind = floats.kind;
        let round = |mode: Round| move |numbers: &[Quad]| Ok(Status::OK.and(numbers[0].round_to_integral(mode).value));
        let extreme = |wanted: Ordering, ignores_nan: bool| {
            move |numbers: &[Quad]| {
                let (a, b) = (numbers[0], numbers[1]);
                cannot_say_if(a.is_zero() && b.is_zero() || ignores_nan && (a.is_nan() || b.is_nan()), "a tie")?;
                Ok(Status::OK.and(if a.is_nan() || a.partial_cmp(&b) == Some(wanted) { a } else { b }))
            }
        };
        match (name, operands) {
            ("fabs", [_]) => self.with_sign(floats, operands, |_, _| false),
            ("copysign", [_, _]) => self.with_sign(floats, operands, |_, other| other),
            ("floor", [_]) => self.float_operation(floats, operands, round(Round::TowardNegative)),
            ("ceil", [_]) => self.float_operation(floats, operands, round(Round::TowardPositive)),
            ("trunc", [_]) => self.float_operation(floats, operands, round(Round::TowardZero)),
            ("round", [_]) => self.float_operation(floats, operands, round(Round::NearestTiesToAway)),
            ("rint" | "roundeven", [_]) => self.float_operation(floats, operands, round(Round::NearestTiesToEven)),
            ("canonicalize", [_]) => self.float_operation(floats, operands, |numbers| Ok(Status::OK.and(numbers[0]))),
            ("minimum", [_, _]) => self.float_operation(floats, operands, extreme(Ordering::Less, false)),
            ("maximum", [_, _]) => self.float_operation(floats, operands, extreme(Ordering::Greater, false)),
            ("minnum" | "minimumnum" | "fmin", [_, _]) => {
                self.float_operation(floats, operands, extreme(Ordering::Less, true))
            }
            ("maxnum" | "maximumnum" | "fmax", [_, _]) => {
                self.float_operation(floats, operands, extreme(Ordering::Greater, true))
            }
            ("fma", [_, _, _]) => {
                self.float_operation(floats, operands, |all| Ok(in_format!(kind, arithmetic(None, all))))
            }
            ("fmod", [_, _]) => self
                .float_operation(floats, operands, |both| Ok(in_format!(kind, arithmetic(Some(BinaryOp::FRem), both)))),
            ("ldexp", [number, power]) => {
                let power = self.known(power.scalar()?)?.signed().clamp(-20_000, 20_000) as i32;
                self.float_operation(floats, std::slice::from_ref(number), |numbers| {
                    cannot_say_if(kind > FloatKind::Double && power.abs() > 100, "a scaling that rounds twice")?;
                    Ok(Status::OK.and(numbers[0].scalbn(power)))
                })
            }
            _ => self.approximately(name, floats, operands),
        }
    }

    /// By the host's library. The source's last bits are open.
    fn approximately(&mut self, name: &str, floats: Floats, operands: &[Value]) -> Step<Value> {
        const SLACK: u64 = 8;
        cannot_say_if(!matches!(floats.kind, FloatKind::Float | FloatKind::Double), "a function in this format")?;
        let result = self.float_operation(floats, operands, |numbers| {
            let numbers: Vec<f64> =
                numbers.iter().map(|&it| f64::from_bits(narrow::<Double>(it).value as u64)).collect();
            let result = match (name, &numbers[..]) {
                ("sqrt", [x]) => x.sqrt(),
                ("sin", [x]) => x.sin(),
                ("cos", [x]) => x.cos(),
                ("tan", [x]) => x.tan(),
                ("exp", [x]) => x.exp(),
                ("exp2", [x]) => x.exp2(),
                ("log", [x]) => x.ln(),
                ("log2", [x]) => x.log2(),
                ("log10", [x]) => x.log10(),
                ("pow", [x, y]) => x.powf(*y),
                ("atan2", [y, x]) => y.atan2(*x),
                _ => return Err(Stop::CannotSay("a function of floats")),
            };
            Ok(Status::INEXACT.and(from_host(result)))
        })?;
        let result = result.scalar()?;
        Ok(match result.bits % (8 * SLACK) {
            _ if name == "sqrt" || !self.is_source() => result,
            low if (SLACK..7 * SLACK).contains(&low) => result.blurred(8 * SLACK - 1),
            _ => result.blurred(u64::MAX),
        }
        .into())
    }

    /// Whether a function of libm that gives this may have reported an error.
    pub(crate) fn may_be_an_error(kind: FloatKind, result: &Value) -> bool {
        let (number, is_denormal) = in_format!(kind, widen(bits_of(result)));
        result.leaves().iter().any(|it| it.poison) || is_denormal || !number.is_finite_non_zero()
    }
}

/// What an operation gives that has no number to work on.
#[derive(Clone, Copy, PartialEq)]
enum Blank {
    Undef,
    Poison,
}

impl Blank {
    fn like(self, value: &Value) -> Value {
        value.map(|leaf| Scalar::undef(leaf.kind).poisoned_if(self == Self::Poison))
    }
}

fn holds(predicate: FloatPredicate, order: Option<Ordering>) -> bool {
    use FloatPredicate::*;
    match order {
        None => matches!(predicate, Uno | Ueq | Ugt | Uge | Ult | Ule | Une | True),
        Some(Ordering::Less) => matches!(predicate, Olt | Ole | One | Ord | Ult | Ule | Une | True),
        Some(Ordering::Equal) => matches!(predicate, Oeq | Oge | Ole | Ord | Ueq | Uge | Ule | True),
        Some(Ordering::Greater) => matches!(predicate, Ogt | Oge | One | Ord | Ugt | Uge | Une | True),
    }
}
