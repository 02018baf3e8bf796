//! The one place where the validator is asked about written IR.

use crate::lower;
use gepard_ir::Module;
use gepard_validator::{Validator, Verdict};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// A panic of the validator costs one verdict.
pub(crate) fn check(validator: &mut Validator, modules: [&Module; 2], names: [&str; 2]) -> Verdict {
    let [from, to] = [0, 1].map(|side| lower::function(modules[side], names[side]));
    let judged = catch_unwind(AssertUnwindSafe(|| validator.check_functions(modules[0], from, modules[1], to)));
    judged.map(|judged| judged.verdict).unwrap_or_else(|_| {
        *validator = Validator::new(validator.options.clone());
        gepard_validator::Reason::InternalError("the validator panicked".into()).into()
    })
}
