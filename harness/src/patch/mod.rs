//! What a diff of LLVM or of a plugin gives a campaign to aim at: its tests, its passes and the patterns of its C++.

mod diff;
mod fragment;
mod passes;
mod reach;
mod review;
mod samples;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gepard_generator::Sketch;
use gepard_llvm::{Llvm, Session};

pub(crate) use reach::{are_alike, traits};
pub use review::{Remark, RemarkKind, Review};
pub(crate) use review::{Subject, review};

use crate::error::{Error, refusable};
use crate::files;
use crate::judge::{Input, semantics_for};
use crate::text::stable_hash;

/// The folders of LLVM whose code passes run.
const OPTIMIZER: [&str; 3] = ["Transforms", "Analysis", "IR"];

#[derive(Clone, Debug)]
pub struct Patch {
    pub(crate) name: String,
    pub(crate) hash: u32,
    /// The functions that it adds to tests or changes there, with the RUN lines that are known, and their names.
    pub(crate) tests: Vec<(String, Input)>,
    pub(crate) sketches: Arc<[Sketch]>,
    /// For each file, what its pass may be called.
    pass_names: Vec<Vec<String>>,
    pub(crate) warnings: Vec<String>,
}

impl Patch {
    /// Reads the diff at `path`. What it does not show of a file comes from a checkout, if one is near.
    pub fn read(path: &Path, llvm: &Llvm) -> Result<Self, Error> {
        let (name, bytes) = (files::name_of(path), files::read(path, llvm.resources())?);
        let changes = diff::read(&name, &bytes)?;
        let roots = checkouts(path, llvm);
        let hash = stable_hash(&String::from_utf8_lossy(&bytes));
        let (mut tests, mut sketches, mut pass_names, mut warnings) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let plugins = &llvm.settings().plugins;
        for change in &changes {
            let whole = || change.checked_out(&roots, llvm.resources());
            match change.path.extension().and_then(|extension| extension.to_str()) {
                Some("ll") => {
                    let found =
                        samples::of(change, whole().as_deref(), semantics_for(llvm.version().major), &mut warnings);
                    pass_names
                        .extend(found.iter().any(samples::lacks_run_lines).then(|| passes::of_test(&change.path)));
                    tests.extend(found);
                }
                Some("cpp" | "cc" | "cxx" | "h" | "hpp" | "inc" | "def") if !change.is_in(&["test", "unittests"]) => {
                    let found: Vec<Sketch> = change.hunks.iter().filter_map(|it| Sketch::of_cpp(&it.code())).collect();
                    if change.is_in(&OPTIMIZER)
                        || !plugins.is_empty()
                        || !found.is_empty() && !change.is_in(&["CodeGen"])
                    {
                        let code: String = change.hunks.iter().map(diff::Hunk::code).chain(whole()).collect();
                        pass_names.extend(passes::of_code(&change.path, &code, plugins));
                        sketches.extend(found);
                    }
                }
                _ => {}
            }
        }
        if tests.is_empty() && pass_names.is_empty() {
            let unread: String = warnings.iter().map(|warning| format!("; {warning}")).collect();
            return Err(Error::Input(format!(
                "{name} has nothing to aim at: it changes no function of a test that runs `opt`, and no C++ of a pass{unread}"
            )));
        }
        Ok(Self { name, hash, tests, sketches: sketches.into(), pass_names, warnings })
    }

    /// The passes of this LLVM that its files are named after.
    pub(crate) fn passes(&self, session: &mut Session) -> Result<Vec<String>, Error> {
        let mut passes = Vec::new();
        for names in &self.pass_names {
            for name in names {
                if passes.contains(name) {
                    break;
                }
                if refusable(session.pipeline(name))?.is_ok() {
                    passes.push(name.clone());
                    break;
                }
            }
        }
        Ok(passes)
    }
}

/// The folders that the paths of a diff may start from: this one, the diff's, LLVM's and the plugins', and those above.
fn checkouts(patch: &Path, llvm: &Llvm) -> Vec<PathBuf> {
    let places = [Path::new("."), patch].into_iter().chain(llvm.files()).filter_map(|place| place.canonicalize().ok());
    places.flat_map(|place| place.ancestors().map(Path::to_owned).collect::<Vec<_>>()).collect()
}
