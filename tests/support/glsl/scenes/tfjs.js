// Work for TensorFlow.js's WebGL back end. Its picture is the values that it works out.
import { TEXTURE_SIZE, testTexture } from '../../texture.js';
import { loadScript } from './script.js';

await loadScript('/tfjs/tf.min.js');
const { tf } = globalThis;

/** Each makes a function from an image to tensors whose values are between -1 and 1. */
const SCENES = {
  network() {
    const kernelInitializer = tf.initializers.heNormal({ seed: 1 });
    const convolution = (activation) => ({
      filters: 8,
      kernelSize: 3,
      activation,
      kernelInitializer,
    });
    const layers = [
      tf.layers.conv2d({ inputShape: [null, null, 4], strides: 2, ...convolution('relu') }),
      tf.layers.batchNormalization(),
      tf.layers.conv2d(convolution('tanh')),
      tf.layers.maxPooling2d({ poolSize: 2 }),
      tf.layers.layerNormalization(),
      tf.layers.conv2d(convolution('mish')),
      tf.layers.activation({ activation: 'softmax' }),
    ];
    const model = tf.sequential({ layers });
    return (image) => [model.predict(image.expandDims())];
  },
  math: () => (image) => {
    const [x, y] = tf.split(image.slice([0, 0, 0], [-1, -1, 2]), 2, 2);
    const centred = x.sub(0.5);
    return [
      ...['sin', 'cos', 'tanh', 'erf', 'asinh'].map((name) => centred.mul(2)[name]()),
      ...['asin', 'sinh', 'atanh', 'tan', 'round'].map((name) => centred[name]()),
      x.sqrt(),
      x.pow(y.add(0.5)),
      tf.atan2(centred, y.add(0.1)).div(2),
      x.mul(255).round().mod(8).div(8),
      centred.log().isNaN().cast('float32'),
      tf.spectral
        .rfft(x.squeeze().slice([0, 0], [16, 64]))
        .abs()
        .div(64),
    ];
  },
};

export async function createScene(name, { width, height }, version) {
  tf.env().set('WEBGL_VERSION', version);
  tf.env().set('WEBGL_CPU_FORWARD', false);
  await tf.setBackend('webgl');
  const texture = tf.tensor3d(Float32Array.from(testTexture()), [...TEXTURE_SIZE.toReversed(), 4]);
  const image = texture.div(255).resizeBilinear([height, width]);
  const compute = SCENES[name]();
  let results = [];
  function draw() {
    tf.dispose(results);
    results = tf.tidy(() => compute(image));
  }
  const read = () => results.flatMap((tensor) => [...tensor.dataSync()]);
  return { gl: tf.backend().gpgpu.gl, draw, read };
}
