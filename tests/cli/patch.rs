//! `fuzz --patch`. The patched LLVM is an `opt` whose results a script edits.

use serde_json::Value;

use crate::{Sandbox, assert_has, lacks};

const NEW_TEST: &str = "\
diff --git a/test/fold.ll b/test/fold.ll
new file mode 100644
--- /dev/null
+++ b/test/fold.ll
@@ -0,0 +1,5 @@
+; RUN: opt -passes=dce -S %s
+define i8 @half(i8 %x) {
+  %y = udiv i8 %x, 2
+  ret i8 %y
+}
";

/// The test was committed before, and the diff shows neither its RUN line nor all of its function.
const CHANGED_CHECKS: &str = "\
From 0123456789012345678901234567890123456789 Mon Sep 17 00:00:00 2001
Subject: [PATCH] Fold a division

---
 llvm/test/Transforms/DCE/fold.ll | 2 +-

diff --git a/llvm/test/Transforms/DCE/fold.ll b/llvm/test/Transforms/DCE/fold.ll
--- a/llvm/test/Transforms/DCE/fold.ll
+++ b/llvm/test/Transforms/DCE/fold.ll
@@ -9,4 +9,4 @@ define i8 @half(i8 %x) {
 ; CHECK-NEXT:    call void @use(i8 [[X:%.*]]) #[[ATTR0:[0-9]+]]
-; CHECK-NEXT:    [[Y:%.*]] = udiv i8 [[X]], 2
+; CHECK-NEXT:    [[Y:%.*]] = lshr i8 [[X]], 1
 ; CHECK-NEXT:    ret i8 [[Y]]
 ;
-- \n2.39.5
";

const CODE: &str = "\
--- a/llvm/lib/Transforms/Scalar/DCE.cpp
+++ b/llvm/lib/Transforms/Scalar/DCE.cpp
@@ -1,0 +2,2 @@
+  if (match(I, m_UDiv(m_Value(X), m_SpecificInt(2))))
+    return Builder.CreateLShr(X, 1);
";

/// `right` folds `udiv x, 2` on scalars and drops `exact`. `wrong` folds `sdiv` too.
fn with_builds(files: &[(&str, &str)]) -> Option<Sandbox> {
    let sandbox = Some(Sandbox::with(files)).filter(|_| !lacks(&["/usr/bin/opt-22"]))?;
    for (name, division) in [("right", "udiv"), ("wrong", "[us]div")] {
        let fold = format!("s/= {division} (exact )?(i8|i16|i32) (%[a-z0-9.]+), 2$/= lshr \\2 \\3, 1/");
        let script =
            format!("case \"$*\" in *dce*) \"$OPT\" \"$@\" | sed -E '{fold}' ;; *) exec \"$OPT\" \"$@\" ;; esac");
        sandbox.wrap_opt(name, "/usr/bin/opt-22", &script);
    }
    Some(sandbox)
}

fn summary(rows: &[Value]) -> &Value {
    &rows.last().unwrap()["summary"]
}

#[test]
fn a_fold_that_is_right_on_its_test_is_refuted_beside_it() {
    let Some(sandbox) = with_builds(&[("fold.diff", NEW_TEST)]) else { return };
    let rows = sandbox
        .json(1, "fuzz --patch - --llvm ./wrong --baseline 22 --seed 1 -j 1 --cases 9000 --max-findings 1 <fold.diff");
    assert_eq!(rows[0]["finding"]["baseline"], "regression");
    assert_has(&rows[0]["finding"]["title"], "dce: turning division into shift changes the result");
    assert_has(sandbox.read("gepard-out/summary.md"), "sdiv");
}

#[test]
fn a_right_fold_gets_the_remarks_of_a_reviewer() {
    let Some(sandbox) = with_builds(&[("fold.diff", &NEW_TEST.replace('\n', "\r\n"))]) else { return };
    let rows = sandbox.json(0, "fuzz --patch fold.diff --llvm ./right --baseline 22 --seed 1 --cases 200");
    assert!(summary(&rows)["reached"].as_u64().unwrap() > 1);
    let comment = sandbox.read("gepard-out/summary.md");
    for part in ["tests that reach it: 1 of 1", "The vector form is not folded", "The lshr could keep exact"] {
        assert_has(&comment, part);
    }
}

#[test]
fn check_lines_alone_or_code_alone_lead_to_the_fold() {
    let Some(sandbox) = with_builds(&[("checks.patch", CHANGED_CHECKS), ("code.diff", CODE)]) else { return };
    let fuzz =
        |file| sandbox.json(0, &format!("fuzz --patch {file} --llvm ./right --baseline 22 --seed 1 --cases 1000"));
    assert_eq!(summary(&fuzz("checks.patch"))["review"]["reaching_tests"], 1);
    assert!(summary(&fuzz("code.diff"))["reached"].as_u64().unwrap() > 0);
}

#[test]
fn a_patch_that_no_input_reaches_is_not_green() {
    let Some(sandbox) = with_builds(&[("fold.diff", NEW_TEST)]) else { return };
    let ran = sandbox.run(3, "fuzz --patch fold.diff --llvm /usr/bin/opt-22 --baseline 22 --seed 1 --cases 1000");
    assert_has(ran.stderr, "inputs reached the patch");
}

#[test]
fn a_diff_with_nothing_to_aim_at_is_an_error() {
    let manual = "--- a/README\n+++ b/README\n@@ -1 +1 @@\n-old\n+new\n";
    let cut = &NEW_TEST[..NEW_TEST.len() - 20];
    let sandbox = Sandbox::with(&[("manual", manual), ("prose", "Hello\n"), ("cut", cut), ("fold", NEW_TEST)]);
    for (file, message) in [
        ("manual", "manual has nothing to aim at"),
        ("prose", "prose is no unified diff"),
        ("cut", "cut is cut short"),
        ("fold", "--patch needs --baseline"),
    ] {
        assert_has(sandbox.run(2, &format!("fuzz --patch {file}")).stderr, message);
    }
}
