import { defineConfig } from 'vite';

export default defineConfig({
  root: import.meta.dirname,
  // Relative addresses, so that the files work under any path.
  base: './',
  assetsInclude: ['**/*.spv'],
  // A module worker can load the WGSL engine late.
  worker: { format: 'es' },
  // The page's security policy allows no data: address to be fetched.
  build: { assetsInlineLimit: 0, license: { fileName: 'licenses.md' }, target: 'es2023' },
});
