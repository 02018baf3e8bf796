//! The files and the hunks of a unified diff.

use std::path::{Component, Path, PathBuf};

use diffy::Line;
use diffy::patch_set::{ParseOptions, PatchSet};
use gepard_process::Resources;

use crate::error::Error;
use crate::files;

pub(super) struct Change {
    /// As the diff gives it, mostly after a `b/`.
    pub path: PathBuf,
    pub is_new: bool,
    pub hunks: Vec<Hunk>,
}

pub(super) struct Hunk {
    /// The start of the line that opens the function around it.
    pub heading: String,
    pub lines: Vec<(Side, String)>,
}

/// Where a line stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Old,
    Both,
    New,
}

/// The files that are there after the patch. One that several commits change comes several times.
pub(super) fn read(name: &str, bytes: &[u8]) -> Result<Vec<Change>, Error> {
    // A diff may span files in any encoding, and only its IR and C++ matter.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let text: String = text.lines().flat_map(|line| [line, "\n"]).collect();
    if !text.lines().any(|line| line.starts_with("@@ -")) {
        let cure = if text.contains('\x1b') { "give git --no-color" } else { "`git diff` writes one" };
        return Err(Error::Input(format!("{name} is no unified diff, or changes no line; {cure}")));
    }
    let is_from_git = text.lines().any(|line| line.starts_with("diff --git "));
    let options = if is_from_git { ParseOptions::gitdiff() } else { ParseOptions::unidiff() };
    let mut changes = Vec::new();
    for file in PatchSet::parse(&text, options) {
        let file = file.map_err(|error| {
            let whole =
                changes.last().map(|it: &Change| format!(", after the changes to {}", it.plain_path().display()));
            // What precedes the cause counts bytes from the start of one file's part.
            let cause = error.to_string().rsplit(": ").next().unwrap_or_default().to_owned();
            Error::Input(format!("{name} is cut short or garbled{}: {cause}", whole.unwrap_or_default()))
        })?;
        let Some(patch) = file.patch().as_text().filter(|_| !file.operation().is_delete()) else { continue };
        let hunks = patch.hunks().iter().map(|hunk| Hunk {
            heading: hunk.function_context().unwrap_or_default().trim().to_owned(),
            lines: hunk.lines().iter().map(line).collect(),
        });
        let path = patch.modified().unwrap_or_default().into();
        changes.push(Change { path, is_new: file.operation().is_create(), hunks: hunks.collect() });
    }
    Ok(changes)
}

fn line(line: &Line<str>) -> (Side, String) {
    let (side, text) = match line {
        Line::Delete(text) => (Side::Old, text),
        Line::Context(text) => (Side::Both, text),
        Line::Insert(text) => (Side::New, text),
    };
    (side, text.trim_end().to_owned())
}

impl Hunk {
    /// Its lines after the patch.
    pub fn after(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().filter(|(side, _)| *side != Side::Old).map(|(_, line)| line.as_str())
    }

    /// All that it shows. What a removed line matched is as telling as what a new one does.
    pub fn code(&self) -> String {
        let removed = self.lines.iter().filter(|(side, _)| *side == Side::Old).map(|(_, line)| line.as_str());
        [self.heading.as_str(), ";"].into_iter().chain(self.after()).chain(removed).flat_map(|it| [it, "\n"]).collect()
    }
}

impl Change {
    pub fn is_in(&self, folders: &[&str]) -> bool {
        self.path.iter().any(|part| folders.iter().any(|folder| part == *folder))
    }

    /// The path without git's prefix.
    pub fn plain_path(&self) -> &Path {
        self.path.strip_prefix("b").unwrap_or(&self.path)
    }

    /// The whole file, from below one of `roots`. It may be from before the patch or after.
    pub fn checked_out(&self, roots: &[PathBuf], resources: &Resources) -> Option<String> {
        // Whoever wrote the diff need not be trusted.
        let stays_below = self.path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let is_below = |root: &&PathBuf| {
            root.join(self.plain_path()).canonicalize().is_ok_and(|it| it.starts_with(root) && it.is_file())
        };
        let path =
            roots.iter().filter(|root| stays_below && root.parent().is_some()).find(is_below)?.join(self.plain_path());
        files::decode(&path, &files::read(&path, resources).ok()?).ok()
    }
}
