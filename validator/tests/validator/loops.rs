use crate::{Case, function};

/// The budget of a campaign is enough for these, and keeps the bound low.
fn quick(header: &str) -> Case {
    function(header).options(|options| options.solver_budget_ms = 900)
}

fn sum_of_threes(limit: &str) -> String {
    format!(
        "br label %l; l: %i = phi i8 [0, %0], [%j, %l]; %s = phi i8 [0, %0], [%t, %l]; %t = add i8 %s, 3; %j = add i8 %i, 1
         %c = icmp eq i8 %j, {limit}; br i1 %c, label %e, label %l; e: ret i8 %t"
    )
}

#[test]
fn a_bound_that_covers_every_run_is_a_proof() {
    quick("i8 @_()").source(&sum_of_threes("40")).correct("ret i8 120").incorrect("ret i8 117");
}

#[test]
fn any_other_bound_is_stated() {
    quick("i8 @_(i8 noundef %n)")
        .looping_source(&sum_of_threes("%n"))
        .is("bounded", "%r = mul i8 %n, 3; ret i8 %r")
        .incorrect("%r = mul i8 %n, 4; ret i8 %r");
}

#[test]
fn a_fault_past_the_bound_is_found_by_running() {
    quick("i8 @_(i8 noundef %n)")
        .body(&sum_of_threes("%n"))
        .incorrect("%m = and i8 %n, 15; %r = mul i8 %m, 3; ret i8 %r");
}

#[test]
fn nested_loops() {
    quick("i8 @_(i8 noundef %x)")
        .source(
            "br label %outer; outer: %i = phi i8 [0, %0], [%i1, %latch]; %s = phi i8 [0, %0], [%u, %latch]; br label %inner
             inner: %j = phi i8 [0, %outer], [%j1, %inner]; %t = phi i8 [%s, %outer], [%u, %inner]; %u = add i8 %t, %x
             %j1 = add i8 %j, 1; %c = icmp ult i8 %j, %i; br i1 %c, label %inner, label %latch
             latch: %i1 = add i8 %i, 1; %d = icmp ult i8 %i1, 3; br i1 %d, label %outer, label %e; e: ret i8 %u",
        )
        .correct("%r = mul i8 %x, 6; ret i8 %r")
        .incorrect_edit("ult i8 %j,", "ule i8 %j,");
}

#[test]
fn a_loop_that_stores() {
    quick("void @_(ptr noundef %p)")
        .source(
            "br label %l; l: %i = phi i64 [0, %0], [%j, %l]; %q = getelementptr i8, ptr %p, i64 %i; store i8 7, ptr %q
             %j = add i64 %i, 1; %c = icmp ult i64 %j, 4; br i1 %c, label %l, label %e; e: ret void",
        )
        .correct("call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 4, i1 false); ret void")
        .incorrect("call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 3, i1 false); ret void");
}

#[test]
fn only_a_loop_that_must_progress_may_go() {
    let spin = "br label %l; l: br i1 %c, label %l, label %e; e: ret void";
    quick("void @_(i1 noundef %c) mustprogress").source(spin).correct("ret void");
    quick("void @_(i1 noundef %c)").source(spin).incorrect("ret void");
}

#[test]
fn a_request_to_vectorize_allows_reordering_floats() {
    let sum = |hint: &str| {
        format!(
            "br label %l; l: %i = phi i8 [0, %0], [%j, %l]; %s = phi half [0.0, %0], [%t, %l]; %t = fadd half %s, %x
             %j = add i8 %i, 1; %c = icmp ult i8 %j, 7; br i1 %c, label %l, label %e{hint}; e: ret half %t"
        )
    };
    let case = || {
        quick("half @_(half noundef %x)").with("!0 = distinct !{!0, !1}; !1 = !{!\"llvm.loop.vectorize.width\", i32 2}")
    };
    let product = "%r = fmul half %x, 7.0; ret half %r";
    case().source(&sum("")).incorrect(product);
    case().source(&sum(", !llvm.loop !0")).beyond_model("a request to vectorize", product);
}
