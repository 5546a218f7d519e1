// Scenes for three.js's WebGLRenderer.
import * as THREE from 'three';
import { Sky } from 'three/addons/objects/Sky.js';
import { Water } from 'three/addons/objects/Water.js';
import { BloomPass } from 'three/addons/postprocessing/BloomPass.js';
import { BokehPass } from 'three/addons/postprocessing/BokehPass.js';
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js';
import { FXAAPass } from 'three/addons/postprocessing/FXAAPass.js';
import { OutputPass } from 'three/addons/postprocessing/OutputPass.js';
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js';
import { UnrealBloomPass } from 'three/addons/postprocessing/UnrealBloomPass.js';
import { TEXTURE_SIZE, testTexture } from '../../texture.js';

function picture() {
  const [filter, wrap] = [THREE.LinearFilter, THREE.RepeatWrapping];
  return Object.assign(new THREE.DataTexture(testTexture(), ...TEXTURE_SIZE), {
    magFilter: filter,
    minFilter: filter,
    wrapS: wrap,
    wrapT: wrap,
    needsUpdate: true,
  });
}

/** A knot that casts its shadow on a wall, under three kinds of light. */
function litKnot({ scene, renderer }, material) {
  const knot = new THREE.Mesh(new THREE.TorusKnotGeometry(0.8, 0.35), material);
  const wall = new THREE.Mesh(new THREE.PlaneGeometry(9, 9), material).translateZ(-1);
  const sun = new THREE.DirectionalLight(0xffffff, 1.5).translateX(-2).translateZ(3);
  const lamp = new THREE.PointLight(0xffccaa, 20).translateX(3).translateZ(4);
  const spot = new THREE.SpotLight(0xaaccff, 30, 0, 0.5, 0.4).translateY(2).translateZ(5);
  renderer.shadowMap.enabled = sun.castShadow = knot.castShadow = wall.receiveShadow = true;
  scene.add(knot, wall, sun, lamp, spot, new THREE.AmbientLight(0xffffff, 0.2));
  return knot;
}

const standard = (more) =>
  new THREE.MeshStandardMaterial({ map: picture(), roughness: 0.4, metalness: 0.5, ...more });

function sky({ scene }) {
  const dome = new Sky();
  dome.scale.setScalar(1000);
  dome.material.uniforms.sunPosition.value.set(0.2, 0.1, -1);
  scene.add(dome);
}

/**
 * `computeVertexNormals` gives zero for the corners of degenerate faces. The NaN that comes of it
 * passes through a hemisphere light, and BloomPass spreads it. UnrealBloomPass would clamp it.
 */
function outdoorKnot(stage, hasZeroNormal) {
  const { position, normal } = litKnot(stage, standard()).geometry.attributes;
  const depths = Array.from({ length: position.count }, (_, corner) => position.getZ(corner));
  if (hasZeroNormal) normal.setXYZ(depths.indexOf(Math.max(...depths)), 0, 0, 0);
  stage.scene.add(new THREE.HemisphereLight(0xffffff, 0x444444));
  return [new BloomPass(1), new OutputPass()];
}

/** Each fills the stage, and may give the passes that follow the scene's own. */
const SCENES = {
  phong(stage) {
    litKnot(stage, new THREE.MeshPhongMaterial({ map: picture(), shininess: 40 }));
  },
  standard(stage) {
    litKnot(stage, standard({ bumpMap: picture() }));
    const environment = picture();
    environment.mapping = THREE.EquirectangularReflectionMapping;
    Object.assign(stage.scene, { environment, environmentIntensity: 0.3 });
  },
  physical(stage) {
    const layers = {
      clearcoat: 1,
      sheen: 1,
      sheenColor: 0x664422,
      iridescence: 1,
      anisotropy: 0.5,
    };
    litKnot(stage, new THREE.MeshPhysicalMaterial({ map: picture(), roughness: 0.4, ...layers }));
    stage.renderer.toneMapping = THREE.AgXToneMapping;
  },
  sky,
  water(stage) {
    sky(stage);
    const sunDirection = new THREE.Vector3(0.2, 0.1, -1).normalize();
    const options = { waterNormals: picture(), sunDirection, textureWidth: 64, textureHeight: 64 };
    const sea = new Water(new THREE.PlaneGeometry(500, 500), options);
    stage.scene.add(sea.translateY(-3).rotateX(-Math.PI / 2));
    stage.camera.rotateX(-0.25);
  },
  bloom(stage) {
    litKnot(stage, standard());
    const bloom = new UnrealBloomPass(new THREE.Vector2(...stage.size), 0.2, 0.4, 1);
    return [bloom, new OutputPass(), new FXAAPass()];
  },
  bokeh(stage) {
    litKnot(stage, new THREE.MeshLambertMaterial());
    return [
      new BokehPass(stage.scene, stage.camera, { focus: 3, maxblur: 0.01 }),
      new OutputPass(),
    ];
  },
  'sound-normals': (stage) => outdoorKnot(stage, false),
  'zero-normal': (stage) => outdoorKnot(stage, true),
};

export function createScene(name, canvas) {
  const size = [canvas.width, canvas.height];
  const renderer = new THREE.WebGLRenderer({ canvas });
  renderer.toneMapping = THREE.ACESFilmicToneMapping;
  const scene = new THREE.Scene();
  const camera = new THREE.PerspectiveCamera(45, size[0] / size[1]).translateZ(3.6);
  const passes = SCENES[name]({ renderer, scene, camera, size });
  const gl = renderer.getContext();
  if (!passes) return { gl, draw: () => renderer.render(scene, camera) };
  const composer = new EffectComposer(renderer);
  for (const pass of [new RenderPass(scene, camera), ...passes]) composer.addPass(pass);
  return { gl, draw: () => composer.render(0) };
}
