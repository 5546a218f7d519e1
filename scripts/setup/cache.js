// The folder outside the checkout where tools are installed once and shared.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import lockfile from 'proper-lockfile';

export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'lowerkit');

/** Runs `work` while no other process works on `path`. A dead holder's lock expires. */
export async function withLock(path, work) {
  mkdirSync(dirname(path), { recursive: true });
  const release = await lockfile.lock(path, {
    realpath: false,
    stale: 30_000,
    retries: { retries: 7200, factor: 1, minTimeout: 500 },
  });
  try {
    return await work();
  } finally {
    await release();
  }
}

// Conda environments cannot be moved, so a tool is installed in place, beside this marker.
const unfinishedMarker = (name) => join(cache, `${name}.unfinished`);

export function isCached(name) {
  return existsSync(join(cache, name)) && !existsSync(unfinishedMarker(name));
}

/** The folder of a tool, which `install(folder)` creates unless an earlier run finished it. */
export async function cached(name, install) {
  const folder = join(cache, name);
  if (isCached(name)) return folder;
  await withLock(folder, async () => {
    if (isCached(name)) return;
    console.error(`Installing ${name} in ${cache}`);
    writeFileSync(unfinishedMarker(name), '');
    rmSync(folder, { recursive: true, force: true });
    await install(folder);
    rmSync(unfinishedMarker(name));
  });
  return folder;
}
