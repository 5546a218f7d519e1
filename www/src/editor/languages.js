// Enough of each language's tokens to colour them.
import { StreamLanguage } from '@codemirror/language';

/** @import { StringStream } from '@codemirror/language' */

/** @type {(stream: StringStream, tokens: [RegExp, string | null][]) => string | null} */
function nextToken(stream, tokens) {
  if (stream.eatSpace()) return null;
  const found = tokens.find(([pattern]) => stream.match(pattern));
  if (!found) stream.next();
  return found?.[1] ?? null;
}

/** @type {[RegExp, string | null][]} */
const LLVM = [
  [/^;.*/, 'comment'],
  [/^c?"[^"]*"?/, 'string'],
  [/^%("[^"]*"|[-\w$.]+)/, 'variableName'],
  [/^@("[^"]*"|[-\w$.]+)/, 'macroName'],
  [/^[!#][-\w$.]*/, 'meta'],
  [/^[-\w$.]+:/, 'labelName'],
  [/^(i\d+|half|bfloat|float|double|fp128|x86_fp80|ppc_fp128|void|ptr|label|x)\b/, 'typeName'],
  [/^(-?\d[\w.]*([-+]\d+)?|(true|false|null|undef|poison|zeroinitializer)\b)/, 'number'],
  [/^\w+/, 'keyword'],
];

const WGSL_KEYWORDS = `alias break case const const_assert continue continuing default diagnostic
  discard else enable fn for if let loop override requires return struct switch var while`;

/** @type {[RegExp, string | null][]} */
const WGSL = [
  [/^\/\/.*/, 'comment'],
  [/^@\w+/, 'meta'],
  [new RegExp(`^(${WGSL_KEYWORDS.split(/\s+/).join('|')})\\b`), 'keyword'],
  [
    /^([iuf]32|f16|bool|(vec\d|mat\dx\d)[iufh]?|array|atomic|ptr|sampler|texture_\w+)\b/,
    'typeName',
  ],
  [/^(\.?\d[\w.]*((?<=[ep])[-+]\d+[fh]?)?|(true|false)\b)/, 'number'],
  [/^\p{XID_Continue}+(?=\()/u, 'macroName'],
  [/^\p{XID_Continue}+/u, null],
];

const GLSL_KEYWORDS = `attribute break case centroid const continue default discard do else flat for
  highp if in inout invariant layout lowp mediump out precision return smooth struct switch uniform
  varying while`;

/** @type {[RegExp, string | null][]} */
const GLSL = [
  [/^\/\/.*/, 'comment'],
  [/^#\s*\w+/, 'meta'],
  [new RegExp(`^(${GLSL_KEYWORDS.split(/\s+/).join('|')})\\b`), 'keyword'],
  [/^(void|bool|u?int|float|[biu]?vec\d|mat\d(x\d)?|[iu]?sampler[23C]\w+)\b/, 'typeName'],
  [/^(\.?\d[\w.]*((?<=e)[-+]\d+f?)?|(true|false)\b)/, 'number'],
  [/^\w+(?=\()/, 'macroName'],
  [/^\w+/, null],
];

const llvm = StreamLanguage.define({
  token: (stream) => nextToken(stream, LLVM),
  languageData: { commentTokens: { line: ';' } },
});

/** @type {(tokens: [RegExp, string | null][], commentsNest: boolean) => StreamLanguage<{ depth: number }>} */
const withBlockComments = (tokens, commentsNest) =>
  StreamLanguage.define({
    startState: () => ({ depth: 0 }),
    token(stream, state) {
      if ((commentsNest || state.depth === 0) && stream.match('/*')) state.depth++;
      else if (state.depth === 0) return nextToken(stream, tokens);
      else if (stream.match('*/')) state.depth--;
      else stream.next();
      return 'comment';
    },
    languageData: { commentTokens: { line: '//' } },
  });

export const LANGUAGES = {
  llvm,
  wgsl: withBlockComments(WGSL, true),
  glsl: withBlockComments(GLSL, false),
  // A listing has the same tokens as LLVM IR.
  spirv: llvm,
};
