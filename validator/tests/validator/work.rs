//! Every check ends within its budget.

use crate::{judge, module};
use gepard_ir::Version;
use gepard_validator::{Options, Reason, Validator, Verdict};

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect::<Vec<_>>().join(";")
}

#[track_caller]
fn judge_hastily(opening: &str, bodies: [&str; 2]) -> Verdict {
    judge(Options::for_fuzzing(Version(22)), opening, bodies)
}

#[track_caller]
fn assert_over_budget(verdict: Verdict) {
    assert!(matches!(verdict, Verdict::Unknown { reason: Reason::OutOfWork | Reason::TooLarge }), "{verdict:?}");
}

#[test]
fn a_long_loop_of_calls_ends() {
    // The alloca rules out a proof by cut points.
    let body = "%m = call ptr @malloc(i64 8); %a = alloca ptr; store ptr %m, ptr %a; call void @use(ptr %a); %j = add i32 %i, 1";
    let source = format!(
        "e: br label %l; l: %i = phi i32 [0, %e], [%j, %b]; %c = icmp ne i32 %i, 1000; br i1 %c, label %b, label %x
         b: {body}; br label %l; x: ret void"
    );
    let rotated = format!(
        "e: br label %b; b: %i = phi i32 [0, %e], [%j, %b]; {body}; %c = icmp ne i32 %j, 1000
         br i1 %c, label %b, label %x; x: ret void"
    );
    let opening = "declare ptr @malloc(i64); declare void @use(ptr); define void @f()";
    assert_over_budget(judge_hastily(opening, [&source, &rotated]));
}

#[test]
fn many_globals_are_cheap() {
    let sum = |double: &str| {
        let add =
            |n| format!("%v{n} = load i32, ptr @g{n}; %w{n} = {double} %v{n}; %s{} = add i32 %s{n}, %w{n}", n + 1);
        format!("{}; ret i32 %s80", repeated(80, add))
    };
    let opening = repeated(80, |n| format!("@g{n} = global i32 {n}")) + "; define i32 @f(i32 noundef %s0)";
    let word = |target: &str| judge_hastily(&opening, [&sum("mul i32 -1,"), &sum(target)]).word();
    assert_eq!([word("sub i32 0,"), word("sub i32 1,")], ["correct", "incorrect"]);
}

#[test]
fn a_thousand_globals_are_told_apart() {
    let stores =
        |last: usize| repeated(1000, |n| format!("store i8 {}, ptr @g{n}", u8::from(n == last))) + "; ret void";
    let opening = repeated(1000, |n| format!("@g{n} = global i8 0")) + "; define void @f()";
    assert_eq!(judge(Options::new(Version(22)), &opening, [&stores(998), &stores(999)]).word(), "incorrect");
}

#[test]
fn each_of_many_parameters_keeps_its_promise() {
    let params: Vec<String> = (0..70).map(|n| format!("ptr noalias %p{n}")).collect();
    let opening = format!("define i8 @f({})", params.join(", "));
    let source = "store i8 1, ptr %p68; store i8 2, ptr %p69; %v = load i8, ptr %p68; ret i8 %v";
    let target = |value: u8| format!("store i8 1, ptr %p68; store i8 2, ptr %p69; ret i8 {value}");
    let word = |value: u8| judge(Options::new(Version(22)), &opening, [source, &target(value)]).word();
    assert_eq!([word(1), word(2)], ["correct", "incorrect"]);
}

#[test]
fn many_escaping_allocas_end() {
    let slots = repeated(500, |n| format!("%a{n} = alloca i32"));
    let uses = repeated(500, |n| format!("store i32 %x, ptr %a{n}; call void @use(ptr %a{n})"));
    let [source, target] = ["%y = freeze i32 %x;", ""].map(|unused| format!("{slots}; {uses}; {unused} ret void"));
    assert_over_budget(judge_hastily("declare void @use(ptr); define void @f(i32 %x)", [&source, &target]));
}

#[test]
fn a_huge_initializer_is_compared_without_being_encoded() {
    let text = |last: usize| {
        let numbers: Vec<String> = (0..50_000).chain([last]).map(|number| format!("i32 {number}")).collect();
        let table = format!("@t = constant [50001 x i32] [{}]", numbers.join(", "));
        module(&format!(
            "{table}; define i32 @f(i64 %i) {{ %p = getelementptr i32, ptr @t, i64 %i; %r = load i32, ptr %p; ret i32 %r }}"
        ))
    };
    let words = |last: usize| {
        let judgements = Validator::new(Options::new(Version(22))).check_modules(&text(0), &text(last));
        judgements.iter().map(|found| found.verdict.word()).collect::<Vec<_>>()
    };
    assert_eq!(words(0), ["correct"]);
    assert_eq!(words(1), ["unknown", "unknown"]);
}
