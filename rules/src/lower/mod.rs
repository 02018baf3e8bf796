//! A rule at one assignment of types, as the text of IR functions.

mod builtin;
mod instruction;

use crate::builtin::Builtin;
use crate::rule::{Error, Id, Kind, Literal, Rule, Ty};
use crate::typing::Types;
use gepard_ir::{ApInt, Intrinsic, Module};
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
    pub lanes: Option<u32>,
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
    rule.source.iter().for_each(|&id| drop(source.value(id)));
    let results = [source.typed(rule.root()), target.typed(rule.replacement())];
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
            lanes: None,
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
            list.push(format!("{}{} {name}", self.type_of(id), if is_defined { " noundef" } else { "" }));
            self.bind(id, name);
            self.open.push(id);
        }
        list.join(", ")
    }

    /// `result` is a type and a value.
    pub fn function(&self, name: &str, parameters: &str, result: &str) -> String {
        let lines: String = self.lines.iter().map(|line| format!("  {line}\n")).collect();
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

    pub fn spell(&self, ty: Ty) -> String {
        self.lanes.map_or_else(|| ty.to_string(), |lanes| format!("<{lanes} x {ty}>"))
    }

    pub fn type_of(&self, id: Id) -> String {
        let plain = self.spell(self.types[id]);
        let is_pair = self.rule.opcode(id).is_some_and(|opcode| opcode.returns_pair());
        if is_pair { format!("{{ {plain}, {} }}", self.spell(Ty::BOOL)) } else { plain }
    }

    /// A scalar constant in every lane.
    pub fn splat(&self, ty: Ty, scalar: &str) -> String {
        let vector = |lanes: u32| format!("<{}>", vec![format!("{ty} {scalar}"); lanes as usize].join(", "));
        self.lanes.map_or_else(|| scalar.to_owned(), vector)
    }

    fn integer(&self, value: &ApInt) -> String {
        let text = if value.width() == 1 { value.is_one().to_string() } else { value.to_signed().to_string() };
        self.splat(Ty::Int(value.width()), &text)
    }

    pub fn number(&self, ty: Ty, value: i128) -> String {
        match ty {
            Ty::Int(bits) => self.integer(&ApInt::from_i128(bits, value)),
            Ty::Float(_) => self.float(ty, value as f64),
            Ty::Ptr => self.splat(ty, "null"),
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
            Ty::Int(_) => description.to_owned(),
            Ty::Ptr => GLOBAL.to_owned(),
        }
    }

    pub fn typed(&mut self, id: Id) -> String {
        format!("{} {}", self.type_of(id), self.value(id))
    }

    pub fn value(&mut self, id: Id) -> String {
        if let Some(known) = self.values.get(&id) {
            return known.clone();
        }
        let (rule, ty) = (self.rule, self.types[id]);
        let text = match (&rule[id].kind, self.fixed(id)) {
            (_, Some(value)) => self.integer(&value),
            (Kind::Literal(Literal::Int(number)), _) => self.number(ty, *number),
            (Kind::Literal(Literal::Float(number)), _) => self.float(ty, *number),
            (Kind::Literal(Literal::Verbatim(text)), _) => self.splat(ty, text),
            (Kind::Inst(opcode, flags), _) => self.instruction(id, opcode, *flags),
            (Kind::Builtin(builtin), _) => self.builtin(id, *builtin),
            _ => unreachable!("inputs and constants are bound first"),
        };
        self.bind(id, text.clone());
        text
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
        let suffix = |ty: &Ty| {
            let scalar = match *ty {
                Ty::Float(gepard_ir::FloatKind::BFloat) => "bf16".to_owned(),
                Ty::Float(kind) => format!("f{}", kind.bits()),
                Ty::Int(_) => ty.to_string(),
                Ty::Ptr => "p0".to_owned(),
            };
            self.lanes.map_or_else(|| scalar.clone(), |lanes| format!("v{lanes}{scalar}"))
        };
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
            let line = self.call(Intrinsic::GepardNotUndef, "", "void", &[self.types[subject]], &[argument]);
            self.lines.push(line);
        }
        let condition = self.value(root);
        self.assume(&condition);
    }

    /// What the analyses promise of the constants that they give.
    pub fn assume_analyses(&mut self) {
        let rule = self.rule;
        for id in rule.live() {
            if let Kind::Builtin(builtin) = rule[id].kind
                && builtin.is_analysis_result()
            {
                let promise = self.promise(id, builtin);
                self.assume(&promise);
            }
        }
    }

    pub fn assume_precondition(&mut self) {
        let rule = self.rule;
        self.assume_analyses();
        rule.clauses.iter().for_each(|clause| self.assume_clause(clause.root));
    }
}
