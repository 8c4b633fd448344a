// The peers are Python packages. They are installed on first use, into a cache outside the checkout.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';

export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'putthrough-bench');

export const scratch = mkdtempSync(join(tmpdir(), 'putthrough-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));
export const write = (name, content) => (writeFileSync(join(scratch, name), content), join(scratch, name));

/** Standard output is kept for the results. */
export const run = (program, args, cwd) => execFileSync(program, args, { cwd, stdio: ['ignore', 2, 2] });

function pythonWith(requirements) {
  if (process.env.PYTHON) return process.env.PYTHON;
  const interpreter = join(CACHE, 'bin/python');
  if (!existsSync(interpreter)) run('python3', ['-m', 'venv', CACHE]);
  run(interpreter, ['-m', 'pip', 'install', '--quiet', '-r', join(import.meta.dirname, requirements)]);
  return interpreter;
}

/** Gives `{ heard, cpuSeconds }`: a text for each clip, and the time spent on them without the loading. */
export function drive(script, audio, job, requirements = 'requirements.txt') {
  const clips = audio.map((samples, index) => write(`${index}.raw`, samples));
  const output = execFileSync(pythonWith(requirements), [join(import.meta.dirname, script)], {
    input: JSON.stringify({ ...job, clips }),
    env: { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1', TOKENIZERS_PARALLELISM: 'false' },
  });
  return JSON.parse(output);
}
