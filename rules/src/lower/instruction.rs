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
            Opcode::Phi | Opcode::Store(_, Some(_)) => {
                self.diamond(id);
                return self.value(id);
            }
            Opcode::Store(align, None) => return self.store(args, *align),
            Opcode::Void => return String::new(),
        };
        self.define(&node.name, &text)
    }

    fn enter(&mut self, block: &str) {
        self.lines.push(format!("{}:", &block[1..]));
        block.clone_into(&mut self.block);
    }

    fn store(&mut self, args: &[Id], align: u64) -> String {
        let line = format!("store {}, align {align}", self.list(&args[..2]));
        self.lines.push(line);
        String::new()
    }

    /// Writes the branch that a phi or a store belongs to, with its arms and all of its phis.
    fn diamond(&mut self, member: Id) {
        let rule = self.rule;
        let shared = rule.diamonds(self.side).into_iter().find(|it| it.members.contains(&member));
        let diamond = shared.unwrap_or_else(|| rule.diamond(self.side, vec![member]));
        let inside = diamond.arms.iter().flatten().chain(&diamond.members);
        let needed = inside.flat_map(|&id| rule.awaited(id).chain(rule[id].args.iter().copied()));
        needed.filter(|&id| !diamond.contains(id)).for_each(|id| drop(self.value(id)));
        let (stores, phis): (Vec<Id>, Vec<Id>) = diamond.members.iter().partition(|&&id| rule.is_store(id));
        // A load in one arm does not wait for a store in the other.
        stores.iter().for_each(|&id| self.bind(id, ""));
        let [then, otherwise, join] = ["then", "else", "join"].map(|name| self.fresh(name));
        let branch = format!("br {}, label {then}, label {otherwise}", self.typed(diamond.condition));
        self.lines.push(branch);
        let mut incoming = vec![Vec::new(); phis.len()];
        for (position, (block, arm)) in (1..).zip([then, otherwise].iter().zip(&diamond.arms)) {
            self.enter(block);
            let nested = rule
                .diamonds(self.side)
                .into_iter()
                .filter(|it| arm.contains(&it.members[0]) && !stores.contains(&it.members[0]));
            let deeper: Vec<Id> = nested.flat_map(|it| it.arms.concat()).collect();
            for &id in arm.iter().filter(|id| !deeper.contains(id)) {
                match rule.opcode(id) {
                    Some(Opcode::Store(align, _)) => self.store(&rule[id].args, *align),
                    _ => self.value(id),
                };
            }
            for (&phi, operands) in phis.iter().zip(&mut incoming) {
                operands.push(format!("[ {}, {} ]", self.value(rule[phi].args[position]), self.block));
            }
            self.lines.push(format!("br label {join}"));
        }
        self.enter(&join);
        for (phi, operands) in phis.into_iter().zip(incoming) {
            let text = format!("phi{} {} {}", flags_text(rule.flags(phi)), self.type_of(phi), operands.join(", "));
            let name = self.define(&rule[phi].name, &text);
            self.bind(phi, name);
        }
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
        let result = self.second_type(id).unwrap_or(self.types[id]);
        let overloaded = |&at: &usize| at.checked_sub(1).map_or(result, |position| self.types[ids[position]]);
        let overloads: Vec<Ty> = intrinsic.overloads().iter().map(overloaded).collect();
        self.call(intrinsic, flags, &self.type_of(id), &overloads, &args)
    }
}
