// Runs in a page: has a library draw a scene, and keeps each shader that it gives the browser.

const SIZE = [64, 64];

async function drawPixiOnWebGpu() {
  await (await import('../../tests/support/glsl/scenes/script.js')).loadScript('/pixi/pixi.js');
  const { Application, BlurFilter, Graphics, Sprite, Texture } = globalThis.PIXI;
  const app = new Application();
  await app.init({ preference: 'webgpu', width: SIZE[0], height: SIZE[1], autoStart: false });
  app.stage.addChild(new Sprite(Texture.WHITE), new Graphics().star(32, 32, 5, 20).fill('red'));
  app.stage.filters = [new BlurFilter()];
  app.render();
}

const DRAW = {
  async webgl(scene) {
    const { createScene, drawFrames } = await import('../../tests/support/glsl/stage.js');
    await createScene(scene, SIZE);
    drawFrames(1);
  },
  async webgpu(scene) {
    const [library, name] = scene.split('/');
    if (library === 'pixi') await drawPixiOnWebGpu();
    else await (await import('../shaders/three.js')).drawScene(name, SIZE);
  },
};

export async function capture(api, scene) {
  const shaders = [];
  const watch = ({ prototype }, name, textOf) => {
    const method = prototype[name];
    prototype[name] = function (...args) {
      shaders.push(textOf(...args));
      return method.apply(this, args);
    };
  };
  if (api === 'webgpu') watch(GPUDevice, 'createShaderModule', ({ code }) => code);
  else watch(WebGL2RenderingContext, 'shaderSource', (_, text) => text);
  await DRAW[api](scene);
  if (shaders.length === 0) throw new Error(`${scene} gave ${api} no shader`);
  return shaders;
}
