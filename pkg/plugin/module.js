// Writes the JavaScript module that stands for a shader, and reads one that another plugin wrote.
import { parse } from 'acorn';

/** @import { AnyNode, Program } from 'acorn' */

/**
 * The source of a module whose default export is `code`.
 * @param {string | Uint8Array} code
 */
export function moduleOf(code) {
  if (typeof code === 'string') return `export default ${JSON.stringify(code)};\n`;
  const base64 = Buffer.from(code).toString('base64');
  return `export default Uint8Array.from(atob('${base64}'), (c) => c.charCodeAt(0));\n`;
}

/**
 * What a statement gives as the module's default export, if it does.
 * @param {Program['body'][number]} statement
 * @param {string} source
 * @returns {AnyNode | undefined}
 */
function defaultExportOf(statement, source) {
  if (statement.type === 'ExportDefaultDeclaration') return statement.declaration;
  if (statement.type === 'ExportNamedDeclaration') {
    return statement.specifiers.find((it) => textOf(it.exported, source) === 'default')?.local;
  }
  if (statement.type !== 'ExpressionStatement') return undefined;
  const { expression } = statement;
  const isExport =
    expression.type === 'AssignmentExpression' &&
    textOf(expression.left, source) === 'module.exports';
  return isExport ? expression.right : undefined;
}

const textOf = (/** @type {AnyNode} */ node, /** @type {string} */ source) =>
  source.slice(node.start, node.end);

/**
 * @param {string} name
 * @param {Program} program
 */
function initialValueOf(name, program) {
  return program.body
    .map((it) => (it.type === 'ExportNamedDeclaration' ? it.declaration : it))
    .flatMap((it) => (it?.type === 'VariableDeclaration' ? it.declarations : []))
    .find(({ id }) => id.type === 'Identifier' && id.name === name)?.init;
}

/** @param {AnyNode} node */
function stringOf(node) {
  if (node.type === 'Literal' && typeof node.value === 'string') return node.value;
  if (node.type !== 'TemplateLiteral' || node.expressions.length > 0) return undefined;
  return node.quasis[0].value.cooked ?? undefined;
}

/** @param {string} source */
function parseScript(source) {
  try {
    return parse(source, { ecmaVersion: 'latest', sourceType: 'module' });
  } catch {
    return undefined;
  }
}

/** Whether `source` is JavaScript, and more than comments. */
export const isScript = (/** @type {string} */ source) => Boolean(parseScript(source)?.body.length);

/**
 * The default export of `source`: its place, and its `text` if that is one constant string.
 * Undefined for a shader, which may parse as JavaScript but cannot export.
 * @param {string} source
 */
export function readModule(source) {
  const program = parseScript(source);
  if (!program) return undefined;
  const exported = program.body.map((it) => defaultExportOf(it, source)).find(Boolean);
  if (!exported) {
    const hasOtherExports = program.body.some(({ type }) => type.startsWith('Export'));
    return hasOtherExports ? { start: 0, end: 0, text: undefined } : undefined;
  }
  const value =
    (exported.type === 'Identifier' && initialValueOf(exported.name, program)) || exported;
  return { start: value.start, end: value.end, text: stringOf(value) };
}
