//! The meaning of the IR, as transformations that must be proved and others that must be refuted.

mod aliasing;
mod atomics;
mod attributes;
mod calls;
mod classes;
mod doubts;
mod floats;
mod induction;
mod integers;
mod interpreter;
mod library;
mod limits;
mod loops;
mod memory;
mod modules;
mod spaces;
mod vectors;
mod versions;
mod vtables;
mod work;

use gepard_ir::{Module, Version, parse, verify};
use gepard_validator::{Fault, Options, Validator, Verdict};

/// In these tests `;` ends a line.
#[track_caller]
fn module(text: &str) -> Module {
    let text = text.replace(';', "\n");
    let module = parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    verify(&module).unwrap_or_else(|error| panic!("{error}\n{text}"));
    module
}

/// A verdict as the tests spell it.
fn summary(verdict: &Verdict) -> String {
    match verdict {
        Verdict::Correct { source_always_ub: true } => "always UB".into(),
        Verdict::Incorrect(found) if !found.known.is_empty() => format!("known: {}", found.known.join(", ")),
        Verdict::Incorrect(found) if found.undef_only => "incorrect with undef".into(),
        Verdict::Incorrect(found) => format!("incorrect: {}", found.fault.word()),
        Verdict::Unknown { reason } => format!("unknown: {reason}"),
        Verdict::Unsupported(construct) => format!("unsupported: {construct}"),
        _ => verdict.word().into(),
    }
}

/// A source function, against which targets are checked.
#[derive(Clone)]
struct Case {
    prelude: String,
    /// Of the source and of the target, with `@_` for the name.
    headers: [String; 2],
    body: String,
    options: Options,
}

fn function(header: &str) -> Case {
    let (prelude, body) = Default::default();
    Case { prelude, headers: [header.into(), header.into()], body, options: Options::new(Version(22)) }
}

impl Case {
    /// Adds declarations, globals or metadata.
    fn with(mut self, prelude: &str) -> Self {
        self.prelude += prelude;
        self
    }

    fn on(mut self, version: u32) -> Self {
        self.options.version = Version(version);
        self
    }

    fn options(mut self, change: impl FnOnce(&mut Options)) -> Self {
        change(&mut self.options);
        self
    }

    /// Gives the following targets another header.
    fn target_header(mut self, header: &str) -> Self {
        self.headers[1] = header.into();
        self
    }

    /// Sets the source's body without checking it.
    fn body(mut self, body: &str) -> Self {
        self.body = body.into();
        self
    }

    /// Sets the source's body, which must refine itself.
    #[track_caller]
    fn source(self, body: &str) -> Self {
        self.body(body).correct(body)
    }

    /// Likewise for a source with runs past the bound.
    #[track_caller]
    fn looping_source(self, body: &str) -> Self {
        self.body(body).holds(body)
    }

    #[track_caller]
    fn verdict(&self, target: &str) -> Verdict {
        let [source_header, target_header] =
            [(0, "@src"), (1, "@tgt")].map(|(side, name)| self.headers[side].replace("@_", name));
        let (prelude, source) = (&self.prelude, &self.body);
        let module =
            module(&format!("{prelude};define {source_header} {{;{source};}};define {target_header} {{;{target};}}"));
        let [from, to] = ["src", "tgt"].map(|name| module.find_global(name).expect("both are defined"));
        Validator::new(self.options.clone()).check_functions(&module, from, &module, to).verdict
    }

    #[track_caller]
    fn expect(self, target: &str, accepts: impl Fn(&str) -> bool) -> Self {
        let verdict = self.verdict(target);
        let details = if let Verdict::Incorrect(found) = &verdict { found.to_string() } else { String::new() };
        assert!(accepts(&summary(&verdict)), "{}\nfor the target: {target}\n{details}", summary(&verdict));
        self
    }

    #[track_caller]
    fn is(self, expected: &str, target: &str) -> Self {
        self.expect(target, |found| found == expected)
    }

    #[track_caller]
    fn correct(self, target: &str) -> Self {
        self.is("correct", target)
    }

    /// Proved, perhaps only up to a bound.
    #[track_caller]
    fn holds(self, target: &str) -> Self {
        self.expect(target, |found| found == "correct" || found == "bounded")
    }

    /// Refuted without undef inputs, and in no known class.
    #[track_caller]
    fn incorrect(self, target: &str) -> Self {
        self.expect(target, |found| found.starts_with("incorrect: "))
    }

    #[track_caller]
    fn fails_by(self, fault: Fault, target: &str) -> Self {
        self.is(&format!("incorrect: {}", fault.word()), target)
    }

    /// The model cannot decide the pair and must say so, for this reason: running out of budget will not do.
    #[track_caller]
    fn beyond_model(self, reason: &str, target: &str) -> Self {
        self.expect(target, |found| found.starts_with("unknown: ") && found.contains(reason))
    }

    /// The source with `old` replaced.
    #[track_caller]
    fn edited(&self, old: &str, new: &str) -> String {
        assert!(self.body.contains(old), "the source has no `{old}`");
        self.body.replacen(old, new, 1)
    }

    #[track_caller]
    fn correct_edit(self, old: &str, new: &str) -> Self {
        let target = self.edited(old, new);
        self.correct(&target)
    }

    #[track_caller]
    fn incorrect_edit(self, old: &str, new: &str) -> Self {
        let target = self.edited(old, new);
        self.incorrect(&target)
    }

    /// `weak` is `strong` without some promise: it may be dropped, but not added.
    #[track_caller]
    fn only_drops(self, strong: &str, weak: &str) {
        self.clone().source(strong).correct(weak);
        self.source(weak).incorrect(strong);
    }
}
