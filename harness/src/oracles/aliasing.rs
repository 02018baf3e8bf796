//! Less information should never optimize better: alias metadata is weakened, and the accesses that are left counted.

use arbitrary::Unstructured;
use gepard_ir::{ApInt, Cfg, ConstKind, Function, Loops, MdId, MdNode, Metadata, MetadataKind, Module, Op, Region};
use gepard_llvm::Pipeline;

use super::{Examination, Remark, optimized};
use crate::error::Error;
use crate::judge::{Input, Oracle};

/// The passes that remove or move accesses by what alias analysis says.
pub const PASSES: &[&str] = &["licm", "gvn", "newgvn", "early-cse", "dse", "default"];
const KINDS: [MetadataKind; 4] =
    [MetadataKind::Tbaa, MetadataKind::TbaaStruct, MetadataKind::AliasScope, MetadataKind::NoAlias];

pub fn examine(oracle: &mut Oracle, input: &Input, pipeline: &Pipeline, bytes: &[u8]) -> Result<Examination, Error> {
    let mut weaker = input.module.clone();
    let Some(weakening) = weaken(&mut weaker, &mut Unstructured::new(bytes)) else { return Ok(Examination::Skipped) };
    let (Some(informed), Some(ignorant)) =
        (optimized(oracle, &input.module, pipeline)?, optimized(oracle, &weaker, pipeline)?)
    else {
        return Ok(Examination::Skipped);
    };
    let (with, without) = (accesses(&informed.module), accesses(&ignorant.module));
    if without == with || without.all > with.all || without.in_loops > with.in_loops {
        return Ok(Examination::Agreed);
    }
    let files = vec![
        ("strong.ll", input.text.clone()),
        ("weak.ll", weaker.print(oracle.version())),
        ("strong.out.ll", informed.text),
        ("weak.out.ll", ignorant.text),
    ];
    let place = if without.in_loops < with.in_loops { " in a loop" } else { "" };
    let cause = format!("fewer accesses are left{place} with {weakening}");
    Ok(Examination::Remarked(Remark { cause, is_bug: false, files }))
}

/// Drops one kind of metadata from some or all instructions, or reduces struct paths to their scalars. Says which.
fn weaken(module: &mut Module, input: &mut Unstructured) -> Option<String> {
    let mut sites = Vec::new();
    for (global, function) in module.functions() {
        for (id, inst) in function.instructions() {
            let tags = inst.metadata.iter().filter(|attachment| KINDS.contains(&attachment.kind));
            sites.extend(tags.map(|attachment| (global, id, attachment.clone())));
        }
    }
    let (first, everywhere) = (input.choose(&sites).ok()?.clone(), input.arbitrary::<bool>().ok()?);
    let kind = &first.2.kind;
    let to_scalars =
        *kind == MetadataKind::Tbaa && scalar_tag(module, first.2.node).is_some() && input.arbitrary::<bool>().ok()?;
    for (global, id, tag) in sites.iter().filter(|site| **site == first || everywhere && site.2.kind == *kind) {
        let replacement = if to_scalars { scalar_tag(module, tag.node).or(Some(tag.node)) } else { None };
        module.globals[*global].function_mut()?.insts[*id].metadata.retain_mut(|attachment| {
            attachment != tag || replacement.inspect(|&node| attachment.node = node).is_some()
        });
    }
    Some(if to_scalars { "scalar tags for struct paths".to_owned() } else { format!("less !{kind}") })
}

/// The tag of the scalar at the end of a struct path.
fn scalar_tag(module: &mut Module, tag: MdId) -> Option<MdId> {
    let parts: Vec<Metadata> = module.metadata[tag].operands().cloned().collect();
    let [base @ Metadata::Node(_), scalar, _] = &parts[..] else { return None };
    let offset_type = module.types.int(64);
    let zero = Metadata::Const(module.consts.intern(offset_type, ConstKind::Int(ApInt::zero(64))));
    let operands = vec![scalar.clone(), scalar.clone(), zero];
    (base != scalar).then(|| module.metadata.push(MdNode::Tuple { distinct: false, operands }))
}

#[derive(Default, PartialEq, Eq)]
struct Accesses {
    all: usize,
    in_loops: usize,
}

fn accesses(module: &Module) -> Accesses {
    fn count(function: &Function, regions: &[Region], is_loop: bool, total: &mut Accesses) {
        for region in regions {
            match region {
                Region::Loop(body) => count(function, body, true, total),
                Region::Block(block) => {
                    let ops = function.blocks[*block].insts.iter().map(|&id| &function.insts[id].op);
                    let here = ops.filter(|op| matches!(op, Op::Load(_) | Op::Store(_) | Op::Call(_))).count();
                    total.all += here;
                    total.in_loops += if is_loop { here } else { 0 };
                }
            }
        }
    }
    let mut total = Accesses::default();
    for (_, function) in module.functions().filter(|(_, function)| !function.is_declaration()) {
        count(function, Loops::new(function, &Cfg::new(function)).schedule(), false, &mut total);
    }
    total
}
