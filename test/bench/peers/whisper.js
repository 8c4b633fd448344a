// Whisper, in 8 bits on CTranslate2, writes down what was said, and the name nearest to any part of that is taken.
import { join } from 'node:path';
import { matchTranscripts } from './fuzzy-match.js';
import { CACHE, drive } from './python.js';

export const withWhisper = (size) => (entries, audio) => {
  const job = { model: `openai/whisper-${size}`, folder: join(CACHE, `whisper-${size}`) };
  return matchTranscripts(entries, drive('drive_whisper.py', audio, job, 'requirements-whisper.txt'));
};
