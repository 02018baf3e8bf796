//! `gen` and `run`.

use crate::{Sandbox, assert_has};

#[test]
fn gen_prints_the_same_checkable_module_for_a_seed() {
    let generate = |seed: u32| Sandbox::with(&[]).run(0, &format!("gen --seed {seed} --profile gep")).stdout;
    assert_eq!(generate(1), generate(1));
    assert_ne!(generate(1), generate(2));
    Sandbox::with(&[("f.ll", &generate(1))]).run(0, "check f.ll f.ll");
}

#[test]
fn run_tells_a_result_from_undefined_behaviour() {
    let sandbox = Sandbox::with(&[("f.ll", "define i8 @f(i8 %x, i8 %y) {\n  %q = sdiv i8 %x, %y\n  ret i8 %q\n}\n")]);
    assert_has(sandbox.run(0, "run f.ll -12 4").stdout, "returned: -3");
    assert_eq!(sandbox.json(1, "run f.ll 1 0")[0]["ending"], "undefined behaviour");
    sandbox.run(2, "run f.ll one");
}
