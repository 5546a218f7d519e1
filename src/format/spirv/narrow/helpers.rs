//! The functions that convert halves and pack words. Their bodies come from the rules.

use super::Emulator;
use super::grammar::op;
use super::graph::Number;
use crate::error::{Fault, Span};
use crate::format::spirv::{module::Module, write::Writer};
use crate::ir::{Flags, Function, Op, Role, Type};
use crate::pass::{Observer, PassSet, Pipeline, Sharing, sample::Sample};
use crate::target::Profile;
use alloc::{format, vec::Vec};

#[derive(Clone, Copy)]
pub struct Helper {
    op: Op,
    lanes: u32,
    operand_count: usize,
    id: u32,
}

fn takes_floats(op: Op) -> bool {
    matches!(op, Op::RoundToHalf | Op::EncodeHalf | Op::EncodeHalves)
}

impl Helper {
    fn result(self) -> Number {
        match self.op {
            Op::RoundToHalf | Op::DecodeHalf => Number::FLOAT.with_lanes(self.lanes),
            _ => Number::WORD,
        }
    }

    fn sample(self) -> Sample {
        let ty = |is_float, lanes| {
            let element = if is_float { Type::F32 } else { Type::I32 };
            element.with_lanes(if lanes > 1 { lanes as usize } else { 0 })
        };
        Sample {
            op: self.op,
            imm: 0,
            flags: Flags::empty(),
            result: ty(self.result().is_float, self.result().lanes),
            operands: alloc::vec![(ty(takes_floats(self.op), self.lanes), None); self.operand_count],
            inner: None,
            is_median: false,
        }
    }
}

impl Emulator<'_> {
    /// Integer operands must be unsigned.
    #[inline(never)]
    pub(super) fn call(&mut self, op: Op, lanes: u32, operands: &[u32]) -> u32 {
        let known = self.helpers.iter().find(|it| it.op == op && it.lanes == lanes).copied();
        let helper = known.unwrap_or_else(|| {
            let helper = Helper { op, lanes, operand_count: operands.len(), id: self.new_id() };
            *self.helpers.push_mut(helper)
        });
        self.typed(op::FUNCTION_CALL, helper.result(), &[&[helper.id], operands].concat())
    }
}

/// Adds the helpers to a module that calls them.
pub fn define(
    words: Vec<u32>,
    helpers: &[Helper],
    profile: &Profile,
    observer: Option<&dyn Observer>,
) -> Result<Vec<u32>, Fault<Span>> {
    let ids: Vec<u32> = helpers.iter().map(|it| it.id).collect();
    let mut writer =
        Writer::new(Module::scan(&words, 0, &ids)?, profile.legality.clone(), profile.folds_min3);
    let mut pipeline =
        Pipeline::new(profile, PassSet::ALL).observed_by(observer).sharing(Sharing::KeepingBlocks);
    let mut function = Function::default();
    for helper in helpers {
        helper.sample().build(&mut function);
        function.header.role = Role::Operation;
        function.header.name = function.symbols.intern(&format!("{}", helper.id));
        writer.promise(function.header.name, helper.id);
        (pipeline.run(&mut function))
            .and_then(|()| writer.define(&function))
            .and_then(|()| pipeline.lower_shared(&mut function, &mut |it| writer.define(it)))
            .map_err(|fault| fault.at(Span::default()))?;
    }
    writer.check_bound()?;
    Ok(writer.finish(false).unwrap_or(words))
}
