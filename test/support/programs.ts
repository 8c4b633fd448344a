import { spawn } from 'node:child_process';
import { vi } from 'vitest';

/** Starts a program, and gathers all that it prints in `output`. */
export function spawnProgram(program, args, options) {
  const running = { child: spawn(program, args, options), output: '' };
  for (const stream of ['stdout', 'stderr']) running.child[stream].on('data', (text) => (running.output += text));
  return running;
}

/** Resolves when the program has printed `readyText`. If it exits first, the error is what it printed. */
export async function startProgram(program, args, readyText, options) {
  const running = spawnProgram(program, args, options);
  await vi.waitUntil(() => running.output.includes(readyText) || running.child.exitCode !== null, 20_000);
  if (running.child.exitCode !== null) throw new Error(running.output);
  return running;
}
