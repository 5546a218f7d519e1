// The instructions that LLVM 22's hazard passes for AMD GPUs name, as short runs of IR.
//
// In a run, `$x` is the value that it works on, `$v` any other, and `$s` one in a scalar register.
// They are i32, or float after that word. `%0` is the first line's result, and `@.` stands for
// `@llvm.amdgcn.`. The last line gives an i32 or a float, or nothing.

const ANY = /./;
const FROM_GFX8 = /^gfx(?![67])/;
const FROM_GFX10 = /^gfx1/;
const FROM_GFX11 = /^gfx1[12]/;
const MATRIX = /^gfx9(08|0a|4|5|-4)/;
const GRAPHICS = /^gfx(?!9(0a|4|5|-4)|125)/;
const OLD_GRAPHICS = /^gfx(?!9(0a|4|5|-4)|1[12])/;
const NEW_GRAPHICS = /^gfx1(?!0|25)/;

const halves = (value) => `bitcast i32 ${value} to <2 x half>`;
const four = 'insertelement <4 x i32> splat (i32 1), i32 $x, i32 0';
const pointer = (space) => `getelementptr i8, ptr addrspace(${space}) %memory${space}, i32 $v`;

/** A matrix product whose operands have `lanes` halves each. It adds to eight floats. */
const wmma = (lanes, name, operands) => [
  `insertelement <${lanes / 2} x i32> zeroinitializer, i32 $x, i32 0`,
  `bitcast <${lanes / 2} x i32> %0 to <${lanes} x half>`,
  `call <8 x float> @.wmma.f32.${name}(${operands.replaceAll('A', `<${lanes} x half> %1`)})`,
  'extractelement <8 x float> %2, i32 0',
];
const SUM = '<8 x float> zeroinitializer';

/** By name: a test of the processor and wave size, such as `gfx1100 32`; then the lines. */
export const STEPS = {
  // Plain arithmetic, and what reads or writes a lane mask.
  product: [ANY, 'fmul float $x, $v'],
  sum: [ANY, 'add i32 $x, $s'],
  select: [ANY, 'icmp ult i32 $x, $s', 'select i1 %0, i32 $v, i32 $x'],
  carry: [
    ANY,
    'zext i32 $x to i64',
    'add i64 %0, 4000000000',
    'lshr i64 %1, 31',
    'trunc i64 %2 to i32',
  ],
  wideShift: [ANY, 'zext i32 $x to i64', 'lshr i64 -7, %0', 'trunc i64 %1 to i32'],
  indexed: [
    ANY,
    'insertelement <16 x i32> splat (i32 1), i32 $x, i32 $s',
    'extractelement <16 x i32> %0, i32 $s',
  ],

  // Results that come late.
  reciprocal: [ANY, 'call float @.rcp(float $x)'],
  root: [ANY, 'call afn float @llvm.sqrt(float $x)'],
  division: [ANY, 'fdiv float $x, $v'],
  dot: [/^gfx(90[68a]|9[45]|103)/, 'call i32 @.sdot4(i32 $x, i32 $v, i32 $v, i1 false)'],
  dotOfFma: [
    FROM_GFX8,
    halves('$x'),
    halves('$v'),
    ...[0, 1].flatMap((lane) =>
      [0, 1].map((it) => `extractelement <2 x half> %${it}, i32 ${lane}`),
    ),
    ...[2, 3, 4, 5].map((it) => `fpext half %${it} to float`),
    'call contract float @llvm.fma(float %8, float %9, float $v)',
    'call contract float @llvm.fma(float %6, float %7, float %10)',
  ],

  // Writes to part of a register.
  highHalf: [
    FROM_GFX8,
    'trunc i32 $x to i16',
    'mul i16 %0, %0',
    'zext i16 %1 to i32',
    'shl i32 %2, 16',
  ],
  fp8: [/^gfx(9[45]|12)/, 'call i32 @.cvt.pk.fp8.f32(float $x, float $v, i32 $v, i1 true)'],
  fp4: [
    /^gfx950/,
    'call i32 @.cvt.scalef32.pk.fp4.f32(i32 $v, float $x, float $v, float $v, i32 1)',
  ],

  // Matrix units.
  mfma: [
    MATRIX,
    'call <4 x float> @.mfma.f32.4x4x1f32(float $x, float $v, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)',
    'extractelement <4 x float> %0, i32 0',
  ],
  mfmaOfDoubles: [
    /^gfx9(0a|4|5|-4)/,
    'fpext float $x to double',
    'call double @.mfma.f64.4x4x4f64(double %0, double %0, double 0.0, i32 0, i32 0, i32 0)',
    'bitcast double %1 to <2 x i32>',
    'extractelement <2 x i32> %2, i32 0',
  ],
  // As when llc runs short of vector registers, and parks one in the matrix unit's.
  accumulator: [
    MATRIX,
    'call i32 asm sideeffect "", "=a,0"(i32 %v5)',
    'store i32 $x, ptr addrspace(3) %memory3',
    'add i32 %0, 1',
  ],
  wmma11: [/^gfx11.* 32/, ...wmma(16, '16x16x16.f16', `A, A, ${SUM}`)],
  wmma12: [/^gfx12[0-].* 32/, ...wmma(8, '16x16x16.f16', `A, A, ${SUM}`)],
  wmma125: [/^gfx125/, ...wmma(16, '16x16x32.f16', `i1 0, A, i1 0, A, i16 0, ${SUM}, i1 0, i1 0`)],

  // Across lanes.
  dpp: [FROM_GFX8, 'call i32 @.update.dpp(i32 $v, i32 $x, i32 1, i32 15, i32 15, i1 false)'],
  permlane: [FROM_GFX10, 'call i32 @.permlane16(i32 $v, i32 $x, i32 $s, i32 $s, i1 0, i1 0)'],
  permlane64: [FROM_GFX11, 'call i32 @.permlane64(i32 $x)'],
  swap: [
    /^gfx950/,
    'call { i32, i32 } @.permlane32.swap(i32 $x, i32 $v, i1 false, i1 false)',
    'extractvalue { i32, i32 } %0, 0',
  ],
  firstLane: [ANY, 'call i32 @.readfirstlane(i32 $x)'],
  readLane: [ANY, 'call i32 @.readlane(i32 $x, i32 $s)'],
  writeLane: [ANY, 'call i32 @.writelane(i32 $s, i32 $s, i32 $x)'],
  swizzle: [ANY, 'call i32 @.ds.swizzle(i32 $x, i32 100)'],
  wholeWave: [ANY, 'add i32 $x, $v', 'call i32 @.strict.wwm(i32 %0)'],
  kill: [GRAPHICS, 'icmp ult i32 $x, $v', 'call void @.kill(i1 %0)'],

  // The scalar unit.
  scalarProduct: [ANY, 'mul i32 $s, $s'],
  scalarLoad: [ANY, 'load i32, ptr addrspace(4) %memory4, align 4'],
  scalarBuffer: [ANY, 'call i32 @.s.buffer.load(<4 x i32> %buffer, i32 $s, i32 0)'],
  message: [ANY, 'call void @.s.sendmsg(i32 1, i32 $s)'],
  writeMode: [ANY, 'call void @.s.setreg(i32 2049, i32 %s1)'],
  readMode: [ANY, 'call i32 @.s.getreg(i32 2049)'],

  // Memory, and the pipeline's inputs and outputs.
  load: [ANY, pointer(1), 'load i32, ptr addrspace(1) %0'],
  wideStore: [ANY, four, 'store <4 x i32> %0, ptr addrspace(1) %memory1'],
  bufferLoad: [ANY, 'call i32 @.raw.buffer.load(<4 x i32> %buffer, i32 $x, i32 $s, i32 0)'],
  bufferStore: [
    ANY,
    four,
    'call void @.raw.buffer.store(<4 x i32> %0, <4 x i32> %buffer, i32 $v, i32 0, i32 0)',
  ],
  floatAtomic: [
    /^gfx(6|7|1)/,
    'call float @.raw.buffer.atomic.fmin(float $x, <4 x i32> %buffer, i32 $v, i32 0, i32 0)',
  ],
  sharedLoad: [ANY, pointer(3), 'load i32, ptr addrspace(3) %0'],
  sharedStore: [ANY, 'store i32 $x, ptr addrspace(3) %memory3'],
  loadToShared: [
    /^gfx(9|10)/,
    'call void @.raw.buffer.load.lds(<4 x i32> %buffer, ptr addrspace(3) null, i32 4, i32 $x, i32 0, i32 0, i32 0)',
  ],
  sample: [
    GRAPHICS,
    'shufflevector <4 x i32> %buffer, <4 x i32> %buffer, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>',
    'call float @.image.sample.3d(i32 1, float $v, float $x, float $v, <8 x i32> %0, <4 x i32> %buffer, i1 0, i32 0, i32 0)',
  ],
  export: [
    GRAPHICS,
    'call void @.exp(i32 0, i32 15, float $x, float $v, float $v, float $v, i1 0, i1 0)',
  ],
  interpolate: [OLD_GRAPHICS, 'call float @.interp.p1(float $x, i32 0, i32 0, i32 $s)'],
  parameter: [
    NEW_GRAPHICS,
    'call float @.lds.param.load(i32 0, i32 0, i32 $s)',
    'call float @.interp.inreg.p10(float %0, float $x, float %0)',
  ],
  direct: [NEW_GRAPHICS, 'call float @.lds.direct.load(i32 $s)'],
};
