// Types for imports of GLSL: `/// <reference types="lowerkit/client-glsl" />`. They are apart from
// client.d.ts, since TypeScript refuses a second declaration, and many projects have their own.
declare module '*.glsl' {
  const code: string;
  export default code;
}

declare module '*.vert' {
  const code: string;
  export default code;
}

declare module '*.frag' {
  const code: string;
  export default code;
}

declare module '*.vs' {
  const code: string;
  export default code;
}

declare module '*.fs' {
  const code: string;
  export default code;
}

declare module '*.vsh' {
  const code: string;
  export default code;
}

declare module '*.fsh' {
  const code: string;
  export default code;
}
