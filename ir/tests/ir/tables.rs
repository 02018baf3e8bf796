//! The tables, against the LLVMs that are installed.

use crate::opt;
use gepard_ir::{AttributeForm, AttributeKind, Intrinsic, MetadataKind, Version};

const INSTALLED: [u32; 4] = [15, 16, 19, 22];

#[test]
fn an_intrinsic_is_found_by_any_of_its_names() {
    for &intrinsic in Intrinsic::ALL {
        assert_eq!(Intrinsic::named(&intrinsic.full_name([""; 0])), Some(intrinsic));
        for ty in ["i8", "v2f32", "nxv4p1", "bf16", "sl_i8i8s"] {
            let name = intrinsic.full_name(intrinsic.overloads().iter().map(|_| ty));
            assert_eq!(Intrinsic::named(&name), Some(intrinsic), "{name}");
        }
    }
    assert_eq!(Intrinsic::named("llvm.experimental.vector.reduce.v2.fadd.f32.v4f32"), Some(Intrinsic::ReduceFAdd));
    assert_eq!(Intrinsic::named("llvm.experimental.vector.reverse.v4i8"), Some(Intrinsic::VectorReverse));
}

#[test]
fn a_longer_name_is_another_intrinsic() {
    for name in
        ["smax.i8", "llvm.memcpy.element.unordered.atomic.p0.p0.i8", "llvm.smax.new.i8", "llvm.trap.i8", "llvm."]
    {
        assert_eq!(Intrinsic::named(name), None, "{name}");
    }
}

#[test]
fn a_kind_of_metadata_keeps_its_name() {
    for kind in MetadataKind::KNOWN {
        assert_eq!(MetadataKind::from(kind.as_str()), *kind);
    }
    assert_eq!(MetadataKind::from("my.own").to_string(), "my.own");
}

/// LLVM's lexer makes a keyword of each attribute that it has, and stops at any other word.
#[test]
fn each_version_has_the_attributes_that_the_table_says() {
    let bare = AttributeKind::ALL.iter().filter(|kind| kind.form() == AttributeForm::Bare);
    let recent: Vec<_> = bare.filter(|kind| !kind.exists_in(Version::OLDEST)).collect();
    for version in INSTALLED {
        for kind in &recent {
            let Some(outcome) = opt(version, &[], &format!("attributes #0 = {{ {kind} }}")) else { break };
            let is_known = !outcome.is_err_and(|complaint| complaint.contains("unterminated attribute group"));
            assert_eq!(is_known, kind.exists_in(Version(version)), "{kind} on {version}");
        }
    }
}
