//! Rewrite rules: their language, proofs across widths, and applying them. This crate does not know campaigns.
//!
//! A rule has no meaning of its own. At each assignment of types it is written out as a pair of IR functions, and the
//! validator judges those. Under masks, one such pair stands for all widths. Only the automaton proves by itself. The
//! validator checks the narrowest cases of both.
//!
//! ```
//! use gepard_rules::{Prover, parse};
//! use gepard_validator::Options;
//!
//! let rules = parse("%r = sub %x, C\n=>\n%r = add nsw %x, -C", "example")?;
//! let prover = Prover::new(&Default::default(), Options::new(gepard_ir::Version::DEFAULT));
//! let proof = prover.prove(&rules[0])?;
//! assert_eq!(proof.word(), "incorrect");
//! assert_eq!(prover.advise(&rules[0], &proof)[0].text, "drop nsw from %r");
//! # Ok::<(), gepard_rules::Error>(())
//! ```

mod advice;
mod agenda;
mod branches;
mod builtin;
mod check;
mod emit;
mod examples;
mod flow;
mod instance;
mod loops;
mod lower;
mod masks;
mod opcode;
mod pair;
mod print;
mod report;
mod retype;
mod rounds;
mod rule;
mod soundness;
mod streams;
mod syntax;
#[cfg(test)]
mod tests;
mod typing;
mod widen;

pub use advice::{Advice, AdviceKind};
pub use agenda::{Agenda, Item, Widths};
pub use emit::{proofs, seeds, tests};
pub use loops::{Cycle, LoopFinder, Termination};
pub use pair::Pair;
pub use report::Report;
pub use rule::{Error, Rule};
pub use soundness::{Proof, Prover};
pub use syntax::parse;
