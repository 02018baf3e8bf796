//! A proof as the contributor guide writes it: `@src` and `@tgt`, with constants as arguments and assumptions as the
//! precondition. The validator judges it as it stands; for all else it is read as a rule.

use crate::check::check;
use crate::opcode::Opcode;
use crate::rule::{Annotation, Clause, Error, Id, Kind, Literal, Place, Rule, Ty};
use crate::soundness::{Proof, Prover};
use crate::typing::Typing;
use crate::widen::widen;
use gepard_ir::{
    ApInt, AttributeKind, CastOp, ConstId, ConstKind, Flags, FloatKind, Function, FunctionPrinter, Inst, Intrinsic,
    Module, Op, Type, TypeId, Value,
};
use gepard_referee::Question;
use gepard_validator::Verdict;
use rustc_hash::FxHashMap;

pub struct Pair<'m> {
    module: &'m Module,
    text: &'m str,
    /// The source's and the target's.
    pub names: [String; 2],
    /// Or why it is no rule.
    pub rule: Result<Rule, String>,
}

/// `%C`, `%C1`, `%C_mask` and `%c1`, but for a `%c1` that is a condition.
fn is_constant_name(name: &str, ty: Ty) -> bool {
    let rest = name.get(1..).unwrap_or_default();
    match name.chars().next() {
        Some('C') => !rest.starts_with(char::is_lowercase),
        Some('c') => ty != Ty::BOOL && rest.bytes().all(|it| it.is_ascii_digit()),
        _ => false,
    }
}

/// `None` for a NaN, whose payload a rule cannot spell.
fn float_value(bits: &ApInt, kind: FloatKind) -> Option<f64> {
    let bits = bits.to_u64()?;
    let value = match kind {
        FloatKind::Half => {
            let (exponent, fraction) = ((bits >> 10 & 31) as i32, (bits & 1023) as f64);
            let magnitude = match exponent {
                0 => fraction * 2f64.powi(-24),
                31 => {
                    if fraction == 0.0 {
                        f64::INFINITY
                    } else {
                        f64::NAN
                    }
                }
                _ => (1024.0 + fraction) * 2f64.powi(exponent - 25),
            };
            if bits >> 15 == 1 { -magnitude } else { magnitude }
        }
        FloatKind::BFloat => f32::from_bits((bits as u32) << 16).into(),
        FloatKind::Float => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    };
    (!value.is_nan()).then_some(value)
}

struct Reader<'m> {
    module: &'m Module,
    rule: Rule,
    /// The instructions so far by what they compute, so that the target reuses what it has in common with the source.
    shared: FxHashMap<String, Id>,
}

impl Reader<'_> {
    fn add(&mut self, kind: Kind, args: Vec<Id>, name: &str, ty: TypeId, line: u32) -> Result<Id, String> {
        let is_pair = matches!(&kind, Kind::Inst(opcode, _) if opcode.returns_pair());
        let is_struct = matches!(self.module.types[ty], Type::Struct { .. });
        // What works lane by lane holds for vectors of any length if it holds for one lane.
        let scalar = Ty::of(self.module, self.module.types.scalar(ty)).filter(|_| is_pair == is_struct);
        let scalar = scalar.ok_or_else(|| format!("it has the type {}", self.module.type_text(ty)))?;
        if self.rule.nodes.len() >= Rule::MAX_NODES {
            return Err("it is too long".into());
        }
        let id = self.rule.add(kind, args, name, Place { line, column: 1 });
        self.rule.annotations.push((id, Annotation::Exact(scalar)));
        Ok(id)
    }

    fn literal(&mut self, id: ConstId, line: u32) -> Result<Id, String> {
        let (constant, text) = (&self.module.consts[id], self.module.const_text(id));
        let is_vector = self.module.types.scalar(constant.ty) != constant.ty;
        let literal = match (&constant.kind, &self.module.types[constant.ty]) {
            (ConstKind::Aggregate(lanes), _) if is_vector && lanes.iter().all(|it| *it == lanes[0]) => {
                return self.literal(lanes[0], line);
            }
            (ConstKind::Zero, _) if is_vector => Some(Literal::Int(0)),
            (ConstKind::Int(value), _) if value.width() > 1 => value.to_i128().map(Literal::Int),
            (ConstKind::Float(bits), Type::Float(kind)) => float_value(bits, *kind).map(Literal::Float),
            (ConstKind::Int(_) | ConstKind::Zero | ConstKind::Undef | ConstKind::Poison, _) => None,
            _ => return Err(format!("it has the constant {text}")),
        };
        self.add(Kind::Literal(literal.unwrap_or(Literal::Verbatim(text))), Vec::new(), "", constant.ty, line)
    }

    /// Returns the result, and the assumed conditions.
    fn body(&mut self, function: &Function) -> Result<(Id, Vec<Clause>), String> {
        let (module, mut clauses) = (self.module, Vec::new());
        let mut values: FxHashMap<Value, Id> =
            (0..function.params.len()).map(|it| (Value::Param(it as u32), it)).collect();
        let printer = FunctionPrinter::new(module, function);
        for (id, inst) in function.instructions() {
            let refusal = || format!("it has `{}`", printer.inst(id));
            let operands = |reader: &mut Self, operands: &[Value]| {
                let operand = |value: &Value| match *value {
                    Value::Const(id) => reader.literal(id, inst.line),
                    _ => values.get(value).copied().ok_or_else(refusal),
                };
                operands.iter().map(operand).collect::<Result<Vec<Id>, String>>()
            };
            if !is_plain(inst) {
                return Err(refusal());
            } else if inst.op == Op::Ret && !inst.operands.is_empty() {
                return Ok((operands(self, &inst.operands)?[0], clauses));
            } else if module.intrinsic(inst) == Some(Intrinsic::Assume) {
                let condition = match inst.operands[1] {
                    Value::Inst(condition) => printer.inst(condition),
                    other => printer.value(other),
                };
                clauses.push(Clause { root: operands(self, &inst.operands[1..])?[0], text: condition });
                continue;
            }
            let (opcode, args) = Opcode::of(module, inst).ok_or_else(refusal)?;
            let lanes = |ty: TypeId| module.types.lanes(ty);
            if opcode == Opcode::Cast(CastOp::BitCast) && lanes(inst.ty) != lanes(module.type_of(function, args[0])) {
                return Err(refusal());
            }
            let args = operands(self, args)?;
            let spell = |&arg: &Id| match &self.rule[arg].kind {
                Kind::Literal(literal) => format!("{literal:?}{:?}", self.rule.annotations[arg].1),
                _ => arg.to_string(),
            };
            let name = printer.value(Value::Inst(id));
            let own = if opcode == Opcode::Freeze { &name } else { "" };
            let kind = Kind::Inst(opcode, inst.op.flags());
            let key = format!("{own}{kind:?}{:?}{:?}", inst.ty, args.iter().map(spell).collect::<Vec<_>>());
            if !self.shared.contains_key(&key) {
                let node = self.add(kind, args, name[1..].trim_matches('"'), inst.ty, inst.line)?;
                self.shared.insert(key.clone(), node);
            }
            values.insert(Value::Inst(id), self.shared[&key]);
        }
        Err("it returns nothing".into())
    }

    fn read(mut self, [source, target]: [&Function; 2]) -> Result<Rule, String> {
        let line = self.rule.place.line;
        let signature =
            |function: &Function| (function.ret, function.params.iter().map(|it| it.ty).collect::<Vec<_>>());
        if signature(source) != signature(target) {
            return Err("the two signatures differ".into());
        }
        for (position, (param, other)) in source.params.iter().zip(&target.params).enumerate() {
            let name = param.name.clone().unwrap_or_else(|| position.to_string());
            let is_constant =
                Ty::of(self.module, self.module.types.scalar(param.ty)).is_some_and(|ty| is_constant_name(&name, ty));
            let id =
                self.add(if is_constant { Kind::Constant } else { Kind::Input }, Vec::new(), &name, param.ty, line)?;
            let is_defined = param.attributes.has(AttributeKind::NoUndef);
            self.rule.defined.extend(is_defined.then_some(id));
            if param
                .attributes
                .0
                .iter()
                .chain(&other.attributes.0)
                .any(|it| it.kind() != Some(AttributeKind::NoUndef) || !is_defined)
            {
                return Err(format!("%{name} has attributes"));
            }
        }
        if [source, target].iter().any(|it| !it.ret_attributes.0.is_empty() || !it.attributes.0.is_empty()) {
            return Err("a function has attributes".into());
        }
        let (root, clauses) = self.body(source)?;
        let first_new = self.rule.nodes.len();
        let (mut replacement, repeated) = self.body(target)?;
        if repeated.iter().any(|clause| clauses.iter().all(|known| known.root != clause.root)) {
            return Err("the target assumes more than the source".into());
        }
        if self.rule.opcode(root).is_none_or(Opcode::returns_pair) || self.rule.cone([replacement]).contains(&root) {
            return Err("the source's result is no scalar instruction that the target does without".into());
        }
        if replacement < first_new || self.rule.opcode(replacement).is_none() {
            let name = self.rule[root].name.clone();
            replacement =
                self.add(Kind::Inst(Opcode::Copy, Flags::empty()), vec![replacement], &name, source.ret, line)?;
        }
        let mut rule = self.rule;
        let is_inst = |rule: &Rule, id: Id| rule.opcode(id).is_some();
        let matched: Vec<Id> = rule.cone([root]).into_iter().filter(|&id| is_inst(&rule, id)).collect();
        rule.source = matched.iter().copied().filter(|&id| id == root || !rule.is_constant(id)).collect();
        rule.target =
            rule.cone([replacement]).into_iter().filter(|&id| is_inst(&rule, id) && !matched.contains(&id)).collect();
        rule.ties.push((root, replacement));
        rule.clauses = clauses;
        let live = rule.live();
        match (0..rule.nodes.len()).find(|&id| is_inst(&rule, id) && !live.contains(&id)) {
            Some(unused) => Err(format!("{} is never used", rule.label(unused))),
            None => Typing::new(&rule).map(|_| rule.clone()).map_err(|error| error.message),
        }
    }
}

/// Whether the opcode, the flags and the operands are all there is to it.
fn is_plain(inst: &Inst) -> bool {
    let has_more = |call: &gepard_ir::Call| {
        !call.bundles.is_empty() || call.args.iter().chain([&call.ret, &call.attributes]).any(|it| !it.0.is_empty())
    };
    inst.metadata.is_empty() && !inst.op.call().is_some_and(has_more)
}

impl<'m> Pair<'m> {
    /// Each `@srcX` that has a `@tgtX`, in a module that was read from `text`.
    pub fn all(module: &'m Module, text: &'m str) -> Vec<Self> {
        let body = |name: &str| module.globals[module.find_global(name)?].function().filter(|it| !it.is_declaration());
        let mut pairs = Vec::new();
        for (id, source) in module.functions().filter(|(_, function)| !function.is_declaration()) {
            let global = &module.globals[id];
            let Some(suffix) = global.name.strip_prefix("src") else { continue };
            let names = [global.name.clone(), format!("tgt{suffix}")];
            let Some(target) = body(&names[1]) else { continue };
            let place = Place { line: global.line, column: 1 };
            let rule =
                Rule { name: global.name.clone(), place, layout: Some(module.layout.clone()), ..Rule::default() };
            pairs.push(Self {
                module,
                text,
                names,
                rule: Reader { module, rule, shared: FxHashMap::default() }.read([source, target]),
            });
        }
        pairs
    }

    fn assumes(&self) -> bool {
        let source = self.module.globals[crate::lower::function(self.module, &self.names[0])].function();
        source
            .is_some_and(|it| it.instructions().any(|(_, inst)| self.module.intrinsic(inst) == Some(Intrinsic::Assume)))
    }
}

impl Prover {
    /// Proves a pair as it is written.
    pub fn prove_pair(&self, pair: &Pair) -> Result<Proof, Error> {
        let verdict =
            check(&mut self.thorough.colleague(), &Question::pair(pair.text, [&pair.names[0], &pair.names[1]]));
        let mut proof =
            Proof { is_vacuous: matches!(verdict, Verdict::Correct { source_always_ub: true }), ..Proof::default() };
        proof.outcomes.push((Vec::new(), verdict.into()));
        match &pair.rule {
            Ok(rule) if proof.holds() => self.require_example(rule, &Typing::new(rule)?, &mut proof)?,
            Err(_) if proof.is_vacuous && pair.assumes() => {
                let line = pair.module.globals[crate::lower::function(pair.module, &pair.names[0])].line;
                let message = format!("the assumptions of @{} can never hold, or it always has UB", pair.names[0]);
                return Err(Place { line, column: 1 }.error(message));
            }
            Err(why) => proof
                .notes
                .push(format!("it is not read as a rule, so it gets no advice and no check for loops: {why}")),
            Ok(_) => {}
        }
        Ok(proof)
    }

    /// Proves a rule with symbolic constants that covers the pair, and gives its text. Its rule is then that one.
    pub fn prove_generalized(&self, pair: &mut Pair) -> Result<(Proof, Option<String>), Error> {
        let mut proof = self.prove_pair(pair)?;
        let found = pair.rule.as_ref().ok().filter(|_| proof.holds()).and_then(|rule| self.generalize(rule));
        if let Some((text, rule)) = found
            && let general = self.prove(&rule)?
            && general.holds()
        {
            pair.rule = Ok(rule);
            return Ok((general, Some(text)));
        }
        proof.bound = Some("no rule with symbolic constants was found".to_owned());
        Ok((proof, None))
    }

    /// Proves a pair as it is written, and at other widths too. Its rule is then the wider one.
    pub fn prove_pair_at_all_widths(&self, pair: &mut Pair) -> Result<Proof, Error> {
        let mut proof = self.prove_pair(pair)?;
        let obstacle = match pair.rule.as_ref().map_err(Clone::clone).and_then(widen) {
            Err(_) if pair.rule.is_err() && proof.holds() => {
                let names = pair.names.each_ref().map(String::as_str);
                let alone =
                    pair.module.reached_from(names.iter().map(|name| crate::lower::function(pair.module, name)));
                match self.prove_retyped(&alone, names, &proof)? {
                    Ok(general) => return Ok(general),
                    Err(why) => why,
                }
            }
            Err(why) => why,
            Ok(wide) => {
                let mut general = self.prove(&wide.rule)?;
                general.notes.extend(wide.readings);
                match general.refutation() {
                    Some((at, _)) if wide.is_guess && proof.refutation().is_none() => format!(
                        "it is wrong with {}, so its widths depend on each other",
                        crate::report::assignment_text(&general.labels, at)
                    ),
                    None if proof.refutation().is_some() => return Ok(proof),
                    _ => {
                        pair.rule = Ok(wide.rule);
                        return Ok(general);
                    }
                }
            }
        };
        proof.bound = Some(format!("only the types as written were tried: {obstacle}"));
        Ok(proof)
    }
}
