// How the target's primitives behave. Under 'correct' the lowered code runs as it is, with
// correctly rounded primitives. Under each worst case, f32 arithmetic and compares flush
// subnormals, fptrunc rounds toward zero, and fdiv is sloppy in the way that the name says.

/** x * (1 / y), and the furthest value within 2.5 ULP above and below the quotient's magnitude. */
export const WORST_CASES = ['reciprocal', 'divide-high', 'divide-low'];

/** Direct3D's limits: dx.op's functions and the reciprocal of a divide err as far up, or down. */
export const DIRECT3D = ['functions-high', 'functions-low'];

/** In the order of `enum model` in native.h. */
export const MODELS = ['correct', ...WORST_CASES, ...DIRECT3D];

const ARITHMETIC =
  /^(f(add|sub|mul|div|rem|cmp|ptrunc|pext|ptosi|ptoui) |.*call .*@(llvm|dx\.op)\.)/;
const BIT_OPERATION = /@llvm\.(fabs|copysign|is\.fpclass)\./;
const RETURNS_FLOAT = /^f(add|sub|mul|div|rem) [a-z ]*float |to float$|float @/;

/** Rewrites scalar IR, as `opt` prints it, to go through the worst cases of primitives.c. */
export function withWorstCases(code) {
  const declarations = new Set(['declare float @flush(float)']);
  let count = 0;

  function call(type, name, operandType, operands) {
    declarations.add(`declare ${type} @${name}(${operands.map(() => operandType)})`);
    return `call ${type} @${name}(${operands.map((operand) => `${operandType} ${operand}`)})`;
  }

  function rewrite(line, name, instruction) {
    if (!ARITHMETIC.test(instruction) || BIT_OPERATION.test(instruction)) return line;
    const lines = [];
    function define(text) {
      lines.push(`%worst.${++count} = ${text}`);
      return `%worst.${count}`;
    }
    const flush = (value) => `call float @flush(float ${value})`;
    const flushed = (value) => define(flush(value));
    const text = instruction
      .replace(/^(f[a-z ]+ float) (\S+), (\S+)$/, (_, op, a, b) => `${op} ${[a, b].map(flushed)}`)
      .replace(/^(fp[a-z ]+ float) (\S+)/, (_, op, a) => `${op} ${flushed(a)}`)
      .replace(/(?<=[(,] ?float )[^\s,)]+(?=[,)])/g, flushed)
      .replace(/^fdiv [a-z ]*(half|float|double) ([^\s,]+), ?(\S+)$/, (_, type, a, b) =>
        call(type, `divide_${type}`, type, [a, b]),
      )
      .replace(/^fptrunc [a-z ]*(float|double) (\S+) to (\w+)$/, (_, from, a, to) =>
        call(to, `chop_${from}_to_${to}`, from, [a]),
      );
    const value = RETURNS_FLOAT.test(instruction) ? flush(define(text)) : text;
    return [...lines, `${name} = ${value}`].join('\n');
  }

  const rewritten = code.replace(/^ +(%\S+) = (.*)$/gm, rewrite);
  return [rewritten, ...declarations].join('\n');
}
