use std::time::Duration;
use std::{fs, thread};

use super::{DOUBLE, Sandbox, assert_has, lacks};

const NOISY: &str = "declare void @use(i32)
define i32 @other(i32 %x) {
  %y = sub i32 %x, 0
  ret i32 %y
}
define i32 @long_and_noisy_name(i32 %x, i32 %y, i1 %c) {
entry:
  %sum = add nsw i32 %x, %y
  call void @use(i32 %sum)
  br i1 %c, label %divide, label %done
divide:
  %quotient = udiv i32 %sum, 4
  %mixed = xor i32 %quotient, %y
  br label %done
done:
  %result = phi i32 [ %mixed, %divide ], [ 7, %entry ]
  ret i32 %result
}
";

/// An `opt` whose instcombine turns an unsigned division into a signed shift.
const MISCOMPILING: &str = r#"out=$("$OPT" "$@") || exit
case "$*" in *instcombine*) printf '%s\n' "$out" | sed 's/= lshr /= ashr /' ;; *) printf '%s\n' "$out" ;; esac"#;

fn instructions(ran: &[serde_json::Value]) -> u64 {
    ran[0]["instructions"]["after"].as_u64().unwrap()
}

#[test]
fn a_miscompile_is_reduced_with_its_pipeline_and_is_ready_to_file() {
    if lacks(&["19", "22"]) {
        return;
    }
    let sandbox = Sandbox::with(&[]);
    let original = sandbox.read("gep-phi-keeps-inbounds.ll");
    sandbox.run(0, "reduce gep-phi-keeps-inbounds.ll --llvm 19 --passes sroa,dce,instcombine,adce -o out.ll");
    let reduced = sandbox.read("out.ll");
    for part in ["; passes: instcombine\n", "; expect: miscompile\n", "phi ptr", "getelementptr inbounds"] {
        assert_has(&reduced, part);
    }
    let body = reduced.split_once("define").unwrap().1;
    assert!(["null", "undef", "poison"].iter().all(|word| !body.contains(word)), "{reduced}");
    sandbox.run(1, "check out.ll --llvm 19");
    sandbox.run(0, "check out.ll --llvm 22");
    sandbox.run(1, "check out.src.ll out.tgt.ll --llvm 19");
    assert_has(
        sandbox.read("out.lit.ll"),
        "; RUN: opt -passes='instcombine<no-verify-fixpoint>' -S < %s | FileCheck %s",
    );
    assert_has(sandbox.read("out.md"), "## Counterexample");
    assert_eq!(sandbox.read("gep-phi-keeps-inbounds.ll"), original);

    sandbox.run(0, "reduce gep-phi-keeps-inbounds.ll --llvm 22 --llvm 19 -o again.ll");
    assert_eq!(sandbox.read("again.src.ll"), sandbox.read("out.src.ll"));
}

#[test]
fn a_fault_of_an_opt_binary_is_narrowed_and_kept_clean_on_the_baseline() {
    if lacks(&["opt-22"]) {
        return;
    }
    let sandbox = Sandbox::with(&[("in.ll", NOISY)]);
    sandbox.wrap_opt("opt", "opt-22", MISCOMPILING);
    let ran = sandbox.json(0, "reduce in.ll --llvm ./opt --baseline 22 --passes instcombine -o out.ll");
    assert_eq!(instructions(&ran), 2);
    assert_has(sandbox.read("out.ll"), "udiv i8 %x, 2");
    let refused = sandbox.run(2, "reduce in.ll --llvm ./opt --baseline ./opt --passes instcombine -o out.ll");
    assert_has(refused.stderr, "is not clean on the input");
}

#[test]
fn a_hang_is_reduced_and_explained() {
    if lacks(&["19"]) {
        return;
    }
    let sandbox = Sandbox::with(&[]);
    let input = sandbox.read("shl-shl-constexpr-amounts.ll") + NOISY;
    fs::write(sandbox.path("in.ll"), input).unwrap();
    let ran = sandbox.json(0, "reduce in.ll --llvm 19 -o out.ll");
    assert_eq!((&ran[0]["verdict"], instructions(&ran)), (&"hang".into(), 3));
    assert_has(sandbox.read("out.lit.ll"), "-disable-output");
    assert_has(sandbox.read("out.md"), "constant expression");
}

#[test]
fn a_crash_does_not_slide_into_another() {
    if lacks(&["opt-22"]) {
        return;
    }
    let sandbox = Sandbox::with(&[("in.ll", NOISY)]);
    let script = r#"out=$("$OPT" "$@") || exit
case "$*" in *dce*) case "$out" in
  *udiv*xor*) echo "LLVM ERROR: the first fault" >&2; kill -ABRT $$ ;;
  *udiv*) echo "LLVM ERROR: the second fault" >&2; kill -ABRT $$ ;;
esac esac
printf '%s\n' "$out""#;
    sandbox.wrap_opt("opt", "opt-22", script);
    let ran = sandbox.json(0, "reduce in.ll --llvm ./opt --passes dce -o out.ll");
    assert_has(&ran[0]["reason"], "the first fault");
    assert_eq!(instructions(&ran), 3);
}

#[test]
fn a_script_gets_its_arguments_and_then_the_candidate() {
    let sandbox = Sandbox::with(&[("in.ll", NOISY)]);
    let ran = sandbox.json(0, "reduce in.ll --test grep --test-arg -q --test-arg udiv -o out.ll");
    assert_eq!(instructions(&ran), 2);
    assert_has(sandbox.read("out.ll"), "udiv i8");
    assert_has(sandbox.run(2, "reduce in.ll --test false -o no.ll").stderr, "does not pass the test");
    assert_has(sandbox.run(2, "reduce in.ll --test true -o no.ll").stderr, "ignores its input");
    assert_has(sandbox.run(2, "reduce in.ll --test ./missing -o no.ll").stderr, "missing");
    assert!(!sandbox.path("no.ll").exists());
}

#[test]
fn a_script_that_does_not_end_is_ended() {
    let sandbox = Sandbox::with(&[("in.ll", NOISY), ("slow.sh", "sleep 600")]);
    let ran = sandbox.run(2, "reduce in.ll --test sh --test-arg slow.sh --test-time 100ms -o out.ll");
    assert_has(ran.stderr, "--test-time");
}

#[test]
fn an_interrupt_leaves_the_best_result_so_far() {
    let script = "if [ -e out.ll ]; then touch waiting; sleep 600; fi; grep -q udiv \"$1\"";
    let sandbox = Sandbox::with(&[("in.ll", NOISY), ("test.sh", script)]);
    let mut command = sandbox.command("reduce in.ll --test sh --test-arg test.sh -o out.ll");
    let mut child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
    while !sandbox.path("waiting").exists() {
        assert!(child.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(10));
    }
    let signal = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let best = sandbox.read("out.ll");
    assert!(best.contains("udiv") && !best.contains("@other"), "{best}");
}

#[test]
fn bad_usage_loses_nothing() {
    let sandbox = Sandbox::with(&[("in.ll", DOUBLE), ("x.src.ll", DOUBLE)]);
    for line in ["reduce in.ll -o ./in.ll", "reduce x.src.ll -o x.ll"] {
        assert_has(sandbox.run(2, &format!("{line} --passes instcombine")).stderr, "never overwritten");
    }
    assert_has(sandbox.run(2, "reduce in.ll -o out.ll").stderr, "give --passes");
    assert_has(sandbox.run(2, "reduce in.ll --passes instcombine -o out.ll").stderr, "no failure to reduce");
    assert!(!sandbox.path("out.ll").exists());
    assert_eq!([sandbox.read("in.ll"), sandbox.read("x.src.ll")], [DOUBLE; 2]);
}

#[test]
fn a_campaign_reduces_its_findings_and_counts_one_cause_once() {
    if lacks(&["19"]) {
        return;
    }
    let sandbox = Sandbox::with(&[]);
    let seed = sandbox.read("gep-phi-keeps-inbounds.ll");
    fs::create_dir(sandbox.path("seeds")).unwrap();
    for (number, offset) in ["40", "17", "900"].into_iter().enumerate() {
        let text = seed.replace("i64 40", &format!("i64 {offset}")) + if number == 1 { NOISY } else { "" };
        fs::write(sandbox.path(&format!("seeds/{number}.ll")), text).unwrap();
    }
    let rows = sandbox.json(1, "fuzz --llvm 19 --passes instcombine --seeds seeds --cases 3 --seed 1 --out found");
    assert_eq!((rows.len(), &rows[0]["finding"]["count"]), (2, &3.into()));
    assert_has(sandbox.read(rows[0]["finding"]["path"].as_str().unwrap()), "define ptr @f(i1 %c, ptr %p)");
    assert_has(sandbox.run(1, "replay found --llvm 19").stdout, "1 still-fails");
}
