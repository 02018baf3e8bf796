//! Records on the heap.

use super::body::{Body, Cleanup};
use super::memory::{self, Place};
use super::{control, unwind};

/// A family of allocation functions. A program has one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Allocator {
    Malloc,
    New,
    NewArray,
    Rust,
}

impl Allocator {
    /// The mangled names of C++'s `operator new` and `operator delete`, without the parameter for a size.
    fn operators(self) -> (&'static str, &'static str) {
        if self == Self::NewArray { ("@_Znam", "@_ZdaPv") } else { ("@_Znwm", "@_ZdlPv") }
    }
}

const OWN_MEMORY: &str = "memory(inaccessiblemem: readwrite)";
const OWN_AND_ARGUMENT_MEMORY: &str = "memory(argmem: readwrite, inaccessiblemem: readwrite)";

/// Declares a function of C's family, as clang does or as `inferattrs` leaves it.
fn declare_c(b: &mut Body, signature: &str, kind: &str, effects: &str) {
    let inferred = format!(r#"mustprogress willreturn allockind("{kind}") {effects} "alloc-family"="malloc""#);
    if b.unit.is_inferred {
        b.unit.declare(&format!("{signature} nounwind {inferred}"));
    } else {
        b.unit.declare(&format!("{} nounwind", signature.replace(" allocptr captures(none)", "")));
    }
}

fn declare_rust(b: &mut Body, signature: &str, kind: &str) {
    b.unit.declare(&format!(r#"{signature} nounwind allockind("{kind}") "alloc-family"="__rust_alloc""#));
}

/// One names the other, which `dse` may call in its place.
fn declare_rust_allocators(b: &mut Body) {
    let signature = |name| format!("noalias noundef ptr @{name}(i64 noundef, i64 allocalign noundef) allocsize(0)");
    let plain = format!(r#"{} "alloc-variant-zeroed"="__rust_alloc_zeroed""#, signature("__rust_alloc"));
    declare_rust(b, &plain, "alloc,uninitialized,aligned");
    declare_rust(b, &signature("__rust_alloc_zeroed"), "alloc,zeroed,aligned");
}

/// Calls an allocation function that may return null, and gives up if it does.
fn checked(b: &mut Body, call: &str) -> String {
    let pointer = b.compute(format!("call {call}"));
    let failed = b.compute(format!("icmp eq ptr {pointer}, null"));
    control::give_up_if(b, &failed);
    pointer
}

fn uninitialized(b: &mut Body) -> String {
    let (size, align) = (b.unit.record.size(), b.unit.record.align);
    match b.unit.allocator {
        Allocator::Malloc if b.dice.chance(25) => {
            let signature = "noalias ptr @aligned_alloc(i64 allocalign noundef, i64 noundef) allocsize(1)";
            declare_c(b, signature, "alloc,uninitialized,aligned", OWN_MEMORY);
            let align = b.dice.pick(&[8, 16, 32]);
            let arguments = format!("i64 noundef {align}, i64 noundef {}", size.next_multiple_of(align));
            checked(b, &format!("noalias align {align} ptr @aligned_alloc({arguments}) nounwind allocsize(1)"))
        }
        Allocator::Malloc => {
            declare_c(b, "noalias ptr @malloc(i64 noundef) allocsize(0)", "alloc,uninitialized", OWN_MEMORY);
            checked(b, &format!("noalias ptr @malloc(i64 noundef {size}) nounwind allocsize(0)"))
        }
        Allocator::New | Allocator::NewArray => {
            let (new, _) = b.unit.allocator.operators();
            b.unit.declare(&format!("noundef nonnull ptr {new}(i64 noundef) nobuiltin allocsize(0)"));
            let pointer = b.name("v");
            let call = format!("noalias noundef nonnull ptr {new}(i64 noundef {size}) builtin allocsize(0)");
            unwind::call(b, Some(&pointer), &call, true);
            pointer
        }
        Allocator::Rust => {
            declare_rust_allocators(b);
            checked(b, &format!("noundef ptr @__rust_alloc(i64 noundef {size}, i64 noundef {align}) nounwind"))
        }
    }
}

/// A new record, which someone must free.
pub fn initialized(b: &mut Body) -> String {
    let (size, align) = (b.unit.record.size(), b.unit.record.align);
    match (b.unit.allocator, b.dice.chance(30)) {
        (Allocator::Malloc, true) => {
            declare_c(b, "noalias ptr @calloc(i64 noundef, i64 noundef) allocsize(0,1)", "alloc,zeroed", OWN_MEMORY);
            checked(b, &format!("noalias ptr @calloc(i64 noundef 1, i64 noundef {size}) nounwind allocsize(0,1)"))
        }
        (Allocator::Rust, true) => {
            declare_rust_allocators(b);
            checked(b, &format!("noundef ptr @__rust_alloc_zeroed(i64 noundef {size}, i64 noundef {align}) nounwind"))
        }
        (Allocator::New | Allocator::NewArray, _) | (_, false) => {
            let record = uninitialized(b);
            memory::initialize(b, &record);
            record
        }
    }
}

/// Makes room for a second record after the first, if the family can.
fn grown(b: &mut Body, old: &str) -> Option<String> {
    let (size, align) = (b.unit.record.size(), b.unit.record.align);
    let call = match b.unit.allocator {
        Allocator::Malloc => {
            let signature = "ptr @realloc(ptr noundef allocptr captures(none), i64 noundef) allocsize(1)";
            declare_c(b, signature, "realloc", OWN_AND_ARGUMENT_MEMORY);
            format!("ptr @realloc(ptr noundef {old}, i64 noundef {}) nounwind allocsize(1)", 2 * size)
        }
        Allocator::New | Allocator::NewArray => return None,
        Allocator::Rust => {
            let callee = "noalias noundef ptr @__rust_realloc";
            let params = "ptr allocptr noundef, i64 noundef, i64 allocalign noundef, i64 noundef";
            declare_rust(b, &format!("{callee}({params}) allocsize(3)"), "realloc,aligned");
            format!("{callee}(ptr noundef {old}, i64 {size}, i64 {align}, i64 {}) nounwind", 2 * size)
        }
    };
    Some(checked(b, &call))
}

/// Frees an allocation of this many records when the scope is left.
pub fn free_at_end(b: &mut Body, pointer: &str, records: u32) {
    let (size, align) = (b.unit.record.size() * records, b.unit.record.align);
    let call = match b.unit.allocator {
        Allocator::Malloc => {
            declare_c(b, "void @free(ptr noundef allocptr captures(none))", "free", OWN_AND_ARGUMENT_MEMORY);
            format!("@free(ptr noundef {pointer})")
        }
        Allocator::New | Allocator::NewArray => {
            let (_, delete) = b.unit.allocator.operators();
            if b.dice.chance(50) {
                b.unit.declare(&format!("void {delete}(ptr noundef) nobuiltin nounwind"));
                format!("{delete}(ptr noundef {pointer}) builtin")
            } else {
                b.unit.declare(&format!("void {delete}m(ptr noundef, i64 noundef) nobuiltin nounwind"));
                format!("{delete}m(ptr noundef {pointer}, i64 noundef {size}) builtin")
            }
        }
        Allocator::Rust => {
            let params = "ptr allocptr noundef captures(address), i64 noundef, i64 noundef";
            declare_rust(b, &format!("void @__rust_dealloc({params})"), "free");
            format!("@__rust_dealloc(ptr noundef {pointer}, i64 noundef {size}, i64 noundef {align})")
        }
    };
    b.cleanups.push(Cleanup::Call(format!("call void {call} nounwind")));
}

/// A record that is allocated, used and freed.
pub fn temporary(b: &mut Body) {
    b.scope(|b| {
        let first = initialized(b);
        let moved = if b.dice.chance(20) { grown(b, &first) } else { None };
        let record = moved.as_ref().unwrap_or(&first);
        free_at_end(b, record, if moved.is_some() { 2 } else { 1 });
        memory::consume(b, record);
        if b.dice.chance(35) {
            Place::any_field(b, record).read_or_write(b);
        }
    });
}
