//! `gepard doctor`, completions, and behaving well in a shell.

use std::process::{Command, Stdio};

use crate::{Sandbox, assert_has};

#[test]
fn the_doctor_lists_what_works_and_says_what_to_do_without_z3() {
    let sandbox = Sandbox::with(&[]);
    let rows = sandbox.json(0, "doctor");
    assert_has(&rows[0]["found"], "libz3");
    assert_eq!(rows.iter().filter(|row| row["notes"][0] == "the default").count(), 1, "{rows:?}");

    let broken = sandbox.command("doctor").env("GEPARD_Z3", "missing.so").output().unwrap();
    assert_eq!(broken.status.code(), Some(2));
    assert_has(String::from_utf8(broken.stdout).unwrap(), "Install Z3 4.13.3 or later");
}

#[test]
fn bash_completes_a_flag() {
    let script = Sandbox::with(&[]).run(0, "completions bash").stdout;
    let complete =
        "COMP_WORDS=(gepard fuzz --shar); COMP_CWORD=2; _gepard gepard --shar fuzz; echo \"${COMPREPLY[@]}\"";
    let output = Command::new("bash").args(["-c", &format!("{script}\n{complete}")]).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), "--shard\n");
}

#[test]
fn no_color_turns_styles_off() {
    let is_styled = |no_color: &str| {
        let help = Sandbox::with(&[]).command("--help").env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).output();
        help.unwrap().stdout.contains(&0x1b)
    };
    assert!(is_styled("") && !is_styled("1"));
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    let sandbox = Sandbox::with(&[("f.ll", crate::DOUBLE)]);
    for line in ["completions zsh", "fuzz --passes instcombine --seeds f.ll --cases 1", "report gepard-out --json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = sandbox.command(line);
        let status = command.stdout(Stdio::from(writer.try_clone().unwrap())).stderr(writer).status();
        assert_eq!(status.unwrap().code(), Some(0), "{line}");
    }
}
