// What makes a driver's times steady: one thread, and no cache of compiled shaders.
import { tmpdir } from 'node:os';
import { judge } from '../../tests/support/judges.js';

export const CPU_DRIVERS = ['lavapipe', 'swiftshader'];

/** SwiftShader reads this file from the working directory. */
export const SWIFTSHADER_SETTINGS = { 'SwiftShader.ini': '[Processor]\nThreadCount=1\n' };

/** A busy machine hardly shows in CPU time, but a GPU's work does not show there at all. */
export const clockOf = (driver) => (CPU_DRIVERS.includes(driver) ? 'cpu' : 'wall');

export function environmentOf(driver) {
  const isOnCpu = CPU_DRIVERS.includes(driver);
  if (isOnCpu && !judge(driver)) throw new Error(`${driver} is not installed`);
  return {
    XDG_RUNTIME_DIR: tmpdir(),
    ...process.env,
    ...(isOnCpu && { VK_DRIVER_FILES: judge(driver) }),
    LP_NUM_THREADS: '1',
    MESA_SHADER_CACHE_DISABLE: 'true',
    __GL_SHADER_DISK_CACHE: '0',
  };
}
