//! Scalable vectors are fixed ones, for one `vscale` at a time.

use gepard_ir::{GlobalId, Module};

/// The least and the greatest that the function allows. The least is 0 if it need not be a power of two.
pub fn vscale_range(module: &Module, function: GlobalId) -> [u32; 2] {
    module.globals[function].function().and_then(|it| it.attributes.vscale_range()).unwrap_or([0, u32::MAX])
}

pub fn with_vscale(module: &Module, vscale: u32) -> Module {
    let mut scaled = module.clone();
    scaled.layout.vscale = Some(vscale);
    scaled
}
