//! Valid LLVM IR programs from unstructured bytes. This crate knows neither Z3 nor LLVM.
//!
//! Every choice comes from the bytes, so the same bytes and [`Config`] rebuild the same program.
//!
//! ```
//! use gepard_generator::{Config, Profile, generate, seed_bytes};
//! use gepard_ir::Version;
//!
//! let bytes = seed_bytes(1, 0);
//! let config = Config::new(Profile::Scalar, Version::DEFAULT);
//! let module = generate(&mut arbitrary::Unstructured::new(&bytes), &config)?;
//! assert!(module.print(config.version).contains("define "));
//! # Ok::<(), arbitrary::Error>(())
//! ```

mod builder;
mod dialect;
mod dice;
mod fault;
mod features;
mod frontend;
mod kernels;
mod mutation;
mod profile;
mod program;
mod seeds;
mod sketch;

pub use fault::plant_fault;
pub use features::{DEFAULT_PASSES, passes_for, profiles_for};
pub use mutation::{Form, forms, mutate, rephrase, vary};
pub use profile::{Profile, UnknownProfile};
pub use seeds::SEEDS;
pub use sketch::Sketch;

use arbitrary::Unstructured;
use dice::Dice;
use features::Features;
use gepard_ir::{Module, Version};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

/// What kind of program to generate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    pub profile: Profile,
    /// The program uses only what this version of LLVM accepts.
    pub version: Version,
    /// A pipeline, towards whose passes the program's features are tilted.
    pub pass_hint: Option<String>,
}

impl Config {
    pub fn new(profile: Profile, version: Version) -> Self {
        Self { profile, version, pass_hint: None }
    }
}

/// A module that exports one function, `@f`, and may have helpers for it. Any bytes, even none, give a valid module.
pub fn generate(input: &mut Unstructured, config: &Config) -> arbitrary::Result<Module> {
    Ok(Dice::roll(input, |dice| match (config.profile, kernels::grammar_of(config.profile)) {
        (_, Some(grammar)) => kernels::program(dice, grammar, config.version),
        (Profile::Calls, _) => frontend::program(dice, config),
        _ => program::program(dice, Features::draw(dice, config), config.version),
    }))
}

/// The bytes of one case of a campaign, the same on every machine. They are more than a program uses.
pub fn seed_bytes(seed: u64, case: u64) -> Vec<u8> {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    let mut stream = ChaCha8Rng::from_seed(key);
    stream.set_stream(case);
    let mut bytes = vec![0; 2048];
    stream.fill_bytes(&mut bytes);
    bytes
}
