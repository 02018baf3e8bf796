//! The text of a rule's instructions.

use super::{Argument, Body};
use crate::opcode::{Opcode, flags_text, signature};
use crate::rule::{Id, Ty};
use gepard_ir::{CastOp, Flags, Intrinsic, Slot};

impl Body<'_> {
    pub(super) fn instruction(&mut self, id: Id, opcode: &Opcode, flags: Flags) -> String {
        let (node, flags) = (&self.rule.nodes[id], flags_text(flags));
        let args = &node.args;
        let text = match opcode {
            Opcode::Copy => return self.value(args[0]),
            Opcode::Resize(_) if self.types[id] == self.types[args[0]] => return self.value(args[0]),
            Opcode::Resize(op) => {
                let op = if self.types[id] < self.types[args[0]] { CastOp::Trunc } else { *op };
                format!("{} {} to {}", op.keyword(), self.typed(args[0]), self.type_of(id))
            }
            Opcode::Cast(op) => format!("{}{flags} {} to {}", op.keyword(), self.typed(args[0]), self.type_of(id)),
            Opcode::Binary(op) => format!("{}{flags} {}", op.keyword(), self.both(args)),
            Opcode::ICmp(predicate) => format!("icmp{flags} {} {}", predicate.keyword(), self.both(args)),
            Opcode::FCmp(predicate) => format!("fcmp{flags} {} {}", predicate.keyword(), self.both(args)),
            Opcode::FNeg => format!("fneg{flags} {}", self.list(args)),
            Opcode::Freeze => format!("freeze {}", self.list(args)),
            Opcode::Select => format!("select{flags} {}", self.list(args)),
            Opcode::Gep(element) => format!("getelementptr{flags} {element}, {}", self.list(args)),
            Opcode::Extract(member) => format!("extractvalue {}, {member}", self.list(args)),
            Opcode::Intrinsic(intrinsic) => self.intrinsic(id, *intrinsic, &flags),
        };
        self.define(&node.name, &text)
    }

    fn both(&mut self, args: &[Id]) -> String {
        format!("{}, {}", self.typed(args[0]), self.value(args[1]))
    }

    fn list(&mut self, args: &[Id]) -> String {
        args.iter().map(|&arg| self.typed(arg)).collect::<Vec<_>>().join(", ")
    }

    fn intrinsic(&mut self, id: Id, intrinsic: Intrinsic, flags: &str) -> String {
        let ids = &self.rule.nodes[id].args;
        let argument = |(slot, &arg): (&Slot, &Id)| {
            // An immediate stays a scalar among vectors.
            let lanes = self.lanes;
            self.lanes = lanes.filter(|_| !matches!(slot, Slot::ConstBit | Slot::ConstInt));
            let argument = Argument::new(self.type_of(arg), self.value(arg));
            self.lanes = lanes;
            argument
        };
        let args: Vec<_> = signature(intrinsic).params.iter().zip(ids).map(argument).collect();
        let result_and_args = [&[id], &ids[..]].concat();
        let overloads: Vec<Ty> = intrinsic.overloads().iter().map(|&at| self.types[result_and_args[at]]).collect();
        self.call(intrinsic, flags, &self.type_of(id), &overloads, &args)
    }
}
