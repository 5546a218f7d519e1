// Small modules for tests of the package. Loads in Node and in browsers.
export const DXIL_TRIPLE = 'dxil-pc-shadermodel6.3-library';

/** Has no triple. The call is on line 3, after a comment that is not ASCII. */
export const ANGLE = `; θ = ∠(x, y) 🧭
define float @angle(float %y, float %x) {
  %theta = call float @llvm.atan2.f32(float %y, float %x)
  ret float %theta
}

declare float @llvm.atan2.f32(float, float)
`;

export const DXIL_ANGLE = `${ANGLE}\ntarget triple = "${DXIL_TRIPLE}"\n`;

/** `fsum`, at line 2, column 10, is no instruction. */
export const MISSPELT = `define float @sum(float %a) {
  %sum = fsum float %a, %a
  ret float %sum
}
`;

/** Asks for every kind of lowering. */
export const ASSORTED = `define <2 x float> @mix(<2 x float> %a, <2 x float> %b) {
  %angle = call <2 x float> @llvm.atan2.v2f32(<2 x float> %a, <2 x float> %b)
  %rest = frem <2 x float> %angle, %b
  %soft = call <2 x float> @llvm.tanh.v2f32(<2 x float> %rest)
  %power = call <2 x float> @llvm.pow.v2f32(<2 x float> %soft, <2 x float> %a)
  ret <2 x float> %power
}

define half @narrow(double %wide) {
  %narrow = fptrunc double %wide to half
  ret half %narrow
}

define i32 @least(i32 %a, i32 %b, i32 %c) {
  %ab = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %abc = call i32 @llvm.smin.i32(i32 %ab, i32 %c)
  ret i32 %abc
}

declare <2 x float> @llvm.atan2.v2f32(<2 x float>, <2 x float>)
declare <2 x float> @llvm.tanh.v2f32(<2 x float>)
declare <2 x float> @llvm.pow.v2f32(<2 x float>, <2 x float>)
declare i32 @llvm.smin.i32(i32, i32)
`;

export const SKY_FRAG = `#version 300 es
precision highp float;
uniform vec3 glow;
out vec4 colour;
void main() {
  colour = vec4(tanh(glow), 1.0);
}
`;
