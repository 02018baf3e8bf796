//! Runs each file under `tests/ir/` as a test that is named by its path, and holds the reasons to their files and
//! their page of the manual.

mod case;
mod reasons;

use case::Case;
use gepard_validator::Validator;
use libtest_mimic::{Arguments, Failed, Trial};
use std::path::Path;
use walkdir::WalkDir;

fn read_cases() -> Vec<Case> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ir");
    let entries =
        WalkDir::new(&root).sort_by_file_name().into_iter().map(|entry| entry.expect("the folder is readable"));
    let read = |path: &Path| Case {
        name: path.strip_prefix(&root).expect("it is below the root").with_extension("").display().to_string(),
        text: std::fs::read_to_string(path).expect("the file is text"),
    };
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| read(entry.path())).collect()
}

fn on_large_stack(case: Case) -> Result<(), Failed> {
    let thread = std::thread::Builder::new().stack_size(Validator::STACK_BYTES).spawn(move || case.run())?;
    thread.join().map_err(|_| "the validator panicked")?
}

fn main() {
    let cases = read_cases();
    let all = cases.clone();
    let mut trials = vec![
        Trial::test("each-reason-has-a-file", move || reasons::check_coverage(&all)),
        Trial::test("the-page-of-reasons-is-current", reasons::check_page),
    ];
    trials.extend(cases.into_iter().map(|case| Trial::test(case.name.clone(), move || on_large_stack(case))));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
