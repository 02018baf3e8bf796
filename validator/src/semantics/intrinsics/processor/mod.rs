//! Intrinsics of processors that have a generic equal. Each takes its name without `llvm.` and without types.

mod arm;
mod x86;

use crate::Approximation;
use crate::semantics::calls::Invocation;
use crate::semantics::context::{Context, Exec};
use crate::term::{Graph, Kind, Signedness, Term};
use crate::value::{Scalar, Value};

/// `None` if it has no model.
pub fn apply(cx: &mut Context, name: &str, call: &Invocation) -> Exec<Option<Value>> {
    let (g, result) = (cx.g, cx.shape(call.ty())?);
    let are_numbers = call.args.iter().all(|arg| arg.first().is_some_and(|it| !it.is_pointer()));
    let Some(width) = result.leaves.first().filter(|_| are_numbers).map(|leaf| leaf.bits(0)) else { return Ok(None) };
    let value = match name.splitn(3, '.').collect::<Vec<_>>()[..] {
        ["x86", "sse" | "sse2" | "ssse3" | "sse41" | "avx" | "avx2" | "avx512" | "bmi", name] => {
            x86::apply(g, name, &call.args)
        }
        ["aarch64", "neon", name] => arm::neon(g, name, &call.args, width),
        ["aarch64", "sve", name] => arm::sve(cx, name, call, [result.leaves.len(), width as usize])?,
        _ => None,
    };
    if value.is_some() {
        let is_loose = |arg: &Value| g.any(arg.iter().map(|it| it.poison).chain([cx.world.may_hold_undef(arg)]));
        cx.doubt(g.any(call.args.iter().map(is_loose)), Approximation::TargetLanes);
    }
    Ok(value)
}

/// A lane that is poison if one of those is that it comes from.
fn made_of(g: &Graph, inputs: &[Scalar], bits: Term) -> Scalar {
    Scalar::number(bits, g.any(inputs.iter().map(|it| it.poison)))
}

/// The operands, if there are `N` and they are of one type.
fn alike<'v, const N: usize>(g: &Graph, args: &'v [Value]) -> Option<&'v [Value; N]> {
    let is_like_first = |arg: &Value| arg.len() == args[0].len() && g.width(arg[0].bits) == g.width(args[0][0].bits);
    args.try_into().ok().filter(|_| args.iter().all(is_like_first))
}

fn each_pair(g: &Graph, args: &[Value], op: impl Fn([Term; 2]) -> Term) -> Option<Value> {
    let [left, right] = alike(g, args)?;
    Some(left.iter().zip(right).map(|(&a, &b)| made_of(g, &[a, b], op([a.bits, b.bits]))).collect())
}

/// Both at twice their width.
fn widened(g: &Graph, signedness: Signedness, both: [Term; 2]) -> [Term; 2] {
    both.map(|it| g.extend(signedness, it, 2 * g.width(it)))
}

/// Half the sum, with this carry.
fn average(g: &Graph, signedness: Signedness, both: [Term; 2], carry: u64) -> Term {
    let ([a, b], width) = (widened(g, signedness, both), g.width(both[0]));
    g.extract(g.add(g.add(a, b), g.int(2 * width, carry)), 1, width)
}

fn distance(g: &Graph, signedness: Signedness, [a, b]: [Term; 2]) -> Term {
    g.ite(crate::semantics::less(g, signedness, a, b), g.sub(b, a), g.sub(a, b))
}

/// An amount of the value's width or more shifts everything out.
fn shift(g: &Graph, kind: Kind, value: Term, amount: Term) -> Term {
    let width = g.width(value);
    let is_far = g.ule(g.int(64, width.into()), g.zext(amount, 64));
    let gone = if kind == Kind::AShr { g.sext(g.sign(value), width) } else { g.zero(width) };
    g.ite(is_far, gone, g.shift(kind, value, g.zext(amount, width)))
}
