//! Reads a dead process's log, to tell one crash from another.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use crate::outcome::{Crash, Phase};

pub(crate) const FATAL_ERROR: &str = "LLVM ERROR: ";
const LOG_LINES: usize = 60;
const SIGNATURE_FRAMES: usize = 3;
/// A function that is on the stack this often is recursing without end.
const RECURSION: usize = 10;
/// Frames that belong to dying or to the allocator, and say nothing of the cause.
const PLUMBING: [&str; 12] = [
    "llvm::sys::",
    "llvm::report_",
    "llvm::llvm_unreachable",
    "abort",
    "raise",
    "gsignal",
    "pthread_kill",
    "__",
    "malloc",
    "free",
    "cfree",
    "operator ",
];

pub(crate) fn describe(status: Option<ExitStatus>, log: &str, phase: Phase) -> Crash {
    let mut tail: Vec<&str> = log.lines().rev().filter(|line| is_message(line)).take(LOG_LINES).collect();
    tail.reverse();
    let frames = frames(log);
    let signature = last_words(&tail).unwrap_or_else(|| by_stack(status, &frames));
    Crash { phase, signature, frames, log: tail.join("\n") }
}

/// What the verifier or the parser said before LLVM gave up.
pub(crate) fn before_fatal_error(log: &str) -> String {
    let end = log.rfind(FATAL_ERROR).map_or(log.len(), |at| log[at..].find('\n').map_or(log.len(), |n| at + n));
    let start = log[..end].rfind("BISECT: ").unwrap_or(0);
    log[start..end].lines().filter(|line| is_message(line)).take(LOG_LINES).collect::<Vec<_>>().join("\n")
}

fn is_message(line: &str) -> bool {
    const BOILERPLATE: [&str; 4] = ["BISECT: ", "PLEASE submit", "Stack dump", "0.\tProgram arguments"];
    !BOILERPLATE.iter().any(|start| line.starts_with(start)) && frame_symbol(line).is_none()
}

fn last_words(lines: &[&str]) -> Option<String> {
    let (index, line) = lines.iter().enumerate().rfind(|(_, line)| {
        line.contains("Assertion `") || line.starts_with("UNREACHABLE executed") || line.starts_with(FATAL_ERROR)
    })?;
    let words = if let Some(at) = line.find("Assertion `") {
        line[at..].to_owned()
    } else if line.starts_with(FATAL_ERROR) {
        (*line).to_owned()
    } else {
        let message = index.checked_sub(1).map_or("", |before| lines[before]);
        format!("UNREACHABLE at {} {message}", line.rsplit('/').next().unwrap_or(line))
    };
    Some(words.trim().to_owned())
}

fn by_stack(status: Option<ExitStatus>, frames: &[String]) -> String {
    let count = |name: &String| frames.iter().filter(|frame| *frame == name).count();
    // The top of an overflowed stack is arbitrary, so name the recursion instead.
    if let Some(recursive) = frames.iter().filter(|frame| count(frame) >= RECURSION).min() {
        return format!("runaway recursion in {recursive}");
    }
    let ending = match (status.and_then(|status| status.signal()), status.and_then(|status| status.code())) {
        (Some(libc::SIGSEGV), _) => "SIGSEGV".to_owned(),
        (Some(libc::SIGABRT), _) => "SIGABRT".to_owned(),
        (Some(libc::SIGBUS), _) => "SIGBUS".to_owned(),
        (Some(libc::SIGILL), _) => "SIGILL".to_owned(),
        (Some(libc::SIGFPE), _) => "SIGFPE".to_owned(),
        (Some(signal), _) => format!("signal {signal}"),
        (_, code) => format!("exit code {}", code.unwrap_or(-1)),
    };
    match &frames[..frames.len().min(SIGNATURE_FRAMES)] {
        [] => ending,
        top => format!("{ending} in {}", top.join(" < ")),
    }
}

/// The named frames of the stack dump in `log`, innermost first.
pub(crate) fn frames(log: &str) -> Vec<String> {
    let mut symbols: Vec<&str> = log.lines().rev().take(1000).filter_map(frame_symbol).collect();
    symbols.reverse();
    let names = symbols.into_iter().filter(|symbol| !symbol.is_empty()).map(function_name);
    names.filter(|name| !PLUMBING.iter().any(|prefix| name.starts_with(prefix))).collect()
}

/// The symbol of a stack dump's line; empty for a frame that has none.
fn frame_symbol(line: &str) -> Option<&str> {
    // glibc: `libLLVM.so(_ZN4llvm3fooEv+0x12)[0x7f00]`
    if line.ends_with(']') && line.contains("[0x") {
        return Some(line.rsplit_once('(').map_or("", |(_, rest)| rest.split(['+', ')']).next().unwrap_or("")));
    }
    // LLVM: `4  libLLVM.so 0x00007f00 llvm::foo() + 18`
    let (head, rest) = line.split_once(" 0x")?;
    head.split_whitespace().next().filter(|_| !line.starts_with(' '))?.parse::<u32>().ok()?;
    Some(rest.split_once(' ').map_or("", |(_, symbol)| symbol.rsplit_once(" + ").map_or(symbol, |(name, _)| name)))
}

/// The qualified name, without return type, template arguments or parameters.
fn function_name(symbol: &str) -> String {
    let demangled = cpp_demangle::Symbol::new(symbol).ok().and_then(|symbol| symbol.demangle(&Default::default()).ok());
    let full = demangled.as_deref().unwrap_or(symbol).replace("(anonymous namespace)::", "");
    let full = full.trim_start_matches("decltype(auto)");
    let (mut name, mut depth) = (String::new(), 0_usize);
    for character in full.chars() {
        match character {
            '<' => depth += 1,
            '>' => depth = depth.saturating_sub(1),
            '(' if depth == 0 => break,
            ' ' if depth == 0 && !name.ends_with("operator") => name.clear(),
            _ if depth == 0 => name.push(character),
            _ => {}
        }
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    fn signature(log: &str) -> String {
        describe(Some(ExitStatus::from_raw(libc::SIGSEGV)), log, Phase::Pass).signature
    }

    #[test]
    fn an_assertion_is_named_without_its_path() {
        let log = "opt: /src/Casting.h:578: To llvm::cast(From*): Assertion `isa<To>(Val)' failed.\nStack dump:\n";
        assert_eq!(signature(log), "Assertion `isa<To>(Val)' failed.");
        assert_eq!(
            signature("bad opcode\nUNREACHABLE executed at /src/Fold.cpp:12!\n"),
            "UNREACHABLE at Fold.cpp:12! bad opcode"
        );
    }

    #[test]
    fn both_kinds_of_stack_dump_give_one_signature() {
        let glibc = "gepard(+0x1234)[0x55]\nlibLLVM.so(_ZNK4llvm5Value7getNameEv+0x4)[0x7f]\nlibLLVM.so(+0x99)[0x7f]\n";
        let llvm = "0  libLLVM.so 0x00007f llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) + 39\n\
                    1  libc.so.6  0x00007f\n\
                    2  libLLVM.so 0x00007f llvm::Value::getName() const + 4\n";
        assert_eq!(signature(glibc), "SIGSEGV in llvm::Value::getName");
        assert_eq!(signature(llvm), signature(glibc));
    }

    #[test]
    fn an_overflow_is_named_by_its_recursion() {
        let cycle = "1  l 0x1 bool llvm::b<int>(int) + 1\n2  l 0x2 llvm::a() + 1\n".repeat(RECURSION);
        assert_eq!(signature(&format!("0  l 0x1 llvm::leaf() + 1\n{cycle}")), "runaway recursion in llvm::a");
    }
}
