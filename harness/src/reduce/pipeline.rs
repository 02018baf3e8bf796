//! Shrinks a pipeline whose failure no pass shows alone, as when one pass leaves a stale analysis to another.

use super::search::Search;
use crate::error::Error;
use crate::judge::Input;

/// Drops each pass that the failure does not need.
pub(super) fn shrink(search: &mut Search, input: &Input, mut passes: String) -> Result<String, Error> {
    let pipeline = search.oracle().session.pipeline(&passes)?;
    if pipeline.is_single_pass() {
        return Ok(passes);
    }
    if pipeline.has_default() {
        let session = &mut search.oracle().session;
        let mut spelled_out = Vec::new();
        for step in session.trace_hang(&input.text, &pipeline, None)?.steps.iter().take(MOST_STEPS) {
            spelled_out.extend(session.pipelines_for(step, &pipeline)?.first().map(|pass| pass.written().to_owned()));
        }
        spelled_out.dedup();
        if !spelled_out.is_empty() && search.accepts(input, &spelled_out.join(","))? {
            passes = spelled_out.join(",");
        }
    }
    let mut position = 0;
    while let Some(shorter) = without_pass(&passes, position).filter(|_| !search.is_stopped()) {
        if !shorter.is_empty() && search.accepts(input, &shorter)? {
            passes = shorter;
        } else {
            position += 1;
        }
    }
    Ok(passes)
}

/// Naming the pass of a step starts processes, so a longer trace is not spelled out in full.
const MOST_STEPS: usize = 64;

/// `pipeline` without the pass at `position`, and without the adaptors that only held that pass.
fn without_pass(pipeline: &str, position: usize) -> Option<String> {
    let mut offset = 0;
    let mut passes = pipeline.split_inclusive([',', '(', ')']).filter_map(|piece| {
        let (start, name) = (offset, piece.trim_end_matches([',', ')']));
        offset += piece.len();
        (!name.trim().is_empty() && !name.ends_with('(')).then_some((start, start + name.len()))
    });
    let (start, end) = passes.nth(position)?;
    let (mut before, mut after) = (&pipeline[..start], &pipeline[end..]);
    while let (Some(adaptor), Some(rest)) = (before.strip_suffix('('), after.strip_prefix(')')) {
        (before, after) = (adaptor.trim_end_matches(|character| !",(".contains(character)), rest);
    }
    Some(match after.strip_prefix(',') {
        Some(rest) => format!("{before}{rest}"),
        None => format!("{}{after}", before.trim_end_matches(',')),
    })
}

#[cfg(test)]
mod tests {
    use super::without_pass;

    #[test]
    fn an_adaptor_goes_with_its_last_pass() {
        let pipeline = "sroa,function(gvn<pre;memdep>,loop(indvars)),dse";
        let shorter: Vec<_> = (0..).map_while(|position| without_pass(pipeline, position)).collect();
        let expected = [
            "function(gvn<pre;memdep>,loop(indvars)),dse",
            "sroa,function(loop(indvars)),dse",
            "sroa,function(gvn<pre;memdep>),dse",
            "sroa,function(gvn<pre;memdep>,loop(indvars))",
        ];
        assert_eq!(shorter, expected);
        assert_eq!(without_pass("function(gvn)", 0).as_deref(), Some(""));
    }
}
