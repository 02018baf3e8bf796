use crate::{Case, function};
use gepard_validator::Fault;

fn calling(header: &str) -> Case {
    function(header).with(
        "declare void @any(); declare void @take(ptr); declare i8 @number(i8); declare ptr @make()
         declare i8 @pure(i8) memory(none) nounwind willreturn; declare i8 @reads() memory(read) nounwind willreturn
         declare i8 @total(i8) memory(none) nounwind willreturn speculatable; declare i32 @personality(...)
         @g = global i8 0",
    )
}

#[test]
fn calls_keep_their_order_and_arguments() {
    calling("void @_()")
        .source("call i8 @number(i8 1); call i8 @number(i8 undef); ret void")
        .correct_edit("undef", "2")
        .fails_by(Fault::Calls, "call i8 @number(i8 2); call i8 @number(i8 1); ret void")
        .fails_by(Fault::Calls, "call i8 @number(i8 1); ret void");
}

#[test]
fn a_callee_reads_and_writes_memory() {
    calling("i8 @_()")
        .source("store i8 1, ptr @g; call void @any(); %r = load i8, ptr @g; store i8 2, ptr @g; ret i8 %r")
        .incorrect_edit("ret i8 %r", "ret i8 1")
        .incorrect_edit("store i8 1, ptr @g", "");
    calling("i8 @_()")
        .source("store i8 1, ptr @g; call i8 @reads(); %r = load i8, ptr @g; ret i8 %r")
        .correct("store i8 1, ptr @g; ret i8 1");
}

#[test]
fn only_escaped_locals_are_in_reach() {
    let body = |before: &str| {
        format!("%a = alloca i8; {before}; store i8 1, ptr %a; call void @any(); %r = load i8, ptr %a; ret i8 %r")
    };
    let case = |before: &str| calling("i8 @_(ptr noundef %p)").source(&body(before));
    case("").correct("call void @any(); ret i8 1");
    case("call void @take(ptr captures(none) %a)").correct_edit("ret i8 %r", "ret i8 1");
    case("call void @take(ptr %a)").incorrect_edit("ret i8 %r", "ret i8 1");
    case("store ptr %a, ptr %p").incorrect_edit("ret i8 %r", "ret i8 1");
}

#[test]
fn a_callee_may_not_return() {
    let hoisted = |attributes: &str| format!("%r = udiv i8 1, %x; call void @any() {attributes}; ret i8 %r");
    let case = |attributes: &str| {
        calling("i8 @_(i8 noundef %x)").source(&format!("call void @any() {attributes}; %r = udiv i8 1, %x; ret i8 %r"))
    };
    case("nounwind willreturn").correct(&hoisted("nounwind willreturn"));
    case("nounwind").fails_by(Fault::Ub, &hoisted("nounwind"));
    case("willreturn").fails_by(Fault::Ub, &hoisted("willreturn"));
}

#[test]
fn calls_without_effects_merge() {
    let twice = |callee: &str, between: &str| {
        format!("%a = call i8 @{callee}; {between}; %b = call i8 @{callee}; %r = sub i8 %a, %b; ret i8 %r")
    };
    let case = || calling("i8 @_(i8 noundef %x)");
    case().source(&twice("pure(i8 %x)", "call void @any()")).correct("call void @any(); ret i8 0");
    case().source(&twice("reads()", "")).correct("ret i8 0");
    case().source(&twice("reads()", "store i8 1, ptr @g")).incorrect("store i8 1, ptr @g; ret i8 0");
}

#[test]
fn only_a_speculatable_call_may_be_hoisted() {
    let case = |callee: &str| {
        calling("i8 @_(i1 noundef %c, i8 noundef %x)")
            .source(&format!("br i1 %c, label %a, label %b; a: %r = call i8 @{callee}(i8 %x); ret i8 %r; b: ret i8 0"))
    };
    let hoisted = |callee: &str| format!("%v = call i8 @{callee}(i8 %x); %r = select i1 %c, i8 %v, i8 0; ret i8 %r");
    case("total").correct(&hoisted("total"));
    case("pure").fails_by(Fault::Ub, &hoisted("pure"));
}

#[test]
fn indirect_calls() {
    calling("void @_(i1 noundef %c, ptr noundef %f)")
        .source("%p = select i1 %c, ptr @any, ptr %f; call void %p(); ret void")
        .correct("br i1 %c, label %a, label %b; a: call void @any(); ret void; b: call void %f(); ret void")
        .incorrect("call void @any(); ret void");
    calling("void @_(ptr noundef %f)")
        .source("call void %f(); ret void")
        .beyond_model("calling convention", "call fastcc void %f(); ret void");
}

#[test]
fn unwinding() {
    let invoke = |attributes: &str| {
        format!(
            "invoke void @any() {attributes} to label %a unwind label %b; a: ret void
             b: %e = landingpad {{ptr, i32}} cleanup; store i8 1, ptr @g; resume {{ptr, i32}} %e"
        )
    };
    let case = || calling("void @_() personality ptr @personality");
    case().source(&invoke("nounwind")).correct("call void @any() nounwind; ret void");
    case()
        .source(&invoke(""))
        .incorrect("call void @any(); ret void")
        .incorrect_edit("resume {ptr, i32} %e", "ret void");
}

#[test]
fn a_tail_call_leaves_the_stack_alone() {
    calling("void @_()")
        .source("%a = alloca i8; call void @take(ptr %a); ret void")
        .incorrect_edit("call", "tail call");
    calling("void @_(ptr %p)").source("call void @take(ptr %p); ret void").correct_edit("call", "tail call");
}

#[test]
fn dropping_noalias_from_a_result_is_no_fault() {
    calling("ptr @_()")
        .source("%r = call noalias ptr @make(); ret ptr %r")
        .beyond_model("weakened", "%r = call ptr @make(); ret ptr %r");
    calling("ptr @_()").source("%r = call ptr @make(); ret ptr %r").incorrect_edit("call", "call noalias");
}

#[test]
fn a_callee_follows_a_long_chain_of_locals() {
    let slots: String = (0..=8).map(|index| format!("%s{index} = alloca ptr; ")).collect();
    let links: String = (0..8).map(|index| format!("store ptr %s{index}, ptr %s{}; ", index + 1)).collect();
    calling("void @_()")
        .options(|options| (options.test_only, options.classify) = (true, false))
        .body(&format!("{slots}store i8 1, ptr %s0; {links}call void @take(ptr %s8); ret void"))
        .incorrect_edit("i8 1", "i8 2");
}

#[test]
fn a_callee_may_call_back_and_change_internal_globals() {
    let body = |attribute: &str, result: &str| {
        format!("store i8 1, ptr @own; call void @any() {attribute}; %r = load i8, ptr @own; ret i8 {result}")
    };
    let case =
        |attribute: &str| calling("i8 @_()").with("; @own = internal global i8 0").source(&body(attribute, "%r"));
    case("").incorrect(&body("", "1"));
    case("nocallback").beyond_model("nocallback", &body("nocallback", "1"));
}

#[test]
fn any_pointer_may_be_passed_for_a_poison_one() {
    let case = |pointer: &str| {
        calling("void @_(ptr %a)")
            .with("; declare void @fill(ptr) memory(argmem: readwrite)")
            .source(&format!("%p = getelementptr i8, ptr %a, i64 poison; call void @fill(ptr {pointer}); ret void"))
    };
    case("%p").beyond_model("poison pointer", "call void @fill(ptr poison); ret void");
    case("poison").beyond_model("poison pointer", "call void @fill(ptr %a); ret void");
    case("%a").incorrect("call void @fill(ptr poison); ret void");

    let lending = |flag: &str| {
        let lend = format!("%p = getelementptr {flag} i8, ptr %a, i64 %i; call void @take(ptr %p)");
        format!("%a = alloca i8; store i8 1, ptr %a; {lend}; %r = load i8, ptr %a; ret i8 %r")
    };
    calling("i8 @_(i64 noundef %i)").source(&lending("inbounds")).beyond_model("poison pointer", &lending(""));
    calling("i8 @_(i64 noundef %i)").source(&lending("")).incorrect(&lending("inbounds"));
    calling("i8 @_(i64 noundef %i)").source(&lending("inbounds")).incorrect_edit("(ptr %p)", "(ptr noundef %p)");
}
