//! gepard overwrites only what it wrote, and what an earlier release stored still opens.

use std::fs;
use std::path::Path;

use crate::{DOUBLE, Sandbox, assert_has, corpus, lacks};

const RULE: &str = "%r = sub i8 %x, C\n=>\n%r = add %x, -C\n";

#[test]
fn a_file_that_gepard_did_not_write_is_left_alone() {
    for (name, line) in [
        ("a.opt", "prove --quiet --emit-tests a.opt b.opt"),
        ("bug.ll", "reduce in.ll --test true -o bug.ll"),
        ("bug.md", "reduce in.ll --passes gvn -o bug.ll"),
        ("bug.src.ll", "reduce in.ll --passes gvn -o bug.ll"),
        ("summary.md", "fuzz --passes gvn --cases 1 --out ."),
        ("0.src.ll", "fuzz --seeds in.ll --passes instcombine --cases 1 --save-pairs ."),
    ] {
        let sandbox = Sandbox::with(&[(name, RULE), ("b.opt", RULE), ("in.ll", DOUBLE)]);
        fs::create_dir(sandbox.path("findings")).unwrap();
        assert_has(sandbox.run(2, line).stderr, name);
        assert_eq!(sandbox.read(name), RULE);
    }
}

#[test]
fn standard_input_is_never_overwritten() {
    let sandbox = Sandbox::with(&[("in.ll", DOUBLE)]);
    sandbox.run(0, "reduce in.ll --test grep --test-arg mul -o x.ll");
    let reduced = sandbox.read("x.ll");
    assert_has(sandbox.run(2, "reduce - --test grep --test-arg mul -o x.ll <x.ll").stderr, "is the input");
    assert_eq!(sandbox.read("x.ll"), reduced);
}

#[test]
fn the_pair_of_an_earlier_reduction_does_not_stay_beside_a_crash() {
    if lacks(&["22"]) {
        return;
    }
    let sandbox = Sandbox::with(&[]);
    for (input, has_pair) in [("sub-int-min", true), ("crash", false)] {
        let name = if has_pair {
            "found/separate-const-offset-sub-int-min.ll"
        } else {
            "fixed/early-cse-constant-vector-sub-wrong-type.ll"
        };
        fs::copy(corpus(name), sandbox.path(input)).unwrap();
        sandbox.run(0, &format!("reduce {input} --llvm 22 -o bug.ll"));
        assert_eq!(
            ["bug.src.ll", "bug.tgt.ll", "bug.regression.ll"].map(|name| sandbox.path(name).exists()),
            [has_pair; 3]
        );
    }
}

#[test]
fn one_finding_never_replaces_another() {
    if lacks(&["19", "22"]) {
        return;
    }
    let sandbox = Sandbox::with(&[]);
    fs::copy(corpus("found/separate-const-offset-sub-int-min.ll"), sandbox.path("first.ll")).unwrap();
    let found = |flags: &str| {
        let rows = sandbox.json(1, &format!("fuzz --cases 1 --out o {flags}"));
        rows[0]["finding"]["path"].as_str().unwrap().to_owned()
    };
    let first = found("--llvm 22 --seeds first.ll");
    let stored = sandbox.read(&first);
    let second = found("--llvm 19 --seeds same-cause-id.ll");
    assert_eq!(second, first.replace("/repro.ll", "-v2/repro.ll"));
    assert_eq!((sandbox.read(&first), found("--llvm 22 --seeds first.ll")), (stored, first));
    assert_has(sandbox.read(&second), "; llvm: 19.");
    assert_eq!(fs::read_dir(sandbox.path("o/findings")).unwrap().count(), 2);
    sandbox.run(1, "report o");
    assert_eq!(fs::read_dir(sandbox.path("gepard-report/findings")).unwrap().count(), 2);
}

#[test]
fn a_damaged_checkpoint_is_set_aside() {
    let sandbox = Sandbox::with(&[("f.ll", DOUBLE)]);
    let line = "fuzz --seeds f.ll --passes instcombine --cases 1";
    sandbox.run(0, line);
    let cut = sandbox.read("gepard-out/state.json")[..100].to_owned();
    fs::write(sandbox.path("gepard-out/state.json"), &cut).unwrap();
    assert_has(sandbox.run(2, "report gepard-out").stderr, "run that campaign again");
    assert_has(sandbox.run(0, line).stderr, "state.json is damaged");
    assert_eq!(sandbox.read("gepard-out/state.json.damaged-1"), cut);
}

#[test]
fn a_limit_on_file_size_is_an_error_that_names_the_file() {
    let sandbox = Sandbox::with(&[("in.ll", DOUBLE), ("a.opt", RULE)]);
    for (line, name) in [
        ("reduce in.ll --test grep --test-arg mul -o out.ll", "candidate.ll"),
        ("prove a.opt --quiet --emit-tests t.ll", "t.ll"),
    ] {
        let ran = sandbox.shell(&format!("ulimit -f 0; gepard {line}"));
        assert!(ran.code == 2 && ran.stderr.contains(name) && ran.stderr.contains("File too large"), "{ran:?}");
    }
}

#[test]
fn a_campaign_of_format_1_opens_whole() {
    if lacks(&["22"]) {
        return;
    }
    let sandbox = Sandbox::with(&[]);
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/format-1");
    assert_eq!(sandbox.shell(&format!("cp -r '{}' o", stored.display())).code, 0);
    let rows = sandbox.json(1, "report o");
    let (summary, earlier) =
        (&rows[1]["summary"], serde_json::from_str::<serde_json::Value>(&sandbox.read("o/summary.json")).unwrap());
    for key in ["cases", "changed", "correct", "incorrect", "rewrites", "new_findings"] {
        assert_eq!(summary[key], earlier[key], "{key}");
    }
    // Its reproducer lacks the option that it needs, which only finding.json has.
    assert_has(sandbox.run(1, "replay o gepard-report --llvm 22").stdout, "2 still-fails");
    assert_eq!(sandbox.json(0, "minimize o")[0]["before"], fs::read_dir(stored.join("corpus")).unwrap().count());
    sandbox.run(1, "fuzz --seeds needs-option.ll --cases 1 --no-reduce --llvm 22 --out o");
    assert_has(sandbox.run(1, "replay o --llvm 22").stdout, "2 still-fails");
}

#[test]
fn an_interrupted_campaign_of_format_1_resumes_with_its_settings() {
    if lacks(&["/usr/bin/opt-22"]) {
        return;
    }
    let (sandbox, stored) = (Sandbox::with(&[]), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored"));
    // A campaign knows its LLVM by size and time, which this script has on any machine.
    let ran = sandbox.shell(&format!(
        r#"cp -r '{}'/format-1-interrupted/* . && mkdir bin
        printf '#!/bin/sh\nexec /usr/bin/opt-22 "$@"\n' > bin/opt-22 && chmod +x bin/opt-22 && touch -d @0 bin/opt-22
        PATH=$PWD/bin:$PATH gepard fuzz --seed 1 -j 1"#,
        stored.display()
    ));
    for part in ["Resuming at 2 s, 2 cases", "miscompile-constraint-elimination-858597ce", "seed 1: 60 cases"] {
        assert_has(&ran.stdout, part);
    }
    assert_has(ran.stderr, "the suppression \"instcombine: *\" matched nothing");
    assert_eq!(sandbox.json(1, "report campaign --out merged").last().unwrap()["summary"]["cases"], 60);
    assert_has(sandbox.run(1, "replay merged --llvm 22").stdout, "still-fails");
}

#[test]
fn saved_pairs_do_not_replace_seeds() {
    let sandbox = Sandbox::with(&[]);
    let fuzz = "fuzz --cases 12 --seed 1 --passes instsimplify,mem2reg --no-reduce --save-pairs pairs";
    sandbox.run(0, fuzz);
    sandbox.run(0, fuzz);
    assert_has(sandbox.run(2, &format!("{fuzz} --seeds pairs")).stderr, "is a seed");
}
