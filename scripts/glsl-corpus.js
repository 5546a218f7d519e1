// Lowers every .vert, .frag and .glsl file under the folders given, with Chromium's WebGL as the
// judge: `node scripts/glsl-corpus.js FOLDER... [--accuracy fast] [--expand sin,cos]`. It fails if
// a shader that compiles is refused or broken, or if any output changes when it is lowered again.
// A .glsl file is a fragment: it and the files that it includes are lowered apart, and then framed.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { lower } from 'lowerkit/glsl';
import { withCleanUp } from '../tests/support/browser.js';
import { launchOn, openPage, servePage } from '../tests/support/glsl/chromium.js';
import { installJudges } from './setup/judges.js';
import { main } from './setup/process.js';

const SHADERTOY = `uniform vec3 iResolution, iChannelResolution[4];
uniform float iTime, iTimeDelta, iChannelTime[4], iSampleRate;
uniform int iFrame;
uniform vec4 iMouse, iDate;
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
`;

const shadersUnder = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => /\.(vert|frag|glsl)$/.test(path) && statSync(path).isFile())
    .sort();

/** The text of `path`, and once each of the files that it includes, after `transform`. */
function joined(path, transform, seen = new Set()) {
  if (seen.has(path)) return '';
  seen.add(path);
  const text = transform(readFileSync(path, 'utf8'), path);
  return text.replace(/^[ \t]*#include "(.+?)".*/gm, (line, name) => {
    const included = join(dirname(path), name);
    return existsSync(included) ? joined(included, transform, seen) : line;
  });
}

/** The shader that the driver gets for the file `path`, in WebGL `version`. */
function shaderOf(path, version, transform) {
  if (extname(path) !== '.glsl') return transform(readFileSync(path, 'utf8'), path);
  const text = joined(path, transform);
  if (/^\s*#version/m.test(text)) return text;
  const head = `${version === 2 ? '#version 300 es' : ''}\nprecision highp float;\n`;
  const entry = /\bvoid\s+main\s*\(/.test(text) ? '' : 'void main() {}';
  return `${head}${text.includes('mainImage') ? SHADERTOY : ''}${text}\n${entry}`;
}

/** Each of `refusal`, `breakage` and `instability` is a message, if that befell the file. */
async function examine(page, path, options) {
  const stage = extname(path) === '.vert' ? 'vert' : 'frag';
  const errorIn = (version, text) => page.call('driver.js', 'compileError', version, stage, text);
  const originals = new Map();
  for (const version of [1, 2]) {
    const text = shaderOf(path, version, (source) => source);
    if ((await errorIn(version, text)) === undefined) originals.set(version, text);
  }

  const finding = { isValid: originals.size > 0 };
  const source = readFileSync(path, 'utf8');
  const judged = new Set();
  for (const finished of [undefined, extname(path) !== '.glsl']) {
    const lowered = (text, filename) => lower(text, { ...options, finished, filename });
    const place = `${path} (finished: ${finished})`;
    try {
      const { code, rewrites, warnings } = lowered(source, path);
      Object.assign(finding, { lowered: rewrites.length, warned: warnings.length });
      finding.isChanged ||= code !== source;
      if (lowered(code, path).code !== code) finding.instability = place;
      for (const [version, original] of originals) {
        const text = shaderOf(path, version, (...file) => lowered(...file).code);
        if (text === original || judged.has(version + text)) continue;
        judged.add(version + text);
        const error = await errorIn(version, text);
        if (error !== undefined)
          finding.breakage = `${place}, WebGL ${version}: ${firstLine(error)}`;
      }
    } catch (error) {
      if (error.name !== 'LowerError') throw new Error(`${place}: ${error.message}`);
      finding.refusal = firstLine(error.message);
    }
  }
  return finding;
}

const firstLine = (text) => /^ERROR.*/m.exec(text)?.[0] ?? text.split('\n')[0];

function list(heading, findings, key) {
  const lines = findings.map((finding) => finding[key]).filter(Boolean);
  if (lines.length > 0) console.log(`  ${heading}:\n${lines.map((it) => `    ${it}`).join('\n')}`);
  return lines.length;
}

/** Prints what went wrong in a folder, and gives its row in the table. */
function summarize(findings) {
  const valid = findings.filter(({ isValid }) => isValid);
  const others = findings.filter(({ isValid }) => !isValid);
  const faults = {
    refused: list('Refused, though they compile', valid, 'refusal'),
    broken: list('Outputs that do not compile', valid, 'breakage'),
    'change again': list('Changed by a second lowering', findings, 'instability'),
  };
  if (Object.values(faults).some(Boolean)) process.exitCode = 1;
  const total = (key) => valid.reduce((sum, finding) => sum + (finding[key] ?? 0), 0);
  return {
    files: findings.length,
    compile: valid.length,
    changed: total('isChanged'),
    sites: total('lowered'),
    warnings: total('warned'),
    ...faults,
    'others refused': list('Refused, and do not compile', others, 'refusal'),
  };
}

await main(async () => {
  const { values, positionals: folders } = parseArgs({
    allowPositionals: true,
    options: { accuracy: { type: 'string' }, expand: { type: 'string' } },
  });
  if (folders.length === 0) throw new Error('name a folder of shaders');
  const options = { accuracy: values.accuracy, expand: values.expand?.split(',') };
  // A wrong name would otherwise show as a refusal of every file.
  lower('', options);
  await installJudges();
  const rows = {};
  await withCleanUp(async (scope) => {
    const page = await openPage(await launchOn(scope, 'swiftshader'), await servePage(scope));
    for (const folder of folders) {
      console.log(folder);
      const findings = [];
      for (const path of shadersUnder(folder)) findings.push(await examine(page, path, options));
      rows[folder] = summarize(findings);
    }
  });
  console.table(rows);
});
