//! Finds a Z3 that is new enough, or fetches the one that its makers publish as a Python wheel, and records its
//! path. The library is loaded at run time, so no binary needs an rpath.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const WHEEL: &str = "z3-solver==5.5.0.0";
const WHEEL_HASHES: [&str; 3] = [
    "fd14a8733748c4e5a6f8aa458ab592753436c97ee0900a17bcfd6f618bc7d060", // Linux, x86-64
    "c5b8e9128dc835a341ab603541e8439af2c8643ee90900f77dc37e8edd6442f4", // Linux, AArch64
    "e891d3a0e31f5899d3beed8345b4565787cb59d9e2bb205ec86a776674096e89", // macOS, AArch64
];
const FOLDER: &str = "z3-5.5.0";
const OLDEST: [u32; 3] = [4, 13, 3];

fn main() {
    println!("cargo:rerun-if-env-changed=GEPARD_Z3");
    let library = match env::var_os("GEPARD_Z3") {
        Some(path) => Ok(PathBuf::from(path)),
        None => system_library().map_or_else(fetched_library, Ok),
    };
    match library {
        Ok(path) => {
            println!("cargo:rerun-if-changed={}", path.display());
            println!("cargo:rustc-env=GEPARD_BUILT_WITH_Z3={}", path.display());
        }
        Err(reason) => {
            eprintln!("No Z3 could be set up: {reason}");
            eprintln!("Install Python 3 with pip, or set GEPARD_Z3 to a Z3 library of version 4.13.3 or later.");
            std::process::exit(1);
        }
    }
}

fn file_name() -> String {
    format!("libz3{}", env::consts::DLL_SUFFIX)
}

fn output(command: &mut Command) -> Result<String, String> {
    let output = command.output().map_err(|error| format!("{command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn system_library() -> Option<PathBuf> {
    let ask = |question: &str| output(Command::new("pkg-config").args([question, "z3"])).ok();
    let version: Vec<u32> = ask("--modversion")?.split('.').filter_map(|part| part.parse().ok()).collect();
    let path = Path::new(&ask("--variable=libdir")?).join(file_name());
    (version.as_slice() >= OLDEST.as_slice() && path.exists()).then_some(path)
}

/// Keeps the library in a folder of the user's, which outlives `target/`.
fn fetched_library() -> Result<PathBuf, String> {
    let data = env::var_os("XDG_DATA_HOME")
        .map(PathBuf::from)
        .or_else(|| env::var_os("HOME").map(|home| Path::new(&home).join(".local/share")))
        .ok_or("neither XDG_DATA_HOME nor HOME is set")?;
    let folder = data.join("gepard").join(FOLDER);
    let library = folder.join(file_name());
    if library.exists() {
        return Ok(library);
    }
    let scratch = folder.join(format!("partial-{}", std::process::id()));
    let describe = |error: std::io::Error| format!("{}: {error}", scratch.display());
    fs::create_dir_all(&scratch).map_err(describe)?;
    let requirements = scratch.join("requirements.txt");
    let hashes: String = WHEEL_HASHES.iter().map(|hash| format!(" --hash=sha256:{hash}")).collect();
    fs::write(&requirements, format!("{WHEEL}{hashes}\n")).map_err(describe)?;
    let installed = output(
        Command::new("python3")
            .args(["-m", "pip", "install", "--no-deps", "--only-binary=:all:", "--require-hashes", "--target"])
            .arg(scratch.join("site"))
            .arg("--requirement")
            .arg(&requirements),
    )
    .and_then(|_| fs::rename(scratch.join("site/z3/lib").join(file_name()), &library).map_err(describe));
    fs::remove_dir_all(&scratch).map_err(describe)?;
    installed.map(|()| library)
}
