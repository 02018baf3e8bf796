//! Blame, and the explanations of passes that do not end or do not settle.

use crate::{DOUBLE, Sandbox, assert_has, lacks};

const SIX_PASSES: &str = "sroa,early-cse,reassociate,instcombine,simplifycfg,adce";

#[test]
fn a_miscompile_is_blamed_on_one_pass_with_a_reproducer() {
    for llvm in ["19", "opt-19"].into_iter().filter(|llvm| !lacks(&[llvm])) {
        for flag in ["", "--each-pass"] {
            let line = format!("check gep-phi-keeps-inbounds.ll --passes {SIX_PASSES} --llvm {llvm} {flag}");
            let blame = Sandbox::with(&[]).json(1, &line)[0]["blame"].clone();
            assert!(blame["pass"] == "instcombine" && blame["reproduces"] == true, "{blame}");
            let sandbox = Sandbox::with(&[("own.ll", blame["input"].as_str().unwrap())]);
            sandbox.run(1, &format!("check own.ll --passes instcombine --llvm {llvm} --quiet"));
        }
    }
}

#[test]
fn a_debug_counter_narrows_the_blame_to_one_fold() {
    for llvm in ["22", "opt-22"].into_iter().filter(|llvm| !lacks(&[llvm])) {
        for (file, counter, removed) in [
            ("memcpy-to-load-spreads-poison.ll", "instcombine-visit", "memcpy"),
            ("constraint-elim-int-min-offset.ll", "conds-eliminated", "icmp slt"),
        ] {
            let rows = Sandbox::with(&[]).json(1, &format!("check {file} --llvm {llvm}"));
            let fold = &rows[0]["blame"]["fold"];
            assert_eq!(fold["counter"], counter, "{rows:?}");
            let is_removed = |line: &str| line.starts_with('-') && line.contains(removed);
            assert!(fold["diff"].as_str().unwrap().lines().any(is_removed), "{fold}");
        }
    }
}

#[test]
fn each_pass_lists_the_steps() {
    let rows = Sandbox::with(&[("f.ll", DOUBLE)]).json(0, "check f.ll --passes O2 --each-pass");
    let steps = rows[0]["steps"].as_array().unwrap();
    assert!(steps.iter().any(|step| step["pass"] == "InstCombinePass" && step["verdict"] == "correct"), "{steps:?}");
}

#[test]
fn several_llvms_are_sorted_by_who_has_the_fault() {
    if lacks(&["19", "22"]) {
        return;
    }
    let rows = Sandbox::with(&[]).json(1, "check gep-phi-keeps-inbounds.ll --llvm 19 --llvm 22");
    assert_has(&rows[2]["versions"]["faulty"], "[\"19.");
    assert_has(&rows[2]["versions"]["clean"], "[\"22.");
}

#[test]
fn a_combine_loop_inside_a_pipeline_is_shown_and_blamed() {
    if lacks(&["19"]) {
        return;
    }
    let rows = Sandbox::with(&[]).json(1, "check shl-shl-constexpr-amounts.ll --passes default<O2> --llvm 19");
    let (row, why) = (&rows[0], &rows[0]["explanation"]);
    assert!(row["verdict"] == "hang" && row["observed"].as_u64() >= row["bound"].as_u64(), "{row}");
    assert!(why["shape"] == "cycle" && why["constant_expression"] == true, "{row}");
    assert!(row["blame"]["pass"] == "instcombine" && row["blame"]["reproduces"] == true, "{row}");
    // A state caught half way through the fold would lack the shifts.
    let shifts = |mark| {
        why["detail"].as_str().unwrap().lines().filter(|it| it.starts_with(mark) && it.contains(" shl ")).count()
    };
    assert_eq!([shifts('-'), shifts('+')], [4, 4], "{why}");
}

#[test]
fn visits_bound_a_loop_where_they_can_be_counted() {
    for llvm in ["22", "opt-22"].into_iter().filter(|llvm| !lacks(&[llvm])) {
        let rows = Sandbox::with(&[]).json(1, &format!("check freeze-of-invoke-sink-and-hoist.ll --llvm {llvm}"));
        assert!(rows[0]["unit"] == "visits" && rows[0]["observed"].as_u64() > rows[0]["bound"].as_u64(), "{rows:?}");
    }
}

#[test]
fn growth_without_bound_is_shown() {
    if lacks(&["16"]) {
        return;
    }
    let report = Sandbox::with(&[]).run(1, "check memcpyopt-memset-then-poison-length.ll --llvm 16").stdout;
    assert_has(&report, "keeps growing");
    assert_has(&report, "select i1");
}

#[test]
fn waiting_is_not_hanging_and_dying_is_a_crash() {
    if lacks(&["opt-22"]) {
        return;
    }
    let sandbox = Sandbox::with(&[("f.ll", DOUBLE)]);
    let on_our_function = |action: &str| {
        format!(
            "case \"$*\" in *=gvn*) for a; do grep -qs 'mul i8' -- \"$a\" && {{ {action}; }}; done;; esac\nexec $OPT \"$@\""
        )
    };
    sandbox.wrap_opt("slow", "opt-22", &on_our_function("sleep 1"));
    sandbox.run(0, "check f.ll --passes gvn --llvm ./slow --pass-time 500ms --max-iterations 1");
    let assertion = "echo \"opt: /src/GVN.cpp:1: void f(): Assertion \\`x' failed.\" >&2; kill -ABRT $$";
    sandbox.wrap_opt("dies", "opt-22", &on_our_function(assertion));
    let rows = sandbox.json(1, "check f.ll --passes gvn --llvm ./dies");
    assert!(rows[0]["verdict"] == "crash" && rows[0]["reason"] == "Assertion `x' failed.", "{rows:?}");
}

#[test]
fn repeating_a_pipeline_tells_cycles_and_growth_from_missed_folds() {
    let through_memory = "define i8 @f(i8 %x) {\n %p = alloca i8\n store i8 0, ptr %p\n %v = load i8, ptr %p
        %y = add i8 %x, %v\n ret i8 %y\n}\n";
    let two_blocks = "define i8 @f(i8 %x) {\n %y = add i8 %x, 1\n br label %next\nnext:\n ret i8 %y\n}\n";
    let traced = "define i8 @f(ptr %p) sanitize_thread {\n %v = load i8, ptr %p\n ret i8 %v\n}\n";
    for (input, passes, result) in [
        (DOUBLE, "instcombine", "fixpoint"),
        (through_memory, "instsimplify,mem2reg", "missed-fixpoint"),
        (two_blocks, "reg2mem,mem2reg,dce", "cycle"),
        (traced, "tsan", "growth"),
    ] {
        let ran = Sandbox::with(&[("f.ll", input)]).try_run(&format!("check f.ll --passes {passes} --quiet --json"));
        assert_eq!(ran.rows()[0]["iterations"]["result"], result, "{ran:?}");
        assert_ne!(ran.rows()[0]["verdict"], "hang");
    }
}

#[test]
fn a_pass_that_spins_half_way_through_a_change_is_explained() {
    if lacks(&["15"]) {
        return;
    }
    let rows = Sandbox::with(&[]).json(1, "check jump-threading-shuffle-cycle.ll --llvm 15");
    assert_eq!(rows[0]["explanation"]["shape"], "self-reference");
}
