//! Unknown syntax costs what depends on it, and no more.

use crate::{SAMPLES, assert_contains, reprint};
use gepard_ir::{Reading, Version, read, read_pair};

const BYSTANDER: &str = "define i8 @other(i8 %x) {\n  ret i8 %x\n}\n";
const UNKNOWN: &str = "frob i8 0";

fn lost(reading: &Reading) -> String {
    reading.unreadable.iter().map(|global| global.name.as_str()).collect::<Vec<_>>().join(" ")
}

fn kept(reading: &Reading) -> String {
    reading.module.order.iter().map(|&id| reading.module.globals[id].name.as_str()).collect::<Vec<_>>().join(" ")
}

fn function(name: &str, body: &str) -> String {
    format!("define {name}(ptr %p) {{\n  {body}\n  ret void\n}}\n")
}

#[track_caller]
fn beside_bystander(text: &str) -> Reading {
    read(&format!("{text}\n{BYSTANDER}")).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

#[test]
fn each_kind_of_unknown_syntax_costs_only_its_users() {
    let body = |body| function("void @f", body);
    let calls_g = body("call void @g()");
    for (text, names, syntax) in [
        (body("%x = frob i8 1, 2"), "f", "the keyword `frob`"),
        (body("%x = add frob i8 1, 2"), "f", "the keyword `frob`"),
        (body("%x = xor disjoint i8 1, 2"), "f", "`disjoint` on `xor`"),
        (body("%x = load q32, ptr %p"), "f", "the keyword `qN`"),
        (body("%x = load i8, ptr %p, align 1, frob 3"), "f", "the keyword `frob`"),
        (body("%x = atomicrmw elementwise add ptr %p, i8 1 seq_cst"), "f", "the keyword `elementwise`"),
        (body("store i8 frob (i8 1), ptr %p"), "f", "the keyword `frob`"),
        (body("store float 1e3, ptr %p"), "f", "a form of literal"),
        (body("#dbg_frob(i8 0)"), "f", "the keyword `#dbg_frob`"),
        (format!("declare void @g() frob\n{calls_g}"), "g f", "the keyword `frob`"),
        (format!("declare void @g()\n  frob(3)\n{calls_g}"), "g f", "the keyword `frob`"),
        (format!("declare void @g() nounwind(3)\n{calls_g}"), "g f", "arguments of `nounwind`"),
        (format!("declare void @g() memory(frob: read)\n{calls_g}"), "g f", "the keyword `frob:`"),
        (format!("{calls_g}declare void @g() #0\nattributes #0 = {{ frob }}"), "f g", "the keyword `frob`"),
        (format!("{calls_g}declare void @g() #0\nattributes #0 = {{ frob=[1] }}"), "f g", "the keyword `frob`"),
        (format!("frob void @g()\n{calls_g}"), "g f", "the keyword `frob`"),
        (format!("{calls_g}frob @f, 3\ndeclare frob void @g()"), "f g", "the keyword `frob`"),
        ("declare void @g(ptr nofreeobj)".to_owned(), "g", "the keyword `nofreeobj`"),
        (format!("%a = type {{ %b }}\n%b = type {{ q8 }}\n{}", body("alloca %a")), "f", "the keyword `qN`"),
        (
            format!("@a = global ptr @b\n@b = global i8 frob\n{}", body("load i8, ptr @a")),
            "a b f",
            "the keyword `frob`",
        ),
        ("$g = comdat frob\n@g = global i8 0, comdat".to_owned(), "g", "the keyword `frob`"),
        (format!("{}!0 = !{{!1}}\n!1 = !DIFrob(a: {{1}})", body("fence acquire, !a !0")), "f", "a field of `!DIFrob`"),
    ] {
        let reading = beside_bystander(&text);
        assert_eq!((lost(&reading).as_str(), kept(&reading).as_str()), (names, "other"), "{text}");
        assert!(reading.unreadable.iter().all(|global| global.cause.syntax == syntax), "{:?}", reading.unreadable);
        assert_eq!(reading.module.globals[reading.module.order[0]].line as usize, text.split('\n').count() + 1);
    }
}

#[test]
fn a_loss_is_located_and_explained() {
    let reading = beside_bystander(&(function("void @f", UNKNOWN) + &function("void @g", "call void @f(ptr %p)")));
    let own = "2:3: gepard does not know the keyword `frob` (expected an instruction, found `frob`)";
    assert_eq!(reading.unreadable[0].to_string(), own);
    assert_eq!(reading.unreadable[1].to_string(), format!("{own}; `@g` is given up with `@f`"));
}

#[test]
fn what_unread_code_may_change_is_given_up_with_it() {
    let (unread, user) = (function("void @f", "frob ptr @g"), function("void @user", "load i8, ptr @g"));
    for (definition, names) in [
        ("@g = internal global i8 0", "g f user"),
        ("@g = private constant i8 0", "g f user"),
        ("define internal void @g() { ret void }", "g f user"),
        ("@h = internal global i8 0\n@g = internal alias i8, ptr @h", "h g f user"),
        ("@g = private unnamed_addr constant i8 0", "f"),
        ("@g = global i8 0", "f"),
        ("declare void @g()", "f"),
    ] {
        assert_eq!(lost(&beside_bystander(&format!("{definition}\n{unread}{user}"))), names, "{definition}");
    }
}

#[test]
fn what_is_reached_without_a_name_is_given_up_too() {
    let unread = function("void @f", UNKNOWN);
    let constructor =
        "@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @f, ptr null}]";
    assert_eq!(lost(&beside_bystander(&format!("@g = global i8 0\n{constructor}\n{unread}"))), "g llvm.global_ctors f");
    let test = function("void @test", "call i1 @llvm.type.test(ptr %p, metadata !\"t\")");
    let table = "@table = constant ptr @f, !type !{i64 0, !\"t\"}";
    assert_eq!(lost(&beside_bystander(&format!("{table}\n{unread}{test}"))), "table f test");
    assert_eq!(lost(&read(&(unread + &function("internal void @unused", ""))).unwrap()), "f unused");
}

#[test]
fn both_sides_of_a_pair_lose_the_same() {
    let rest = format!("@g = internal global i8 0\n{}{BYSTANDER}", function("void @user", "load i8, ptr @g"));
    let (known, unknown) = (function("void @f", "store i8 1, ptr @g") + &rest, function("void @f", UNKNOWN) + &rest);
    for [readable, unreadable] in [read_pair(&known, &unknown).unwrap(), {
        let [source, target] = read_pair(&unknown, &known).unwrap();
        [target, source]
    }] {
        assert_eq!([lost(&readable), lost(&unreadable)], ["f g user", "f g user"]);
        assert!(readable.unreadable.iter().all(|global| global.in_other_text));
        assert!(unreadable.unreadable.iter().all(|global| !global.in_other_text));
    }
}

#[test]
fn syntax_that_nothing_depends_on_is_still_told() {
    for text in ["frob \"x\" = 1", "%t = type { q8 }", "attributes #0 = { frob }", "!a = !{!0}\n!0 = !{frob}"] {
        let reading = beside_bystander(text);
        assert_eq!((lost(&reading).as_str(), reading.passed_over.len()), ("", 1), "{text}");
    }
}

#[test]
fn syntax_that_all_may_depend_on_costs_the_module() {
    for text in ["target datalayout = \"z\"", "target frob = \"x\"", "!llvm.module.flags = !{!0}\n!0 = !{frob}"] {
        assert!(read(&format!("{text}\n{BYSTANDER}")).unwrap_err().syntax.is_some(), "{text}");
    }
}

#[test]
fn malformed_input_stays_an_error() {
    let unread = function("void @f", UNKNOWN);
    for (text, error) in [
        (format!("{BYSTANDER}define void @f() {{\n  frob i8 0\n"), "5:3: expected an instruction"),
        (format!("define void @f() {{\n  frob i8 0\n{BYSTANDER}"), "2:3: expected an instruction"),
        (format!("{BYSTANDER}define void @f() nounw"), "found `nounw`"),
        (format!("{BYSTANDER}@g = glob"), "found `glob`"),
        (format!("{BYSTANDER}this is prose\n"), "found `this`"),
        (format!("frob(1) {BYSTANDER}"), "found `frob`"),
        ("int main() { return 0 }\n".to_owned(), "found `int`"),
        (function("void @g", "%x = add i8 1"), "expected `,`, found `ret`"),
        (unread.clone() + &function("void @g", "load i8, ptr %q"), "`%q` is not defined"),
        (unread.clone() + &function("void @g", "call void @f(ptr @h)"), "`@h` is not defined"),
        (unread + &function("void @g", "fadd i8 1, 1"), "6: "),
    ] {
        assert_contains(&read(&text).unwrap_err().to_string(), error);
    }
}

#[test]
fn known_syntax_is_read_whole() {
    for (_, text) in SAMPLES {
        let [source, target] = read_pair(text, text).unwrap();
        for reading in [read(text).unwrap(), source, target] {
            assert_eq!((reading.module.print(Version::DEFAULT), lost(&reading)), (reprint(text), String::new()));
        }
    }
}

#[test]
fn a_new_keyword_is_noticed_wherever_it_stands() {
    for (_, text) in SAMPLES {
        let plain = reprint(text);
        let mut outlasted = 0;
        let gaps: Vec<_> = plain.match_indices([' ', '\n']).map(|(at, _)| at).collect();
        for &at in &gaps {
            let text = format!("{} frob{}", &plain[..at], &plain[at..]);
            let Ok(reading) = read(&text) else { continue };
            let is_kept = reading.module.print(Version::DEFAULT).contains("frob");
            assert!(is_kept || !reading.unreadable.is_empty() || !reading.passed_over.is_empty(), "{text}");
            outlasted += 1;
        }
        assert!(outlasted * 4 > gaps.len() * 3, "{outlasted} of {}", gaps.len());
    }
}
