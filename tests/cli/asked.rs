//! What was asked for is done, or the exit code says that it was not. No bug is hidden.

use std::fs;

use crate::{DOUBLE, Sandbox, assert_has, function, lacks, verdicts};

#[test]
fn a_baseline_excuses_only_what_the_reduced_reproducer_shows_there_too() {
    if lacks(&["19", "22"]) {
        return;
    }
    let sandbox = Sandbox::with(&[]);
    sandbox.run(1, "check two-faults.ll --llvm 22");
    let finding = &sandbox.json(1, "fuzz --seeds two-faults.ll --cases 1 --llvm 19 --baseline 22")[0]["finding"];
    assert_eq!(finding["baseline"], "regression");
    sandbox.run(0, &format!("check {} --llvm 22", finding["path"].as_str().unwrap()));
}

#[test]
fn another_crash_of_the_baseline_excuses_none() {
    if lacks(&["opt-22"]) {
        return;
    }
    let sandbox = Sandbox::with(&[("f.ll", DOUBLE)]);
    for name in ["first", "second"] {
        let dies = format!("grep -qs ' mul ' -- \"$a\" && echo 'LLVM ERROR: the {name} fault' >&2 && kill -ABRT $$");
        sandbox.wrap_opt(
            name,
            "opt-22",
            &format!("case \"$*\" in *=gvn*) for a; do {dies}; done;; esac\nexec $OPT \"$@\""),
        );
    }
    for (baseline, code, standing) in [("first", 0, "already-there"), ("second", 1, "not-comparable")] {
        let line =
            format!("fuzz --llvm ./first --baseline ./{baseline} --passes gvn --seeds f.ll --cases 1 --no-reduce");
        assert_eq!(sandbox.json(code, &line)[0]["finding"]["baseline"], standing);
    }
}

#[test]
fn a_reproducer_carries_the_options_that_it_needs() {
    if lacks(&["22"]) {
        return;
    }
    let sandbox = Sandbox::with(&[]);
    let plain = sandbox.read("needs-option.ll").replace("; RUN:", ";");
    fs::write(sandbox.path("plain.ll"), plain).unwrap();
    let flags = "--passes loop-vectorize --llvm 22 --llvm-option=-force-vector-width=4";
    sandbox.run(1, &format!("fuzz --seeds plain.ll --cases 1 --out o {flags}"));
    sandbox.run(0, &format!("reduce plain.ll -o out.ll {flags}"));
    assert_has(sandbox.run(1, "replay o out.ll --llvm 22").stdout, "2 still-fails");
    sandbox.run(1, "check out.ll --llvm 22");
    sandbox.run(0, "reduce out.ll -o again.ll --llvm 22");
    assert_has(sandbox.read("again.lit.ll"), "opt -force-vector-width=4 ");
}

#[test]
fn a_file_gets_no_plugin_and_touches_no_file_by_itself() {
    for (field, advice) in
        [("plugins: ./x.so", "--load-pass-plugin ./x.so"), ("options: -info-output-file=x", "--llvm-option")]
    {
        let sandbox = Sandbox::with(&[("f.ll", &format!("; passes: gvn\n; {field}\n; expect: crash\n{DOUBLE}"))]);
        assert_has(sandbox.run(2, "check f.ll").stderr, advice);
        assert_has(sandbox.run(3, "replay f.ll").stdout, advice);
    }
}

#[test]
fn a_reproducer_that_is_cut_anywhere_is_never_fixed() {
    if lacks(&["19", "22"]) {
        return;
    }
    let sandbox = Sandbox::with(&[]);
    fs::write(sandbox.path("two.ll"), DOUBLE.replace("@f", "@first") + &sandbox.read("gep-phi-keeps-inbounds.ll"))
        .unwrap();
    let stored = format!("; passes: instcombine\n; expect: miscompile\n{}", sandbox.read("two.ll"));
    fs::write(sandbox.path("two.ll"), stored).unwrap();
    let rows = sandbox.json(1, "fuzz --llvm 19 --seeds two.ll --cases 1 --no-reduce");
    let whole = sandbox.read(rows[0]["finding"]["path"].as_str().unwrap());
    fs::create_dir(sandbox.path("cut")).unwrap();
    let ends = whole.match_indices('\n').map(|(end, _)| end + 1).filter(|end| *end < whole.rfind('}').unwrap());
    ends.for_each(|end| fs::write(sandbox.path(&format!("cut/{end}.ll")), &whole[..end]).unwrap());
    let ran = sandbox.run(2, "replay cut --llvm 22");
    assert!(!ran.stdout.contains("fixed") && ran.stderr.contains("it is cut short: it has 4 of its"), "{ran:?}");
}

#[test]
fn a_crash_is_fixed_only_if_opt_agrees() {
    if lacks(&["22", "opt-22"]) {
        return;
    }
    assert_has(Sandbox::with(&[]).run(1, "replay crash-only-in-opt.ll --llvm 22").stdout, "1 still-fails");
}

#[test]
fn each_run_line_is_honoured_with_its_own_options_and_target() {
    for llvm in ["22", "opt-22"].into_iter().filter(|llvm| !lacks(&[llvm])) {
        let sandbox = Sandbox::with(&[]);
        sandbox.run(1, &format!("check needs-option.ll --quiet --llvm {llvm}"));
        let rows = sandbox.json(1, &format!("check two-triples.ll --quiet --llvm {llvm}"));
        assert_eq!(verdicts(&rows), ["f correct", "f incorrect"]);
        sandbox.run(1, &format!("fuzz --seeds needs-option.ll --cases 1 --no-reduce --llvm {llvm}"));
        sandbox.run(1, &format!("fuzz --seeds two-triples.ll --cases 2 --no-reduce --llvm {llvm}"));
        assert_has(sandbox.run(1, &format!("replay gepard-out --llvm {llvm}")).stdout, "2 still-fails");
    }
}

#[test]
fn a_run_line_gives_its_processor_features_and_layout() {
    if lacks(&["22"]) {
        return;
    }
    let widens = "define void @f(ptr %p) {
          %v = load <8 x i32>, ptr %p\n  store <8 x i32> %v, ptr %p\n  %n = ptrtoint ptr %p to i8\n  store i8 %n, ptr %p\n  ret void\n}\n";
    let run_line =
        "; RUN: opt %s -passes=instcombine -mtriple=x86_64-linux-gnu -mcpu=k8 -mattr=avx2 -data-layout=p:32:32";
    let sandbox = Sandbox::with(&[("f.ll", &format!("{run_line}\n{widens}"))]);
    sandbox.run(0, "fuzz --llvm 22 --seeds f.ll --cases 1 --save-pairs pairs");
    for part in
        ["x86_64-unknown-linux-gnu", "\"target-cpu\"=\"k8\"", "\"target-features\"=\"+avx2\"", "ptrtoint ptr %p to i32"]
    {
        assert_has(sandbox.read("pairs/0.tgt.ll"), part);
    }
}

#[test]
fn what_a_run_line_cannot_get_is_named() {
    if lacks(&["22"]) {
        return;
    }
    let sandbox = Sandbox::with(&[]);
    for line in ["check misspelt-run-line.ll", "fuzz --seeds misspelt-run-line.ll --cases 3"] {
        assert_has(sandbox.run(2, line).stderr, "constraint-elimnation");
    }
    for (flags, named) in
        [("-no-such-option", "-no-such-option"), ("-mtriple=x86_64 -mcpu=skylack", "skylack"), ("%t.bc", "%t.bc")]
    {
        let text = format!("; RUN: opt %s -passes=instcombine\n; RUN: opt %s -passes=instcombine {flags}\n{DOUBLE}");
        fs::create_dir_all(sandbox.path("tests")).unwrap();
        fs::write(sandbox.path("tests/f.ll"), text).unwrap();
        assert_has(sandbox.run(3, "check tests/f.ll --llvm 22").stdout, named);
        assert_has(sandbox.run(3, "fuzz --seeds tests/f.ll --cases 1 --llvm 22").stderr, named);
        assert_has(sandbox.run(0, "fuzz --seeds tests --cases 1 --llvm 22").stderr, named);
    }
}

#[test]
fn only_seeds_that_ran_count_as_used() {
    let seeds: String = (0..9).map(|number| function(&format!("f{number}"), "mul i8 %x, 2")).collect();
    let ran = Sandbox::with(&[("s.ll", &seeds)]).run(0, "fuzz --seeds s.ll --passes instcombine --cases 4");
    assert_has(ran.stdout, "Seeds: 4 used; 5 not reached.");
    assert_has(ran.stderr, "5 seeds were not run");
}

#[test]
fn a_misspelt_triple_is_refused() {
    for llvm in ["22", "opt-22"].into_iter().filter(|llvm| !lacks(&[llvm])) {
        let ran = Sandbox::with(&[]).run(3, &format!("check misspelt-triple.ll --passes slp-vectorizer --llvm {llvm}"));
        assert_has(ran.stdout, "unrecognized architecture 'x86'");
    }
}

#[test]
fn passes_that_change_nothing_are_told_of() {
    let sandbox = Sandbox::with(&[("f.ll", DOUBLE)]);
    let ran = sandbox.run(0, "check optnone.ll --passes constraint-elimination --json");
    assert_has(&ran.stderr, "no pass changed anything; passes skip what is optnone: @is_negative");
    assert_eq!(ran.rows()[0]["changed"], false);
    assert_has(sandbox.run(2, "fuzz --seeds optnone.ll --cases 1").stderr, "passes skip what is optnone");
    assert_eq!(sandbox.run(0, "check f.ll --passes dce").stderr, "warning: no pass changed anything\n");
    assert_eq!(sandbox.run(0, "check f.ll --passes instcombine").stderr, "");
}

#[test]
fn half_a_pair_is_unknown_and_a_helper_is_not() {
    let helped = function("srcset", "add i8 %x, 1")
        + &function("src", "call i8 @srcset(i8 %x)")
        + &function("tgt", "add i8 %x, 1");
    let spare = helped.clone() + &function("src2", "add i8 %x, 2");
    let misspelt = spare.clone() + &function("trg2", "add i8 %x, 3");
    let sandbox = Sandbox::with(&[("helped.ll", &helped), ("spare.ll", &spare), ("misspelt.ll", &misspelt)]);
    assert_has(sandbox.run(0, "check spare.ll").stderr, "@src2 has no target");
    sandbox.run(3, "check misspelt.ll");
    let rows = sandbox.json(3, "check unmatched-pairs.ll");
    assert_eq!(verdicts(&rows), ["src2 unknown", "tgt_2 unknown", "srcA unknown", "tgta unknown", "src correct"]);
    assert_eq!(rows[0]["code"], "no-partner");
    sandbox.run(3, "prove unmatched-pairs.ll --quiet");
    assert_has(sandbox.run(2, "check unmatched-pairs.ll --func src --func src3").stderr, "@src3");
    sandbox.run(0, "check unmatched-pairs.ll --func src");
    sandbox.run(0, "check helped.ll");
}

#[test]
fn a_header_hides_no_pair() {
    assert_eq!(
        verdicts(&Sandbox::with(&[]).json(1, "check pair-with-header.ll")),
        ["src incorrect", "src correct", "tgt correct"]
    );
}

#[test]
fn a_target_that_is_owed_nothing_is_not_correct() {
    let sandbox = Sandbox::with(&[("empty.ll", "")]);
    assert_eq!(sandbox.json(3, "check internal-only.ll empty.ll")[0]["code"], "nothing-exported");
    assert_eq!(sandbox.json(3, "check internal-only.ll --passes globaldce")[0]["code"], "nothing-exported");
}

#[test]
fn a_lone_shard_is_no_whole_campaign() {
    let sandbox = Sandbox::with(&[("f.ll", DOUBLE)]);
    sandbox.run(0, "fuzz --seeds f.ll --passes instcombine --cases 1 --shard 4/4 --out one");
    assert_has(sandbox.run(3, "report one").stderr, "only 1 of the 4 shards");

    for (seed, shard) in [(1, 1), (1, 2), (2, 2)] {
        let seeds = "--seeds f.ll --seeds f.ll --passes instcombine --cases 2";
        sandbox.run(0, &format!("fuzz {seeds} --seed {seed} --shard {shard}/2 --out s{seed}{shard}"));
    }
    sandbox.run(3, "report s11 s22");
    sandbox.run(3, "report s11 --out half");
    sandbox.run(0, "report half s12");
}

#[test]
fn a_lit_test_tells_the_wrong_output_from_any_other() {
    if lacks(&["opt-22"]) {
        return;
    }
    let sandbox = Sandbox::with(&[]);
    let input = crate::corpus("found/function-attrs-willreturn-from-mustprogress.ll");
    let reduced = sandbox.command("reduce --llvm 22 -o").arg("a bug.ll").arg(input).output().unwrap();
    assert!(reduced.status.success());
    assert_has(sandbox.read("a bug.md"), "-S 'a bug.ll'");
    let opt = gepard_llvm::Llvm::open(Some("opt-22"), &Default::default()).unwrap().path().canonicalize().unwrap();
    let passes = |file: &str, pass: &str| {
        let test = sandbox.read(file).replace("function-attrs", pass);
        let commands: Vec<&str> = test.lines().filter_map(|line| line.strip_prefix("; RUN: ")).collect();
        let script = commands.join(" && ").replace("%s", &format!("'{file}'")).replace("%t", "temporary");
        let ran = sandbox.shell(&format!("PATH='{}':$PATH; {script}", opt.parent().unwrap().display()));
        assert!(ran.code <= 1, "{ran:?}");
        ran.code == 0
    };
    // Without the pass, the output is as after a fix.
    assert!(passes("a bug.lit.ll", "function-attrs") && !passes("a bug.lit.ll", "verify"));
    assert!(!passes("a bug.regression.ll", "function-attrs") && passes("a bug.regression.ll", "verify"));
}

#[test]
fn a_rules_name_is_no_command_of_its_test() {
    let rule = "Name: x RUN: touch injected ; CHECK-NOT: define END.\n%r = sub i8 %x, C\n=>\n%r = add %x, -C\n";
    let test = Sandbox::with(&[("a.opt", rule)]).run(0, "prove a.opt --quiet --emit-tests --emit-proof").stdout;
    assert!(test.contains("touch injected") && test.matches("RUN:").count() == 1, "{test}");
}

#[test]
fn a_bug_that_the_baseline_shares_hides_no_other_beside_it() {
    if lacks(&["19", "22"]) {
        return;
    }
    let shared = "%w0 = fadd half 0xHFC00, %z\n%w1 = fneg ninf nsz half %w0";
    let own = "%v0 = fsub half %y, %x\n%v1 = fcmp ninf ogt half %v0, 0xH0000";
    let together = format!(
        "define {{half, i1}} @f(half %z, half %x, half %y) {{\n{shared}\n{own}\n%a = insertvalue {{half, i1}} poison, half %w1, 0
         %b = insertvalue {{half, i1}} %a, i1 %v1, 1\nret {{half, i1}} %b\n}}\n"
    );
    let apart = format!(
        "; expect: miscompile\ndefine half @g(half %z) {{\n{shared}\nret half %w1\n}}
         define i1 @f(half %x, half %y) {{\n{own}\nret i1 %v1\n}}\n"
    );
    let only_shared = format!("define half @g(half %z) {{\n{shared}\nret half %w1\n}}\n");
    let sandbox = Sandbox::with(&[("together.ll", &together), ("apart.ll", &apart), ("shared.ll", &only_shared)]);
    for (seed, code) in [("two-faults.ll", 1), ("together.ll", 1), ("apart.ll", 1), ("shared.ll", 0)] {
        for flag in ["", "--no-reduce"] {
            let line = format!("fuzz --seeds {seed} --passes instcombine --cases 1 --llvm 19 --baseline 22 {flag}");
            assert_eq!(
                sandbox.json(code, &line)[0]["finding"]["baseline"],
                ["already-there", "regression"][code as usize]
            );
        }
    }
}

#[test]
fn what_a_bare_check_finds_can_be_reduced() {
    if lacks(&["22", "opt-22"]) {
        return;
    }
    let sandbox = Sandbox::with(&[]);
    for file in ["needs-option.ll", "two-triples.ll", "crash-only-in-opt.ll"] {
        sandbox.run(1, &format!("check {file} --llvm 22 --quiet"));
        sandbox.run(0, &format!("reduce {file} --llvm 22 -o out.ll"));
        sandbox.run(1, "check out.ll --llvm 22 --quiet");
    }
    assert_has(
        sandbox.run(0, "check needs-option.ll --passes loop-vectorize --llvm 22").stderr,
        "-force-vector-width=4 do not apply",
    );
}

#[test]
fn a_processor_that_llvm_does_not_know_is_no_proof_and_no_crash() {
    if lacks(&["22"]) {
        return;
    }
    let right = Sandbox::with(&[]).read("misspelt-triple.ll").replace("x86-64-", "x86_64-");
    for (wrong, named) in [("\"target-features\"=\"+avx22\"", "+avx22"), ("\"target-cpu\"=\"skylak\"", "skylak")] {
        let sandbox = Sandbox::with(&[("f.ll", &right.replace("\"target-features\"=\"+avx2\"", wrong))]);
        assert_has(sandbox.run(3, "check f.ll --passes slp-vectorizer --llvm 22").stdout, named);
        assert_has(sandbox.run(2, "fuzz --seeds f.ll --cases 1 --llvm 22").stderr, named);
    }
}

#[test]
fn an_option_of_the_command_line_neither_fixes_a_finding_nor_makes_it_a_regression() {
    if lacks(&["22"]) {
        return;
    }
    let sandbox = Sandbox::with(&[]);
    let fuzz = "fuzz --seeds needs-option.ll --cases 1 --llvm 22 --no-reduce";
    sandbox.run(1, &format!("{fuzz} --out o"));
    assert_has(sandbox.run(3, "replay o --llvm 22 --llvm-option=-force-vector-width=1").stdout, "overrides");
    sandbox.run(0, &format!("{fuzz} --baseline 22 --llvm-option=-force-vector-width=4"));
}

#[test]
fn what_a_run_line_permits_is_no_miscompile() {
    let sum = "define float @f(ptr %p) {\ne:\n  br label %l\nl:\n  %i = phi i64 [0, %e], [%j, %l]\n  \
               %s = phi float [0.0, %e], [%t, %l]\n  %q = getelementptr float, ptr %p, i64 %i\n  \
               %x = load float, ptr %q\n  %t = fadd float %s, %x\n  %j = add i64 %i, 1\n  %c = icmp eq i64 %j, 8\n  \
               br i1 %c, label %d, label %l\nd:\n  ret float %t\n}\n";
    let with = |flags: &str| {
        let test = format!("; RUN: opt %s -S -passes=dce\n; RUN: opt %s -S {flags}\n{sum}");
        Sandbox::with(&[("t.ll", &test)])
    };
    with("-passes=loop-vectorize -force-vector-width=4 -force-vector-interleave=1").run(0, "check t.ll");
    for flags in ["-passes=internalize", "-passes=forceattrs -force-attribute=f:noreturn"] {
        assert_has(with(flags).run(3, "check t.ll").stdout, "by design");
    }
}
