//! A pair that is no rule, as one with calls, loops or casts that change the lanes is not, at other widths.

use crate::check::check;
use crate::rounds::{Allowance, Judge};
use crate::rule::{Error, Ty};
use crate::soundness::{Outcome, Proof, Prover};
use crate::widen::is_ambiguous;
use gepard_ir::{ApInt, CastOp, Function, Inst, Module, Op, Type, TypeId, Version, parse, verify};
use gepard_referee::Question;
use regex_lite::{Captures, Regex};
use std::collections::BTreeSet;

/// A pair that is wrong at more widths than this has literals that depend on the width.
const MOST_WRONG_WIDTHS: usize = 4;
const MOST_LANES: u32 = 16;

/// What grows with the width that is tried.
#[derive(Clone, Copy, PartialEq)]
enum Growth {
    /// All types, in proportion to the narrowest.
    Lanes,
    /// The widest type, and the vectors that it is cut into.
    Length,
}

/// The text of a pair with one integer type, or with several that casts of bits keep in proportion.
struct Template {
    text: String,
    /// The narrowest first.
    written: Vec<u32>,
    /// If all its vectors are the lanes of its one wider type, their length.
    length: Option<u32>,
    /// The type where it stands, or a number that has it.
    pattern: Regex,
    type_name: Regex,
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
        let casts = functions.iter().flat_map(|it| it.instructions().map(move |(_, inst)| (it, inst)));
        let casts = casts.filter(|(_, inst)| matches!(inst.op, Op::Cast(CastOp::BitCast, _)));
        let ends = |(function, inst): (&&Function, &Inst)| {
            [inst.ty, module.type_of(function, inst.operands[0])].map(|ty| number_type(module, ty))
        };
        let ties: Vec<[Option<Ty>; 2]> = casts.map(ends).collect();
        let Some(&least) = types.first() else { return Ok(None) };
        let is_tied = |ty: Ty| ties.iter().any(|ends| ends.contains(&Some(ty)) && ends.contains(&Some(least)));
        let width = |ty: Ty| {
            matches!(ty, Ty::Int(bits) if ty == least || bits % least.bits() == 0 && is_tied(ty)).then_some(ty.bits())
        };
        if insts().any(|it| matches!(it.op, Op::Gep { .. })) {
            return Err("its offsets may depend on the width".into());
        }
        let written: Option<Vec<u32>> = types.into_iter().map(width).collect();
        let written = written.ok_or("it is not read as a rule, and has floats or several integer types")?;
        // Names and intrinsics come first, so that no digit of theirs is taken for a number.
        let varied = Vec::from_iter(written.iter().map(u32::to_string)).join("|");
        let pattern = format!(
            r"@llvm\.[\w.]+|[%@#!][-\w.$]+|align \d+|<(?:vscale x )?\d+|\bi(?:{varied})\b|\bi\d+ -?\d+|(-?\b\d+\b)"
        );
        let [pattern, type_name] = [pattern, format!(r"i({varied})\b")].map(|it| Regex::new(&it).expect("it is valid"));
        let length = if let [lane, whole] = written[..] { Some(whole / lane) } else { None };
        let keeps_lanes = |inst: &Inst| {
            let is_cut = |ty: TypeId| {
                !module.types.is_scalable(ty)
                    && module.types.lanes(ty) == length
                    && number_type(module, ty) != Some(Ty::Int(written[1]))
            };
            !matches!(inst.op, Op::ShuffleVector(_) | Op::ExtractElement | Op::InsertElement)
                && (!matches!(module.types[inst.ty], Type::Vector { .. }) || is_cut(inst.ty))
        };
        let length = length.filter(|_| insts().all(keeps_lanes));
        Ok(Some(Self { text: module.print(Version::DEFAULT), written, length, pattern, type_name }))
    }

    /// What a number of the line stands for at another width. The error is one that is ambiguous.
    fn number(number: i128, line: &str, [written, bits]: [u32; 2]) -> Result<i128, i128> {
        let is_shift = [" shl ", " lshr ", " ashr "].iter().any(|it| line.contains(it));
        let signed = |value: ApInt| value.to_i128().unwrap_or(number);
        match number {
            -1..=1 => Ok(number),
            _ if is_shift && number + 1 == written.into() => Ok(i128::from(bits) - 1),
            _ if number == signed(ApInt::signed_min(written)) => Ok(signed(ApInt::signed_min(bits))),
            _ if number == signed(ApInt::signed_max(written)) => Ok(signed(ApInt::signed_max(bits))),
            _ if is_ambiguous(number, written, &[written]) || number.unsigned_abs() >> (bits - 1) != 0 => Err(number),
            _ => Ok(number),
        }
    }

    /// The written width that the one which is tried stands for.
    fn varied(&self, growth: Growth) -> u32 {
        self.written[usize::from(growth == Growth::Length)]
    }

    fn at(&self, growth: Growth, bits: u32) -> Result<String, i128> {
        let (mut text, mut misfit) = (String::new(), None);
        let widths = |name: &Captures| match name[1].parse::<u32>() {
            Ok(old) if old >= self.varied(growth) => [old, old / self.varied(growth) * bits],
            other => [other.unwrap_or(bits); 2],
        };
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
            let own = self.type_name.captures(line).filter(|_| line.starts_with("  ")).map(|it| widths(&it));
            let replace = |found: &Captures| match (found.get(1).and_then(|it| it.as_str().parse().ok()), own) {
                (Some(number), Some(own)) => {
                    Self::number(number, line, own).unwrap_or_else(|number| *misfit.insert(number)).to_string()
                }
                _ if found[0].starts_with('i') || found[0].starts_with("@llvm.") => self
                    .type_name
                    .replace_all(&found[0], |name: &Captures| format!("i{}", widths(name)[1]))
                    .into_owned(),
                _ => found[0].to_owned(),
            };
            text += &format!("{}{tail}\n", self.pattern.replace_all(head, replace));
        }
        if let Some(old) = self.length.filter(|_| growth == Growth::Length) {
            let new = bits / self.written[0];
            text = text
                .replace(&format!("<{old} x "), &format!("<{new} x "))
                .replace(&format!(".v{old}i"), &format!(".v{new}i"));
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
        let by_lanes = self.prove_grown(&template, Growth::Lanes, names, written)?;
        if by_lanes.is_ok() || template.length.is_none() {
            return Ok(by_lanes);
        }
        Ok(self.prove_grown(&template, Growth::Length, names, written)?.or(by_lanes))
    }

    fn prove_grown(
        &self,
        template: &Template,
        growth: Growth,
        names: [&str; 2],
        written: &Proof,
    ) -> Result<Result<Proof, String>, Error> {
        let varied = template.varied(growth);
        if let Err(number) = template.at(growth, varied) {
            return Ok(Err(format!("i{varied} {number} may or may not depend on the width")));
        }
        let judge: Judge = &|referee, at| {
            Ok(check(referee, &Question::pair(&template.at(growth, at[0].bits()).unwrap_or_default(), names)).into())
        };
        let is_valid = |text: String| parse(&text).is_ok_and(|module| verify(&module).is_ok());
        let widths: Vec<u32> = match growth {
            Growth::Lanes => (1..=64).chain([128]).collect(),
            Growth::Length => (1..=MOST_LANES).map(|length| length * template.written[0]).collect(),
        };
        let widths = widths.into_iter().filter(|&bits| template.at(growth, bits).is_ok_and(is_valid));
        let outcomes = widths.map(|bits| (vec![Ty::Int(bits)], Outcome::NotTried)).collect();
        let mut proof = Proof { labels: vec![format!("its i{varied}")], outcomes, ..written.clone() };
        let mut wrong = Vec::new();
        while wrong.len() <= MOST_WRONG_WIDTHS {
            self.round(judge, &mut proof, Allowance::of(self.time))?;
            self.second_round(judge, &mut proof)?;
            let Some(refuted) = proof.outcomes.iter().position(|it| matches!(it.1, Outcome::Refuted(_))) else { break };
            wrong.push(proof.outcomes.remove(refuted).0[0].to_string());
        }
        let obstacle = format!("it is wrong with its i{varied} as {}", wrong.join(", "));
        Ok(match wrong.len() {
            count if count > MOST_WRONG_WIDTHS => Err(obstacle + " and maybe more"),
            _ if !proof.holds() => Err("it is decided at no other width".to_owned()),
            count => Ok(Proof { bound: (count > 0).then_some(obstacle), ..proof }),
        })
    }
}
