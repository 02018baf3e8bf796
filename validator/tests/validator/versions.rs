//! Where the LangRefs differ.

use crate::function;

/// The transformation is right on some versions and wrong on the others.
#[track_caller]
fn right_on(versions: &[u32], header: &str, prelude: &str, source: &str, target: &str) {
    for version in [15, 16, 19, 22] {
        let case = function(header).with(prelude).on(version).source(source);
        if versions.contains(&version) {
            case.correct(target)
        } else {
            case.incorrect(target)
        };
    }
}

#[test]
fn broken_metadata_was_ub() {
    for (ty, kind, operands) in [("i8", "range", "i8 0, i8 9"), ("ptr", "nonnull", ""), ("ptr", "align", "i64 4")] {
        let load = format!("%v = load {ty}, ptr %p");
        let [plain, claimed, defined] = [String::new(), format!(", !{kind} !0"), format!(", !{kind} !0, !noundef !1")]
            .map(|metadata| format!("{load}{metadata}; ret void"));
        let prelude = format!("!0 = !{{{operands}}}; !1 = !{{}}");
        right_on(&[16, 19, 22], "void @_(ptr noundef %p)", &prelude, &plain, &claimed);
        right_on(&[], "void @_(ptr noundef %p)", &prelude, &plain, &defined);
    }
}

#[test]
fn inbounds_with_zero_indices_needed_an_object() {
    right_on(
        &[19, 22],
        "ptr @_(ptr %p)",
        "",
        "ret ptr %p",
        "%r = getelementptr inbounds i8, ptr %p, i64 0; ret ptr %r",
    );
}

#[test]
fn an_undef_mask_lane_was_undef() {
    let shuffle = "%r = shufflevector <1 x i8> %v, <1 x i8> %v, <1 x i32> undef; ret <1 x i8> %r";
    right_on(&[19, 22], "<1 x i8> @_(<1 x i8> %v)", "", shuffle, "ret <1 x i8> poison");
}

#[test]
fn a_branch_on_undef_is_always_ub() {
    right_on(&[], "void @_()", "", "ret void", "br i1 undef, label %a, label %a; a: ret void");
}

#[test]
fn a_nan_had_any_payload() {
    right_on(&[15, 16], "half @_()", "", "%r = fdiv half 0.0, 0.0; ret half %r", "ret half 0xH7E01");
}

#[test]
fn a_lifetime_marker_filled_other_objects_with_poison() {
    let source = "call void @llvm.lifetime.end.p0(i64 1, ptr @g); %r = load i8, ptr @g; ret i8 %r";
    let target = "call void @llvm.lifetime.end.p0(i64 1, ptr @g); ret i8 poison";
    right_on(&[15, 16, 19], "i8 @_()", "@g = global i8 0", source, target);
}

#[test]
fn pointers_were_compared_in_all_their_bits() {
    let target = "%a = ptrtoint ptr %p to i32; %b = ptrtoint ptr %q to i32; %r = icmp eq i32 %a, %b; ret i1 %r";
    let layout = r#"target datalayout = "p:64:64:64:32""#;
    right_on(&[22], "i1 @_(ptr noundef %p, ptr noundef %q)", layout, "%r = icmp eq ptr %p, %q; ret i1 %r", target);
}

/// The verdict on LLVM 22, and that on 23 and on every later version.
#[track_caller]
fn revised([old, new]: [&str; 2], header: &str, prelude: &str, source: &str, target: &str) {
    for (version, expected) in [(22, old), (23, new), (24, new)] {
        function(header).with(prelude).on(version).body(source).expect(target, |found| found.starts_with(expected));
    }
}

#[test]
fn dereferenceable_outlasted_calls() {
    let callees = "declare void @any(); declare void @keeps() nofree nosync; declare dereferenceable(1) ptr @get()";
    let check = |verdicts, header: &str, start: &str, callee: &str| {
        let source = format!("{start}; call void @{callee}(); ret void");
        revised(verdicts, header, callees, &source, &source.replace("ret void", "load i8, ptr %p; ret void"));
    };
    check(["correct", "incorrect: ub"], "void @_(ptr dereferenceable(1) %p)", "", "any");
    check(["correct", "incorrect: ub"], "void @_()", "%p = call ptr @get()", "any");
    check(["correct", "correct"], "void @_(ptr dereferenceable(1) %p)", "", "keeps");
    check(["correct", "correct"], "void @_(ptr dereferenceable(1) %p) nofree nosync", "", "any");
}

#[test]
fn a_load_may_be_speculated_past_noalias() {
    let header = "void @_(ptr noalias %p, ptr dereferenceable(1) %q)";
    revised(
        ["unknown", "unknown"],
        header,
        "",
        "store i8 0, ptr %p; ret void",
        "store i8 0, ptr %p; load i8, ptr %q; ret void",
    );
}

#[test]
fn a_volatile_load_returned() {
    revised(
        ["always UB", "incorrect: ub"],
        "void @_(ptr %p)",
        "",
        "load volatile i8, ptr %p; unreachable",
        "unreachable",
    );
}

#[test]
fn a_volatile_access_synchronized() {
    for (version, expected) in [(22, "unknown"), (23, "correct")] {
        let body = "store volatile i8 0, ptr %p; ret void";
        let case = function("void @_(ptr %p)").on(version).body(body).target_header("void @_(ptr %p) nosync");
        case.expect(body, |found| found.starts_with(expected));
    }
}

#[test]
fn the_spare_bits_of_a_store_were_unspecified() {
    let source = "%a = alloca i8; store i1 %b, ptr %a; %r = load i8, ptr %a; ret i8 %r";
    revised(["incorrect", "correct"], "i8 @_(i1 noundef %b)", "", source, "%r = zext i1 %b to i8; ret i8 %r");
    let source = "%a = alloca i8; store i8 1, ptr %a; %r = load i1, ptr %a; ret i1 %r";
    revised(["correct", "incorrect"], "i1 @_()", "", source, "ret i1 false");
    revised(["correct", "correct"], "i1 @_()", "", &source.replace("i8 1,", "i8 3,"), "ret i1 false");
}

#[test]
fn nsz_freed_the_sign_of_a_result() {
    let header = "half @_()";
    let check = |verdicts, operation: &str| {
        revised(verdicts, header, "", &format!("%r = {operation}; ret half %r"), "ret half -0.0")
    };
    check(["correct", "incorrect: value"], "call nsz half @llvm.fabs.f16(half 0.0)");
    check(["correct", "correct"], "fadd nsz half 0.0, 0.0");
    check(["correct", "correct"], "call nsz half @llvm.maximum.f16(half 0.0, half -0.0)");
    // InstCombine still folds by the old rule.
    check(["correct", "unknown"], "fsub nsz half 1.0, 1.0");
    check(["correct", "unknown"], "call nsz half @llvm.maximum.f16(half 0.0, half 0.0)");
}

#[test]
fn a_null_that_is_not_zero_is_refused() {
    let case = function("i1 @_(ptr addrspace(1) %p)").with(r#"target datalayout = "po1:32:32""#).on(23);
    case.body("ret i1 true")
        .is("unsupported: a null pointer that is not zero in address space 1 in the target", "ret i1 true");
}
