// The CPU time and memory of a process and its descendants, from Linux's /proc.
import { readdirSync, readFileSync } from 'node:fs';

/** The kernel reports in hundredths of a second, whatever its own tick. */
const TICK_MS = 10;

const read = (path) => readFileSync(`/proc/${path}`, 'utf8');

function cpuMsOf(path) {
  const fields = read(`${path}/stat`).split(') ').at(-1).split(' ');
  return TICK_MS * (Number(fields[11]) + Number(fields[12]));
}

function familyOf(pid) {
  const children = readdirSync(`/proc/${pid}/task`).flatMap((task) => read(`${pid}/task/${task}/children`).split(' '));
  return [pid, ...children.filter(Boolean).flatMap(familyOf)];
}

export function watchProcesses(rootPid) {
  const family = familyOf(rootPid).map((pid) => ({
    pid,
    name: /--role\0(\w+)/.exec(read(`${pid}/cmdline`))?.[1] ?? (pid === rootPid ? 'serve' : `process ${pid}`),
  }));
  return {
    cpuMs: () =>
      Object.fromEntries([
        ...family.flatMap(({ pid, name }) => [
          [name, cpuMsOf(pid)],
          ...(name === 'attendant' ? [['attendant, main thread', cpuMsOf(`${pid}/task/${pid}`)]] : []),
        ]),
        ['load maker', cpuMsOf('self')],
      ]),
    /** Resident, all together. */
    memoryMb: () => family.reduce((sum, { pid }) => sum + /VmRSS:\s*(\d+)/.exec(read(`${pid}/status`))[1] / 1024, 0),
  };
}

export function describeCpu(before, after, calls) {
  const each = Object.keys(after).map((name) => `${name} ${((after[name] - before[name]) / calls).toFixed(1)} ms`);
  return `CPU for a call: ${each.join('; ')}`;
}
