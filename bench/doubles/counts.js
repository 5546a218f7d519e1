// Counts each operation's arithmetic instructions in SPIR-V, after `spirv-opt -O`.
import { lower } from 'lowerkit';
import { compile, instructions, opcodeOf, optimize } from '../../tests/judge/spirv/tools.js';

const OPERATIONS = {
  add: 'a + b',
  multiply: 'a * b',
  divide: 'a / b',
  sqrt: 'sqrt(a)',
  fma: 'fma(a, b, c)',
};

/** GLSL.std.450, and all from the conversions to the bit counts. Selects and bitcasts are among them. */
const computes = (opcode) => opcode === 12 || (opcode >= 109 && opcode <= 205);

export function countInstructions() {
  const rows = {};
  for (const [name, expression] of Object.entries(OPERATIONS)) {
    const binary = compile(`#version 450
      layout(binding = 0) buffer Data { double a, b, c; };
      void main() { a = ${expression}; }`);
    rows[name] = {};
    for (const target of ['vulkan', 'webgpu']) {
      for (const accuracy of ['precise', 'fast']) {
        const code = optimize(lower(binary, { expand: ['f64'], target, accuracy }).code, '-O');
        rows[name][`${target} ${accuracy}`] = instructions(code)
          .map(opcodeOf)
          .filter(computes).length;
      }
    }
  }
  console.table(rows);
}
