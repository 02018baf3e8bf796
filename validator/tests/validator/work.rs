//! Every check ends within its budget, and a larger budget loses no counterexample.

use crate::{function, module, summary};
use gepard_ir::{Version, parse};
use gepard_validator::{Options, Validator};

fn repeated(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect::<Vec<_>>().join(";")
}

fn hastily(options: &mut Options) {
    *options = Options::for_fuzzing(options.version);
}

fn is_over_budget(verdict: &str) -> bool {
    verdict.starts_with("unknown: the budget of work ran out")
        || verdict.starts_with("unknown: the encoding is too large")
}

#[test]
fn a_counterexample_is_found_at_every_budget() {
    let [source, target] = [include_str!("../work/histogram.src.ll"), include_str!("../work/histogram.tgt.ll")]
        .map(|text| parse(text).unwrap());
    let reasons = [100, 300, 10_000, u64::MAX].map(|budget| {
        let mut options = Options::new(Version(16));
        options.solver_budget_ms = budget;
        summary(&Validator::new(options).check_modules(&source, &target)[0].verdict)
    });
    assert_eq!(reasons, ["incorrect: memory"; 4]);
}

#[test]
fn a_long_loop_of_calls_ends() {
    let body = "%m = call ptr @malloc(i64 8); call void @use(ptr %m); %j = add i32 %i, 1";
    let source = format!(
        "e: br label %l; l: %i = phi i32 [0, %e], [%j, %b]; %c = icmp ne i32 %i, 1000; br i1 %c, label %b, label %x
         b: {body}; br label %l; x: ret void"
    );
    let rotated = format!(
        "e: br label %b; b: %i = phi i32 [0, %e], [%j, %b]; {body}; %c = icmp ne i32 %j, 1000
         br i1 %c, label %b, label %x; x: ret void"
    );
    let case = function("void @_()").with("declare ptr @malloc(i64); declare void @use(ptr)").options(hastily);
    case.body(&source).expect(&rotated, is_over_budget);
}

#[test]
fn many_globals_are_cheap() {
    let sum = |double: &str| {
        let add =
            |n| format!("%v{n} = load i32, ptr @g{n}; %w{n} = {double} %v{n}; %s{} = add i32 %s{n}, %w{n}", n + 1);
        format!("{}; ret i32 %s80", repeated(80, add))
    };
    function("i32 @_(i32 noundef %s0)")
        .with(&repeated(80, |n| format!("@g{n} = global i32 {n}")))
        .options(hastily)
        .body(&sum("mul i32 -1,"))
        .correct(&sum("sub i32 0,"))
        .incorrect(&sum("sub i32 1,"));
}

#[test]
fn many_escaping_allocas_end() {
    let slots = repeated(500, |n| format!("%a{n} = alloca i32"));
    let uses = repeated(500, |n| format!("store i32 %x, ptr %a{n}; call void @use(ptr %a{n})"));
    let body = format!("{slots}; {uses}; ret void");
    function("void @_(i32 %x)")
        .with("declare void @use(ptr)")
        .options(hastily)
        .body(&body)
        .expect(&body, is_over_budget);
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
