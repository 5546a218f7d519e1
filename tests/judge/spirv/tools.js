// glslang and SPIRV-Tools, as functions.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lower } from 'lowerkit';
import { judge, needs } from '../../support/judges.js';
import { scratch } from '../../support/scratch.js';

export const needsTools = needs('vulkan');
export const TRINARY = { features: ['trinary-minmax'] };

export const toolPath = (name) => join(judge('vulkan'), 'bin', name);

function tool(name, args, input) {
  try {
    return execFileSync(toolPath(name), args, { input, stdio: 'pipe', maxBuffer: 2 ** 30 });
  } catch (/** @type {any} */ error) {
    throw new Error(`${name} failed:\n${error.stdout}${error.stderr}`);
  }
}

export function compile(glsl, flags = ['--target-env', 'vulkan1.1'], stage = 'comp') {
  const folder = scratch({ [`shader.${stage}`]: glsl });
  const output = join(folder, 'shader.spv');
  tool('glslang', ['-V', ...flags, join(folder, `shader.${stage}`), '-o', output]);
  return readFileSync(output);
}

export const assemble = (text, version = 'spv1.3') =>
  tool('spirv-as', ['--target-env', version, '-', '-o', '-'], text);

export const disassemble = (binary, ...flags) =>
  tool('spirv-dis', ['--no-header', '--no-indent', ...flags, '-'], binary).toString();

export const optimize = (binary, ...flags) => tool('spirv-opt', [...flags, '-', '-o', '-'], binary);

export const validate = (binary) => tool('spirv-val', ['--target-env', 'vulkan1.3', '-'], binary);

/** Each instruction's words. */
export function instructions(binary) {
  const words = new Uint32Array(new Uint8Array(binary).buffer);
  const all = [];
  for (let at = 5; at < words.length; at += words[at] >>> 16) {
    all.push(words.subarray(at, at + (words[at] >>> 16)));
  }
  return all;
}

export const opcodeOf = (words) => words[0] & 0xffff;

/** For the instructions that GLSL cannot say. */
export function withOpcode(binary, from, to) {
  const all = instructions(binary);
  for (const words of all.filter((words) => opcodeOf(words) === from)) words[0] += to - from;
  return Buffer.from(all[0].buffer);
}

const OP_CAPABILITY = 17;
const capabilities = (binary) =>
  instructions(binary).filter((it) => opcodeOf(it) === OP_CAPABILITY);

/** Lowers, and checks what must hold of every output. */
export function lowered(binary, options) {
  const { code } = lower(binary, options);
  validate(code);
  assert.deepEqual(capabilities(code), capabilities(binary));
  return code;
}
