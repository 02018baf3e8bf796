//! IR as people paste it is read, or the message names the cause and the cure.

use crate::{assert_contains, reprint};
use gepard_ir::{Version, clean_text, read, spell_global};

const LEAF: &str = "define i8 @f(i8 %x) {\n  ret i8 %x\n}\n";
const CALLER: &str = "define i8 @h(i8 %x) {\n  %y = call i8 @g(i8 %x)\n  ret i8 %y\n}\n";
const BANNERS: [&str; 4] = [
    "*** IR Dump After InstCombinePass on f ***",
    "; *** IR Dump After InstCombinePass on f ***",
    "*** IR Dump Before Combine redundant instructions (instcombine) ***",
    "*** IR Dump At Start ***",
];

#[track_caller]
fn assert_refused(text: &str, parts: &[&str]) {
    let error = read(&clean_text(text.as_bytes()).unwrap()).unwrap_err();
    parts.iter().for_each(|part| assert_contains(&error.to_string(), part));
    assert_eq!(error.syntax, None);
}

#[test]
fn stripped_metadata_is_named() {
    let text = "define i8 @f(ptr %p) {\n  %x = load i8, ptr %p, !tbaa !5\n  ret i8 %x\n}\n";
    assert_refused(text, &["2:32: `!5` is not defined", "metadata seems to have been stripped", "filters"]);
    assert_refused(&text.replace(") {", ") #0 {"), &["`#0` is not defined", "metadata", "Compiler Explorer"]);
}

#[test]
fn an_undefined_attribute_group_is_not_dropped() {
    for text in ["declare void @g() #0", "@g = global i8 0 #0", "define void @f() { call void @f() #0 ret void }"] {
        assert_refused(text, &["`#0` is not defined", "add the `attributes` lines"]);
        assert!(read(&format!("{text}\nattributes #0 = {{ }}")).is_ok());
    }
}

#[test]
fn a_dump_is_read_under_any_banner() {
    for banner in BANNERS {
        for text in [format!("{banner}\n{LEAF}"), format!("See:\r\n```\r\n{banner}\r\n{LEAF}```")] {
            let reading = read(&clean_text(text.as_bytes()).unwrap()).unwrap();
            assert_eq!(reading.module.print(Version::DEFAULT), reprint(LEAF));
        }
    }
}

#[test]
fn a_dump_that_lacks_its_callee_is_named() {
    assert_refused(CALLER, &["`@g` is not defined", "declare it", "-print-module-scope"]);
    for banner in BANNERS {
        assert_refused(
            &format!("{banner}\n{CALLER}"),
            &["3:16: `@g`", "a dump of one function", "-print-module-scope"],
        );
    }
}

#[test]
fn a_log_of_dumps_is_named() {
    for second in [LEAF, "; Preheader:\nentry:\n  br label %loop\n", "source_filename = \"a\"\n@f = global i8 0\n"] {
        for banner in BANNERS {
            assert_refused(&format!("{banner}\n{LEAF}{banner}\n{second}"), &["a log of 2 IR dumps", "save one dump"]);
        }
    }
}

#[test]
fn names_stay_text() {
    for name in ["@f.1", "@7", "@\"7\"", "@\"a b\"", "@\"a\\0A\\1B[2J\\22\\FF\""] {
        let module = read(&format!("declare void {name}()")).unwrap().module;
        assert_eq!(spell_global(&module.globals[module.order[0]].name), name);
    }
    assert_refused("declare internal void @\"\\1B\"()", &["`@\"\\1B\"`"]);
}

#[test]
fn what_only_resembles_ir_is_named() {
    assert_refused(&LEAF.replace("@f", "@square(int)"), &["1: ", "Demangle identifiers"]);
    assert_refused(&LEAF.replace("@f", "@Shape::area() const"), &["Demangle identifiers"]);
    assert_refused(&format!("{LEAF}=>\n{LEAF}"), &["4: ", "Alive2"]);
    let dump = format!("{}\n; Preheader:\nentry:\n  %p = alloca i8\n  br label %l\n", BANNERS[1]);
    assert_refused(&dump, &["one loop", "-print-module-scope"]);
    let quoted = format!("{}{}", LEAF.replace("@f", "@\"a::b(int)\""), LEAF.replace("ret", "novel"));
    assert_eq!(read(&quoted).unwrap().unreadable.len(), 1);
}
