//! Variadic arguments. A list is a position in the caller's arguments, kept beside the memory that names it.

use crate::semantics::memory::Location;
use crate::semantics::operations::Operation;
use crate::semantics::{Exec, Machine};
use crate::term::{FALSE, Input, TRUE, Term};
use crate::value::{Leaf, Value};

const POSITION_BITS: u32 = 16;

pub struct VaList {
    at: Location,
    started: Term,
    position: Term,
}

impl Machine<'_> {
    /// The index of the list that an operand points to.
    fn va_list(&mut self, operand: &Value) -> Exec<usize> {
        let g = self.g;
        let at = Location::from(self.well_defined(operand, "a poison or undef argument list")[0]);
        if self.out.memory.local(at.block).is_none() || !g.is_const(at.offset) || self.stack.len() > 1 {
            return self.unsupported("an argument list that is not in one stack slot of the function under test");
        }
        Ok(self.va_lists.iter().position(|list| list.at == at).unwrap_or_else(|| {
            self.va_lists.push(VaList { at, started: FALSE, position: g.zero(POSITION_BITS) });
            self.va_lists.len() - 1
        }))
    }

    fn update_list(&mut self, index: usize, started: Term, position: Term) {
        let (g, list) = (self.g, &mut self.va_lists[index]);
        (list.started, list.position) =
            (g.ite(self.guard, started, list.started), g.ite(self.guard, position, list.position));
    }

    fn started_position(&mut self, index: usize) -> Term {
        self.ub(self.g.not(self.va_lists[index].started), "an argument list is used that was not started");
        self.facts.select(self.g, self.va_lists[index].position)
    }

    pub(in crate::semantics) fn va_intrinsic(&mut self, name: &str, args: &[Value]) -> Exec<()> {
        let list = self.va_list(&args[0])?;
        let position = match args.get(1) {
            Some(original) => self.va_list(original).map(|original| self.started_position(original))?,
            None => self.g.zero(POSITION_BITS),
        };
        self.update_list(list, self.g.bool(name != "va_end"), position);
        Ok(())
    }

    pub(in crate::semantics) fn va_arg(&mut self, operation: &Operation) -> Exec<Value> {
        let (g, list) = (self.g, self.va_list(&operation.operands[0])?);
        let position = self.started_position(list);
        self.ub(
            g.ule(self.world.input(Input::VarArgCount, POSITION_BITS, &[]), position),
            "va_arg past the last argument",
        );
        self.update_list(list, TRUE, g.add(position, g.int(POSITION_BITS, 1)));
        let shape = self.shape(operation.ty)?;
        let scalar = |(lane, &leaf): (u32, &Leaf)| {
            self.input_scalar(leaf, |part| Input::VarArg { lane, part }, &[position], self.settings.poison_inputs)
        };
        Ok((0..).zip(&shape.leaves).map(scalar).collect())
    }

    /// The bytes of a list are the target machine's business, so nothing else may look at them.
    pub(in crate::semantics) fn check_not_argument_list(&self, block: Term) -> Exec<()> {
        match self.va_lists.iter().any(|list| self.out.memory.same_block(list.at.block, block) != FALSE) {
            true => self.unsupported("using the bytes of a va_list"),
            false => Ok(()),
        }
    }
}
