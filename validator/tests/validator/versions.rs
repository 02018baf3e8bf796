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
