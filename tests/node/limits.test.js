// Input past a limit is refused, where an engine has little memory to do it in.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { outputOf } from '../support/command.js';

const CASES = new URL('../support/oversized.js', import.meta.url);

/** Runs a table's cases in a process of their own, and gives how each ends. */
function outcomes(entry, table, target, mebibytes) {
  const script = `
    import { lower } from '${entry}';
    import { ${table} } from '${CASES}';
    for (const [make] of ${table}) {
      try {
        lower(make(), { target: '${target}' });
        console.log('accepted');
      } catch ({ code, message }) {
        console.log(code, message);
      }
    }`;
  const flags = [`--wasm-max-mem-pages=${mebibytes * 16}`, '--input-type=module'];
  return outputOf(process.execPath, flags, { input: script }).trimEnd().split('\n');
}

for (const [entry, table, target = 'vulkan', mebibytes = 256] of [
  ['lowerkit', 'LLVM'],
  ['lowerkit', 'DXIL', 'dxil', 1024],
  ['lowerkit', 'SPIRV'],
  ['lowerkit/wgsl', 'WGSL', 'webgpu', 512],
]) {
  test(`${table} at or past each limit`, async () => {
    const found = outcomes(entry, table, target, mebibytes);
    for (const [index, [make, wanted]] of (await import(CASES))[table].entries()) {
      const pattern = wanted ? new RegExp(`^limit .*${wanted}`) : /^accepted$/;
      assert.match(found[index], pattern, `${make}: ${found[index]}`);
    }
  });
}
