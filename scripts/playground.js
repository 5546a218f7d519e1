// Builds the playground into www/dist/, and serves it unless given --build. With --dev, on a quick build.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build, preview } from 'vite';
import { main, root, run } from './setup/process.js';

const config = { configFile: join(root, 'www/vite.config.js'), logLevel: 'warn' };

await main(async () => {
  const { values } = parseArgs({
    options: { build: { type: 'boolean' }, dev: { type: 'boolean' }, port: { type: 'string' } },
  });
  const port = Number(values.port ?? 4173);
  if (!Number.isInteger(port) || port < 0 || port > 65535)
    throw new Error(`--port takes a number from 0 to 65535, not ${values.port}`);

  console.error('Building the playground. The first time takes a few minutes.');
  await run(process.execPath, ['scripts/build.js', ...(values.dev ? ['--dev'] : [])]);
  await build(config);
  if (values.build) return console.log(join(root, 'www/dist'));
  const strictPort = values.port !== undefined;
  const server = await preview({ ...config, preview: { host: '127.0.0.1', port, strictPort } });
  console.log(server.resolvedUrls.local[0]);
});
