// Compiles for AMD GPUs with llc, before and after the min3 fold, and reads back what it made.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { lower } from 'lowerkit';
import { llvm } from './judges.js';
import { scratch } from './scratch.js';

export const SELECTORS = { SelectionDAG: [], GlobalISel: ['-global-isel'] };
export const TRIPLE = 'target triple = "amdgcn-amd-mesa3d"\n';

/** Every name that llc takes for `-mcpu`. */
export function processors() {
  const { stderr } = spawnSync(llvm('llc'), ['-mtriple=amdgcn', '-mcpu=help']);
  return Array.from(String(stderr).matchAll(/^ +(\S+) +- Select the/gm), ([, name]) => name);
}

/**
 * Each function's machine instructions. They come from the object file, since only there does
 * llc check inline assembly.
 */
export function compile(ir, cpu, selector) {
  const object = join(scratch(), 'out.o');
  const flags = [`-mcpu=${cpu}`, ...SELECTORS[selector], '-filetype=obj', '-o', object];
  execFileSync(llvm('llc'), flags, { input: ir, stdio: 'pipe' });
  const dump = ['-d', '--no-leading-addr', `--mcpu=${cpu}`, object];
  const listing = execFileSync(llvm('llvm-objdump'), dump, {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  const functions = new Map();
  for (const [, name, body] of listing.matchAll(/^<(.+)>:\n((?:\t.*\n)*)/gm)) {
    const code = body.split('\n').map((line) => line.replace(/\/\/.*/, '').trim());
    while (/^(s_nop|s_code_end|\.\.\.|$)/.test(code.at(-1))) code.pop();
    // objdump shows no code for a kernel under the mesa3d triple.
    if (code.length === 0) throw new Error(`no instructions were found for ${name}`);
    functions.set(name, code);
  }
  return functions;
}

/** Counts instructions, less the waits and hints that vary with scheduling. `s_nop` counts. */
export function size(code) {
  return code.filter((line) => !/^s_(wait|clause)/.test(line)).length;
}

/** The text of each function in a module, by name. */
export function definitions(ir) {
  const found = ir.matchAll(/^define [^@]*@([\w.]+)\(.*\n(?:.*\n)*?}$/gm);
  return new Map(Array.from(found, ([text, name]) => [name, text]));
}

export const countFolds = (text) => text.match(/asm "v_(min3|max3|med3)_/g)?.length ?? 0;

/**
 * Folds a module of functions that need no declarations. For each one that changed, gives its
 * text, its number of folds, and under each selector its machine code before and after.
 */
export function foldAndCompile(ir, cpu) {
  const { code } = lower(ir, { cpu, passes: ['verify', 'min3'] });
  const changed = [...definitions(code)].filter(([, text]) => countFolds(text) > 0);
  const inputs = definitions(ir);
  const both = changed.flatMap(([name, text]) => [
    inputs.get(name).replace(`@${name}(`, `@${name}.before(`),
    text,
  ]);
  const module = [TRIPLE, ...both, ...(code.match(/^attributes .*/gm) ?? [])].join('\n');
  const results = changed.map(([name, text]) => ({ name, text, folds: countFolds(text) }));
  for (const selector of Object.keys(SELECTORS)) {
    const compiled = compile(module, cpu, selector);
    for (const result of results) {
      const [before, after] = [compiled.get(`${result.name}.before`), compiled.get(result.name)];
      result[selector] = { before, after, saved: size(before) - size(after) };
    }
  }
  return results;
}
