import { once } from 'node:events';
import { dirname } from 'node:path';
import { scratchFile } from './environment.js';
import { startProgram } from './programs.js';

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
  const args = ['-DD', '-E', '-m', '32', '-f', file, '-Y', dirname(file)];
  const kamailio = await startProgram('kamailio', args, READY, { detached: true });
  const { child } = kamailio;
  const closed = once(child, 'close');
  return Object.assign(kamailio, {
    async stop() {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
      await closed;
    },
  });
}
