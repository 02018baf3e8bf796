//! The automaton against the validator, on random rules.

use super::holds_at_all_widths;
use crate::soundness::{Outcome, Prover, judge};
use crate::typing::Typing;
use gepard_validator::Options;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

/// `@` is the result, and `$` and `#` are operands.
const STEPS: &[&str] = &[
    "@ = add $, #",
    "@ = add nsw $, #",
    "@ = add nuw $, #",
    "@ = sub $, #",
    "@ = sub nsw $, #",
    "@ = sub nuw $, #",
    "@ = and $, #",
    "@ = or $, #",
    "@ = or disjoint $, #",
    "@ = xor $, #",
    "@ = mul $, 3",
    "@ = mul $, -2",
    "@ = shl $, 1",
    "@ = shl nsw $, 1",
    "@ = shl nuw $, 2",
    "@ = lshr $, 1",
    "@ = ashr exact $, 1",
    "@ = ashr $, 2",
    "@ = ashr $, width(%x) - 1",
    "@ = lshr $, width(%x) - 1",
    "@ = smin $, #",
    "@ = umax $, #",
    "@ = $",
    "@c = icmp slt $, #\n@ = select @c, #, C",
    "@c = icmp samesign ule $, #\n@ = select @c, 0, %x",
    "@c = icmp eq $, #\n@ = select @c, %y, 1",
    "@w = sext $\n@ = trunc nuw @w",
    "@w = zext nneg $\n@ = trunc nsw @w",
    "@n = trunc $\n@ = sext @n",
    "@n = trunc nsw $\n@ = zext @n",
];
const OPERANDS: &[&str] = &["%x", "%y", "C", "-C", "0", "1", "-1", "INT_MIN", "INT_MAX"];
const CLAUSES: &[&str] = &[
    "true",
    "isPowerOf2(C)",
    "isMask(C)",
    "isSignBit(C)",
    "!(C < 0)",
    "C == 0 || C u> 1",
    "MaskedValueIsZero(%x, C)",
    "isKnownPositive(%x)",
    "WillNotOverflowSignedAdd(%x, C)",
    "noundef(%x)",
    "isPowerOf2OrZero(%x)",
];

fn rules() -> impl Strategy<Value = String> {
    let step = |name: &'static str, first: &'static [&'static str]| {
        (select(STEPS), select(first), select(OPERANDS))
            .prop_map(move |(step, a, b)| step.replace('@', name).replace('$', a).replace('#', b))
    };
    let target = step("%r", &["%x", "%y", "%a", "C"])
        .prop_map(|it| it.replace("%rc", "%tc").replace("%rw", "%tw").replace("%rn", "%tn"));
    (select(CLAUSES), step("%a", &["%x"]), step("%r", &["%a"]), target)
        .prop_map(|(clause, first, second, target)| format!("Pre: {clause}\n{first}\n{second}\n=>\n{target}\n"))
}

#[test]
fn what_the_automaton_proves_the_validator_does_not_refute() {
    let prover = Prover::new(&Default::default(), Options::new(gepard_ir::Version::DEFAULT));
    let (mut referee, mut runner, mut proved) = (prover.referee(), TestRunner::deterministic(), 0);
    let cases = std::env::var("GEPARD_CASES").map_or(300, |it| it.parse().unwrap());
    for _ in 0..cases {
        let text = rules().new_tree(&mut runner).unwrap().current();
        let Some(rule) = crate::parse(&text, "rule").ok().and_then(|mut it| it.pop()) else { continue };
        let typing = Typing::new(&rule).unwrap();
        if holds_at_all_widths(&rule, &typing) {
            proved += 1;
            for at in [1, 2, 3, 6].into_iter().flat_map(|width| typing.up_to(width).into_iter().take(3)) {
                assert!(!matches!(judge(&mut referee, &rule, &typing, &at), Ok(Outcome::Refuted(_))), "{at:?}\n{text}");
            }
        }
    }
    assert!(proved > cases / 100, "only {proved} were proved");
}

#[test]
fn a_rule_that_fails_only_at_a_wide_type_is_not_proved() {
    let holds = |text: &str| {
        let rule = crate::parse(text, "rule").unwrap().remove(0);
        holds_at_all_widths(&rule, &Typing::new(&rule).unwrap())
    };
    let shifted_out = "%a = shl %x, 8\n%b = shl %a, 8\n%r = shl %b, 8\n=>\n%r = 0";
    assert!(!holds(shifted_out));
    assert!(holds("%a = zext %x\n%r = sext %a\n=>\n%r = zext %x"));
}
