#![no_main]

use libfuzzer_sys::fuzz_target;
use lowerkit::{Options, Pass::*, Target::*, lower};
use lowerkit_fuzz::{accepted, check_read_back, split};

fuzz_target!(|case: &[u8]| {
    let Some((input, mut options, mut choices)) = split(case) else { return };
    let (target, cpu, shader_model) = choices.pick(&[
        (Dxil, None, None),
        (Dxil, None, Some("6.9")),
        (Amdgcn, Some("gfx1030"), None),
        (Amdgcn, None, None),
        (Nvptx, None, None),
        (Vulkan, None, None),
        (Generic, None, None),
    ]);
    options.target = Some(target);
    (options.cpu, options.shader_model) = (cpu.map(Into::into), shader_model.map(Into::into));
    options.passes = choices.pick(&[
        None,
        None,
        None,
        Some(vec![ScalarizerLoadStore, Min3]),
        Some(vec![DxilMemIntrinsics, DxilIntrinsicExpansion, DxilLegalize, DxilOpLower]),
    ]);
    let Some(lowered) = accepted(lower(input, &options)) else { return };
    lowered.rewrites().for_each(drop);
    let read_only = Options { passes: Some(Vec::new()), ..Options::default() };
    check_read_back(lower(&lowered.code, &read_only), &options);
});
