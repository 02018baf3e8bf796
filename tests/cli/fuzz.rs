//! Campaigns.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use serde_json::Value;

use crate::{DOUBLE, Sandbox, assert_has, lacks};

const VERDICTS: [&str; 7] = ["correct", "bounded", "unknown", "unsupported", "incorrect", "hang", "crash"];

/// The summary of a campaign that may or may not find something.
fn summary(sandbox: &Sandbox, arguments: &str) -> Value {
    let ran =
        sandbox.try_run(&format!("fuzz --json --seed 7 --smt-to 20 --passes instsimplify --passes sroa {arguments}"));
    let summary = ran.rows().pop().unwrap_or_else(|| panic!("{ran:?}"))["summary"].take();
    assert_eq!(ran.code, i32::from(summary["new_findings"] != 0), "{ran:?}");
    summary
}

fn counts(summary: &Value) -> Vec<u64> {
    ["cases", "changed"].iter().chain(&VERDICTS).map(|key| summary[key].as_u64().unwrap()).collect()
}

#[test]
fn a_seed_gives_the_same_verdicts_at_any_width_and_in_shards() {
    let sandbox = Sandbox::with(&[]);
    let whole = summary(&sandbox, "--cases 24 -j 1 --save-pairs pairs");
    let [cases, changed, verdicts @ ..] = &counts(&whole)[..] else { unreachable!() };
    assert!(*cases == 24 && *changed == verdicts.iter().sum::<u64>() && verdicts[0] > 0, "{whole}");
    assert_eq!(fs::read_dir(sandbox.path("pairs")).unwrap().count() as u64, 2 * changed);
    assert_eq!(summary(&sandbox, "--cases 24 -j 3")["passes"], whole["passes"]);

    let [first, second] =
        ["1/2", "2/2"].map(|shard| counts(&summary(&sandbox, &format!("--cases 24 --shard {shard}"))));
    assert_eq!(first.iter().zip(second).map(|(a, b)| a + b).collect::<Vec<_>>(), counts(&whole));
}

#[test]
fn batches_under_opt_change_no_verdict() {
    if lacks(&["22", "opt-22"]) {
        return;
    }
    let [library, opt] =
        ["22", "opt-22"].map(|llvm| summary(&Sandbox::with(&[]), &format!("--cases 30 --llvm {llvm}")));
    assert_eq!(counts(&library), counts(&opt));
}

#[test]
fn a_finding_is_kept_once_and_can_be_checked_again() {
    if lacks(&["19"]) {
        return;
    }
    let sandbox = Sandbox::with(&[]);
    let seeds =
        "--seeds gep-phi-keeps-inbounds.ll --seeds gep-phi-keeps-inbounds.ll --seeds shl-shl-constexpr-amounts.ll";
    let rows = sandbox.json(1, &format!("fuzz --llvm 19 --passes sroa,instcombine {seeds} --cases 3 --out out"));
    assert_eq!(rows[2]["summary"]["findings"], 2);
    assert_eq!(fs::read_dir(sandbox.path("out/findings")).unwrap().count(), 2);
    for (row, expect, count) in [(&rows[0]["finding"], "hang", 1), (&rows[1]["finding"], "miscompile", 2)] {
        let path = row["path"].as_str().unwrap();
        assert!(sandbox.read(path).starts_with(&format!("; passes: instcombine\n; expect: {expect}\n")));
        assert_has(sandbox.read(path), "; format: 1\n");
        assert_eq!(row["count"], count);
        sandbox.run(1, &format!("check {path} --llvm 19 --quiet"));
    }
}

#[test]
fn only_a_regression_fails_against_a_baseline() {
    if lacks(&["19", "22"]) {
        return;
    }
    for (baseline, code, standing) in [("19", 0, "already-there"), ("22", 1, "regression")] {
        let line =
            format!("fuzz --llvm 19 --baseline {baseline} --passes instcombine --seeds gep-phi-keeps-inbounds.ll");
        assert_eq!(Sandbox::with(&[]).json(code, &format!("{line} --cases 1"))[0]["finding"]["baseline"], standing);
    }
}

#[test]
fn a_regression_is_reduced_although_the_baseline_has_a_lesser_fault() {
    if lacks(&["19", "22"]) {
        return;
    }
    // 19 forgets that the offsets may wrap. Both versions use %x twice for the shift, which is wrong only for undef.
    let seed = "define i1 @f(ptr %p, ptr %q, i8 %x, ptr noundef %out) {
          %low = or i8 %x, 64
          %count = call i8 @llvm.cttz.i8(i8 %low, i1 false)
          %bit = shl i8 1, %count
          store i8 %bit, ptr %out
          %a = getelementptr i8, ptr %p, i64 1
          %b = getelementptr i8, ptr %q, i64 1
          %r = icmp ult ptr %a, %b
          ret i1 %r
        }";
    let (sandbox, flags) = (Sandbox::with(&[("in.ll", seed)]), "--llvm 19 --baseline 22 --passes instcombine");
    assert_eq!(sandbox.json(1, "check in.ll --llvm 22 --passes instcombine")[0]["undef_only"], true);
    let finding = &sandbox.json(1, &format!("fuzz {flags} --seeds in.ll --cases 1"))[0]["finding"];
    assert_eq!(finding["baseline"], "regression");
    sandbox.run(0, &format!("reduce in.ll {flags} -o out.ll"));
    for path in [&format!("gepard-out/findings/{}/repro.ll", finding["id"].as_str().unwrap()), "out.ll"] {
        assert!(!sandbox.read(path).contains("cttz"), "{path} is not reduced");
    }
}

#[test]
fn a_fault_of_the_parser_is_one_finding_under_any_pass_and_instruction() {
    if lacks(&["16"]) {
        return;
    }
    let past_the_end = "ptrtoint (ptr getelementptr (i16, ptr @g, i64 1) to i8)";
    let function =
        |(name, opcode)| format!("define i8 @{name}(i8 %x) {{\n%r = {opcode} i8 %x, {past_the_end}\nret i8 %r\n}}\n");
    let seeds = format!("@g = global i8 0\n{}", [("a", "add"), ("b", "xor"), ("c", "mul")].map(function).concat());
    let lines = Sandbox::with(&[("in.ll", &seeds)])
        .json(1, "fuzz --llvm 16 --passes gvn --passes sccp --seeds in.ll --cases 6");
    let causes: Vec<_> = lines.iter().filter_map(|line| line["finding"]["cause"].as_str()).collect();
    assert_eq!(causes, ["verify: miscompile: inbounds"]);
}

#[test]
fn a_known_class_is_counted_apart_and_fails_nothing() {
    if lacks(&["22"]) {
        return;
    }
    let sandbox = Sandbox::with(&[]);
    let rows =
        sandbox.json(0, "fuzz --llvm 22 --passes instcombine --seeds memcpy-to-load-spreads-poison.ll --cases 1");
    assert!(rows[1]["summary"]["known"] == 1 && rows[1]["summary"]["findings"] == 0, "{rows:?}");
    assert_has(sandbox.read(rows[0]["finding"]["path"].as_str().unwrap()), "\n; known: ");
}

#[test]
fn max_findings_ends_a_campaign() {
    if lacks(&["19"]) {
        return;
    }
    let line = "fuzz --llvm 19 --passes instcombine --seeds gep-phi-keeps-inbounds.ll --cases 1000000000 --max-findings 1 -j 1";
    assert_has(Sandbox::with(&[]).run(1, line).stdout, "found gepard-out/findings/miscompile-instcombine-");
}

#[test]
fn a_signal_or_the_time_limit_abandons_a_case_in_flight() {
    if lacks(&["opt-22"]) {
        return;
    }
    for limit in ["--cases 1", "--time 2s"] {
        let sandbox = Sandbox::with(&[("f.ll", DOUBLE)]);
        // A campaign that waited for this case would count it as a hang.
        let stall =
            "case \"$*\" in *=gvn*) for a; do grep -qs 'mul i8' -- \"$a\" && touch stalled && sleep 99; done;; esac";
        sandbox.wrap_opt("stalls", "opt-22", &format!("{stall}\nexec $OPT \"$@\""));
        let line = format!("fuzz --json --llvm ./stalls --passes gvn --seeds f.ll -j 1 {limit}");
        let mut campaign = sandbox.command(&line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        if limit == "--cases 1" {
            while !sandbox.path("stalled").exists() && campaign.try_wait().unwrap().is_none() {
                thread::sleep(Duration::from_millis(20));
            }
            let signal = format!("kill -TERM {}", campaign.id());
            assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
        }
        let output = campaign.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(3));
        assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["summary"]["cases"], 0);
    }
}

#[test]
fn extra_oracles_are_reported_apart_from_findings() {
    let rigid = "define i8 @f(i8 noundef %x) noinline optnone {\n  %r = sub i8 %x, 5\n  ret i8 %r\n}
        define i8 @g() {\n  %r = add i8 1, 2\n  ret i8 %r\n}\n";
    // A reproducer is run whole, so that the pass changes it and yet leaves `@f` as it is spelled.
    let sandbox = Sandbox::with(&[("seed.ll", &format!("; passes: instcombine\n; expect: miscompile\n{rigid}"))]);
    let rows = sandbox.json(0, "fuzz --seed 1 --cases 12 --seeds seed.ll --oracle canonical --oracle native");
    let summary = &rows.last().unwrap()["summary"];
    assert!(summary["oracles"]["compared"]["native"].as_u64() > Some(0) && summary["findings"] == 0, "{summary}");
    let (stem, _) = summary["oracles"]["remarks"].as_object().unwrap().iter().next().expect("a remark");
    assert_has(sandbox.read(&format!("gepard-out/notes/{stem}.second.out.ll")), "define");
    assert_has(sandbox.run(2, "fuzz --oracle other").stderr, "canonical, alias, native");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn coverage_counts_the_branches_of_llvm() {
    let sandbox = Sandbox::with(&[]);
    let branches = |flags: &str| summary(&sandbox, &format!("--cases 20 --no-reduce {flags}"))["branches"].as_u64();
    assert!(branches("--coverage --out covered").unwrap() > 1000);
    assert_eq!(branches("--feedback --out plain"), Some(0));
    assert!(branches("--feedback --time 2m --out long").unwrap() > 1000);
    assert_eq!(branches("--feedback --time 2m --no-coverage --out declined"), Some(0));
}
