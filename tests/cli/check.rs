//! The forms, flags and exit codes of `check`.

use std::process::{Command, Stdio};

use crate::{DOUBLE, Sandbox, assert_has, function, lacks, verdicts};

#[test]
fn two_files_are_compared_function_by_function() {
    let source = function("f", "mul i8 %x, 2") + &function("g", "add i8 %x, 1");
    let target = function("f", "shl i8 %x, 1") + &function("g", "add nsw i8 %x, 1");
    let sandbox = Sandbox::with(&[("s.ll", &source), ("t.ll", &target)]);
    let rows = sandbox.json(1, "check s.ll t.ll");
    assert_eq!(verdicts(&rows), ["f correct", "g incorrect"]);
    assert_has(&rows[1]["counterexample"]["inputs"], "127");
    assert_eq!(verdicts(&sandbox.json(0, "check - t.ll -func=f <s.ll")), ["f correct"]);
    assert_eq!(sandbox.run(1, "check s.ll t.ll -quiet").stdout.lines().count(), 2);
    sandbox.run(1, "check s.ll t.ll --src-fn f -tgt-fn=g");
}

#[test]
fn pairs_are_matched_by_suffix_and_take_the_peers_flags() {
    let pairs = [("src", "mul i8 %x, 2"), ("tgt", "add i8 %x, %x"), ("src1", "xor i8 %x, 0"), ("tgt1", "or i8 %x, 0")];
    let sandbox = Sandbox::with(&[("p.ll", &pairs.map(|(name, body)| function(name, body)).concat())]);
    let rows = sandbox.json(1, "check p.ll");
    assert_eq!(verdicts(&rows), ["src incorrect", "src1 correct"]);
    assert_eq!(rows[0]["undef_only"], true);
    sandbox.run(0, "check p.ll -disable-undef-input --disable-poison-input -smt-to=5000 --src-unroll=2 -tgt-unroll 2");
}

#[test]
fn passes_come_from_the_flag_or_the_header() {
    let sandbox = Sandbox::with(&[("f.ll", &format!("; passes: no-such-pass\n{DOUBLE}"))]);
    assert_eq!(verdicts(&sandbox.json(0, "check f.ll --passes instcombine")), ["f correct"]);
    assert_has(sandbox.run(2, "check f.ll").stderr, "no-such-pass");
}

#[test]
fn the_toolchain_is_found_without_a_path() {
    let sandbox = Sandbox::with(&[("f.ll", DOUBLE)]);
    assert!(sandbox.command("check f.ll --passes gvn").env("PATH", "").output().unwrap().status.success());
}

#[test]
fn bad_usage_and_bad_input_exit_2_and_say_where() {
    let orphan = function("src_a", "add i8 %x, 1");
    let sandbox = Sandbox::with(&[
        ("f.ll", DOUBLE),
        ("bad.ll", &function("f", "add i8 %x, %missing")),
        ("orphan.ll", &orphan),
        ("empty.ll", ""),
        ("declared.ll", "declare void @f()\n"),
    ]);
    for (line, complaint) in [
        ("check bad.ll f.ll", "bad.ll:2:"),
        ("check absent.ll", "absent.ll"),
        ("check f.ll", "nothing to check"),
        ("check orphan.ll", "@tgt_a"),
        ("check empty.ll", "nothing to check"),
        ("check empty.ll f.ll", "defines no function"),
        ("check declared.ll declared.ll", "defines no function"),
        ("check empty.ll --passes gvn", "defines no function"),
        ("check f.ll f.ll --func g", "@g"),
        ("check f.ll f.ll --passes gvn", "--passes"),
        ("check f.ll --passes gvn --llvm ./absent", "absent"),
        ("check f.ll --passes gvn --llvm-option=-no-such-option", "no-such-option"),
        ("check f.ll f.ll --memory 2", "at least 256M"),
        ("check /dev/zero --memory 256M", "is over 8 MiB"),
        ("fuzz --shard 3/2", "I/N"),
        ("fuzz --time soon", "90s"),
        ("fuzz --passes no-such-pass", "no-such-pass"),
    ] {
        let ran = sandbox.run(2, &format!("{line} --json"));
        assert_has(ran.stderr, complaint);
        assert_eq!(ran.stdout, "");
    }
}

#[test]
fn a_closed_pipe_leaves_the_exit_code() {
    let sandbox = Sandbox::with(&[("s.ll", DOUBLE), ("t.ll", &function("f", "add i8 %x, 2"))]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox.command("check s.ll t.ll").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(1), 0));
}

#[test]
fn an_older_llvm_gets_a_spelling_that_it_reads_or_no_verdict() {
    if lacks(&["15"]) {
        return;
    }
    let undeclared = function("f", "call i8 @llvm.smax.i8(i8 %x, i8 %x)");
    let sandbox = Sandbox::with(&[("old.ll", &undeclared), ("new.ll", &function("f", "or disjoint i8 %x, 1"))]);
    sandbox.run(0, "check old.ll --passes instcombine --llvm 15");
    assert_has(sandbox.run(3, "check new.ll --passes instcombine --llvm 15").stdout, "rejects the input");
}

#[test]
fn bitcode_is_read() {
    if lacks(&["opt-19"]) {
        return;
    }
    let sandbox = Sandbox::with(&[("f.ll", DOUBLE)]);
    assert!(
        Command::new("opt-19")
            .arg(sandbox.path("f.ll"))
            .arg("-o")
            .arg(sandbox.path("f.bc"))
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(verdicts(&sandbox.json(0, "check - f.ll <f.bc")), ["f correct"]);
}

#[test]
fn a_layout_that_llvm_infers_from_the_triple_holds_for_the_source_too() {
    let size_of_pointer = "target triple = \"i686-unknown-linux-gnu\"
        define i32 @f() {\n %p = getelementptr ptr, ptr null, i32 1\n %n = ptrtoint ptr %p to i32\n ret i32 %n\n}\n";
    for llvm in ["19", "opt-19"].into_iter().filter(|llvm| !lacks(&[llvm])) {
        Sandbox::with(&[("f.ll", size_of_pointer)]).run(0, &format!("check f.ll --passes instcombine --llvm {llvm}"));
    }
}

#[test]
fn a_check_ends_with_its_totals() {
    let source = function("f", "mul i8 %x, 2") + &function("g", "add i8 %x, 1") + &function("h", "add i8 %x, 2");
    let sandbox = Sandbox::with(&[("s.ll", &source), ("t.ll", &source.replace("add i8 %x, 1", "add i8 %x, 3"))]);
    assert_eq!(sandbox.json(1, "check s.ll t.ll")[3], serde_json::json!({"total": {"correct": 2, "incorrect": 1}}));
    assert!(sandbox.run(1, "check s.ll t.ll").stdout.ends_with("\nTotal: 2 correct, 1 incorrect\n"));
}

#[test]
fn names_stay_text_on_a_terminal() {
    let name = r#""a\1B[2J\0A@b: correct""#;
    let pair = |body: &str| function(name, body).replace("%x", r#"%"\1B[H\0A@c: correct""#);
    let sandbox = Sandbox::with(&[("s.ll", &pair("add i8 %x, 1")), ("t.ll", &pair("add i8 %x, 2"))]);
    let stdout = sandbox.run(1, "check s.ll t.ll").stdout;
    assert!(stdout.starts_with(&format!("@{name}: incorrect")) && !stdout.contains('\x1b'), "{stdout}");
    assert!(stdout.lines().skip(1).all(|line| !line.trim_start().starts_with('@')), "{stdout}");
}
