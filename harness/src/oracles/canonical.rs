//! Missed canonicalizations: two spellings that are proved equal, and that the passes leave with different operations.
//!
//! Results are compared by which operations they have, not by their order, their operands or their flags. LLVM does not
//! try to make those canonical, and they would bury the rest.

use std::collections::BTreeMap;

use arbitrary::Unstructured;
use gepard_ir::{Module, Op};
use gepard_llvm::Pipeline;

use super::{Examination, Remark, optimized};
use crate::error::Error;
use crate::judge::{Input, Kind, Oracle};

/// The passes whose job it is to canonicalize.
pub const PASSES: &[&str] = &["instcombine", "default"];

pub fn examine(oracle: &mut Oracle, input: &Input, pipeline: &Pipeline, bytes: &[u8]) -> Result<Examination, Error> {
    let mut other = input.module.clone();
    if gepard_generator::rephrase(&mut Unstructured::new(bytes), &mut other, oracle.version()).is_none() {
        return Ok(Examination::Skipped);
    }
    let (Some(first), Some(second)) = (settled(oracle, &input.module, pipeline)?, settled(oracle, &other, pipeline)?)
    else {
        return Ok(Examination::Skipped);
    };
    let mut sides = difference(&first.module, &second.module);
    if sides.iter().all(String::is_empty) {
        return Ok(Examination::Agreed);
    }
    if !refines(oracle, &input.module, &other)? || !refines(oracle, &other, &input.module)? {
        return Ok(Examination::Skipped);
    }
    sides.sort();
    let [one, another] = sides.map(|side| if side.is_empty() { "nothing".to_owned() } else { side });
    let files = vec![
        ("first.ll", input.text.clone()),
        ("second.ll", other.print(oracle.version())),
        ("first.out.ll", first.text),
        ("second.out.ll", second.text),
    ];
    let cause = format!("one spelling ends with {one} where the other has {another}");
    Ok(Examination::Remarked(Remark { cause, is_bug: false, files }))
}

/// A fold that only a second run makes is a missed fixpoint, which is counted elsewhere.
fn settled(oracle: &mut Oracle, module: &Module, pipeline: &Pipeline) -> Result<Option<Input>, Error> {
    optimized(oracle, module, pipeline)?.map_or(Ok(None), |once| optimized(oracle, &once.module, pipeline))
}

/// A source that is always undefined is refined by anything, and so equal to nothing in particular.
fn refines(oracle: &mut Oracle, source: &Module, target: &Module) -> Result<bool, Error> {
    let [source, target] = [source, target].map(|module| module.print(oracle.version()));
    let verdicts = oracle.validate(&source, &target)?;
    Ok(verdicts.iter().all(|judged| judged.ruling.kind() == Kind::Correct && !judged.ruling.is_always_ub()))
}

/// The operations that each module has more of than the other.
fn difference(first: &Module, second: &Module) -> [String; 2] {
    let mut balance = BTreeMap::<String, i32>::new();
    for (module, sign) in [(first, 1), (second, -1)] {
        for (_, inst) in module.functions().flat_map(|(_, function)| function.instructions()) {
            let name = match (&inst.op, module.intrinsic(inst)) {
                (&Op::Gep { source, .. }, _) if module.types.member(source, 0).is_some() => "aggregate gep",
                (&Op::Gep { source, .. }, _) if module.types.int_bits(source) == Some(8) => "i8 gep",
                (Op::Gep { .. }, _) => "scalar gep",
                (_, Some(intrinsic)) => intrinsic.keyword(),
                (op, None) => op.keyword(),
            };
            *balance.entry(name.to_owned()).or_default() += sign;
        }
    }
    let side =
        |sign: i32| balance.iter().filter(move |(_, count)| count.signum() == sign).map(|(name, _)| name.as_str());
    [1, -1].map(|sign| side(sign).collect::<Vec<_>>().join(", "))
}
