//! Whole modules: what each owes to the outside.

use crate::{module, summary};
use gepard_ir::Version;
use gepard_validator::{Judgement, Options, Validator};

#[track_caller]
fn judge(source: &str, target: &str) -> Vec<Judgement> {
    let (source, target) = (module(source), module(target));
    let work = move || Validator::new(Options::new(Version(22))).check_modules(&source, &target);
    std::thread::Builder::new().stack_size(Validator::STACK_BYTES).spawn(work).unwrap().join().unwrap()
}

#[track_caller]
fn check(source: &str, target: &str, expected: &[(&str, &str)]) {
    let judgements = judge(source, target);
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
    check(&text("nsw", "3"), &text("", "3"), &[("next", "correct"), ("f", "correct")]);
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

fn counter(initial: i32, step: &str, read: &str) -> String {
    format!(
        "@n = internal global i8 {initial}; define void @bump() {{ %a = load i8, ptr @n; %b = {step}; store i8 %b, ptr @n; ret void }}
         define i8 @get() {{ %a = load i8, ptr @n; ret i8 {read} }}"
    )
}

#[test]
fn an_internal_variable_keeps_its_value_between_calls() {
    let source = counter(0, "add i8 %a, 1", "%a");
    check(&source, &counter(0, "sub i8 %a, -1", "%a"), &[("bump", "correct"), ("get", "correct")]);
    check(&source, &counter(0, "add i8 %a, 2", "%a"), &[("bump", "incorrect: calls"), ("get", "correct")]);
    check(&source, &counter(0, "add i8 %a, 1", "0"), &[("bump", "correct"), ("get", "incorrect: value")]);
    check(&source, &counter(1, "add i8 %a, 1", "%a"), &[("bump", "correct"), ("get", "incorrect: value")]);
}

#[test]
fn a_value_that_it_never_holds_is_no_counterexample() {
    let source = counter(0, "and i8 %a, 7", "%a");
    check(
        &source,
        "define void @bump() { ret void }; define i8 @get() { ret i8 0 }",
        &[("bump", "bounded"), ("get", "bounded")],
    );
}

#[test]
fn a_variable_that_is_never_read_may_go() {
    check(
        "@n = internal global i8 0; define void @f(i8 %x) { store i8 %x, ptr @n; ret void }",
        "define void @f(i8 %x) { ret void }",
        &[("f", "correct")],
    );
}

#[test]
fn a_variable_may_be_split() {
    let source = "@s = internal global [2 x i8] [i8 1, i8 2]
        define i8 @swap(i8 %x) { %p = getelementptr i8, ptr @s, i64 1; %r = load i8, ptr %p; store i8 %x, ptr %p; ret i8 %r }";
    let target = |stored: &str| {
        format!(
            "@s.1 = internal global i8 2; define i8 @swap(i8 %x) {{ %r = load i8, ptr @s.1; store i8 {stored}, ptr @s.1; ret i8 %r }}"
        )
    };
    check(source, &target("%x"), &[("swap", "bounded")]);
    check(source, &target("0"), &[("swap", "incorrect: value")]);
}

#[test]
fn a_function_may_become_an_alias() {
    let function = |name: &str, result: i32| format!("define i8 @{name}() unnamed_addr {{ ret i8 {result} }};");
    let target = function("a", 1) + "@b = unnamed_addr alias i8 (), ptr @a";
    check(&(function("a", 1) + &function("b", 1)), &target, &[("a", "correct"), ("b", "correct")]);
    check(&(function("a", 1) + &function("b", 2)), &target, &[("a", "correct"), ("b", "incorrect: value")]);
}

#[test]
fn several_jobs_give_the_same_verdicts() {
    let text = |flag: &str| {
        (0..5)
            .map(|n| format!("define i8 @f{n}(i8 %x) {{ %r = add {flag} i8 %x, {n}; ret i8 %r }};"))
            .collect::<String>()
    };
    let verdicts = |jobs: usize| {
        let mut options = Options::new(Version(22));
        options.jobs = jobs;
        let judgements = Validator::new(options).check_modules(&module(&text("")), &module(&text("nsw")));
        judgements.iter().map(|found| (found.name.clone(), found.verdict.word())).collect::<Vec<_>>()
    };
    assert_eq!(verdicts(3), verdicts(1));
    assert_eq!(verdicts(3).iter().filter(|found| found.1 == "incorrect").count(), 4);
}

#[test]
fn an_export_may_not_become_internal() {
    check("define void @f() { ret void }", "define internal void @f() { ret void }", &[("f", "incorrect: global")]);
    check("@g = global i8 0", "@g = thread_local global i8 0", &[("g", "incorrect: global")]);
}

#[test]
fn zero_has_several_spellings() {
    let text = |zero: &str| {
        format!(
            "@n = internal global [1 x {{ i8 }}] {zero}; define i8 @f() {{ %r = load volatile i8, ptr @n; ret i8 %r }}"
        )
    };
    check(&text("[{ i8 } { i8 0 }]"), &text("zeroinitializer"), &[("f", "correct")]);
}

#[track_caller]
fn is_undecided(source: &str, target: &str, name: &str) {
    let judgements = judge(source, target);
    let found = summary(&judgements.iter().find(|found| found.name == name).unwrap().verdict);
    assert!(found.starts_with("unknown: the runs differ"), "{found}");
}

#[test]
fn a_variable_that_moves_into_a_larger_one_refutes_nothing() {
    let body = "define ptr @f() { store i8 1, ptr @g; ret ptr @g }";
    let moved = "@all = private global [2 x i8] zeroinitializer; @g = alias i8, getelementptr (i8, ptr @all, i64 1)";
    is_undecided(&format!("@g = global i8 0; {body}"), &format!("{moved}; {body}"), "f");
}

#[test]
fn a_callee_that_captures_nothing_cannot_tell_the_copies_of_a_recursion_apart() {
    let text = |body: &str| {
        format!("declare void @use(ptr captures(none)); define void @f(ptr byval(i8) %p) {{ br label %a; a: {body} }}")
    };
    let source = text("call void @use(ptr %p); call void @f(ptr byval(i8) %p); ret void");
    is_undecided(&source, &text("call void @use(ptr %p); br label %a"), "f");
}
