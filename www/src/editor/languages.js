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

const llvm = StreamLanguage.define({
  token: (stream) => nextToken(stream, LLVM),
  languageData: { commentTokens: { line: ';' } },
});

const wgsl = StreamLanguage.define({
  // Block comments nest.
  startState: () => ({ depth: 0 }),
  token(stream, state) {
    if (stream.match('/*')) state.depth++;
    else if (state.depth === 0) return nextToken(stream, WGSL);
    else if (stream.match('*/')) state.depth--;
    else stream.next();
    return 'comment';
  },
  languageData: { commentTokens: { line: '//' } },
});

/** A SPIR-V listing has the same tokens as LLVM IR. */
export const LANGUAGES = { llvm, wgsl, spirv: llvm };
