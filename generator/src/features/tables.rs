//! How likely each feature is in each profile, and the operators, widths and layouts to choose from.

use super::{Effect, Form, Trait};
use crate::Profile;
use gepard_ir::BinaryOp;

/// Weights in the order of `Profile::USUAL`.
pub type Row<T> = (T, [u32; Profile::USUAL.len()]);

pub const FORMS: &[Row<Form>] = &[
    (Form::WithConstant, [50, 12, 12, 90, 30, 12, 40, 40]),
    (Form::Binary, [30, 8, 25, 25, 25, 25, 30, 30]),
    (Form::Siblings, [12, 6, 2, 12, 3, 2, 3, 0]),
    (Form::Chain, [4, 1, 1, 8, 2, 0, 1, 0]),
    (Form::Cast, [14, 8, 8, 14, 6, 5, 8, 5]),
    (Form::Widened, [5, 0, 1, 4, 2, 0, 1, 0]),
    (Form::Pieces, [1, 0, 3, 1, 0, 1, 0, 0]),
    (Form::Idiom, [20, 2, 2, 20, 4, 1, 4, 2]),
    (Form::Intrinsic, [14, 1, 1, 12, 4, 1, 5, 3]),
    (Form::Select, [20, 10, 5, 20, 8, 5, 10, 8]),
    (Form::Freeze, [3, 1, 1, 2, 1, 0, 1, 0]),
    (Form::Variant, [6, 6, 4, 4, 3, 6, 2, 0]),
    (Form::Floats, [25, 0, 4, 8, 2, 2, 2, 0]),
    (Form::Pointers, [0, 90, 3, 4, 1, 0, 2, 0]),
    (Form::Lanes, [30, 2, 8, 20, 0, 3, 0, 0]),
    (Form::Lanewise, [8, 0, 1, 4, 0, 0, 0, 0]),
    (Form::Member, [3, 1, 4, 2, 0, 0, 2, 0]),
    (Form::Load, [0, 10, 90, 3, 12, 90, 25, 0]),
    (Form::Variable, [0, 0, 4, 0, 2, 2, 2, 0]),
    (Form::Call, [1, 1, 3, 1, 1, 3, 15, 3]),
    (Form::Branch, [7, 12, 8, 7, 6, 12, 8, 3]),
    (Form::Guarded, [2, 2, 0, 1, 2, 0, 1, 0]),
    (Form::Threaded, [1, 1, 1, 1, 1, 1, 0, 0]),
    (Form::Switch, [2, 1, 1, 2, 1, 0, 1, 0]),
    (Form::Loop, [0, 0, 0, 0, 14, 3, 2, 0]),
    (Form::State, [0, 0, 0, 0, 0, 0, 12, 0]),
];

pub const EFFECTS: &[Row<Effect>] = &[
    (Effect::Use, [10, 8, 3, 10, 4, 2, 8, 5]),
    (Effect::Assume, [6, 3, 1, 3, 1, 0, 1, 0]),
    (Effect::Guard, [5, 3, 1, 3, 2, 1, 3, 0]),
    (Effect::Branch, [2, 1, 6, 2, 4, 9, 3, 0]),
    (Effect::Store, [0, 5, 30, 2, 14, 30, 14, 0]),
    (Effect::Overwrite, [0, 1, 5, 0, 0, 1, 1, 0]),
    (Effect::Adjacent, [0, 0, 1, 0, 0, 0, 0, 0]),
    (Effect::Fill, [0, 0, 7, 0, 1, 2, 1, 0]),
    (Effect::Transfer, [0, 0, 10, 0, 1, 3, 2, 0]),
    (Effect::Relay, [0, 0, 4, 0, 0, 2, 1, 0]),
    (Effect::Call, [0, 1, 7, 0, 1, 6, 5, 0]),
    (Effect::Lifetime, [0, 0, 6, 0, 0, 1, 1, 0]),
    (Effect::Region, [0, 0, 0, 0, 0, 14, 1, 0]),
    (Effect::Cursor, [0, 0, 0, 0, 0, 7, 0, 0]),
    (Effect::Assign, [0, 0, 0, 0, 0, 6, 0, 0]),
    (Effect::Atomic, [0, 0, 0, 0, 0, 28, 10, 0]),
    (Effect::State, [0, 0, 0, 0, 0, 0, 8, 0]),
];

/// The chance of each trait, in percent, where no pass asks for it.
pub const TRAITS: &[Row<Trait>] = &[
    (Trait::FewInputs, [35, 40, 30, 50, 40, 60, 60, 70]),
    (Trait::Constants, [8, 8, 20, 20, 10, 20, 35, 20]),
    (Trait::Related, [40, 40, 30, 30, 40, 30, 30, 0]),
    (Trait::NativeWidths, [10, 60, 90, 30, 60, 100, 60, 80]),
    (Trait::Vectors, [16, 5, 10, 14, 0, 4, 0, 0]),
    (Trait::Locals, [0, 10, 35, 0, 15, 15, 35, 0]),
    (Trait::Effects, [0, 0, 40, 0, 0, 45, 0, 0]),
    (Trait::Offsets, [0, 25, 10, 0, 10, 0, 0, 0]),
    (Trait::Target, [5, 5, 10, 5, 10, 5, 0, 0]),
    (Trait::TestAtTop, [0, 0, 0, 0, 35, 25, 30, 0]),
    (Trait::ConstantTrips, [0, 0, 0, 0, 30, 60, 80, 0]),
    (Trait::IdleLoops, [0, 0, 0, 0, 4, 0, 0, 0]),
    (Trait::FillLoops, [0, 0, 0, 0, 5, 0, 0, 0]),
    (Trait::ArrayLoops, [0, 0, 0, 0, 12, 0, 0, 0]),
    (Trait::InvariantExits, [0, 0, 0, 0, 10, 0, 0, 0]),
    (Trait::InvariantWork, [0, 0, 0, 0, 15, 5, 0, 0]),
    (Trait::InexactMath, [8, 0, 0, 30, 0, 0, 0, 0]),
    (Trait::Uninitialized, [0, 0, 8, 0, 2, 2, 2, 0]),
    (Trait::Punning, [0, 12, 12, 30, 0, 0, 0, 0]),
    (Trait::Looping, [0, 0, 0, 0, 0, 45, 0, 0]),
    (Trait::Typed, [0, 0, 0, 0, 0, 75, 10, 0]),
    (Trait::Restrict, [0, 0, 0, 0, 0, 35, 20, 0]),
    (Trait::Volatile, [0, 0, 0, 0, 0, 12, 5, 0]),
    (Trait::Atomics, [0, 0, 0, 0, 0, 12, 4, 0]),
    (Trait::Spaces, [0, 0, 0, 0, 0, 10, 0, 0]),
    (Trait::Exceptions, [0, 0, 0, 0, 0, 15, 12, 35]),
    (Trait::Twins, [0, 0, 0, 0, 0, 0, 10, 0]),
    (Trait::Leftovers, [0, 0, 0, 0, 0, 0, 8, 0]),
];

/// The chance of floats, in percent.
pub const FLOATS: [u32; Profile::USUAL.len()] = [16, 0, 10, 8, 4, 8, 4, 0];

pub const OPERATORS: &[(u32, BinaryOp)] = {
    use BinaryOp::*;
    &[
        (14, Add),
        (10, Sub),
        (6, Mul),
        (12, And),
        (10, Or),
        (10, Xor),
        (8, Shl),
        (7, LShr),
        (6, AShr),
        (2, UDiv),
        (2, SDiv),
        (2, URem),
        (2, SRem),
    ]
};

// Narrow widths dominate because a fold is rarely wrong at only one width, and solving is far cheaper.
pub const ANY_WIDTHS: &[(u32, u32)] = &[
    (60, 8),
    (22, 16),
    (26, 32),
    (10, 64),
    (18, 4),
    (3, 1),
    (5, 2),
    (6, 3),
    (8, 5),
    (6, 6),
    (6, 7),
    (3, 9),
    (4, 12),
    (2, 13),
    (2, 24),
    (1, 33),
    (1, 65),
    (1, 128),
];
pub const NATIVE_WIDTHS: &[(u32, u32)] = &[(9, 8), (6, 16), (8, 32), (3, 64)];

pub const X86_64: &str = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";
pub const LAYOUTS: &[(u32, &str)] = &[
    (6, "e-i64:64-n8:16:32:64"),
    (3, ""),
    (3, "E-i64:64-n32:64"),
    (4, "e-p:32:32-i64:32-n8:16:32"),
    (2, "E-p:32:32-i64:64-n32"),
    (2, "e-p:64:64:64:32-i64:64-n32:64"),
    (1, "e-p:32:32:32:16-n8:16:32"),
];
/// Address space 1 has narrower pointers, wider ones with narrow indices, or pointers that are not integers.
pub const SPACED_LAYOUTS: &[&str] = &[
    "e-p1:32:32-i64:64-n8:16:32:64",
    "e-p:32:32-p1:64:64:64:32-n8:16:32",
    "e-i64:64-n32:64-ni:1",
    "E-p1:16:16-n16:32",
];

#[derive(Clone, Copy)]
pub struct Processor {
    pub triple: &'static str,
    pub layout: &'static str,
    /// Its extension for vectors.
    pub features: &'static str,
    pub vscale_range: Option<&'static str>,
}

#[rustfmt::skip]
pub const AVX2: Processor = Processor { triple: "x86_64-unknown-linux-gnu", layout: X86_64, features: "+avx2", vscale_range: None };

#[rustfmt::skip]
pub const SCALABLE_PROCESSORS: &[Processor] = &[
    Processor { triple: "aarch64-unknown-linux-gnu", layout: "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128", features: "+sve", vscale_range: Some("1,2") },
    Processor { triple: "riscv64-unknown-linux-gnu", layout: "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128", features: "+v", vscale_range: Some("2,2") },
];
