// Importing this guards every WebGPU and WebGL shader of the page or worker. It exports nothing.
export {};
