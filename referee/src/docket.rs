//! A question as it has been read: the modules, what is to be judged in them, and what could not be read.

use gepard_ir::{GlobalId, Linkage, Module, ParseError, Reading, Unreadable};
use gepard_validator::{Judgement, MODULE, Modules, Options, Reason, Review, Roots, Side, Verdict};

use crate::question::{Question, Subjects};

pub(crate) struct Docket {
    source: Reading,
    target: Option<Reading>,
    subjects: Subjects,
}

/// A whole module goes by the name of its only function, if it has just one.
pub fn name_of_whole(module: &Module) -> &str {
    let mut defined = module.functions().filter(|(_, function)| !function.is_declaration());
    match (defined.next(), defined.next()) {
        (Some((only, _)), None) => &module.globals[only].name,
        _ => MODULE,
    }
}

impl Docket {
    /// The error is the verdict on a text of which nothing can be read.
    pub fn read(question: &Question) -> Result<Self, Box<Judgement>> {
        let refuse = |name: &str, side, error: ParseError| {
            let syntax = error.syntax.clone().unwrap_or_else(|| "IR that it takes to be malformed".to_owned());
            Box::new(unreadable(name, side, syntax, error.to_string()))
        };
        let source = gepard_ir::read(&question.source).map_err(|error| refuse(MODULE, Side::Source, error))?;
        let subjects = question.subjects.clone();
        let Some(text) = &question.target else { return Ok(Self { source, target: None, subjects }) };
        let whole = name_of_whole(&source.module);
        let target = gepard_ir::read(text).map_err(|error| refuse(whole, Side::Target, error))?;
        if source.unreadable.is_empty() && target.unreadable.is_empty() {
            return Ok(Self { source, target: Some(target), subjects });
        }
        let [source, target] =
            gepard_ir::read_pair(&question.source, text).map_err(|error| refuse(whole, Side::Target, error))?;
        Ok(Self { source, target: Some(target), subjects })
    }

    pub fn source(&self) -> &Module {
        &self.source.module
    }

    pub fn target(&self) -> &Module {
        &self.target.as_ref().unwrap_or(&self.source).module
    }

    pub fn modules(&self) -> Modules<'_> {
        Modules::new(self.source(), self.target())
    }

    pub fn review<'a>(&self, modules: &'a Modules, options: &'a Options) -> Review<'a> {
        match self.pairs() {
            Some(pairs) => Review::of_functions(modules, options, &pairs),
            None => Review::of_modules(modules, options),
        }
    }

    /// The functions to judge apart. `None` if the whole module has to be judged.
    fn pairs(&self) -> Option<Vec<Roots>> {
        let (source, target) = (self.source(), self.target());
        match &self.subjects {
            Subjects::All => None,
            Subjects::Only(names) => {
                let readable = names.iter().filter(|name| self.loss_of(name).is_none());
                readable.map(|name| Some([exported(source, name)?, exported(target, name)?])).collect()
            }
            Subjects::Pairs(pairs) => {
                let roots = |[from, to]: &[String; 2]| Some([source.find_global(from)?, target.find_global(to)?]);
                Some(pairs.iter().filter_map(roots).collect())
            }
        }
    }

    pub fn wants(&self, judgement: &Judgement) -> bool {
        self.subjects.include(&judgement.name)
    }

    /// The globals that were given up, each with the side whose text is the cause.
    fn losses(&self) -> impl Iterator<Item = (&Unreadable, Side)> {
        let sides = [(Some(&self.source), Side::Source), (self.target.as_ref(), Side::Target)];
        let lists = sides.into_iter().filter_map(|(reading, side)| Some((&reading?.unreadable, side)));
        let all = lists.flat_map(|(list, side)| list.iter().map(move |lost| (lost, side)));
        // The same global is listed again on the side where its cause lies.
        all.clone().filter(|(lost, _)| !lost.in_other_text).chain(
            all.filter(|(lost, _)| lost.in_other_text)
                .map(|(lost, side)| (lost, if side == Side::Source { Side::Target } else { Side::Source })),
        )
    }

    fn loss_of(&self, name: &str) -> Option<(&Unreadable, Side)> {
        self.losses().find(|(lost, _)| lost.name == name)
    }

    /// The verdicts on the subjects that cannot be read.
    pub fn unread(&self) -> Vec<Judgement> {
        let verdict = |name: &str, (lost, side): (&Unreadable, Side)| {
            unreadable(name, side, lost.cause.syntax.clone(), lost.to_string())
        };
        match &self.subjects {
            Subjects::All => {
                let mut seen = std::collections::HashSet::new();
                let distinct = self.losses().filter(|(lost, _)| seen.insert(&lost.name));
                let (bodies, others): (Vec<_>, Vec<_>) = distinct.partition(|(lost, _)| lost.is_function_body);
                // A declaration or a variable that no function's verdict answers for.
                let whole = others.first().filter(|_| bodies.is_empty()).map(|loss| verdict(MODULE, *loss));
                bodies.into_iter().map(|loss| verdict(&loss.0.name, loss)).chain(whole).collect()
            }
            Subjects::Only(names) => names.iter().filter_map(|name| Some(verdict(name, self.loss_of(name)?))).collect(),
            Subjects::Pairs(pairs) => {
                let loss = |[from, to]: &[String; 2]| self.loss_of(from).or_else(|| self.loss_of(to));
                pairs.iter().filter_map(|pair| Some(verdict(&pair[0], loss(pair)?))).collect()
            }
        }
    }

    /// What is left to say once the verdicts named `given` are out, so that nothing asked for goes without one.
    pub fn remainder(&self, given: &[String]) -> Vec<Judgement> {
        let unknown = |name: &str, reason| Judgement { name: name.to_owned(), verdict: Verdict::Unknown { reason } };
        let is_open = |name: &&String| !given.contains(name);
        match &self.subjects {
            Subjects::All if !given.is_empty() => Vec::new(),
            Subjects::All if exports_something(self.source()) => {
                vec![Judgement { name: MODULE.to_owned(), verdict: Verdict::Correct { source_always_ub: false } }]
            }
            Subjects::All => vec![unknown(MODULE, Reason::NothingExported)],
            Subjects::Only(names) => {
                names.iter().filter(is_open).map(|name| unknown(name, Reason::OnlyThroughCallers)).collect()
            }
            Subjects::Pairs(pairs) => {
                let open = pairs.iter().filter(|[from, _]| is_open(&from));
                open.map(|[from, to]| unknown(from, Reason::NoPartner { partner: gepard_ir::spell_global(to) }))
                    .collect()
            }
        }
    }
}

fn unreadable(name: &str, side: Side, syntax: String, message: String) -> Judgement {
    Judgement { name: name.to_owned(), verdict: Verdict::Unsupported(Reason::Unreadable { side, syntax, message }) }
}

/// The function of this name, if it has a body and other modules may call it.
fn exported(module: &Module, name: &str) -> Option<GlobalId> {
    let id = module.find_global(name)?;
    let is_local = matches!(module.globals[id].linkage, Linkage::Internal | Linkage::Private);
    module.globals[id].function().filter(|function| !is_local && !function.is_declaration()).map(|_| id)
}

/// Whether it has a definition that every target must keep.
fn exports_something(module: &Module) -> bool {
    module.order.iter().map(|&id| &module.globals[id]).any(|global| {
        use Linkage::{AvailableExternally, Internal, LinkOnce, LinkOnceOdr, Private};
        global.is_defined()
            && !matches!(global.linkage, Internal | Private | LinkOnce | LinkOnceOdr | AvailableExternally)
    })
}
