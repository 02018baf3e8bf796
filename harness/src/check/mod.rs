//! The forms of `gepard check`. Each tells its verdicts as it reaches them.

mod each_pass;
mod pairs;
mod passes;
mod row;

use gepard_referee::{News, Question, Referee, Subjects};

pub use pairs::{Pairing, pairs};
pub use passes::{Depth, as_the_file_says, passes, result_of};
pub use row::{Row, Run, StepVerdict};

use crate::error::Error;
use crate::judge::{Input, Judged, names_pipelines};
use crate::text::header;

/// What a running check has to say.
pub enum Event<'a> {
    /// The verdicts that follow are on this way to run the file, one of several.
    Heading(String),
    /// About this many more verdicts are to come.
    Expect(usize),
    /// What is being done, where that gives no verdict for a while.
    Doing(String),
    Warning(String),
    Row(&'a Row<'a>),
    /// After the rows of a run of passes.
    Ran(&'a Run),
}

pub type Observer<'a> = &'a mut dyn FnMut(Event);

/// Which functions to judge. The default is all.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub functions: Vec<String>,
    /// Either of these picks one pair; the other defaults to `src` or `tgt`.
    pub source_function: Option<String>,
    pub target_function: Option<String>,
    /// Whether each source is to refine its target.
    pub is_reversed: bool,
}

impl Selection {
    pub fn names_pair(&self) -> bool {
        self.source_function.is_some() || self.target_function.is_some()
    }

    /// Refuses a name that is not defined.
    fn pair(&self, source: &Input, target: &Input) -> Result<Option<Subjects>, Error> {
        self.functions.iter().try_for_each(|name| source.require_function(name))?;
        if !self.names_pair() {
            return Ok(None);
        }
        let from = self.source_function.as_deref().unwrap_or("src");
        let to = self.target_function.as_deref().unwrap_or("tgt");
        source.require_function(from)?;
        target.require_function(to)?;
        Ok(Some(self.pairs(vec![[from.to_owned(), to.to_owned()]])))
    }

    fn pairs(&self, mut pairs: Vec<[String; 2]>) -> Subjects {
        pairs.iter_mut().filter(|_| self.is_reversed).for_each(|pair| pair.reverse());
        Subjects::Pairs(pairs)
    }
}

/// What a file that is given alone asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Pairs,
    Passes,
    /// Neither may hide the other.
    Both,
}

impl Form {
    pub fn of(input: &Input) -> Self {
        // In a reproducer, such names are by chance.
        let has_pairs = header(&input.text, "format").is_none() && !Pairing::of(input, &[]).whole.is_empty();
        match (names_pipelines(&input.text), has_pairs) {
            (false, _) => Self::Pairs,
            (true, false) => Self::Passes,
            (true, true) => Self::Both,
        }
    }
}

fn require_definition(source: &Input) -> Result<(), Error> {
    let complaint = || Error::Usage("nothing to check: the source defines no function or global".to_owned());
    source.defines_anything().then_some(()).ok_or_else(complaint)
}

/// Judges every function of `source` that `target` must preserve.
pub fn modules(
    referee: &mut Referee,
    [source, target]: [&Input; 2],
    selection: &Selection,
    observe: Observer,
) -> Result<(), Error> {
    require_definition(source)?;
    let subjects = selection.pair(source, target)?.unwrap_or_else(|| Subjects::named(&selection.functions));
    let [source, target] = if selection.is_reversed { [target, source] } else { [source, target] };
    tell_all(referee, &Question { subjects, ..Question::modules(&source.text, &target.text) }, observe)
}

fn tell_all(referee: &mut Referee, question: &Question, observe: Observer) -> Result<(), Error> {
    Ok(referee.judge_aloud(question, &mut |news| match news {
        News::Expect(count) => observe(Event::Expect(count)),
        News::Verdict(judgement) => observe(Event::Row(&Judged::from(judgement).into())),
    })?)
}
