// Runs .ll tests by their RUN lines: `node scripts/lit.js FOLDER_OR_FILE...`
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join, relative, resolve, sep } from 'node:path';
import { needs } from '../tests/support/judges.js';
import { isMin3Test, runMin3Test } from './lit/min3.js';
import { judgesOf, runLines, substitute } from './lit/run-lines.js';
import { shell } from './lit/shell.js';
import { main } from './setup/process.js';

// npm runs scripts from the package's root, and keeps the caller's folder in INIT_CWD.
const cwd = process.env.INIT_CWD ?? process.cwd();

function findTests(path) {
  if (!statSync(path).isDirectory()) return [path];
  const isTest = (name) => name.endsWith('.ll') && !name.split(sep).includes('Inputs');
  const names = readdirSync(path, { recursive: true }).filter(isTest);
  if (names.length === 0) throw new Error(`no .ll files in ${path}`);
  return names.sort().map((name) => join(path, name));
}

async function runTest(file) {
  const scratch = mkdtempSync(join(tmpdir(), 'lowerkit-lit-'));
  const expand = (command) => substitute(command, { file, temporary: join(scratch, 'test.tmp') });
  try {
    const source = readFileSync(file, 'utf8');
    const commands = runLines(source);
    const { skip } = needs(...new Set(commands.flatMap(judgesOf)));
    if (skip) return { outcome: 'skipped', detail: skip };
    for (const command of commands) {
      await (isMin3Test(command) ? runMin3Test(source, command, expand) : shell(expand(command)));
    }
    return { outcome: 'passed' };
  } catch (error) {
    return { outcome: 'failed', detail: error.message };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

await main(async () => {
  const paths = process.argv.slice(2);
  if (paths.length === 0) throw new Error('usage: npm run lit -- FOLDER_OR_FILE...');
  const queue = paths.flatMap((path) => findTests(resolve(cwd, path))).values();
  const counts = { passed: 0, failed: 0, skipped: 0 };

  async function drainQueue() {
    for (const file of queue) {
      const { outcome, detail } = await runTest(file);
      counts[outcome]++;
      console.log(`${outcome.padEnd(7)} ${relative(cwd, file)}`);
      if (detail) console.log(detail.replace(/^/gm, '    '));
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, drainQueue));

  console.log(`${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped`);
  if (counts.failed > 0) process.exitCode = 1;
});
