//! The integer intrinsics and their reductions.

use crate::semantics::Machine;
use crate::term::{FALSE, Graph, Kind, Signedness, Term};
use crate::value::{Scalar, Value};
use gepard_ir::{ApInt, BinaryOp, Flags};

fn extreme(g: &Graph, name: &str, a: Term, b: Term) -> Term {
    let (a, b) = (a.min(b), a.max(b));
    let less = if name.starts_with('s') { g.slt(a, b) } else { g.ult(a, b) };
    if name.ends_with("min") { g.ite(less, a, b) } else { g.ite(less, b, a) }
}

/// The wrapped result of `sadd`, `umul` and their kin, and whether it overflowed.
fn with_overflow(g: &Graph, name: &str, a: Term, b: Term) -> (Term, Term) {
    let signed = name.starts_with('s');
    match &name[1..4] {
        "add" => (g.add(a, b), g.add_overflows(Signedness::signed_if(signed), a, b)),
        "sub" => (g.sub(a, b), g.sub_overflows(Signedness::signed_if(signed), a, b)),
        _ => (g.mul(a, b), g.mul_overflows(Signedness::signed_if(signed), a, b)),
    }
}

/// The value to which an overflow saturates. A signed one always goes the way of the left operand's sign.
fn saturated(g: &Graph, name: &str, left: Term) -> Term {
    let width = g.width(left);
    match name {
        "usub.sat" => g.zero(width),
        "uadd.sat" | "ushl.sat" => g.ones(width),
        _ => g.ite(g.sign(left), g.constant(ApInt::signed_min(width)), g.constant(ApInt::signed_max(width))),
    }
}

fn count_ones(g: &Graph, value: Term) -> Term {
    let width = g.width(value);
    if width == 1 {
        return value;
    }
    let halves = [g.extract(value, 0, width / 2), g.extract(value, width / 2, width - width / 2)];
    let [low, high] = halves.map(|half| g.zext(count_ones(g, half), width.ilog2() + 1));
    g.add(low, high)
}

/// The number of zeros before the first one, from the top or from the bottom.
pub(in crate::semantics) fn count_zeros(g: &Graph, value: Term, leading: bool) -> Term {
    let width = g.width(value);
    let count = |zeros: u32| g.int(width.ilog2() + 1, zeros.into());
    (0..width).rev().fold(count(width), |more, zeros| {
        g.ite(g.extract(value, if leading { width - 1 - zeros } else { zeros }, 1), count(zeros), more)
    })
}

fn reverse(g: &Graph, value: Term, unit: u32) -> Term {
    g.concat(&(0..g.width(value) / unit).map(|index| g.extract(value, index * unit, unit)).collect::<Vec<_>>())
}

fn funnel_shift(g: &Graph, left: bool, high: Term, low: Term, amount: Term) -> Term {
    let width = g.width(high);
    let amount = if width == 1 { FALSE } else { g.divide(Kind::URem, amount, g.int(width, width.into())) };
    let both = g.concat(&[high, low]);
    if let Some(amount) = g.value_u64(amount) {
        return g.extract(both, if left { width - amount as u32 } else { amount as u32 }, width);
    }
    let shifted = g.shift(if left { Kind::Shl } else { Kind::LShr }, both, g.zext(amount, 2 * width));
    g.extract(shifted, if left { width } else { 0 }, width)
}

impl Machine<'_> {
    /// `None` if there is no such intrinsic on these operands, which are all integers. `width` is the result's.
    pub(in crate::semantics) fn integer_intrinsic(&mut self, name: &str, args: &[Value], width: u32) -> Option<Value> {
        let g = self.g;
        let alike = |a: &Value, b: &Value| a.len() == b.len() && g.width(a[0].bits) == g.width(b[0].bits);
        let unary = |m: &mut Self, a: &Value, op: &dyn Fn(Term) -> (Term, Term)| {
            m.lanewise([a], |_, [a]| {
                let (bits, broken) = op(a.bits);
                Scalar::number(g.zext(bits, width), g.or(a.poison, broken))
            })
        };
        let binary = |m: &mut Self, a: &Value, b: &Value, op: &dyn Fn(&Self, Term, Term) -> (Term, Term)| {
            m.lanewise([a, b], |m, [a, b]| {
                let (bits, broken) = op(m, a.bits, b.bits);
                Scalar::number(bits, g.any([a.poison, b.poison, broken]))
            })
        };
        Some(match (name, args) {
            ("ctpop", [a]) => unary(self, a, &|a| (count_ones(g, a), FALSE)),
            ("bitreverse", [a]) => unary(self, a, &|a| (reverse(g, a, 1), FALSE)),
            ("bswap", [a]) if width.is_multiple_of(16) => unary(self, a, &|a| (reverse(g, a, 8), FALSE)),
            ("ctlz" | "cttz", [a, strict]) if g.width(strict[0].bits) == 1 => {
                unary(self, a, &|a| (count_zeros(g, a, name == "ctlz"), g.and(strict[0].bits, g.is_zero(a))))
            }
            ("abs", [a, strict]) if g.width(strict[0].bits) == 1 => unary(self, a, &|a| {
                let least = g.eq(a, g.constant(ApInt::signed_min(g.width(a))));
                (g.ite(g.sign(a), g.neg(a), a), g.and(strict[0].bits, least))
            }),
            (_, [a, b, ..]) if !alike(a, b) => return None,
            ("smin" | "smax" | "umin" | "umax", [a, b]) => {
                binary(self, a, b, &|_, a, b| (extreme(g, name, a, b), FALSE))
            }
            ("scmp" | "ucmp", [a, b]) => binary(self, a, b, &|_, a, b| {
                let less = if name == "scmp" { g.slt(a, b) } else { g.ult(a, b) };
                (g.ite(less, g.ones(width), g.zext(g.ne(a, b), width)), FALSE)
            }),
            ("sadd.sat" | "uadd.sat" | "ssub.sat" | "usub.sat", [a, b]) => binary(self, a, b, &|_, a, b| {
                let (wrapped, overflows) = with_overflow(g, name, a, b);
                (g.ite(overflows, saturated(g, name, a), wrapped), FALSE)
            }),
            ("sshl.sat" | "ushl.sat", [a, b]) => binary(self, a, b, &|m, a, b| {
                let overflows = m.shl_overflows(name == "sshl.sat", a, b);
                (g.ite(overflows, saturated(g, name, a), g.shift(Kind::Shl, a, b)), m.shifts_too_far(b))
            }),
            (_, [a, b])
                if matches!(
                    name.strip_suffix(".with.overflow"),
                    Some("sadd" | "uadd" | "ssub" | "usub" | "smul" | "umul")
                ) =>
            {
                let mut both = binary(self, a, b, &|_, a, b| (with_overflow(g, name, a, b).0, FALSE));
                both.extend(binary(self, a, b, &|_, a, b| (with_overflow(g, name, a, b).1, FALSE)));
                both
            }
            ("fshl" | "fshr", [a, b, amount]) if alike(a, amount) => {
                self.lanewise([a, b, amount], |_, [a, b, amount]| {
                    let bits = funnel_shift(g, name == "fshl", a.bits, b.bits, amount.bits);
                    Scalar::number(bits, g.any([a.poison, b.poison, amount.poison]))
                })
            }
            (_, [vector]) => [self.reduce_integers(name.strip_prefix("vector.reduce.")?, vector)?].into(),
            _ => return None,
        })
    }

    fn reduce_integers(&mut self, name: &str, vector: &Value) -> Option<Scalar> {
        let g = self.g;
        let op = BinaryOp::from_keyword(name).filter(|_| matches!(name, "add" | "mul" | "and" | "or" | "xor"));
        (op.is_some() || matches!(name, "smin" | "smax" | "umin" | "umax")).then(|| {
            vector[1..].iter().fold(vector[0], |all, &lane| match op {
                Some(op) => self.binary(op, Flags::empty(), all, lane),
                None => Scalar::number(extreme(g, name, all.bits, lane.bits), g.or(all.poison, lane.poison)),
            })
        })
    }
}
