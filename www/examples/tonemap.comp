#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Pixels { vec4 pixels[]; };

void main() {
  vec4 pixel = pixels[gl_GlobalInvocationID.x];
  float light = tanh(pixel.x);
  float chroma = pow(pixel.y, pixel.w);
  float hue = atan(pixel.z, pixel.y);
  pixels[gl_GlobalInvocationID.x] = vec4(light, chroma, hue, 1.0);
}
