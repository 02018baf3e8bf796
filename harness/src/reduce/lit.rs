//! A reduced finding as tests for LLVM's lit.

use crate::store::Finding;
use crate::text::{body_lines, printable};

/// What lit or FileCheck acts on, wherever in a line it stands.
const DIRECTIVES: [&str; 9] =
    ["RUN:", "XFAIL:", "REQUIRES:", "UNSUPPORTED:", "DEFINE:", "ALLOW_RETRIES:", "END.", "CHECK", "COM:"];
/// No global may come before the first line that is checked, or after the last.
const NO_MORE: &str = "; CHECK-NOT: {{^(define|declare|@)}}\n";

/// For a miscompile it records today's wrong output under a FIXME, as LLVM does before a fix. For a hang or a crash it
/// fails until the bug is fixed.
pub(super) fn test(finding: &Finding, opt: &str, wrong_output: Option<&str>) -> String {
    let (opt, reason) = (for_lit(opt), inert(&finding.judged.ruling.reason().unwrap_or_default()));
    let input = inert_module(&finding.input);
    match wrong_output {
        Some(output) => format!(
            "; RUN: {opt} -S < %s | FileCheck %s --match-full-lines\n\n; FIXME: This is a miscompile: {reason}\n{}\n{input}",
            checks(output)
        ),
        None => format!("; RUN: {opt} -disable-output < %s\n\n; On LLVM {}: {reason}\n\n{input}", finding.llvm),
    }
}

/// Fails for as long as the passes give the wrong output.
pub(super) fn regression_test(finding: &Finding, opt: &str, wrong_output: &str) -> String {
    let (opt, reason) = (for_lit(opt), inert(&finding.judged.ruling.reason().unwrap_or_default()));
    format!(
        "; RUN: {opt} -S < %s > %t\n; RUN: not FileCheck %s --match-full-lines < %t\n\n\
         ; The output must not be this miscompile: {reason}\n{}\n{}",
        checks(wrong_output),
        inert_module(&finding.input)
    )
}

fn for_lit(command: &str) -> String {
    printable(command).replace('%', "%%").replace('\n', " ")
}

/// Matches this module and no other: each line in turn, with its attribute groups and metadata.
fn checks(module: &str) -> String {
    let mut checks = NO_MORE.to_owned();
    for (position, line) in module.trim().lines().enumerate() {
        let check = if position == 0 { "CHECK" } else { "CHECK-NEXT" };
        checks += &match line {
            "" => "; CHECK-EMPTY:\n".to_owned(),
            _ if inert(line) != line => format!("; {check}: {{{{.+}}}}\n"),
            _ => format!("; {check}{{LITERAL}}: {line}\n"),
        };
    }
    checks + NO_MORE
}

/// `text` with the first letter of each directive spelled as LLVM spells a byte, which in a string means the same.
fn inert(text: &str) -> String {
    let spell = |text: String, word: &&str| text.replace(word, &format!("\\{:02X}{}", word.as_bytes()[0], &word[1..]));
    DIRECTIVES.iter().fold(printable(text), spell)
}

fn inert_module(module: &str) -> String {
    // Outside strings such words are names, which reduction has tidied, or comments.
    let in_strings = |line: &str| {
        let parts =
            line.split('"').enumerate().map(|(index, part)| if index % 2 == 1 { inert(part) } else { part.to_owned() });
        let line = parts.collect::<Vec<_>>().join("\"");
        line.split_once(';').map_or(line.clone(), |(code, comment)| format!("{code};{}", inert(comment))) + "\n"
    };
    body_lines(module).map(in_strings).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_in_a_module_becomes_a_directive() {
        let module = "@s = constant [9 x i8] c\"RUN: true\"\n; CHECK: x\n@\"END.\" = global i8 0 ; XFAIL: *\n";
        let inert = inert_module(module);
        assert!(DIRECTIVES.iter().all(|word| !inert.contains(word)), "{inert}");
        let print = |text: &str| gepard_ir::parse(text).unwrap().print(gepard_ir::Version::DEFAULT);
        assert_eq!(print(&inert), print(module));
        assert!(!checks(module).contains("RUN:"));
    }
}
