//! Where the module of a case comes from, and making it.

use std::path::PathBuf;
use std::sync::Arc;

use arbitrary::Unstructured;
use gepard_generator::{Profile, Sketch, generate, mutate, vary};
use gepard_ir::{Module, Version};

use super::seeds::Sample;
use crate::judge::Input;
use crate::text::body;

const MOST_MUTATIONS: u8 = 4;
const VARIATION_COUNTS: [u8; 8] = [1, 1, 1, 2, 2, 2, 3, 4];
const MUTANT: &str = "mutated from ";

#[derive(Clone, Debug)]
pub(super) enum Source {
    Generated(Profile),
    Seed(Arc<Sample>),
    /// A file of the corpus that an earlier campaign left.
    Stored(PathBuf),
    Mutant {
        parent: Arc<Sample>,
        donor: Arc<Sample>,
    },
    /// A mutant that stays close to its parent.
    Variant(Arc<Sample>),
    /// Drawn from the C++ of a patch.
    Sketched(Arc<[Sketch]>),
}

impl Source {
    /// The module, and a few words on where it came from. `None` for a file of the corpus that is gone or spoilt, or a drawing
    /// that fails.
    pub fn make(&self, bytes: &[u8], passes: &str, version: Version) -> Option<(Input, String)> {
        match self {
            Self::Generated(profile) => {
                Some((generated(bytes, *profile, passes, version), format!("profile {profile}")))
            }
            Self::Seed(sample) => Some((Input::parse("", &sample.text).ok()?, sample.origin.clone())),
            Self::Stored(path) => {
                let module = Input::parse("", &body(&std::fs::read_to_string(path).ok()?)).ok()?.module;
                // It may have been written for another version.
                module
                    .unsupported_by(version)
                    .is_none()
                    .then(|| (Input::from_module(module, version), "the corpus".to_owned()))
            }
            Self::Mutant { parent, donor } => {
                let (module, donor) = (gepard_ir::parse(&parent.text).ok()?, gepard_ir::parse(&donor.text).ok());
                let origin = format!("{MUTANT}{}", parent.origin.trim_start_matches(MUTANT));
                Some((mutant(&mut Unstructured::new(bytes), module, donor.as_ref(), version), origin))
            }
            Self::Variant(parent) => {
                let (bytes, mut module) = (&mut Unstructured::new(bytes), gepard_ir::parse(&parent.text).ok()?);
                for _ in 0..*bytes.choose(&VARIATION_COUNTS).ok()? {
                    vary(bytes, &mut module, version);
                }
                module.tidy_names();
                Some((
                    Input::from_module(module, version),
                    format!("{MUTANT}{}", parent.origin.trim_start_matches(MUTANT)),
                ))
            }
            Self::Sketched(sketches) => {
                let bytes = &mut Unstructured::new(bytes);
                let mut module = bytes.choose(sketches).ok()?.draw(bytes, version)?;
                module.tidy_names();
                Some((Input::from_module(module, version), "the patch's C++".to_owned()))
            }
        }
    }
}

pub(super) fn generated(bytes: &[u8], profile: Profile, passes: &str, version: Version) -> Input {
    let mut config = gepard_generator::Config::new(profile, version);
    config.pass_hint = Some(passes.to_owned());
    Input::from_module(generate(&mut Unstructured::new(bytes), &config).expect("any bytes give a module"), version)
}

pub(super) fn mutant(bytes: &mut Unstructured, mut module: Module, donor: Option<&Module>, version: Version) -> Input {
    for _ in 0..bytes.int_in_range(1..=MOST_MUTATIONS).unwrap_or(1) {
        mutate(bytes, &mut module, donor, version);
    }
    // Rewrites are recognized by the names of values, so each needs one.
    module.tidy_names();
    Input::from_module(module, version)
}

/// Well-mixed numbers that follow from a campaign's seed and a case's number (SplitMix64).
pub(super) struct Lots(u64);

impl Lots {
    pub fn new(seed: u64, number: u64) -> Self {
        Self(Self(seed).next() ^ Self(!number).next())
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.next() % bound as u64) as usize
    }

    /// From 0 up to but not including 1.
    pub fn fraction(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn mutant_of(&mut self, samples: &[Arc<Sample>]) -> Source {
        let [parent, donor] = [(); 2].map(|()| samples[self.below(samples.len())].clone());
        Source::Mutant { parent, donor }
    }
}
