//! The user's files: reading them within the memory, finding them, and writing only over what gepard wrote.
//!
//! A file that gepard writes where the user says ends in a *seal*, a comment with a hash of the rest. So one that was
//! written by anything else, or edited since, is told apart.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use gepard_process::Resources;
use walkdir::WalkDir;

use crate::error::Error;
use crate::text::stable_hash;

pub const STANDARD_STREAM: &str = "-";
/// No input may be larger than this part of the memory.
const MEMORY_PER_INPUT_BYTE: u64 = 32;

/// Writes a file in one step, so that a report never reads half of it.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        let folder = path.parent().expect("it is in a folder");
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        file.as_file().set_permissions(fs::Permissions::from_mode(0o644))?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(Error::at(path))
}

/// How messages name a file.
pub fn name_of(path: &Path) -> String {
    if path == Path::new(STANDARD_STREAM) { "<stdin>".to_owned() } else { path.display().to_string() }
}

fn open(path: &Path) -> io::Result<File> {
    if path == Path::new(STANDARD_STREAM) {
        Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
    } else {
        File::open(path)
    }
}

/// Reads a file, or standard input for `-`, and makes room to work on it.
pub fn read(path: &Path, resources: &Resources) -> Result<Vec<u8>, Error> {
    let (most, mut bytes) = (resources.total_bytes() / MEMORY_PER_INPUT_BYTE, Vec::new());
    open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes)).map_err(Error::at(path))?;
    if bytes.len() as u64 > most {
        let (name, most) = (name_of(path), most >> 20);
        return Err(Error::Input(format!("{name}: it is over {most} MiB; raise --memory, or extract a part of it")));
    }
    resources.make_room(bytes.len() as u64)?;
    Ok(bytes)
}

/// The bytes of the file `path` as text.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<String, Error> {
    gepard_ir::clean_text(bytes).map_err(|error| Error::Input(format!("{}:{error}", name_of(path))))
}

/// The files below a folder that have one of these extensions, in order of name. Hidden ones are left out, and so are
/// links to folders, which may form a cycle.
pub(crate) fn below(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Error> {
    let is_hidden =
        |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| !is_hidden(entry)) {
        let path = entry.map_err(|error| Error::at(folder)(error.into()))?.into_path();
        if path.extension().is_some_and(|found| extensions.iter().any(|wanted| found == *wanted)) && !path.is_dir() {
            files.push(path);
        }
    }
    Ok(files)
}

fn identity(path: &Path) -> Option<(u64, u64)> {
    let is_stdin = path == Path::new(STANDARD_STREAM);
    let metadata = if is_stdin { open(path).and_then(|file| file.metadata()) } else { fs::metadata(path) };
    metadata.ok().filter(fs::Metadata::is_file).map(|file| (file.dev(), file.ino()))
}

/// A place that the user named, and that gepard may write to.
pub struct OutputFile {
    path: PathBuf,
    /// Such as a pipe or a device, which is written in place.
    is_stream: bool,
}

impl OutputFile {
    /// Refuses a file that is one of `inputs`, or that holds anything but what gepard wrote.
    pub fn claim(path: &Path, inputs: &[&Path]) -> Result<Self, Error> {
        let refuse = |why: &str| Err(Error::Usage(format!("{} {why}", path.display())));
        if path.is_dir() {
            return refuse("is a folder; name a file");
        }
        let target = identity(&Path::new(".").join(path));
        if target.is_some() && inputs.iter().any(|input| identity(input) == target) {
            return refuse("is the input, which is never overwritten");
        }
        let is_device = path.starts_with("/dev") && !path.starts_with("/dev/shm");
        let file = Self { path: path.to_owned(), is_stream: is_device || target.is_none() && path.exists() };
        if !file.is_stream && !file.is_free()? {
            return refuse(
                "exists, and is not as gepard wrote it; name another file, or remove it if it is not needed",
            );
        }
        Ok(file)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_stream(&self) -> bool {
        self.is_stream
    }

    fn is_free(&self) -> Result<bool, Error> {
        let text = match fs::read_to_string(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(true),
            Err(error) if error.kind() == ErrorKind::InvalidData => return Ok(false),
            text => text.map_err(Error::at(&self.path))?,
        };
        let content = text.trim_end().rfind('\n').map_or("", |end| &text[..=end]);
        Ok(text.is_empty() || text == self.sealed(content))
    }

    fn sealed(&self, content: &str) -> String {
        let content = if content.ends_with('\n') { content.to_owned() } else { format!("{content}\n") };
        let words = format!("Written by gepard ({:08x})", stable_hash(&content));
        let is_markdown = self.path.extension().is_some_and(|extension| extension == "md");
        if is_markdown { format!("{content}<!-- {words} -->\n") } else { format!("{content}; {words}\n") }
    }

    /// Replaces the file in one step.
    pub fn write(&self, text: &str) -> Result<(), Error> {
        if self.is_stream {
            let file = File::options().append(true).open(&self.path);
            return file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(Error::at(&self.path));
        }
        let path = &self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let write = || {
            let mut file =
                tempfile::Builder::new().permissions(fs::Permissions::from_mode(0o666)).tempfile_in(folder)?;
            file.write_all(self.sealed(text).as_bytes())?;
            file.persist(path).map(drop).map_err(|error| error.error)
        };
        write().map_err(Error::at(&self.path))
    }

    /// Removes what an earlier run left there.
    pub fn clear(&self) -> Result<(), Error> {
        let is_stale = !self.is_stream && self.path.exists();
        if is_stale { fs::remove_file(&self.path).map_err(Error::at(&self.path)) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_empty_file_or_one_as_gepard_wrote_it_is_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["a.ll", "a.md"] {
            let path = folder.path().join(name);
            fs::write(&path, "").unwrap();
            OutputFile::claim(&path, &[]).unwrap().write("one\n\n").unwrap();
            OutputFile::claim(&path, &[]).unwrap().write("two").unwrap();
            assert!(OutputFile::claim(&path, &[&path]).is_err());
            fs::write(&path, fs::read_to_string(&path).unwrap().replace("two", "edited")).unwrap();
            assert!(OutputFile::claim(&path, &[]).is_err());
        }
    }
}
