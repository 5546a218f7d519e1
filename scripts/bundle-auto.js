// Makes the one script of `lowerkit/auto`, with its engine inside.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { encode } from '../pkg/auto/text.js';
import { root } from './setup/process.js';

/** @param {string} folder It holds the engine's wasm file and bindings. */
export async function bundleAuto(folder) {
  const encoded = encode(readFileSync(join(folder, 'lowerkit_auto_bg.wasm')));
  writeFileSync(
    join(folder, 'lowerkit_auto_text.js'),
    `export default ${JSON.stringify(encoded)};\n`,
  );
  await build({
    entryPoints: [join(root, 'pkg/auto/main.js')],
    outfile: join(folder, 'auto.js'),
    bundle: true,
    format: 'iife',
    target: 'es2020',
    minify: true,
    logLevel: 'warning',
  });
}
