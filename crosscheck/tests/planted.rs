use gepard_crosscheck::{false_proof, trials};
use gepard_reference::Dice;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeSet;

proptest! {
    // A seed does not shrink. `false_proof` shrinks the pair.
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_exposed_fault_is_proved(seed: u64) {
        if let Some(report) = false_proof(&mut Dice::new(seed)) {
            return Err(TestCaseError::fail(report));
        }
    }
}

#[test]
fn faults_of_many_kinds_are_exposed() {
    let mut dice = Dice::new(1);
    let trials: Vec<_> = (0..20).flat_map(|_| trials(&mut dice)).collect();
    let exposed: Vec<_> = trials.iter().filter(|trial| trial.exposed.is_some()).map(|trial| &trial.kind).collect();
    assert!(5 * exposed.len() > trials.len(), "{} of {}", exposed.len(), trials.len());
    assert!(BTreeSet::from_iter(exposed).len() > 50);
}
