// Times work in Chromium, whose driver runs in another process than the page.
import { readdirSync, readFileSync } from 'node:fs';

/** The nanoseconds that each thread has run, on Linux. A process or a thread may end at any time. */
function threadTimes(processes) {
  const times = new Map();
  for (const { id } of processes) {
    for (const thread of unlessGone(() => readdirSync(`/proc/${id}/task`)) ?? []) {
      const line = unlessGone(() => readFileSync(`/proc/${id}/task/${thread}/schedstat`, 'utf8'));
      if (line) times.set(thread, Number.parseInt(line, 10));
    }
  }
  return times;
}

function unlessGone(read) {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes(error.code)) return undefined;
    throw error;
  }
}

/** A function that gives the milliseconds of CPU time that the pages and the driver spend on `work`. */
export async function cpuClock(browser) {
  const session = await browser.newBrowserCDPSession();
  return async (work) => {
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    const processes = processInfo.filter(({ type }) => ['GPU', 'renderer'].includes(type));
    const before = threadTimes(processes);
    await work();
    const spent = [...threadTimes(processes)].map(([id, time]) => time - (before.get(id) ?? 0));
    return spent.reduce((sum, time) => sum + time, 0) / 1e6;
  };
}
