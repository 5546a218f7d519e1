// Scenes for three.js. Each draws a frame, whose last render pass is the one that is timed.
import * as THREE from 'three/webgpu';
import { TEXTURE_SIZE, testTexture } from '../../tests/support/texture.js';
import { offscreenCanvas } from './canvas.js';

const { TSL } = THREE;
const addon = (path) => import(`three/addons/${path}.js`);

function picture() {
  const map = new THREE.DataTexture(testTexture(), ...TEXTURE_SIZE);
  const { LinearFilter } = THREE;
  return Object.assign(map, {
    magFilter: LinearFilter,
    minFilter: LinearFilter,
    needsUpdate: true,
  });
}

/** A ball that fills the view, under three kinds of light. */
function litBall(material) {
  const ball = new THREE.Mesh(new THREE.SphereGeometry(2, 24, 12), material);
  const lights = [
    new THREE.DirectionalLight(0xffffff, 1.5).translateX(-2).translateZ(3),
    new THREE.PointLight(0xffccaa, 20).translateX(3).translateZ(4),
    new THREE.SpotLight(0xaaccff, 30, 0, 0.5, 0.4).translateY(2).translateZ(5),
    new THREE.AmbientLight(0xffffff, 0.2),
  ];
  return new THREE.Scene().add(ball, ...lights);
}

const quadOf = (fragmentNode) =>
  new THREE.QuadMesh(Object.assign(new THREE.NodeMaterial(), { fragmentNode }));

const SCENES = {
  'agx-output': () => {
    const colour = TSL.texture(picture()).mul(TSL.vec4(3, 3, 3, 1));
    return quadOf(TSL.renderOutput(colour, THREE.AgXToneMapping, THREE.SRGBColorSpace));
  },
  'hash-blur': async () => {
    const { hashBlur } = await addon('tsl/display/hashBlur');
    return quadOf(hashBlur(TSL.texture(picture()), TSL.uniform(0.05)));
  },
  phong: () => litBall(new THREE.MeshPhongMaterial({ map: picture(), shininess: 40 })),
  physical: () => {
    const layers = {
      clearcoat: 1,
      sheen: 1,
      sheenColor: 0x664422,
      iridescence: 1,
      anisotropy: 0.5,
    };
    return litBall(new THREE.MeshPhysicalMaterial({ map: picture(), roughness: 0.4, ...layers }));
  },
  sky: async () => {
    const { SkyMesh } = await addon('objects/SkyMesh');
    const sky = new SkyMesh();
    sky.scale.setScalar(1000);
    sky.sunPosition.value.set(0.2, 0.1, -1);
    return new THREE.Scene().add(sky);
  },
  standard: () => {
    const maps = { map: picture(), bumpMap: picture() };
    return litBall(new THREE.MeshStandardMaterial({ ...maps, roughness: 0.4, metalness: 0.5 }));
  },
};

export async function drawScene(name, size) {
  const renderer = await new THREE.WebGPURenderer({ canvas: offscreenCanvas(size) }).init();
  renderer.setRenderTarget(new THREE.RenderTarget(...size, { type: THREE.HalfFloatType }));
  const scene = await SCENES[name]();
  const camera = new THREE.PerspectiveCamera(45, size[0] / size[1]).translateZ(3.6);
  if (scene.isQuadMesh) scene.render(renderer);
  else renderer.render(scene, camera);
}
