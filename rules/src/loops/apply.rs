//! Applying a rule to a function once.

use super::matcher::{Bindings, Matcher, bound_to};
use super::state::{Graph, State};
use crate::builtin::Builtin;
use crate::check::check;
use crate::flow::Side;
use crate::instance::evaluate;
use crate::lower::{Audience, Body, GLOBAL_DECLARATION};
use crate::opcode::{Across, Opcode, implied};
use crate::rule::{Annotation, Clause, Id, Kind, Literal, Rule, Ty};
use crate::typing::{Types, Typing};
use gepard_ir::{ApInt, IntPredicate};
use gepard_referee::{Question, Referee};
use gepard_validator::Verdict;

/// A constant as the IR spells its lanes. One stands for all.
type Lanes = Vec<String>;

/// The first application of the rule, if it has one.
pub(super) fn rewritten(graph: &Graph, referee: &mut Referee, rule: &Rule, typing: &Typing) -> Option<State> {
    Matcher { rule, graph }.all().into_iter().find_map(|bindings| {
        let types = types_of(graph, rule, typing, &bindings)?;
        let mut found = Match { rule, graph, types, bindings, constants: Vec::new() };
        found.bind_constants(referee)?;
        let holds = !found.has_inferred_flags() && rule.clauses.iter().all(|it| found.holds(referee, it.root));
        holds.then(|| found.rewrite())?
    })
}

/// A rule on scalars also applies lane by lane.
fn types_of(graph: &Graph, rule: &Rule, typing: &Typing, bindings: &Bindings) -> Option<Types> {
    let known: Vec<(Id, Ty)> = bindings.iter().map(|&(id, value)| (id, graph.types[value])).collect();
    let mut types = typing.matching(&known, graph.rule.layout.as_ref()?.index_bits(0))?;
    if let Some(&(_, value)) = bindings.iter().find(|&&(id, _)| typing.has_open_length(id)) {
        let length = graph.types.lengths[value]?;
        (0..rule.nodes.len()).filter(|&id| typing.has_open_length(id)).for_each(|id| types.lengths[id] = Some(length));
    }
    let fits = |&(id, value): &(Id, Id)| types.lengths[id] == graph.types.lengths[value];
    (rule.is_plain() || bindings.iter().all(fits)).then_some(types)
}

fn lanes_of(rule: &Rule, types: &Types, id: Id) -> Option<Lanes> {
    let mut body = Body::new(rule, types);
    Some(rule.literal(id)?.lanes().iter().map(|lane| body.literal(types[id], lane)).collect())
}

fn lane(lanes: &Lanes, position: usize) -> &String {
    &lanes[position.min(lanes.len() - 1)]
}

/// The constant that a clause such as `C3 == C1 + C2` defines, and its value.
fn definition(rule: &Rule, clause: Id, is_known: &dyn Fn(Id) -> bool) -> Option<(Id, Id)> {
    let (Kind::Builtin(Builtin::Compare(IntPredicate::Eq)), &[a, b]) = (&rule[clause].kind, &rule[clause].args[..])
    else {
        return None;
    };
    let is_settled = |id: Id| rule.cone([id]).into_iter().all(|it| rule[it].kind != Kind::Constant || is_known(it));
    let defines = |&(name, value): &(Id, Id)| {
        rule[name].kind == Kind::Constant && !is_known(name) && rule.is_constant(value) && is_settled(value)
    };
    [(a, b), (b, a)].into_iter().find(defines)
}

/// The parts of two values that correspond, if they differ in nothing but flags.
fn counterparts(rule: &Rule, old: Id, new: Id) -> Option<Vec<(Id, Id)>> {
    let mut pairs = vec![(old, new)];
    for position in 0..Rule::MAX_NODES {
        let Some(&(old, new)) = pairs.get(position) else { return Some(pairs) };
        if old != new {
            let is_alike = rule.opcode(old).map_or(rule[old].kind == rule[new].kind, |it| rule.opcode(new) == Some(it));
            (is_alike && !matches!(rule[old].kind, Kind::Input | Kind::Constant)).then_some(())?;
            pairs.extend(rule[old].args.iter().copied().zip(rule[new].args.iter().copied()));
        }
    }
    None
}

/// Why the matcher cannot apply this rule, if it cannot.
pub(super) fn obstacle(rule: &Rule) -> Option<String> {
    let mut known = rule.cone(rule.source.iter().copied().filter(|&id| rule.is_store(id) || id == rule.root()));
    known.retain(|&id| rule.source.contains(&id));
    known.extend(known.clone().into_iter().flat_map(|id| rule[id].args.clone()));
    for clause in &rule.clauses {
        let defined = definition(rule, clause.root, &|id| known.contains(&id));
        known.extend(defined.map(|(name, _)| name));
    }
    rule.live().into_iter().filter(|id| !known.contains(id)).find_map(|id| match rule[id].kind {
        Kind::Input | Kind::Constant => Some(format!("matching the source does not give {}", rule.label(id))),
        _ if rule.source.contains(&id) => Some(format!("{} is not an operand of the source's result", rule.label(id))),
        _ => None,
    })
}

/// A place where the source's shape matches.
struct Match<'m> {
    rule: &'m Rule,
    graph: &'m Graph,
    types: Types,
    bindings: Bindings,
    /// The constants that were met, and what was worked out from them.
    constants: Vec<(Id, Lanes)>,
}

/// A function that gains nodes of a rule.
struct Graft {
    function: Rule,
    bindings: Bindings,
}

impl Match<'_> {
    fn value(&self, id: Id) -> Option<Id> {
        bound_to(&self.bindings, id)
    }

    /// The nodes below `id` whose value depends on a constant expression of LLVM's.
    fn opaque_parts(&self, id: Id) -> Vec<Id> {
        let (rule, mut opaque) = (self.rule, Vec::new());
        for id in rule.cone([id]) {
            let is_opaque = match rule[id].kind {
                Kind::Constant => self.value(id).is_some_and(|value| !self.graph.is_immediate(value)),
                Kind::Builtin(it) if it.is_constant_of_any_value() || it.is_structural() => false,
                _ => !rule.source.contains(&id) && rule[id].args.iter().any(|arg| opaque.contains(arg)),
            };
            opaque.extend(is_opaque.then_some(id));
        }
        opaque
    }

    /// Fails if a literal or an expression of the pattern does not have the value that it met.
    fn bind_constants(&mut self, referee: &mut Referee) -> Option<()> {
        let (rule, graph) = (self.rule, self.graph);
        let met = |&(id, value): &(Id, Id)| Some((id, lanes_of(&graph.rule, &graph.types, value)?));
        let constants = self.bindings.iter().filter(|(id, _)| rule.is_constant(*id)).filter_map(met);
        let computed: Vec<_>;
        (self.constants, computed) = constants.partition(|(id, _)| rule[*id].kind == Kind::Constant);
        for id in rule.live().into_iter().filter(|&id| rule.is_constant(id)) {
            let lanes = match &rule[id].kind {
                Kind::Literal(Literal::Lanes(_)) => lanes_of(rule, &self.types, id),
                Kind::Builtin(builtin) if builtin.is_analysis_result() => Some(vec![self.analysis(referee, id)?]),
                Kind::Inst(Opcode::Across(across @ (Across::Reverse | Across::Broadcast)), _) => {
                    let lanes = self.evaluate(rule[id].args[0]);
                    lanes.and_then(|it| {
                        across.mask(it.len() as u32)?.iter().map(|&at| Some(it[at? as usize].clone())).collect()
                    })
                }
                _ => None,
            };
            self.constants.extend(lanes.map(|lanes| (id, lanes)));
        }
        for clause in &rule.clauses {
            if let Some((name, value)) = definition(rule, clause.root, &|id| self.constants.iter().any(|it| it.0 == id))
            {
                self.constants.push((name, self.evaluate(value)?));
            }
        }
        computed.iter().try_for_each(|(id, met)| {
            let expected = self.evaluate(*id)?;
            (0..met.len().max(expected.len())).all(|at| lane(met, at) == lane(&expected, at)).then_some(())
        })
    }

    fn evaluate(&self, id: Id) -> Option<Lanes> {
        self.opaque_parts(id).is_empty().then_some(())?;
        let needed = self.rule.cone([id]);
        let known: Vec<&(Id, Lanes)> = self.constants.iter().filter(|it| needed.contains(&it.0)).collect();
        let in_lane = |at: usize| {
            let known: Vec<(Id, String)> = known.iter().map(|(id, lanes)| (*id, lane(lanes, at).clone())).collect();
            evaluate(self.rule, &self.types, &known, id)
        };
        (0..known.iter().map(|it| it.1.len()).max().unwrap_or(1)).map(in_lane).collect()
    }

    /// The most that an analysis could know.
    fn analysis(&self, referee: &mut Referee, id: Id) -> Option<String> {
        let (bits, body) = (self.types.bits(id), Body::new(self.rule, &self.types));
        let mut is_true = |answer: &ApInt| self.is_provable(referee, id, Some(&body.integer(answer)));
        let best = if self.rule[id].kind == Kind::Builtin(Builtin::SignBits) {
            let counts = (1..=self.types.bits(self.rule[id].args[0])).map(|count| ApInt::new(bits, count.into()));
            counts.take_while(is_true).last()?
        } else {
            let known = (0..bits).map(|bit| ApInt::one_bit(bits, bit)).filter(|bit| is_true(bit));
            known.fold(ApInt::zero(bits), |all, bit| all.or(&bit))
        };
        Some(body.integer(&best))
    }

    fn holds(&self, referee: &mut Referee, id: Id) -> bool {
        let (rule, function, args) = (self.rule, &self.graph.rule, &self.rule[id].args);
        let subject = args.first().and_then(|&arg| self.value(arg));
        match rule[id].kind {
            Kind::Builtin(Builtin::Not) => !self.holds(referee, args[0]),
            Kind::Builtin(Builtin::And) => args.iter().all(|&arg| self.holds(referee, arg)),
            Kind::Builtin(Builtin::Or) => args.iter().any(|&arg| self.holds(referee, arg)),
            Kind::Builtin(Builtin::OneUse) => subject.is_some_and(|value| self.graph.uses(value) == 1),
            Kind::Builtin(Builtin::Immediate) => subject.is_none_or(|value| self.graph.is_immediate(value)),
            Kind::Builtin(Builtin::IsConstant) => subject.is_none_or(|value| function.literal(value).is_some()),
            Kind::Builtin(Builtin::Defined) => subject.is_some_and(|value| {
                function.is_defined(value)
                    || function.opcode(value) == Some(&Opcode::Freeze)
                    || self.graph.is_immediate(value)
            }),
            _ if rule.is_constant(id) => self.evaluate(id).is_some_and(|lanes| lanes.iter().all(|it| it == "true")),
            _ => self.opaque_parts(id).is_empty() && self.is_provable(referee, id, None),
        }
    }

    /// The validator stands in for LLVM's analyses: a fact holds if assuming it adds no UB to the function. The fact is
    /// a condition, or that an analysis may give this `answer`.
    fn is_provable(&self, referee: &mut Referee, id: Id, answer: Option<&str>) -> bool {
        let question = || {
            let mut graft = self.graft();
            let root = if answer.is_some() { self.copy(&mut graft, id) } else { self.add(&mut graft, id) }?;
            graft.function.clauses.push(Clause { root, text: String::new() });
            let assuming = Graph::new(graft.function)?;
            let mut bodies = [self.graph.body(), assuming.body()];
            answer.inspect(|answer| bodies[1].bind_constant(root, answer));
            let written = bodies.into_iter().zip(["src", "tgt"]).map(|(mut body, name)| {
                body.audience = Audience::Validator;
                let [parameters, result] = body.instance(Side::Source);
                body.function(name, &parameters, &result)
            });
            Some(written.fold(self.graph.types.layout.clone() + GLOBAL_DECLARATION, |text, function| text + &function))
        };
        question().is_some_and(|text| {
            matches!(check(referee, &Question::pair(&text, ["src", "tgt"])), Verdict::Correct { .. })
        })
    }

    fn graft(&self) -> Graft {
        Graft { function: self.graph.rule.clone(), bindings: self.bindings.clone() }
    }

    /// The node of the function for this one of the rule. What is constant is worked out, if it can be.
    fn add(&self, graft: &mut Graft, id: Id) -> Option<Id> {
        let rule = self.rule;
        if let Some(known) = bound_to(&graft.bindings, id) {
            return Some(known);
        }
        // LLVM can build a sum of constant expressions, but `log2` and its kin need a number.
        let needs_number = |id: &Id| match rule[*id].kind {
            Kind::Builtin(it) => {
                !matches!(it, Builtin::Negate | Builtin::Complement | Builtin::Binary(_) | Builtin::Convert(_))
            }
            _ => false,
        };
        let opaque = self.opaque_parts(id);
        match rule.is_constant(id).then(|| self.evaluate(id)) {
            Some(Some(lanes)) => {
                let mut lanes: Vec<Literal> = lanes.into_iter().map(Literal::Verbatim).collect();
                let literal = if lanes.len() == 1 { lanes.remove(0) } else { Literal::Lanes(lanes) };
                Some(self.typed(graft, id, Kind::Literal(literal), Vec::new()))
            }
            Some(None) if rule.opcode(id).is_none() && (opaque.is_empty() || opaque.iter().any(needs_number)) => None,
            _ => self.copy(graft, id),
        }
    }

    fn copy(&self, graft: &mut Graft, id: Id) -> Option<Id> {
        let args = self.rule[id].args.iter().map(|&arg| self.add(graft, arg)).collect::<Option<_>>()?;
        Some(self.typed(graft, id, self.rule[id].kind.clone(), args))
    }

    fn typed(&self, graft: &mut Graft, id: Id, kind: Kind, args: Vec<Id>) -> Id {
        let new = graft.function.add(kind, args, &self.rule[id].name, self.rule[id].place);
        graft.function.annotations.push((new, Annotation::Exact(self.types[id])));
        graft.function.vectors.extend(self.types.lengths[id].map(|length| (new, Some(length))));
        graft.bindings.push((id, new));
        new
    }

    fn rewrite(&self) -> Option<State> {
        let (rule, mut graft, first_new) = (self.rule, self.graft(), self.graph.rule.nodes.len());
        let lines = rule.target.iter().filter(|&&id| rule.opcode(id) != Some(&Opcode::Void));
        let lines: Vec<Id> = lines.map(|&id| self.add(&mut graft, id)).collect::<Option<_>>()?;
        let mut function = graft.function;
        let last = rule.source.iter().filter_map(|&id| function.position(self.value(id)?)).max()?;
        let later = function.source.split_off(last + 1);
        let used = rule.cone(rule.ends(Side::Target));
        let is_dropped = |id: Id| rule.is_store(id) && used.iter().all(|&load| rule.awaited(load).all(|it| it != id));
        function.source.retain(|&value| !self.bindings.iter().any(|&(id, it)| it == value && is_dropped(id)));
        if let Some((old, &new)) = self.value(rule.root()).zip(lines.last()) {
            for &user in &later {
                function.nodes[user].args.iter_mut().filter(|arg| **arg == old).for_each(|arg| *arg = new);
            }
            function.clauses.iter_mut().filter(|clause| clause.root == old).for_each(|clause| clause.root = new);
            function.nodes[new].name = function[old].name.clone();
            function.vectors.extend(self.graph.types.lengths[old].map(|length| (new, Some(length))));
        }
        let added = Vec::from_iter((first_new..function.nodes.len()).filter(|&id| function.opcode(id).is_some()));
        function.source.extend(added.into_iter().chain(later));
        let needed = function.cone(function.ends(Side::Source).into_iter().chain([function.root()]));
        function.source.retain(|id| needed.contains(id));
        State::written(Graph::new(function)?.body(), Side::Source)
    }

    /// A fold that only infers flags first looks whether they are there.
    fn has_inferred_flags(&self) -> bool {
        let (rule, function) = (self.rule, &self.graph.rule);
        let Some(pairs) = counterparts(rule, rule.root(), rule.replacement()) else { return false };
        let is_there = |&(old, new): &(Id, Id)| {
            let met = self.value(old).filter(|&value| function.opcode(value).is_some());
            met.is_none_or(|value| implied(function.flags(value)).contains(rule.flags(new)))
        };
        pairs.iter().any(|&(old, new)| !rule.flags(old).contains(rule.flags(new))) && pairs.iter().all(is_there)
    }
}
