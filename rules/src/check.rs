//! The one place where the validator is asked about written IR.

use gepard_referee::{Question, Referee, obstacle};
use gepard_validator::Verdict;

/// The verdict on a question about one pair.
pub(crate) fn check(referee: &mut Referee, question: &Question) -> Verdict {
    referee.judge(question).map_or_else(|error| obstacle(&error).into(), |mut judgements| judgements.remove(0).verdict)
}
