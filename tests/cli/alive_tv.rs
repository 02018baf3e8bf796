//! `gepard alive-tv`, and the flags that `check` shares with it.

use crate::{DOUBLE, Sandbox, assert_has, function, verdicts};

fn pair(suffix: &str, target: &str) -> String {
    function(&format!("src{suffix}"), "mul i8 %x, 2") + &function(&format!("tgt{suffix}"), target)
}

#[test]
fn a_link_prints_the_lines_that_scripts_look_for() {
    let pairs = pair("1", "shl i8 %x, 1") + &pair("2", "shl i8 %x, 2") + &pair("3", "shl nsw i8 %x, 1");
    let ran = Sandbox::with(&[("in.ll", &pairs)])
        .shell("ln -s \"$(command -v gepard)\" alive-tv && ./alive-tv -always-verify --smt-to=5000 -smt-stats in.ll");
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    for line in [
        "\nTransformation seems to be correct!\n",
        "\nTransformation doesn't verify!\n\nERROR: Value mismatch\n",
        "\nERROR: Target is more poisonous than source\n",
        "\nSummary:\n  1 correct transformations\n  2 incorrect transformations\n  0 failed-to-prove transformations\n",
    ] {
        assert_has(&ran.stdout, line);
    }
}

#[test]
fn a_file_without_a_pair_goes_through_o2() {
    let ran = Sandbox::with(&[("in.ll", DOUBLE)]).run(0, "alive-tv in.ll");
    assert_has(&ran.stdout, "shl i8 %x, 1");
    assert_has(&ran.stdout, "  1 correct transformations");
}

#[test]
fn a_changed_global_is_not_passed_over() {
    let [old, new] = [0, 1].map(|value| format!("@g = global i8 {value}\n{DOUBLE}"));
    let ran = Sandbox::with(&[("old.ll", &old), ("new.ll", &new)]).run(0, "alive-tv old.ll new.ll");
    assert_has(&ran.stdout, "  1 correct transformations\n  1 incorrect transformations");
}

#[test]
fn what_cannot_be_honoured_is_refused_by_name() {
    let sandbox = Sandbox::with(&[("in.ll", &pair("", "shl i8 %x, 1")), ("junk.ll", "junk\n")]);
    assert_has(sandbox.run(1, "alive-tv -tgt-is-asm in.ll").stderr, "-tgt-is-asm");
    assert_has(sandbox.run(1, "alive-tv -no-such-flag in.ll").stderr, "no-such-flag");
    assert_has(sandbox.run(255, "alive-tv junk.ll").stderr, "junk.ll:1:1");
    assert_has(sandbox.run(1, "alive-tv -o in.ll in.ll").stderr, "never overwritten");
}

#[test]
fn check_looks_both_ways_stops_early_and_minds_a_source_that_is_always_ub() {
    let weaker = function("src", "add nsw i8 %x, 1") + &function("tgt", "add i8 %x, 1");
    let doomed = function("src", "udiv i8 %x, 0") + &function("tgt", "add i8 %x, 1");
    let wrong = pair("1", "shl i8 %x, 2") + &pair("2", "shl i8 %x, 3");
    let sandbox = Sandbox::with(&[("weaker.ll", &weaker), ("doomed.ll", &doomed), ("wrong.ll", &wrong)]);
    assert_eq!(verdicts(&sandbox.json(1, "check weaker.ll --bidirectional")), ["src correct", "tgt incorrect"]);
    assert_has(sandbox.run(0, "alive-tv -bidirectional weaker.ll").stdout, "Reverse transformation doesn't verify!");
    sandbox.run(0, "check doomed.ll");
    sandbox.run(3, "check doomed.ll --fail-src-ub");
    assert_eq!(verdicts(&sandbox.json(1, "check wrong.ll --exit-on-error")).len(), 1);
}
