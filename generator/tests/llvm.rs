//! The generator against real LLVMs. `GEPARD_CASES` raises the number of cases, and `--nocapture` shows the figures.

use arbitrary::Unstructured;
use gepard_generator::{
    Config, DEFAULT_PASSES, Profile, SEEDS, generate, mutate, passes_for, plant_fault, profiles_for, seed_bytes,
};
use gepard_ir::{Module, Version};
use gepard_llvm::{Llvm, Outcome, Session, Settings};

fn cases(default: u64) -> u64 {
    std::env::var("GEPARD_CASES").map_or(default, |count| count.parse().expect("GEPARD_CASES is a number"))
}

fn open(choice: Option<&str>) -> Option<(Session, Version)> {
    match Llvm::open(choice, &Settings::default()) {
        Ok(llvm) => Some((Session::new(&llvm), Version(llvm.version().major))),
        Err(error) => {
            assert!(std::env::var_os("GEPARD_NO_SKIP").is_none(), "{error}");
            println!("skipped: {error}");
            None
        }
    }
}

/// The case that a campaign of `pass` would make.
fn case(pass: &str, version: Version, number: u64) -> Module {
    let profiles = profiles_for(pass);
    case_of(profiles[number as usize % profiles.len()], pass, version, number)
}

/// Takes the profiles in turn that run only when they are named.
fn named_profile(number: u64) -> Profile {
    let named = &Profile::ALL[Profile::USUAL.len()..];
    named[number as usize % named.len()]
}

fn case_of(profile: Profile, pass: &str, version: Version, number: u64) -> Module {
    let config = Config { profile, version, pass_hint: Some(pass.into()) };
    generate(&mut Unstructured::new(&seed_bytes(1, number)), &config).unwrap()
}

#[test]
fn every_version_accepts_every_module_and_every_planted_fault() {
    for choice in [None, Some("15"), Some("16"), Some("19"), Some("22"), Some("23")] {
        let Some((mut session, version)) = open(choice) else { continue };
        let verify = session.pipeline("verify").unwrap();
        let mut accept = |module: &Module| {
            let text = module.print(version);
            let outcome = session.run(&text, &verify).unwrap();
            assert!(matches!(outcome, Outcome::Finished(_)), "LLVM {}: {outcome:?}\n{text}", version.0);
        };
        for number in 0..cases(500) {
            // A third of the cases have every usual profile and no tilt.
            let pass = if number % 3 == 0 {
                "default<O2>"
            } else {
                DEFAULT_PASSES[number as usize / 7 % DEFAULT_PASSES.len()]
            };
            for mut module in [case(pass, version, number), case_of(named_profile(number), pass, version, number)] {
                assert_eq!(module.unsupported_by(version), None, "{}", module.print(version));
                accept(&module);
                plant_fault(&mut Unstructured::new(&seed_bytes(2, number)), &mut module, version);
                accept(&module);
            }
        }
        println!("LLVM {}: accepted {} modules", version.0, 2 * cases(500));
    }
}

#[test]
fn each_default_pass_changes_a_good_share_of_its_cases() {
    let Some((mut session, version)) = open(None) else { return };
    // Every loop pass first puts loops into these forms, which is no work of its own.
    let normalize = session.pipeline("loop-simplify,lcssa").unwrap();
    let mut too_low = Vec::new();
    for &pass in DEFAULT_PASSES {
        let pipeline = session.pipeline(pass).unwrap();
        let (mut sizes, mut changed) = (Vec::new(), 0);
        for number in 0..cases(100) {
            let module = case(pass, version, number);
            sizes.push(module.instruction_count());
            let text = module.print(version);
            let normal = match session.run(&text, &normalize).unwrap() {
                Outcome::Finished(normal) => normal,
                other => panic!("{other:?}\n{text}"),
            };
            let outcome = session.try_run(&normal.text, &pipeline).unwrap();
            changed += u64::from(matches!(outcome, Some(Outcome::Finished(output)) if output.changed));
        }
        sizes.sort_unstable();
        let (median, percent) = (sizes[sizes.len() / 2], changed * 100 / cases(100));
        println!("{pass:32} median {median:2} instructions, {percent:3}% changed");
        if median < 10 || percent < if pass == "instcombine" { 60 } else { 25 } {
            too_low.push(pass);
        }
    }
    assert_eq!(too_low, [""; 0]);
}

/// What LLVM prints after `pass`.
fn after(session: &mut Session, pass: &str, text: &str) -> String {
    let pipeline = session.pipeline(pass).unwrap();
    match session.run(text, &pipeline).unwrap() {
        Outcome::Finished(output) => output.text,
        other => panic!("{pass}: {other:?}\n{text}"),
    }
}

/// Programs of the `calls` profile that are shaped for `pass`, each before and after it.
fn calls_under(session: &mut Session, pass: &str, version: Version, count: u64) -> Vec<[String; 2]> {
    let run = |number| {
        let source =
            after(session, "loop-simplify,lcssa", &case_of(Profile::Calls, pass, version, number).print(version));
        // Reading puts the lists of uses, and so the comments on predecessors, in another order.
        [after(session, "verify", &source), after(session, pass, &source)]
    };
    (0..count).map(run).collect()
}

#[test]
fn each_pass_of_the_calls_profile_changes_a_good_share_of_its_cases() {
    let Some((mut session, version)) = open(None) else { return };
    let mut too_low = Vec::new();
    for pass in passes_for(Profile::Calls) {
        let pairs = calls_under(&mut session, pass, version, cases(100));
        let percent = pairs.iter().filter(|[source, result]| source != result).count() * 100 / pairs.len();
        println!("{pass:32} {percent:3}% changed");
        too_low.extend((percent < 20).then_some(pass));
    }
    assert_eq!(too_low, [""; 0]);
}

/// The arguments that have all these attributes.
fn arguments_with<'a>(text: &'a str, attributes: &[&str]) -> Vec<&'a str> {
    let calls = text.lines().filter(|line| line.starts_with("  ") && line.contains("@ext"));
    let arguments =
        calls.flat_map(|line| line.split("ptr ")).filter(|it| attributes.iter().all(|has| it.contains(has)));
    arguments.collect()
}

#[test]
fn the_calls_profile_reaches_the_folds_that_rest_on_attributes() {
    let Some((mut session, version)) = open(Some("22")) else { return };
    let mut counts = Vec::new();
    let pairs = calls_under(&mut session, "memcpyopt", version, cases(300));
    for (fold, attributes) in [
        ("call slot", &["sret("][..]),
        ("byval", &["byval("]),
        ("immutable argument", &["noalias", "readonly", "(none)"]),
    ] {
        let is_redirected = |[source, result]: &&[String; 2]| {
            source.matches("alloca").count() == result.matches("alloca").count()
                && arguments_with(source, attributes) != arguments_with(result, attributes)
        };
        counts.push((fold, pairs.iter().filter(is_redirected).count()));
    }
    let has_more = |word: &str, one: &str, other: &str| one.matches(word).count() > other.matches(word).count();
    counts.push(("stack move", pairs.iter().filter(|[source, result]| has_more("alloca", source, result)).count()));

    assert!(counts.iter().all(|&(_, count)| count * 50 >= pairs.len()), "{counts:?}");

    let pairs = calls_under(&mut session, "dse", version, cases(300));
    let needs_initializes = |[source, result]: &&[String; 2]| {
        let without =
            (4..=24).fold(source.clone(), |text, size| text.replace(&format!("initializes((0, {size}))"), ""));
        has_more("store ", &after(&mut session, "dse", &without), result)
    };
    counts.push(("store before `initializes`", pairs.iter().filter(needs_initializes).count()));

    let pairs = calls_under(&mut session, "function-attrs", version, cases(300));
    let of_functions = ["memory(", "nounwind", "willreturn", "nofree", "nosync", "norecurse"];
    let of_values =
        ["captures(", "readonly", "writeonly", "readnone", "initializes(", "returned", "noalias", "nonnull"];
    for word in of_functions.into_iter().chain(of_values) {
        counts.push((word, pairs.iter().filter(|[source, result]| has_more(word, result, source)).count()));
    }
    println!("{counts:?} of {}", cases(300));
    assert!(counts.iter().all(|&(_, count)| count > 0), "{counts:?}");
}

/// Each function of each seed file that `version` can express, with the file's pipelines.
fn seed_functions(version: Version) -> Vec<(Module, Vec<&'static str>)> {
    let mut all = Vec::new();
    for (name, text) in SEEDS {
        let file = gepard_ir::parse(text).unwrap_or_else(|error| panic!("{name}: {error}"));
        gepard_ir::verify(&file).unwrap_or_else(|error| panic!("{name}: {error}"));
        let runs = text.lines().filter_map(|line| line.strip_prefix("; RUN: opt -passes=")?.split(' ').next());
        let passes: Vec<_> = runs.map(|passes| passes.trim_matches('\'')).collect();
        let pieces = file.functions().filter(|(_, it)| !it.is_declaration()).map(|(id, _)| file.isolate(id));
        all.extend(pieces.filter(|it| it.unsupported_by(version).is_none()).map(|it| (it, passes.clone())));
    }
    all
}

#[test]
fn most_seed_functions_are_changed_by_their_own_passes() {
    let Some((mut session, version)) = open(None) else { return };
    let seeds = seed_functions(version);
    let mut changes = |module: &Module, passes: &str| {
        let pipeline = session.pipeline(passes).unwrap();
        matches!(session.run(&module.print(version), &pipeline).unwrap(), Outcome::Finished(output) if output.changed)
    };
    let changed = seeds.iter().filter(|(module, passes)| passes.iter().any(|it| changes(module, it))).count();
    println!("{changed} of {} seed functions are changed", seeds.len());
    assert!(changed * 100 >= seeds.len() * 85);
}

#[test]
fn every_version_accepts_every_mutant() {
    let compiled = gepard_ir::parse(include_str!("inputs/clang.ll")).unwrap();
    for choice in [None, Some("15"), Some("16"), Some("19"), Some("23")] {
        let Some((mut session, version)) = open(choice) else { continue };
        let (verify, seeds) = (session.pipeline("verify").unwrap(), seed_functions(version));
        let mut kinds = std::collections::BTreeMap::new();
        for number in 0..cases(300) {
            let bytes = seed_bytes(7, number);
            let mut input = Unstructured::new(&bytes);
            let donor = &input.choose(&seeds).unwrap().0;
            let mut module = match number % 8 {
                0 if choice.is_none() => compiled.clone(),
                1 | 2 => case("default<O2>", version, number / 4),
                3 | 4 => case_of(named_profile(number / 8), "default<O2>", version, number),
                _ => input.choose(&seeds).unwrap().0.clone(),
            };
            for _ in 0..5 {
                let kind = mutate(&mut input, &mut module, Some(donor), version);
                *kinds.entry(kind.unwrap_or("none")).or_insert(0) += 1;
            }
            let text = module.print(version);
            let outcome = session.run(&text, &verify).unwrap();
            assert!(matches!(outcome, Outcome::Finished(_)), "LLVM {}: {outcome:?}\n{text}", version.0);
        }
        println!("LLVM {}: {kinds:?}", version.0);
        assert!(kinds.len() >= 27 && kinds.get("none").is_none_or(|&count| count < cases(300) / 20), "{kinds:?}");
    }
}
