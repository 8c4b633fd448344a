import { readWav } from '../../audio/wav.js';
import { InputError } from '../../errors.js';
import { openFileRecognizer, type RecognizerOptions } from '../file-recognizer.js';

export async function recognize(files: string[], options: RecognizerOptions): Promise<void> {
  const recognizer = await openFileRecognizer(options);
  for (const file of files) {
    try {
      const { decision, command, candidates: ranked } = await recognizer.recognize(await readWav(file));
      const candidates = ranked.map(({ entry, confidence }) => ({ id: entry.id, name: entry.name, confidence }));
      const [best] = candidates;
      const found = best ? `${best.name} (${best.id}), confidence ${best.confidence.toFixed(2)}` : 'no speech';
      console.log(
        options.json
          ? JSON.stringify({ file, decision, candidates })
          : `${file}: ${decision}: ${command ? `"${command}"` : found}`,
      );
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      console.error(error.message);
      process.exitCode = 1;
    }
  }
}
