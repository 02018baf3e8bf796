//! Drives real LLVMs: the toolchain's always, and others where they are installed.

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use gepard_llvm::{Bound, Error, Execution, Limits, Llvm, Outcome, Output, Phase, Session, Settings};
use gepard_process::{Allowance, Resources};

const DOUBLE: &str = "define i8 @f(i8 %x) {\n  %y = mul i8 %x, 2\n  ret i8 %y\n}\n";
const IDENTITY: &str = "define i8 @f(i8 %x) {\n  ret i8 %x\n}\n";
/// InstCombine 19 swaps the two amounts for ever.
const SHIFT_LOOP: &str = "@a = external global i32\n@b = external global i32
define i32 @f() {
  %x = shl i32 3, ptrtoint (ptr @a to i32)
  %y = shl i32 %x, ptrtoint (ptr @b to i32)
  ret i32 %y
}\n";
/// InstCombine 15 to 22 moves the freeze down and up for ever.
const FREEZE_LOOP: &str = "declare i32 @get()\ndeclare void @use(i32, i32)\ndeclare i32 @personality(...)
define void @f(i1 %stop, i32 %other) personality ptr @personality {
start:
  %got = invoke i32 @get() to label %again unwind label %failed
again:
  %cur = phi i32 [ %got, %start ], [ %other, %again ]
  %fixed = freeze i32 %got
  br i1 %stop, label %done, label %again
done:
  call void @use(i32 %fixed, i32 %cur)
  ret void
failed:
  %pad = landingpad { ptr, i32 } cleanup
  ret void
}\n";

fn open_with(choice: &str, settings: &Settings) -> Option<Session> {
    match Llvm::open(Some(choice), settings) {
        Ok(llvm) => Some(Session::new(&llvm)),
        Err(Error::NotFound(message)) if env::var_os("GEPARD_NO_SKIP").is_none() => {
            println!("skipped: {message}");
            None
        }
        Err(error) => panic!("{error}"),
    }
}

fn open(choice: &str) -> Option<Session> {
    let limits = Limits { pass_time: Duration::from_millis(400), ..Limits::default() };
    open_with(choice, &Settings { limits, ..Settings::default() })
}

fn toolchain() -> Session {
    Session::new(&Llvm::open(None, &Settings::default()).unwrap())
}

/// `GEPARD_TEST_LLVMS` adds more, separated by colons.
fn every_llvm() -> impl Iterator<Item = Session> {
    let extra = env::var("GEPARD_TEST_LLVMS").unwrap_or_default();
    let choices = ["15", "16", "19", "22", "23", "opt-15", "opt-22"].into_iter().chain(extra.split_terminator(':'));
    choices.filter_map(open).chain([toolchain()]).collect::<Vec<_>>().into_iter()
}

fn run(session: &mut Session, input: &str, passes: &str) -> Outcome {
    let pipeline = session.pipeline(passes).unwrap_or_else(|error| panic!("{:?}: {error}", session.llvm()));
    session.run(input, &pipeline).unwrap()
}

#[track_caller]
fn finished(outcome: Outcome) -> Output {
    match outcome {
        Outcome::Finished(output) => output,
        other => panic!("{other:?}"),
    }
}

#[test]
fn runs_passes_and_tells_misuse_from_failure() {
    for mut session in every_llvm() {
        let output = finished(run(&mut session, DOUBLE, "instcombine"));
        assert!(output.changed && output.text.starts_with("define i8 @f") && output.text.contains("shl i8 %x, 1"));
        assert!(!finished(run(&mut session, IDENTITY, "licm, indvars,globaldce,loop(licm)")).changed);
        let use_before_def = "define i8 @f() {\n  %a = add i8 %b, 1\n  %b = add i8 1, 1\n  ret i8 %a\n}\n";
        for (input, complaint) in [("define nonsense", "input:1:8"), (use_before_def, "does not dominate")] {
            let outcome = run(&mut session, input, "gvn");
            assert!(matches!(&outcome, Outcome::Rejected(message) if message.contains(complaint)), "{outcome:?}");
        }
        for bad in ["gvn,no-such-pass", "function(gvn", ""] {
            assert!(matches!(session.pipeline(bad), Err(Error::BadPipeline { .. })), "{bad}");
        }
    }
}

#[test]
fn traces_each_pass_run() {
    let input = "define i8 @f(i8 %x) {\n  %p = alloca i8\n  store i8 %x, ptr %p\n  %v = load i8, ptr %p\n  \
                 %y = mul i8 %v, 2\n  ret i8 %y\n}\n";
    for mut session in every_llvm() {
        let pipeline = session.pipeline("mem2reg,simplifycfg,instcombine").unwrap();
        for function in [None, Some("f")] {
            let steps = session.trace(input, &pipeline, function).unwrap().steps;
            let classes: Vec<&str> = steps.iter().map(|step| step.run.class.as_str()).collect();
            assert_eq!(classes, ["PromotePass", "InstCombinePass"], "{:?}", session.llvm());
            assert!(steps[1].input.contains("mul i8 %x") && steps[1].output.as_ref().unwrap().contains("shl i8 %x"));
        }
        let whole = session.pipeline("default<O1>").unwrap();
        let steps = session.trace(DOUBLE, &whole, None).unwrap().steps;
        let step = steps.iter().find(|step| step.run.class == "InstCombinePass").unwrap();
        assert_eq!(session.pipelines_for(step, &whole).unwrap()[0].written(), "instcombine");
    }
}

#[test]
fn executes_natively() {
    let module = "declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
        define i64 @fill(ptr %p) {\n call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 300, i1 false)\n ret i64 -2\n}
        define i64 @die() {\n %v = load volatile i64, ptr inttoptr (i64 8 to ptr)\n ret i64 %v\n}
        define i64 @spin() {\n br label %l\nl:\n br label %l\n}";
    for mut session in every_llvm().filter(|session| !session.llvm().is_opt()) {
        assert!(matches!(session.execute(module, "die", 0).unwrap(), Execution::Died(it) if it.starts_with("SIGSEGV")));
        assert!(matches!(session.execute(module, "absent", 0).unwrap(), Execution::Rejected(_)));
        assert_eq!(
            session.execute(module, "fill", 300).unwrap(),
            Execution::Returned { value: -2, buffer: vec![7; 300] }
        );
    }
    let mut session = toolchain();
    session.set_limits(Limits { pass_time: Duration::from_millis(200), ..Limits::default() });
    assert_eq!(session.execute(module, "spin", 0).unwrap(), Execution::OverBudget);
}

#[test]
fn a_triple_gives_the_vectorizer_a_target() {
    let lane = |i| {
        format!(
            "%p{i} = getelementptr i32, ptr %p, i64 {i}\n%v{i} = load i32, ptr %p{i}\n%w{i} = add i32 %v{i}, 5\nstore i32 %w{i}, ptr %p{i}\n"
        )
    };
    let body: String = (0..4).map(lane).collect();
    let arch = env::consts::ARCH;
    let input =
        format!("target triple = \"{arch}-unknown-linux-gnu\"\ndefine void @f(ptr %p) {{\n{body}ret void\n}}\n");
    assert!(finished(run(&mut toolchain(), &input, "slp-vectorizer")).text.contains("<4 x i32>"));
}

#[test]
fn options_reach_llvm_and_wrong_ones_are_refused() {
    let with = |option: &str| Settings { options: vec![option.to_owned()], ..Settings::default() };
    let mut session = Session::new(&Llvm::open(None, &with("-opt-bisect-limit=0")).unwrap());
    assert!(!finished(run(&mut session, DOUBLE, "instcombine")).changed);
    assert!(Llvm::open(None, &with("-no-such-option")).unwrap_err().to_string().contains("no-such-option"));
    assert!(matches!(Llvm::open(Some("/no/such/llvm"), &Settings::default()), Err(Error::NotFound(_))));
}

#[test]
fn a_hang_costs_one_worker_and_can_be_sampled() {
    for choice in ["19", "opt-19"] {
        let Some(mut session) = open(choice) else { continue };
        let Outcome::Hung(hang) = run(&mut session, SHIFT_LOOP, "instcombine") else { panic!("no hang") };
        assert!(matches!(hang.bound, Bound::Cpu { bound, observed } if observed > bound) && hang.phase == Phase::Pass);
        assert!(hang.frames.iter().any(|frame| frame.contains("InstCombine")), "{hang:?}");
        assert!(finished(run(&mut session, DOUBLE, "instcombine")).changed);

        let pipeline = session.pipeline("sccp,instcombine,gvn").unwrap();
        let stuck = session.trace_hang(SHIFT_LOOP, &pipeline, None).unwrap().steps.pop().unwrap();
        assert!(stuck.run.class == "InstCombinePass" && stuck.output.is_none() && stuck.input.ends_with("}\n"));
        if choice == "19" {
            let states = session.sample(SHIFT_LOOP, &pipeline).unwrap().states;
            for first in ["@a", "@b"] {
                assert!(states.iter().any(|state| state.contains(&format!("3, ptrtoint (ptr {first}"))));
            }
        }
    }
}

#[test]
fn counters_bound_a_loop_and_isolate_a_fold() {
    for choice in ["22", "opt-22"] {
        let Some(mut session) = open(choice) else { continue };
        let outcome = run(&mut session, FREEZE_LOOP, "instcombine");
        let Outcome::Hung(hang) = outcome else { panic!("{outcome:?}") };
        assert!(matches!(hang.bound, Bound::Visits { bound, observed } if observed > bound), "{hang:?}");

        let pipeline = session.pipeline("instcombine").unwrap();
        let counter = session.counter(DOUBLE, &pipeline).unwrap().unwrap();
        assert!(finished(session.run_steps(DOUBLE, &pipeline, counter, 0).unwrap()).text.contains("mul"));
        assert!(finished(session.run_steps(DOUBLE, &pipeline, counter, 1).unwrap()).text.contains("shl"));
    }
}

#[test]
fn a_large_module_without_indentation_is_no_loop() {
    let Some(mut session) = open("22") else { return };
    let function = |n| format!("define i32 @f{n}(i32 %x) {{ %y = mul i32 %x, 2 %z = add i32 %y, {n} ret i32 %z }}\n");
    let pipeline = session.pipeline("instcombine").unwrap();
    finished(session.confirm(&(0..8000).map(function).collect::<String>(), &pipeline).unwrap());
}

#[test]
fn crashes_and_runaway_output_are_named() {
    let Some(mut session) = open("22") else { return };
    let outcome = run(&mut session, DOUBLE, "instcombine<max-iterations=0;verify-fixpoint>,gvn").clone();
    assert!(matches!(&outcome, Outcome::Crashed(crash) if crash.signature.contains("fixpoint")), "{outcome:?}");

    let double =
        |i: usize| format!("  %v{} = {} i64 %v{i}, %w{i}\n  %w{} = sub i64 %w{i}, %v{i}\n", i + 1, "add", i + 1);
    let chain: String = (0..40).map(double).collect();
    let input = format!(
        "@g = external global i8\n@h = external global i8\ndefine i64 @f() {{\n  %v0 = ptrtoint ptr @g to i64\n  \
         %w0 = ptrtoint ptr @h to i64\n{chain}  ret i64 %v40\n}}\n"
    );
    let outcome = run(&mut session, &input, "instsimplify");
    assert!(matches!(outcome, Outcome::OutputTooLarge), "{outcome:?}");
}

#[test]
fn a_run_is_out_of_memory_only_after_it_had_all_that_one_may_have() {
    let input = include_str!("../../corpus/found/memcpyopt-length-wider-than-pointer.ll");
    let limits = Limits { pass_time: Duration::from_secs(60), ..Limits::default() };
    for choice in ["19", "opt-19"] {
        let resources = Resources::new(Allowance { memory_bytes: Some(400 << 20), ..Allowance::default() });
        let Some(mut session) = open_with(choice, &Settings { limits, resources, ..Settings::default() }) else {
            return;
        };
        let pipeline = session.pipeline("memcpyopt").unwrap();
        let outcome = session.confirm(input, &pipeline).unwrap();
        assert!(matches!(outcome, Outcome::OutOfMemory(bytes) if (150..300).contains(&(bytes >> 20))), "{outcome:?}");
        assert!(finished(run(&mut session, DOUBLE, "instcombine")).changed);
    }
}

#[test]
fn the_library_and_opt_give_a_module_the_same_target() {
    let module = |triple: &str| {
        format!(
            "target triple = \"{triple}\"\ndefine i64 @f() {{\n  %p = getelementptr {{ i8, i64, ptr }}, ptr null, i32 1\n  \
             %n = ptrtoint ptr %p to i64\n  ret i64 %n\n}}\n"
        )
    };
    for major in ["16", "19", "22"] {
        let Some(mut library) = open(major) else { continue };
        let mut opt = Session::new(&library.llvm().companion_opt().unwrap().unwrap());
        for triple in ["i686-unknown-linux-gnu", "aarch64-apple-macosx", "riscv32", "unknown"] {
            let [ours, theirs] =
                [&mut library, &mut opt].map(|it| finished(run(it, &module(triple), "instcombine")).text);
            assert_eq!(ours, theirs, "{major} {triple}");
        }
        for session in [&mut library, &mut opt] {
            assert_eq!(session.normalized_triple("aarch64-linux-gnu").unwrap(), "aarch64-unknown-linux-gnu");
            let mut complaint = |cpu| session.complaint_about_processor("x86_64", &format!("\"target-cpu\"=\"{cpu}\""));
            assert_eq!(complaint("skylake").unwrap(), None);
            assert!(complaint("skylack").unwrap().unwrap().contains("skylack"));
            let outcome = run(session, &module("x86-64-linux-gnu"), "instcombine");
            assert!(matches!(&outcome, Outcome::Rejected(message) if message.contains("'x86'")), "{outcome:?}");
        }
    }
}

#[test]
fn a_session_takes_the_options_of_each_case() {
    for mut session in every_llvm() {
        session.use_options(&["-opt-bisect-limit=0".to_owned()]).unwrap();
        assert!(!finished(run(&mut session, DOUBLE, "instcombine")).changed);
        let refusal = session.use_options(&["-no-such-option".to_owned()]).unwrap_err();
        assert!(
            matches!(&refusal, Error::BadOptions { message, .. } if message.contains("no-such-option")),
            "{refusal}"
        );
        session.use_options(&[]).unwrap();
        assert!(finished(run(&mut session, DOUBLE, "instcombine")).changed);
    }
}

#[test]
fn a_batch_gives_each_case_its_own_result() {
    let Some(mut session) = open("opt-19") else { return };
    let case = |ty: &str, factor: u32| {
        format!(
            "%pair = type {{ i8, {ty} }}\n@g = global %pair zeroinitializer\ndeclare void @use({ty}) #0\n\
             define void @f() {{\n  %v = load {ty}, ptr @g, !range !0\n  %y = mul {ty} %v, {factor}\n  \
             call void @use({ty} %y)\n  ret void\n}}\nattributes #0 = {{ nounwind }}\n!0 = !{{{ty} 0, {ty} {factor}}}\n"
        )
    };
    let (a, b) = (case("i16", 4), case("i32", 8));
    let inputs = [&a, IDENTITY, &b, &a, "define nonsense\n", DOUBLE, SHIFT_LOOP, DOUBLE];
    let pipeline = session.pipeline("instcombine").unwrap();
    let mut outcomes = session.run_batch(&inputs, &pipeline).unwrap();
    assert!(matches!(outcomes.remove(6), Outcome::Hung(_)) && matches!(outcomes.remove(4), Outcome::Rejected(_)));
    for (input, outcome) in [&a, IDENTITY, &b, &a, DOUBLE, DOUBLE].into_iter().zip(outcomes) {
        let (batched, alone) = (finished(outcome), finished(session.run(input, &pipeline).unwrap()));
        assert_eq!(
            (session.disassemble(batched.text.as_bytes()).unwrap(), batched.changed),
            (alone.text, alone.changed)
        );
    }
}

#[test]
fn reads_bitcode() {
    let Some(opt) = open("opt-19") else { return };
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("f.ll"), DOUBLE).unwrap();
    let bitcode = Command::new(opt.llvm().path()).arg(folder.path().join("f.ll")).output().unwrap().stdout;
    assert!(bitcode.starts_with(b"BC"));
    assert_eq!(toolchain().disassemble(&bitcode).unwrap(), DOUBLE);
    assert!(matches!(toolchain().disassemble(&bitcode[..40]), Err(Error::BadInput(_))));
}

#[test]
fn a_worker_outlives_the_thread_that_started_it() {
    let mut session = std::thread::spawn(toolchain).join().unwrap();
    let pipeline = session.pipeline("instcombine").unwrap();
    assert!(finished(session.try_run(DOUBLE, &pipeline).unwrap().unwrap()).changed);
}

/// Runs this test binary again as a host whose `opt` is a script with a child that never ends, and kills the host.
#[test]
fn nothing_outlives_a_killed_parent() {
    if let Ok(opt) = env::var("GEPARD_TEST_ENDLESS_OPT") {
        drop(Llvm::open(Some(&opt), &Settings::default()));
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let (opt, id_file) = (folder.path().join("opt"), folder.path().join("id"));
    fs::write(&opt, format!("#!/bin/sh\nsleep 0.2\nsleep 600 &\necho $! > {}\nwait\n", id_file.display())).unwrap();
    fs::set_permissions(&opt, fs::Permissions::from_mode(0o755)).unwrap();
    let mut host = Command::new(env::current_exe().unwrap());
    host.arg("nothing_outlives_a_killed_parent").env("GEPARD_TEST_ENDLESS_OPT", &opt).stdout(Stdio::null());
    let mut host = host.spawn().unwrap();
    let eventually = |holds: &dyn Fn() -> bool| {
        (0..3000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            holds()
        })
    };
    assert!(eventually(&|| fs::read_to_string(&id_file).is_ok_and(|id| id.ends_with('\n'))));
    let stat = format!("/proc/{}/stat", fs::read_to_string(&id_file).unwrap().trim());
    let is_alive = || fs::read_to_string(&stat).is_ok_and(|stat| !stat.contains(") Z "));
    assert!(is_alive());
    host.kill().unwrap();
    host.wait().unwrap();
    assert!(eventually(&|| !is_alive()));
}

#[test]
#[cfg(target_arch = "x86_64")]
fn each_branch_of_llvm_is_new_once_among_all_sessions() {
    let llvm = Llvm::open(None, &Settings::default()).unwrap();
    assert!(Session::covered(&llvm).is_none());
    llvm.enable_coverage().unwrap();
    let (mut plain, [mut first, mut second]) = (Session::new(&llvm), [0, 1].map(|_| Session::covered(&llvm).unwrap()));
    let pipeline = plain.pipeline("instcombine").unwrap();
    let run = |session: &mut Session, input: &str| {
        let Outcome::Finished(output) = session.run(input, &pipeline).unwrap() else { panic!("{input}") };
        (output.text, session.take_new_branches())
    };
    let (expected, none) = run(&mut plain, DOUBLE);
    assert_eq!(none, 0);
    let (_, at_first) = run(&mut first, IDENTITY);
    let (text, by_the_fold) = run(&mut first, DOUBLE);
    assert_eq!(text, expected);
    // A few branches depend on addresses.
    let (_, again) = run(&mut second, DOUBLE);
    assert!(at_first > 100 && by_the_fold > 100 && again < by_the_fold / 2, "{at_first} {by_the_fold} {again}");
}
