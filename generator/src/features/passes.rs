//! What each pass acts on, in terms of the generator's features.

use super::{Effect, Form, Trait};
use crate::Profile::{self, Alias, Calls, Constexpr, Devirt, Gep, Ipo, Loop, Memory, Scalar};

pub struct Pass {
    pub name: &'static str,
    pub profiles: &'static [Profile],
    /// The first is put into nearly every program.
    pub forms: &'static [Form],
    pub effects: &'static [Effect],
    pub traits: &'static [Trait],
}

impl Pass {
    /// Tilts nothing.
    pub const NONE: Pass = Pass { name: "", profiles: Profile::USUAL, forms: &[], effects: &[], traits: &[] };
}

macro_rules! passes {
    ($($name:literal: $profiles:expr, [$($form:ident),*], [$($effect:ident),*], [$($trait:ident),*];)*) => {
        const PASSES: &[Pass] = &[$(Pass {
            name: $name,
            profiles: $profiles,
            forms: &[$(Form::$form),*],
            effects: &[$(Effect::$effect),*],
            traits: &[$(Trait::$trait),*],
        }),*];

        /// The pipelines that a campaign runs unless it is told otherwise.
        pub const DEFAULT_PASSES: &[&str] = &[$($name),*];
    };
}

passes! {
    "instcombine": &[Scalar, Gep, Memory, Constexpr, Loop, Alias], [], [], [];
    "instsimplify": &[Scalar, Gep, Constexpr], [Idiom, Siblings], [], [FewInputs];
    "aggressive-instcombine": &[Scalar, Memory], [Widened, Pieces], [], [NativeWidths];
    "early-cse": &[Scalar, Gep, Memory, Alias], [Variant, Load], [], [FewInputs];
    "gvn": &[Scalar, Gep, Memory, Loop, Alias], [Variant, Load, Branch], [], [FewInputs];
    "newgvn": &[Scalar, Gep, Memory, Loop, Alias], [Variant, Load, Branch], [], [FewInputs];
    "sroa": &[Memory, Alias], [Load, Variable], [Store, Transfer], [Locals];
    "mem2reg": &[Scalar, Memory], [Variable], [], [];
    "dse": &[Memory, Alias], [], [Store, Fill, Overwrite], [Effects];
    "memcpyopt": &[Memory, Alias], [], [Transfer, Relay, Fill], [Effects];
    "simplifycfg": &[Scalar, Gep, Memory, Loop, Alias], [Branch, Switch], [Branch], [];
    "reassociate": &[Scalar, Constexpr], [Chain], [], [];
    "sccp": &[Scalar, Constexpr, Loop], [Branch, Cast], [Guard], [Constants];
    "correlated-propagation": &[Scalar, Loop], [Guarded, Branch], [Guard], [Related];
    "jump-threading": &[Scalar, Memory], [Threaded, Branch], [], [Related];
    "constraint-elimination": &[Scalar, Gep, Loop], [Guarded], [Guard], [Related];
    "separate-const-offset-from-gep": &[Gep], [], [], [Offsets, Target];
    "licm": &[Loop, Alias], [Load], [Store], [InvariantWork, Looping];
    "loop-rotate": &[Loop], [], [], [TestAtTop];
    "indvars": &[Loop], [], [], [];
    "loop-unroll": &[Loop], [], [], [ConstantTrips];
    "loop-deletion": &[Loop], [], [], [IdleLoops];
    "loop-idiom": &[Loop], [], [], [FillLoops, TestAtBottom, Target];
    "simple-loop-unswitch": &[Loop], [], [], [InvariantExits, TestAtBottom];
    "vector-combine": &[Scalar], [Lanewise, Lanes], [], [Vectors, NativeWidths, Target];
    "slp-vectorizer": &[Memory], [], [Adjacent], [NativeWidths, Effects, Target];
    "loop-vectorize": &[Loop], [], [], [ArrayLoops, TestAtBottom, NativeWidths, Target];
    "argpromotion": &[Ipo], [], [], [Readers];
    "deadargelim": &[Ipo], [], [], [];
    "inline": &[Ipo], [], [], [];
    "ipsccp": &[Ipo], [], [], [Constants];
    "globalopt": &[Ipo], [State], [State], [];
    "globaldce": &[Ipo, Devirt], [], [], [Leftovers];
    "mergefunc": &[Ipo], [], [], [Twins];
    "function-attrs": &[Ipo], [], [], [];
    "tailcallelim": &[Ipo], [], [], [Recursion];
    "wholeprogramdevirt": &[Devirt], [], [], [];
    "default<O2>": Profile::USUAL, [], [], [];
}

/// The names of a pipeline's passes, without their parameters.
pub fn names_in(pipeline: &str) -> impl Iterator<Item = &str> + Clone {
    const ADAPTORS: &[&str] = &["", "module", "cgscc", "function", "loop", "loop-mssa"];
    pipeline
        .split([',', '(', ')'])
        .map(|element| element.split('<').next().unwrap_or_default().trim())
        .filter(|name| !ADAPTORS.contains(name))
}

/// The passes that a pipeline names; `None` stands for one that is not in the table.
pub fn passes_in(pipeline: &str) -> impl Iterator<Item = Option<&'static Pass>> + Clone {
    names_in(pipeline).map(|name| PASSES.iter().find(|pass| pass.name.split('<').next() == Some(name)))
}

/// The pipelines that a campaign of this profile runs unless it is told otherwise.
pub fn passes_for(profile: Profile) -> Vec<&'static str> {
    if let Some(grammar) = crate::kernels::grammar_of(profile) {
        return crate::kernels::passes(grammar);
    }
    match profile {
        Calls => crate::frontend::passes().collect(),
        Profile::Scalable => vec!["loop-vectorize", "loop-vectorize,instcombine", "default<O2>"],
        _ => PASSES.iter().filter(|pass| pass.profiles.contains(&profile)).map(|pass| pass.name).collect(),
    }
}

/// The usual profiles on whose programs a pipeline acts; all of those if it has a pass that is not known.
pub fn profiles_for(pipeline: &str) -> &'static [Profile] {
    let lists = passes_in(pipeline).map(|pass| pass.map_or(Profile::USUAL, |pass| pass.profiles));
    let covers_the_rest = |list: &&[Profile]| lists.clone().flatten().all(|profile| list.contains(profile));
    lists.clone().find(covers_the_rest).unwrap_or(Profile::USUAL)
}
