//! Pass pipelines in `opt -passes=` syntax, adapted so that a plain list of pass names runs on every version.

use std::fmt;

use super::Session;
use crate::error::Error;
use crate::outcome::Outcome;

/// Loop passes that abort outside `loop-mssa(...)`.
const NEED_MEMORY_SSA: [&str; 2] = ["licm", "lnicm"];
const LEVELS: [&str; 6] = ["O0", "O1", "O2", "O3", "Os", "Oz"];

/// Has a loop, so that every kind of pass gets to run on it.
pub(crate) const PROBE_MODULE: &str = "\
define i32 @probe(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %next
}
";

/// A pipeline that one LLVM accepts. Made by [`Session::pipeline`].
#[derive(Clone, Debug)]
pub struct Pipeline {
    written: String,
    adapted: String,
    passes: Vec<String>,
    /// Whether it is known to handle each function apart from the others.
    pub(crate) function_local: bool,
}

impl Pipeline {
    /// As the user wrote it.
    pub fn written(&self) -> &str {
        &self.written
    }

    /// As LLVM is given it; this is what `opt -passes=` takes.
    pub fn adapted(&self) -> &str {
        &self.adapted
    }

    /// Its passes with their parameters, without the adaptors around them.
    pub fn passes(&self) -> &[String] {
        &self.passes
    }

    /// Whether [`Session::run_batch`] is faster than running each input alone.
    pub fn is_batched(&self) -> bool {
        self.function_local
    }

    /// Whether it has a default pipeline, such as `default<O2>`, among its passes.
    pub fn has_default(&self) -> bool {
        self.passes.iter().any(|pass| pass.contains("<O"))
    }

    pub fn is_single_pass(&self) -> bool {
        self.passes.len() == 1 && !self.has_default()
    }

    pub(crate) fn is_only(&self, name: &str) -> bool {
        self.passes.iter().all(|pass| base_name(pass) == name)
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

pub(crate) fn base_name(pass: &str) -> &str {
    pass.split('<').next().unwrap_or(pass)
}

impl Session {
    /// Checks a pipeline against this LLVM and adapts it:
    ///
    /// - `instcombine` gets `no-verify-fixpoint` where it has that parameter, since a missed fixpoint is no bug;
    /// - `licm` gets `loop-mssa`;
    /// - passes of different levels may share one list;
    /// - `O2` means `default<O2>`;
    /// - a lenient LLVM leaves out the passes and parameters that it lacks.
    pub fn pipeline(&mut self, written: &str) -> Result<Pipeline, Error> {
        if !self.pipelines.contains_key(written) {
            let pipeline = self.adapt(written)?;
            self.pipelines.insert(written.to_owned(), pipeline);
        }
        Ok(self.pipelines[written].clone())
    }

    fn adapt(&mut self, written: &str) -> Result<Pipeline, Error> {
        let compact: String = written.split_whitespace().collect();
        let mut rest = compact.as_str();
        let elements = parse_list(&mut rest, 0).filter(|_| rest.is_empty());
        let mut elements =
            elements.ok_or_else(|| refusal(written, "expected pass names, commas and balanced brackets"))?;
        if self.llvm().settings().is_lenient {
            elements = self.known_part(elements)?;
            elements.extend(elements.is_empty().then(|| Element::pass("verify")));
        }
        self.assemble(written, elements)
    }

    fn known_part(&mut self, elements: Vec<Element>) -> Result<Vec<Element>, Error> {
        let mut known = Vec::new();
        for Element { name, inner } in elements {
            if let Some(inner) = inner {
                let inner = self.known_part(inner)?;
                known.extend((!inner.is_empty()).then_some(Element { name, inner: Some(inner) }));
                continue;
            }
            for spelling in [&name, base_name(&name)] {
                match self.assemble(spelling, vec![Element::pass(spelling)]) {
                    Err(Error::BadPipeline { .. }) => continue,
                    assembled => known.push(assembled.map(|_| Element::pass(spelling))?),
                }
                break;
            }
        }
        Ok(known)
    }

    fn assemble(&mut self, written: &str, mut elements: Vec<Element>) -> Result<Pipeline, Error> {
        let mut passes = Vec::new();
        leaves(&elements, &mut passes);
        let has_instcombine = passes.iter().any(|pass| base_name(pass) == "instcombine");
        let unverified = has_instcombine && self.probe("instcombine<no-verify-fixpoint>")?.is_ok();
        elements.iter_mut().for_each(|element| element.adapt(unverified, false));

        let mut adapted = join(&elements);
        if self.probe(&adapted)?.is_err() {
            // LLVM takes a list's level from its first pass, but inside `module(...)` it adapts each one.
            adapted = format!("module({})", join(&elements.into_iter().map(Element::lifted).collect::<Vec<_>>()));
            let refuse = |message: String| refusal(written, &message.replace("unknown module pass", "unknown pass"));
            self.probe(&adapted)?.map_err(refuse)?;
        }
        let function_local = self.llvm().is_opt() && self.probe(&format!("function({adapted})"))?.is_ok();
        Ok(Pipeline { written: written.trim().to_owned(), adapted, passes, function_local })
    }

    /// Whether this LLVM accepts the pipeline, or else its complaint.
    fn probe(&mut self, pipeline: &str) -> Result<Result<(), String>, Error> {
        let outcome = match self.run_unconfirmed(PROBE_MODULE.as_bytes(), pipeline) {
            // It may not have got as far as reading the pipeline.
            Ok(Outcome::Hung(_)) => self.run_fresh(PROBE_MODULE.as_bytes(), pipeline, &[]).map(|it| it.outcome),
            outcome => outcome,
        };
        match outcome {
            Err(Error::BadPipeline { message, .. }) => Ok(Err(message)),
            // A fatal error on so plain a module is a refusal, such as a pass that lacks its analysis.
            Ok(Outcome::Crashed(crash)) if crash.signature.starts_with(crate::crash::FATAL_ERROR) => {
                Ok(Err(crash.signature))
            }
            other => other.map(|_| Ok(())),
        }
    }
}

fn refusal(written: &str, message: &str) -> Error {
    Error::BadPipeline { pipeline: written.to_owned(), message: message.to_owned() }
}

struct Element {
    /// With its parameters.
    name: String,
    inner: Option<Vec<Element>>,
}

impl Element {
    fn pass(name: &str) -> Self {
        Self { name: name.to_owned(), inner: None }
    }

    /// A loop adaptor is the one thing that a module's list does not take.
    fn lifted(self) -> Self {
        let is_loop = self.name == "loop" || self.name == "loop-mssa";
        if is_loop { Self { name: "function".to_owned(), inner: Some(vec![self]) } } else { self }
    }

    fn adapt(&mut self, unverified: bool, in_loop: bool) {
        let needs_memory_ssa = |element: &Self| NEED_MEMORY_SSA.contains(&base_name(&element.name));
        if let Some(inner) = &mut self.inner {
            if self.name == "loop" && inner.iter().any(needs_memory_ssa) {
                self.name = "loop-mssa".to_owned();
            }
            let in_loop = in_loop || self.name == "loop-mssa";
            inner.iter_mut().for_each(|element| element.adapt(unverified, in_loop));
        } else if needs_memory_ssa(self) && !in_loop {
            let name = std::mem::replace(&mut self.name, "loop-mssa".to_owned());
            self.inner = Some(vec![Self { name, inner: None }]);
        } else if unverified && base_name(&self.name) == "instcombine" && !self.name.contains("verify-fixpoint") {
            self.name = match self.name.strip_suffix('>') {
                Some(open) if !open.ends_with('<') => format!("{open};no-verify-fixpoint>"),
                _ => "instcombine<no-verify-fixpoint>".to_owned(),
            };
        }
    }
}

fn parse_list(rest: &mut &str, depth: usize) -> Option<Vec<Element>> {
    const MAX_DEPTH: usize = 64;
    let mut elements = Vec::new();
    loop {
        let (name, after) = rest.split_at(rest.find([',', '(', ')']).unwrap_or(rest.len()));
        *rest = after;
        if name.is_empty() || depth > MAX_DEPTH {
            return None;
        }
        let mut inner = None;
        if let Some(after) = rest.strip_prefix('(') {
            *rest = after;
            inner = Some(parse_list(rest, depth + 1)?);
            *rest = rest.strip_prefix(')')?;
        }
        let level = name.trim_start_matches('-');
        let name = if LEVELS.contains(&level) { format!("default<{level}>") } else { name.to_owned() };
        elements.push(Element { name, inner });
        match rest.strip_prefix(',') {
            Some(after) => *rest = after,
            None => return Some(elements),
        }
    }
}

fn leaves(elements: &[Element], passes: &mut Vec<String>) {
    for element in elements {
        match &element.inner {
            Some(inner) => leaves(inner, passes),
            None => passes.push(element.name.clone()),
        }
    }
}

fn join(elements: &[Element]) -> String {
    let print = |element: &Element| match &element.inner {
        Some(inner) => format!("{}({})", element.name, join(inner)),
        None => element.name.clone(),
    };
    elements.iter().map(print).collect::<Vec<_>>().join(",")
}
