//! Memory, time and signals.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::time::Duration;
use std::{fs, thread};

use serde_json::Value;

use crate::{DOUBLE, Sandbox, assert_has, corpus, function, lacks, signal, verdicts};

/// Says that the Mersenne prime of this exponent has no factors, which no solver proves.
fn primality(suffix: &str, exponent: u32) -> String {
    let (factor, product) = (format!("i{}", exponent / 2 + 8), format!("i{}", exponent + 16));
    let header = |name: &str| format!("define i1 @{name}{suffix}({factor} noundef %x, {factor} noundef %y) {{");
    format!(
        "{}\n  %a = zext {factor} %x to {product}\n  %b = zext {factor} %y to {product}\n  %p = mul {product} %a, %b
          %prime = lshr {product} -1, 16\n  %r = icmp eq {product} %p, %prime\n  ret i1 %r\n}}\n{}\n  ret i1 false\n}}\n",
        header("src"),
        header("tgt")
    )
}

fn hard_pair(suffix: &str) -> String {
    primality(suffix, 107)
}

fn easy_pair() -> String {
    function("src", "sub i8 %x, 0") + &function("tgt", "xor i8 %x, 0")
}

fn children(process: &Child) -> Vec<String> {
    let threads = fs::read_dir(format!("/proc/{}/task", process.id())).unwrap().flatten();
    let lists = threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    lists.flat_map(|list| list.split_whitespace().map(str::to_owned).collect::<Vec<_>>()).collect()
}

fn soft_limit(id: &str, name: &str) -> Option<u64> {
    let limits = fs::read_to_string(format!("/proc/{id}/limits")).ok()?;
    limits.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

#[test]
fn a_verdict_is_printed_while_another_is_open_and_a_signal_keeps_it() {
    let sandbox = Sandbox::with(&[("p.ll", &(hard_pair("_hard") + &easy_pair()))]);
    for name in ["INT", "TERM"] {
        let mut check = sandbox
            .command("check p.ll --json -j 2 --smt-to 10000000 --memory 2G")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (mut stdout, mut printed) = (BufReader::new(check.stdout.take().unwrap()), String::new());
        stdout.read_line(&mut printed).unwrap();

        // The kernel holds each process to its part, and does so while gepard is suspended too.
        let ids: Vec<String> = children(&check).into_iter().chain([check.id().to_string()]).collect();
        let limits: Vec<u64> = ids.iter().map(|id| soft_limit(id, "Max data size").unwrap()).collect();
        assert!(ids.len() == 3 && limits.iter().sum::<u64>() < 2 << 30, "{limits:?}");
        assert!(ids[..2].iter().all(|id| soft_limit(id, "Max cpu time").is_some()));

        signal(name, &check);
        stdout.read_to_string(&mut printed).unwrap();
        assert_eq!(check.wait().unwrap().code(), Some(130));
        let rows: Vec<Value> = printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(verdicts(&rows), ["src correct", "src_hard unknown"]);
        assert!(rows[1]["code"] == "interrupted" && rows[2]["total"]["correct"] == 1, "{printed}");
    }
}

#[test]
fn what_the_time_does_not_reach_is_unknown() {
    let sandbox = Sandbox::with(&[("p.ll", &(hard_pair("1") + &hard_pair("2")))]);
    let rows = sandbox.json(3, "check p.ll -j 1 --smt-to 10000000 --time 1s");
    assert!(rows[0]["code"] == "out-of-time" && rows[1]["code"] == "out-of-time", "{rows:?}");
}

#[test]
fn a_signal_ends_a_command_that_waits_for_its_input() {
    for line in ["check -", "prove -", "run -", "reduce - -o out.ll --passes gvn"] {
        let sandbox = Sandbox::with(&[]);
        let mut waiting = sandbox.command(line).stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let _open = waiting.stdin.take();
        while fs::read_dir(format!("/proc/{}/task", waiting.id())).unwrap().count() < 2 {
            thread::sleep(Duration::from_millis(5));
        }
        signal("TERM", &waiting);
        assert_eq!(waiting.wait().unwrap().code(), Some(130), "{line}");
    }
}

#[test]
fn a_lost_validator_costs_one_function_and_only_if_it_is_lost_again() {
    let sandbox = Sandbox::with(&[("p.ll", &(hard_pair("_hard") + &easy_pair()))]);
    let mut check = sandbox.command("check p.ll --json -j 1 --smt-to 10000000").stdout(Stdio::piped()).spawn().unwrap();
    let mut killed: Vec<String> = Vec::new();
    while killed.len() < 2 {
        assert!(check.try_wait().unwrap().is_none());
        if let Some(worker) =
            children(&check).into_iter().find(|id| !killed.contains(id) && soft_limit(id, "Max cpu time").is_some())
        {
            assert_eq!(sandbox.shell(&format!("kill -KILL {worker}")).code, 0);
            killed.push(worker);
        }
    }
    let rows = crate::Ran::from(check.wait_with_output().unwrap()).rows();
    assert_eq!(verdicts(&rows), ["src_hard unknown", "src correct"]);
    assert_has(&rows[0]["reason"], "the validator died");
}

#[test]
fn running_out_of_memory_costs_one_function() {
    let sandbox = Sandbox::with(&[("p.ll", &(primality("_hard", 1279) + &easy_pair()))]);
    let rows = sandbox.json(3, "check p.ll --memory 256M --smt-to 10000000");
    assert_eq!(verdicts(&rows), ["src_hard unknown", "src correct"]);
    assert_eq!(rows[0]["code"], "out-of-memory");
}

#[test]
fn a_pass_that_allocates_without_end_is_a_crash_and_says_at_how_much() {
    for llvm in ["19", "opt-19"].into_iter().filter(|llvm| !lacks(&[llvm])) {
        let sandbox = Sandbox::with(&[]);
        fs::copy(corpus("found/memcpyopt-length-wider-than-pointer.ll"), sandbox.path("f.ll")).unwrap();
        let rows = sandbox.json(1, &format!("check f.ll --llvm {llvm} --pass-time 60s --pass-memory 64"));
        assert_eq!(rows[0]["reason"], "out of memory: more than 64 MiB");
    }
}

#[test]
fn a_crash_is_reduced_before_anything_is_validated() {
    if lacks(&["22"]) {
        return;
    }
    let crash = fs::read_to_string(corpus("fixed/early-cse-constant-vector-sub-wrong-type.ll")).unwrap();
    let sandbox = Sandbox::with(&[("in.ll", &(crash + &hard_pair(""))), ("f.ll", DOUBLE)]);
    let rows = sandbox.json(0, "reduce in.ll --llvm 22 --smt-to 10000000 -o out.ll");
    assert_eq!(rows[0]["verdict"], "crash");
    sandbox.run(0, "reduce in.ll --llvm 22 --expect crash -o out.ll");
    assert_has(
        sandbox.run(2, "reduce in.ll --llvm 22 --expect miscompile -o no.ll").stderr,
        "there is no miscompile to reduce",
    );
    assert_has(sandbox.run(2, "reduce f.ll --passes instcombine --expect hang -o no.ll").stderr, "the pipeline ends");
}

#[test]
fn modules_that_gepard_has_no_room_for_are_judged_by_a_worker() {
    let padding = format!("; {}\n", "x".repeat(1 << 20));
    let source = function("f", "add i8 %x, 1") + &function("g", "add i8 %x, 1") + &padding;
    let sandbox = Sandbox::with(&[("s.ll", &source), ("t.ll", &source.replacen(", 1", ", 2", 1))]);
    assert_eq!(verdicts(&sandbox.json(1, "check s.ll t.ll --memory 256M")), ["f incorrect", "g correct"]);
}

#[test]
fn a_seed_too_large_for_the_memory_is_skipped() {
    let numbers = vec!["i32 1234567"; 60_000].join(", ");
    let large = format!("@g = global [60000 x i32] [{numbers}]\ndefine ptr @f() {{\n  ret ptr @g\n}}\n");
    let sandbox = Sandbox::with(&[("large.ll", &large), ("small.ll", crate::DOUBLE)]);
    let ran = sandbox.run(3, "fuzz --seeds large.ll --seeds small.ll --cases 1 --passes instcombine --memory 256M");
    assert_has(ran.stderr, "raise --memory");
}
