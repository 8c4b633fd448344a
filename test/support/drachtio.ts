import { startDrachtioDouble } from './drachtio-double.js';
import { freePort, LOOPBACK, scratchFile, stopProcess } from './environment.js';
import { startProgram } from './programs.js';

export const DRACHTIO_KIND = process.env.DRACHTIO_BIN ? 'real drachtio-server' : 'drachtio double';

export async function drachtioOptions() {
  return { sipPort: await freePort(), adminPort: await freePort(), secret: 'test-secret' };
}

/** The real server if DRACHTIO_BIN names one, and otherwise its double. */
export async function startDrachtio(options) {
  if (!process.env.DRACHTIO_BIN) return startDrachtioDouble(options);
  const { sipPort, adminPort, secret, tlsPort, cert, key } = options;
  const tlsContact = tlsPort ? `<contact>sips:${LOOPBACK}:${tlsPort};transport=tls</contact>` : '';
  const tlsFlags = tlsPort ? ['--cert-file', cert, '--key-file', key, '--chain-file', cert] : [];
  const config = `<drachtio><admin port="${adminPort}" secret="${secret}">${LOOPBACK}</admin><sip><contacts>
    <contact>sip:${LOOPBACK}:${sipPort};transport=udp,tcp</contact>${tlsContact}</contacts></sip></drachtio>`;
  const args = ['-f', scratchFile('drachtio.conf.xml', config), ...tlsFlags];
  const { child } = await startProgram(process.env.DRACHTIO_BIN, args, 'Starting sofia event loop');
  return {
    freeze: () => child.kill('SIGSTOP'),
    thaw: () => child.kill('SIGCONT'),
    stop: () => stopProcess(child, 'SIGKILL'),
  };
}
