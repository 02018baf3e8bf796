//! Messages between a referee and its worker. The first is the size of the worker's stack.

use std::borrow::Cow;

use gepard_validator::{Counterexample, Options, Reason, RunOptions, Stats, Task};
use serde::{Deserialize, Serialize};

use crate::question::Question;

#[derive(Serialize, Deserialize)]
pub(crate) enum Request<'a> {
    /// Is answered by a `Vec<Judgement>`.
    Judge { question: Cow<'a, Question<'a>>, options: Options },
    /// Is answered by an `Option<Judgement>` for each verdict, and then by `None`.
    JudgeAloud { question: Cow<'a, Question<'a>>, options: Options },
    /// Has no answer. The tasks that follow are of this question.
    Open(Cow<'a, Question<'a>>),
    /// Is answered by a `Verdict`.
    Decide { task: Task, options: Options },
    /// Is answered by an `Option<Judgement>`.
    Retry { question: Cow<'a, Question<'a>>, earlier: Box<Counterexample>, options: Options },
    /// Is answered by a `Result<Run, String>`.
    Run { module: Cow<'a, str>, function: Cow<'a, str>, options: RunOptions },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Answer<T> {
    pub result: Result<T, Reason>,
    pub stats: Stats,
}
