// What the plugin for Vite does with a finished build.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { checkAssets } from './rollup-hooks.js';

/** @import { Plugin } from 'vite' */
/** @import { Reporter, Shaders } from './shaders.js' */

/** A shader as Vite inlines it. Captures WGSL, or SPIR-V, which its first bytes give away. */
const INLINED = /data:text\/wgsl;base64,([\w+/]+)|;base64,(AwIjB[\w+/]+)/g;

/**
 * Warns of shaders that Vite has inlined into a page or a style sheet, where no hook sees them.
 * @param {Shaders} shaders
 * @param {{ fileName: string, source: string | Uint8Array }} asset
 * @param {Reporter} context
 */
async function checkInlined(shaders, { fileName, source }, context) {
  if (!/\.(html|css)$/.test(fileName)) return;
  for (const [, wgsl, spirv] of Buffer.from(source).toString().matchAll(INLINED)) {
    const bytes = Buffer.from(wgsl ?? spirv, 'base64');
    if (!(await shaders.needsLowering(bytes, wgsl ? '.wgsl' : '.spv'))) continue;
    const message = `A shader that is inlined into ${fileName} is not lowered. Import it from a script.`;
    context.warn({ id: fileName, message });
  }
}

/**
 * Warns of each shader that reaches the output by a way of its own, from a worker too.
 * @param {Shaders} shaders
 * @returns {Plugin}
 */
export function createCheckPlugin(shaders) {
  let publicDir = '';
  return {
    name: 'lowerkit:check',
    enforce: 'post',
    configResolved(config) {
      publicDir = config.build.copyPublicDir ? config.publicDir : '';
    },
    async generateBundle(_options, bundle) {
      await checkAssets(shaders, bundle, this);
      for (const asset of Object.values(bundle)) {
        if (asset.type === 'asset') await checkInlined(shaders, asset, this);
      }
      if (!fs.existsSync(publicDir)) return;
      const names = fs.readdirSync(publicDir, { recursive: true, encoding: 'utf8' });
      for (const file of names.map((name) => join(publicDir, name)).filter(shaders.isOurs)) {
        if (fs.statSync(file).isFile()) await shaders.checkCopy(fs.readFileSync(file), file, this);
      }
    },
  };
}

/**
 * Vite's manifest lists an asset by the file that it read, and a back end looks for the shader.
 * @param {Map<string, string>} originals
 * @returns {Plugin}
 */
export const createManifestPlugin = (originals) => ({
  name: 'lowerkit:manifest',
  generateBundle: {
    // After Vite has written it.
    order: 'post',
    handler(_options, bundle) {
      for (const file of Object.values(bundle)) {
        if (file.type !== 'asset' || !file.fileName.endsWith('.json')) continue;
        for (const [copy, original] of originals) {
          const parts = Buffer.from(file.source).toString().split(JSON.stringify(copy));
          if (parts.length > 1) file.source = parts.join(JSON.stringify(original));
        }
      }
    },
  },
});
