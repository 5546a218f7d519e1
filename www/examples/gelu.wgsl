// GELU, as neural networks compute it. Some GPUs give NaN for
// tanh of a large number, and for pow of a negative one.
@group(0) @binding(0) var<storage, read_write> values: array<f32>;

fn gelu(x: f32) -> f32 {
  let cube = pow(x, 3.0);
  return 0.5 * x * (1.0 + tanh(0.7978846 * (x + 0.044715 * cube)));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x < arrayLength(&values) {
    values[id.x] = gelu(values[id.x]);
  }
}
