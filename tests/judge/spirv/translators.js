// naga and SPIRV-Cross, as functions.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { judge } from '../../support/judges.js';
import { scratch } from '../../support/scratch.js';

function call(name, args, input) {
  try {
    return execFileSync(judge(name), args, { input, stdio: 'pipe', maxBuffer: 2 ** 30 });
  } catch (/** @type {any} */ error) {
    throw new Error(`${name} failed:\n${error.stderr.toString().replace(/^\[WARN.*\n/gm, '')}`);
  }
}

function naga(input, from, to) {
  const folder = scratch({ [from]: input });
  call('naga', [join(folder, from), join(folder, to)]);
  return readFileSync(join(folder, to));
}

export const toWgsl = (binary) => naga(binary, 'in.spv', 'out.wgsl').toString();
export const fromWgsl = (wgsl) => naga(wgsl, 'in.wgsl', 'out.spv');

const LANGUAGES = {
  msl: ['--msl', '--msl-version', '20100'],
  hlsl: ['--hlsl', '--shader-model', '62', '--hlsl-enable-16bit-types'],
  glsl: ['--vulkan-semantics'],
};

export const cross = (binary, language) =>
  call('spirv-cross', [...LANGUAGES[language], '-'], binary).toString();
