//! Folds that LLVM makes on purpose although its own rules forbid them. docs/known-unsound.md has the evidence for each.
//!
//! Each class finds the instructions of the source that its fold applies to and that the target has lost. We make those
//! folds ourselves, in a copy of the source. If the target refines that copy, all else that the pass did was right. The
//! semantics know nothing of this, so a class can excuse no more than the edit that it makes.

mod body;
mod copies;
mod equality;
mod partial;
mod round_trip;
mod search;
mod twins;
mod undef;
mod wild;

use super::editor::Editor;
use crate::KnownFold;
use body::Body;
use gepard_ir::{Feature, FunctionPrinter, InstId, Value, Version};
pub use search::Classified;
use twins::Twins;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
enum Class {
    InttoptrRoundTrip,
    PointerEqualToConstant,
    EqualPointers,
    CopyAsInteger,
    PartlyPoisonInteger,
    StoreOfUndefDeleted,
    UninitializedLoadToPoison,
}

impl Class {
    fn is_made_by(self, version: Version) -> bool {
        match self {
            Self::EqualPointers => version.has(Feature::FoldsEqualPointers),
            Self::UninitializedLoadToPoison => version.has(Feature::FoldsUninitializedLoadToPoison),
            _ => true,
        }
    }

    fn swaps_provenance(self) -> bool {
        matches!(self, Self::InttoptrRoundTrip | Self::PointerEqualToConstant | Self::EqualPointers)
    }
}

/// A fold that the pass may have made in one function.
struct Fold<'m> {
    class: Class,
    /// What it acts on. Folds of one class that begin with the same instruction are rivals: at most one was made.
    instructions: Vec<InstId>,
    /// The values of the source that the folded code uses, by which that is found in the target.
    uses: Vec<Value>,
    edit: Box<dyn Fn(&mut Editor) + 'm>,
}

impl<'m> Fold<'m> {
    fn new(class: Class, instructions: Vec<InstId>, uses: Vec<Value>, edit: impl Fn(&mut Editor) + 'm) -> Self {
        Self { class, instructions, uses, edit: Box::new(edit) }
    }

    fn describe(&self, twins: &Twins) -> KnownFold {
        let texts = |body: &Body, chosen: &[InstId]| {
            let printer = FunctionPrinter::new(body.module, body.function);
            let in_order = body.function.instructions().filter(|(id, _)| chosen.contains(id));
            in_order.map(|(id, _)| printer.inst(id)).collect()
        };
        KnownFold {
            class: <&str>::from(self.class).to_owned(),
            source: texts(&twins.source, &self.instructions),
            target: texts(&twins.target, &twins.new_users(&self.uses)),
        }
    }
}

fn find_folds<'m>(twins: &'m Twins, version: Version) -> impl Iterator<Item = Fold<'m>> {
    let finders = [round_trip::find, equality::find, copies::find, partial::find, undef::find];
    finders.into_iter().flat_map(|find| find(twins)).filter(move |fold| fold.class.is_made_by(version))
}
