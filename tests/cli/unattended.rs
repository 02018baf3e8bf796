//! Campaigns that nobody watches: settings, loud failure, and surviving an interruption.

use std::fs::{self, File};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use serde_json::Value;

use crate::{DOUBLE, Sandbox, assert_has, lacks};

/// Its first case is a finding.
const CAMPAIGN: &str = "fuzz --llvm 19 --seeds gep-phi-keeps-inbounds.ll --seeds f.ll --passes instcombine --profile scalar \
    --seed 3 --cases 10 --smt-to 10 --disable-undef-input -j 1 --save-pairs pairs";
const ONE_FINDING: &str = "fuzz --seeds gep-phi-keeps-inbounds.ll --cases 1 --no-reduce";

fn shell(script: &str) {
    assert!(Command::new("sh").args(["-c", script]).status().unwrap().success(), "{script}");
}

/// The counts of a campaign, and the ids of its findings.
fn outcome(rows: &[Value]) -> (Value, Vec<Value>) {
    let (summary, findings) = rows.split_last().unwrap();
    assert_eq!(summary["summary"]["finished"], true);
    (summary["summary"]["passes"].clone(), findings.iter().map(|row| row["finding"]["id"].clone()).collect())
}

/// Starts `CAMPAIGN`, and returns once it has saved a finding. It cannot end while `gate`, a file of pairs, is not read.
fn start_held(sandbox: &Sandbox, gate: &str) -> Child {
    shell(&format!("cd '{}' && mkdir pairs && mkfifo {gate}", sandbox.path("").display()));
    let mut campaign = sandbox.command(CAMPAIGN).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !fs::read_to_string(sandbox.path("gepard-out/state.json")).is_ok_and(|state| state.contains("miscompile-")) {
        assert!(campaign.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(10));
    }
    campaign
}

#[test]
fn a_campaign_resumes_after_a_signal_a_kill_or_a_full_disk() {
    if lacks(&["19"]) {
        return;
    }
    let fresh = || Sandbox::with(&[("f.ll", DOUBLE)]);
    let whole = outcome(&fresh().json(1, CAMPAIGN));
    for signal in ["INT", "TERM", "KILL"] {
        let (sandbox, gate) = (fresh(), "pairs/1.src.ll");
        let mut campaign = start_held(&sandbox, gate);
        assert_has(sandbox.run(2, CAMPAIGN).stderr, "another gepard is writing to gepard-out");
        shell(&format!("kill -{signal} {}", campaign.id()));
        let _open_gate = File::options().read(true).write(true).open(sandbox.path(gate)).unwrap();
        assert_eq!(campaign.wait().unwrap().code(), (signal != "KILL").then_some(1));
        fs::remove_file(sandbox.path(gate)).unwrap();

        assert_has(sandbox.run(1, "report gepard-out").stderr, "the campaign was interrupted");
        assert_has(sandbox.run(1, "replay gepard-report --llvm 19").stdout, "still-fails");
        assert_has(sandbox.run(1, CAMPAIGN).stdout, "Resuming at ");
        assert_eq!(outcome(&sandbox.json(1, "report gepard-out --out gepard-out")), whole, "{signal}");
    }

    // No file may grow past 2 kB, so a write stops half way, as on a full disk.
    let (sandbox, limited) = (fresh(), "ulimit -f 4; exec \"$0\" \"$@\"");
    let mut full = Command::new("sh");
    full.args(["-c", limited, env!("CARGO_BIN_EXE_gepard")]).args(CAMPAIGN.split_whitespace());
    let full = full.current_dir(sandbox.path("")).output().unwrap();
    assert_eq!(full.status.code(), Some(2));
    assert_has(String::from_utf8_lossy(&full.stderr), "state.json: File too large");
    assert_has(sandbox.run(3, "report gepard-out").stderr, "the campaign was interrupted");
    assert_eq!(outcome(&sandbox.json(1, CAMPAIGN)), whole);
}

#[test]
fn a_folder_of_a_later_format_is_left_alone() {
    let sandbox = Sandbox::with(&[]);
    fs::create_dir(sandbox.path("out")).unwrap();
    fs::write(sandbox.path("out/state.json"), "{\"format\": 99}").unwrap();
    for line in ["fuzz --passes gvn --cases 1 --out out", "report out"] {
        assert_has(sandbox.run(2, line).stderr, "it has format 99");
    }
    assert_eq!(sandbox.read("out/state.json"), "{\"format\": 99}");
}

#[test]
fn a_campaign_that_tests_nothing_fails() {
    let divides = "define i64 @f(i64 %x, i64 %y) {\n %a = udiv i64 %x, %y\n %b = mul i64 %a, %y\n %c = sub i64 %x, %b\n ret i64 %c\n}";
    let sandbox = Sandbox::with(&[("hard.ll", divides)]);
    assert_has(sandbox.run(3, "fuzz --passes verify --cases 5").stderr, "error: the passes changed none of 5 cases");
    let undecided = sandbox.run(3, "fuzz --passes instcombine --seeds hard.ll --cases 1 --smt-to 0");
    assert_has(undecided.stderr, "error: none of the 1 changed cases was decided");
    assert_has(sandbox.read("gepard-out/junit.xml"), "<error message=\"none of the 1 changed");
}

#[test]
fn workers_that_keep_dying_fail_a_campaign_even_if_the_baseline_dies_too() {
    if lacks(&["opt-22"]) {
        return;
    }
    let sandbox = Sandbox::with(&[]);
    let dies = "for a; do case $a in /proc/*) grep -qs '@f(' \"$a\" && kill -SEGV $$;; esac; done";
    sandbox.wrap_opt("dies", "opt-22", &format!("{dies}\nexec $OPT \"$@\""));
    let line = "fuzz --llvm ./dies --baseline ./dies --passes globaldce --profile scalar --cases 20 --no-reduce";
    assert_has(sandbox.run(3, line).stderr, "workers keep dying: LLVM crashed or hung on 20 of 20 cases");
}

#[test]
fn a_suppression_covers_its_versions_and_is_reported_when_it_matches_nothing() {
    if lacks(&["19"]) {
        return;
    }
    let settings = |versions: &str| {
        let suppress = |cause| format!("[[suppress]]\ncause = '{cause}'\nreason = 'reported'\nversions = {versions}\n");
        format!("[fuzz]\nllvm = 19\n{}{}", suppress("instcombine: *"), suppress("hang-gvn-0"))
    };
    let sandbox = Sandbox::with(&[("gepard.toml", &settings("[19]")), ("other.toml", &settings("[16, 22]"))]);
    let ran = sandbox.run(0, &format!("{ONE_FINDING} --json"));
    assert_eq!(ran.rows()[0]["finding"]["suppressed"], "reported");
    assert_eq!(ran.stderr, "warning: the suppression \"hang-gvn-0\" matched nothing; remove it if the bug is fixed\n");
    assert_eq!(sandbox.run(1, &format!("{ONE_FINDING} --config other.toml")).stderr, "");
}

#[test]
fn settings_are_flags_and_the_command_line_outranks_them() {
    let sandbox = Sandbox::with(&[]);
    fs::create_dir(sandbox.path("ci")).unwrap();
    fs::write(sandbox.path("ci/f.ll"), DOUBLE).unwrap();
    let text = "\u{feff}[fuzz]\r\npasses = ['gvn']\r\nseeds = 'f.ll'\r\nseed = 5\r\ncases = 1\r\nfeedback = true\r\nreduce = false\r\n";
    fs::write(sandbox.path("ci/settings.toml"), text).unwrap();
    let summary =
        sandbox.json(0, "fuzz --config ci/settings.toml --passes instcombine --no-feedback")[0]["summary"].take();
    assert!(summary["seed"] == 5 && summary["passes"]["instcombine"]["correct"] == 1 && summary["feedback"] == false);

    for (text, message) in [
        ("[fuzz]\n\ntme = '1s'", "gepard.toml:3: `tme` is no setting"),
        ("[fuzz]\ntime = 'soon'", "gepard.toml:2: invalid value 'soon' for '--time"),
        ("[fuzz]\nfeedback = 1", "gepard.toml:2: `feedback` is true or false"),
        ("time = '1s'", "gepard.toml:1: unknown field `time`"),
        ("\n[[suppress]]\ncause = 'a'\nversions = [19]", "gepard.toml:2: missing field `reason`"),
        ("[[suppress]]\ncause = 'a'\nreason = 'b'\nversions = []", "gepard.toml:1: a suppression needs"),
    ] {
        assert_has(Sandbox::with(&[("gepard.toml", text)]).run(2, "fuzz").stderr, message);
    }
}
