//! What has no semantics is refused by name and line, and odd types and sizes do no harm.

use crate::function;

#[test]
fn refusals_name_the_construct_its_line_and_its_side() {
    let constructs = [
        ("%r = call i64 @llvm.readcyclecounter()", "the intrinsic @llvm.readcyclecounter"),
        ("%r = load <vscale x 2 x i8>, ptr %p", "the type <vscale x 2 x i8>"),
        ("%r = load [5000 x i8], ptr %p", "a value of more than 4096 scalars"),
        ("%r = fneg x86_fp80 zeroinitializer", "floating-point arithmetic on x86_fp80"),
        ("%r = load i8, ptr %p, !novel !{}", "the metadata !novel"),
        ("call void %p() returns_twice", "the attribute returns_twice"),
        (r#"call void %p() ["deopt"()]"#, r#"the operand bundle "deopt""#),
    ];
    for (line, construct) in constructs {
        let (case, odd) = (function("void @_(ptr %p)"), format!("{line}; ret void"));
        case.clone().body(&odd).is(&format!("unsupported: {construct} at line 3 of the source"), "ret void");
        case.body("ret void").is(&format!("unsupported: {construct} at line 6 of the target"), &odd);
    }
    function("void @_()")
        .body("ret void")
        .target_header("void @_() prologue i8 144")
        .is("unsupported: prologue data at line 5 of the target", "ret void");
}

#[test]
fn types_without_bytes() {
    for ty in ["{}", "[0 x i32]", "[1000000000 x {}]"] {
        function(&format!("{ty} @_(ptr %p, i1 %c, {ty} %v)"))
            .with(&format!("declare {ty} @strlen({ty}); @g = constant {ty} zeroinitializer"))
            .source(&format!(
                "%a = alloca {ty}; store {ty} %v, ptr %a; %l = load {ty}, ptr @g; %s = select i1 %c, {ty} %l, {ty} %v
                 %f = freeze {ty} %s; %q = getelementptr {ty}, ptr %p, i64 3; %r = call {ty} @strlen({ty} %f); ret {ty} %r"
            ));
    }
    function("void @_()")
        .with("declare ptr @memcpy({ptr, ptr}, {}, i64)")
        .source("call ptr @memcpy({ptr, ptr} zeroinitializer, {} poison, i64 1); ret void");
}

#[test]
fn huge_objects_cost_nothing() {
    function("i8 @_(i32 noundef %i)")
        .source(
            "%a = alloca [1099511627776 x i8]; call void @llvm.memset.p0.i64(ptr %a, i8 5, i64 1099511627776, i1 false)
             %p = getelementptr i8, ptr %a, i32 %i; %r = load i8, ptr %p; ret i8 %r",
        )
        .correct("ret i8 5")
        .incorrect("ret i8 6");
}

#[test]
fn a_size_does_not_wrap_at_the_pointers_width() {
    let body = "ret void";
    function("void @_(ptr dereferenceable(1) %p)")
        .with(r#"target datalayout = "p:32:32""#)
        .source(body)
        .target_header("void @_(ptr dereferenceable(4294967297) %p)")
        .incorrect(body);
}

#[test]
fn a_shift_that_is_undone_is_a_mask_at_any_width() {
    function("i12800 @_(i12800 %x, i12800 %y)")
        .source("%a = shl i12800 %x, %y; %r = lshr i12800 %a, %y; ret i12800 %r")
        .options(|options| options.solver_budget_ms = 100)
        .correct("%m = lshr i12800 -1, %y; %r = and i12800 %m, %x; ret i12800 %r");
}

#[test]
fn signs_that_cancel_in_a_division_need_no_divider() {
    let typed = |text: &str| text.replace('T', "<16 x double>");
    function(&typed("T @_(T %x, T %y)"))
        .source(&typed("%a = fneg T %x; %b = fneg T %y; %r = fdiv T %a, %b; ret T %r"))
        .correct(&typed("%r = fdiv T %x, %y; ret T %r"));
}
