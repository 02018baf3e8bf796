//! LLVM's IR as data. This crate knows neither Z3, nor LLVM, nor what a program means.
//!
//! [`parse`] reads the text of any LLVM from 15 to 23 into a [`Module`], [`verify`] checks it, and
//! [`Module::print`] spells it for a chosen version. [`read`] parses and verifies, and outlasts unknown syntax.
//!
//! ```
//! use gepard_ir::{FunctionPrinter, Version, parse, verify};
//!
//! let module = parse(
//!     "define i32 @f(i32* nocapture %p) {
//!        %x = load i32, i32* %p
//!        %y = or disjoint i32 %x, 1
//!        ret i32 %y
//!      }",
//! )?;
//! verify(&module)?;
//!
//! let (_, function) = module.functions().next().unwrap();
//! let (load, _) = function.instructions().next().unwrap();
//! assert_eq!(FunctionPrinter::new(&module, function).inst(load), "%x = load i32, ptr %p");
//!
//! assert!(module.print(Version(22)).starts_with("define i32 @f(ptr captures(none) %p)"));
//! assert_eq!(module.unsupported_by(Version(15)).unwrap(), "`or disjoint` on line 3");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod data;
mod edit;
#[doc(hidden)]
pub mod fuzzing;
mod limits;
mod parse;
mod print;
mod read;
mod source;
mod spelling;
mod table;
mod verify;
mod walk;

pub use analysis::{Cfg, Loops, Region};
pub use data::*;
pub use gepard_apint::ApInt;
pub use parse::{ParseError, parse};
pub use print::FunctionPrinter;
pub use read::{Reading, UnknownSyntax, Unreadable, read, read_pair};
pub use source::{clean_text, parse_bytes};
pub use spelling::name::{read_name, spell_global};
pub use table::*;
pub use verify::{VerifyError, verify};
