//! The inputs of a concrete run, in the terms of a program that is to repeat it.

use super::describe::{Describer, offsets_read};
use crate::semantics::Outcome;
use crate::semantics::memory::Location;
use crate::term::{FALSE, TRUE};
use crate::value::Scalar;
use crate::world::{Model, Object};
use crate::{Given, GivenObject, Setting};

pub fn setting(outcome: &Outcome, model: &Model) -> Setting {
    let (world, g, describer) = (outcome.memory.world, outcome.memory.g(), Describer::new(&outcome.memory, &[]));
    let (outer, entries) = (world.outer_objects(), model.entries());
    let object = |&Object { block, extent }: &Object| {
        let number = g.value(block).unwrap_or(gepard_ir::ApInt::zero(1));
        let byte = |offset: u64| {
            let byte = describer.read(0, Location { block, offset: world.word(offset) }, 1)[0];
            Some((offset, g.value_u64(byte.bits)? as u8))
        };
        let (address, size) = (g.value_u64(extent.base).unwrap_or(0), g.value_u64(extent.size).unwrap_or(0));
        GivenObject {
            global: number.to_u64().and_then(|it| world.pair.global_at(it)).map(|global| global.name.clone()),
            address,
            size,
            bytes: offsets_read(&entries, &number).filter(|&offset| offset < size).filter_map(byte).collect(),
        }
    };
    let given = |scalar: &Scalar| match (g.value(scalar.bits), outer.iter().position(|it| it.block == scalar.block)) {
        (Some(bits), _) if scalar.poison == FALSE && !scalar.is_pointer() => Given::Bits(bits),
        (Some(bits), Some(object)) if scalar.poison == FALSE => {
            Given::Pointer { object, offset: bits.to_i64().unwrap_or(0) }
        }
        _ => Given::Other,
    };
    let trace = &outcome.journal.trace;
    let result = |(index, step): (usize, &crate::semantics::Step)| {
        let made = step.calls..trace.get(index + 1).map_or(outcome.calls.len(), |next| next.calls);
        let call = outcome.calls[made].iter().find(|call| call.guard == TRUE)?;
        Some((call.name.strip_prefix('@')?.to_owned(), step.value.iter().map(given).collect()))
    };
    let mut results: Vec<(String, Vec<Given>)> = trace.iter().enumerate().filter_map(result).collect();
    results.sort_by(|a, b| a.0.cmp(&b.0));
    results.dedup_by(|a, b| a.0 == b.0);
    Setting {
        arguments: outcome.journal.arguments.iter().map(|value| value.iter().map(given).collect()).collect(),
        objects: outer.iter().map(object).collect(),
        results,
    }
}
