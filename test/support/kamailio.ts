import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import { vi } from 'vitest';
import { scratchFile } from './environment.js';

const READY = 'kamailio is ready';

/**
 * A real Kamailio. `config` is its routing script, with its `listen` lines and modules; xlog and pv are loaded for it.
 * What it logs, `xlog("L_NOTICE", …)` included, is in `output`.
 */
export async function startKamailio(config) {
  const file = scratchFile(
    'kamailio.cfg',
    `#!KAMAILIO
debug=1
log_stderror=yes
children=1
tcp_children=1
auto_aliases=no
dns=no
rev_dns=no
loadmodule "pv.so"
loadmodule "xlog.so"
${config}
event_route[core:worker-one-init] { xlog("L_NOTICE", "${READY}\\n"); }
`,
  );
  // In a process group of its own, so that its workers can be ended with it.
  const child = spawn('kamailio', ['-DD', '-E', '-m', '32', '-f', file, '-Y', dirname(file)], { detached: true });
  const closed = once(child, 'close');
  const kamailio = {
    output: '',
    async stop() {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
      await closed;
    },
  };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (kamailio.output += text));
  await vi.waitUntil(() => kamailio.output.includes(READY) || child.exitCode !== null, 20_000);
  if (child.exitCode !== null) throw new Error(kamailio.output);
  return kamailio;
}
