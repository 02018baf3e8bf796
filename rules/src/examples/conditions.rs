//! The conjunctions of LLVM's predicates that exclude each invalid example, and keep the most valid ones.

use super::model::compute;
use super::terms::{Term, Terms};
use super::{Example, Examples, Standing, Subjects, Val};
use crate::builtin::Builtin;
use crate::print::Printer;
use crate::rule::{Id, Kind};
use gepard_ir::IntPredicate;
use rustc_hash::FxHashMap;

const WORDS: usize = 8;
/// A bit for each example that is looked at.
type Set = [u64; WORDS];
pub(super) const SHOWN: usize = 64 * WORDS;

const MOST_CONJUNCTS: usize = 3;
const BEAM: usize = 16;
/// Of each length.
const MOST_ANSWERS: usize = 60;
/// A further symbol is worth this share of the valid examples, so that no chance exception is made.
const SYMBOL_COST: f64 = 0.008;
/// It is a little better not to exclude what is vacuous.
const VACUOUS_WORTH: f64 = 0.03;

#[derive(Clone)]
struct Condition {
    conjuncts: Vec<String>,
    size: u32,
    holds: Set,
}

fn set_of(members: impl Iterator<Item = bool>) -> Set {
    let mut set = [0; WORDS];
    members.enumerate().for_each(|(index, is_in)| set[index / 64] |= u64::from(is_in) << (index % 64));
    set
}

fn common(a: &Set, b: &Set) -> Set {
    std::array::from_fn(|word| a[word] & b[word])
}

fn count(set: &Set) -> f64 {
    set.iter().map(|word| word.count_ones()).sum::<u32>().into()
}

struct Search {
    valid: Set,
    vacuous: Set,
    invalid: Set,
    required: Set,
    /// The valid ones that a fold would meet.
    lively: Set,
    /// For each input and each of its values, the examples of the first assignment that have another.
    others: Vec<Set>,
    first: Set,
    /// The shortest for each set of examples.
    atoms: FxHashMap<Set, (u32, String)>,
}

/// The best first. `pinned` are looked at in any case, and those of them that are valid must be kept.
pub(crate) fn conditions(examples: &Examples, pinned: &[Example]) -> Vec<String> {
    let mut shown: Vec<&Example> = pinned.iter().take(SHOWN / 4).collect();
    for (standing, share) in [(Standing::Vacuous, 8), (Standing::Valid, 2), (Standing::Invalid, 1)] {
        let mut alike: Vec<(usize, &Example)> =
            examples.all.iter().enumerate().filter(|it| it.1.standing == standing).collect();
        alike.sort_by_cached_key(|&(index, _)| super::scrambled((index, 0)));
        shown.extend(alike.into_iter().map(|it| it.1).take((SHOWN - shown.len()) / share));
    }
    let [valid, vacuous, invalid] = [Standing::Valid, Standing::Vacuous, Standing::Invalid]
        .map(|kind| set_of(shown.iter().map(|it| it.standing == kind)));
    let required = set_of(pinned.iter().take(SHOWN / 4).map(|it| it.standing == Standing::Valid));
    let is_lively = |it: &&Example| it.standing == Standing::Valid && !examples.models[it.at].is_idle(&it.values);
    // What must be kept is met, whatever it is.
    let lively = if required == [0; WORDS] { set_of(shown.iter().map(is_lively)) } else { required };
    let (first, bits) = (set_of(shown.iter().map(|it| it.at == 0)), &examples.models[0].bits);
    let mut inputs = examples.rule.live_of_kind(&Kind::Input);
    inputs.retain(|&id| examples.subjects == Subjects::All && (2..=8).contains(&bits[id]));
    let values = inputs.into_iter().flat_map(|id| (0..1 << bits[id]).map(move |value| (id, Val::Number(value))));
    let others =
        values.map(|(id, value)| set_of(shown.iter().map(|it| it.at == 0 && it.values[id] != value))).collect();
    let mut search = Search { valid, vacuous, invalid, required, lively, others, first, atoms: FxHashMap::default() };
    let constants = examples.rule.live_of_kind(&Kind::Constant);
    for class in [None].into_iter().chain(examples.classes().into_iter().map(Some)) {
        let Some(terms) = Terms::new(examples, &shown, class, &constants) else { continue };
        search.about_constants(&terms, class.is_some(), examples.subjects);
        if let Some(class) = class.filter(|_| examples.subjects == Subjects::All) {
            search.about_variables(&terms, &variables(examples, &shown, class));
        }
    }
    // Each fact about a variable is one more that an analysis must happen to know.
    search.best(MOST_CONJUNCTS - usize::from(examples.subjects == Subjects::All))
}

/// The values of one type that a fold can ask an analysis about.
fn variables(examples: &Examples, shown: &[&Example], class: Id) -> Vec<Term> {
    let (rule, printer) = (examples.rule, Printer::new(examples.rule));
    let matched = rule.cone(rule[rule.root()].args.iter().copied()).into_iter();
    let alike = matched.filter(|&id| !rule.is_constant(id) && examples.typing.class_of(id) == class);
    let term =
        |id: Id| Some(Term::new(printer.as_ref()?.name(id), true, shown.iter().map(|it| it.values[id].number())));
    alike.filter_map(term).collect()
}

fn predicates(arity: usize) -> impl Iterator<Item = Builtin> {
    let is_about_integers = |it: &Builtin| it.is_predicate() && !it.is_structural() && compute(*it, 2, 1, 1).is_some();
    Builtin::functions().filter(is_about_integers).filter(move |it| it.arity() == arity)
}

impl Search {
    /// A predicate of one operand takes it twice.
    fn offer(&mut self, predicate: Builtin, bits: &[u32], a: &Term, b: &Term) {
        let is_analysis = a.text.starts_with('%');
        let holds = |((a, b), &bits): ((&Option<u64>, &Option<u64>), &u32)| match (a, b) {
            (Some(a), Some(b)) => compute(predicate, bits, *a, *b) == Some(1),
            (None, _) => is_analysis,
            _ => false,
        };
        let holds = set_of(a.values.iter().zip(&b.values).zip(bits).map(holds));
        let is_useful = common(&holds, &self.invalid) != self.invalid && common(&holds, &self.valid) != [0; WORDS];
        if !is_useful || common(&holds, &self.required) != self.required || !(a.is_typed || b.is_typed) {
            return;
        }
        let size = 1 + a.size + if predicate.arity() == 2 { b.size } else { 1 };
        if self.atoms.get(&holds).is_none_or(|known| known.0 > size) {
            let text = predicate.applied(&[&a.text[..], &b.text][..predicate.arity()]).unwrap_or_default();
            let is_between_variables = predicate == Builtin::MaskedZero && b.text.starts_with('%');
            let text =
                if is_between_variables { text.replace("MaskedValueIsZero", "haveNoCommonBitsSet") } else { text };
            self.atoms.insert(holds, (size, text));
        }
    }

    fn about_constants(&mut self, terms: &Terms, is_of_a_value: bool, subjects: Subjects) {
        let is_constant = |term: &&Term| term.text.contains('C');
        for (term, leaf) in terms.small.iter().flat_map(|term| terms.leaves.iter().map(move |leaf| (term, leaf))) {
            if term.text.contains(['C', '%']) {
                IntPredicate::ALL.iter().for_each(|&it| self.offer(Builtin::Compare(it), &terms.bits, term, leaf));
            }
        }
        if !is_of_a_value {
            return;
        }
        for term in terms.small.iter().filter(is_constant) {
            predicates(1).for_each(|predicate| self.offer(predicate, &terms.bits, term, term));
        }
        for (a, b) in terms.leaves.iter().filter(is_constant).flat_map(|a| terms.leaves.iter().map(move |b| (a, b))) {
            predicates(2).filter(|it| *it != Builtin::MaskedZero).for_each(|it| self.offer(it, &terms.bits, a, b));
        }
        // An equation that is rare among the valid examples would lose most of them.
        let probes: Vec<usize> =
            (0..SHOWN).filter(|index| self.valid[index / 64] >> (index % 64) & 1 == 1).take(24).collect();
        for term in terms.larger().filter(|_| subjects == Subjects::Constants) {
            for leaf in &terms.leaves {
                if 2 * probes.iter().filter(|&&index| term.values[index] == leaf.values[index]).count() > probes.len() {
                    self.offer(Builtin::Compare(IntPredicate::Eq), &terms.bits, &term, leaf);
                }
            }
        }
    }

    fn about_variables(&mut self, terms: &Terms, variables: &[Term]) {
        for variable in variables {
            predicates(1).for_each(|predicate| self.offer(predicate, &terms.bits, variable, variable));
            for other in variables.iter().chain(&terms.leaves) {
                // That would say that it is 0, in disguise.
                let says_zero =
                    |it: &Builtin| *it == Builtin::MaskedZero && [&variable.text, "-1"].contains(&&*other.text);
                predicates(2).filter(|it| !says_zero(it)).for_each(|it| self.offer(it, &terms.bits, variable, other));
            }
            for leaf in &terms.leaves {
                let ranges = IntPredicate::ALL.iter().filter(|it| **it != IntPredicate::Eq);
                ranges.for_each(|&it| self.offer(Builtin::Compare(it), &terms.bits, variable, leaf));
            }
            for mask in terms.small.iter().cloned().chain(terms.larger()).filter(|it| it.text != "-1") {
                self.offer(Builtin::MaskedZero, &terms.bits, variable, &mask);
            }
        }
    }

    fn share(&self, holds: &Set, kind: &Set) -> f64 {
        count(&common(holds, kind)) / count(kind).max(1.0)
    }

    fn worth(&self, holds: &Set, size: u32) -> f64 {
        self.share(holds, &self.valid) + VACUOUS_WORTH * self.share(holds, &self.vacuous)
            - SYMBOL_COST * f64::from(size)
    }

    /// Whether the fold could still fire: on a source that is not simplified first, and for more than one value of an input.
    fn leaves_a_fold(&self, holds: &Set) -> bool {
        let (kept, meets) = (common(holds, &self.lively), |a: &Set, b: &Set| common(a, b) != [0; WORDS]);
        kept != [0; WORDS] && (!meets(&kept, &self.first) || self.others.iter().all(|others| meets(&kept, others)))
    }

    fn best(&self, most_conjuncts: usize) -> Vec<String> {
        let mut atoms: Vec<(&Set, &(u32, String))> = self.atoms.iter().collect();
        atoms.sort_by_key(|&(_, atom)| atom);
        let mut beam = vec![Condition { conjuncts: Vec::new(), size: 0, holds: [u64::MAX; WORDS] }];
        let mut answers: Vec<(f64, Condition)> = Vec::new();
        for _ in 0..most_conjuncts {
            let (mut whole, mut partial) = (Vec::new(), Vec::new());
            for (so_far, &(atom, (size, text))) in beam.iter().flat_map(|it| atoms.iter().map(move |atom| (it, atom))) {
                let holds = common(&so_far.holds, atom);
                let (left, worth) = (self.share(&holds, &self.invalid), self.worth(&holds, so_far.size + size));
                if left < self.share(&so_far.holds, &self.invalid) && self.leaves_a_fold(&holds) {
                    let (list, promise) =
                        if left == 0.0 { (&mut whole, worth) } else { (&mut partial, worth * worth * (2.0 - left)) };
                    list.push((promise, holds, so_far, *size, text));
                }
            }
            let [whole, partial] = [(whole, MOST_ANSWERS), (partial, BEAM)].map(|(mut list, most)| {
                list.sort_by(|a, b| b.0.total_cmp(&a.0));
                list.dedup_by_key(|it| it.1);
                let joined = |(worth, holds, so_far, size, text): (f64, Set, &Condition, u32, &String)| {
                    let conjuncts = so_far.conjuncts.iter().chain([text]).cloned().collect();
                    (worth, Condition { conjuncts, size: so_far.size + size, holds })
                };
                list.into_iter().take(most).map(joined).collect::<Vec<_>>()
            });
            answers.extend(whole);
            beam = partial.into_iter().map(|it| it.1).collect();
        }
        answers.sort_by(|a, b| b.0.total_cmp(&a.0));
        answers.into_iter().map(|it| it.1.conjuncts.join(" && ")).collect()
    }
}
