//! Whole modules: what each owes to the outside.

use crate::{module, summary};
use gepard_ir::Version;
use gepard_validator::{Options, Validator};

#[track_caller]
fn check(source: &str, target: &str, expected: &[(&str, &str)]) {
    let judgements = Validator::new(Options::new(Version(22))).check_modules(&module(source), &module(target));
    let found: Vec<_> = judgements.iter().map(|found| (found.name.clone(), summary(&found.verdict))).collect();
    assert_eq!(found, expected.iter().map(|&(name, verdict)| (name.into(), verdict.into())).collect::<Vec<_>>());
}

#[test]
fn only_an_exact_definition_may_be_inlined() {
    let callee = |linkage: &str| format!("define {linkage} i8 @one() {{ ret i8 1 }}");
    let source = |linkage: &str| format!("{}; define i8 @f() {{ %r = call i8 @one(); ret i8 %r }}", callee(linkage));
    check(&source("internal"), "define i8 @f() { ret i8 1 }", &[("f", "correct")]);
    check(&source("internal"), "define i8 @f() { ret i8 2 }", &[("f", "incorrect: value")]);
    let inlined = format!("{}; define i8 @f() {{ ret i8 1 }}", callee("weak"));
    check(&source("weak"), &inlined, &[("one", "correct"), ("f", "incorrect: calls")]);
}

#[test]
fn a_fault_in_an_internal_callee_shows_in_its_caller() {
    let text = |flag: &str, argument: &str| {
        format!(
            "define internal i8 @next(i8 %x) {{ %r = add {flag} i8 %x, 1; ret i8 %r }}
             define i8 @f(i8 noundef %x) {{ %r = call i8 @next(i8 {argument}); ret i8 %r }}"
        )
    };
    check(&text("", "3"), &text("nsw", "3"), &[("f", "correct")]);
    check(&text("", "%x"), &text("nsw", "%x"), &[("f", "incorrect: poison")]);
}

#[test]
fn a_lookup_table_is_checked() {
    let source = "define i8 @f(i1 noundef %c) { %r = select i1 %c, i8 5, i8 3; ret i8 %r }";
    let target = |entries: &str| {
        format!(
            "@table = private constant [2 x i8] {entries}; define i8 @f(i1 noundef %c) {{ %i = zext i1 %c to i64
             %p = getelementptr i8, ptr @table, i64 %i; %r = load i8, ptr %p; ret i8 %r }}"
        )
    };
    check(source, &target("[i8 3, i8 5]"), &[("f", "correct")]);
    check(source, &target("[i8 3, i8 4]"), &[("f", "incorrect: value")]);
}

#[test]
fn exported_globals_stay() {
    let source = "@g = global i16 258";
    check(source, "@g = global [2 x i8] [i8 2, i8 1], align 2", &[("g", "correct")]);
    for target in ["@g = global i16 259", "@g = constant i16 258", "@other = global i16 258"] {
        check(source, target, &[("g", "incorrect: global")]);
    }
}

#[test]
fn an_aggregate_of_poison_is_poison() {
    let (members, whole) = ("@g = global { i16, i8 } { i16 poison, i8 poison }", "@g = global { i16, i8 } poison");
    check(members, whole, &[("g", "correct")]);
    check("@g = global { i16, i8 } { i16 poison, i8 0 }", whole, &[("g", "incorrect: global")]);
}
