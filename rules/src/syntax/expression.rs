//! Operands, constant expressions and conditions. Unlike in C, comparisons bind less tightly than `&`, `^` and `|`.

use super::cursor::Cursor;
use super::{Parser, Part};
use crate::builtin::Builtin;
use crate::rule::{Annotation, Error, Id, Kind, Literal, Place, Ty};
use gepard_ir::BinaryOp::*;
use gepard_ir::IntPredicate::*;

const MAX_DEPTH: u32 = 64;
const COMPARISON: u8 = 3;

/// With their precedence. Each comes before any that it starts with.
const OPERATORS: [(&str, u8, Builtin); 25] = [
    ("||", 1, Builtin::Or),
    ("&&", 2, Builtin::And),
    ("u>>", 7, Builtin::Binary(LShr)),
    (">>", 7, Builtin::Binary(AShr)),
    ("<<", 7, Builtin::Binary(Shl)),
    ("==", COMPARISON, Builtin::Compare(Eq)),
    ("!=", COMPARISON, Builtin::Compare(Ne)),
    ("u<=", COMPARISON, Builtin::Compare(Ule)),
    ("u>=", COMPARISON, Builtin::Compare(Uge)),
    ("u<", COMPARISON, Builtin::Compare(Ult)),
    ("u>", COMPARISON, Builtin::Compare(Ugt)),
    ("<=", COMPARISON, Builtin::Compare(Sle)),
    (">=", COMPARISON, Builtin::Compare(Sge)),
    ("<", COMPARISON, Builtin::Compare(Slt)),
    (">", COMPARISON, Builtin::Compare(Sgt)),
    ("|", 4, Builtin::Binary(Or)),
    ("^", 5, Builtin::Binary(Xor)),
    ("&", 6, Builtin::Binary(And)),
    ("+", 8, Builtin::Binary(Add)),
    ("-", 8, Builtin::Binary(Sub)),
    ("*", 9, Builtin::Binary(Mul)),
    ("/u", 9, Builtin::Binary(UDiv)),
    ("/", 9, Builtin::Binary(SDiv)),
    ("%u", 9, Builtin::Binary(URem)),
    ("%", 9, Builtin::Binary(SRem)),
];

const PREFIXES: [(&str, Builtin); 3] = [("-", Builtin::Negate), ("~", Builtin::Complement), ("!", Builtin::Not)];

/// Of an operator.
pub(crate) fn symbol(builtin: Builtin) -> Option<&'static str> {
    OPERATORS.iter().map(|it| (it.0, it.2)).chain(PREFIXES).find(|it| it.1 == builtin).map(|it| it.0)
}

/// What an expression must be where it stands.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Value,
    Condition,
}

pub(super) fn is_constant_name(word: &str) -> bool {
    word.starts_with('C')
}

pub(super) fn literal_named(word: &str) -> Option<Literal> {
    Some(match word {
        "true" | "false" | "null" | "undef" | "poison" => Literal::Verbatim(word.to_owned()),
        "nan" => Literal::Float(f64::NAN),
        "inf" => Literal::Float(f64::INFINITY),
        "INT_MIN" => Literal::SignedMin,
        "INT_MAX" => Literal::SignedMax,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn value(&mut self, line: &mut Cursor) -> Result<Id, Error> {
        self.expression(line, COMPARISON + 1).and_then(|id| self.require(id, Role::Value))
    }

    pub(super) fn condition(&mut self, line: &mut Cursor) -> Result<Id, Error> {
        self.expression(line, 0).and_then(|id| self.require(id, Role::Condition))
    }

    pub(super) fn conjunct(&mut self, line: &mut Cursor) -> Result<Id, Error> {
        self.expression(line, COMPARISON)
    }

    fn require(&self, id: Id, role: Role) -> Result<Id, Error> {
        let condition = role == Role::Condition;
        let node = &self.rule[id];
        match &node.kind {
            Kind::Literal(Literal::Verbatim(word)) if word == "true" || word == "false" => Ok(id),
            kind if matches!(kind, Kind::Builtin(builtin) if builtin.is_predicate()) == condition => Ok(id),
            _ if condition => Err(node.place.error("expected a condition, such as a comparison, but this is a value")),
            _ => Err(node.place.error("expected a value, but this is a condition")),
        }
    }

    fn expression(&mut self, line: &mut Cursor, least: u8) -> Result<Id, Error> {
        let mut left = self.unary(line)?;
        loop {
            let place = line.place();
            // In `C/umax(...)`, the `u` belongs to the function.
            let starts_name = |symbol: &str| {
                let after = Cursor::new(&line.rest()[1..], 0);
                symbol.ends_with('u') && after.word().len() > 1 && after.at_call()
            };
            let found = OPERATORS.iter().find(|(symbol, ..)| line.rest().starts_with(symbol) && !starts_name(symbol));
            let Some(&(symbol, precedence, builtin)) = found.filter(|&&(_, precedence, _)| precedence >= least) else {
                return Ok(left);
            };
            if symbol == "%" && line.rest()[1..].starts_with(char::is_lowercase) && self.part != Part::Precondition {
                return Err(line.expected("`,`"));
            }
            line.eat(symbol);
            let right = self.expression(line, precedence + 1)?;
            left = self.apply(builtin, vec![left, right], place)?;
        }
    }

    fn apply(&mut self, builtin: Builtin, args: Vec<Id>, place: Place) -> Result<Id, Error> {
        let role = if builtin.is_connective() { Role::Condition } else { Role::Value };
        args.iter().try_for_each(|&arg| self.require(arg, role).map(drop))?;
        let variable = args.iter().find(|&&arg| !self.rule.is_constant(arg));
        match variable {
            Some(&arg) if self.part != Part::Precondition && !builtin.is_constant_of_any_value() => {
                Err(place
                    .error(format!("{} is not a constant; compute with it in an instruction", self.rule.label(arg))))
            }
            _ => self.add(Kind::Builtin(builtin), args, "", place),
        }
    }

    fn unary(&mut self, line: &mut Cursor) -> Result<Id, Error> {
        if self.depth == MAX_DEPTH {
            return Err(line.place().error(format!("the expression is nested more than {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let result = self.prefixed(line);
        self.depth -= 1;
        result
    }

    fn prefixed(&mut self, line: &mut Cursor) -> Result<Id, Error> {
        let place = line.place();
        let Some((_, builtin)) = PREFIXES.into_iter().find(|(symbol, _)| line.eat(symbol)) else {
            return self.primary(line);
        };
        let operand = self.unary(line)?;
        match (builtin, &mut self.rule.nodes[operand].kind) {
            (Builtin::Negate, Kind::Literal(Literal::Int(number))) => *number = -*number,
            (Builtin::Negate, Kind::Literal(Literal::Float(number))) => *number = -*number,
            _ => return self.apply(builtin, vec![operand], place),
        }
        Ok(operand)
    }

    fn primary(&mut self, line: &mut Cursor) -> Result<Id, Error> {
        let (place, word) = (line.place(), line.word());
        if line.eat("(") {
            let inner = self.expression(line, 0)?;
            return line.expect(")").map(|()| inner);
        }
        if let Some(name) = line.register() {
            return self.named(&format!("%{name}"), Kind::Input, place);
        }
        if word.starts_with(|first: char| first.is_ascii_digit()) {
            return number(line).and_then(|literal| self.literal(literal, place));
        }
        if line.eat("<") {
            return self.lanes(line, place);
        }
        if let Some(literal) = literal_named(word) {
            let id = self.literal(literal, place)?;
            let ty = match word {
                "true" | "false" => Some(Ty::BOOL),
                "null" => Some(Ty::Ptr),
                _ => None,
            };
            self.rule.annotations.extend(ty.map(|ty| (id, Annotation::Exact(ty))));
            line.take_word();
            return Ok(id);
        }
        let mut after = *line;
        after.take_word();
        if !word.is_empty() && after.eat("(") {
            *line = after;
            return self.call(line, word, place);
        }
        if is_constant_name(word) {
            return self.named(line.take_word(), Kind::Constant, place);
        }
        Err(line.expected("a value such as %x, a constant such as C1, or a number"))
    }

    pub(super) fn literal(&mut self, literal: Literal, place: Place) -> Result<Id, Error> {
        self.add(Kind::Literal(literal), Vec::new(), "", place)
    }

    fn lanes(&mut self, line: &mut Cursor, place: Place) -> Result<Id, Error> {
        let mut lanes = Vec::new();
        while lanes.is_empty() || line.eat(",") {
            let (start, lane) = (*line, self.unary(line)?);
            match &self.rule[lane].kind {
                Kind::Literal(literal) if !matches!(literal, Literal::Lanes(_)) => lanes.push(literal.clone()),
                _ => return Err(start.expected("a number or poison")),
            }
        }
        line.expect(">")?;
        self.literal(Literal::Lanes(lanes), place)
    }

    fn call(&mut self, line: &mut Cursor, name: &str, place: Place) -> Result<Id, Error> {
        let builtin = Builtin::named(name).ok_or_else(|| place.error(format!("there is no function `{name}`")))?;
        let mut args = vec![self.value(line)?];
        while line.eat(",") {
            args.push(self.value(line)?);
        }
        line.expect(")")?;
        if args.len() != builtin.arity() {
            let wanted = if builtin.arity() == 1 { "one argument" } else { "two arguments" };
            return Err(place.error(format!("`{name}` takes {wanted}")));
        }
        self.apply(builtin, args, place)
    }

    /// The source brings inputs and constants into being by naming them.
    fn named(&mut self, written: &str, kind: Kind, place: Place) -> Result<Id, Error> {
        if let Some(&id) = self.scope.get(written) {
            return Ok(id);
        }
        // A new constant may be one that the precondition defines.
        if self.part != Part::Source && kind == Kind::Input {
            return Err(place.error(format!("{written} is neither in the source nor defined before this")));
        }
        let id = self.add(kind, Vec::new(), written.trim_start_matches('%'), place)?;
        if self.rule[id].kind == Kind::Constant {
            self.rule.defined.push(id);
        }
        self.scope.insert(written.to_owned(), id);
        Ok(id)
    }
}

fn number(line: &mut Cursor) -> Result<Literal, Error> {
    let (rest, word) = (line.rest(), line.word());
    let is_hex = word.starts_with("0x");
    let mut length = word.len() - usize::from(word.ends_with('u'));
    if !is_hex && word.ends_with(['e', 'E']) && rest[length..].starts_with(['+', '-']) {
        length += 1 + rest[length + 1..].bytes().take_while(u8::is_ascii_digit).count();
    }
    let text = &rest[..length];
    let literal = match text.strip_prefix("0x") {
        Some(digits) => i128::from_str_radix(digits, 16).ok().map(Literal::Int),
        None if text.contains(['.', 'e', 'E']) => text.parse().ok().map(Literal::Float),
        None => text.parse().ok().map(Literal::Int),
    };
    let literal = literal.ok_or_else(|| line.expected("a number of at most 127 bits"))?;
    line.advance(length);
    Ok(literal)
}
