// Drops of paint. Edit anything, and the pictures follow.
@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
  let p = (uv - 0.5) * vec2f(8, 3);
  let h = height(p);
  let near = vec2f(0.01, 0);
  let slope = vec2f(height(p + near.xy), height(p + near.yx)) - h;

  // The top of a drop is flat, so there the slope is zero.
  let facing = dot(normalize(slope), vec2f(0.6, -0.8));

  let light = facing * min(length(slope) * 14, 0.3);
  let paint = mix(vec3f(1, 0.3, 0.45), vec3f(1, 0.75, 0.15), uv.x);
  let ground = mix(vec3f(0.2, 0.45, 0.9), vec3f(0.3, 0.75, 0.85), uv.y);
  return vec4f(mix(ground, paint, smoothstep(0.3, 0.34, h)) + light, 1);
}

fn height(p: vec2f) -> f32 {
  let drops = array(
    vec3f(-2.9, 0.4, 0.2), vec3f(-1.2, -0.4, 0.3), vec3f(0.1, 0.5, 0.14),
    vec3f(1.4, -0.55, 0.1), vec3f(2.8, 0.2, 0.3));
  var sum = 0.0;
  for (var i = 0; i < 5; i++) {
    let away = p - drops[i].xy;
    sum += drops[i].z / (dot(away, away) + 0.01);
  }
  let depth = max(1.4 - sum, 0);
  return 1 - depth * depth;
}
