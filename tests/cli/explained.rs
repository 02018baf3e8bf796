//! How a counterexample and an error read.

use crate::{Sandbox, assert_has, function, lacks};

fn pair(signature: &str, source: &str, target: &str) -> String {
    let define = |name: &str, body: &str| format!("define {} {{\n{body}\n}}\n", signature.replace('@', name));
    format!("declare void @g(ptr)\n{}{}", define("@src", source), define("@tgt", target))
}

fn report(pair: &str) -> String {
    Sandbox::with(&[("in.ll", pair)]).run(1, "check in.ll").stdout
}

#[test]
fn a_callee_is_shown_to_write_and_to_free() {
    let stored = "store i8 1, ptr %p\ncall void @g(ptr %p)\n";
    let [source, target] = ["%v = load i8, ptr %p\nret i8 %v", "ret i8 1"].map(|end| format!("{stored}{end}"));
    assert_has(report(&pair("i8 @(ptr %p)", &source, &target)), "; the callee writes ");
    let [load, call] = ["%v = load i8, ptr %p\n", "call void @g(ptr %p)\n"];
    let sunk = pair("void @(ptr %p)", &format!("{load}{call}ret void"), &format!("{call}{load}ret void"));
    assert_has(report(&sunk), "; the callee frees what %p points to");
}

#[test]
fn memory_differs_in_the_type_that_was_stored() {
    let store = |value| format!("%a = getelementptr i8, ptr %p, i64 4\nstore float {value}, ptr %a\nret void");
    let text = report(&pair("void @(ptr %p)", &store("1.0"), &store("2.0")));
    assert_has(text, "Afterwards %p+4 holds 1.0 in the source and 2.0 in the target.");
}

#[test]
fn the_flag_that_makes_poison_is_named_at_the_marked_instruction() {
    let text = report(&(function("src", "mul i8 %x, 2") + &function("tgt", "shl nsw i8 %x, 1")));
    assert_has(text, "> %y = shl nsw i8 %x, 1    ; poison, by nsw");
}

#[test]
fn a_claim_of_the_definition_is_named_after_the_steps() {
    let claiming = function("tgt", "mul i8 %x, 2").replace("define i8", "define range(i8 0, 9) i8");
    assert_has(report(&(function("src", "mul i8 %x, 2") + &claiming)), "; the definition gains range on its result");
}

#[test]
fn a_long_trace_is_folded_around_the_difference() {
    let count = |limit| {
        format!(
            "e:\nbr label %l\nl:\n%i = phi i8 [0, %e], [%j, %l]\n%j = add i8 %i, 1\n%c = icmp ult i8 %j, {limit}\n\
             br i1 %c, label %l, label %x\nx:\nret i8 %j"
        )
    };
    let text = report(&pair("i8 @()", &count(40), &count(39)));
    assert_has(&text, " steps ...");
    assert_has(&text, "> %c = icmp ult i8 %j, 39    ; false");
    assert!(text.lines().count() < 70, "{text}");
}

#[test]
fn a_driver_shows_the_wrong_value_without_gepard() {
    if lacks(&["/usr/bin/opt-22"]) {
        return;
    }
    let sandbox = Sandbox::with(&[("in.ll", &(function("src", "mul i8 %x, 2") + &function("tgt", "shl i8 %x, 2")))]);
    sandbox.run(1, "check in.ll --llvm 22 --emit-driver driver.ll");
    let ran = sandbox.shell("lli-22 driver.ll");
    assert_eq!((ran.code, ran.stdout.as_str()), (1, "the result: the source gives 2, and the target 4\n"));
}

#[test]
fn colour_is_for_terminals_unless_asked_for() {
    let sandbox = Sandbox::with(&[("in.ll", &(function("src", "mul i8 %x, 2") + &function("tgt", "shl i8 %x, 1")))]);
    assert!(!sandbox.run(0, "check in.ll").stdout.contains('\x1b'));
    assert_has(sandbox.run(0, "check in.ll --color always").stdout, "\x1b[32m");
}

#[test]
fn an_error_shows_its_line_with_a_caret() {
    let ran = Sandbox::with(&[("in.ll", "\n  junk\n")]).run(2, "check in.ll --passes dce");
    assert_has(ran.stderr, "in.ll:2:3: expected a definition or a declaration, found `junk`\n    junk\n    ^");
}
