//! The commands that the README and the guides show, and the links of all pages.

use std::fs;
use std::path::Path;

use regex_lite::Regex;

use crate::{Sandbox, lacks};

/// What a reader would have: a checkout of LLVM with a patch, and two builds.
const SETTING: &str = r#"
cp -r "$ROOT/examples" "$ROOT/corpus" .
mkdir -p llvm/test/Transforms/InstCombine && cp corpus/seeds/compare.ll llvm/test/Transforms/InstCombine
ln -s /usr/lib/llvm-22 build && ln -s /usr/lib/llvm-22 build-main
"#;
const GIT: &str = "git() { diff -u /dev/null llvm/test/Transforms/InstCombine/compare.ll; }";

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Each `$` line must be good usage, and print the lines that follow it. `...` stands for more.
fn run_commands_of(page: &str) {
    if lacks(&["/usr/bin/opt-22"]) {
        return;
    }
    let (sandbox, text) = (Sandbox::with(&[]), fs::read_to_string(root().join(page)).unwrap());
    assert_eq!(sandbox.shell(&format!("set -e; ROOT='{}'{SETTING}", root().display())).code, 0);
    let commands: Vec<&str> = text.split("\n    $ ").skip(1).collect();
    assert!(!commands.is_empty());
    for shown in commands {
        let mut lines = shown.lines();
        let command = Regex::new(r"--time \w+").unwrap().replace(lines.next().unwrap(), "--time 1s -j 1 --no-reduce");
        let ran = sandbox.shell(&format!("{GIT}\n{command}"));
        let printed = ran.stdout + &ran.stderr;
        assert!([0, 1, 3].contains(&ran.code), "{command}\n{printed}");
        for line in lines.take_while(|line| line.is_empty() || line.starts_with("    ")) {
            assert!(printed.contains(line.trim().trim_matches('.')), "{command}\nno {line:?} in\n{printed}");
        }
    }
}

#[test]
fn the_readme_is_true() {
    run_commands_of("README.md");
}

#[test]
fn the_guides_to_fuzzing_are_true() {
    ["docs/patch.md", "docs/nightly.md"].into_iter().for_each(run_commands_of);
}

#[test]
fn the_guides_to_validating_and_proving_are_true() {
    ["docs/cc.md", "docs/prove.md"].into_iter().for_each(run_commands_of);
}

#[test]
fn each_link_leads_somewhere() {
    let below = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let crates = below(root()).map(|folder| folder.join("README.md"));
    let pages = below(root()).chain(below(&root().join("docs"))).chain(crates);
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]*))?\)").unwrap();
    let anchor = |heading: &str| {
        heading.to_lowercase().replace(' ', "-").replace(|it: char| !it.is_alphanumeric() && it != '-', "")
    };
    for page in pages.filter(|page| page.is_file() && page.extension().is_some_and(|it| it == "md")) {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has = |wanted: regex_lite::Match| {
                let text = fs::read_to_string(&target).unwrap();
                text.lines().filter_map(|line| line.split_once("# ")).any(|(_, it)| anchor(it) == wanted.as_str())
            };
            assert!(target.exists() && found.get(2).is_none_or(has), "{}: {}", page.display(), &found[0]);
        }
    }
}
