//! Each reproducer of `corpus/` does on each LLVM what its header says.

use std::collections::BTreeMap;
use std::fs;

use gepard_harness::replay::stored_findings;
use gepard_harness::text::header;

use crate::{Sandbox, corpus, lacks};

/// The reproducers of some folders that one of `keys` lists this major version for.
fn listed(folders: &[&str], keys: &[&str], major: &str) -> Vec<String> {
    let files = stored_findings(&folders.iter().map(|folder| corpus(folder)).collect::<Vec<_>>()).unwrap();
    let lists = |text: &str| {
        let mut versions = keys.iter().filter_map(|key| header(text, key)).flat_map(str::split_whitespace);
        versions.any(|version| version.split('.').next() == Some(major))
    };
    files
        .iter()
        .filter(|path| lists(&fs::read_to_string(path).unwrap()))
        .map(|path| path.display().to_string())
        .collect()
}

#[track_caller]
fn assert_statuses(files: &[String], llvm: &str, allowed: &[&str]) {
    assert!(!files.is_empty());
    if lacks(&[llvm]) {
        return;
    }
    let ran: crate::Ran =
        Sandbox::with(&[]).command(&format!("replay --json --llvm {llvm}")).args(files).output().unwrap().into();
    let rows = ran.rows();
    let statuses: BTreeMap<&str, &str> =
        rows.iter().filter_map(|row| Some((row["path"].as_str()?, row["status"].as_str()?))).collect();
    let unexpected: Vec<_> = statuses.iter().filter(|(_, status)| !allowed.contains(status)).collect();
    assert!(statuses.len() == files.len() && unexpected.is_empty(), "{unexpected:#?}\n{}", ran.stderr);
}

#[test]
fn what_campaigns_found_still_fails() {
    for major in ["19", "22", "23"] {
        assert_statuses(&listed(&["found", "fixed"], &["llvm"], major), major, &["still-fails"]);
    }
}

#[test]
fn what_llvm_has_fixed_is_fixed() {
    for major in ["22", "23"] {
        assert_statuses(&listed(&["fixed"], &["clean-on"], major), major, &["fixed"]);
    }
}

#[test]
fn every_reproducer_can_be_read_and_names_its_passes() {
    for path in stored_findings(&[corpus("")]).unwrap() {
        let input =
            gepard_harness::judge::Input::read(&path, &Default::default(), || unreachable!("it is text")).unwrap();
        assert!(header(&input.text, "passes").is_some() && input.unreadable.is_empty(), "{}", path.display());
    }
}
