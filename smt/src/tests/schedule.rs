//! The whole schedule and each of its methods, against Z3.

use super::bytes;
use crate::fuzzing::compare_with_z3;

#[test]
fn no_method_disagrees_with_z3() {
    let cases: u64 = std::env::var("GEPARD_CASES").map_or(60, |count| count.parse().unwrap());
    let refuted: Vec<usize> =
        (0..cases).map(|seed| compare_with_z3(&bytes(seed)).unwrap_or_else(|it| panic!("{seed}: {it}"))).collect();
    let count = refuted.iter().filter(|&&methods| methods > 0).count() as u64;
    println!("{count} of {cases} formulas were refuted, {} times in all, and Z3 agreed", refuted.iter().sum::<usize>());
    assert!(count * 10 > cases, "too few formulas have no solution: {count}");
}
