//! Reads and verifies a module, then prints it for a version of LLVM: `reprint FILE [VERSION]`.

use gepard_ir::{Version, parse_bytes, verify};
use std::error::Error;
use std::process::ExitCode;

fn reprint() -> Result<String, Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("usage: reprint FILE [VERSION]")?;
    let version = arguments.next().map_or(Ok(Version::DEFAULT), |number| number.parse().map(Version))?;
    let module = parse_bytes(&std::fs::read(path)?)?;
    verify(&module)?;
    match module.unsupported_by(version) {
        Some(construct) => Err(format!("LLVM {} cannot express {construct}", version.0).into()),
        None => Ok(module.print(version)),
    }
}

fn main() -> ExitCode {
    match reprint() {
        Ok(text) => print!("{text}"),
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}
