//! The newest LLVM, and syntax that is newer still.

use std::os::unix::fs::symlink;
use std::{env, fs};

use gepard_llvm::{Llvm, Settings};

use crate::{Ran, Sandbox, assert_has, function, lacks, verdicts};

#[test]
fn a_campaign_on_23_reads_every_result() {
    if lacks(&["23"]) {
        return;
    }
    let ran = Sandbox::with(&[]).try_run("fuzz --llvm 23 --seed 1 --cases 200 --smt-to 1 --no-reduce --json");
    let summary = &ran.rows().pop().unwrap()["summary"];
    assert!(
        summary["unreadable"] == 0 && summary["rejected"] == 0 && summary["correct"].as_u64() > Some(50),
        "{summary}"
    );
}

#[test]
fn an_llvm_is_found_through_each_variable() {
    if lacks(&["23"]) {
        return;
    }
    let library = Llvm::open(Some("23"), &Settings::default()).unwrap().path().canonicalize().unwrap();
    let sandbox = Sandbox::with(&[("f.ll", crate::DOUBLE)]);
    ["prefix/bin", "prefix/lib"].iter().for_each(|folder| fs::create_dir_all(sandbox.path(folder)).unwrap());
    // Under a version that no machine has, so that only the variable can lead to it.
    symlink(&library, sandbox.path("prefix/lib/libLLVM.so.47.1")).unwrap();
    let needs = library.parent().unwrap().display().to_string();
    for (variable, folder) in
        [("PATH", "prefix/bin"), ("CONDA_PREFIX", "prefix"), ("LD_LIBRARY_PATH", "prefix/lib"), ("UNRELATED", "prefix")]
    {
        let mut check = sandbox.command("check f.ll --passes instcombine --llvm 47");
        check.env("LD_LIBRARY_PATH", &needs);
        let value = [sandbox.path(folder), needs.clone().into()];
        let value = env::join_paths(&value[..if variable == "LD_LIBRARY_PATH" { 2 } else { 1 }]).unwrap();
        let ran = Ran::from(check.env(variable, value).output().unwrap());
        assert_eq!(ran.code, if variable == "UNRELATED" { 2 } else { 0 }, "{variable}: {ran:?}");
    }
    assert_has(sandbox.run(0, "doctor").stdout, "(--llvm 23");
}

#[test]
fn unknown_syntax_costs_only_the_functions_that_depend_on_it() {
    let known = function("f", "add i8 %x, 1") + &function("g", "add i8 %x, 1");
    let sandbox = Sandbox::with(&[
        ("s.ll", &(known.clone() + &function("h", "add i8 %x, 1"))),
        ("t.ll", &(known.replacen("add", "add frob", 1) + &function("h", "add i8 %x, 2"))),
    ]);
    for line in ["check s.ll t.ll", "check t.ll s.ll"] {
        let rows = sandbox.json(1, line);
        assert_eq!(verdicts(&rows), ["f unsupported", "g correct", "h incorrect"]);
        assert!(rows[0]["code"] == "unreadable" && rows[0]["reason"].as_str().unwrap().contains("`frob`"), "{rows:?}");
    }
    sandbox.run(0, "check s.ll t.ll --func g");
    sandbox.run(3, "check s.ll t.ll --func f");
}

#[test]
fn a_campaign_that_cannot_read_the_results_says_what_it_met() {
    if lacks(&["opt-22"]) {
        return;
    }
    let seeds = function("f", "mul i8 %x, 2") + &function("g", "udiv i8 %x, 2");
    let sandbox = Sandbox::with(&[("s.ll", &seeds)]);
    sandbox.wrap_opt(
        "next",
        "opt-22",
        r#"out=$("$OPT" "$@") || exit; printf '%s\n' "$out" | sed 's/= lshr i8/= lshr frob i8/'"#,
    );
    let ran = sandbox.run(3, "fuzz --llvm ./next --passes instcombine --seeds s.ll --cases 2 --max-iterations 1");
    assert_has(&ran.stderr, "could not read 1 of LLVM's 2 results");
    assert_has(&ran.stderr, "`frob`");
}
