//! Promises about what unknown callees access.

use crate::{Case, function};

const SCOPES: &str =
    "declare void @g(); declare void @keep(ptr); !0 = distinct !{!0}; !1 = distinct !{!1, !0}; !2 = !{!1}";

fn case(parameter: &str) -> Case {
    function(&format!("i8 @_(ptr noundef {parameter} %p)")).with(SCOPES)
}

#[test]
fn a_callee_keeps_off_a_noalias_parameter() {
    let source = "store i8 1, ptr %p; call void @g(); %r = load i8, ptr %p; store i8 2, ptr %p; ret i8 %r";
    let target = "call void @g() nounwind willreturn; store i8 2, ptr %p; ret i8 1";
    let source = source.replace("@g()", "@g() nounwind willreturn");
    case("noalias").source(&source).correct(target).incorrect(&target.replace("ret i8 1", "ret i8 2"));
    case("").source(&source).incorrect(target);
    case("").source(&source).target_header("i8 @_(ptr noundef noalias %p)").incorrect(&source);
}

#[test]
fn unless_it_is_given_the_pointer() {
    case("noalias")
        .source("store i8 1, ptr %p; call void @keep(ptr %p); %r = load i8, ptr %p; ret i8 %r")
        .incorrect_edit("ret i8 %r", "ret i8 1");
}

#[test]
fn scopes_on_a_call_cover_the_callee() {
    let body = |tag: &str| {
        format!("store i8 1, ptr %p, !alias.scope !2; call void @g(){tag}; %r = load i8, ptr %p; ret i8 %r")
    };
    case("").source(&body(", !noalias !2")).correct_edit("ret i8 %r", "ret i8 1");
    case("").only_drops(&body(", !noalias !2"), &body(""));
}

#[test]
fn also_one_that_is_followed() {
    let call = |tag: &str| {
        format!("store i8 1, ptr %p, !alias.scope !2; call void @set(ptr %q){tag}; %r = load i8, ptr %p; ret i8 %r")
    };
    let inlined = "store i8 1, ptr %p; store i8 2, ptr %q; ret i8 1";
    let case = || {
        function("i8 @_(ptr noundef %p, ptr noundef %q)")
            .with(SCOPES)
            .with(";define void @set(ptr %q) { store i8 2, ptr %q; ret void }")
    };
    case().source(&call(", !noalias !2")).correct(inlined);
    case().source(&call("")).incorrect(inlined);
}

#[test]
fn a_callee_does_not_free_what_it_keeps_off() {
    let call = "call void @g() nounwind willreturn";
    case("noalias")
        .source(&format!("store i8 1, ptr %p; {call}; ret i8 0"))
        .correct(&format!("{call}; store i8 1, ptr %p; ret i8 0"));
}
