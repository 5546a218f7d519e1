// Valid shaders, marked with what must become of them. `@` goes before a name that gets a helper,
// and `?` before one that gets a warning. `«a»«b»` is an a that becomes b, blanks aside.

const INPUTS = 'uniform float t, u; uniform vec3 n; uniform int k;';
const ES_300 = `#version 300 es\nprecision highp float; ${INPUTS} out vec4 colour;\n`;
const ES_100 = `precision mediump float; ${INPUTS}\n#define colour gl_FragColor\n`;
const main = (value, before = '') => `void main() { ${before} colour = vec4(${value}); }\n`;

/** Each holds in both versions, as a finished text. */
const EITHER = {
  'calls on floats and on vectors': main(
    '@pow(n, n) + @normalize(n) + @mod(n, t) + @smoothstep(t, u, n), @atan(t, u) + atan(t)',
  ),
  'calls that cannot go wrong': main(
    'sqrt(a), asin(clamp(t, -1.0, 1.0)), smoothstep(0.0, 1.0, t), sin(fract(t))',
    'float a = dot(n, n);',
  ),
  'variables that change': `void flip(inout float x) { x = -x; }\n${main(
    '@sqrt(a), @sqrt(b.x), @sqrt(c), @sqrt(d)',
    'float a = abs(t), c = a, d = a; vec2 b = vec2(a); a = -a; (b).y--; flip(c); d *= t;',
  )}`,
  'a name that an inner scope hides': main(
    'sqrt(a) + s',
    'float a = abs(t), s; { float a = t; s = @sqrt(a); }',
  ),
  'an integer quotient': main('@pow(t, float(1 / 2)), @pow(t, 1.0 / 2.0), 0, 0'),
  constants: `const float K = pow(2.0, 3.0); float g = sqrt(K); float a[int(mod(7.0, 4.0))];\n${main(
    'pow(c, K) + g',
    'const float c = sin(K);',
  )}`,
  'the bounds of a loop': main(
    's',
    'float s = 0.0; for (float i = 0.0; i < pow(2.0, 2.0); i++) s += @pow(t, i);',
  ),
  'a call in a macro': `#define SPECULAR(a, b) @pow(a, b)\n${main('SPECULAR(t, u)')}`,
  'a call in an argument': `#define TWICE(a) (a + a)\n${main('TWICE(@pow(t, u))')}`,
  'a macro for the name alone': `#define POWER @pow\n${main('POWER(t, u)')}`,
  'a macro that a constant uses too': `#define P(a, b) pow(a, b)\nconst float K = P(2.0, 3.0);\n${main(
    '«P(t,\n K)»«\n@pow(t, K)»',
  )}`,
  'a macro that is defined twice': `#define P(a) pow(a, u)
    float f() { return «P(t)»«@pow(t, u)»; }\n#define P(a) pow(a, u)\n${main('f() + «P(u)»«@pow(u, u)»')}`,
  'a macro whose uses need different helpers': `#define P(a, b) pow(a, b)\n${main(
    '«P(t, 2.0)»«@pow(t, 2.0)» + «P(t, u)»«@pow(t, u)»',
  )}`,
  'an argument that is a constant in one place': `#define BOTH(f) const float c = f(4.0); float v = f(t);\n${main(
    'c + v',
    '«BOTH(sqrt)»«const float c = sqrt(4.0); float v = @sqrt(t);»',
  )}`,
  'a macro that redefines a built-in': `#define sqrt(x) exp(x)\n#define pow(a, b) @pow(abs(a), b)\n${main(
    'sqrt(t) + pow(t, u) + pow(u, t)',
  )}`,
  'a built-in that is redefined later': `#define ROOT(x) sqrt(x)
    float f() { return «ROOT(t)»«@sqrt(t)»; }\n#define sqrt exp\n${main('f() + ROOT(t)')}`,
  'a macro that redefines a keyword': `#define let const\nlet float K = 2.0;\n${main(
    'c',
    'let float c = pow(K, K);',
  )}`,
  'dead branches': `#define LIGHTS 2
    #if LIGHTS > 2 || defined(FOG)\nfloat f() { return sqrt(t); ( }
    #elif LIGHTS * 2 == 4\nfloat f() { return @sqrt(t); }
    #else\nfloat f() { return sqrt(u); }\n#endif\n${main('f()')}`,
  'branches that depend on the device': `#ifdef GL_OES_standard_derivatives
    #define ROOT(x) @sqrt(x)\nconst float E = 2.0;\n#else\n#define ROOT(x) x\nconst float E = 2.5;\n#endif
    ${main('ROOT(t) + @pow(t, E)')}`,
  'a write that depends on the device': `#ifdef GL_EXT_frag_depth\n#define FLIP a = -a;\n#else
    #define FLIP\n#endif\n${main('@sqrt(a)', 'float a = abs(t); FLIP')}`,
  'two headers of one function': `#ifdef GL_EXT_frag_depth\nfloat f(float x) { x = ?sqrt(x);
    #else\nfloat f(float x) {\n#endif\nreturn @sqrt(x); }\n${main('f(t)')}`,
  'a variable and a member with the name of a built-in': `struct S { float mod; };\n${main(
    's.mod + sin + @mod(t, u)',
    'float sin = @sin(t); S s = S(t);',
  )}`,
  'what a comment exempts': `// lowerkit-keep\nfloat f() { return sqrt(t); }\n${main(
    'f() + /* lowerkit-keep */ pow(@sin(t), u)',
  )}`,
  'calls in comments': `// sqrt(t)\n/* #define pow exp\n sqrt(t) */\n${main('@pow(t, u)')}`,
};

const ONLY_300 = {
  'the newer built-ins': main('@tanh(n), any(@isnan(n)) || @isinf(t) ? @acosh(t) : round(t)'),
  'tests for a NaN': `#define IS_NAN(x) (x != x)\n${main(
    '«t != t»«@!=(t, t)», «n.xy == n.xy»«@==(n.xy, n.xy)», «IS_NAN(u)»«(@!=(u, u))», t != u || 1.0 + t != t',
  )}`,
  'a test of what may be no float': main('k ?!= k'),
  'a case, and an offset': `uniform sampler2D s;\n${main(
    'textureOffset(s, @sqrt(n.xy), ivec2(sqrt(4.0)))',
    'switch (k) { case int(pow(2.0, 2.0)): discard; }',
  )}`,
  'a name on two lines': main('«sq\\\nrt»«@sqrt\\\n»(t)'),
};

const ONLY_100 = {
  'its own overload': `vec3 pow(vec3, float);«»«vec3 @pow_own(vec3 a, float b);»
    ${main('@pow(n, t), @pow(t, 2.0)')}
    vec3 pow(vec3 a, float b) { return @pow(a, vec3(b)); }«»«vec3 @pow_own(vec3 a, float b) { return pow(a, b); }»`,
  'its own overload that defines a struct': `struct C { float r; } sqrt(int a) { return C(2.0); }
    ${main('?sqrt(t)')}`,
  'its own version of a newer built-in': `float tanh(float x) { return x; }\n${main('tanh(t)')}`,
  'a global that is no constant': `float g = ?sqrt(t);\n${main('g')}`,
  'no test for a NaN': main('t != t'),
};

const HEADERS = {
  'an extension in a branch': `#ifdef GL_OES_standard_derivatives
    #extension GL_OES_standard_derivatives : enable\n#endif\n${ES_100}${main('@sqrt(t)')}`,
  'macros before an extension, with names that the helpers use': `#define a 1.0\n#define sqrt(x) x\n#define vec2 vec3
    #define highp\n#extension GL_OES_standard_derivatives : enable\n${ES_100}${main('@pow(sqrt(t), a + u)')}`,
  'an extension after some code': `${ES_100}float f() { return @sqrt(t); }
    #extension GL_OES_standard_derivatives : enable\n${main('@sqrt(f())')}`,
  'an extension after code that may not be there': `#ifdef GL_EXT_frag_depth
    mediump float f(mediump float x) { return ?sqrt(x); }\n#endif
    #extension GL_OES_standard_derivatives : enable\n${ES_100}${main('@sqrt(t)')}`,
  'a comment after the version': `#version 100 /* a\nb */\n${ES_100}${main('@sqrt(t)')}`,
  'its own line numbers': `#line 50\n${ES_100}${main('@sqrt(t)')}`,
};

const framed = (version, head, cases) =>
  Object.entries(cases).map(([title, text]) => ({
    title: `${title}, in WebGL ${version}`,
    version,
    marked: head + text,
  }));

export const EDITS = [
  ...framed(2, ES_300, { ...EITHER, ...ONLY_300 }),
  ...framed(1, ES_100, { ...EITHER, ...ONLY_100 }),
  ...framed(1, '', HEADERS),
];

/** Parts of shaders. Each is valid in both versions, between `framesOf`'s first and last text. */
export const FRAGMENTS = {
  'a function': 'vec4 f() { return vec4(@normalize(n), @mod(t, u)); }',
  'a name that the app defines': 'vec4 f() { return vec4(@pow(t, GAMMA)); }',
  'a constant that may use one':
    'vec4 f() { float a[int(sqrt(GAMMA))]; return vec4(n[int(?sqrt(GAMMA))]); }',
  'every branch': `vec4 f() {\n#ifdef A\nreturn vec4(@sin(t));\n#else\nreturn vec4(@cos(t));\n#endif\n}`,
  'a macro that other files may use': `#define P(a) pow(a, u)\n#define Q(a) ?pow(a, 3.0)
    vec4 f() { return vec4(«P(t)»«@pow(t, u)»); }`,
  'a macro that the app may define': `#ifndef P\n#define P(a) ?pow(a, u)\n#endif
    vec4 f() { return vec4(P(t)); }`,
  'a guard against a second inclusion': `#ifndef F\n#define F\nvec4 f() { return vec4(@sqrt(t)); }\n#endif`,
  'what only ES 3.00 has': `vec4 f() { float t = u;\n#if __VERSION__ >= 300\nreturn vec4(@tanh(t));\n#else
    return vec4(«t != t»«@!=(t, t)»);\n#endif\n}`,
};

export const framesOf = (version) => [
  `${version === 2 ? ES_300 : ES_100}#define GAMMA 4.0\n#define b (\n#define v1 (\nconst int last = 0;`,
  `\n${main('f()')}`,
];

const CHANGE = /«([^»]*)»«([^»]*)»/g;

export const sourceOf = (marked) => marked.replaceAll(CHANGE, '$1').replaceAll(/@|\?(?! )/g, '');

/** With `@` before the name that each helper stands for. */
export const editedOf = (marked) => marked.replaceAll(CHANGE, '$2').replaceAll(/\?(?! )/g, '');
