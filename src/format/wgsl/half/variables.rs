//! Decides how each variable that others can see holds its halves.

use super::layout::LayoutId;
use super::paths::Accessor;
use super::{Emulator, Outcome};
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::Space;
use alloc::{string::String, vec::Vec};

/// What every device has, in bytes.
const WORKGROUP_LIMIT: u64 = 16384;

/// WebGPU counts each workgroup variable's size up to a multiple of this.
const WORKGROUP_GRAIN: u64 = 16;

pub struct Variable<'m> {
    pub declaration: NodeId,
    pub name: String,
    pub layout: LayoutId,
    /// Its halves are floats, which each store rounds. Otherwise they are packed in words.
    pub is_widened: bool,
    pub accessors: Vec<Accessor<'m>>,
}

fn footprint(size: Option<u32>) -> u64 {
    size.map_or(u32::MAX.into(), |size| u64::from(size).next_multiple_of(WORKGROUP_GRAIN))
}

impl Emulator<'_> {
    pub(super) fn plan_variables(&mut self) -> Outcome {
        let (module, mut workgroup_bytes) = (self.module, 0);
        for &declaration in
            module.tree.roots.iter().filter(|&&it| module.tree[it].syntax == Syntax::Var)
        {
            let fact = module.fact(declaration);
            if fact.space == Some(Space::Workgroup) {
                let layout = self.layout_of(declaration)?;
                workgroup_bytes += footprint(self.layouts[layout].extent.size);
            }
            if !matches!(fact.space, Some(Space::Private | Space::Handle))
                && self.has_halves(fact.ty)
            {
                let layout = self.layout_of(declaration)?;
                self.paths.add_root(declaration, self.variables.len(), layout);
                let name = self.names.of_global(declaration);
                self.names.keep_visible(declaration);
                self.variables.push(Variable {
                    declaration,
                    name,
                    layout,
                    is_widened: false,
                    accessors: Vec::new(),
                });
            }
        }
        self.widen_workgroup_variables(workgroup_bytes);
        Ok(())
    }

    /// As many as fit. Those with lone halves go first, since their stores would need atomics.
    fn widen_workgroup_variables(&mut self, mut bytes: u64) {
        let (module, layouts) = (self.module, &self.layouts);
        let is_candidate =
            |it: &&mut Variable| module.fact(it.declaration).space == Some(Space::Workgroup);
        let mut candidates: Vec<_> = self.variables.iter_mut().filter(is_candidate).collect();
        for has_lone_half in [true, false] {
            for variable in &mut candidates {
                let layout = &layouts[variable.layout];
                let widened =
                    bytes + footprint(layout.widened.size) - footprint(layout.extent.size);
                if layout.has_lone_half == has_lone_half && widened <= WORKGROUP_LIMIT {
                    (variable.is_widened, bytes) = (true, widened);
                }
            }
        }
    }
}
