// Scenes for pixi.js's WebGL renderer.
import { TEXTURE_SIZE, testTexture } from '../../texture.js';
import { loadScript } from './script.js';

await loadScript('/pixi/pixi.js');
await loadScript('/pixi/packages/advanced-blend-modes.js');
const { PIXI } = globalThis;

function picture() {
  const [width, height] = TEXTURE_SIZE;
  const about = { resource: testTexture(), width, height, format: 'rgba8unorm' };
  return new PIXI.Texture({ source: new PIXI.BufferImageSource(about) });
}

function sprites(stage, { width, height }) {
  const texture = picture();
  stage.addChild(
    new PIXI.TilingSprite({ texture, width, height, tileScale: { x: 0.4, y: 0.4 } }),
    new PIXI.Sprite({ texture, x: width / 2, rotation: 0.5, scale: 0.3, tint: 0xffcc88 }),
    new PIXI.Graphics().star(width / 3, height / 2, 5, height / 3).fill('#2288ffa0'),
  );
}

const SCENES = {
  sprites,
  filters(stage, size) {
    sprites(stage, size);
    const colours = new PIXI.ColorMatrixFilter();
    colours.sepia();
    const displacement = new PIXI.DisplacementFilter(new PIXI.Sprite(picture()));
    stage.filters = [new PIXI.BlurFilter({ strength: 2 }), colours, displacement];
  },
  blends(stage, size) {
    sprites(stage, size);
    const modes = ['soft-light', 'color-dodge', 'vivid-light', 'luminosity'];
    const [texture, height] = [picture(), size.height / modes.length];
    for (const [at, blendMode] of modes.entries()) {
      stage.addChild(
        new PIXI.Sprite({ texture, blendMode, y: at * height, width: size.width, height }),
      );
    }
  },
  noise(stage, size) {
    sprites(stage, size);
    stage.filters = [new PIXI.NoiseFilter({ noise: 0.3, seed: 0.5 })];
  },
};

export async function createScene(name, canvas, preferWebGLVersion) {
  const size = { width: canvas.width, height: canvas.height };
  const renderer = new PIXI.WebGLRenderer();
  await renderer.init({ canvas, ...size, preferWebGLVersion, useBackBuffer: true });
  const stage = new PIXI.Container();
  SCENES[name](stage, size);
  return { gl: renderer.gl, draw: () => renderer.render(stage) };
}
