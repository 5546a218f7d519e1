import * as core from 'lowerkit';

export async function loadCore() {
  await core.init();
  return core;
}

/**
 * The engine for a format. Each is fetched when it is first needed.
 * @param {import('../state.js').Format} format
 * @returns {Promise<Pick<typeof core, 'lower' | 'verify' | 'evaluate'>>}
 */
export async function loadFor(format) {
  if (format !== 'wgsl' && format !== 'glsl') return loadCore();
  const engine = await (format === 'wgsl' ? import('lowerkit/wgsl') : import('lowerkit/glsl'));
  await engine.init();
  // Its types allow fewer options, but a link may hold any, and the engine checks them.
  return /** @type {any} */ (engine);
}
