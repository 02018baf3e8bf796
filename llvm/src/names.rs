//! The name of a pass in a pipeline, from that of its class.

/// Passes whose name in a pipeline does not follow from their class's.
const IRREGULAR_NAMES: [(&str, &str); 24] = [
    ("AggressiveInstCombinePass", "aggressive-instcombine"),
    ("ArgumentPromotionPass", "argpromotion"),
    ("CallSiteSplittingPass", "callsite-splitting"),
    ("ConstantMergePass", "constmerge"),
    ("CorrelatedValuePropagationPass", "correlated-propagation"),
    ("DeadArgumentEliminationPass", "deadargelim"),
    ("IndVarSimplifyPass", "indvars"),
    ("InferFunctionAttrsPass", "inferattrs"),
    ("InlinerPass", "inline"),
    ("AlwaysInlinerPass", "always-inline"),
    ("LoopFullUnrollPass", "loop-unroll-full"),
    ("LoopIdiomRecognizePass", "loop-idiom"),
    ("LoopInstSimplifyPass", "loop-instsimplify"),
    ("LoopLoadEliminationPass", "loop-load-elim"),
    ("LoopSimplifyCFGPass", "loop-simplifycfg"),
    ("LoopStrengthReducePass", "loop-reduce"),
    ("LowerExpectIntrinsicPass", "lower-expect"),
    ("MergeFunctionsPass", "mergefunc"),
    ("MergedLoadStoreMotionPass", "mldst-motion"),
    ("PostOrderFunctionAttrsPass", "function-attrs"),
    ("PromotePass", "mem2reg"),
    ("ReversePostOrderFunctionAttrsPass", "rpo-function-attrs"),
    ("StraightLineStrengthReducePass", "slsr"),
    ("TailCallElimPass", "tailcallelim"),
];

/// `GVNSinkPass` gives `gvn-sink` and `gvnsink`.
pub(crate) fn guessed_names(class: &str) -> Vec<String> {
    if let Some((_, name)) = IRREGULAR_NAMES.iter().find(|(irregular, _)| *irregular == class) {
        return vec![(*name).to_owned()];
    }
    let stem: Vec<char> = class.rsplit("::").next().unwrap_or(class).trim_end_matches("Pass").chars().collect();
    let mut dashed = String::new();
    for (index, letter) in stem.iter().enumerate() {
        let next_to_lower = |offset| stem.get(index.wrapping_add_signed(offset)).is_some_and(|it| it.is_lowercase());
        if index > 0 && letter.is_uppercase() && (next_to_lower(-1) || next_to_lower(1)) {
            dashed.push('-');
        }
        dashed.push(letter.to_ascii_lowercase());
    }
    let mut names = vec![dashed.replace('-', ""), dashed];
    names.dedup();
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_guessed_from_classes() {
        assert_eq!(guessed_names("GVNSinkPass"), ["gvnsink", "gvn-sink"]);
        assert_eq!(guessed_names("EarlyCSEPass"), ["earlycse", "early-cse"]);
        assert_eq!(guessed_names("{anonymous}::SROAPass"), ["sroa"]);
        assert_eq!(guessed_names("PromotePass"), ["mem2reg"]);
    }
}
