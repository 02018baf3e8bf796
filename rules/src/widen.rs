//! Reading a proof at one width as a rule for all.

use crate::builtin::Builtin;
use crate::opcode::{self, Across, Opcode};
use crate::rule::{Annotation, Id, Kind, Literal, Rule, Ty};
use gepard_ir::{ApInt, BinaryOp, Slot};

pub(crate) struct Widened {
    pub rule: Rule,
    /// How each literal that depends on the width was read.
    pub readings: Vec<String>,
    /// Several widths were taken to be independent, which the author may not have meant.
    pub is_guess: bool,
}

pub(crate) fn written_type(rule: &Rule, id: Id) -> Option<Ty> {
    rule.annotations.iter().find_map(|(node, annotation)| match annotation {
        Annotation::Exact(ty) if *node == id => Some(*ty),
        _ => None,
    })
}

fn users(rule: &Rule, id: Id) -> impl Iterator<Item = Id> {
    (0..rule.nodes.len()).filter(move |&user| rule[user].args.contains(&id))
}

/// Whether the value is the amount of a shift, or a count of bits.
fn counts_bits(rule: &Rule, id: Id) -> bool {
    let shifts_by = |user: Id| match rule.opcode(user) {
        Some(Opcode::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr)) => rule[user].args[1] == id,
        Some(Opcode::Intrinsic(it)) => opcode::shifts(*it) && rule[user].args.last() == Some(&id),
        _ => false,
    };
    matches!(rule.opcode(id), Some(Opcode::Intrinsic(it)) if opcode::counts_bits(*it)) || users(rule, id).any(shifts_by)
}

/// Whether a literal is such a count, or is compared or combined with one.
fn is_about_bit_positions(rule: &Rule, id: Id) -> bool {
    let is_shift =
        |user: Id| matches!(rule.opcode(user), Some(Opcode::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr)));
    let beside_count = |user: Id| {
        let is_count = |&other: &Id| {
            counts_bits(rule, other) || rule[other].args.iter().any(|&part| !is_shift(other) && counts_bits(rule, part))
        };
        !is_shift(user) && (counts_bits(rule, user) || rule[user].args.iter().any(is_count))
    };
    counts_bits(rule, id) || users(rule, id).any(beside_count)
}

/// Whether the IR itself fixes the type of this operand: the number of a field or a lane, or an immediate of an intrinsic.
pub(crate) fn is_pinned(rule: &Rule, id: Id) -> bool {
    let pins = |user: Id| match rule.opcode(user) {
        Some(Opcode::Gep(_)) => {
            written_type(rule, id) == Some(Ty::Int(32)) && rule[user].args[2.min(rule[user].args.len())..].contains(&id)
        }
        Some(Opcode::Intrinsic(it)) => {
            opcode::signature(*it).params.ends_with(&[Slot::ConstInt]) && rule[user].args.last() == Some(&id)
        }
        Some(Opcode::Across(Across::Extract | Across::Insert)) => rule[user].args.last() == Some(&id),
        _ => false,
    };
    matches!(rule[id].kind, Kind::Literal(_)) && users(rule, id).any(pins)
}

/// Whether a number could as well be a function of the widths as itself.
pub(crate) fn is_ambiguous(number: i128, bits: u32, widths: &[u32]) -> bool {
    let magnitude = number.unsigned_abs();
    let from_widths = widths.iter().flat_map(|&width| [width, width - 1, width + 1, width / 2, width.abs_diff(bits)]);
    let is_mask = |value: u128| {
        value.is_power_of_two() && widths.iter().any(|width| value.ilog2() + 1 >= (width / 2 + 1).min(bits - 1))
    };
    from_widths.map(u128::from).any(|value| value == magnitude) || is_mask(magnitude) || is_mask(magnitude + 1)
}

/// The rule with a variable for each type but `i1`, and with the layout's index type for that of the pair.
pub(crate) fn with_open_types(written: &Rule) -> Rule {
    let has_pointers = written.annotations.iter().any(|(_, it)| *it == Annotation::Exact(Ty::Ptr));
    let index = written.layout.as_ref().filter(|_| has_pointers).map(|layout| Ty::Int(layout.index_bits(0)));
    let mut rule = Rule { layout: None, ..written.clone() };
    for (_, annotation) in rule.annotations.iter_mut().filter(|(id, _)| !is_pinned(written, *id)) {
        match *annotation {
            Annotation::Exact(ty) if index == Some(ty) => *annotation = Annotation::Index,
            Annotation::Exact(ty) if ty != Ty::BOOL && ty != Ty::Ptr => *annotation = Annotation::Named(ty.to_string()),
            _ => {}
        }
    }
    rule
}

/// The rule for vectors of any length, if all of its vectors are alike and nothing names their lanes.
pub(crate) fn with_open_length(rule: &Rule) -> Option<Rule> {
    let length = rule.vectors.first()?.1?;
    let open = Rule { vectors: rule.vectors.iter().map(|&(id, _)| (id, None)).collect(), ..rule.clone() };
    let is_open = rule.vectors.iter().all(|it| it.1 == Some(length))
        && crate::typing::Typing::new(&open).ok()?.has_only_open_lengths();
    is_open.then_some(open)
}

/// The error says what is ambiguous.
pub(crate) fn widen(written: &Rule) -> Result<Widened, String> {
    let mut rule = with_open_types(written);
    let mut readings = Vec::new();
    let types: Vec<(Id, Ty)> = written
        .live()
        .iter()
        .filter(|&&id| !is_pinned(written, id))
        .filter_map(|&id| Some((id, written_type(written, id)?)))
        .collect();
    let has_pointers = types.iter().any(|&(_, ty)| ty == Ty::Ptr);
    let index = written.layout.as_ref().filter(|_| has_pointers).map(|layout| Ty::Int(layout.index_bits(0)));
    let mut distinct: Vec<Ty> = types.iter().map(|&(_, ty)| ty).filter(|&ty| ty != Ty::BOOL && ty != Ty::Ptr).collect();
    distinct.sort_unstable();
    distinct.dedup();
    if distinct.is_empty() && !has_pointers {
        return Err("an i1 may be a condition or the narrowest width".into());
    }
    let widths: Vec<u32> =
        distinct.iter().filter_map(|ty| if let Ty::Int(bits) = *ty { Some(bits) } else { None }).collect();
    for &(id, ty) in types.iter().filter(|(_, ty)| distinct.contains(ty)) {
        let is_nan = matches!(&written[id].kind, Kind::Literal(Literal::Verbatim(text)) if !["undef", "poison"].contains(&text.as_str()));
        if is_nan {
            return Err("a literal has no counterpart in other types".into());
        }
        if let (Kind::Literal(Literal::Lanes(lanes)), Ty::Int(bits)) = (&written[id].kind, ty)
            && lanes.iter().any(
                |it| matches!(*it, Literal::Int(number) if number.abs() > 1 && is_ambiguous(number, bits, &widths)),
            )
        {
            return Err(format!("a lane on line {} may or may not depend on the width", written[id].place.line));
        }
        let general = if index == Some(ty) { Annotation::Index } else { Annotation::Named(ty.to_string()) };
        let (Kind::Literal(Literal::Int(number)), Ty::Int(bits)) = (&written[id].kind, ty) else { continue };
        let (number, place) = (*number, written[id].place);
        let below_width = i128::from(bits) - number;
        let reading = match ApInt::from_i128(bits, number) {
            _ if (-1..=1).contains(&number) => continue,
            _ if (0..=1).contains(&below_width) && is_about_bit_positions(written, id) => {
                // Any value of the type serves, since only its width is asked.
                let sample = rule.add(Kind::Literal(Literal::Int(0)), Vec::new(), "", place);
                rule.annotations.push((sample, general));
                let width = rule.add(Kind::Builtin(Builtin::Width), vec![sample], "", place);
                let less = rule.add(Kind::Literal(Literal::Int(below_width)), Vec::new(), "", place);
                (rule.nodes[id].kind, rule.nodes[id].args) =
                    (Kind::Builtin(Builtin::Binary(BinaryOp::Sub)), vec![width, less]);
                if below_width == 0 { "the width" } else { "the width less one" }
            }
            value if value == ApInt::signed_min(bits) => {
                rule.nodes[id].kind = Kind::Literal(Literal::SignedMin);
                "INT_MIN"
            }
            value if value == ApInt::signed_max(bits) => {
                rule.nodes[id].kind = Kind::Literal(Literal::SignedMax);
                "INT_MAX"
            }
            _ if index != Some(ty) && is_ambiguous(number, bits, &widths) => {
                return Err(format!("{ty} {number} on line {} may or may not depend on the width", place.line));
            }
            _ => continue,
        };
        let reading = format!("{ty} {number} on line {} is read as {reading}", place.line);
        readings.extend((!readings.contains(&reading)).then_some(reading));
    }
    crate::typing::Typing::new(&rule).map_err(|error| error.message)?;
    let has_offsets =
        has_pointers && types.iter().any(|&(id, _)| matches!(written[id].kind, Kind::Literal(Literal::Int(2..))));
    Ok(Widened { rule, readings, is_guess: distinct.len() > 1 || has_offsets })
}
