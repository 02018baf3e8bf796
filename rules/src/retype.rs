//! A pair that is no rule, as one with memory, branches or shuffles is not, at the other widths of its one integer type.

use crate::check::check;
use crate::rule::{Error, Ty};
use crate::soundness::{Judge, Outcome, Proof, Prover};
use crate::widen::is_ambiguous;
use gepard_ir::{ApInt, Function, Module, Op, Type, TypeId, Version};
use gepard_referee::Question;
use regex_lite::{Captures, Regex};
use std::collections::BTreeSet;
use std::time::Instant;

/// A pair that is wrong at more widths than this has literals that depend on the width.
const MOST_WRONG_WIDTHS: usize = 4;

/// The text of a pair with one integer type.
struct Template {
    text: String,
    written: u32,
    /// The type where it stands, or a number that has it.
    pattern: Regex,
}

fn number_type(module: &Module, ty: TypeId) -> Option<Ty> {
    match module.types[module.types.scalar(ty)] {
        Type::Int(bits @ 2..) => Some(Ty::Int(bits)),
        Type::Float(kind) => Some(Ty::Float(kind)),
        _ => None,
    }
}

impl Template {
    /// `None` if the pair has no type to vary. The error says why its types must stay.
    fn new(module: &Module) -> Result<Option<Self>, String> {
        let functions: Vec<&Function> = module.functions().map(|it| it.1).filter(|it| !it.is_declaration()).collect();
        let insts = || functions.iter().flat_map(|it| it.instructions()).map(|(_, inst)| inst);
        let params = functions.iter().flat_map(|it| &it.params).map(|param| param.ty);
        let types: BTreeSet<Ty> =
            params.chain(insts().map(|it| it.ty)).filter_map(|ty| number_type(module, ty)).collect();
        let written = match Vec::from_iter(types)[..] {
            _ if insts().any(|it| matches!(it.op, Op::Gep { .. })) => Err("its offsets may depend on the width")?,
            [] => return Ok(None),
            [Ty::Int(width)] => width,
            _ => Err("it is not read as a rule, and has floats or several integer types")?,
        };
        // Names and intrinsics come first, so that no digit of theirs is taken for a number.
        let pattern = format!(
            r"@llvm\.[\w.]+|[%@#!][-\w.$]+|align \d+|<(?:vscale x )?\d+|\bi{written}\b|\bi\d+ -?\d+|(-?\b\d+\b)"
        );
        Ok(Some(Self {
            text: module.print(Version::DEFAULT),
            written,
            pattern: Regex::new(&pattern).expect("it is valid"),
        }))
    }

    /// What a number of the line stands for at another width. The error is one that is ambiguous.
    fn number(&self, number: i128, line: &str, bits: u32) -> Result<i128, i128> {
        let is_shift = [" shl ", " lshr ", " ashr "].iter().any(|it| line.contains(it));
        let signed = |value: ApInt| value.to_i128().unwrap_or(number);
        match number {
            -1..=1 => Ok(number),
            _ if is_shift && number + 1 == self.written.into() => Ok(i128::from(bits) - 1),
            _ if number == signed(ApInt::signed_min(self.written)) => Ok(signed(ApInt::signed_min(bits))),
            _ if number == signed(ApInt::signed_max(self.written)) => Ok(signed(ApInt::signed_max(bits))),
            _ if is_ambiguous(number, self.written, &[self.written]) || number.unsigned_abs() >> (bits - 1) != 0 => {
                Err(number)
            }
            _ => Ok(number),
        }
    }

    fn at(&self, bits: u32) -> Result<String, i128> {
        let (old, new, mut text, mut misfit) = (format!("i{}", self.written), format!("i{bits}"), String::new(), None);
        for line in self.text.lines() {
            // The mask of a shuffle and the position of a lane keep their types.
            let kept = match () {
                () if line.contains(" shufflevector ") => line.rfind(", <"),
                () if line.contains(" insertelement ") || line.contains(" extractelement ") => {
                    line.rfind(", i").filter(|&at| !line[at..].contains('%'))
                }
                () => None,
            };
            let (head, tail) = line.split_at(kept.unwrap_or(line.len()));
            let replace = |found: &Captures| match found.get(1).and_then(|it| it.as_str().parse().ok()) {
                Some(number) if line.starts_with("  ") && line.contains(&old) => {
                    self.number(number, line, bits).unwrap_or_else(|number| *misfit.insert(number)).to_string()
                }
                _ if found[0] == old || found[0].starts_with("@llvm.") => found[0].replace(&old, &new),
                _ => found[0].to_owned(),
            };
            text += &format!("{}{tail}\n", self.pattern.replace_all(head, replace));
        }
        misfit.map_or(Ok(text), Err)
    }
}

impl Prover {
    /// `module` holds only the pair, and `written` is its proof. The inner error says why the widths stay as they are.
    pub(crate) fn prove_retyped(
        &self,
        module: &Module,
        names: [&str; 2],
        written: &Proof,
    ) -> Result<Result<Proof, String>, Error> {
        let template = match Template::new(module) {
            Ok(Some(template)) => template,
            other => return Ok(other.map(|_| written.clone())),
        };
        if let Err(number) = template.at(template.written) {
            return Ok(Err(format!("i{} {number} may or may not depend on the width", template.written)));
        }
        let judge: Judge = &|referee, at| {
            Ok(check(referee, &Question::pair(&template.at(at[0].bits()).unwrap_or_default(), names)).into())
        };
        let widths = (1..=64).chain([128]).filter(|&bits| template.at(bits).is_ok());
        let outcomes = widths.map(|bits| (vec![Ty::Int(bits)], Outcome::NotTried)).collect();
        let mut proof = Proof { labels: vec![format!("its i{}", template.written)], outcomes, ..written.clone() };
        let (deadline, mut wrong) = (Instant::now() + self.time, Vec::new());
        while wrong.len() <= MOST_WRONG_WIDTHS {
            self.round(judge, &mut proof, self.first_budget(), deadline)?;
            self.second_round(judge, &mut proof, deadline)?;
            let Some(refuted) = proof.outcomes.iter().position(|it| matches!(it.1, Outcome::Refuted(_))) else { break };
            wrong.push(proof.outcomes.remove(refuted).0[0].to_string());
        }
        let obstacle = format!("it is wrong as {}", wrong.join(", "));
        Ok(match wrong.len() {
            count if count > MOST_WRONG_WIDTHS => Err(obstacle + " and maybe more"),
            _ if !proof.holds() => Err("it is decided at no other width".to_owned()),
            count => Ok(Proof { bound: (count > 0).then_some(obstacle), ..proof }),
        })
    }
}
