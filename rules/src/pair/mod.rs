//! A proof as the contributor guide writes it: `@src` and `@tgt`, with constants as arguments and assumptions as the
//! precondition. The validator judges it as it stands; for all else it is read as a rule.

mod paths;
mod reader;

pub(crate) use reader::read_function;

use crate::check::check;
use crate::rule::{Error, Place, Rule, Ty};
use crate::soundness::{Proof, Prover};
use crate::typing::Typing;
use crate::widen::{widen, with_open_length};
use gepard_ir::{Intrinsic, Module};
use gepard_referee::Question;
use gepard_validator::Verdict;

pub struct Pair<'m> {
    module: &'m Module,
    text: &'m str,
    /// The source's and the target's.
    pub names: [String; 2],
    /// Or why it is no rule.
    pub rule: Result<Rule, String>,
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
            pairs.push(Self { module, text, names, rule: reader::read(module, rule, [source, target]) });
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
        if let Some((text, mut rule)) = found
            && let general = self.prove_at_any_length(&mut rule)?
            && general.holds()
        {
            let text = crate::print::text(&rule).filter(|_| !rule.is_plain()).unwrap_or(text);
            pair.rule = Ok(rule);
            return Ok((general, Some(text)));
        }
        proof.bound = Some("no rule with symbolic constants was found".to_owned());
        Ok((proof, None))
    }

    /// The length stays as written if the rule needs it.
    fn prove_at_any_length(&self, rule: &mut Rule) -> Result<Proof, Error> {
        let Some(open) = with_open_length(rule) else { return self.prove(rule) };
        let general = self.prove(&open)?;
        let written = rule.vectors[0].1.map(|it| Ty::Lanes(it.count));
        let Some((at, _)) = general.refutation().filter(|(at, _)| written.is_some_and(|it| it != at[0])) else {
            *rule = open;
            return Ok(general);
        };
        let mut proof = self.prove(rule)?;
        let note = format!(
            "its length is kept, since it is wrong with {}",
            crate::report::assignment_text(&general.labels, at)
        );
        proof.notes.extend(proof.holds().then_some(note));
        Ok(proof)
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
            Ok(mut wide) => {
                let mut general = self.prove_at_any_length(&mut wide.rule)?;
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
