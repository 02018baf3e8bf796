//! Turns a panic of the validator into an undecided verdict on the function that caused it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use gepard_ir::{GlobalId, Linkage, Module};
use gepard_validator::Validator;

use crate::check::definitions;
use crate::verdict::{Judged, Verdict};

const INTERNAL_ERROR: &str = "internal error: ";

impl Verdict {
    pub(crate) fn internal_error(message: &str) -> Self {
        Self::Unknown { reason: format!("{INTERNAL_ERROR}{message}") }
    }

    /// The message of the panic that left this undecided.
    pub fn panic_message(&self) -> Option<&str> {
        let Self::Unknown { reason } = self else { return None };
        reason.strip_prefix(INTERNAL_ERROR)
    }
}

pub(crate) fn message(panic: &(dyn Any + Send)) -> &str {
    panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic")
}

fn guarded<T>(validator: &mut Validator, work: impl FnOnce(&mut Validator) -> T) -> Result<T, Verdict> {
    catch_unwind(AssertUnwindSafe(|| work(validator))).map_err(|panic| {
        // Its solver may have been left half way through a query.
        *validator = Validator::new(validator.options.clone());
        Verdict::internal_error(message(&*panic))
    })
}

pub(crate) fn check_functions(
    validator: &mut Validator,
    source: &Module,
    from: GlobalId,
    target: &Module,
    to: GlobalId,
) -> Judged {
    guarded(validator, |validator| validator.check_functions(source, from, target, to).into())
        .unwrap_or_else(|verdict| Judged { name: source.globals[from].name.clone(), verdict })
}

pub(crate) fn check_modules(validator: &mut Validator, source: &Module, target: &Module) -> Vec<Judged> {
    match guarded(validator, |validator| validator.check_modules(source, target)) {
        Ok(judgements) => judgements.into_iter().map(Judged::from).collect(),
        Err(failure) => check_one_by_one(validator, source, target, failure),
    }
}

/// Finds the function that `failure` belongs to, so that the others keep their verdicts.
fn check_one_by_one(validator: &mut Validator, source: &Module, target: &Module, failure: Verdict) -> Vec<Judged> {
    let pairs = definitions(source).filter_map(|(_, name)| Some((exported(source, name)?, exported(target, name)?)));
    let mut verdicts: Vec<Judged> =
        pairs.map(|(from, to)| check_functions(validator, source, from, target, to)).collect();
    if verdicts.iter().all(|judged| judged.verdict.panic_message().is_none()) {
        verdicts.push(Judged { name: Judged::MODULE.to_owned(), verdict: failure });
    }
    verdicts
}

/// The function of this name, if it has a body and other modules may call it.
pub(crate) fn exported(module: &Module, name: &str) -> Option<GlobalId> {
    let id = module.find_global(name)?;
    let is_local = matches!(module.globals[id].linkage, Linkage::Internal | Linkage::Private);
    module.globals[id].function().filter(|function| !is_local && !function.is_declaration()).map(|_| id)
}

#[cfg(test)]
mod tests {
    use gepard_ir::{Value, Version};
    use gepard_validator::Options;

    use super::*;

    #[test]
    fn a_panic_costs_only_its_own_function() {
        let function = |name| format!("define i8 @{name}(i8 %x) {{\n %y = add i8 %x, 1\n ret i8 %y\n}}\n");
        let source = gepard_ir::parse(&["f", "g", "h"].map(function).concat()).unwrap();
        // The validator takes its modules to be verified, so a parameter that does not exist makes it panic.
        let (mut target, broken) = (source.clone(), source.find_global("g").unwrap());
        let body = target.globals[broken].function_mut().unwrap();
        body.insts.values_mut().next().unwrap().operands[0] = Value::Param(7);

        let verdicts = check_modules(&mut Validator::new(Options::new(Version::DEFAULT)), &source, &target);
        let words: Vec<_> =
            verdicts.iter().map(|judged| (judged.name.as_str(), judged.verdict.kind().word())).collect();
        assert_eq!(words, [("f", "correct"), ("g", "unknown"), ("h", "correct")]);
        assert!(verdicts[1].verdict.reason().unwrap().starts_with("internal error: "));
    }
}
