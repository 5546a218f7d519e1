// Lighting code of any size, in three shapes. Each maps a number of bytes to a shader.

const LIGHTS = `struct Light { position: vec3f, colour: vec3f, range: f32 }
@group(0) @binding(0) var<uniform> lights: array<Light, 8>;
`;
const SIGNATURE = '(point: vec3f, n: vec3f, eye: vec3f, gloss: f32, time: f32) -> vec3f';

/** `piece(0)`, `piece(1)` and so on after `start`, until there are `bytes`. */
function fill(bytes, start, piece) {
  let code = start;
  for (let index = 0; code.length < bytes; index++) code += piece(index);
  return code;
}

/** What one light adds, with `id` after each name. One in three has two calls at risk. */
function shade(index, id) {
  const [light, toward, glow] = [`light${id}`, `toward${id}`, `glow${id}`];
  const effects = [`tanh(${glow} * 1.5)`, `${glow} * (time % 2.5)`, `${glow} * atan2(n.y, n.x)`];
  const isAtRisk = index % 3 === 0;
  const highlight = isAtRisk ? `pow(mirrored${id}, gloss)` : `mirrored${id} * gloss`;
  return {
    statements: `  let ${light} = lights[${index % 8}];
  let ${toward} = normalize(${light}.position - point);
  let falloff${id} = 1.0 - smoothstep(0.0, ${light}.range, distance(${light}.position, point));
  let mirrored${id} = max(dot(reflect(-${toward}, n), normalize(eye - point)), 0.0);
  var ${glow} = ${light}.colour * falloff${id} * max(dot(n, ${toward}), 0.0);
  if (gloss > 0.0) { ${glow} += ${highlight}; }`,
    result: isAtRisk ? effects[(index / 3) % 3] : `saturate(${glow})`,
  };
}

export const manyFunctions = (bytes) =>
  fill(bytes, LIGHTS, (index) => {
    const { statements, result } = shade(index, '');
    return `
// What one light adds at a point.
fn shade${index}${SIGNATURE} {
${statements}
  return ${result};
}
`;
  });

function oneFunction(bytes, step) {
  const start = `${LIGHTS}fn shade${SIGNATURE} {\n  var sum = vec3f();\n`;
  return `${fill(bytes, start, step)}  return sum;\n}\n`;
}

/** An unrolled loop, whose names all stay in scope. */
const longFunction = (bytes) =>
  oneFunction(bytes, (index) => {
    const { statements, result } = shade(index, index);
    return `${statements}\n  sum += ${result};\n`;
  });

/** As node graphs print: short statements on numbered variables, with many literals. */
const generatedFunction = (bytes) =>
  oneFunction(bytes, (index) => {
    const [node, earlier] = [`node${index}`, index === 0 ? 'eye' : `node${index >> 1}`];
    const factor = index % 16 === 0 ? `pow( ${earlier}.x, gloss )` : `${earlier}.y`;
    return `  var ${node} : vec3<f32>;
  ${node} = ( ( ${earlier}.zxy * vec3<f32>( 0.25, ${index}.5, 1.0 ) ) + vec3<f32>( ${factor} ) );
  sum = ( sum + ${node} );
`;
  });

export const SHAPES = {
  'many functions': manyFunctions,
  'one long function': longFunction,
  'one generated function': generatedFunction,
};
