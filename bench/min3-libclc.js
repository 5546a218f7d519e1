// Counts machine instructions with and without the min3 pass: node bench/min3-libclc.js [CPU...]
import { execFileSync } from 'node:child_process';
import { lower } from 'lowerkit';
import { compile, countFolds, definitions, SELECTORS, size } from '../tests/support/amdgcn.js';
import { judge, llvm } from '../tests/support/judges.js';
import { generatePrograms } from '../tests/support/min3-programs.js';

const run = (tool, flags, input) =>
  execFileSync(llvm(tool), flags, { input, encoding: 'utf8', maxBuffer: 2 ** 29 });

/** Only the functions that change are compiled: llc takes far too long over all of libclc. */
function measure(ir, cpu) {
  const { code } = lower(ir, { cpu, passes: ['verify', 'min3'] });
  const changed = [...definitions(code)].filter(([, text]) => countFolds(text) > 0);
  const row = { folds: countFolds(code), functions: changed.length };
  const flags = ['-S', ...changed.map(([name]) => `-func=${name}`)];
  const modules = changed.length > 0 ? [ir, code].map((it) => run('llvm-extract', flags, it)) : [];
  for (const selector of Object.keys(SELECTORS)) {
    const [before = new Map(), after = before] = modules.map((it) => compile(it, cpu, selector));
    const total = (functions) => size([...functions.values()].flat());
    const grown = [...after].filter(([name, code]) => size(code) > size(before.get(name)));
    row[selector] = `${total(before)} -> ${total(after)}, ${grown.length} grew`;
  }
  return row;
}

if (!judge('libclc') || !llvm('llc')) throw new Error('this needs libclc and LLVM 22');
const corpora = {
  libclc: run('llvm-dis', [judge('libclc'), '-o', '-']),
  'seeded programs': run('opt', ['-S', '-O2'], generatePrograms(2000, 1)),
};
const cpus = process.argv.length > 2 ? process.argv.slice(2) : ['gfx803', 'gfx900', 'gfx1030'];
for (const [name, ir] of Object.entries(corpora)) {
  console.log(name);
  console.table(Object.fromEntries(cpus.map((cpu) => [cpu, measure(ir, cpu)])));
}
