use super::*;
use gepard_rules::AdviceKind;

#[track_caller]
fn advice(text: &str) -> Vec<String> {
    let (prover, rule) = (prover(), &rules(text)[0]);
    let advice = prover.advise(rule, &prover.prove(rule).unwrap());
    assert!(advice.iter().all(|advice| advice.proof.word() == "correct"));
    advice.into_iter().filter(|advice| advice.kind != AdviceKind::BestRule).map(|advice| advice.text).collect()
}

#[track_caller]
fn best_rule(text: &str) -> String {
    let (prover, rule) = (prover(), &rules(text)[0]);
    let best = prover.advise(rule, &prover.prove(rule).unwrap()).pop().unwrap();
    assert_eq!((best.kind, best.proof.word()), (AdviceKind::BestRule, "correct"));
    best.text.lines().map(str::trim).collect::<Vec<_>>().join(" | ")
}

#[test]
fn the_best_rule_has_all_the_advice_at_once() {
    assert_eq!(
        best_rule("Pre: C != 0 && isPowerOf2(C) | %r = mul nuw i8 %x, C | => | %r = shl %x, log2(C)"),
        "Pre: isPowerOf2(C) | %r = mul i8 %x, C | => | %r = shl %x, log2(C)"
    );
}

#[test]
fn a_precondition_is_found_by_examples() {
    let repairs = |text| advice(text).join("; ");
    assert_has(repairs("%a = and %x, C1 | %r = and %a, C2 | => | %r = %a"), "require `C1 & C2 == C1`");
    assert_has(repairs("%r = add %x, %y | => | %r = or %x, %y"), "require `haveNoCommonBitsSet(%x, %y)`");
    assert_has(
        repairs(
            "%c = fcmp olt half %a, 0.0 | %s = select %c, -1.0, half 1.0 | %r = copysign %m, %s | => | %r = copysign %m, %a",
        ),
        "require `isKnownNeverNaN(%a) && CannotBeNegativeZero(%a)`",
    );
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
        advice("%r = mul i8 %x, 2 | => | %r = shl %x, 1"),
        ["nuw", "nsw"].map(|flag| format!("the target's %r may keep {flag} if the source's %r has {flag}"))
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
    assert_eq!(advice("%r = add %x, %x | => | %r = shl %x, 1"), ["require `width(%x) != 1`"]);
    assert_eq!(
        advice("%q = sdiv i5 %x, C | %r = sub 0, %q | => | %r = sdiv %x, -C"),
        ["require `C != 1 && C != INT_MIN`"]
    );
    assert_has(
        advice("%s = shl i8 %x, 1 | %r = lshr %s, 1 | => | %r = %x").join("; "),
        "require nuw on the source's %s",
    );
}

#[test]
fn no_repair_leaves_only_a_source_that_is_simplified_first() {
    let offered = advice("%r = add %x, C | => | %r = sub %x, C");
    assert!(offered.iter().all(|it| !it.contains("C == 0")), "{offered:?}");
    assert!(offered.iter().any(|it| it.contains("require")), "{offered:?}");
}
