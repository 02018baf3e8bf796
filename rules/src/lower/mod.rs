//! A rule at one assignment of types, as the text of IR functions.

mod builtin;
mod instruction;
mod vectors;

use crate::builtin::Builtin;
use crate::flow::Side;
use crate::rule::{Error, Id, Kind, Length, Literal, Rule, Ty};
use crate::typing::Types;
use gepard_ir::{ApInt, Intrinsic, Module, Slot};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// What stands for a constant pointer, or inside a constant expression.
pub(crate) const GLOBAL: &str = "@g";
pub(crate) const GLOBAL_DECLARATION: &str = "@g = external global i8\n";

/// Who will read the text. LLVM's analyses may say anything of poison. Only the validator's own intrinsic can state
/// that, so text for other tools takes an analysed value not to be poison.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    Validator,
    OtherTools,
}

/// An argument of a call, as text.
struct Argument {
    ty: String,
    value: String,
}

impl Argument {
    fn new(ty: impl Into<String>, value: impl Into<String>) -> Self {
        Self { ty: ty.into(), value: value.into() }
    }
}

pub(crate) struct WrittenPair {
    pub functions: String,
    pub declarations: BTreeSet<String>,
}

/// One function that is being written. A node's lines are added when its value is first asked for.
pub(crate) struct Body<'b> {
    pub rule: &'b Rule,
    pub types: &'b Types,
    /// Every type is a vector of this length.
    pub all_lanes: Option<Length>,
    /// Of the value that is being written.
    lanes: Option<Length>,
    /// A constant that is a vector is a parameter of its lane's type.
    pub splats_constants: bool,
    side: Side,
    /// The last label.
    block: String,
    pub audience: Audience,
    pub lines: Vec<String>,
    pub declarations: BTreeSet<String>,
    /// The names in use, with their `%`.
    pub taken: FxHashSet<String>,
    /// What `parameters` listed.
    pub open: Vec<Id>,
    values: FxHashMap<Id, String>,
    /// The name of each instruction that the rule does not name.
    computed: FxHashMap<String, String>,
    /// How those names begin. A counterexample compares the values of the two sides that have one name.
    stem: &'static str,
    /// When the part of the precondition that is being written is evaluated at all.
    guard: Option<String>,
    /// Whether that part stands under an even number of negations.
    is_positive: bool,
}

/// Parses and verifies what was written for a rule. The language lets a few things through that the IR does not.
pub(crate) fn module(rule: &Rule, text: &str) -> Result<Module, Error> {
    let invalid = |line: u32, message: String| {
        let line = text.lines().nth((line as usize).saturating_sub(1)).unwrap_or_default().trim();
        rule.place.error(format!("the rule gives invalid IR: {message}, in `{line}`"))
    };
    let module = gepard_ir::parse(text).map_err(|error| invalid(error.line, error.message))?;
    gepard_ir::verify(&module).map_err(|error| invalid(error.line, error.message))?;
    Ok(module)
}

/// The source and the target as `@src{suffix}` and `@tgt{suffix}`, and the declarations that they need.
pub(crate) fn pair(rule: &Rule, types: &Types, suffix: &str, audience: Audience) -> WrittenPair {
    let [mut source, mut target] = ["pre", "t"].map(|stem| Body { audience, stem, ..Body::new(rule, types) });
    let parameters = [source.parameters(), target.parameters()];
    source.assume_precondition();
    let results = [source.write(Side::Source), target.write(Side::Target)];
    let functions = source.function(&format!("src{suffix}"), &parameters[0], &results[0])
        + "\n"
        + &target.function(&format!("tgt{suffix}"), &parameters[1], &results[1]);
    WrittenPair { functions, declarations: &source.declarations | &target.declarations }
}

pub(crate) fn function(module: &Module, name: &str) -> gepard_ir::GlobalId {
    module.find_global(name).expect("the function was written")
}

impl<'b> Body<'b> {
    pub fn new(rule: &'b Rule, types: &'b Types) -> Self {
        Self {
            rule,
            types,
            all_lanes: None,
            lanes: None,
            splats_constants: false,
            side: Side::Source,
            block: String::new(),
            audience: Audience::OtherTools,
            lines: Vec::new(),
            declarations: BTreeSet::new(),
            taken: FxHashSet::default(),
            open: Vec::new(),
            values: FxHashMap::default(),
            computed: FxHashMap::default(),
            stem: "t",
            guard: None,
            is_positive: true,
        }
    }

    pub fn bind(&mut self, id: Id, text: impl Into<String>) {
        self.values.insert(id, text.into());
    }

    /// `lane` is a scalar constant.
    pub fn bind_constant(&mut self, id: Id, lane: &str) {
        let text = self.constant(id, lane);
        self.bind(id, text);
    }

    /// Writes the instructions of a side in their order, and gives its result with its type.
    pub fn write(&mut self, side: Side) -> String {
        let (rule, guards) = (self.rule, self.rule.guards(side));
        self.side = side;
        let loads =
            rule.cone(rule.ends(side)).into_iter().filter(|&id| rule.is_load(id) && !rule.side(side).contains(&id));
        let is_due = |&id: &Id| rule.is_store(id) || guards.iter().all(|it| it.0 != id);
        for id in loads.chain(rule.side(side).iter().copied()).filter(is_due) {
            self.value(id);
        }
        let result = *rule.side(side).last().expect("a side has a result");
        if rule.has_value(result) { self.typed(result) } else { "void".to_owned() }
    }

    pub fn is_bound(&self, id: Id) -> bool {
        self.values.contains_key(&id)
    }

    /// The parameter list for all that is open: inputs, constants and what analyses find.
    pub fn parameters(&mut self) -> String {
        let (rule, mut list) = (self.rule, Vec::new());
        for id in rule.live() {
            let (name, is_defined) = match rule[id].kind {
                _ if self.is_bound(id) => continue,
                Kind::Input | Kind::Constant => (rule[id].name.as_str(), rule.is_defined(id)),
                Kind::Builtin(builtin) if builtin.is_analysis_result() => ("known", true),
                _ => continue,
            };
            let name = self.fresh(name);
            let is_splat = self.splats_constants && rule[id].kind != Kind::Input && self.length(id).is_some();
            let ty = if is_splat { self.types[id].to_string() } else { self.type_of(id) };
            list.push(format!("{ty}{} {name}", if is_defined { " noundef" } else { "" }));
            let value = if is_splat { self.shaped(id, |body| body.splat_of(id, &name)) } else { name };
            self.bind(id, value);
            self.open.push(id);
        }
        list.join(", ")
    }

    /// `result` is a type and a value.
    pub fn function(&self, name: &str, parameters: &str, result: &str) -> String {
        let lines: String = self
            .lines
            .iter()
            .map(|line| if line.ends_with(':') { format!("\n{line}\n") } else { format!("  {line}\n") })
            .collect();
        let type_end = result.find(['>', '}']).filter(|_| result.starts_with(['<', '{']));
        let ty = &result[..type_end.map_or_else(|| result.find(' ').unwrap_or(result.len()), |end| end + 1)];
        format!("define {ty} @{name}({parameters}) {{\n{lines}  ret {result}\n}}\n")
    }

    pub fn fresh(&mut self, wanted: &str) -> String {
        let plain: String =
            wanted.chars().map(|it| if it.is_ascii_alphanumeric() || it == '.' { it } else { '_' }).collect();
        let base = format!("%{}{plain}", if plain.starts_with(|it: char| !it.is_ascii_digit()) { "" } else { "v" });
        let mut numbered = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}.{number}")));
        numbered.find(|name| self.taken.insert(name.clone())).expect("there are endless names")
    }

    pub fn define(&mut self, name: &str, text: &str) -> String {
        let name = self.fresh(name);
        self.lines.push(format!("{name} = {text}"));
        name
    }

    /// An instruction of a constant expression or a condition, written once.
    fn compute(&mut self, text: String) -> String {
        if let Some(name) = self.computed.get(&text) {
            return name.clone();
        }
        let name = self.define(&format!("{}{}", self.stem, self.computed.len() + 1), &text);
        self.computed.insert(text, name.clone());
        name
    }

    pub fn type_of(&self, id: Id) -> String {
        let spell = |ty: Ty| vectors::spelled(self.length(id), ty);
        match self.second_type(id) {
            Some(second) => format!("{{ {}, {} }}", spell(self.types[id]), spell(second)),
            None => spell(self.types[id]),
        }
    }

    /// That of the second member of a value that has two.
    pub fn second_type(&self, id: Id) -> Option<Ty> {
        Some(match self.rule.opcode(id)?.pair()? {
            Slot::Twice => self.types[id],
            Slot::WithExponent => self.rule.second_member(id).map_or(Ty::Int(32), |member| self.types[member]),
            _ => Ty::BOOL,
        })
    }

    pub fn integer(&self, value: &ApInt) -> String {
        let text = if value.width() == 1 { value.is_one().to_string() } else { value.to_signed().to_string() };
        self.splat(Ty::Int(value.width()), &text)
    }

    pub fn number(&self, ty: Ty, value: i128) -> String {
        match ty {
            Ty::Int(bits) => self.integer(&ApInt::from_i128(bits, value)),
            Ty::Float(_) => self.float(ty, value as f64),
            _ => self.splat(ty, "null"),
        }
    }

    fn float(&self, ty: Ty, value: f64) -> String {
        let decimal = format!("{value:?}");
        let is_plain = decimal.contains('.') && !decimal.contains('e');
        self.splat(ty, &if is_plain { decimal } else { format!("0x{:016X}", value.to_bits()) })
    }

    /// A constant as the IR spells it, from the validator's description of it.
    pub fn described(&self, ty: Ty, description: &str) -> String {
        match ty {
            _ if description == "poison" || description == "null" => description.to_owned(),
            Ty::Float(_) => self.float(ty, description.parse().unwrap_or(f64::NAN)),
            Ty::Ptr => GLOBAL.to_owned(),
            _ => description.to_owned(),
        }
    }

    pub fn typed(&mut self, id: Id) -> String {
        format!("{} {}", self.type_of(id), self.value(id))
    }

    pub fn value(&mut self, id: Id) -> String {
        if let Some(known) = self.values.get(&id) {
            return known.clone();
        }
        let rule = self.rule;
        // A branch sees to the order of what is in its arms.
        rule.awaited(id).filter(|_| rule.condition_of(id).is_none()).for_each(|earlier| drop(self.value(earlier)));
        let text = self.shaped(id, |body| match (&rule[id].kind, body.fixed(id)) {
            (_, Some(value)) => body.integer(&value),
            (Kind::Literal(literal), _) => body.literal(body.types[id], literal),
            (Kind::Inst(opcode, flags), _) => body.instruction(id, opcode, *flags),
            (Kind::Builtin(builtin), _) => body.builtin(id, *builtin),
            _ => unreachable!("inputs and constants are bound first"),
        });
        self.bind(id, text.clone());
        text
    }

    pub fn literal(&mut self, ty: Ty, literal: &Literal) -> String {
        match literal {
            Literal::Int(number) => self.number(ty, *number),
            Literal::Float(number) => self.float(ty, *number),
            Literal::SignedMin => self.integer(&ApInt::signed_min(ty.bits())),
            Literal::SignedMax => self.integer(&ApInt::signed_max(ty.bits())),
            Literal::Verbatim(text) => self.splat(ty, text),
            Literal::Lanes(lanes) => {
                let lane = |lane: &Literal| format!("{ty} {}", self.with_lanes(None, |body| body.literal(ty, lane)));
                format!("<{}>", lanes.iter().map(lane).collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// The value of a simple expression that only the types decide, such as `width(%x) - 1`.
    fn fixed(&self, id: Id) -> Option<ApInt> {
        use gepard_ir::BinaryOp::{Add, Shl, Sub};
        let (node, Ty::Int(bits)) = (&self.rule[id], self.types[id]) else { return None };
        let arg = |position: usize| self.fixed(node.args[position]);
        Some(match node.kind {
            Kind::Literal(Literal::Int(number)) => ApInt::from_i128(bits, number),
            Kind::Literal(Literal::SignedMin) => ApInt::signed_min(bits),
            Kind::Literal(Literal::SignedMax) => ApInt::signed_max(bits),
            Kind::Builtin(Builtin::Width) => ApInt::new(bits, self.types.bits(node.args[0]).into()),
            Kind::Builtin(Builtin::Precision) => ApInt::new(bits, self.types[node.args[0]].precision().into()),
            Kind::Builtin(Builtin::Binary(Add)) => arg(0)?.add(&arg(1)?),
            Kind::Builtin(Builtin::Binary(Sub)) => arg(0)?.sub(&arg(1)?),
            Kind::Builtin(Builtin::Binary(Shl)) => arg(0)?.shl_by(arg(1)?.shift_amount()),
            _ => return None,
        })
    }

    /// The text of a call. `overloads` make the name.
    fn call(&mut self, intrinsic: Intrinsic, flags: &str, result: &str, overloads: &[Ty], args: &[Argument]) -> String {
        let suffix = |ty: &Ty| vectors::mangled(self.lanes, *ty);
        let callee = format!("{result} @{}", intrinsic.full_name(overloads.iter().map(suffix)));
        let types: Vec<&str> = args.iter().map(|arg| arg.ty.as_str()).collect();
        self.declarations.insert(format!("declare {callee}({})", types.join(", ")));
        let args: Vec<String> = args.iter().map(|Argument { ty, value }| format!("{ty} {value}")).collect();
        format!("call{flags} {callee}({})", args.join(", "))
    }

    pub fn assume(&mut self, condition: &str) {
        let mut condition = condition.to_owned();
        if condition == self.number(Ty::BOOL, 1) {
            return;
        }
        if self.lanes.is_some() {
            let text = self.call(
                Intrinsic::ReduceAnd,
                "",
                "i1",
                &[Ty::BOOL],
                &[Argument::new(self.spell(Ty::BOOL), condition)],
            );
            condition = self.compute(text);
        }
        let line = self.call(Intrinsic::Assume, "", "void", &[], &[Argument::new("i1", condition)]);
        self.lines.push(line);
    }

    /// The input that a clause keeps from being undef, because some of its values break the clause.
    fn never_undef(&self, clause: Id) -> Option<Id> {
        let (Kind::Builtin(Builtin::Property(_)), &[subject]) = (&self.rule[clause].kind, &self.rule[clause].args[..])
        else {
            return None;
        };
        let is_outright = self.rule.clauses.iter().any(|it| it.root == clause);
        (is_outright && self.rule[subject].kind == Kind::Input && self.types[subject] != Ty::BOOL).then_some(subject)
    }

    pub fn assume_clause(&mut self, root: Id) {
        // This follows from the clause, but the validator would have to search for the value of undef that breaks it.
        if let Some(subject) = self.never_undef(root).filter(|_| self.audience == Audience::Validator) {
            let argument = Argument::new(self.type_of(subject), self.value(subject));
            let ty = self.types[subject];
            let line =
                self.shaped(subject, |body| body.call(Intrinsic::GepardNotUndef, "", "void", &[ty], &[argument]));
            self.lines.push(line);
        }
        let condition = self.value(root);
        self.shaped(root, |body| body.assume(&condition));
    }

    /// What the analyses promise of the constants that they give.
    pub fn assume_analyses(&mut self) {
        let rule = self.rule;
        for id in rule.live() {
            if let Kind::Builtin(builtin) = rule[id].kind
                && builtin.is_analysis_result()
            {
                self.shaped(id, |body| {
                    let promise = body.promise(id, builtin);
                    body.assume(&promise);
                });
            }
        }
    }

    pub fn assume_precondition(&mut self) {
        let rule = self.rule;
        self.assume_analyses();
        rule.clauses.iter().for_each(|clause| self.assume_clause(clause.root));
    }
}
