// Times a running server through its interfaces, and plays real recordings to it over SIP and RTP.
// Usage: npm run bench:live -- MANIFEST DIRECTORY_CSV
import { readWav } from '../../dist/audio/wav.js';
import { readDirectoryFile } from '../../dist/directory/directory-file.js';
import { placeTestCall } from '../../dist/gateway/test-caller.js';
import { readManifest } from '../../dist/tuning/manifest.js';
import { admission, api, log, SIP, time, withServer } from './harness.js';

const CALLS_AT_ONCE = 50;

const [manifest, directoryFile] = process.argv.slice(2);
const entries = await readDirectoryFile(directoryFile);
const clips = await readManifest(manifest, new Set(entries.map(({ id }) => id)));

/** The caller says one clip, and hangs up if asked anything. */
async function outcomeOf({ path, expected }) {
  const { sipCallId, extension } = await placeTestCall(SIP, [await readWav(path)], log);
  const wanted = entries.find(({ id }) => id === expected.value);
  if (extension === '0') return 'sent to the operator';
  if (extension !== undefined) return extension === wanted?.extension ? 'put through' : 'put through wrongly';
  const { calls } = await api(`calls?sipCallId=${sipCallId}`);
  const { reply = '' } = (await api(`calls/${calls[0].id}`)).turns.at(-1) ?? {};
  if (!reply.startsWith('Did you say')) return 'asked again';
  return wanted && reply.includes(wanted.name) ? 'offered the right name' : 'offered another name';
}

await withServer({ SEED_FILE: directoryFile }, async () => {
  await time('List 500 entries', 51, () => api('entries'));
  await time('Search entries', 51, (run) => api(`entries?q=an${run}`));
  await time('Admit a call', 21, admission);

  const queue = clips.filter(({ expected }) => expected.kind !== 'command');
  const outcomes = {};
  const caller = async () => {
    for (let clip; (clip = queue.shift());) {
      const outcome = await outcomeOf(clip);
      const row = (outcomes[`${clip.condition} ${clip.set}`] ??= {});
      row[outcome] = (row[outcome] ?? 0) + 1;
    }
  };
  await Promise.all(Array.from({ length: CALLS_AT_ONCE }, caller));
  console.table(outcomes);
});
