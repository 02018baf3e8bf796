//! Turns a panic of the validator into an undecided verdict on the task that caused it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use gepard_validator::{Decide, Modules, Reason, Task, Validator, Verdict};

pub fn panic_message(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    text.unwrap_or("a panic").to_owned()
}

pub(crate) fn caught<T>(work: impl FnOnce() -> T) -> Result<T, Reason> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| Reason::InternalError(panic_message(&*panic)))
}

pub(crate) struct Guarded(pub Validator);

impl Guarded {
    pub fn with<T>(&mut self, work: impl FnOnce(&mut Validator) -> T) -> Result<T, Reason> {
        // Its solver may have been left half way through a query.
        caught(|| work(&mut self.0)).inspect_err(|_| self.0 = Validator::new(self.0.options.clone()))
    }
}

impl Decide for Guarded {
    fn decide(&mut self, modules: &Modules, task: &Task) -> Verdict {
        self.with(|validator| validator.decide(modules, task)).unwrap_or_else(|reason| Verdict::Unknown { reason })
    }
}

#[cfg(test)]
mod tests {
    use gepard_ir::{Value, Version};
    use gepard_validator::{Options, Review};

    use super::*;

    #[test]
    fn a_panic_costs_only_its_own_function() {
        let function = |name| format!("define i8 @{name}(i8 %x) {{\n %y = add i8 %x, 1\n ret i8 %y\n}}\n");
        let source = gepard_ir::parse(&["f", "g", "h"].map(function).concat()).unwrap();
        // The validator takes its modules to be verified, so a parameter that does not exist makes it panic.
        let (mut target, broken) = (source.clone(), source.find_global("g").unwrap());
        let body = target.globals[broken].function_mut().unwrap();
        body.insts.values_mut().next().unwrap().operands[0] = Value::Param(7);

        let (modules, options) = (Modules::new(&source, &target), Options::new(Version::DEFAULT));
        let mut verdicts = Vec::new();
        let mut decider = Guarded(Validator::new(options.clone()));
        Review::of_modules(&modules, &options).take_part(&mut decider, &mut |_, found| verdicts.push(found.verdict));
        assert!(verdicts[0].holds() && verdicts[2].holds());
        assert!(matches!(verdicts[1], Verdict::Unknown { reason: Reason::InternalError(_) }));
    }
}
