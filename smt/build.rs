//! Finds a Z3 that is new enough, or fetches the one that its makers publish as a Python wheel. It is not linked but loaded
//! at run time, so this records its path and writes a jump for each of its functions; see `src/z3/library/`.

#[allow(unsafe_code, reason = "this is a boundary to Z3")]
#[path = "src/z3/library/version.rs"]
mod version;

use object::Object;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const WHEEL: &str = "z3-solver==5.5.0.0";
const WHEEL_HASHES: [&str; 2] = [
    "fd14a8733748c4e5a6f8aa458ab592753436c97ee0900a17bcfd6f618bc7d060", // Linux, x86-64
    "c5b8e9128dc835a341ab603541e8439af2c8643ee90900f77dc37e8edd6442f4", // Linux, AArch64
];
const FOLDER: &str = "z3-5.5.0";
const FILE_NAME: &str = "libz3.so";

fn main() -> ExitCode {
    let Err(reason) = set_up() else { return ExitCode::SUCCESS };
    eprintln!("No Z3 could be set up: {reason}");
    eprintln!("Install Python 3 with pip, or set GEPARD_Z3 to a Z3 library of version 4.13.3 or later.");
    ExitCode::FAILURE
}

fn set_up() -> Result<()> {
    println!("cargo:rerun-if-env-changed=GEPARD_Z3");
    let path = env::var_os("GEPARD_Z3").map(PathBuf::from).or_else(system_library).map_or_else(fetched_library, Ok)?;
    version::open(&path)?;
    println!("cargo:rerun-if-changed={}", path.display());
    println!("cargo:rustc-env=GEPARD_BUILT_WITH_Z3={}", path.display());
    let out = PathBuf::from(env::var("OUT_DIR")?);
    write_jumps(&path, &out)?;
    stand_in_for_libraries(&out)
}

fn write_jumps(library: &Path, out: &Path) -> Result<()> {
    let jump: fn(usize) -> String = match env::var("CARGO_CFG_TARGET_ARCH")?.as_str() {
        "x86_64" => |at| format!("jmp qword ptr [rip + {{addresses}} + {at}]"),
        "aarch64" => |at| format!("adrp x16, {{addresses}} + {at}\nldr x16, [x16, :lo12:{{addresses}} + {at}]\nbr x16"),
        other => return Err(format!("gepard runs on x86_64 and aarch64, not on {other}").into()),
    };
    let bytes = fs::read(library).map_err(|error| format!("{}: {error}", library.display()))?;
    let exports = object::File::parse(&*bytes)?.exports()?;
    let names = exports.iter().filter_map(|export| str::from_utf8(export.name()).ok());
    let names: Vec<&str> = names.filter(|name| name.starts_with("Z3_")).collect();
    let function =
        |(index, name): (usize, &&str)| format!(".globl {name}\n.hidden {name}\n{name}:\n{}\n", jump(8 * index));
    let functions: String = names.iter().enumerate().map(function).collect();
    fs::write(out.join("jumps.s"), format!(".hidden {{addresses}}\n.p2align 2\n{functions}"))?;
    Ok(fs::write(out.join("names.rs"), format!("{names:?}"))?)
}

/// `z3-sys` asks the linker for Z3 and for C++'s library. Neither is needed, and a machine may lack both.
fn stand_in_for_libraries(out: &Path) -> Result<()> {
    const EMPTY_ARCHIVE: &str = "!<arch>\n";
    fs::write(out.join("libz3.a"), EMPTY_ARCHIVE)?;
    // The real one must not be hidden from other crates, such as libFuzzer's.
    let found = output(Command::new("cc").arg("-print-file-name=libstdc++.so"));
    if found.is_ok_and(|path| Path::new(&path).is_relative()) {
        fs::write(out.join("libstdc++.a"), EMPTY_ARCHIVE)?;
    }
    println!("cargo:rustc-link-search=native={}", out.display());
    Ok(())
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(|error| format!("{command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn system_library() -> Option<PathBuf> {
    let folder = output(Command::new("pkg-config").args(["--variable=libdir", "z3"])).ok()?;
    Some(Path::new(&folder).join(FILE_NAME)).filter(|path| version::open(path).is_ok())
}

/// Keeps the library in a folder of the user's, which outlives `target/`.
fn fetched_library() -> Result<PathBuf> {
    let data = env::var_os("XDG_DATA_HOME")
        .map(PathBuf::from)
        .or_else(|| env::var_os("HOME").map(|home| Path::new(&home).join(".local/share")))
        .ok_or("neither XDG_DATA_HOME nor HOME is set")?;
    let folder = data.join("gepard").join(FOLDER);
    let library = folder.join(FILE_NAME);
    if library.exists() {
        return Ok(library);
    }
    fs::create_dir_all(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let scratch = tempfile::tempdir_in(&folder)?;
    let (requirements, site) = (scratch.path().join("requirements.txt"), scratch.path().join("site"));
    let hashes: String = WHEEL_HASHES.iter().map(|hash| format!(" --hash=sha256:{hash}")).collect();
    fs::write(&requirements, format!("{WHEEL}{hashes}\n"))?;
    let mut pip = Command::new("python3");
    pip.args(["-m", "pip", "install", "--no-deps", "--only-binary=:all:", "--require-hashes"]);
    output(pip.arg("--target").arg(&site).arg("--requirement").arg(&requirements))?;
    fs::rename(site.join("z3/lib").join(FILE_NAME), &library)?;
    Ok(library)
}
