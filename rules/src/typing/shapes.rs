//! Which values are vectors, and of what length.

use crate::builtin::Builtin;
use crate::opcode::{Across, Opcode, signature};
use crate::rule::{Error, Id, Kind, Length, Literal, Rule};
use gepard_ir::Slot;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Scalar,
    /// A vector of the rule's variable length.
    Open,
    Of(Length),
}

#[derive(Default)]
struct Demands {
    given: Vec<(Id, Shape)>,
    alike: Vec<Vec<Id>>,
}

impl Demands {
    fn of_instruction(&mut self, id: Id, opcode: &Opcode, args: &[Id]) {
        let (scalars, vectors, alike): (&[Id], &[Id], &[Id]) = match opcode {
            Opcode::Across(Across::Reduce(_)) => {
                (&[&[id], &args[..args.len() - 1]].concat(), &args[args.len() - 1..], &[])
            }
            Opcode::Across(Across::Reverse | Across::Broadcast) => (&[], args, &[id, args[0]]),
            Opcode::Across(Across::Shuffle(mask)) => {
                self.given.push((id, Shape::Of(Length::fixed(mask.len()))));
                (&[], args, args)
            }
            Opcode::Across(Across::Extract) => (&[id, args[1]], &args[..1], &[]),
            Opcode::Across(Across::Insert) => (&args[1..], &args[..1], &[id, args[0]]),
            Opcode::Load(_) | Opcode::Void => (args, &[], &[]),
            Opcode::Store(..) => (&args[1..], &[], &[]),
            Opcode::Phi => (&args[..1], &[], &[id, args[1], args[2]]),
            Opcode::Select => (&[], &[], &[id, args[1], args[2]]),
            Opcode::Intrinsic(it) => {
                let is_immediate = matches!(signature(*it).params.last(), Some(Slot::ConstBit | Slot::ConstInt));
                (&[], &[], &[&[id], &args[..args.len() - usize::from(is_immediate)]].concat())
            }
            _ => (&[], &[], &[&[id], args].concat()),
        };
        self.given.extend(scalars.iter().map(|&id| (id, Shape::Scalar)));
        self.given.extend(vectors.iter().map(|&id| (id, Shape::Open)));
        self.alike.push(alike.to_vec());
    }
}

/// Tells whether that is news.
fn learn(rule: &Rule, shapes: &mut [Option<Shape>], id: Id, new: Shape) -> Result<bool, Error> {
    match (shapes[id], new) {
        (Some(old), _) if old == new => Ok(false),
        (Some(Shape::Of(_)), Shape::Open) => Ok(false),
        (None, _) | (Some(Shape::Open), Shape::Of(_)) => {
            shapes[id] = Some(new);
            Ok(true)
        }
        (Some(Shape::Of(old)), Shape::Of(new)) => {
            Err(rule[id].place.error(format!("{} would have both {old} and {new} lanes", rule.label(id))))
        }
        _ => Err(rule[id].place.error(format!("{} would be both a scalar and a vector", rule.label(id)))),
    }
}

/// For each node. What nothing makes a vector is a scalar.
pub(super) fn shapes(rule: &Rule) -> Result<Vec<Shape>, Error> {
    let (mut demands, live) = (Demands::default(), rule.live());
    demands.given.extend(rule.vectors.iter().map(|&(id, length)| (id, length.map_or(Shape::Open, Shape::Of))));
    demands.alike.extend(rule.ties.iter().map(|&(old, new)| vec![old, new]));
    for &id in &live {
        match &rule[id].kind {
            Kind::Inst(opcode, _) => demands.of_instruction(id, opcode, &rule[id].args),
            Kind::Literal(Literal::Lanes(lanes)) => demands.given.push((id, Shape::Of(Length::fixed(lanes.len())))),
            Kind::Builtin(builtin)
                if *builtin == Builtin::Width || *builtin == Builtin::Precision || builtin.is_structural() => {}
            _ => demands.alike.push([&[id], &rule[id].args[..]].concat()),
        }
    }
    let mut shapes = vec![None; rule.nodes.len()];
    while !demands.given.is_empty() {
        while let Some((id, shape)) = demands.given.pop() {
            if learn(rule, &mut shapes, id, shape)? {
                let others = demands.alike.iter().filter(|group| group.contains(&id)).flatten();
                demands.given.extend(others.map(|&other| (other, shape)));
            }
        }
        // A select is a vector if its condition is, and a shuffle keeps the length unless that is known.
        let follows = |&id: &Id| match (rule.opcode(id)?, shapes[rule[id].args[0]]?) {
            (Opcode::Select, shape) if shape != Shape::Scalar => {
                let is_longer_known = shape == Shape::Open && matches!(shapes[id], Some(Shape::Of(_)));
                if is_longer_known {
                    Some((rule[id].args[0], shapes[id]?))
                } else {
                    (shapes[id] != Some(shape)).then_some((id, shape))
                }
            }
            (Opcode::Across(Across::Shuffle(_)), Shape::Open) => Some((rule[id].args[0], shapes[id]?)),
            _ => None,
        };
        demands.given.extend(live.iter().find_map(follows));
    }
    Ok(shapes.into_iter().map(|shape| shape.unwrap_or(Shape::Scalar)).collect())
}
