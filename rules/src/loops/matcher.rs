//! Matching the shape of a rule's source against a function, as PatternMatch would.

use super::state::Graph;
use crate::flow::Side;
use crate::opcode::{Opcode, implied};
use crate::rule::{Id, Kind, Literal, Rule};
use gepard_ir::CastOp;

/// Commutative operations double the ways to match; a few are enough to find one that applies.
const MAX_MATCHES: usize = 32;

/// For each node of the pattern, one of the function.
pub(super) type Bindings = Vec<(Id, Id)>;

pub(super) fn bound_to(bindings: &Bindings, id: Id) -> Option<Id> {
    bindings.iter().find_map(|&(node, value)| (node == id).then_some(value))
}

pub(super) struct Matcher<'m> {
    pub rule: &'m Rule,
    pub graph: &'m Graph,
}

/// Whether an instruction of a function is what the pattern asks for.
fn serves(actual: &Opcode, wanted: &Opcode) -> bool {
    match (actual, wanted) {
        (Opcode::Cast(cast), Opcode::Resize(op)) => [*op, CastOp::Trunc].contains(cast),
        (Opcode::Load(align), Opcode::Load(least)) => align >= least,
        (Opcode::Store(align, arm), Opcode::Store(least, when)) => align >= least && arm == when,
        _ => actual == wanted,
    }
}

impl Matcher<'_> {
    /// Each way in which the source matches. Constants' values are not compared yet.
    pub fn all(&self) -> Vec<Bindings> {
        let (rule, function) = (self.rule, &self.graph.rule);
        // What is made of constants alone is folded before any rule sees it.
        let is_variable = |id: Id| function.cone([id]).into_iter().any(|it| function[it].kind == Kind::Input);
        let places: Vec<Id> =
            function.source.iter().copied().filter(|&id| id != function.root() && is_variable(id)).collect();
        let ends = rule.source.iter().filter(|&&id| rule.is_store(id) || id == rule.root() && rule.has_value(id));
        let mut ways = ends.fold(vec![Vec::new()], |ways: Vec<Bindings>, &end| {
            let places = places.iter().filter(|&&place| function.is_store(place) == rule.is_store(end));
            places
                .flat_map(|&place| ways.iter().flat_map(move |bound| self.matches(end, place, bound.clone())))
                .collect()
        });
        ways.retain(|bindings| self.keeps_order(bindings));
        ways
    }

    /// Whether the accesses stand as in the pattern, with none among them that could interfere.
    fn keeps_order(&self, bindings: &Bindings) -> bool {
        let (rule, function) = (self.rule, &self.graph.rule);
        let place = |id: Id| function.position(bound_to(bindings, id)?);
        let accesses: Vec<Id> = rule.source.iter().copied().filter(|&id| rule.is_access(id)).collect();
        let guards = rule.guards(Side::Source);
        let guard = |id: Id| guards.iter().find_map(|it| (it.0 == id).then_some(it.1));
        let exclude = |a: Id, b: Id| guard(a).zip(guard(b)).is_some_and(|(a, b)| a == (b.0, !b.1));
        let is_ordered = |&id: &Id| rule.awaited(id).all(|earlier| place(earlier) < place(id) || exclude(earlier, id));
        let Some(first) = accesses.iter().filter_map(|&id| place(id)).min() else { return true };
        let last = rule.source.iter().filter_map(|&id| place(id)).max().unwrap_or(first);
        let writes = accesses.iter().any(|&id| rule.is_store(id));
        let interferes = |&other: &Id| {
            (function.is_store(other) || writes && function.is_load(other)) && bindings.iter().all(|it| it.1 != other)
        };
        accesses.iter().all(is_ordered) && !function.source[first..=last].iter().any(interferes)
    }

    /// Every way to extend `bound` so that the node stands for the value.
    fn matches(&self, id: Id, value: Id, mut bound: Bindings) -> Vec<Bindings> {
        if let Some(earlier) = bound_to(&bound, id) {
            return Vec::from_iter(self.graph.are_equal(earlier, value).then_some(bound));
        }
        bound.push((id, value));
        let (function, literal) = (&self.graph.rule, self.graph.rule.literal(value));
        let is_set = |it: &Literal| !it.mentions("undef") && !it.mentions("poison");
        let (opcode, flags) = match &self.rule[id].kind {
            Kind::Input => return vec![bound],
            Kind::Constant => return Vec::from_iter(literal.is_some_and(is_set).then_some(bound)),
            _ if self.rule.is_constant(id) => return Vec::from_iter(literal.map(|_| bound)),
            Kind::Inst(opcode, flags) => (opcode, *flags),
            _ => return Vec::new(),
        };
        let (args, operands) = (&self.rule[id].args, &function[value].args);
        let mut found = Vec::new();
        if matches!(opcode, Opcode::Copy | Opcode::Resize(_)) {
            found = self.matches(args[0], value, bound.clone());
        }
        let Some(actual) = function.opcode(value) else { return found };
        if operands.len() != args.len() || !implied(function.flags(value)).contains(flags) {
            return found;
        }
        if serves(actual, opcode) {
            found.extend(self.match_all(args, operands.clone(), bound.clone()));
        }
        if actual.commuted().as_ref() == Some(opcode) && self.may_commute(id) {
            let mut operands = operands.clone();
            operands.swap(0, 1);
            found.extend(self.match_all(args, operands, bound));
        }
        found.truncate(MAX_MATCHES);
        found
    }

    fn match_all(&self, args: &[Id], operands: Vec<Id>, bound: Bindings) -> Vec<Bindings> {
        args.iter().zip(operands).fold(vec![bound], |ways, (&arg, operand)| {
            ways.into_iter().flat_map(|bound| self.matches(arg, operand, bound)).take(MAX_MATCHES).collect()
        })
    }

    /// Constants have their side already, and a rule that swaps operands is about their order.
    fn may_commute(&self, id: Id) -> bool {
        let (rule, args) = (self.rule, &self.rule[id].args);
        let swaps = |&new: &Id| {
            rule.opcode(new).and_then(Opcode::commuted).as_ref() == rule.opcode(id)
                && rule[new].args[..2] == [args[1], args[0]]
        };
        !args[..2].iter().any(|&arg| rule.is_constant(arg)) && !rule.target.iter().any(swaps)
    }
}
