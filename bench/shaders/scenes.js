// Has a library draw a scene on Dawn, and makes a subject of its last render pass.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, passSubject, pipelinesOf } from './webgpu.js';

function saveWgsl(pass, prefix) {
  for (const [index, pipeline] of pipelinesOf(pass).entries()) {
    for (const stage of ['vertex', 'fragment']) {
      writeFileSync(`${prefix}-${index}.${stage}.wgsl`, codeOf(pipeline, stage));
    }
  }
}

export async function sceneSubject({ name, size = [320, 240] }, { device, passes, clock, saveTo }) {
  const [library, scene] = name.split('/');
  // A library reads the browser's globals as it loads, so it is imported only now.
  const { drawScene } = await import(`./${library}.js`);
  passes.length = 0;
  await drawScene(scene, size);
  const pass = passes.findLast((it) => pipelinesOf(it).length > 0);
  if (!pass) throw new Error('nothing was drawn');
  if (saveTo) saveWgsl(pass, join(saveTo, `${library}-${scene}`));
  return passSubject(device, pass, clock);
}
