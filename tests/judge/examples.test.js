// Runs the documentation's scripts and `lowerkit` commands, in a project that has the files they name.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../scripts/setup/process.js';
import { launch, serve } from '../support/browser.js';
import { COMMAND, execute, outputOf } from '../support/command.js';
import { llvm, needs } from '../support/judges.js';
import { PAGES } from '../support/pages.js';
import { SKY_FRAG } from '../support/samples.js';
import { scratch } from '../support/scratch.js';

const example = (path) => readFileSync(join(root, path));
const SKY = `// A sky.
fn shade(colour: vec3f) -> vec3f {
  return tanh(colour);
}`;
const KERNEL = `target triple = "amdgcn-amd-amdhsa"
define float @f(float %x) {
  %y = call float @llvm.tanh.f32(float %x)
  ret float %y
}`;

function project() {
  const folder = scratch({
    ...Object.fromEntries(['a.ll', 'b.ll', 'kernel.ll'].map((name) => [name, KERNEL])),
    ...Object.fromEntries(
      ['shader.ll', 'test.ll', 'examples/swirl.ll'].map((name) => [
        name,
        example('examples/swirl.ll'),
      ]),
    ),
    'shade.spv': example('www/examples/tonemap.spv'),
    'sky.wgsl': SKY,
    'src/sky.wgsl': SKY,
    'sky.frag': SKY_FRAG,
    'src/sky.frag': SKY_FRAG,
  });
  const bin = join(folder, 'node_modules/.bin');
  mkdirSync(bin, { recursive: true });
  symlinkSync(root, join(folder, 'node_modules/lowerkit'));
  symlinkSync(COMMAND, join(bin, 'lowerkit'));
  return { folder, bin };
}

/** What a fragment takes for granted: if it matches the first and not the second, it gets the third. */
const GIVEN = [
  [/readFileSync/, /node:fs/, "import { readFileSync } from 'node:fs';"],
  [/\blower\(/, /import/, "import { lower } from 'lowerkit';"],
  [/lowerDevice/, /import/, "import { lowerDevice } from 'lowerkit/wgsl';"],
  [/lowerContext/, /import/, "import { init, lowerContext } from 'lowerkit/glsl'; await init();"],
  [/\bcanvas\./, /canvas =/, "const canvas = document.createElement('canvas');"],
  [/lowerkit\/glsl.*\(source,/s, /source =/, `const source = ${JSON.stringify(SKY_FRAG)};`],
  [/\(source,/, /source =|lowerkit\/glsl/, `const source = ${JSON.stringify(SKY)};`],
];

const WITH_GPU = `
  import { dawnGpu } from '${new URL('../support/wgsl/dawn.js', import.meta.url)}';
  Object.defineProperty(globalThis, 'navigator', { value: { gpu: await dawnGpu('swiftshader') } });
  const adapter = await navigator.gpu.requestAdapter();`;

/** Dawn would keep the process alive. */
const END = 'process.exit();';

function printedInNode(parts) {
  const options = { input: parts.join('\n'), cwd: project().folder };
  return outputOf(process.execPath, ['--input-type=module'], options);
}

/** Node has no WebGL. */
async function printedInChromium(t, parts) {
  const page = await (await launch(t)).newPage();
  await page.goto(`${await serve(t, root)}/tests/browser/blank.html`);
  const imports = { 'lowerkit/glsl': '/pkg/glsl/browser.js' };
  await page.addScriptTag({ type: 'importmap', content: JSON.stringify({ imports }) });
  return page.evaluate(async (script) => {
    let printed = '';
    console.log = (...values) => {
      printed += `${values.join(' ')}\n`;
    };
    await import(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })));
    return printed;
  }, parts.join('\n'));
}

const blocks = (text, language) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, code]) => code);

for (const [page, text] of PAGES) {
  for (const [index, code] of blocks(text, 'js').entries()) {
    const usesGpu = /requestDevice|lowerGpu/.test(code);
    const usesWebgl = /getContext\(/.test(code);
    const judges = usesWebgl ? ['chromium'] : usesGpu ? ['dawn', 'swiftshader'] : [];
    test(`${page}'s script ${index + 1}`, needs(...judges), async (t) => {
      const given = GIVEN.filter(([uses, has]) => uses.test(code) && !has.test(code));
      const parts = [...given.map((it) => it[2]), ...(usesGpu ? [WITH_GPU, code, END] : [code])];
      const output = usesWebgl ? await printedInChromium(t, parts) : printedInNode(parts);
      // It may say in comments what it prints.
      const said = [...code.matchAll(/^console\.log\(.*\); \/\/ (.*\n)/gm)].map(([, it]) => it);
      if (said.length > 0) assert.equal(output, said.join(''));
    });
  }

  const lines = blocks(text, 'sh').flatMap((code) => code.split('\n'));
  for (const line of lines.filter((line) => /^[^#]*\blowerkit /.test(line))) {
    const tools = ['llvm-dis', 'llc'].filter((tool) => line.split(' ').includes(tool));
    test(`${page}: ${line}`, tools.length > 0 ? needs('llvm-as', ...tools) : {}, () => {
      const { folder: cwd, bin } = project();
      for (const tool of tools) symlinkSync(llvm(tool), join(bin, tool));
      if (tools.length > 0) outputOf(llvm('llvm-as'), ['kernel.ll'], { cwd });
      const env = { ...process.env, PATH: `${bin}${delimiter}${process.env.PATH}` };
      const { status, stdout, stderr } = execute('bash', ['-o', 'pipefail', '-c', line], {
        cwd,
        env,
      });
      // `check` fails when it finds something, and a comment after it shows the finding.
      const isCheck = line.startsWith('lowerkit check');
      assert.equal(status, isCheck ? 1 : 0, stderr);
      if (isCheck) assert.ok(stdout.includes(line.split('# ')[1] ?? 'tanh'), stdout);
    });
  }
}
