//! Turns what the user typed after `--llvm` into a library or a binary.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use gepard_process::Resources;

use crate::error::Error;
use crate::launch::Launch;
use crate::version::OLDEST_MAJOR;

/// Where distributions put one major version, which follows each.
const PREFIXES: [&str; 4] = ["/usr/lib/llvm-", "/usr/lib/llvm/", "/usr/lib/llvm", "/usr/lib64/llvm"];
/// Programs whose links lead into an installation.
const PROGRAMS: [&str; 3] = ["opt", "clang", "llvm-config"];
/// Far past any release of today.
const LAST_MAJOR: u32 = 50;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Any,
    /// Only `opt` can load a plugin.
    Opt,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    Library(PathBuf),
    Opt(PathBuf),
}

impl Location {
    pub fn path(&self) -> &Path {
        let (Self::Library(path) | Self::Opt(path)) = self;
        path
    }
}

pub(crate) fn locate(choice: Option<&str>, kind: Kind, resources: &Resources) -> Result<Location, Error> {
    let need_opt = kind == Kind::Opt;
    let first = |candidates: Vec<Location>, wanted: &str, advice: &str| {
        let what = if need_opt { "`opt`, which plugins need," } else { "libLLVM or `opt`" };
        let found = candidates.into_iter().find(|found| !need_opt || matches!(found, Location::Opt(_)));
        found.ok_or_else(|| Error::NotFound(format!("found no {what} {wanted}{advice}")))
    };
    let advice = "; install one, or give --llvm the path of a libLLVM, an `opt` or a build folder";
    let Some(choice) = choice else {
        let toolchain = toolchain_libraries().next().filter(|_| !need_opt);
        return toolchain.map_or_else(|| first(any_installed(), "in a Rust toolchain or on this system", advice), Ok);
    };
    if let Ok(major) = choice.parse::<u32>() {
        let mut found = installed(major, &libraries());
        if found.is_empty() {
            found.extend(toolchain_libraries().filter(|library| major_in_name(library.path()) == Some(major)));
        }
        if !found.iter().any(|found| !need_opt || matches!(found, Location::Opt(_))) {
            let version = |opt: &Location| crate::opt::version(opt.path(), Launch::plain(resources)).ok().flatten();
            found.extend(plain_opts().find(|opt| version(opt).is_some_and(|version| version.major == major)));
        }
        return first(found, &format!("for LLVM {major}"), advice);
    }
    let named = Path::new(choice);
    let path = if named.exists() { Some(std::path::absolute(named)?) } else { on_path(choice) };
    let path = path.ok_or_else(|| {
        Error::NotFound(format!("--llvm {choice} is not a major version, a file, a folder or a program on PATH"))
    })?;
    let found = if path.is_dir() {
        in_folder(&path)
    } else if file_name(&path).contains(".so") {
        vec![Location::Library(path)]
    } else {
        vec![Location::Opt(path)]
    };
    first(found, &format!("at {choice}"), "")
}

/// The libraries and `opt` binaries in the usual places, each once: the Rust toolchains' first, then from the newest.
pub fn installations() -> Vec<PathBuf> {
    let mut seen = std::collections::HashSet::new();
    let found = toolchain_libraries().chain(any_installed()).map(|found| found.path().to_owned());
    found.filter(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone()))).collect()
}

fn in_folder(folder: &Path) -> Vec<Location> {
    let libraries = ["lib", "lib64", ""].into_iter().flat_map(|part| libraries_in(&folder.join(part)));
    let binaries = ["bin/opt", "opt"].into_iter().map(|part| folder.join(part)).filter(|path| path.is_file());
    libraries.chain(binaries.map(Location::Opt)).collect()
}

/// The `opt` binaries that may have come with a library.
pub(crate) fn opts_near(library: &Path, major: u32) -> impl Iterator<Item = Location> {
    // A Rust toolchain's LLVM is patched, so no other build's `opt` stands for it.
    let installed = if is_of_rust(library) { Vec::new() } else { installed(major, &[]) };
    let beside = library.ancestors().nth(2).map(in_folder).unwrap_or_default();
    beside.into_iter().chain(installed).filter(|found| matches!(found, Location::Opt(_)))
}

fn listed(variable: &str) -> Vec<PathBuf> {
    let value = env::var_os(variable).unwrap_or_default();
    env::split_paths(&value).filter(|folder| !folder.as_os_str().is_empty()).collect()
}

fn program_folders() -> Vec<PathBuf> {
    [listed("PATH"), listed("CONDA_PREFIX").iter().map(|prefix| prefix.join("bin")).collect()].concat()
}

/// The libraries where the loader looks, and beside the programs that the shell finds.
fn libraries() -> Vec<Location> {
    let mut folders = listed("LD_LIBRARY_PATH");
    folders.push(format!("/usr/lib/{}-linux-gnu", env::consts::ARCH).into());
    folders.extend(["/usr/lib64", "/usr/lib", "/usr/local/lib"].map(PathBuf::from));
    for folder in program_folders() {
        let is_llvms = |path: &PathBuf| {
            PROGRAMS.contains(&file_name(path).trim_end_matches(|it: char| it.is_ascii_digit() || it == '-'))
        };
        let programs = entries(&folder).into_iter().filter(is_llvms).filter_map(|path| path.canonicalize().ok());
        let homes = programs.filter_map(|program| Some(program.parent()?.to_owned())).chain([folder.clone()]);
        for library_folder in homes.flat_map(|home| ["lib", "lib64"].map(|name| home.with_file_name(name))) {
            if !folders.contains(&library_folder) {
                folders.push(library_folder);
            }
        }
    }
    // Cargo puts the toolchain on the library path of what it runs, but an installed LLVM is to come first.
    folders.iter().flat_map(|folder| libraries_in(folder)).filter(|library| !is_of_rust(library.path())).collect()
}

fn is_of_rust(library: &Path) -> bool {
    file_name(library).contains("-rust-")
}

/// Those of `libraries` that have this major version, and then what else is named after it.
fn installed(major: u32, libraries: &[Location]) -> Vec<Location> {
    let mut found: Vec<Location> =
        libraries.iter().filter(|library| major_in_name(library.path()) == Some(major)).cloned().collect();
    found.extend(PREFIXES.iter().flat_map(|prefix| in_folder(Path::new(&format!("{prefix}{major}")))));
    found.extend(on_path(&format!("opt-{major}")).map(Location::Opt));
    found
}

/// The binaries whose names do not tell their versions.
fn plain_opts() -> impl Iterator<Item = Location> {
    program_folders().into_iter().map(|folder| folder.join("opt")).filter(|path| path.is_file()).map(Location::Opt)
}

fn any_installed() -> Vec<Location> {
    let libraries = libraries();
    let newest_first = (OLDEST_MAJOR..LAST_MAJOR).rev().flat_map(|major| installed(major, &libraries));
    newest_first.chain(plain_opts()).collect()
}

/// The active toolchain's library first; then that of the toolchain which built us, and of any other.
fn toolchain_libraries() -> impl Iterator<Item = Location> {
    let home = |variable: &str, folder: &str| {
        env::var_os(variable).map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(folder)))
    };
    let compilers = [on_path("rustc"), home("CARGO_HOME", ".cargo").map(|cargo| cargo.join("bin/rustc"))];
    let builder = option_env!("CARGO").and_then(|cargo| Some(Path::new(cargo).parent()?.parent()?.to_owned()));
    let others = home("RUSTUP_HOME", ".rustup").map(|rustup| entries(&rustup.join("toolchains"))).unwrap_or_default();
    let active = compilers.into_iter().flatten().filter_map(|rustc| sysroot(&rustc));
    let sysroots = active.chain(builder).chain(others.into_iter().rev());
    // A distribution's Rust has /usr as its sysroot, which is not ours to prefer over a newer install.
    sysroots.filter(|sysroot| sysroot != Path::new("/usr")).flat_map(|sysroot| libraries_in(&sysroot.join("lib")))
}

fn sysroot(rustc: &Path) -> Option<PathBuf> {
    let mut command = Command::new(rustc);
    let output = command.args(["--print", "sysroot"]).env("RUSTUP_AUTO_INSTALL", "0").stdin(Stdio::null()).output();
    let printed = output.ok().filter(|output| output.status.success())?.stdout;
    Some(String::from_utf8(printed).ok()?.trim_end().into())
}

fn libraries_in(folder: &Path) -> Vec<Location> {
    let is_library = |path: &PathBuf| {
        let name = file_name(path);
        let named_so = (name.starts_with("libLLVM.") || name.starts_with("libLLVM-")) && name.contains(".so");
        // Some of these names are linker scripts.
        let mut magic = [0; 4];
        named_so
            && fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
            && &magic == b"\x7fELF"
    };
    entries(folder).into_iter().filter(is_library).map(Location::Library).collect()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}

fn on_path(program: &str) -> Option<PathBuf> {
    program_folders().into_iter().map(|folder| folder.join(program)).find(|path| path.is_file())
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn major_in_name(library: &Path) -> Option<u32> {
    file_name(library).split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}
