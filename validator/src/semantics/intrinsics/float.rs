//! The floating-point intrinsics, their reductions and their constrained forms.

use crate::Approximation;
use crate::semantics::operations::float::FloatLane;
use crate::semantics::{Exec, Machine};
use crate::term::{Choice, FALSE, FloatOp, Format, Input, Rounding, Site, TRUE, Term};
use crate::value::{Scalar, Value};
use crate::world::Revision;
use gepard_ir::{ApInt, BinaryOp, Flags, TypeId};

const MODES: [(&str, Rounding); 5] = [
    ("round.tonearest", Rounding::NearestEven),
    ("round.tonearestaway", Rounding::NearestAway),
    ("round.upward", Rounding::Up),
    ("round.downward", Rounding::Down),
    ("round.towardzero", Rounding::TowardZero),
];

/// How many arguments a function takes of which it is only known that equal arguments give equal results.
fn opaque_arity(name: &str) -> Option<usize> {
    match name {
        "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh" => Some(1),
        "exp" | "exp2" | "exp10" | "log" | "log2" | "log10" => Some(1),
        "pow" | "atan2" | "powi" | "ldexp" => Some(2),
        _ => None,
    }
}

fn rounding(name: &str) -> Option<Rounding> {
    Some(match name {
        "floor" => Rounding::Down,
        "ceil" => Rounding::Up,
        "trunc" => Rounding::TowardZero,
        "round" => Rounding::NearestAway,
        "rint" | "nearbyint" | "roundeven" => Rounding::NearestEven,
        _ => return None,
    })
}

impl Machine<'_> {
    /// `None` if there is no such intrinsic on these operands, the first of which is a float of `format`.
    pub(in crate::semantics) fn float_intrinsic(
        &mut self,
        name: &str,
        flags: Flags,
        format: Format,
        args: &[Value],
        ty: TypeId,
    ) -> Exec<Option<Value>> {
        let g = self.g;
        let alike = args.iter().all(|arg| arg.len() == args[0].len() && g.width(arg[0].bits) == format.bits());
        Ok(Some(match (name, args) {
            ("is.fpclass", [value, mask]) => {
                let Some(mask) = g.value_u64(mask[0].bits) else { return Ok(None) };
                self.lanewise([value], |_, [input]| {
                    Scalar::number(g.is_class(format, input.bits, mask as u16), input.poison)
                })
            }
            ("fptosi.sat" | "fptoui.sat", [value]) => {
                let (signed, width) = (name == "fptosi.sat", self.convertible_width(ty)?);
                let (least, greatest) = match signed {
                    true => (ApInt::signed_min(width), ApInt::signed_max(width)),
                    false => (ApInt::zero(width), ApInt::ones(width)),
                };
                self.lanewise([value], |m, [input]| {
                    let (bits, [below, above, nan]) = m.to_integer(format, signed, width, input.bits);
                    let clamped =
                        g.ite(below, g.constant(least.clone()), g.ite(above, g.constant(greatest.clone()), bits));
                    Scalar::number(g.ite(nan, g.zero(width), clamped), input.poison)
                })
            }
            _ if name.starts_with("vector.reduce.") => return Ok(self.reduce_floats(&name[14..], flags, format, args)),
            _ if opaque_arity(name) == Some(args.len()) => {
                self.doubt(TRUE, Approximation::Transcendental);
                self.lanewise([&args[0], &args[args.len() - 1]], |m, [first, last]| {
                    let key = Site(g.width(last.bits).into()).named(name).then(format.fraction().into());
                    let bits = m.world.input(Input::Opaque(key), format.bits(), &[first.bits, last.bits]);
                    let inputs = if matches!(name, "pow" | "atan2") { &[first, last][..] } else { &[first] };
                    m.computed(FloatLane { format, flags, inputs }, bits).or_poison(g, last.poison)
                })
            }
            _ if !alike => return Ok(None),
            _ => {
                let lane = |lane: usize| {
                    self.lane = lane as u64;
                    let inputs: Vec<Scalar> = args.iter().map(|arg| arg[lane]).collect();
                    self.float_lane(name, FloatLane { format, flags, inputs: &inputs })
                };
                return Ok((0..args[0].len()).map(lane).collect());
            }
        }))
    }

    fn float_lane(&mut self, name: &str, lane: FloatLane) -> Option<Scalar> {
        let (g, format) = (self.g, lane.format);
        let bits: Vec<Term> = lane.inputs.iter().map(|input| input.bits).collect();
        let apply = |op: FloatOp, args: &[Term]| g.float(op, format, format.bits(), args);
        let result = match (name, &bits[..]) {
            ("fabs", &[a]) => {
                let flags = if self.has(Revision::NszOnOperands) { lane.flags - Flags::NSZ } else { lane.flags };
                return Some(self.moved(FloatLane { flags, ..lane }, g.with_sign(format, a, |_| FALSE)));
            }
            ("arithmetic.fence", &[a]) => return Some(self.moved(lane, a)),
            ("copysign", &[a, b]) => {
                let sign = g.sign(self.loose_zero(format, lane.flags, b, 1));
                return Some(self.moved_with(lane, g.with_sign(format, a, |_| sign), g.is_float_zero(format, b)));
            }
            ("canonicalize", &[a]) => {
                let result = self.computed(lane, a);
                let quiet = g.ite(g.is_nan(format, a), g.or(result.bits, g.constant(format.quiet_bit())), result.bits);
                return Some(Scalar { bits: quiet, ..result });
            }
            ("sqrt", [_]) => apply(FloatOp::Sqrt, &bits),
            ("fma", [_, _, _]) => apply(FloatOp::Fma, &bits),
            ("fmuladd", &[a, b, c]) => {
                let product = apply(FloatOp::Mul(Rounding::NearestEven), &[a, b]);
                let apart = apply(FloatOp::Add(Rounding::NearestEven), &[product, c]);
                g.ite(self.choose(Choice::Other, 2, FALSE), apart, apply(FloatOp::Fma, &bits))
            }
            ("minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum" | "maximumnum", &[a, b]) => {
                let unlike_zeros = Self::flagged(lane.flags, Flags::NSZ, || {
                    g.all([g.is_float_zero(format, a), g.is_float_zero(format, b), g.ne(g.sign(a), g.sign(b))])
                });
                let extreme = self.extreme(name, format, a, b);
                return Some(self.computed_with(lane, extreme, unlike_zeros));
            }
            (_, [_]) => apply(FloatOp::Round(rounding(name)?), &bits),
            _ => return None,
        };
        Some(self.computed(lane, result))
    }

    fn extreme(&mut self, name: &str, format: Format, a: Term, b: Term) -> Term {
        let (g, a, b) = (self.g, a.min(b), a.max(b));
        let (nan_a, nan_b, nan) = (g.is_nan(format, a), g.is_nan(format, b), g.constant(format.nan()));
        let mut first =
            if name.starts_with("min") { g.float_precedes(format, a, b) } else { g.float_precedes(format, b, a) };
        if name.ends_with("mum") {
            return g.ite(g.or(nan_a, nan_b), nan, g.ite(first, a, b));
        }
        let mut signals = FALSE;
        if !name.ends_with("mumnum") {
            // Any operation may treat a signaling NaN as a quiet one, and only newer versions order the zeros.
            let signaling = g.or(g.is_signaling(format, a), g.is_signaling(format, b));
            if signaling != FALSE {
                signals = g.and(signaling, self.choose(Choice::Other, 3, FALSE));
            }
            let zeros = g.and(g.is_float_zero(format, a), g.is_float_zero(format, b));
            if zeros != FALSE && !self.since(21) {
                first = g.xor(first, g.and(zeros, self.choose(Choice::Other, 4, FALSE)));
            }
        }
        g.ite(g.or(signals, g.and(nan_a, nan_b)), nan, g.ite(g.or(nan_b, g.and(g.not(nan_a), first)), a, b))
    }

    fn reduce_floats(&mut self, name: &str, flags: Flags, format: Format, args: &[Value]) -> Option<Value> {
        let lanes: Vec<Scalar> = args.iter().flatten().copied().collect();
        if lanes.iter().any(|lane| self.g.width(lane.bits) != format.bits()) {
            return None;
        }
        let step = match name {
            "fadd" | "fmul" => name,
            "fmin" => "minnum",
            "fmax" => "maxnum",
            "fminimum" => "minimum",
            "fmaximum" => "maximum",
            _ => return None,
        };
        if step.ends_with("num") {
            // The lanes may be taken in any order, which shows in how signaling NaNs are treated.
            self.doubt(
                self.g.any(lanes.iter().map(|lane| self.g.is_signaling(format, lane.bits))),
                Approximation::SignalingReduction,
            );
        }
        let first = self.moved(FloatLane { format, flags: flags - Flags::NSZ, inputs: &lanes[..1] }, lanes[0].bits);
        let reduced = (1..lanes.len()).try_fold(first, |all, index| {
            self.lane = index as u64;
            let lane = FloatLane { format, flags, inputs: &[all, lanes[index]] };
            let Some(op) = BinaryOp::from_keyword(step) else { return self.float_lane(step, lane) };
            let bits = self.arithmetic(op, Rounding::NearestEven, format, flags, all.bits, lanes[index].bits);
            Some(self.computed(lane, bits))
        });
        Some([reduced?].into())
    }

    /// `llvm.experimental.constrained.fadd` and its kin, given the two metadata strings.
    pub(in crate::semantics) fn constrained(
        &mut self,
        op: BinaryOp,
        flags: Flags,
        format: Format,
        args: &[Value],
        words: [&[u8]; 2],
    ) -> Value {
        let g = self.g;
        if words[1] != b"fpexcept.ignore" {
            self.out.gaps.push(Approximation::FloatExceptions);
        }
        // A stated mode is a promise about the environment's; the result is poison where that is broken.
        let actual = self.world.input(Input::RoundingMode, 3, &[]);
        let is_mode = |index: usize| match index {
            0 => g.not(g.any((1..5).map(|other| g.eq_int(actual, other)))),
            _ => g.eq_int(actual, index as u64),
        };
        let stated = MODES.iter().position(|mode| mode.0.as_bytes() == words[0]);
        self.lanewise([&args[0], &args[1]], |m, inputs| {
            let mut result = |mode: Rounding| m.arithmetic(op, mode, format, flags, inputs[0].bits, inputs[1].bits);
            let bits = match stated {
                Some(index) => result(MODES[index].1),
                None => {
                    (1..5).fold(result(MODES[0].1), |rest, index| g.ite(is_mode(index), result(MODES[index].1), rest))
                }
            };
            m.computed(FloatLane { format, flags, inputs: &inputs }, bits)
                .or_poison(g, stated.map_or(FALSE, |index| g.not(is_mode(index))))
        })
    }
}
