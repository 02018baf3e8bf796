//! The generator against real LLVMs. `GEPARD_CASES` raises the number of cases, and `--nocapture` shows the figures.

use arbitrary::Unstructured;
use gepard_generator::{Config, DEFAULT_PASSES, Profile, generate, plant_fault, profiles_for, seed_bytes};
use gepard_ir::{Module, Version};
use gepard_llvm::{Llvm, Outcome, Session, Settings};

fn cases(default: u64) -> u64 {
    std::env::var("GEPARD_CASES").map_or(default, |count| count.parse().expect("GEPARD_CASES is a number"))
}

fn open(choice: Option<&str>) -> Option<(Session, Version)> {
    match Llvm::open(choice, &Settings::default()) {
        Ok(llvm) => Some((llvm.session(), Version(llvm.version().major))),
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
    let profile: Profile = profiles[number as usize % profiles.len()];
    let config = Config { profile, version, pass_hint: Some(pass.into()) };
    generate(&mut Unstructured::new(&seed_bytes(1, number)), &config).unwrap()
}

#[test]
fn every_version_accepts_every_module_and_every_planted_fault() {
    for choice in [None, Some("15"), Some("16"), Some("19"), Some("22")] {
        let Some((mut session, version)) = open(choice) else { continue };
        let verify = session.pipeline("verify").unwrap();
        let mut accept = |module: &Module| {
            let text = module.print(version);
            let outcome = session.run(&text, &verify).unwrap();
            assert!(matches!(outcome, Outcome::Finished(_)), "LLVM {}: {outcome:?}\n{text}", version.0);
        };
        for number in 0..cases(500) {
            // Half of the cases are instcombine's, which has every profile and no tilt.
            let pass = DEFAULT_PASSES[if number % 2 == 0 { 0 } else { number as usize / 10 % DEFAULT_PASSES.len() }];
            let mut module = case(pass, version, number);
            accept(&module);
            plant_fault(&mut Unstructured::new(&seed_bytes(2, number)), &mut module, version);
            accept(&module);
        }
        println!("LLVM {}: accepted {} modules", version.0, cases(500));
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
            let Outcome::Finished(normal) = session.run(&module.print(version), &normalize).unwrap() else { panic!() };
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
