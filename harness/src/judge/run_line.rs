//! What the `; RUN:` lines of a lit test ask of `opt`. Nothing here asks an LLVM, and no command is ever run.

/// Flags of `opt` itself that take no value and do not change what the passes do.
const IDLE_SWITCHES: [&str; 12] = [
    "S",
    "f",
    "disable-output",
    "disable-verify",
    "verify-each",
    "verify-analysis-invalidation",
    "preserve-ll-uselistorder",
    "preserve-bc-uselistorder",
    "opaque-pointers",
    "enable-new-pm",
    "bugpoint-enable-legacy-pm",
    "thinlto-bc",
];
/// Programs that hand the test on to `opt` as it is.
const CARRIERS: [&str; 3] = ["llvm-as", "llvm-dis", "cat"];

/// One command that runs `opt` on the test.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct RunLine {
    /// From 1.
    pub number: usize,
    /// Each `opt` of a pipe, or why the command cannot be followed.
    pub stages: Result<Vec<Stage>, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Stage {
    pub passes: Option<String>,
    /// With one dash, and any value after `=`. In old tests, some of them name passes.
    pub flags: Vec<String>,
    pub target: Target,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Target {
    pub triple: Option<String>,
    pub layout: Option<String>,
    pub cpu: Option<String>,
    pub features: Vec<String>,
}

/// The commands that run `opt` and expect it to succeed.
pub(super) fn run_lines(text: &str) -> Vec<RunLine> {
    let (mut substitutions, mut lines) = (Vec::<(String, String)>::new(), Vec::new());
    for Directive { number, keyword, text } in directives(text) {
        if keyword == "RUN:" {
            // A later substitution may use an earlier one.
            let command = substitutions.iter().rev().fold(text, |command, (name, value)| command.replace(name, value));
            lines.extend(parse(&command).into_iter().map(|stages| RunLine { number, stages }));
        } else if let Some((name, value)) = text.split_once('=') {
            match substitutions.iter_mut().find(|(known, _)| known == name.trim()) {
                Some((_, known)) => value.trim().clone_into(known),
                None => substitutions.push((name.trim().to_owned(), value.trim().to_owned())),
            }
        }
    }
    lines
}

struct Directive {
    number: usize,
    keyword: &'static str,
    /// With the lines that continue it.
    text: String,
}

fn directives(text: &str) -> Vec<Directive> {
    let mut directives: Vec<Directive> = Vec::new();
    let mut is_continued = false;
    for (number, line) in (1..).zip(text.lines()) {
        let Some(comment) = line.trim_start().strip_prefix(';') else { continue };
        let split =
            |keyword| Some((keyword, comment.trim_start_matches([';', ' ', '\t']).strip_prefix(keyword)?.trim_end()));
        let Some((keyword, part)) = ["RUN:", "DEFINE:", "REDEFINE:"].into_iter().find_map(split) else { continue };
        if !is_continued {
            directives.push(Directive { number, keyword, text: String::new() });
        }
        is_continued = part.ends_with('\\');
        directives.last_mut().into_iter().for_each(|last| last.text.extend([part.trim_end_matches('\\'), " "]));
    }
    directives
}

impl Target {
    pub fn flags(&self) -> impl Iterator<Item = String> + use<> {
        let Self { triple, layout, cpu, features } = self.clone();
        let features = (!features.is_empty()).then(|| features.join(","));
        let flags = [("mtriple", triple), ("data-layout", layout), ("mcpu", cpu), ("mattr", features)];
        flags.into_iter().filter_map(|(flag, value)| Some(format!("-{flag}={}", value?)))
    }
}

/// The targets and the options that the lines give.
pub(crate) fn flags_of_run_lines(text: &str) -> Vec<String> {
    let stages = run_lines(text).into_iter().flat_map(|line| line.stages).flatten();
    let flags = stages
        .flat_map(|stage| stage.target.flags().chain(stage.flags.into_iter().filter(move |_| stage.passes.is_some())));
    flags.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// The `-passes` of each, for a file that is known to ask for no more.
pub(crate) fn passes_of_run_lines(text: &str) -> Vec<String> {
    run_lines(text).into_iter().flat_map(|line| line.stages).flatten().filter_map(|stage| stage.passes).collect()
}

fn program(word: &str) -> &str {
    let name = word.trim_start_matches('%').rsplit('/').next().unwrap_or(word);
    name.trim_end_matches(|character: char| character.is_ascii_digit() || character == '-')
}

/// The pipes of a command that have an `opt`.
fn parse(command: &str) -> Vec<Result<Vec<Stage>, String>> {
    // No pipeline has a bar, so that needs no care for quotes.
    let spaced = command.replace("||", " && ").replace('|', " | ").replace("; ", " ; ").replace("%}", " && ");
    let Some(words) = shlex::split(&spaced) else {
        let has_opt = command.split_whitespace().any(|word| program(word) == "opt");
        return Vec::from_iter(has_opt.then(|| Err("its quotes do not match".to_owned())));
    };
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    // `%if FEATURE %{ COMMAND %}` is taken to hold.
    words.split(|word| ["&&", ";", "%{"].contains(word)).filter_map(parse_pipe).collect()
}

fn parse_pipe(words: &[&str]) -> Option<Result<Vec<Stage>, String>> {
    let commands: Vec<&[&str]> = words.split(|word| *word == "|").filter(|command| !command.is_empty()).collect();
    let runs_opt = |command: &&[&str]| command.iter().any(|word| program(word) == "opt" && !word.starts_with('-'));
    if let Some(name) = commands.first().map(|command| command[0]).filter(|word| word.starts_with("%{")) {
        return Some(Err(format!("it uses {name}, which the file does not define")));
    }
    let last = commands.iter().rposition(|command| runs_opt(command) && program(command[0]) != "FileCheck")?;
    if commands[..=last].iter().any(|command| command[0] == "not") {
        return None;
    }
    let mut stages = Vec::new();
    for command in &commands[..=last] {
        let stage = match program(command[0]) {
            "opt" => parse_stage(&command[1..]),
            carrier if CARRIERS.contains(&carrier) => parse_stage(&command[1..]).map(|_| Stage::default()),
            other => Err(format!("it goes through `{other}`")),
        };
        match stage {
            Ok(stage) => stages.push(stage),
            Err(problem) => return Some(Err(problem)),
        }
    }
    Some(Ok(stages))
}

fn parse_stage(words: &[&str]) -> Result<Stage, String> {
    let mut stage = Stage::default();
    let mut words = words.iter().copied().peekable();
    while let Some(word) = words.next() {
        let redirection = word.trim_start_matches(['1', '2', '&']);
        if redirection.starts_with('>') {
            words.next_if(|_| redirection.trim_start_matches('>').is_empty());
            continue;
        }
        let Some(flag) = word.strip_prefix('-').map(|flag| flag.trim_start_matches('-')) else {
            match word.trim_start_matches('<') {
                "" | "%s" => continue,
                other => return Err(format!("it reads `{other}` and not this file")),
            }
        };
        let (name, attached) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        if name.is_empty() || IDLE_SWITCHES.contains(&name) {
            continue;
        }
        let is_value = |next: &&str| {
            name == "o"
                || *next != "%s"
                    && !next.starts_with(['-', '<', '>'])
                    && !next.contains(">&")
                    && !next.starts_with("2>")
        };
        let value = attached.or_else(|| words.next_if(is_value)).map(str::to_owned);
        match (name, value) {
            ("o", _) => {}
            ("passes" | "p", passes) => stage.passes = passes,
            ("mtriple", triple) => stage.target.triple = triple,
            ("data-layout", layout) => stage.target.layout = layout,
            ("mcpu", cpu) => stage.target.cpu = cpu,
            ("mattr", list) => stage.target.features.extend(list.iter().flat_map(|list| list.split(',')).map(signed)),
            (_, Some(value)) => stage.flags.push(format!("-{name}={value}")),
            (_, None) => stage.flags.push(format!("-{name}")),
        }
    }
    stage.target.features.retain(|feature| feature.len() > 1);
    Ok(stage)
}

/// `-mattr=avx` means `+avx`.
fn signed(feature: &str) -> String {
    if feature.starts_with(['+', '-']) { feature.to_owned() } else { format!("+{feature}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn only(command: &str) -> Result<Vec<Stage>, String> {
        let mut lines = run_lines(&format!("; RUN: {command}\n"));
        assert_eq!(lines.len(), 1, "{command}");
        lines.remove(0).stages
    }

    #[test]
    fn the_usual_spellings_give_their_pipelines() {
        for command in [
            "opt < %s -passes=function(sroa<modify-cfg>,gvn) -S | FileCheck %s\r",
            "opt -S --passes='function(sroa<modify-cfg>,gvn)' %s -o - 2>&1|FileCheck %s --check-prefix=opt",
            "true\n; DEFINE: %{p} = dce\n; DEFINE: %{run} = opt %s \\\n; DEFINE: -p '%{p}' -S; true\n\
             ; REDEFINE: %{p} = function(sroa<modify-cfg>,gvn)\n; RUN: %{run} | FileCheck %s",
            "opt -S \\\n; RUN:   -p \"function(sroa<modify-cfg>,gvn)\" <%s > %t && FileCheck %s < %t",
            "%if x86-registered-target %{ opt-19 %s -o %t -passes='function(sroa<modify-cfg>,gvn)' 2> %t.err %}",
        ] {
            let passes = Some("function(sroa<modify-cfg>,gvn)".to_owned());
            assert_eq!(only(command), Ok(vec![Stage { passes, ..Stage::default() }]), "{command}");
        }
    }

    #[test]
    fn targets_and_options_are_kept() {
        let stages = only("opt %s -basic-aa -O2 -mtriple x86_64 -mattr=+avx,fma -mcpu=k8 --force-vector-width 4 -S");
        let Stage { flags, target, .. } = stages.unwrap().remove(0);
        assert_eq!(flags, ["-basic-aa", "-O2", "-force-vector-width=4"]);
        assert_eq!(
            [target.triple.unwrap(), target.cpu.unwrap(), target.features.join(",")],
            ["x86_64", "k8", "+avx,+fma"]
        );
        assert_eq!(only("llvm-as < %s | opt -passes=gvn | opt -S -passes=dse").unwrap().len(), 3);
    }

    #[test]
    fn what_cannot_be_followed_is_named_and_what_runs_no_pass_is_not() {
        assert!(only("sed s/a/b/ %s | opt -passes=gvn").unwrap_err().contains("`sed`"));
        assert!(only("opt -passes=gvn %t.bc").unwrap_err().contains("`%t.bc`"));
        assert!(only("opt -passes='gvn %s").unwrap_err().contains("quotes"));
        assert_eq!(run_lines("; RUN: not --crash opt -passes=bad %s\n; RUN: llc < %s -o opt.s\n"), []);
    }
}
