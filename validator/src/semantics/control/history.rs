//! The calls that come before the one under test, when a run starts with the program.

use crate::Approximation;
use crate::semantics::attributes::contract::Contract;
use crate::semantics::calls::unknown::UnknownCall;
use crate::semantics::outcome::EarlierCall;
use crate::semantics::{Exec, Machine};
use crate::term::{FALSE, Input};
use crate::value::{Leaf, Scalar, Shape};
use gepard_ir::GlobalId;

/// Each earlier call has this many numbers for its arguments.
const ARGUMENTS_PER_CALL: u32 = 1 << 16;
const PICK_BITS: u32 = 4;

impl Machine<'_> {
    /// At each step the environment calls one of the pair's earlier functions, or none.
    pub(in crate::semantics) fn make_earlier_calls(&mut self) -> Exec<()> {
        let (g, pair, entry) = (self.g, self.world.pair, self.site);
        let Some(functions) = &pair.scope.earlier else { return Ok(()) };
        self.doubt(g.bool(pair.usage[0].find("llvm.global_ctors").is_some()), Approximation::Constructors);
        let mut first = 0;
        for step in 0..self.settings.earlier_calls {
            let pick = self.world.input(Input::EarlierCall(step), PICK_BITS, &[]);
            let (mut idle, mut done) = (self.guard, FALSE);
            for (number, &ids) in (1..).zip(functions) {
                first += ARGUMENTS_PER_CALL;
                self.set_guard(g.and(idle, g.eq_int(pick, number)));
                idle = g.and(idle, g.not(g.eq_int(pick, number)));
                if self.guard != FALSE {
                    self.site = entry.named("earlier").then(first.into());
                    self.make_earlier_call(ids, first)?;
                    done = g.or(done, self.guard);
                }
            }
            self.set_guard(g.or(idle, done));
        }
        self.site = entry;
        Ok(())
    }

    /// Afterwards the caller sees the result and the memory, and may change the latter.
    fn make_earlier_call(&mut self, ids: [GlobalId; 2], first: u32) -> Exec<()> {
        let (g, id, first_local) = (self.g, ids[self.side as usize], self.out.memory.locals.len());
        let function = self.module.globals[id].function().expect("only functions are called");
        let arguments = self.arguments(ids, first)?;
        self.out.earlier_calls.push(EarlierCall { function: id, arguments: arguments.clone() });
        let result = self.run_function(id, arguments, Contract::new(None, Some(function), function.params.len()))?;
        let returns = self.guard;
        let ends = std::mem::take(&mut self.thrown).into_iter().fold(returns, |ends, thrown| g.or(ends, thrown.0));
        self.set_guard(ends);
        self.end_stack_slots(first_local);
        if ends == FALSE {
            return Ok(());
        }
        let contract = Contract { no_unwind: true, will_return: true, ..Contract::new(None, None, 2) };
        let name = format!("the return from @{}", self.world.pair.modules[0].globals[ids[0]].name);
        let mut call = UnknownCall::special(&name, "", contract, None);
        call.push(
            result.iter().map(|scalar| scalar.or_poison(g, g.not(returns))).collect(),
            &*self.shape(function.ret)?,
        );
        call.push([Scalar::number(returns, FALSE)].into(), &Shape::of_scalar(Leaf::Int(1), 1));
        self.call_unknown(call).map(drop)
    }
}
