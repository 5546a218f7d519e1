// Runs a kernel in a page, from Node.
import { kernel } from './kernel.js';

export const floatsOf = (base64) =>
  new Float32Array(new Uint8Array(Buffer.from(base64, 'base64')).buffer);

/** The value of `expression` after `transform`, for each row of up to three operands. */
export async function evaluate(page, transform, expression, shape, rows) {
  // Playwright is slow to pass an array, typed or not.
  const operands = [0, 1, 2].map((column) => {
    const values = column < rows[0].length ? rows.map((row) => row[column]) : [];
    return Buffer.from(Float32Array.from(values).buffer).toString('base64');
  });
  const source = transform(kernel(expression, shape));
  const results = await page.call('driver.js', 'runKernel', shape, source, operands);
  return [...floatsOf(results)];
}
