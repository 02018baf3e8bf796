//! The one place where the validator is asked about written IR.

use gepard_process::Error;
use gepard_referee::{Question, Referee, reason_for};
use gepard_validator::{Reason, Verdict};

/// The verdict on a question about one pair.
pub(crate) fn check(referee: &mut Referee, question: &Question) -> Verdict {
    let reason = match referee.judge(question) {
        Ok(mut judgements) => return judgements.remove(0).verdict,
        Err(Error::Halted(halted)) => reason_for(halted),
        Err(Error::Io(error)) => Reason::InternalError(format!("cannot start a worker: {error}")),
    };
    reason.into()
}
