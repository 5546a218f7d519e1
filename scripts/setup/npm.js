// Installs npm packages that are too large to be dev dependencies.
import { cached } from './cache.js';
import { run, toStderr } from './process.js';

export function npmInstall(folder, name) {
  const flags = ['--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', '--no-global'];
  return run('npm', ['install', ...flags, name], toStderr);
}

/** The folder in the cache whose `node_modules` holds `name`, given as `package@version`. */
export const cachedPackage = (name) => cached(name, (folder) => npmInstall(folder, name));
