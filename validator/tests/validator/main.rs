//! What a file under `tests/ir/` cannot express: the interpreter, the text of a counterexample, and generated inputs.

mod classes;
mod interpreter;
mod processor;
mod reports;
mod work;

use gepard_ir::{Module, parse, verify};
use gepard_validator::{Options, Validator, Verdict};

/// In these tests `;` ends a line.
#[track_caller]
fn module(text: &str) -> Module {
    let text = text.replace(';', "\n");
    let module = parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    verify(&module).unwrap_or_else(|error| panic!("{error}\n{text}"));
    module
}

/// The verdict on two bodies of the function that `opening` ends with the header of.
#[track_caller]
fn judge(options: Options, opening: &str, bodies: [&str; 2]) -> Verdict {
    let [source, target] = bodies.map(|body| module(&format!("{opening} {{;{body};}}")));
    Validator::new(options).check_modules(&source, &target).remove(0).verdict
}
