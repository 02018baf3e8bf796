//! Proofs by cut points. A fault that only a late iteration shows must never be `correct`.

use crate::{Case, function};

fn quick(header: &str) -> Case {
    function(header).options(|options| options.solver_budget_ms = 900)
}

impl Case {
    #[track_caller]
    fn unproved_edit(self, old: &str, new: &str) -> Self {
        let target = self.edited(old, new);
        self.expect(&target, |found| found != "correct" && found != "always UB")
    }
}

/// `%i` counts from 0 to `%n`, and `%s` becomes `%t`.
fn counting(body: &str) -> String {
    format!(
        "br label %l; l: %i = phi i32 [0, %0], [%j, %l]; %s = phi i64 [0, %0], [%t, %l]; {body}
         %j = add nsw i32 %i, 1; %c = icmp slt i32 %j, %n; br i1 %c, label %l, label %e; e: ret i64 %t"
    )
}

#[test]
fn a_loop_that_keeps_its_shape_is_proved() {
    quick("i64 @_(i32 noundef %n, i64 %x)")
        .source(&counting("%m = mul i64 %s, 2; %t = add i64 %m, %x"))
        .correct_edit("mul i64 %s, 2", "shl i64 %s, 1")
        .correct_edit("slt i32 %j, %n", "sgt i32 %n, %j")
        .unproved_edit(
            "%t = add i64 %m, %x",
            "%late = icmp eq i32 %i, 1000000; %u = add i64 %m, %x; %t = select i1 %late, i64 0, i64 %u",
        );
}

#[test]
fn what_a_fold_knew_of_a_phi_is_proved_again() {
    let case = || quick("i64 @_(i32 noundef %n)");
    let source = counting("%w = sext i32 %i to i64; %t = add i64 %s, %w");
    case().source(&source).correct_edit("sext", "zext nneg");
    let wrapping = source.replace("add nsw", "add").replace("slt i32 %j", "ne i32 %j");
    case().source(&wrapping).unproved_edit("sext", "zext nneg");
    let even = counting("%o = or i64 %s, 1; %t = shl i64 %o, 1");
    case().source(&even).correct_edit("or i64", "or disjoint i64");
}

#[test]
fn a_dominating_condition_reaches_into_the_loop() {
    let guarded = |test: &str| {
        format!(
            "%ok = icmp {test} i32 %x, 0; br i1 %ok, label %l, label %no; no: ret i32 0
             l: %s = phi i32 [%n, %0], [%t, %l]; %h = ashr i32 %x, 1; %t = sub i32 %s, %h; %c = icmp eq i32 %t, 0
             br i1 %c, label %e, label %l; e: ret i32 %s"
        )
    };
    let case = |test| quick("i32 @_(i32 noundef %n, i32 noundef %x)").source(&guarded(test));
    case("sgt").correct_edit("ashr", "lshr");
    case("ne").unproved_edit("ashr", "lshr");
}

#[test]
fn memory_is_part_of_the_state() {
    let body = "%q = getelementptr i64, ptr %p, i32 %i; %t = load i64, ptr %q; store i64 %s, ptr %q";
    let late = "%late = icmp eq i32 %i, 1000000; %v = select i1 %late, i64 0, i64 %s; store i64 %v";
    quick("i64 @_(i32 noundef %n, ptr noundef %p)")
        .source(&counting(body))
        .correct_edit("getelementptr i64", "getelementptr [8 x i8]")
        .unproved_edit("store i64 %s", late);
}

#[test]
fn a_load_leaves_only_a_loop_that_cannot_change_it() {
    let case = |store: &str| {
        let source = format!(
            "%first = load i64, ptr %p; {}",
            counting(&format!("%v = load i64, ptr %p; %t = add i64 %s, %v; {store}"))
        );
        quick("i64 @_(i32 noundef %n, ptr noundef %p)").source(&source)
    };
    case("").correct_edit("add i64 %s, %v", "add i64 %s, %first");
    let late = "%late = icmp eq i32 %i, 1000000; %w = select i1 %late, i64 0, i64 %v; store i64 %w, ptr %p";
    case(late).unproved_edit("add i64 %s, %v", "add i64 %s, %first");
}

#[test]
fn calls_and_stack_slots_stay_in_step() {
    let source = format!(
        "%a = alloca i64; store i64 0, ptr %a; {}",
        counting("call void @g(ptr %a, i32 %i); %t = load i64, ptr %a")
    );
    quick("i64 @_(i32 noundef %n)")
        .with("declare void @g(ptr, i32)")
        .source(&source)
        .correct_edit("alloca i64", "alloca i64, align 16")
        .unproved_edit("call void @g(ptr %a, i32 %i)", "%k = and i32 %i, 1048575; call void @g(ptr %a, i32 %k)");
}

#[test]
fn a_promise_may_not_grow_stronger() {
    let tags = r#"!0 = !{!"root"}; !1 = !{!"a", !0, i64 0}; !2 = !{!"b", !0, i64 0}; !3 = !{!1, !1, i64 0}; !4 = !{!2, !2, i64 0}"#;
    let source = format!("store i64 0, ptr %p, !tbaa !3; {}", counting("%t = load i64, ptr %q, !tbaa !3"));
    quick("i64 @_(i32 noundef %n, ptr noundef %p, ptr noundef %q)")
        .with(tags)
        .source(&source)
        .correct_edit("ptr %q, !tbaa !3", "ptr %q")
        .unproved_edit("ptr %q, !tbaa !3", "ptr %q, !tbaa !4");
    let spin = counting("%t = add i64 %s, 1").replace("slt i32 %j, %n", "ne i32 %n, 0").replace(" nsw", "");
    quick("i64 @_(i32 noundef %n)")
        .body(&spin)
        .target_header("i64 @_(i32 noundef %n) mustprogress")
        .unproved_edit("ret", "ret");
}

#[test]
fn undef_that_goes_round_a_loop_is_not_one_value() {
    let source = counting(
        "%late = icmp eq i32 %i, 1000000; %d = shl i64 %s, 1; store i64 %d, ptr %p; %t = select i1 %late, i64 undef, i64 0",
    );
    quick("i64 @_(i32 noundef %n, ptr noundef %p)").source(&source).unproved_edit("shl i64 %s, 1", "add i64 %s, %s");
}

#[test]
fn a_long_function_is_proved_in_pieces() {
    let chain = |divide: &str| {
        let link = |n: usize| {
            format!("%a{n} = mul i64 %v{n}, %y; %b{n} = lshr i64 %a{n}, 1; %v{} = {divide} i64 %b{n}, %y;", n + 1)
        };
        let guard = "%ok = icmp sgt i64 %y, 0; call void @llvm.assume(i1 %ok);";
        format!("{guard}{} ret i64 %v40", (0..40).map(link).collect::<String>())
    };
    quick("i64 @_(i64 noundef %v0, i64 noundef %y)").body(&chain("ashr")).correct(&chain("lshr"));
}

#[test]
fn a_promise_is_about_the_pointer_and_not_its_place() {
    let through = |pointer: &str| {
        format!(
            "store i8 0, ptr %q; %a = load i8, ptr %p; %same = icmp eq ptr %p, %q; call void @llvm.assume(i1 %same); br label %l
             l: %i = phi i32 [0, %0], [%j, %l]; %r = phi ptr [{pointer}, %0], [%next, %l]; store i8 1, ptr %r
             %next = getelementptr i8, ptr %r, i32 1; %j = add i32 %i, 1; %c = icmp ult i32 %j, %n; br i1 %c, label %l, label %e; e: ret void"
        )
    };
    quick("void @_(ptr noundef readonly %p, ptr noundef %q, i32 noundef %n)")
        .source(&through("%q"))
        .unproved_edit("[%q,", "[%p,");
}

#[test]
fn a_loop_that_makes_progress_need_not_end() {
    quick("void @_() mustprogress")
        .with("declare void @g() nounwind willreturn")
        .body("br label %l; l: call void @g(); br label %l")
        .target_header("void @_() mustprogress willreturn")
        .unproved_edit("call", "call");
}

#[test]
fn lifetimes_reach_across_a_loop() {
    let mark = |what: &str, slot: &str| format!("call void @llvm.lifetime.{what}.p0(ptr %{slot});");
    let ended = format!("%a = alloca i8; {}{}", mark("end", "a"), counting("%t = add i64 %s, 1"));
    quick("i64 @_(i32 noundef %n)").body(&ended).unproved_edit("e: ret", "e: store i8 0, ptr %a; ret");
    let (start_b, end_a) = (mark("start", "b"), mark("end", "a"));
    let compared = counting("%same = icmp eq ptr %a, %b; %t = zext i1 %same to i64");
    let together = format!("%a = alloca i8; %b = alloca i8; {}{start_b}{end_a}{compared}", mark("start", "a"));
    quick("i64 @_(i32 noundef %n)")
        .body(&together)
        .unproved_edit(&format!("{start_b}{end_a}"), &format!("{end_a}{start_b}"));
}

#[test]
fn a_negation_made_long_before_is_still_understood() {
    let step = |k: u32| format!("%m{k} = mul i64 %x{k}, %z; %x{} = xor i64 %m{k}, %y; ", k + 1);
    let chain: String = (0..40).map(step).collect();
    let body = |product: &str| {
        counting(&format!(
            "%old = sub i64 0, %y; %x0 = xor i64 %old, %s; {chain}%p = mul i64 %x40, %y; %v = sub i64 0, %p; {product}
             %t = xor i64 %r, %v"
        ))
    };
    quick("i64 @_(i32 noundef %n, i64 noundef %y, i64 noundef %z)")
        .source(&body(
            "%a = or i64 %v, %y; %b = and i64 %v, %y; %d = add i64 %a, %b; %q = mul i64 %d, %z; %r = sub i64 0, %q",
        ))
        .correct(&body("%d = sub i64 %p, %y; %r = mul i64 %d, %z"));
}
