//! Verdicts on disk, by the content of their questions. Losing one only costs time, so no failure here is an error.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// What another build of gepard has not added to for this long is removed.
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);

pub struct Cache {
    /// Each build of gepard has its own.
    folder: Option<PathBuf>,
}

impl Cache {
    /// `GEPARD_CACHE`, or else gepard's folder in the user's cache.
    pub fn home() -> Option<PathBuf> {
        let given = std::env::var_os("GEPARD_CACHE").filter(|path| !path.is_empty());
        given.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("gepard")))
    }

    pub fn open() -> Self {
        let folder = || {
            let program = fs::metadata(std::env::current_exe().ok()?).ok()?;
            let build = blake3::hash(format!("{:?}", (program.len(), program.modified().ok()?)).as_bytes());
            let builds = Self::home()?.join("verdicts");
            let own = builds.join(&build.to_hex()[..16]);
            if !own.exists() {
                remove_stale(&builds);
            }
            fs::create_dir_all(&own).ok().map(|()| own)
        };
        Self { folder: folder() }
    }

    pub(crate) fn key(&self, question: &impl Serialize) -> String {
        blake3::hash(&serde_json::to_vec(question).unwrap_or_default()).to_hex().to_string()
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.folder.as_ref()?.join(key)).ok()?).ok()
    }

    pub(crate) fn put(&self, key: &str, answer: &impl Serialize) {
        let write = || {
            let folder = self.folder.as_ref()?;
            let mut file = tempfile::NamedTempFile::new_in(folder).ok()?;
            file.write_all(&serde_json::to_vec(answer).ok()?).ok()?;
            file.persist(folder.join(key)).ok()
        };
        write();
    }
}

fn remove_stale(builds: &Path) {
    for entry in fs::read_dir(builds).into_iter().flatten().flatten() {
        let age = entry.metadata().ok().and_then(|metadata| metadata.modified().ok()?.elapsed().ok());
        let is_ours =
            entry.file_name().len() == 16 && entry.file_name().as_encoded_bytes().iter().all(u8::is_ascii_hexdigit);
        if is_ours && age.is_some_and(|age| age > KEPT_FOR) {
            drop(fs::remove_dir_all(entry.path()));
        }
    }
}
