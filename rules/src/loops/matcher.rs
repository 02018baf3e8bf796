//! Matching the shape of a rule's source against a function, as PatternMatch would.

use crate::opcode::{Opcode, implied};
use crate::rule::{Id, Kind, Rule, Ty};
use gepard_ir::{CastOp, ConstKind, Function, Module, Type, Value};

/// Commutative operations double the ways to match; a few are enough to find one that applies.
const MAX_MATCHES: usize = 32;

/// The value of each node of the pattern.
pub(super) type Bindings = Vec<(Id, Value)>;

pub(super) struct Matcher<'m> {
    pub rule: &'m Rule,
    pub module: &'m Module,
    pub function: &'m Function,
}

impl Matcher<'_> {
    /// The scalar type that a rule would give the value.
    pub fn type_of(&self, value: Value) -> Option<Ty> {
        Ty::of(self.module, self.module.type_of(self.function, value))
    }

    /// Whether it is a number, rather than an expression that only the linker can work out.
    pub fn is_immediate(&self, value: Value) -> bool {
        matches!(value, Value::Const(id) if matches!(self.module.consts[id].kind, ConstKind::Int(_) | ConstKind::Float(_)))
    }

    pub fn uses(&self, value: Value) -> usize {
        self.function.instructions().flat_map(|(_, inst)| &inst.operands).filter(|&&operand| operand == value).count()
    }

    /// Every way to extend `bound` so that the node stands for the value. Constants' values are not compared yet.
    pub fn matches(&self, id: Id, value: Value, mut bound: Bindings) -> Vec<Bindings> {
        if let Some(&(_, earlier)) = bound.iter().find(|(node, _)| *node == id) {
            return if earlier == value { vec![bound] } else { Vec::new() };
        }
        bound.push((id, value));
        let (opcode, flags) = match &self.rule[id].kind {
            Kind::Input => return vec![bound],
            Kind::Constant => {
                let is_unset = |id| matches!(self.module.consts[id].kind, ConstKind::Undef | ConstKind::Poison);
                return if matches!(value, Value::Const(id) if !is_unset(id)) { vec![bound] } else { Vec::new() };
            }
            _ if self.rule.is_constant(id) => {
                return if matches!(value, Value::Const(_)) { vec![bound] } else { Vec::new() };
            }
            Kind::Inst(opcode, flags) => (opcode, *flags),
            _ => return Vec::new(),
        };
        let args = &self.rule[id].args;
        let mut found = Vec::new();
        if matches!(opcode, Opcode::Copy | Opcode::Resize(_)) {
            found = self.matches(args[0], value, bound.clone());
        }
        let Value::Inst(inst) = value else { return found };
        let inst = &self.function.insts[inst];
        let Some((actual, operands)) = Opcode::of(self.module, self.function, inst) else { return found };
        if operands.len() != args.len() || !implied(inst.op.flags()).contains(flags) {
            return found;
        }
        let is_resize = matches!((opcode, &actual), (Opcode::Resize(op), Opcode::Cast(cast)) if [*op, CastOp::Trunc].contains(cast));
        if actual == *opcode || is_resize {
            found.extend(self.match_all(args, operands.to_vec(), bound.clone()));
        }
        if actual.commuted().as_ref() == Some(opcode) && self.may_commute(id) {
            let mut operands = operands.to_vec();
            operands.swap(0, 1);
            found.extend(self.match_all(args, operands, bound));
        }
        found.truncate(MAX_MATCHES);
        found
    }

    fn match_all(&self, args: &[Id], operands: Vec<Value>, bound: Bindings) -> Vec<Bindings> {
        args.iter().zip(operands).fold(vec![bound], |ways, (&arg, operand)| {
            ways.into_iter().flat_map(|bound| self.matches(arg, operand, bound)).take(MAX_MATCHES).collect()
        })
    }

    /// Constants have their side already, and a rule that swaps operands is about their order.
    fn may_commute(&self, id: Id) -> bool {
        let (rule, args) = (self.rule, &self.rule[id].args);
        let swaps = |&new: &Id| {
            rule.opcode(new).and_then(Opcode::commuted).as_ref() == rule.opcode(id)
                && rule[new].args[..2] == [args[1], args[0]]
        };
        !args[..2].iter().any(|&arg| rule.is_constant(arg)) && !rule.target.iter().any(swaps)
    }

    pub fn is_void(&self, inst: &gepard_ir::Inst) -> bool {
        self.module.types[inst.ty] == Type::Void
    }
}
