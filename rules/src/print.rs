//! A rule as text that can be read again.

use crate::builtin::Builtin;
use crate::opcode::{Across, Opcode, flags_text};
use crate::rule::{Annotation, Id, Kind, Literal, Rule};
use crate::syntax::symbol;
use crate::typing::Typing;
use gepard_ir::{BinaryOp, CastOp, Intrinsic};

pub(crate) struct Printer<'r> {
    rule: &'r Rule,
    typing: Typing,
}

/// `None` if the language cannot say it, as with some of what a pair may assume.
pub(crate) fn text(rule: &Rule) -> Option<String> {
    let rule = without_idle_annotations(rule)?;
    let printer = Printer::new(&rule)?;
    let defined = rule.defined.iter().filter(|&&id| rule[id].kind == Kind::Input);
    let defined = defined.map(|&id| Some(format!("noundef({})", printer.name(id))));
    let is_alone = rule.clauses.len() + defined.clone().count() == 1;
    let clauses = rule.clauses.iter().map(|clause| {
        let is_loose = rule[clause.root].kind == Kind::Builtin(Builtin::Or) && !is_alone;
        printer.condition(clause.root).map(|text| if is_loose { format!("({text})") } else { text })
    });
    let clauses: Vec<String> = defined.chain(clauses).collect::<Option<_>>()?;
    let lines = |ids: &[Id]| ids.iter().map(|&id| printer.instruction(id)).collect::<Option<String>>();
    let precondition = if clauses.is_empty() { String::new() } else { format!("Pre: {}\n", clauses.join(" && ")) };
    Some(format!("{precondition}{}  =>\n{}", lines(&rule.source)?, lines(&rule.target)?))
}

fn literal_text(literal: &Literal) -> String {
    match literal {
        Literal::Int(number) => number.to_string(),
        Literal::Float(number) => format!("{number:?}").to_lowercase(),
        Literal::SignedMin => "INT_MIN".to_owned(),
        Literal::SignedMax => "INT_MAX".to_owned(),
        Literal::Verbatim(text) => text.clone(),
        Literal::Lanes(lanes) => format!("<{}>", Vec::from_iter(lanes.iter().map(literal_text)).join(", ")),
    }
}

/// A pair states every type, and most follow from the others.
fn without_idle_annotations(rule: &Rule) -> Option<Rule> {
    let (mut lean, typing, live) = (rule.clone(), Typing::new(rule).ok()?, rule.live());
    let is_typed_alike = |lean: &Rule| Typing::new(lean).is_ok_and(|it| it.is_like(&typing, &live));
    thin_out(&mut lean, |it| &mut it.annotations, is_typed_alike);
    thin_out(&mut lean, |it| &mut it.vectors, is_typed_alike);
    Some(lean)
}

/// Takes from one of the rule's lists, the last first, each entry without which the rule still `holds`.
fn thin_out<T>(rule: &mut Rule, list: fn(&mut Rule) -> &mut Vec<T>, holds: impl Fn(&Rule) -> bool) {
    for position in (0..list(rule).len()).rev() {
        let entry = list(rule).remove(position);
        if !holds(rule) {
            list(rule).insert(position, entry);
        }
    }
}

impl<'r> Printer<'r> {
    pub fn new(rule: &'r Rule) -> Option<Self> {
        Some(Self { rule, typing: Typing::new(rule).ok()? })
    }

    pub fn name(&self, id: Id) -> String {
        let (rule, name) = (self.rule, &self.rule[id].name);
        let is_taken = || rule.cone(rule.source.iter().copied()).iter().any(|&other| rule[other].name == *name);
        match rule[id].kind {
            Kind::Constant => format!("C{}", &name[1..]),
            _ if id == rule.replacement() => rule.label(rule.root()),
            _ if rule.target.contains(&id) && is_taken() => format!("%{name}.new"),
            _ => format!("%{name}"),
        }
    }

    fn annotation(&self, id: Id) -> Option<String> {
        let lane = self.rule.annotations.iter().find(|(node, _)| *node == id).map(|(_, annotation)| match annotation {
            Annotation::Exact(ty) => ty.to_string(),
            Annotation::Named(name) if name.starts_with(char::is_uppercase) => name.clone(),
            Annotation::Named(name) => format!("T{name}"),
            Annotation::Index => "iptr".to_owned(),
        });
        let Some((_, length)) = self.rule.vectors.iter().find(|(node, _)| *node == id) else { return lane };
        Some(format!("<{} x {}>", length.map_or("N".to_owned(), |it| it.to_string()), lane.as_deref().unwrap_or("_")))
    }

    fn instruction(&self, id: Id) -> Option<String> {
        let (node, flags) = (&self.rule[id], flags_text(self.rule.flags(id)));
        let first_user =
            |arg: Id| self.rule.source.iter().chain(&self.rule.target).find(|&&it| self.rule[it].args.contains(&arg));
        let operand = |&arg: &Id| {
            let ty = self.annotation(arg).filter(|_| first_user(arg) == Some(&id));
            Some(ty.map_or(String::new(), |ty| ty + " ") + &self.expression(arg)?)
        };
        let is_guarded = matches!(self.rule.opcode(id), Some(Opcode::Store(_, Some(_))));
        let listed = &node.args[..node.args.len() - usize::from(is_guarded)];
        let operands = listed.iter().map(operand).collect::<Option<Vec<_>>>()?.join(", ");
        let to = self.annotation(id).map_or(String::new(), |ty| format!(" to {ty}"));
        let aligned = |align: u64| if align > 1 { format!("{operands}, align {align}") } else { operands.clone() };
        let text = match self.rule.opcode(id)? {
            Opcode::Void => return Some(String::new()),
            Opcode::Store(align, None) => return Some(format!("store {}\n", aligned(*align))),
            Opcode::Store(align, Some(when)) => {
                let word = if *when { "if" } else { "unless" };
                return Some(format!("store {}, {word} {}\n", aligned(*align), operand(&node.args[2])?));
            }
            Opcode::Load(align) => {
                format!("load {}{}", self.annotation(id).map_or(String::new(), |ty| ty + ", "), aligned(*align))
            }
            Opcode::Phi => format!("phi{flags} {operands}"),
            Opcode::Across(Across::Reverse) => format!("reverse {operands}"),
            Opcode::Across(Across::Broadcast) => format!("broadcast {operands}"),
            Opcode::Across(Across::Extract) => format!("extractelement {operands}"),
            Opcode::Across(Across::Insert) => format!("insertelement {operands}"),
            Opcode::Across(Across::Shuffle(mask)) => {
                let lanes =
                    Vec::from_iter(mask.iter().map(|lane| lane.map_or("poison".to_owned(), |it| it.to_string())));
                format!("shufflevector {operands}, <{}>", lanes.join(", "))
            }
            Opcode::Across(Across::Reduce(it)) => format!("call{flags} @{}({operands})", it.full_name(None::<String>)),
            Opcode::Copy => operands,
            Opcode::Binary(op) => format!("{}{flags} {operands}", op.keyword()),
            Opcode::Cast(op) => format!("{}{flags} {operands}{to}", op.keyword()),
            Opcode::Resize(op) => format!("{}ExtOrTrunc {operands}{to}", if *op == CastOp::ZExt { 'Z' } else { 'S' }),
            Opcode::ICmp(predicate) => format!("icmp{flags} {} {operands}", predicate.keyword()),
            Opcode::FCmp(predicate) => format!("fcmp{flags} {} {operands}", predicate.keyword()),
            Opcode::FNeg => format!("fneg{flags} {operands}"),
            Opcode::Freeze => format!("freeze {operands}"),
            Opcode::Select => format!("select{flags} {operands}"),
            Opcode::Gep(element) => format!("getelementptr{flags} {element}, {operands}"),
            Opcode::Extract(member) => format!("extractvalue {operands}, {member}"),
            Opcode::Intrinsic(intrinsic) => {
                format!("call{flags} @{}({operands}){to}", intrinsic.full_name(None::<String>))
            }
        };
        Some(format!("{} = {text}\n", self.name(id)))
    }

    /// What computes a node that has no line of its own. In a pair that is an instruction.
    fn builtin(&self, id: Id) -> Option<Builtin> {
        match &self.rule[id].kind {
            _ if self.rule.source.contains(&id) || self.rule.target.contains(&id) => None,
            Kind::Builtin(builtin) => Some(*builtin),
            Kind::Inst(opcode, _) => Builtin::like(opcode),
            _ => None,
        }
    }

    fn condition(&self, id: Id) -> Option<String> {
        let connective = match self.builtin(id) {
            Some(Builtin::Binary(BinaryOp::And)) => "&&",
            Some(Builtin::Binary(BinaryOp::Or)) => "||",
            _ => return self.expression(id),
        };
        let [a, b] = [0, 1].map(|position| self.condition(self.rule[id].args[position]));
        Some(format!("({} {connective} {})", a?, b?))
    }

    /// As an operand of an operator.
    pub fn enclosed(&self, id: Id) -> Option<String> {
        let is_infix = self.builtin(id).is_some_and(|it| it.arity() == 2 && symbol(it).is_some());
        self.expression(id).map(|text| if is_infix { format!("({text})") } else { text })
    }

    pub fn expression(&self, id: Id) -> Option<String> {
        let (rule, args) = (self.rule, &self.rule[id].args);
        let Some(builtin) = self.builtin(id) else {
            return match &rule[id].kind {
                Kind::Literal(literal) => Some(literal_text(literal)),
                Kind::Inst(..) if !rule.source.contains(&id) && !rule.target.contains(&id) => None,
                _ => Some(self.name(id)),
            };
        };
        if builtin == Builtin::Width && rule[args[0]].name.is_empty() {
            return Some(format!("width({})", self.name(self.typing.spokesman(args[0]))));
        }
        let is_loose = |arg: Id| matches!(builtin, Builtin::Compare(_)) || builtin.is_connective() && self.is_atom(arg);
        let operand = |&arg: &Id| {
            if symbol(builtin).is_none() || is_loose(arg) && builtin != Builtin::Not {
                self.expression(arg)
            } else {
                self.enclosed(arg)
            }
        };
        let operands: Vec<String> = args[..builtin.arity()].iter().map(operand).collect::<Option<_>>()?;
        builtin.applied(&Vec::from_iter(operands.iter().map(String::as_str)))
    }

    fn is_atom(&self, id: Id) -> bool {
        self.builtin(id).is_none_or(|it| !it.is_connective())
    }
}

impl Builtin {
    /// What computes the same on constants, poison aside.
    pub fn like(opcode: &Opcode) -> Option<Self> {
        use Intrinsic::*;
        Some(match *opcode {
            Opcode::Binary(op) => Self::Binary(op),
            Opcode::Cast(op) => Self::Convert(op),
            Opcode::ICmp(predicate) => Self::Compare(predicate),
            Opcode::Intrinsic(it @ (SMin | SMax | UMin | UMax)) => Self::Extreme(it),
            Opcode::Intrinsic(it @ (Ctpop | Ctlz | Cttz)) => Self::Count(it),
            Opcode::Intrinsic(Abs) => Self::Abs,
            _ => return None,
        })
    }

    /// Its text with these operands.
    pub fn applied(self, operands: &[&str]) -> Option<String> {
        Some(match (symbol(self), operands) {
            (Some(symbol), [a, b]) => format!("{a} {symbol} {b}"),
            (Some(symbol), _) => format!("{symbol}{}", operands[0]),
            (None, _) => format!("{}({})", self.name()?, operands.join(", ")),
        })
    }
}
