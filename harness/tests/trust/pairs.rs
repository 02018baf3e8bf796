//! Real pass output to judge, with and without a planted fault. The `pairs` example shares this file.

use arbitrary::Unstructured;
use gepard_generator::{Config, Profile, generate, passes_for, plant_fault, seed_bytes};
use gepard_harness::judge::{Input, Oracle};
use gepard_llvm::Outcome;

/// Far more than it takes to find a program that its pass changes.
const ATTEMPTS: u64 = 1 << 8;

pub struct Pair {
    /// Each opens with comments that say how it was made.
    pub source: Input,
    pub target: Input,
}

/// Pairs take `profiles` in turn, two at a time, and the odd one of each two has a fault planted in its target.
pub fn pair(oracle: &mut Oracle, profiles: &[Profile], seed: u64, number: u64) -> Pair {
    let (profile, version) = (profiles[(number / 2) as usize % profiles.len()], oracle.version());
    let suited = passes_for(profile);
    let attempt = |attempt: u64| {
        let (bytes, choices) = [seed, !seed].map(|seed| seed_bytes(seed, number * ATTEMPTS + attempt)).into();
        let mut choices = Unstructured::new(&choices);
        let passes = *choices.choose(&suited).ok()?;
        let config = Config { profile, version, pass_hint: Some(passes.to_owned()) };
        let text = generate(&mut Unstructured::new(&bytes), &config).ok()?.print(version);
        let pipeline = oracle.session.pipeline(passes).ok()?;
        let mut result = match oracle.session.try_run(&text, &pipeline).expect("LLVM runs")? {
            Outcome::Finished(output) if output.changed => output.text,
            _ => return None,
        };
        if number % 2 == 1 {
            let mut module = parsed(&result).module;
            let fault = plant_fault(&mut choices, &mut module, version)?;
            result = format!("; fault: {fault}\n{}", module.print(version));
        }
        let source = parsed(&format!("; passes: {passes}\n; profile: {profile}\n{text}"));
        Some(Pair { source, target: parsed(&result) })
    };
    (0..ATTEMPTS).find_map(attempt).expect("some pass changes some program")
}

pub fn parsed(text: &str) -> Input {
    Input::parse("", text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}
