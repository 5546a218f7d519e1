// The flags that the subcommands share, and their meaning as API options.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { UsageError } from './report.js';

/** @import { ParseArgsConfig } from 'node:util' */
/** @import { Options } from '../index.js' */

export const ENGINE_FLAGS = /** @type {const} */ ({
  target: { type: 'string' },
  triple: { type: 'string' },
  'shader-model': { type: 'string' },
  cpu: { type: 'string' },
  features: { type: 'string', multiple: true },
  accuracy: { type: 'string' },
  expand: { type: 'string', multiple: true },
  keep: { type: 'string', multiple: true },
  passes: { type: 'string', multiple: true },
  finished: { type: 'boolean' },
  unfinished: { type: 'boolean' },
});

export const ENGINE_HELP = `\
  --target NAME        dxil, amdgcn, nvptx, vulkan, webgpu, webgl or generic (default: from the input)
  --triple TRIPLE      replace the module's triple
  --shader-model N.N   such as 6.3
  --cpu NAME           such as gfx1030 or sm_80
  --features LIST      optional abilities of the device: trinary-minmax, for SPIR-V
  --accuracy MODE      precise (default), fast or upstream
  --expand LIST        operations or types to treat as missing, such as atan2,frem.f32,f64
  --keep LIST          operations, min3, outline, f64 or i64, to leave alone
  --passes LIST        run just these passes, such as scalarizer
  --finished           GLSL: the driver gets exactly this text
  --unfinished         GLSL: the app may add text or defines, so lower every branch`;

/**
 * @template {ParseArgsConfig} Config
 * @param {string} command
 * @param {Config} config
 */
export function parseFlags(command, config) {
  try {
    return parseArgs(config);
  } catch (/** @type {any} */ error) {
    const [firstSentence] = error.message.split(/\.\s/);
    throw new UsageError(`${firstSentence}; see \`${command} --help\``);
  }
}

/** @param {string} list */
export const splitList = (list) => list.split(',').flatMap((item) => item.trim() || []);

/**
 * The engine checks the values.
 * @param {ReturnType<typeof parseArgs<{ options: typeof ENGINE_FLAGS }>>['values']} flags
 */
export function engineOptions(flags) {
  if (flags.finished && flags.unfinished)
    throw new UsageError('give --finished or --unfinished, not both');
  return /** @type {Options} */ ({
    target: flags.target,
    triple: flags.triple,
    shaderModel: flags['shader-model'],
    cpu: flags.cpu,
    features: flags.features?.flatMap(splitList),
    accuracy: flags.accuracy,
    expand: flags.expand?.flatMap(splitList),
    keep: flags.keep?.flatMap(splitList),
    passes: flags.passes?.flatMap(splitList),
    finished: flags.unfinished ? false : flags.finished,
  });
}

export function version() {
  const manifest = readFileSync(new URL('../../package.json', import.meta.url), 'utf8');
  return `lowerkit ${JSON.parse(manifest).version}`;
}
