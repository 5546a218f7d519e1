import { defineConfig } from 'vite';
import { manual } from './manual.js';

export default defineConfig({
  root: import.meta.dirname,
  // Relative addresses, so that the files work under any path.
  base: './',
  plugins: [manual()],
  assetsInclude: ['**/*.spv'],
  // A module worker can load the WGSL and GLSL engines late.
  worker: { format: 'es' },
  // The page's security policy allows no data: address to be fetched.
  build: { assetsInlineLimit: 0, license: { fileName: 'licenses.md' }, target: 'es2023' },
});
