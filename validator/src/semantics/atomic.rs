//! Atomic operations. Alone in the program they are plain accesses, and only such a run can refute. Whether other
//! threads exist is an input; if they do, each ordered access to shared memory is also a pair of events, at which those
//! threads write and read what the ordering lets them. A proof covers both cases.

use crate::Approximation;
use crate::semantics::access::Range;
use crate::semantics::attributes::contract::Contract;
use crate::semantics::calls::unknown::UnknownCall;
use crate::semantics::control::Frame;
use crate::semantics::operations::Operation;
use crate::semantics::{Exec, Machine};
use crate::term::{Choice, FALSE, Input, Term};
use crate::value::{Leaf, Scalar, Shape, Value};
use gepard_ir::{Atomic, AtomicOrdering, BinaryOp, Flags, InstId, IntPredicate, ModRef, Op, TypeId};

/// One atomic access.
#[derive(Clone, Copy)]
pub struct Atomically<'a> {
    pub frame: &'a Frame<'a>,
    pub id: InstId,
    pub atomic: &'a Atomic,
    pub pointer: Scalar,
    pub range: Range,
    pub shape: &'a Shape,
}

/// What other threads may do to the rest of memory at an access with this ordering.
fn effect_on_rest(ordering: AtomicOrdering) -> ModRef {
    match ordering {
        AtomicOrdering::Unordered | AtomicOrdering::Monotonic => ModRef::empty(),
        AtomicOrdering::Acquire => ModRef::WRITE,
        AtomicOrdering::Release | AtomicOrdering::AcqRel | AtomicOrdering::SeqCst => ModRef::all(),
    }
}

impl Machine<'_> {
    pub(in crate::semantics) fn fence(&mut self, fence: &Atomic) -> Exec<Value> {
        self.synchronize(crate::term::TRUE, "fence", &format!("{fence:?}"), effect_on_rest(fence.ordering), &[])?;
        Ok(Value::new())
    }

    pub(in crate::semantics) fn atomic(&mut self, access: Atomically, operation: &Operation) -> Exec<Value> {
        let Atomically { frame, id, atomic, pointer, range, shape } = access;
        let (g, operands, leaf) = (self.g, operation.operands, shape.leaves[0]);
        let failure = if let Op::CmpXchg { failure, .. } = operation.op { *failure } else { atomic.ordering };
        let (key, rest) =
            (format!("{:?}", (atomic, failure, shape.size)), effect_on_rest(atomic.ordering) | effect_on_rest(failure));
        let shared = if atomic.ordering == AtomicOrdering::Unordered { FALSE } else { self.is_shared(pointer) };
        if atomic.ordering == AtomicOrdering::Unordered && self.is_shared(pointer) != FALSE {
            self.unmodelled(self.places(&[[pointer].into()]).then(shape.size), Approximation::UnorderedAccess);
        }
        let place = (pointer, Leaf::Pointer);
        let mut old = Value::new();
        if !matches!(operation.op, Op::Store(_)) {
            self.synchronize(shared, "atomic read", &key, rest & ModRef::WRITE, &[place])?;
            old = self.load(frame, id, pointer, Range { access: ModRef::READ, ..range }, shape);
        }
        let (mut result, mut succeeds) = (old.clone(), crate::term::TRUE);
        let new = match operation.op {
            Op::Store(_) => operands[0].clone(),
            Op::AtomicRmw { operation: name, .. } => {
                self.modified(name.keyword(), operation.types[1], &old, &operands[1])?
            }
            Op::CmpXchg { weak, .. } => {
                let equal = self.compare(IntPredicate::Eq, Flags::empty(), old[0], operands[1][0]);
                let (equal, undefined) = self.definedness(&[equal]);
                let spurious = if *weak { self.choose(Choice::Other, 0, FALSE) } else { FALSE };
                self.doubt(undefined, Approximation::PoisonCmpxchg);
                succeeds = g.and(equal[0].bits, g.not(spurious));
                result.push(Scalar::number(succeeds, undefined));
                [Scalar::select(g, succeeds, operands[2][0], old[0]).or_poison(g, undefined)].into()
            }
            _ => return Ok(result),
        };
        let (at, _) = self.access(pointer, range);
        self.store(at, range.align, shape, &new);
        let published: Vec<(Scalar, Leaf)> = [place, (Scalar::number(succeeds, FALSE), Leaf::Int(1))]
            .into_iter()
            .chain(new.iter().map(|&it| (it, leaf)))
            .collect();
        self.synchronize(
            shared,
            "atomic write",
            &key,
            if rest.contains(ModRef::READ) { rest } else { ModRef::empty() },
            &published,
        )?;
        Ok(result)
    }

    /// What `atomicrmw` stores.
    fn modified(&mut self, name: &str, ty: TypeId, old: &Value, operand: &Value) -> Exec<Value> {
        let (g, both) = (self.g, [old.clone(), operand.clone()]);
        let width = g.width(old[0].bits);
        let on_bits = |m: &mut Self, op: &dyn Fn(Term, Term) -> Term| {
            Some(m.lanewise([old, operand], |_, [a, b]| Scalar::number(op(a.bits, b.bits), g.or(a.poison, b.poison))))
        };
        let (zero, one) = (g.zero(width), g.int(width, 1));
        let value = match (name, BinaryOp::from_keyword(name)) {
            ("xchg", _) => Some(operand.clone()),
            (_, Some(op)) => Some(self.operate(&Operation {
                op: &Op::Binary(op, Flags::empty()),
                ty,
                types: &[ty, ty],
                operands: &both,
            })?),
            ("nand", _) => on_bits(self, &|a, b| g.not(g.and(a, b))),
            ("uinc_wrap", _) => on_bits(self, &|a, b| g.ite(g.ule(b, a), zero, g.add(a, one))),
            ("udec_wrap", _) => on_bits(self, &|a, b| g.ite(g.or(g.is_zero(a), g.ult(b, a)), b, g.sub(a, one))),
            ("usub_cond", _) => on_bits(self, &|a, b| g.ite(g.ule(b, a), g.sub(a, b), a)),
            ("usub_sat", _) => self.integer_intrinsic("usub.sat", &both, width),
            ("max" | "min", _) => self.integer_intrinsic(&format!("s{name}"), &both, width),
            ("umax" | "umin", _) => self.integer_intrinsic(name, &both, width),
            ("fmax" | "fmin" | "fmaximum" | "fminimum", _) => {
                let (format, suffix) = (self.format(ty)?, if name.len() == 4 { "num" } else { "" });
                self.float_intrinsic(&format!("{}{suffix}", &name[1..]), Flags::empty(), format, &both, ty)?
            }
            _ => None,
        };
        value.map_or_else(|| self.unsupported(format!("atomicrmw {name}")), Ok)
    }

    /// Whether another thread may be able to change what the pointer points to.
    fn is_shared(&mut self, pointer: Scalar) -> Term {
        let (g, block) = (self.g, self.world.settle(&[pointer])[0].block);
        self.out.memory.spread_escapes(self.guard, &self.facts, &[]);
        let memory = &self.out.memory;
        let reachable =
            memory.by_block(block, |leaf| memory.local(leaf).map_or(crate::term::TRUE, |local| local.escaped));
        g.and(reachable, g.not(memory.is_constant_global(block)))
    }

    /// Where `shared` holds, an event for the other threads. They may write the first of `args`, and do `rest` to all else.
    fn synchronize(&mut self, shared: Term, name: &str, key: &str, rest: ModRef, args: &[(Scalar, Leaf)]) -> Exec<()> {
        let (g, entered, site) = (self.g, self.guard, self.site);
        if self.here(shared) == FALSE {
            return Ok(());
        }
        let happens = g.and(shared, self.world.input(Input::OtherThreads, 1, &[]));
        self.doubt(happens, Approximation::ThreadOrdering);
        if !rest.is_empty() {
            self.note_synchronization();
        }
        let mut contract = Contract::of_side_effect(args.len());
        contract.effects.other = rest;
        contract.effects.argument = if args.len() == 1 { ModRef::all() } else { ModRef::empty() };
        let mut call = UnknownCall::special(name, key, contract, None);
        call.is_other_thread = true;
        args.iter().for_each(|&(scalar, leaf)| call.push([scalar].into(), &Shape::of_scalar(leaf, 0)));
        self.site = site.named(name);
        self.set_guard(self.here(happens));
        if self.guard != FALSE {
            self.call_unknown(call)?;
        }
        self.site = site;
        self.set_guard(entered);
        Ok(())
    }

    /// An unordered access that a pass made a plain one may race, so the target may have no new plain ones beside them.
    pub(in crate::semantics) fn note_plain_access(&mut self, pointer: Scalar) {
        if self.world.pair.has_unordered_atomics && self.is_shared(pointer) != FALSE {
            self.unmodelled(self.places(&[[pointer].into()]), Approximation::PlainForUnordered);
        }
    }
}
