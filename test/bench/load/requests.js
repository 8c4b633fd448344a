import { mulaw } from '../../../dist/audio/g711.js';
import { lastSoundMs, readRecordings } from '../conversation/recordings.js';

/** The manifest's clean recordings of one set, ready to send. */
export async function readRequests(manifest, directoryFile, set) {
  const { requests } = await readRecordings(manifest, directoryFile);
  return requests('clean')
    .filter(({ clip }) => clip.set === set)
    .map(({ clip: { samples }, wanted, nameEndMs }) => {
      return { audio: mulaw.encode(samples), wanted, nameEndMs, speechEndMs: lastSoundMs(samples) };
    });
}
