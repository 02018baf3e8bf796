//! Attributes and metadata.

use crate::function;

const DECLARATIONS: &str =
    "declare void @any(); declare void @take(ptr); declare ptr @malloc(i64); @g = global ptr null";

#[test]
fn attributes_of_values_may_be_dropped_but_not_added() {
    let claims = [
        ("i8", "noundef"),
        ("i8", "range(i8 -3, 9)"),
        ("ptr", "nonnull"),
        ("ptr", "align 4"),
        ("ptr", "dereferenceable(2)"),
        ("ptr", "dereferenceable_or_null(2)"),
        ("half", "nofpclass(inf)"),
    ];
    for (ty, claim) in claims {
        let (plain, body) = (format!("{ty} @_({ty} %x)"), format!("ret {ty} %x"));
        for strong in [format!("{ty} @_({ty} {claim} %x)"), format!("{claim} {plain}")] {
            function(&strong).source(&body).target_header(&plain).correct(&body);
            function(&plain).body(&body).target_header(&strong).incorrect(&body);
        }
        let call = |claim: &str| format!("call void @use({ty} {claim} %x); ret void");
        function(&format!("void @_({ty} %x)"))
            .with(&format!("declare void @use({ty})"))
            .only_drops(&call(claim), &call(""));
    }
}

#[test]
fn metadata_of_loads_may_be_dropped_but_not_added() {
    let claims = [
        ("i8", "range", "i8 0, i8 9"),
        ("i8", "noundef", ""),
        ("ptr", "nonnull", ""),
        ("ptr", "align", "i64 4"),
        ("ptr", "dereferenceable", "i64 4"),
    ];
    for (ty, kind, operands) in claims {
        let load = |metadata: &str| format!("%r = load {ty}, ptr %p{metadata}; ret {ty} %r");
        function(&format!("{ty} @_(ptr noundef %p)"))
            .with(&format!("!0 = !{{{operands}}}"))
            .only_drops(&load(&format!(", !{kind} !0")), &load(""));
    }
}

#[test]
fn a_function_is_held_to_its_attributes() {
    let (load, store, call) = ("load i8, ptr %p", "store i8 0, ptr %p", "call void @any()");
    let promises = [
        ("readonly", "", load, store),
        ("captures(none)", "", load, "store ptr %p, ptr @g"),
        ("captures(none)", "", "call void @take(ptr captures(none) %p)", "call void @take(ptr %p)"),
        ("", "memory(read)", load, store),
        ("", "memory(argmem: readwrite)", store, "store ptr null, ptr @g"),
        ("", "nounwind", "call void @any() nounwind", call),
        ("", "willreturn", "call void @any() willreturn", call),
        ("", "nofree", "call void @any() nofree", call),
        ("", "noreturn", "call void @any() noreturn", call),
    ];
    for (of_parameter, of_function, kept, broken) in promises {
        let case = |body: &str| {
            function("void @_(ptr noundef %p)")
                .with(DECLARATIONS)
                .source(body)
                .target_header(&format!("void @_(ptr noundef {of_parameter} %p) {of_function}"))
        };
        let [kept, broken] = [kept, broken].map(|body| format!("{body}; ret void"));
        case(&kept).correct(&kept);
        case(&broken).incorrect(&broken);
    }
}

#[test]
fn promises_without_a_model_are_not_proved() {
    let promises = [
        ("nosync", "call void @any() nosync", "call void @any()"),
        ("nosync", "store i8 0, ptr @g", "store volatile i8 0, ptr @g"),
        ("norecurse", "call void @any() nocallback", "call void @any()"),
    ];
    for (attribute, kept, broken) in promises {
        let header = format!("void @_() {attribute}");
        let [kept, broken] = [kept, broken].map(|body| format!("{body}; ret void"));
        function("void @_()").with(DECLARATIONS).source(&kept).target_header(&header).correct(&kept);
        function("void @_()")
            .with(DECLARATIONS)
            .source(&broken)
            .target_header(&header)
            .beyond_model(attribute, &broken);
        function(&header).with(DECLARATIONS).source(&broken);
    }
    let division = "%r = udiv i8 1, %x; ret i8 %r";
    let case = || function("i8 @_(i8 %x)").source(division);
    case().target_header("i8 @_(i8 %x) speculatable").beyond_model("speculatable", division);
    case().target_header("fastcc i8 @_(i8 %x)").beyond_model("calling convention", division);
}

#[test]
fn unchecked_metadata_is_matched_by_place_and_not_by_name() {
    let loads =
        |first: &str, second: &str| format!("%1 = load i8, ptr %p{first}; %2 = load i8, ptr %q{second}; ret i8 %1");
    function("i8 @_(ptr %p, ptr %q)")
        .with("!0 = !{}")
        .source(&loads(", !invariant.load !0", ""))
        .correct("%renamed = load i8, ptr %p, !invariant.load !0; ret i8 %renamed")
        .beyond_model("not checked", &loads("", ", !invariant.load !0"));
    function("void @_(ptr %p)")
        .source("call ptr @llvm.invariant.start.p0(i64 1, ptr %p); ret void")
        .correct("ret void")
        .beyond_model("invariant", "call ptr @llvm.invariant.start.p0(i64 2, ptr %p); ret void");
}

#[test]
fn a_noalias_result_must_be_new_and_unshared() {
    let case =
        |body: &str| function("ptr @_(ptr %p)").with(DECLARATIONS).source(body).target_header("noalias ptr @_(ptr %p)");
    let new = "%r = call ptr @malloc(i64 1); ret ptr %r";
    case(new).correct(new);
    for old in ["ret ptr %p", "%r = call ptr @malloc(i64 1); store ptr %r, ptr @g; ret ptr %r"] {
        case(old).beyond_model("noalias result", old);
    }
}

#[test]
fn noalias_and_byval_parameters_stand_apart() {
    let body = |result: &str| format!("store i8 1, ptr %p; store i8 2, ptr %q; %r = load i8, ptr %p; ret i8 {result}");
    for attribute in ["noalias", "byval(i8)"] {
        function(&format!("i8 @_(ptr noundef {attribute} %p, ptr noundef %q)"))
            .source(&body("%r"))
            .correct(&body("1"))
            .incorrect(&body("2"));
    }
    function("i8 @_(ptr noundef %p, ptr noundef %q)")
        .source(&body("%r"))
        .target_header("i8 @_(ptr noundef noalias %p, ptr noundef %q)")
        .incorrect(&body("%r"));
}

#[test]
fn alias_metadata() {
    let case = || {
        function("i8 @_(ptr noundef %p, ptr noundef %q)").with(
            r#"declare void @any(); !0 = !{!"root"}; !1 = !{!"a", !0, i64 0}; !2 = !{!"b", !0, i64 0}; !3 = !{!1, !1, i64 0}
            !4 = !{!2, !2, i64 0}; !5 = distinct !{!5}; !6 = distinct !{!6, !5}; !7 = !{!6}"#,
        )
    };
    let body = |first: &str, second: &str| {
        format!("store i8 1, ptr %p, {first}; store i8 2, ptr %q, {second}; %r = load i8, ptr %p; ret i8 %r")
    };
    for (first, apart) in [("!tbaa !3", "!tbaa !4"), ("!alias.scope !7", "!noalias !7")] {
        case().source(&body(first, apart)).correct_edit("ret i8 %r", "ret i8 1");
        case().source(&body(first, first)).incorrect_edit("ret i8 %r", "ret i8 1").incorrect(&body(first, apart));
    }
    let across = |tag: &str| format!("store i8 1, ptr %p, !tbaa !3; call void @any(), !tbaa {tag}; ret i8 0");
    case().only_drops(&across("!4"), &across("!3"));
}
