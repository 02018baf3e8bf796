//! What the parser refuses, so that time, memory and stack stay bounded. docs/input.md states the same figures.

pub const MAX_INPUT_BYTES: usize = 1 << 30;

/// Of types (through their names too), constants and inline metadata. Code may recurse over these.
pub const MAX_NESTING: u32 = 256;

/// LLVM's own limit.
pub const MAX_INT_TYPE_BITS: u32 = 1 << 23;

/// Converting between decimal and binary is quadratic, so a literal's magnitude is limited.
pub const MAX_LITERAL_BITS: u64 = 1 << 16;

/// Of a `splat` or a shuffle mask, which are held lane by lane.
pub const MAX_EXPANDED_LANES: u32 = 1 << 16;

/// The parts of a type that `%name = type` merely abbreviates, since each use is printed in full.
pub const MAX_ALIAS_PARTS: u32 = 256;

/// The memory that short spellings (splats, masks, wide integers, attribute groups) may expand to.
pub fn expansion_bytes(input_bytes: usize) -> usize {
    input_bytes.saturating_mul(256).saturating_add(16 << 20)
}
