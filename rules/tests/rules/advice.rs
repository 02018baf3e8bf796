use super::*;

#[track_caller]
fn advice(text: &str) -> Vec<String> {
    let (prover, rule) = (prover(), &rules(text)[0]);
    let advice = prover.advise(rule, &prover.prove(rule).unwrap());
    assert!(advice.iter().all(|advice| advice.proof.word() == "correct"));
    advice.into_iter().map(|advice| advice.text).collect()
}

#[test]
fn what_a_sound_rule_does_not_need_is_named() {
    assert_eq!(
        advice("Pre: C != 0 && isSignBit(C) && hasOneUse(%x) | %r = add nsw i8 %x, C | => | %r = xor %x, C"),
        ["the source's %r does not need nsw", "the precondition does not need `C != 0`"]
    );
}

#[test]
fn flags_that_the_target_may_have_are_named() {
    assert_eq!(
        advice("Pre: C != INT_MIN | %r = sub i8 %x, C | => | %r = add %x, -C"),
        ["the precondition does not need `C != INT_MIN`", "the target's %r may keep nsw if the source's %r has nsw"]
    );
    assert_eq!(
        advice("%r = gep inbounds i32, %p, %i | => | %o = shl %i, 2 | %r = gep inbounds i8, %p, %o")[0],
        "the target's %o may have nsw"
    );
}

#[test]
fn advice_that_only_narrow_types_allow_is_not_given() {
    assert_eq!(advice("Pre: width(%x) < 20 | %r = lshr %x, 20 | => | %r = poison"), [""; 0]);
}

#[test]
fn a_wrong_rule_is_repaired() {
    assert_eq!(advice("%r = sub nsw %x, C | => | %r = add nsw %x, -C"), ["drop nsw from %r", "require `C != INT_MIN`"]);
    assert_eq!(advice("%r = select %c, %x, false | => | %r = and %c, %x"), ["freeze %x in the target"]);
    assert_eq!(advice("%r = add %x, %x | => | %r = shl %x, 1"), ["require `width(%x) > 1`"]);
    assert_eq!(
        advice("%q = sdiv i5 %x, C | %r = sub 0, %q | => | %r = sdiv %x, -C"),
        ["require `C != INT_MIN && C != 1`"]
    );
    assert_has(
        advice("%s = shl i8 %x, 1 | %r = lshr %s, 1 | => | %r = %x").join("; "),
        "require nuw on the source's %s",
    );
}
