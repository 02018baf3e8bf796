use super::{DOUBLE, Sandbox, assert_has, lacks};

#[test]
fn findings_are_sorted_into_fixed_and_still_failing() {
    if lacks(&["19", "22"]) {
        return;
    }
    let sandbox = Sandbox::with(&[]);
    let files = "gep-phi-keeps-inbounds.ll inttoptr-ptrtoint-roundtrip.ll shl-shl-constexpr-amounts.ll";
    let statuses = |code, version: &str| {
        let rows = sandbox.json(code, &format!("replay {files} --llvm {version}"));
        rows[..3].iter().map(|row| row["status"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(statuses(1, "19"), ["still-fails", "known", "still-fails"]);
    assert_eq!(statuses(0, "22"), ["fixed", "known", "fixed"]);

    let stored = sandbox.read("gep-phi-keeps-inbounds.ll");
    let changed = Sandbox::with(&[
        ("clean.ll", &stored.replace("clean-on: 22", "clean-on: 19")),
        ("hang.ll", &stored.replace("expect: miscompile", "expect: hang")),
    ]);
    assert_has(changed.run(1, "replay clean.ll hang.ll --llvm 19").stdout, "1 fails-differently, 1 regressed");
}

#[test]
fn what_cannot_be_replayed_is_not_called_fixed() {
    let stored = |passes: &str, body: &str| format!("; passes: {passes}\n; expect: miscompile\n{body}");
    let sandbox = Sandbox::with(&[
        ("fine.ll", &stored("instcombine", DOUBLE)),
        ("plugin.ll", &stored("no-such-pass", DOUBLE)),
        ("broken.ll", &stored("instcombine", "define")),
        ("plain.ll", DOUBLE),
    ]);
    assert_has(sandbox.run(3, "replay fine.ll plugin.ll").stdout, "1 fixed, 1 undecided");
    let ran = sandbox.run(2, "replay broken.ll plain.ll fine.ll");
    assert_has(ran.stdout, "1 fixed");
    assert_has(&ran.stderr, "broken.ll:3");
    assert_has(&ran.stderr, "plain.ll: no `; passes:` header");
    std::fs::create_dir(sandbox.path("empty")).unwrap();
    assert_has(sandbox.run(2, "replay empty").stderr, "holds no .ll file");
}
