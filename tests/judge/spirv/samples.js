// Modules that several tests start from.

/** Has a specialization constant, a call, structured control flow and a chain. */
export const SHADER = `#version 450
layout(local_size_x = 8) in;
layout(constant_id = 3) const float GAMMA = 2.0;
layout(binding = 0) buffer Data { vec4 points[]; };

vec3 squash(vec3 p) { return tanh(p); }

void main() {
  vec4 p = points[gl_GlobalInvocationID.x];
  for (int i = 0; i < 3; i++) {
    p.xyz = squash(mod(p.xyz, p.w));
    if (p.x > 0.5) break;
    p.w += pow(p.y, GAMMA);
  }
  p.w *= atan(p.y, p.x) + min(min(p.x, p.y), p.z);
  points[gl_GlobalInvocationID.x] = p;
}`;

/** Assembly for a compute shader whose `body` may use the floats %a, %b and %c, and sets %r. */
export const module = ({ capabilities, modes, decorations, globals, body }) => `
  OpCapability Shader
  ${capabilities ?? ''}
  %glsl = OpExtInstImport "GLSL.std.450"
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %main "main"
  OpExecutionMode %main LocalSize 1 1 1
  ${modes ?? ''}
  ${['a', 'b', 'c', 'r'].map((name) => `OpName %${name} "${name}"`).join('\n')}
  ${decorations ?? ''}
  %void = OpTypeVoid
  %signature = OpTypeFunction %void
  %bool = OpTypeBool
  %int = OpTypeInt 32 1
  %uint = OpTypeInt 32 0
  %float = OpTypeFloat 32
  %pointer = OpTypePointer Private %float
  %variable = OpVariable %pointer Private
  ${globals ?? ''}
  %main = OpFunction %void None %signature
  %entry = OpLabel
  ${['a', 'b', 'c'].map((name) => `%${name} = OpLoad %float %variable`).join('\n')}
  ${body}
  OpReturn
  OpFunctionEnd`;
