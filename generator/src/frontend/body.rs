//! One function as it is written: its text, and the numbers, records and cleanups that are in scope.

use super::passing::{Passing, Right};
use super::unit::Unit;
use crate::dice::Dice;
use gepard_ir::Feature;

/// An instruction that runs when its scope is left.
#[derive(Clone, PartialEq, Eq)]
pub enum Cleanup {
    /// Front ends make no landing pad for these alone.
    Marker(String),
    Call(String),
}

impl Cleanup {
    pub fn text(&self) -> &str {
        let (Self::Marker(text) | Self::Call(text)) = self;
        text
    }
}

pub struct Body<'u, 'a> {
    pub unit: &'u mut Unit<'a>,
    pub dice: &'a Dice<'a>,
    /// Statements add parameters as they need them.
    pub params: Vec<(Passing, String)>,
    /// The function's own records that are live and initialized.
    objects: Vec<String>,
    pub cleanups: Vec<Cleanup>,
    /// Each landing pad that only cleans up, with what it runs.
    pub pads: Vec<(Vec<Cleanup>, String)>,
    pub has_landing_pad: bool,
    pub may_unwind: bool,
    /// The label of the block being written.
    pub block: String,
    pub lines: Vec<String>,
    allocas: Vec<String>,
    /// Blocks that leave the function early, which go after the rest.
    exits: Vec<String>,
    numbers: Vec<String>,
    /// Numbers that nothing uses yet.
    unused: Vec<String>,
    names: u32,
}

impl<'u, 'a> Body<'u, 'a> {
    pub fn new(unit: &'u mut Unit<'a>) -> Self {
        Self {
            dice: unit.dice,
            unit,
            params: Vec::new(),
            objects: Vec::new(),
            cleanups: Vec::new(),
            pads: Vec::new(),
            has_landing_pad: false,
            may_unwind: false,
            block: "%entry".to_owned(),
            lines: Vec::new(),
            allocas: Vec::new(),
            exits: Vec::new(),
            numbers: Vec::new(),
            unused: Vec::new(),
            names: 0,
        }
    }

    /// A new name for a value or a block.
    pub fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("%{stem}{}", self.names)
    }

    pub fn emit(&mut self, instruction: impl Into<String>) {
        self.lines.push(instruction.into());
    }

    /// Emits an instruction that has a result, and gives its name.
    pub fn compute(&mut self, instruction: impl AsRef<str>) -> String {
        let name = self.name("v");
        self.emit(format!("{name} = {}", instruction.as_ref()));
        name
    }

    pub fn start_block(&mut self, label: &str) {
        self.emit(format!("{}:", &label[1..]));
        label.clone_into(&mut self.block);
    }

    /// Writes a block that does not rejoin the others, and gives its label.
    pub fn exit_block(&mut self, stem: &str, write: impl FnOnce(&mut Self)) -> String {
        let (lines, block, label) = (std::mem::take(&mut self.lines), self.block.clone(), self.name(stem));
        self.start_block(&label);
        write(self);
        self.exits.extend(std::mem::replace(&mut self.lines, lines));
        self.block = block;
        label
    }

    /// About how many instructions the function would have if it ended here.
    pub fn size(&self) -> u32 {
        let written = self.allocas.iter().chain(&self.lines).chain(&self.exits).filter(|line| !line.ends_with(':'));
        (written.count() + self.cleanups.len() + self.unused.len()) as u32
    }

    pub fn text(&self) -> String {
        format!("entry:\n{}", [&self.allocas[..], &self.lines, &self.exits].concat().join("\n"))
    }

    pub fn parameter(&mut self, passing: Passing) -> String {
        let name = self.name(if passing == Passing::Number { "x" } else { "p" });
        self.params.push((passing, name.clone()));
        name
    }

    /// Makes a number available to later statements. If none uses it, the result does.
    pub fn keep(&mut self, number: String) {
        self.numbers.push(number.clone());
        self.unused.push(number);
    }

    /// A number that is not a constant.
    pub fn variable(&mut self) -> String {
        if let Some(unused) = self.unused.pop_if(|_| self.dice.chance(50)) {
            return unused;
        }
        let params = self.params.iter().filter(|(passing, _)| *passing == Passing::Number).map(|(_, name)| name);
        let known = self.dice.any(params.chain(&self.numbers)).filter(|_| !self.dice.chance(20)).cloned();
        known.unwrap_or_else(|| self.parameter(Passing::Number))
    }

    pub fn number(&mut self) -> String {
        if self.dice.chance(35) { self.dice.pick(&[0, 0, 1, 7, -1, 42]).to_string() } else { self.variable() }
    }

    pub fn has_unused_numbers(&self) -> bool {
        !self.unused.is_empty()
    }

    /// One number that depends on all the unused ones.
    pub fn sum(&mut self) -> Option<String> {
        let ty = self.unit.record.number();
        std::mem::take(&mut self.unused).into_iter().reduce(|left, right| {
            let operator = self.dice.pick(&["add", "sub", "xor"]);
            self.compute(format!("{operator} {ty} {left}, {right}"))
        })
    }

    /// A record with `right` that is none of `taken`. It may be a new parameter.
    pub fn object(&mut self, right: Right, taken: &[String]) -> String {
        let is_record = |passing: Passing| !matches!(passing, Passing::Number | Passing::Result);
        let params = self.params.iter().filter(|(passing, _)| is_record(*passing)).map(|(it, name)| (name, it.right()));
        let all = params.chain(self.objects.iter().map(|pointer| (pointer, Right::Capture)));
        let suited = all.filter(|(pointer, has)| *has >= right && !taken.contains(pointer));
        match self.dice.recent(suited) {
            Some((pointer, _)) if !self.dice.chance(15) => pointer.clone(),
            _ => self.parameter(Passing::draw(self.unit, right)),
        }
    }

    /// Makes a record of this function's own available, once it is initialized.
    pub fn own(&mut self, pointer: &str) {
        self.objects.push(pointer.to_owned());
    }

    /// An uninitialized stack slot that lives to the end of the function.
    pub fn alloca(&mut self, ty: &str, align: u32) -> String {
        let slot = self.name("slot");
        self.allocas.push(format!("{slot} = alloca {ty}, align {align}"));
        slot
    }

    /// An uninitialized record on the stack that lives to the end of the scope.
    pub fn slot(&mut self) -> String {
        let slot = self.alloca(&self.unit.record_type(), self.unit.record.align);
        if self.unit.marks_lifetimes {
            let (start, end) = (self.marker("start", &slot), self.marker("end", &slot));
            self.emit(start);
            self.cleanups.push(Cleanup::Marker(end));
        }
        slot
    }

    fn marker(&mut self, edge: &str, slot: &str) -> String {
        let (size_param, size) = if self.unit.version.has(Feature::UnsizedLifetime) {
            ("", String::new())
        } else {
            ("i64 immarg, ", format!("i64 {}, ", self.unit.record.size()))
        };
        self.unit.declare(&format!("void @llvm.lifetime.{edge}.p0({size_param}ptr captures(none))"));
        format!("call void @llvm.lifetime.{edge}.p0({size}ptr {slot})")
    }

    /// Runs the cleanups after the first `kept`, the latest first.
    pub fn clean_up(&mut self, kept: usize) {
        self.lines.extend(self.cleanups[kept..].iter().rev().map(|cleanup| cleanup.text().to_owned()));
    }

    /// The records that `write` makes die when it ends.
    pub fn scope<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let (objects, cleanups) = (self.objects.len(), self.cleanups.len());
        let result = write(self);
        self.clean_up(cleanups);
        self.cleanups.truncate(cleanups);
        self.objects.truncate(objects);
        result
    }

    /// A scope that may not run, so that its numbers are lost too. Gives the sum of the unused ones.
    pub fn arm(&mut self, write: impl FnOnce(&mut Self)) -> Option<String> {
        let (numbers, unused) = (self.numbers.len(), std::mem::take(&mut self.unused));
        self.scope(write);
        let sum = self.sum();
        self.numbers.truncate(numbers);
        self.unused = unused;
        sum
    }
}
