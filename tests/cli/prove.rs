use super::*;

const SOUND: &str = "Name: sound\n%r = sub i8 %x, C\n=>\n%r = add %x, -C\n";
const WRONG: &str = "Name: wrong\n%r = shl i8 %x, 1\n=>\n%r = add %x, %x\n";
const NEVER: &str = "Name: never\nPre: C u< 0\n%r = add i8 %x, C\n=>\n%r = %x\n";

fn example(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/rules").join(name)).unwrap()
}

#[test]
fn each_rule_gets_a_verdict_and_the_worst_decides_the_exit_code() {
    let saved = format!("\u{feff}{}", SOUND.replace('\n', "\r\n"));
    let sandbox =
        Sandbox::with(&[("a.opt", &saved), ("b.opt", &[SOUND, WRONG].concat()), ("c.opt", &[NEVER, SOUND].concat())]);
    assert_has(sandbox.run(0, "prove - --quiet <a.opt").stdout, "sound: correct");
    let rows = sandbox.json(1, "prove b.opt --quiet");
    assert_eq!([&rows[0]["verdict"], &rows[1]["verdict"]], ["correct", "incorrect"]);
    assert_eq!(rows[1]["undef_only"], true);
    sandbox.run(0, "prove b.opt --quiet -disable-undef-input -smt-to=500");
    let ran = sandbox.run(2, "prove c.opt --quiet");
    assert_has(ran.stderr, "c.opt:2:1: the precondition of never can never hold");
    assert_has(ran.stdout, "sound: correct");
}

#[test]
fn a_loop_with_instcombine_is_reported_beside_the_verdict() {
    if lacks(&["22", "16"]) {
        return;
    }
    let reversed = example("reversed.opt").replace("shl %x", "shl i8 %x");
    let negation = example("negate-constant.opt").replace("%m = mul %x, C", "%m = mul i8 %x, C");
    let sandbox = Sandbox::with(&[
        ("r.opt", &reversed),
        ("n.opt", negation.split("; InstCombine has").next().unwrap()),
        ("s.opt", SOUND),
        ("o.opt", "%r = or i8 %x, %y\n=>\n%r = or %y, %x\n"),
    ]);
    let row = &sandbox.json(0, "prove r.opt --llvm 22 --time 1h")[0];
    assert_eq!((&row["verdict"], &row["loops"]), (&"correct".into(), &true.into()));
    assert_eq!(row["cycles"][0]["steps"][1]["by"], "instcombine");
    assert_has(sandbox.run(1, "prove r.opt --llvm 22 --time 1h --deny-loops").stdout, "it loops with instcombine");
    assert_eq!(sandbox.json(0, "prove s.opt --llvm 22 --time 1h --deny-loops")[0]["loops"], false);
    fs::write(sandbox.path("u.opt"), "%r = add i8 %x, C + 1\n=>\n%r = sub %x, ~C\n").unwrap();
    assert_has(sandbox.run(1, "prove u.opt --llvm 22 --deny-loops").stdout, "only whether instcombine undoes it");
    fs::write(sandbox.path("v.opt"), "%r = reverse i8 %v\n=>\n%r = reverse %v\n").unwrap();
    assert_has(sandbox.run(1, "prove v.opt --llvm 22 --deny-loops").stdout, "it loops by itself");
    fs::write(sandbox.path("w.opt"), "Pre: hasOneUse(%x) && !hasOneUse(%x)\n%r = mul i8 %x, 2\n=>\n%r = shl %x, 1\n")
        .unwrap();
    assert_has(sandbox.run(3, "prove w.opt --llvm 22 --deny-loops").stdout, "loops were not checked");
    sandbox.run(0, "prove - --llvm 16 --quiet --emit-tests old.ll <o.opt");
    assert!(!sandbox.read("old.ll").contains("disjoint"));
    assert_eq!(sandbox.json(0, "prove n.opt --llvm 16 --time 1h")[0]["cycles"][0]["constant_expression"], true);
}

#[test]
fn the_examples_say_what_the_manual_says() {
    let verdicts = [
        ("sub-to-add.opt", "correct incorrect"),
        ("gep-to-i8.opt", "correct"),
        ("gep-merge.opt", "correct incorrect"),
        ("gep-to-shl.opt", "correct incorrect"),
        ("negate-constant.opt", "correct correct"),
        ("reversed.opt", "correct"),
        ("sdiv-compare.ll", "correct"),
    ];
    for (name, expected) in verdicts {
        let rows =
            Sandbox::with(&[(name, &example(name))]).try_run(&format!("prove {name} --quiet --time 1h --json")).rows();
        let found: Vec<&str> = rows.iter().map(|row| row["verdict"].as_str().unwrap()).collect();
        assert_eq!(found.join(" "), expected, "{name}");
    }
}

#[test]
fn emitted_files_are_checked_like_any_other() {
    let sandbox = Sandbox::with(&[("a.opt", SOUND)]);
    sandbox.run(0, "prove a.opt --quiet --emit-proof proof.ll --emit-tests tests.ll");
    sandbox.run(0, "check proof.ll");
    sandbox.run(0, "prove proof.ll --quiet --all-widths --time 1h");
    sandbox.run(0, "check tests.ll --passes instcombine");
    assert!(sandbox.read("proof.ll").starts_with(&sandbox.run(0, "prove --quiet --emit-proof a.opt").stdout));
    assert_has(sandbox.run(2, "prove a.opt --emit-tests ./a.opt").stderr, "never overwritten");
    assert_eq!(sandbox.read("a.opt"), SOUND);
}

#[test]
fn a_campaign_starts_from_the_instances_of_a_rule() {
    let sandbox = Sandbox::with(&[("a.opt", SOUND)]);
    sandbox.run(0, "fuzz --seeds a.opt --cases 3 -j 1 --save-pairs pairs");
    assert_has(sandbox.read("pairs/0.src.ll"), "sub i8 %x, 2");
}
