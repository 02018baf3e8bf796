//! A pair that is no rule, as one with memory, branches or shuffles is not, at the other widths of its one integer type.

use crate::check::check;
use crate::rule::{Error, Ty};
use crate::soundness::{Judge, Outcome, Proof, Prover};
use crate::widen::is_ambiguous;
use gepard_ir::{ConstKind, Function, Module, Op, Type, TypeId, Version};
use gepard_referee::Question;
use regex_lite::{Captures, Regex};
use std::collections::BTreeSet;
use std::time::Instant;

fn scalar_width(module: &Module, ty: TypeId) -> Option<u32> {
    match module.types[ty] {
        Type::Int(bits @ 2..) => Some(bits),
        Type::Vector { element, .. } => scalar_width(module, element),
        _ => None,
    }
}

/// The width of the integers that the functions take or compute.
fn only_width(module: &Module, functions: &[&Function]) -> Result<u32, String> {
    let types = functions
        .iter()
        .flat_map(|it| it.params.iter().map(|param| param.ty).chain(it.instructions().map(|(_, inst)| inst.ty)));
    let widths: BTreeSet<u32> = types.filter_map(|ty| scalar_width(module, ty)).collect();
    let has_offsets =
        functions.iter().flat_map(|it| it.instructions()).any(|(_, inst)| matches!(inst.op, Op::Gep { .. }));
    match Vec::from_iter(widths)[..] {
        _ if has_offsets => Err("its offsets may or may not depend on the width".to_owned()),
        [width] => Ok(width),
        _ => Err("it is not read as a rule, and has not exactly one integer type".to_owned()),
    }
}

fn retyped(pattern: &Regex, line: &str, written: u32, ty: Ty) -> String {
    let has_lanes = ["shufflevector ", "insertelement ", "extractelement "].iter().any(|it| line.contains(it));
    let replace = |found: &Captures| match found.get(1) {
        Some(before) => format!("{}{ty}", before.as_str()),
        None if has_lanes => found[0].to_owned(),
        None => found[0]
            .replace(&format!("i{written} "), &format!("{ty} "))
            .replace(&format!("i{written}>"), &format!("{ty}>")),
    };
    pattern.replace_all(line, replace).into_owned()
}

impl Prover {
    /// `module` holds only the pair. The inner error says why the widths stay as written.
    pub(crate) fn prove_retyped(&self, module: &Module, names: [&str; 2]) -> Result<Result<Proof, String>, Error> {
        let functions: Vec<&Function> =
            module.functions().map(|(_, function)| function).filter(|it| !it.is_declaration()).collect();
        let written = match only_width(module, &functions) {
            Ok(width) => width,
            Err(why) => return Ok(Err(why)),
        };
        let numbers = module.consts.iter().filter_map(|(_, constant)| match &constant.kind {
            ConstKind::Int(number) if number.width() == written => Some(number.to_i128().unwrap_or(i128::MAX)),
            _ => None,
        });
        let numbers: Vec<i128> = numbers.filter(|number| !(-1..=1).contains(number)).collect();
        if let Some(number) = numbers.iter().find(|&&number| is_ambiguous(number, written, &[written])) {
            return Ok(Err(format!("i{written} {number} may or may not depend on the width")));
        }
        let fits = |bits: &u32| numbers.iter().all(|number| number.unsigned_abs() >> (bits - 1) == 0);
        // The last operand is the mask of a shuffle or the position of a lane, and keeps its type.
        let kept = r", (?:<[\w ]+> (?:<[^<>]*>|\w+)|i\d+ \d+)$";
        let pattern = format!(r"{kept}|([\s(<\[]|\.(?:nxv\d+|v\d+)?)i{written}\b");
        let (pattern, text) = (Regex::new(&pattern).expect("it is valid"), module.print(Version::DEFAULT));
        let judge: Judge = &|referee, at| {
            let retyped: String = text.lines().map(|line| retyped(&pattern, line, written, at[0]) + "\n").collect();
            Ok(check(referee, &Question::pair(&retyped, names)).into())
        };
        let outcomes =
            (1..=64).chain([128]).filter(fits).map(|bits| (vec![Ty::Int(bits)], Outcome::NotTried)).collect();
        let mut proof = Proof { labels: vec![format!("its i{written}")], outcomes, ..Proof::default() };
        let deadline = Instant::now() + self.time;
        self.round(judge, &mut proof, self.first_budget(), deadline)?;
        self.second_round(judge, &mut proof, deadline)?;
        Ok(match proof.refutation() {
            Some((at, _)) => {
                Err(format!("it is wrong as {}, or its literals and alignments depend on the width", at[0]))
            }
            None if !proof.holds() => Err("it is decided at no other width".to_owned()),
            None => Ok(proof),
        })
    }
}
