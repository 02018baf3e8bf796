//! Giving the source those attributes of the target that no path through it can break.

use crate::contract::{Contract, may_be_volatile};
use crate::semantics::Plan;
use gepard_ir::{
    Attribute, AttributeKind as A, Attributes, Captured, ConstKind, Function, Inst, IntPredicate, MemoryEffects,
    ModRef, Module, Op, Type, Value,
};
use rustc_hash::FxHashSet;

/// The most that a function does with a parameter.
struct Treatment {
    access: ModRef,
    captures: Captured,
    is_returned: bool,
}

struct Analysis<'a> {
    module: &'a Module,
    function: &'a Function,
}

impl Analysis<'_> {
    /// `None` for what is no call, or is a volatile one.
    fn contract(&self, inst: &Inst) -> Option<Contract> {
        let (module, call) = (self.module, inst.op.call()?);
        let callee = module.callee(inst).and_then(|id| module.globals[id].function());
        let contract =
            Contract::new(Some(call), callee.filter(|it| it.params.len() <= call.args.len()), call.args.len());
        (!may_be_volatile(module, self.function, inst, &contract) && call.bundles.is_empty()).then_some(contract)
    }

    fn is_zero(&self, value: Value) -> bool {
        let Value::Const(id) = value else { return false };
        let kind = &self.module.consts[id].kind;
        *kind == ConstKind::Zero || matches!(kind, ConstKind::Int(number) if number.is_zero())
    }

    /// `None` if it may do anything.
    fn treatment(&self, plan: &Plan, param: Value) -> Option<Treatment> {
        let mut found = Treatment { access: ModRef::empty(), captures: Captured::empty(), is_returned: false };
        let (mut seen, mut pending) = (FxHashSet::default(), vec![param]);
        while let Some(value) = pending.pop() {
            for &id in plan.users_of(value) {
                let (user, mut is_derived) = (&self.function.insts[id], false);
                for position in (0..user.operands.len()).filter(|&position| user.operands[position] == value) {
                    match (&user.op, position) {
                        (Op::Load(access) | Op::Store(access), _) if access.volatile || access.atomic.is_some() => {
                            return None;
                        }
                        (Op::Load(_), _) => found.access |= ModRef::READ,
                        (Op::Store(_), 1) => found.access |= ModRef::WRITE,
                        (Op::Gep { .. } | Op::Select(_) | Op::Phi { .. }, _) => is_derived = true,
                        (Op::ICmp(IntPredicate::Eq | IntPredicate::Ne, flags), _)
                            if flags.is_empty() && value == param && self.is_zero(user.operands[1 - position]) =>
                        {
                            found.captures |= Captured::ADDRESS_IS_NULL;
                        }
                        (Op::ICmp(..), _) => found.captures |= Captured::ADDRESS,
                        (Op::Ret, _) => found.is_returned = true,
                        _ => {
                            let (contract, index) = (self.contract(user)?, position.checked_sub(1)?);
                            let passed = &contract.params[index];
                            let sees_null = passed.captures.contains(Captured::ADDRESS_IS_NULL) && value != param;
                            found.captures |=
                                passed.captures | if sees_null { Captured::ADDRESS } else { Captured::empty() };
                            found.access |=
                                if passed.by_value.is_some() { ModRef::READ } else { contract.access_through(index) };
                            is_derived |= passed.returned || passed.captures_in_result != passed.captures;
                            let keeps_provenance = passed.captures.intersects(Captured::PROVENANCE);
                            (!keeps_provenance && (!is_derived || matches!(self.module.types[user.ty], Type::Ptr(_))))
                                .then_some(())?;
                        }
                    }
                }
                pending.extend((is_derived && seen.insert(id)).then_some(Value::Inst(id)));
            }
        }
        Some(found)
    }

    fn note_access(&self, effects: &mut MemoryEffects, pointer: Value, access: ModRef) {
        let (module, mut seen, mut pending) = (self.module, FxHashSet::default(), vec![pointer]);
        while let Some(value) = pending.pop() {
            let [may_be_argument, may_be_other] = match value {
                _ if !seen.insert(value) => continue,
                Value::Param(_) => [true, !matches!(module.types[module.type_of(self.function, value)], Type::Ptr(_))],
                Value::Const(id) => match module.consts[id].kind {
                    ConstKind::Global(id) => {
                        [false, access != ModRef::READ || !module.globals[id].variable().is_some_and(|it| it.constant)]
                    }
                    ConstKind::Expr { op: Op::Gep { .. }, ref operands } => {
                        pending.push(Value::Const(operands[0]));
                        continue;
                    }
                    _ => [true; 2],
                },
                Value::Special(_) => continue,
                Value::Inst(id) => {
                    let inst = &self.function.insts[id];
                    match inst.op {
                        Op::Alloca { .. } => {}
                        Op::Gep { .. } => pending.push(inst.operands[0]),
                        Op::Select(_) => pending.extend(&inst.operands[1..]),
                        Op::Phi { .. } => pending.extend(&inst.operands),
                        _ => *effects = widened_objects(*effects, access, [true; 2]),
                    }
                    continue;
                }
            };
            *effects = widened_objects(*effects, access, [may_be_argument, may_be_other]);
        }
    }

    /// And whether it may free. `None` if it may do anything.
    fn effects(&self) -> Option<(MemoryEffects, bool)> {
        let (mut effects, mut frees) = (MemoryEffects::everywhere(ModRef::empty()), false);
        for (_, inst) in self.function.instructions() {
            match &inst.op {
                Op::Load(access) | Op::Store(access) if access.volatile || access.atomic.is_some() => return None,
                Op::Load(_) => self.note_access(&mut effects, inst.operands[0], ModRef::READ),
                Op::Store(_) => self.note_access(&mut effects, inst.operands[1], ModRef::WRITE),
                Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::Fence(_) | Op::VaArg | Op::Funclet(_) => return None,
                op if op.call().is_some() => {
                    let contract = self.contract(inst)?;
                    let own = contract.effects;
                    frees |= !contract.no_free;
                    // What is other memory to the callee may be reached through a captured argument.
                    effects.argument |= own.other;
                    effects.other |= own.other;
                    effects.errno |= own.errno;
                    effects.inaccessible |= own.inaccessible;
                    effects.target = [0, 1].map(|index| effects.target[index] | own.target[index]);
                    for (index, (&operand, param)) in inst.operands[1..].iter().zip(&contract.params).enumerate() {
                        let ty =
                            &self.module.types[self.module.types.scalar(self.module.type_of(self.function, operand))];
                        let access =
                            if param.by_value.is_some() { ModRef::READ } else { contract.access_through(index) };
                        if !matches!(ty, Type::Int(_) | Type::Float(_)) && !access.is_empty() {
                            self.note_access(&mut effects, operand, access);
                        }
                    }
                }
                _ => {}
            }
        }
        Some((effects, frees))
    }
}

fn widened_objects(mut effects: MemoryEffects, access: ModRef, [argument, other]: [bool; 2]) -> MemoryEffects {
    let [argument, other] = [argument, other].map(|applies| if applies { access } else { ModRef::empty() });
    effects.argument |= argument;
    effects.other |= other;
    effects.errno |= other;
    effects
}

/// An attribute that is replaced only takes its UB with it.
fn adopt(own: &mut Attributes, wanted: &Attributes, holds: impl Fn(&Attribute) -> bool) {
    let limits_access = |it: &Attribute| matches!(it.kind(), Some(A::ReadNone | A::ReadOnly | A::WriteOnly));
    for attribute in wanted.0.iter().filter(|it| holds(it)) {
        if !own.0.contains(attribute) {
            own.0.retain(|it| it.kind() != attribute.kind() && !(limits_access(it) && limits_access(attribute)));
            own.0.push(attribute.clone());
        }
    }
}

pub fn adopt_what_holds(module: &Module, function: &mut Function, target: &Function) {
    let contract = |it: &Function| Contract::new(None, Some(it), function.params.len());
    if contract(function) == contract(target) {
        return;
    }
    let (analysis, plan) = (Analysis { module, function }, Plan::new(module, function));
    let is_pointer = |index: u32| matches!(module.types[function.params[index as usize].ty], Type::Ptr(_));
    let treatment = |index: u32| analysis.treatment(&plan, Value::Param(index)).filter(|_| is_pointer(index));
    let treatments: Vec<_> = (0..function.params.len() as u32).map(treatment).collect();
    if let Some((effects, frees)) = analysis.effects() {
        adopt(&mut function.attributes, &target.attributes, |attribute| match attribute {
            Attribute::Memory(limit) => limit.contains(effects),
            Attribute::Flag(A::NoFree) => !frees,
            _ => false,
        });
    }
    for ((param, wanted), treatment) in function.params.iter_mut().zip(&target.params).zip(treatments) {
        let Some(Treatment { access, captures, is_returned }) = treatment else { continue };
        adopt(&mut param.attributes, &wanted.attributes, |attribute| match *attribute {
            Attribute::Captures { other, ret } => other.contains(captures) && (!is_returned || (other | ret).is_all()),
            Attribute::Flag(A::ReadNone) => access.is_empty(),
            Attribute::Flag(A::ReadOnly | A::NoFree) => !access.contains(ModRef::WRITE),
            Attribute::Flag(A::WriteOnly) => !access.contains(ModRef::READ),
            _ => false,
        });
    }
}
