use super::{Attachment, Attributes, BlockId, ConstId, InstId, Metadata, Op, TypeId};
use cranelift_entity::PrimaryMap;
use smallvec::SmallVec;

/// An operand of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Param(u32),
    Inst(InstId),
    Const(ConstId),
    /// An index into the function's `special_operands`.
    Special(u32),
}

/// An operand that is no first-class value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SpecialOperand {
    /// `metadata !0`, `metadata !"text"`.
    Metadata(Metadata),
    /// `metadata i32 %x`, or with `list` set, `metadata !DIArgList(...)`.
    Wrapped { values: Vec<Value>, list: bool },
    /// A callee; `keywords` are `sideeffect` and its kin.
    InlineAsm { keywords: Vec<String>, text: Vec<u8>, constraints: Vec<u8> },
}

/// `#dbg_value(...)` and its kin. Records have no meaning, and a removed value in one is printed as poison.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DebugRecord {
    /// Without the `#dbg_`.
    pub kind: String,
    /// Indices into the function's `special_operands`. The last is the source location.
    pub operands: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inst {
    pub op: Op,
    /// The type of the result, void if there is none.
    pub ty: TypeId,
    pub operands: SmallVec<[Value; 3]>,
    /// Without the `%`. Numbered values have none; the printer numbers them.
    pub name: Option<String>,
    pub metadata: Vec<Attachment>,
    /// The records that stand just before it.
    pub debug_records: Vec<DebugRecord>,
    /// The line that it was parsed from, or 0.
    pub line: u32,
}

impl Inst {
    pub fn new(op: Op, ty: TypeId, operands: impl IntoIterator<Item = Value>) -> Self {
        Self {
            op,
            ty,
            operands: operands.into_iter().collect(),
            name: None,
            metadata: Vec::new(),
            debug_records: Vec::new(),
            line: 0,
        }
    }

    /// What a phi takes from this block.
    pub fn incoming(&self, from: BlockId) -> Option<Value> {
        let Op::Phi { blocks, .. } = &self.op else { return None };
        blocks.iter().position(|&block| block == from).map(|at| self.operands[at])
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    pub name: Option<String>,
    /// Phis first, the terminator last.
    pub insts: Vec<InstId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Param {
    pub ty: TypeId,
    pub name: Option<String>,
    pub attributes: Attributes,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub ret: TypeId,
    pub ret_attributes: Attributes,
    pub params: Vec<Param>,
    pub variadic: bool,
    pub attributes: Attributes,
    /// Absent for the C convention.
    pub convention: Option<String>,
    pub personality: Option<ConstId>,
    pub gc: Option<String>,
    pub prefix: Option<ConstId>,
    pub prologue: Option<ConstId>,
    /// The blocks of the body, entry first; empty for a declaration. Only these blocks and their instructions
    /// are part of the function: the tables may hold removed ones.
    pub order: Vec<BlockId>,
    pub blocks: PrimaryMap<BlockId, Block>,
    pub insts: PrimaryMap<InstId, Inst>,
    pub special_operands: Vec<SpecialOperand>,
}

impl Function {
    /// A declaration without attributes.
    pub fn new(ret: TypeId, params: impl IntoIterator<Item = TypeId>) -> Self {
        Self {
            ret,
            ret_attributes: Attributes::default(),
            params: params.into_iter().map(|ty| Param { ty, name: None, attributes: Attributes::default() }).collect(),
            variadic: false,
            attributes: Attributes::default(),
            convention: None,
            personality: None,
            gc: None,
            prefix: None,
            prologue: None,
            order: Vec::new(),
            blocks: PrimaryMap::new(),
            insts: PrimaryMap::new(),
            special_operands: Vec::new(),
        }
    }

    pub fn is_declaration(&self) -> bool {
        self.order.is_empty()
    }

    /// The last instruction of a block, which must not be empty.
    pub fn terminator(&self, block: BlockId) -> &Inst {
        &self.insts[*self.blocks[block].insts.last().expect("a block ends with a terminator")]
    }

    /// One entry for each edge that leaves the block.
    pub fn successors(&self, block: BlockId) -> SmallVec<[BlockId; 2]> {
        self.blocks[block].insts.last().map(|&last| self.insts[last].op.successors()).unwrap_or_default()
    }

    /// The instructions of the body, in the order in which they are printed.
    pub fn instructions(&self) -> impl Iterator<Item = (InstId, &Inst)> {
        self.order.iter().flat_map(|&block| &self.blocks[block].insts).map(|&id| (id, &self.insts[id]))
    }
}
