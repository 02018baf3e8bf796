//! The calls that come before the one under test, when a run starts with the program.

use super::Machine;
use crate::Approximation;
use crate::contract::Contract;
use crate::semantics::access::Entering;
use crate::semantics::calls::UnknownCall;
use crate::semantics::context::Exec;
use crate::semantics::outcome::EarlierCall;
use crate::term::{FALSE, Input};
use crate::value::{Leaf, Scalar};
use gepard_ir::GlobalId;

/// Each earlier call has this many numbers for its arguments.
const ARGUMENTS_PER_CALL: u32 = 1 << 16;
const PICK_BITS: u32 = 4;

impl Machine<'_> {
    /// At each step the environment calls one of the pair's earlier functions, or none.
    pub(super) fn make_earlier_calls(&mut self) -> Exec<()> {
        let (g, world, entry) = (self.cx.g, self.cx.world, self.cx.point.site);
        let Some(functions) = &world.pair.scope.earlier else { return Ok(()) };
        self.cx.doubt(g.bool(world.pair.usage[0].has_constructors()), Approximation::Constructors);
        let mut first = 0;
        for step in 0..self.cx.settings.earlier_calls {
            let pick = world.input(Input::EarlierCall(step), PICK_BITS, &[]);
            let (mut idle, mut done) = (self.cx.guard(), FALSE);
            for (number, &ids) in (1..).zip(functions) {
                first += ARGUMENTS_PER_CALL;
                self.cx.set_guard(g.and(idle, g.eq_int(pick, number)));
                idle = g.and(idle, g.not(g.eq_int(pick, number)));
                if self.cx.guard() != FALSE {
                    self.cx.point.site = entry.named("earlier").then(first.into());
                    self.make_earlier_call(ids, first)?;
                    done = g.or(done, self.cx.guard());
                }
            }
            self.cx.set_guard(g.or(idle, done));
        }
        self.cx.point.site = entry;
        Ok(())
    }

    /// Afterwards the caller sees the result and the memory, and may change the latter.
    fn make_earlier_call(&mut self, ids: [GlobalId; 2], first: u32) -> Exec<()> {
        let (g, id) = (self.cx.g, ids[self.cx.side as usize]);
        let first_local = self.monitor.memory.locals.len();
        let function = self.cx.module.globals[id].function().expect("only functions are called");
        let arguments = self.arguments(ids, first)?;
        self.journal.earlier_calls.push(EarlierCall { function: id, arguments: arguments.clone() });
        let result = self.run_function(id, Entering::from_outside(function, arguments))?;
        let returns = self.cx.guard();
        let ends = self.calls.thrown.drain(..).fold(returns, |ends, thrown| g.or(ends, thrown.guard));
        self.cx.set_guard(ends);
        self.monitor.end_stack_slots(first_local);
        if ends == FALSE {
            return Ok(());
        }
        let contract = Contract { no_unwind: true, will_return: true, ..Contract::new(None, None, 2) };
        let name = format!("the return from @{}", self.cx.world.pair.modules[0].globals[ids[0]].name);
        let mut call = UnknownCall::special(&name, "", contract);
        let seen = result.iter().map(|scalar| scalar.or_poison(g, g.not(returns))).collect();
        call.push(seen, &self.cx.shape(function.ret)?.leaves);
        call.push_scalar(Scalar::number(returns, FALSE), Leaf::Int(1));
        self.calls.call(&mut self.cx, &mut self.monitor, call).map(drop)
    }
}
