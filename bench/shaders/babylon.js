// Scenes for Babylon.js. Each draws a frame, whose last render pass is the one that is timed.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { cachedPackage } from '../../scripts/setup/npm.js';
import { WEBGL_LIBRARIES } from '../../tests/support/judges.js';
import { TEXTURE_SIZE, testTexture } from '../../tests/support/texture.js';
import { offscreenCanvas } from './canvas.js';

const folder = await cachedPackage(WEBGL_LIBRARIES.babylon);
const BABYLON = createRequire(import.meta.url)(join(folder, 'node_modules/babylonjs'));
const { Color3, Vector3 } = BABYLON;
BABYLON.Logger.LogLevels = BABYLON.Logger.ErrorLogLevel;

function picture(scene) {
  return BABYLON.RawTexture.CreateRGBATexture(testTexture(), ...TEXTURE_SIZE, scene, false);
}

/** A ball that fills the view, under three kinds of light. */
function litBall(scene, material) {
  BABYLON.MeshBuilder.CreateSphere('ball', { diameter: 4, segments: 10 }, scene).material =
    material;
  new BABYLON.DirectionalLight('sun', new Vector3(2, -1, 3), scene).intensity = 0.6;
  const lamp = new BABYLON.PointLight('lamp', new Vector3(3, 0, -4), scene);
  const from = new Vector3(0, 2, -5);
  const spot = new BABYLON.SpotLight('spot', from, from.negate().normalize(), 1, 8, scene);
  for (const light of [lamp, spot])
    light.intensity = material instanceof BABYLON.PBRMaterial ? 15 : 0.4;
}

function pbrMaterial(scene) {
  // The built-in table is a PNG, which only a browser can decode. Any smooth one costs the same.
  const table = Uint8Array.of(90, 200, 40, 255, 10, 250, 20, 255, 20, 150, 90, 255, 0, 90, 40, 255);
  scene.environmentBRDFTexture = BABYLON.RawTexture.CreateRGBATexture(table, 2, 2, scene, false);
  const material = new BABYLON.PBRMaterial('pbr', scene);
  return Object.assign(material, { albedoTexture: picture(scene), metallic: 0.5, roughness: 0.4 });
}

function standardBall(scene) {
  const material = new BABYLON.StandardMaterial('standard', scene);
  material.diffuseTexture = picture(scene);
  litBall(scene, material);
}

const SCENES = {
  'chromatic-aberration': (scene, camera, [width, height]) => {
    standardBall(scene);
    const effect = new BABYLON.ChromaticAberrationPostProcess('effect', width, height, 1, camera);
    Object.assign(effect, { aberrationAmount: 30, radialIntensity: 0.8 });
  },
  grain: (scene, camera) => {
    standardBall(scene);
    new BABYLON.GrainPostProcess('effect', 1, camera).intensity = 30;
  },
  'image-processing': (scene, camera) => {
    standardBall(scene);
    Object.assign(new BABYLON.ImageProcessingPostProcess('effect', 1, camera), {
      toneMappingEnabled: true,
      toneMappingType: BABYLON.ImageProcessingConfiguration.TONEMAPPING_ACES,
      vignetteEnabled: true,
      ditheringEnabled: true,
      contrast: 1.2,
    });
  },
  pbr: (scene) => litBall(scene, pbrMaterial(scene)),
  'pbr-layers': (scene) => {
    const material = pbrMaterial(scene);
    for (const layer of ['clearCoat', 'sheen', 'iridescence']) material[layer].isEnabled = true;
    material.sheen.color = new Color3(0.4, 0.3, 0.1);
    litBall(scene, material);
  },
  standard: standardBall,
};

export async function drawScene(name, size) {
  const engine = new BABYLON.WebGPUEngine(offscreenCanvas(size), { antialias: false });
  await engine.initAsync();
  const scene = new BABYLON.Scene(engine);
  const camera = new BABYLON.FreeCamera('camera', new Vector3(0, 0, -3.6), scene);
  SCENES[name](scene, camera, size);
  await scene.whenReadyAsync();
  engine.beginFrame();
  scene.render();
  engine.endFrame();
}
