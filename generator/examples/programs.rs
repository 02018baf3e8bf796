//! `programs PROFILE VERSION COUNT FOLDER [PIPELINE]` writes generated programs as `FOLDER/NNN.ll`.

use arbitrary::Unstructured;
use gepard_generator::{Config, generate, seed_bytes};
use gepard_ir::Version;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [profile, version, count, folder, hint @ ..] = &arguments[..] else {
        return Err("usage: programs PROFILE VERSION COUNT FOLDER [PIPELINE]".into());
    };
    let config =
        Config { profile: profile.parse()?, version: Version(version.parse()?), pass_hint: hint.first().cloned() };
    std::fs::create_dir_all(folder)?;
    for case in 0..count.parse()? {
        let module = generate(&mut Unstructured::new(&seed_bytes(1, case)), &config)?;
        std::fs::write(format!("{folder}/{case:03}.ll"), module.print(config.version))?;
    }
    Ok(())
}
