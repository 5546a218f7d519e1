// Lowers every .wgsl and .wesl file under the folders given, with Tint as the judge:
// `node scripts/wgsl-corpus.js FOLDER... [--expand sin,cos]`. It fails if a valid shader
// is refused or broken, or if any output changes when it is lowered again. Tint has no 64-bit
// types, so naga says whether a shader that names one is valid. Tint must accept its output too.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { lower } from 'lowerkit/wgsl';
import { judge } from '../tests/support/judges.js';
import { compileErrors } from '../tests/support/wgsl/compute.js';
import { tintDevice } from '../tests/support/wgsl/dawn.js';
import { installJudges, installNaga } from './setup/judges.js';
import { main } from './setup/process.js';

const shadersUnder = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => /\.w[ge]sl$/.test(path) && statSync(path).isFile())
    .sort();

/** What `lower` gives, or its error's first line as `refusal`. */
function tryLowering(source, options) {
  try {
    return lower(source, options);
  } catch (error) {
    return { refusal: error.message.split('\n')[0] };
  }
}

const isValidForWgpu = (source, filename) =>
  /\b[fiu]64\b|\dl[fiu]\b/.test(source) && spawnSync(judge('naga'), [filename]).status === 0;

/** Each of `refusal`, `breakage` and `instability` is a message, if that befell the file. */
async function examine(device, filename, expand) {
  const source = readFileSync(filename, 'utf8');
  const isValid =
    (await compileErrors(device, source)).length === 0 || isValidForWgpu(source, filename);
  const result = tryLowering(source, { expand, filename });
  if (result.refusal) return { isValid, refusal: result.refusal, lowered: 0, unknown: 0 };

  const unknown = result.warnings.filter(({ code }) => code === 'unknown-type').length;
  if (result.code === source) return { isValid, lowered: 0, unknown };

  const [tintError] = isValid ? await compileErrors(device, result.code) : [];
  const again = tryLowering(result.code, { expand, filename });
  return {
    isValid,
    isChanged: true,
    lowered: result.rewrites.length,
    unknown,
    breakage: tintError && `${filename}:${tintError.split('\n')[0]}`,
    instability: again.refusal ?? (again.code === result.code ? undefined : filename),
  };
}

function list(heading, findings, key) {
  const lines = findings.map((finding) => finding[key]).filter(Boolean);
  if (lines.length > 0) console.log(`  ${heading}:\n${lines.map((it) => `    ${it}`).join('\n')}`);
  return lines.length;
}

/** Prints what went wrong in a folder, and gives its row in each of the two tables. */
function summarize(findings) {
  const valid = findings.filter(({ isValid }) => isValid);
  const others = findings.filter(({ isValid }) => !isValid);
  const refused = list('Refused, though valid', valid, 'refusal');
  const broken = list('Outputs that Tint refuses', valid, 'breakage');
  const unstable = list('Changed or refused by a second lowering', findings, 'instability');
  const othersRefused = list('Refused, and not valid alone', others, 'refusal');
  if (refused + broken + unstable > 0) process.exitCode = 1;

  const total = (key) => findings.reduce((sum, finding) => sum + finding[key], 0);
  const [lowered, unknown] = [total('lowered'), total('unknown')];
  return {
    judged: {
      files: findings.length,
      valid: valid.length,
      'we refuse': refused,
      'we change': valid.filter(({ isChanged }) => isChanged).length,
      'Tint refuses output': broken,
    },
    all: {
      files: findings.length,
      'we read': findings.length - refused - othersRefused,
      'change again': unstable,
      'sites lowered': lowered,
      'of unknown type': unknown,
      ...(lowered + unknown > 0 && {
        '% known': Math.floor((100 * lowered) / (lowered + unknown)),
      }),
    },
  };
}

await main(async () => {
  const { values, positionals: folders } = parseArgs({
    allowPositionals: true,
    options: { expand: { type: 'string' } },
  });
  if (folders.length === 0) throw new Error('name a folder of shaders');
  const expand = values.expand?.split(',');
  // A wrong name would otherwise show as a refusal of every file.
  lower('', { expand });
  await installJudges();
  await installNaga();
  const device = await tintDevice();
  const examined = new Map(folders.map((folder) => [folder, []]));
  try {
    for (const [folder, findings] of examined) {
      for (const file of shadersUnder(folder)) findings.push(await examine(device, file, expand));
    }
  } finally {
    device.destroy();
  }

  // Dawn prints Tint's warnings by itself, so the report waits until it is done.
  const [judged, all] = [{}, {}];
  for (const [folder, findings] of examined) {
    console.log(folder);
    ({ judged: judged[folder], all: all[folder] } = summarize(findings));
  }
  console.log('\nThe files that are valid alone');
  console.table(judged);
  console.log('All files, valid alone or not');
  console.table(all);
});
