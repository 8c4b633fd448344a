// How long a caller waits for the reply, at their own RTP socket, on real SIP calls with the clean recordings.
// Usage: npm run bench:latency -- MANIFEST DIRECTORY_CSV [EVERY_NTH]
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { mulaw } from '../../../dist/audio/g711.js';
import { levelDb } from '../../../dist/audio/samples.js';
import { Leg } from '../../../dist/gateway/leg.js';
import { RtpPorts } from '../../../dist/gateway/rtp/rtp-ports.js';
import { EmbeddedSignalling } from '../../../dist/gateway/sip/embedded/embedded-signalling.js';
import { api, log, SIP, withServer } from '../harness.js';
import { outOf, percentile, readRecordings, PROMPT_OVER_MS, WORD_DB } from './recordings.js';

const CALLS_AT_ONCE = 12;

const [manifest, directoryFile, every = 1] = process.argv.slice(2);
const { requests } = await readRecordings(manifest, directoryFile);
const queue = requests('clean').filter((_, index) => (index >> 1) % every === 0);
const signalling = new EmbeddedSignalling({ address: SIP.address, port: 0 }, log);
const ports = new RtpPorts(SIP.address, { first: 31000, last: 31999 });

/** From the packet that holds the end of the name to the first that holds a word of the reply. */
async function measure({ clip, nameEndMs }) {
  const leg = new Leg(await ports.open());
  const callId = randomUUID();
  let lastWordMs = Infinity;
  leg.rtp.on(
    'audio',
    (audio) => levelDb(mulaw.decode(audio)) > WORD_DB && leg.emit('word', (lastWordMs = performance.now())),
  );
  await leg.dial(signalling, { uri: `sip:attendant@${SIP.address}:${SIP.port}`, fromUser: 'bench', callId });
  while (performance.now() - lastWordMs < PROMPT_OVER_MS) await sleep(20);

  const { playout } = leg.rtp;
  const audio = mulaw.encode(clip.samples);
  const replied = once(leg, 'word');
  playout.play(audio.subarray(0, 8 * nameEndMs));
  const nameEnded = new Promise((resolve) => playout.mark(() => resolve(performance.now())));
  playout.play(audio.subarray(8 * nameEndMs));
  const [[repliedMs], endedMs] = await Promise.all([replied, nameEnded]);
  await sleep(100);
  leg.hangUp();
  return { set: clip.set, waitMs: Math.round(repliedMs - endedMs), callId };
}

await withServer({ SEED_FILE: directoryFile }, async () => {
  await signalling.start({ onCall: (call) => call.reject(486), onHealth() {} });
  const calls = [];
  const caller = async (_, index) => {
    await sleep(450 * index);
    for (let request; (request = queue.shift());) calls.push(await measure(request));
  };
  await Promise.all(Array.from({ length: CALLS_AT_ONCE }, caller));
  await signalling.close();

  const [names, sentences] = ['name', 'sentence'].map((set) => calls.filter((call) => call.set === set));
  for (const call of names) {
    const {
      calls: [{ id }],
    } = await api(`calls?sipCallId=${call.callId}`);
    call.decision = (await api(`calls/${id}`)).turns[0].speech.decision;
  }
  const row = (holds) => {
    const waitsMs = names.filter(holds).map(({ waitMs }) => waitMs);
    return { calls: waitsMs.length, 'median ms': percentile(waitsMs, 0.5), '95% ms': percentile(waitsMs, 0.95) };
  };
  console.table({
    'all names': row(() => true),
    announced: row(({ decision }) => decision === 'transfer'),
    'asked about': row(({ decision }) => decision === 'confirm' || decision === 'clarify'),
  });
  console.log(
    `Sentences cut off before their name ends: ${outOf(sentences.filter(({ waitMs }) => waitMs < 0).length, sentences.length)}`,
  );
});
