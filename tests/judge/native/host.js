// Compiles a kernel for this machine and runs it.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { llvm } from '../../support/judges.js';
import { fromBits, roundTo, TYPES } from './inputs.js';
import { MODELS, withWorstCases } from './models.js';
import { applyFunction } from './subject.js';

const C_FILES = ['runner', 'primitives', 'dxop'];

let folder;
let programCount = 0;

const exec = (program, args, input) =>
  execFileSync(program, args, { input, cwd: folder, maxBuffer: 2 ** 30, timeout: 120_000 });

function compileRuntime() {
  folder = mkdtempSync(join(tmpdir(), 'lowerkit-native-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  const sources = C_FILES.map((name) => fileURLToPath(new URL(`${name}.c`, import.meta.url)));
  exec(llvm('clang'), ['-c', '-O1', '-Wall', '-fno-builtin', '-ffp-contract=off', ...sources]);
}

function link(code) {
  if (!folder) compileRuntime();
  const program = join(folder, `kernel${++programCount}`);
  const objects = C_FILES.map((name) => `${name}.o`);
  const inputs = [...objects, '-x', 'ir', '-', '-lm'];
  exec(llvm('clang'), ['-O2', '-Wno-override-module', ...inputs, '-o', program], code);
  return program;
}

const scalarized = (code) => exec(llvm('opt'), ['-S', '-passes=scalarizer'], code).toString();

/** An array of `struct input` (runner.c), and the numbers that it holds. */
function encode(inputs, { type, constant }) {
  const records = new ArrayBuffer(inputs.length * 32);
  const floats = new Float64Array(records);
  const integers = new BigUint64Array(records);
  const numbers = inputs.map((input, row) => {
    const operands = Array.isArray(input) ? input : [input];
    return (constant === undefined ? operands : [operands[0], constant]).map((operand, column) => {
      const at = row * 4 + column * 2;
      if (typeof operand === 'number') {
        floats[at] = roundTo(type, operand);
        return floats[at];
      }
      integers[at] = operand;
      integers[at + 1] = 1n;
      return fromBits(type, operand);
    });
  });
  return { records: new Uint8Array(records), numbers };
}

/** A function from inputs and a model to samples. It compiles `code` when first needed. */
export function hostProgram(code, subject) {
  const { op, type, result = type, lanes = 1 } = subject;
  const programs = {};

  function programFor(model) {
    const apply = applyFunction(subject);
    if (model === 'correct') programs.plain ??= link(code + apply);
    else programs.worst ??= link(withWorstCases(scalarized(code)) + apply);
    return model === 'correct' ? programs.plain : programs.worst;
  }

  return (inputs, model) => {
    if (!MODELS.includes(model)) throw new Error(`no model named ${model}`);
    const { records, numbers } = encode(inputs, subject);
    const args = [op, TYPES[type].bits, TYPES[result].bits, lanes, MODELS.indexOf(model)];
    const printed = exec(programFor(model), args.map(String), records);
    const outcomes = new Float64Array(new Uint8Array(printed).buffer);
    return numbers.map((input, i) => ({
      input,
      got: outcomes[3 * i],
      want: outcomes[3 * i + 1],
      ulp: outcomes[3 * i + 2],
    }));
  };
}
