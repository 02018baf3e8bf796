use crate::{opt, seeded, valid};
use gepard_ir::{DataLayout, FunctionPrinter, Module, TypeId};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

fn type_of(module: &Module, global: &str) -> TypeId {
    module.globals[module.find_global(global).unwrap()].variable().unwrap().ty
}

fn sized_type() -> impl Strategy<Value = String> {
    let names =
        vec!["half", "bfloat", "float", "double", "x86_fp80", "fp128", "ptr", "ptr addrspace(1)", "ptr addrspace(2)"];
    let scalar = prop_oneof![
        (1..200_u32).prop_map(|bits| format!("i{bits}")),
        proptest::sample::select(names).prop_map(str::to_owned)
    ];
    let leaf = prop_oneof![3 => scalar.clone(), 1 => (1..9_u32, scalar).prop_map(|(len, element)| format!("<{len} x {element}>"))];
    leaf.prop_recursive(3, 12, 4, |member| {
        let fields =
            proptest::collection::vec(member.clone(), 0..4).prop_map(|fields| format!("{{ {} }}", fields.join(", ")));
        prop_oneof![
            fields.clone(),
            fields.prop_map(|fields| format!("<{fields}>")),
            (0..4_u32, member).prop_map(|(len, element)| format!("[{len} x {element}]"))
        ]
    })
}

#[test]
fn sizes_and_offsets_are_those_that_llvm_folds() {
    let mut runner = TestRunner::new(seeded(1));
    for layout in [
        "",
        "e-p1:32:32-i64:64-i128:128-f80:128",
        "E-p:32:64:64:32-p1:16:8-i16:8-i32:16:32-f64:32-f80:32-v64:32-v96:32-a:32",
    ] {
        let mut text = format!("target datalayout = \"{layout}\"\n");
        for case in 0..150 {
            let ty = sized_type().new_tree(&mut runner).unwrap().current();
            let offset = |indices| format!("i32 ptrtoint (ptr getelementptr (%t{case}, ptr null, {indices}) to i32)");
            text += &format!("%t{case} = type {{ i8, {ty}, i8 }}\n@t{case} = external global %t{case}\n");
            text += &format!(
                "define void @n{case}(ptr %f) {{ call void %f({}, {}, {}) ret void }}\n",
                offset("i32 0, i32 1"),
                offset("i32 0, i32 2"),
                offset("i32 1")
            );
        }
        let Some(folded) = opt(22, &["-passes=instcombine"], &text) else { return };
        let (ours, theirs) = (valid(&text), valid(&folded.unwrap()));
        for case in 0..150 {
            let function = theirs.globals[theirs.find_global(&format!("n{case}")).unwrap()].function().unwrap();
            let (printer, (_, call)) =
                (FunctionPrinter::new(&theirs, function), function.instructions().next().unwrap());
            let expected: Vec<_> =
                call.operands[1..].iter().map(|&number| Some(printer.value(number).parse().unwrap())).collect();
            let (ty, Module { layout, types, .. }) = (type_of(&ours, &format!("t{case}")), &ours);
            let actual =
                [layout.field_offset(types, ty, 1), layout.field_offset(types, ty, 2), layout.alloc_size(types, ty)];
            assert_eq!(expected, actual, "{} in `{}`", ours.type_text(types.member(ty, 1).unwrap()), layout.text());
        }
    }
}

#[test]
fn sizes_differ_in_their_padding_and_may_not_exist() {
    for (ty, bits, store, alloc) in [
        ("i17", Some(17), Some(3), Some(4)),
        ("<3 x i1>", Some(3), Some(1), Some(1)),
        ("x86_fp80", Some(80), Some(10), Some(16)),
        ("{ i64, i8 }", Some(96), Some(12), Some(12)),
        ("<vscale x 2 x i8>", None, None, None),
        ("{ i8, %opaque }", None, None, None),
        ("[18446744073709551615 x i16]", None, None, None),
    ] {
        let module = valid(&format!("%opaque = type opaque @g = external global {ty}"));
        let (id, Module { layout, types, .. }) = (type_of(&module, "g"), &module);
        assert_eq!(
            (layout.size_in_bits(types, id), layout.store_size(types, id), layout.alloc_size(types, id)),
            (bits, store, alloc),
            "{ty}"
        );
    }
}

#[test]
fn shared_structs_are_measured_once() {
    let levels: String = (1..=18)
        .map(|level| format!("%t{level} = type {{ {} }}\n", vec![format!("%t{}", level - 1); 8].join(", ")))
        .collect();
    let module = valid(&format!("%t0 = type {{ i8 }}\n{levels}@g = external global %t18"));
    assert_eq!(module.layout.field_offset(&module.types, type_of(&module, "g"), 7), Some(7 << 51));
}

#[test]
fn the_string_is_read_or_refused() {
    let layout = DataLayout::parse("E-p:32:32-p3:64:64:64:16-ni:3-s0:64:64-a0:0:64-Fn8").unwrap();
    assert!(layout.big_endian() && layout.is_non_integral(3) && !layout.is_non_integral(0));
    assert_eq!([layout.pointer_bits(9), layout.pointer_bits(3), layout.index_bits(3)], [32, 64, 16]);
    assert_eq!(DataLayout::parse("e-p:64:64"), Ok(DataLayout::default()));
    for bad in ["e-", "q", "é", "p:0:8", "p:32", "p:32:32:32:64", "i32:24", "i32:64:32", "i32", "ni:0"] {
        assert!(DataLayout::parse(bad).is_err(), "{bad}");
    }
}
