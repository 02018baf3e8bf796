use super::*;

#[test]
fn lower_rungs_do_not_depend_on_the_top() {
    let rungs = |top: u64| ladder(top).collect::<Vec<_>>();
    assert_eq!(rungs(50), [50]);
    assert_eq!(rungs(300), [300]);
    assert_eq!(rungs(10_000), [300, 1000, 10_000]);
    assert_eq!(rungs(60_000), [300, 1000, 10_000, 60_000]);
    assert_eq!(rungs(u64::MAX)[..4], [300, 1000, 10_000, 100_000]);
}
