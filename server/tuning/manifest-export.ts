import { PassThrough, Readable } from 'node:stream';
import { stringify } from 'csv-stringify/sync';
import { ZipFile } from 'yazl';
import { encodeWav } from '../audio/wav-writer.js';
import type { Label } from '../calls/call-record.js';
import { readTurnAudio, type KeptTurn } from '../calls/kept-audio.js';
import type { Database } from '../store/database.js';
import { guardFormula } from '../table.js';

/** A zip of labelled turns, with the manifest.tsv and directory.csv that `eval` and `train` take. */
export function exportManifest(database: Database, turns: KeptTurn[], directoryCsv: Buffer): Readable {
  const zip = new ZipFile();
  const output = new PassThrough();
  zip.outputStream.pipe(output);
  zip.on('error', (error: Error) => output.destroy(error));

  // Callers are numbered, so that training can hold speakers out without being given their phone numbers.
  const speakers = new Map<string, string>();
  const rows = turns.map(({ callId, turn, caller, label }, index) => {
    const path = `${String(index + 1).padStart(5, '0')}.wav`;
    zip.addReadStreamLazy(path, { compress: false }, (done) => {
      const read = async function* () {
        // A clip that has expired since it was listed is left empty, which is heard as no speech.
        yield encodeWav((await readTurnAudio(database, { callId, turn })) ?? new Int16Array(0));
      };
      done(
        null,
        Readable.from(read()).on('error', (error) => output.destroy(error)),
      );
    });
    const who = caller && /\d/.test(caller) ? caller : callId;
    if (!speakers.has(who)) speakers.set(who, `caller-${speakers.size + 1}`);
    return [path, label!.meant, 'live', expectedOf(label!), speakers.get(who)!, guardFormula(label!.name ?? '')];
  });
  const manifest = stringify([['path', 'set', 'condition', 'expected', 'speaker', 'name'], ...rows], {
    delimiter: '\t',
  });
  zip.addBuffer(Buffer.from(manifest), 'manifest.tsv');
  zip.addBuffer(directoryCsv, 'directory.csv');
  zip.end();
  return output;
}

function expectedOf({ meant, entryId }: Label): string {
  return { entry: entryId!, operator: 'operator', unlisted: '(unlisted)', nobody: '' }[meant];
}
