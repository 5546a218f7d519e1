// LLVM tests the min3 fold through llc, with CHECK lines that spell out registers and scheduling.
// We fold in the IR, so for such a test we lower, compile, and compare just the folds.
import { shell } from './shell.js';

const FOLD = /\bv_(?:min|max)3_(?:num_)?[fiu]\d+/g;

export const isMin3Test = (command) => /^llc\s[^|]*amdgcn/.test(command);

const flagValue = (command, name) => new RegExp(`\\s--?${name}[= ](\\S+)`).exec(command)?.[1];

/** Maps each function with a LABEL line to the folds that its CHECK lines name. */
function expectedFolds(source, command) {
  const named = [...command.matchAll(/-check-prefix(?:es)?[= ](\S+)/g)];
  const prefixes = named.flatMap(([, list]) => list.split(',')).join('|') || 'CHECK';
  const checkLine = new RegExp(`^\\s*;\\s*(?:${prefixes})(-[A-Z]+)?:(.*)$`, 'gm');
  const expected = new Map();
  let folds = [];
  for (const [, kind, pattern] of source.matchAll(checkLine)) {
    if (kind === '-LABEL') {
      folds = [];
      expected.set(pattern.replace(/\{\{.*?\}\}|:/g, '').trim(), folds);
    } else if (kind !== '-NOT') {
      folds.push(...(pattern.match(FOLD) ?? []));
    }
  }
  return expected;
}

/** The folds in a function's inline asm. Those that llc made by itself are not ours. */
function actualFolds(assembly, name) {
  const start = assembly.indexOf(`\n${name}:`);
  if (start < 0) throw new Error(`llc's output has no function ${name}`);
  const body = assembly.slice(start, assembly.indexOf('\n.Lfunc_end', start));
  const inlineAsm = body.match(/;;#ASMSTART.*?;;#ASMEND/gs) ?? [];
  return inlineAsm.join('\n').match(FOLD) ?? [];
}

/** `expand` fills in `%s` and the like. */
export async function runMin3Test(source, command, expand) {
  const expected = expectedFolds(source, command);
  if (expected.size === 0) throw new Error(`$ ${command}\nno LABEL line has this command's prefix`);

  const cpu = flagValue(command, 'mcpu');
  const lower = `lowerkit %s --target amdgcn ${cpu ? `--cpu ${cpu}` : ''}`;
  const compile = command.split('|')[0].replace(/<?\s*%s/, '');
  const pipeline = expand(`${lower} | ${compile}`);
  const assembly = await shell(pipeline);

  const describe = (folds) => folds.toSorted().join(', ') || 'no fold';
  const wrong = [...expected].flatMap(([name, folds]) => {
    const [wanted, got] = [describe(folds), describe(actualFolds(assembly, name))];
    return wanted === got ? [] : `${name}: expected ${wanted}, found ${got}`;
  });
  if (wrong.length > 0) throw new Error(`$ ${pipeline}\n${wrong.join('\n')}`);
}
