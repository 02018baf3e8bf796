//! Instances of a rule: types, and constants that satisfy its precondition.

use crate::check::check;
use crate::flow::Side;
use crate::lower::{self, Body};
use crate::rule::{Id, Kind, Rule, Ty};
use crate::typing::{Types, Typing};
use gepard_ir::ApInt;
use gepard_referee::{Question, Referee};
use gepard_validator::{RunEnding, RunOptions, Verdict};

/// The values that are tried for each constant, besides the least and the greatest.
const PALETTE: [i128; 8] = [5, 8, -4, -7, 42, 1, -1, 0];
/// How many assignments are tried for one at which the precondition holds.
const MAX_TYPINGS: usize = 80;

#[derive(Clone)]
pub(crate) struct Instance {
    pub types: Types,
    /// As the IR spells them.
    pub constants: Vec<(Id, String)>,
}

/// What an example must be like.
#[derive(Clone, Default)]
pub(crate) struct Wish {
    /// The source may be poison or have UB.
    pub any_source: bool,
    /// The constants differ from each other, and from the values that most folds single out.
    pub ordinary: bool,
    /// This clause fails.
    pub failing: Option<Id>,
    pub given: Vec<(Id, String)>,
    /// The constants are not these.
    pub unlike: Vec<(Id, String)>,
}

pub(crate) enum Example {
    Found(Instance),
    None,
    Unknown,
}

/// The validator finds an example as a counterexample to the claim that the source may become poison.
pub(crate) fn example(referee: &mut Referee, rule: &Rule, types: &Types, wish: &Wish) -> Example {
    let mut body = Body::new(rule, types);
    body.splats_constants = true;
    wish.given.iter().for_each(|(id, text)| body.bind_constant(*id, text));
    let parameters = body.parameters();
    body.assume_analyses();
    for clause in &rule.clauses {
        let holds = body.value(clause.root);
        body.shaped(clause.root, |body| {
            let wanted = if wish.failing == Some(clause.root) { body.negation(&holds) } else { holds };
            body.assume(&wanted);
        });
    }
    let constants: Vec<Id> = body.open.iter().copied().filter(|&id| rule[id].kind != Kind::Input).collect();
    let mut avoided = wish.unlike.clone();
    let ordinary = constants.iter().enumerate().filter(|(_, id)| wish.ordinary && types.bits(**id) > 2);
    for (_, &id) in ordinary.clone() {
        avoided.extend([0, 1, -1].map(|number| (id, body.number(types[id], number))));
        avoided.extend(extremes(types[id]).into_iter().map(|extreme| (id, extreme)));
    }
    let mut avoided: Vec<_> = avoided.into_iter().map(|(id, lane)| (id, body.constant(id, &lane))).collect();
    for (position, &id) in ordinary {
        let is_alike = |&&other: &&Id| types[other] == types[id] && types.lengths[other] == types.lengths[id];
        avoided.extend(constants[..position].iter().filter(is_alike).map(|&other| (id, body.value(other))));
    }
    for (id, value) in avoided {
        let compare = if matches!(types[id], Ty::Float(_)) { "fcmp one" } else { "icmp ne" };
        let text = format!("{compare} {}, {value}", body.typed(id));
        let differs = body.define("differs", &text);
        body.shaped(id, |body| body.assume(&differs));
    }
    let result = (!wish.any_source).then(|| body.write(Side::Source)).filter(|_| rule.has_value(rule.root()));
    let (result, ty) = result.map_or(("i1 true".into(), "i1".into()), |result| (result, body.type_of(rule.root())));
    let nothing = Body::new(rule, types).function("tgt", &parameters, &format!("{ty} poison"));
    let text = [types.layout.clone(), body.function("src", &parameters, &result), nothing].concat();
    let options = referee.options.clone();
    (referee.options.undef_inputs, referee.options.poison_inputs) = (false, false);
    let verdict = check(referee, &Question::pair(&text, ["src", "tgt"]));
    referee.options = options;
    match verdict {
        Verdict::Incorrect(found) => {
            let values = body.open.iter().zip(&found.inputs).filter(|(id, _)| constants.contains(id));
            let values = values.map(|(&id, (_, value))| (id, body.described(types[id], value)));
            let mut constants: Vec<_> = values.chain(wish.given.clone()).collect();
            constants.sort();
            Example::Found(Instance { types: types.clone(), constants })
        }
        Verdict::Correct { .. } => Example::None,
        _ => Example::Unknown,
    }
}

fn extremes(ty: Ty) -> Vec<String> {
    let Ty::Int(bits @ 2..) = ty else { return Vec::new() };
    [ApInt::signed_min(bits), ApInt::signed_max(bits)].map(|value| value.to_signed().to_string()).into()
}

/// The likeliest example that meets the wish, if there is one.
pub(crate) fn best_example(referee: &mut Referee, rule: &Rule, types: &Types, wish: &Wish) -> Option<Instance> {
    // The solver's floats are no numbers that a person would write.
    let floats = rule.live_of_kind(&Kind::Constant).into_iter().filter(|&id| matches!(types[id], Ty::Float(_)));
    let given = floats.zip(3 + wish.unlike.len()..).map(|(id, number)| (id, format!("{number}.0"))).collect();
    let wishes =
        [Wish { ordinary: true, given, ..wish.clone() }, wish.clone(), Wish { any_source: true, ..wish.clone() }];
    wishes.iter().find_map(|wish| match example(referee, rule, types, wish) {
        Example::Found(instance) => Some(instance),
        _ => None,
    })
}

/// An ordinary instance, as near to `width` as the precondition allows.
pub(crate) fn typical(referee: &mut Referee, rule: &Rule, width: u32) -> Option<Instance> {
    let typing = Typing::new(rule).ok()?;
    let mut near = typing.near(width).into_iter().take(MAX_TYPINGS);
    near.find_map(|at| best_example(referee, rule, &typing.types(&at), &Wish::default()))
}

/// `first`, and instances of the same types in which each constant in turn has each of some telling values.
pub(crate) fn variations(referee: &mut Referee, rule: &Rule, first: Instance) -> Vec<Instance> {
    let types = first.types.clone();
    let (body, mut found) = (Body::new(rule, &types), vec![first]);
    for id in rule.live_of_kind(&Kind::Constant) {
        for text in PALETTE.iter().map(|&number| body.number(types[id], number)).chain(extremes(types[id])) {
            let given = (id, text);
            if found.iter().all(|instance| !instance.constants.contains(&given))
                && let Example::Found(instance) =
                    example(referee, rule, &types, &Wish { given: vec![given], ..Wish::default() })
            {
                found.push(instance);
            }
        }
    }
    found
}

/// The value of a constant expression or condition, by the interpreter; `None` if it has UB. `known` are values
/// that are bound already.
pub(crate) fn evaluate(rule: &Rule, types: &Types, known: &[(Id, String)], id: Id) -> Option<String> {
    let is_lane_wise =
        |it: Id| rule[it].kind.is_plain() || !rule.is_constant(it) || known.iter().any(|entry| entry.0 == it);
    rule.cone([id]).into_iter().all(is_lane_wise).then_some(())?;
    let types = &types.of_one_lane();
    let mut body = Body::new(rule, types);
    known.iter().for_each(|(id, text)| body.bind(*id, text));
    let (value, result) = (body.value(id), body.typed(id));
    if body.lines.is_empty() {
        return Some(value);
    }
    let module = lower::module(rule, &(types.layout.clone() + &body.function("f", "", &result))).ok()?;
    let options = RunOptions::new(gepard_ir::Version::DEFAULT);
    match gepard_validator::run(&module, lower::function(&module, "f"), &options).ok()?.ending {
        RunEnding::Returned(value) if types[id] != Ty::Ptr => Some(body.described(types[id], &value)),
        _ => None,
    }
}

/// The constant operands of the instructions among `users` that have to be worked out.
pub(crate) fn constant_operands(rule: &Rule, users: &[Id]) -> Vec<Id> {
    let operands = users.iter().filter(|&&id| !rule.is_constant(id)).flat_map(|&id| &rule[id].args);
    let is_computed = |&id: &Id| rule.is_constant(id) && matches!(rule[id].kind, Kind::Builtin(_) | Kind::Inst(..));
    operands.copied().filter(is_computed).collect()
}

impl Instance {
    /// The constants, and the expressions over them that the source has as operands.
    pub fn operands(&self, rule: &Rule) -> Vec<(Id, String)> {
        let computed = constant_operands(rule, &rule.source).into_iter();
        let computed = computed.filter_map(|id| Some((id, evaluate(rule, &self.types, &self.constants, id)?)));
        computed.chain(self.constants.iter().cloned()).collect()
    }

    /// A body with its constants in place.
    pub fn body<'b>(&'b self, rule: &'b Rule) -> Body<'b> {
        let mut body = Body::new(rule, &self.types);
        self.operands(rule).into_iter().for_each(|(id, text)| body.bind_constant(id, &text));
        body
    }
}

impl Body<'_> {
    /// Writes a side, after what the precondition says of its variables as assumptions. Gives the parameters and the result.
    pub fn instance(&mut self, side: Side) -> [String; 2] {
        let (rule, parameters) = (self.rule, self.parameters());
        self.assume_analyses();
        rule.clauses.iter().filter(|it| !rule.is_constant(it.root)).for_each(|it| self.assume_clause(it.root));
        [parameters, self.write(side)]
    }
}
