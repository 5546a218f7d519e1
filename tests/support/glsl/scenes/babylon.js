// Scenes for Babylon.js's WebGL engine.
import { TEXTURE_SIZE, testTexture } from '../../texture.js';
import { loadScript } from './script.js';

await loadScript('/babylon/babylon.js');
const { BABYLON } = globalThis;
const { Color3, MeshBuilder, Vector3 } = BABYLON;

const picture = (scene) =>
  BABYLON.RawTexture.CreateRGBATexture(testTexture(), ...TEXTURE_SIZE, scene, false);

/** A knot that casts its shadow on a wall, under three kinds of light. */
function litKnot(scene, material, brightness) {
  const shape = { radius: 0.8, tube: 0.35, radialSegments: 64, tubularSegments: 8 };
  const knot = MeshBuilder.CreateTorusKnot('knot', shape, scene);
  const wall = MeshBuilder.CreatePlane('wall', { size: 9 }, scene);
  knot.material = material;
  Object.assign(wall, { material, receiveShadows: true, position: new Vector3(0, 0, 1) });
  const sun = new BABYLON.DirectionalLight('sun', new Vector3(2, -1, 3), scene);
  new BABYLON.ShadowGenerator(256, sun).addShadowCaster(knot).usePoissonSampling = true;
  new BABYLON.PointLight('lamp', new Vector3(3, 0, -4), scene).intensity = brightness;
  const from = new Vector3(0, 2, -5);
  const towards = from.negate().normalize();
  new BABYLON.SpotLight('spot', from, towards, 1, 8, scene).intensity = brightness;
}

function standard(scene) {
  const material = new BABYLON.StandardMaterial('standard', scene);
  litKnot(scene, Object.assign(material, { diffuseTexture: picture(scene) }), 0.3);
}

function pbr(scene) {
  const material = new BABYLON.PBRMaterial('pbr', scene);
  Object.assign(material, { albedoTexture: picture(scene), metallic: 0.5, roughness: 0.4 });
  litKnot(scene, material, 15);
  return material;
}

const SCENES = {
  standard,
  pbr,
  'pbr-layers'(scene) {
    const material = pbr(scene);
    for (const layer of ['clearCoat', 'sheen', 'iridescence']) material[layer].isEnabled = true;
    material.sheen.color = new Color3(0.4, 0.3, 0.1);
  },
  pipeline(scene, camera) {
    standard(scene);
    const pipeline = new BABYLON.DefaultRenderingPipeline('pipeline', true, scene, [camera]);
    for (const effect of ['bloom', 'fxaa', 'sharpen', 'chromaticAberration']) {
      pipeline[`${effect}Enabled`] = true;
    }
    Object.assign(pipeline.imageProcessing, {
      toneMappingEnabled: true,
      toneMappingType: BABYLON.ImageProcessingConfiguration.TONEMAPPING_ACES,
      vignetteEnabled: true,
      contrast: 1.2,
    });
  },
};

export async function createScene(name, canvas, version) {
  const engine = new BABYLON.Engine(canvas, false, { disableWebGL2Support: version === 1 });
  const scene = new BABYLON.Scene(engine);
  const camera = new BABYLON.FreeCamera('camera', new Vector3(0, 0, -3.6), scene);
  SCENES[name](scene, camera);
  await scene.whenReadyAsync(true);
  function draw() {
    engine.beginFrame();
    scene.render();
    engine.endFrame();
  }
  return { gl: engine._gl, draw };
}
