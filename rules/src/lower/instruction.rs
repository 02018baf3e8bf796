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
            Opcode::Across(across) => self.across(id, across, &flags),
            Opcode::Load(align) => format!("load {}, {}, align {align}", self.type_of(id), self.list(args)),
            Opcode::Phi => format!("phi{flags} {} {}", self.type_of(id), self.diamond(id)),
            Opcode::Store(align) => {
                let line = format!("store {}, align {align}", self.list(args));
                self.lines.push(line);
                return String::new();
            }
            Opcode::Void => return String::new(),
        };
        self.define(&node.name, &text)
    }

    fn enter(&mut self, block: &str) {
        self.lines.push(format!("{}:", &block[1..]));
        block.clone_into(&mut self.block);
    }

    /// Writes the branch and its arms, and gives the operands of the phi.
    fn diamond(&mut self, phi: Id) -> String {
        let (rule, args) = (self.rule, &self.rule.nodes[phi].args);
        let inside = [1, 2].map(|position| rule.arm(self.side, phi, position)).concat();
        let needed = inside.iter().flat_map(|&id| &rule[id].args).chain(args);
        needed.filter(|id| !inside.contains(id)).for_each(|&id| drop(self.value(id)));
        let [then, otherwise, join] = ["then", "else", "join"].map(|name| self.fresh(name));
        let branch = format!("br {}, label {then}, label {otherwise}", self.typed(args[0]));
        self.lines.push(branch);
        let incoming = [(then, args[1]), (otherwise, args[2])].map(|(block, id)| {
            self.enter(&block);
            let value = self.value(id);
            self.lines.push(format!("br label {join}"));
            format!("[ {value}, {} ]", self.block)
        });
        self.enter(&join);
        incoming.join(", ")
    }

    fn both(&mut self, args: &[Id]) -> String {
        format!("{}, {}", self.typed(args[0]), self.value(args[1]))
    }

    pub(super) fn list(&mut self, args: &[Id]) -> String {
        args.iter().map(|&arg| self.typed(arg)).collect::<Vec<_>>().join(", ")
    }

    fn intrinsic(&mut self, id: Id, intrinsic: Intrinsic, flags: &str) -> String {
        let ids = &self.rule.nodes[id].args;
        let argument = |(slot, &arg): (&Slot, &Id)| {
            // An immediate stays a scalar among vectors.
            let lanes = self.all_lanes;
            self.all_lanes = lanes.filter(|_| !matches!(slot, Slot::ConstBit | Slot::ConstInt));
            let argument = Argument::new(self.type_of(arg), self.value(arg));
            self.all_lanes = lanes;
            argument
        };
        let args: Vec<_> = signature(intrinsic).params.iter().zip(ids).map(argument).collect();
        let result_and_args = [&[id], &ids[..]].concat();
        let overloads: Vec<Ty> = intrinsic.overloads().iter().map(|&at| self.types[result_and_args[at]]).collect();
        self.call(intrinsic, flags, &self.type_of(id), &overloads, &args)
    }
}
