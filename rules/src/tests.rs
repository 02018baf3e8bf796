//! The proofs for all widths against enumeration, on random rules.

use crate::masks::masked;
use crate::rule::{Rule, Ty};
use crate::soundness::{Outcome, Prover, judge};
use crate::streams::holds_at_all_widths;
use crate::typing::Typing;
use gepard_referee::Referee;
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
    "@ = shl nuw nsw $, #",
    "@ = lshr exact $, #",
    "@ = ashr $, #",
    "@ = mul nsw $, #",
    "@ = add nuw nsw $, #",
    "@ = urem $, #",
    "@ = sadd.sat $, #",
    "@ = abs $, true",
    "@ = ctlz $",
    "@ = cttz $, true",
    "@ = freeze $",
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
const OPERANDS: &[&str] =
    &["%x", "%y", "C", "-C", "0", "1", "-1", "INT_MIN", "INT_MAX", "C >> 1", "log2(C)", "ctlz(C)"];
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
    "WillNotOverflowUnsignedMul(%x, C)",
    "WillNotOverflowSignedShl(%x, C)",
    "ComputeNumSignBits(%x) > 1",
    "isNegatedPowerOf2(C)",
    "noundef(%x)",
    "isPowerOf2OrZero(%x)",
];

fn texts() -> impl Strategy<Value = String> {
    let step = |name: &'static str, first: &'static [&'static str]| {
        (select(STEPS), select(first), select(OPERANDS))
            .prop_map(move |(step, a, b)| step.replace('@', name).replace('$', a).replace('#', b))
    };
    let target = step("%r", &["%x", "%y", "%a", "C"])
        .prop_map(|it| it.replace("%rc", "%tc").replace("%rw", "%tw").replace("%rn", "%tn"));
    (select(CLAUSES), step("%a", &["%x"]), step("%r", &["%a"]), target)
        .prop_map(|(clause, first, second, target)| format!("Pre: {clause}\n{first}\n{second}\n=>\n{target}\n"))
}

fn cases(usual: usize) -> usize {
    std::env::var("GEPARD_CASES").map_or(usual, |it| it.parse().unwrap())
}

fn rules(count: usize) -> impl Iterator<Item = (String, Rule, Typing)> {
    let mut runner = TestRunner::deterministic();
    (0..count).filter_map(move |_| {
        let text = texts().new_tree(&mut runner).unwrap().current();
        let rule = crate::parse(&text, "rule").ok()?.pop()?;
        Typing::new(&rule).ok().map(|typing| (text, rule, typing))
    })
}

fn referee() -> Referee {
    Prover::new(&Default::default(), Options::new(gepard_ir::Version::DEFAULT)).referee()
}

#[test]
fn what_the_automaton_proves_the_validator_does_not_refute() {
    let (mut referee, mut proved) = (referee(), 0);
    for (text, rule, typing) in rules(cases(2000)).filter(|(_, rule, typing)| holds_at_all_widths(rule, typing)) {
        proved += 1;
        for at in [1, 2, 3, 6].into_iter().flat_map(|width| typing.up_to(width).into_iter().take(3)) {
            assert!(!matches!(judge(&mut referee, &rule, &typing, &at), Ok(Outcome::Refuted(_))), "{at:?}\n{text}");
        }
    }
    assert!(proved > cases(2000) / 200, "only {proved} were proved");
}

/// With its widths pinned, the one query must say just what the query for those widths says.
#[test]
fn masks_agree_with_enumeration() {
    let (mut referee, mut agreed) = (referee(), [0, 0]);
    for (number, (text, rule, typing)) in (0..).zip(rules(cases(150))) {
        let Some(at) = typing.up_to(1 + number % 5).pop() else { continue };
        let pins =
            typing.labels.iter().zip(&at).map(|(label, ty): (_, &Ty)| format!("width({label}) == {}", ty.bits()));
        let Some(pinned) = crate::syntax::with_clause(&rule, &Vec::from_iter(pins).join(" && ")) else { continue };
        let Some(whole) = masked(&pinned, &Typing::new(&pinned).unwrap(), 16) else { continue };
        referee.options.undef_inputs = !rule.uses_inputs_once();
        let one = judge(&mut referee, &whole, &Typing::new(&whole).unwrap(), &Vec::new()).unwrap();
        referee.options.undef_inputs = true;
        match (one, judge(&mut referee, &rule, &typing, &at).unwrap()) {
            (Outcome::Proved, Outcome::Proved) => agreed[0] += 1,
            (Outcome::Refuted(_), Outcome::Refuted(_)) => agreed[1] += 1,
            (Outcome::Proved, Outcome::Refuted(_)) => panic!("a false proof at {at:?}:\n{text}"),
            // The target may then have more choices under masks.
            (Outcome::Refuted(found), Outcome::Proved) if !found.undef_only && !text.contains("SignBits") => {
                panic!("a lost proof at {at:?}:\n{text}")
            }
            _ => {}
        }
    }
    assert!(agreed.iter().all(|&count| count > cases(150) / 30), "{agreed:?}");
}

fn holds(text: &str) -> bool {
    let rule = crate::parse(text, "rule").unwrap().remove(0);
    holds_at_all_widths(&rule, &Typing::new(&rule).unwrap())
}

#[test]
fn a_rule_that_fails_only_at_a_wide_type_is_not_proved() {
    let shifted_out = "%a = shl %x, 8\n%b = shl %a, 8\n%r = shl %b, 8\n=>\n%r = 0";
    assert!(!holds(shifted_out));
    assert!(holds("%a = zext %x\n%r = sext %a\n=>\n%r = zext %x"));
}

#[test]
fn the_automaton_gives_each_use_of_undef_its_own_value() {
    let clamp = "%c = icmp slt %x, C\n%r = select %c, %x, C\n=>\n%d = icmp sge %x, C\n%r = select %d, C, %x";
    assert!(holds(clamp));
    assert!(!holds("%r = shl %x, 1\n=>\n%r = add %x, %x"));
    assert!(holds("Pre: noundef(%x)\n%r = shl %x, 1\n=>\n%r = add %x, %x"));
    assert!(!holds("%r = and %y, 0\n=>\n%a = add %y, 1\n%r = sub %a, %a"));
}
