// A fragment shader that works out one expression for each pixel.

/** `expression` is in the suites' WGSL. GLSL's remainder is floored. */
export function inGlsl(expression, lanes) {
  const common = expression
    .replace('atan2', 'atan')
    .replace('a % b', 'mod(a, b)')
    .replace(/a % (.+)/, 'mod(a, float($1))');
  if (lanes === 1) return common;
  return common.replace('a != a', 'notEqual(a, a)').replace('a == a', 'equal(a, a)');
}

/**
 * For WebGL `version`. `a`, `b` and `c` have the type `T`, and the precision `operands`;
 * `precision` is the shader's default.
 */
export function kernel(expression, { version, lanes, precision = 'highp', operands = 'highp' }) {
  const type = lanes > 1 ? `vec${lanes}` : 'float';
  const [head, sample, output] =
    version === 2
      ? ['#version 300 es\nout highp vec4 result;', 'texture', 'result']
      : ['', 'texture2D', 'gl_FragColor'];
  const swizzle = 'xyzw'.slice(0, lanes);
  const load = (name) => `${operands} ${type} ${name} = ${sample}(${name}s, at).${swizzle};`;
  // WebGL 1's output is mediump, which neither driver rounds.
  return `${head}
precision ${precision} float;
precision ${precision} int;
uniform highp sampler2D as, bs, cs;
uniform highp vec2 size;
void main() {
  highp vec2 at = gl_FragCoord.xy / size;
  ${['a', 'b', 'c'].map(load).join('\n  ')}
  ${output} = vec4(0);
  ${output}.${swizzle} = ${inGlsl(expression, lanes).replace(/\bT\(/g, `${type}(`)};
}`;
}
