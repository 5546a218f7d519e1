// Makes node_modules match package-lock.json, so that every npm script works in a fresh clone.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { main, root, run, toStderr } from './process.js';

const readJson = (...path) => JSON.parse(readFileSync(join(root, ...path), 'utf8'));

function isInstalled([folder, { version, optional }]) {
  if (folder === '' || optional) return true;
  return (
    existsSync(join(root, folder, 'package.json')) &&
    readJson(folder, 'package.json').version === version
  );
}

await main(async () => {
  if (Object.entries(readJson('package-lock.json').packages).every(isInstalled)) return;
  // Without --ignore-scripts, `prepare` would start a build inside the install.
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-global', '--no-dry-run'];
  await run(process.execPath, [process.env.npm_execpath, ...args], toStderr);
});
