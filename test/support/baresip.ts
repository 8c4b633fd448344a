import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { wavFile } from './audio.js';
import { LOOPBACK, scratchFile, scratchFolder, stopProcess } from './environment.js';
import { spawnProgram } from './programs.js';

/**
 * A real softphone that answers by itself, plays `microphone` into each call, and records what it hears. With a
 * `certificate` it insists on SRTP, and takes TLS on the port after `port`.
 */
export function startBaresip({ user, port, microphone, command, certificate }) {
  const folder = scratchFolder();
  const config = [
    `sip_listen ${LOOPBACK}:${port}`,
    `net_interface ${LOOPBACK}`,
    `dns_server ${LOOPBACK}:53`,
    'module_path /usr/lib/baresip/modules',
    ...['g711', 'aufile', 'aubridge', 'sndfile', 'srtp'].map((name) => `module ${name}.so`),
    'module_tmp account.so',
    'module_app menu.so',
    `audio_source aufile,${scratchFile('microphone.wav', wavFile(microphone), folder)}`,
    'audio_player aubridge,speaker',
    'audio_alert aubridge,alert',
    `snd_path ${folder}`,
  ];
  if (certificate) {
    const pem = [certificate.cert, certificate.key].map((file) => readFileSync(file, 'utf8')).join('');
    config.push(`sip_certificate ${scratchFile('own.pem', pem, folder)}`, `sip_cafile ${certificate.cert}`);
  }
  const address = certificate ? `${LOOPBACK}:${port + 1};transport=tls>;mediaenc=srtp-mand` : `${LOOPBACK}:${port}>`;
  scratchFile('config', `${config.join('\n')}\n`, folder);
  scratchFile('accounts', `<sip:${user}@${address};regint=0;answermode=auto;audio_codecs=PCMU\n`, folder);
  const phone = spawnProgram('baresip', ['-4', '-f', folder, '-t', '40', ...(command ? ['-e', command] : [])]);
  return Object.assign(phone, {
    /** The audio received in its latest call so far. */
    heard() {
      const latest = readdirSync(folder)
        .filter((name) => name.endsWith('-dec.wav'))
        .sort()
        .at(-1);
      const bytes = latest ? readFileSync(join(folder, latest)).subarray(44) : Buffer.alloc(0);
      return Array.from({ length: bytes.length >> 1 }, (_, index) => bytes.readInt16LE(2 * index));
    },
    stop: () => stopProcess(phone.child, 'SIGKILL'),
  });
}
