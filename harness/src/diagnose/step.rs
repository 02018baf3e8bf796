//! Finds the pass run at which a pipeline fails to give a result.

use gepard_llvm::{Pipeline, Session, Step};

use crate::error::Error;

/// A trace prints the whole module at each pass run on each function. Past this product of the module's bytes and its
/// functions, only the runs on one function are traced.
const FULL_TRACE_LIMIT: usize = 1 << 20;

pub(crate) fn is_large(module: &str) -> bool {
    module.len() * module.matches("\ndefine ").count() > FULL_TRACE_LIMIT
}

fn function_to_trace(session: &mut Session, input: &str, pipeline: &Pipeline) -> Result<Option<String>, Error> {
    Ok(if is_large(input) { session.last_function(input, pipeline)? } else { None })
}

/// The pass run that does not end.
pub(crate) fn stuck_step(session: &mut Session, input: &str, pipeline: &Pipeline) -> Result<Option<Step>, Error> {
    let function = function_to_trace(session, input, pipeline)?;
    let steps = session.trace_hang(input, pipeline, function.as_deref())?.steps;
    Ok(steps.into_iter().find(|step| step.output.is_none()))
}

/// The pass run that dies. One that leaves invalid IR is at fault even if a later one is the one to die of it.
pub(crate) fn failing_step(session: &mut Session, input: &str, pipeline: &Pipeline) -> Result<Option<Step>, Error> {
    let function = function_to_trace(session, input, pipeline)?;
    for step in session.trace(input, pipeline, function.as_deref())?.steps {
        match &step.output {
            Some(output) if session.reprint(output)?.is_some() => {}
            _ => return Ok(Some(step)),
        }
    }
    Ok(None)
}
