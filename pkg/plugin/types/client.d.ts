// Types for the imports that the plugins handle: `/// <reference types="lowerkit/client" />`.
declare module '*.wgsl' {
  const code: string;
  export default code;
}

declare module '*.spv' {
  const code: Uint8Array;
  export default code;
}
