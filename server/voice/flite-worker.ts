import { workerData } from 'piscina';
import { atPromptLevel } from '../audio/loudness.js';
import { decodeWav } from '../audio/wav.js';
import { WORD_IN_PHONES } from '../lexicon/words.js';
import { FliteProgram } from './flite-program.js';
import type { FliteVoice } from './voice.js';

/** The program holds 34 MB, so it is kept only while texts follow each other closely. */
const KEEP_MS = 1000;

const speaker = workerData as FliteVoice;
let kept: FliteProgram | undefined;
const release = setTimeout(() => {
  kept = undefined;
  globalThis.gc?.();
}, KEEP_MS).unref();

export default function speak(text: string): Int16Array {
  const program = kept ?? new FliteProgram();
  release.refresh();
  // One that fails is not kept.
  kept = undefined;
  const wav = program.run(['-voice', speaker, ...textArguments(text)]);
  kept = program;
  return atPromptLevel(decodeWav(wav));
}

let isWarm = false;

/** WebAssembly is compiled as it first runs. */
export function warmUp(): void {
  if (!isWarm) speak('Putthrough');
  isWarm = true;
}

/** Only SSML can give Flite a word's phones. */
function textArguments(text: string): string[] {
  if (!WORD_IN_PHONES.test(text)) return ['-t', text];
  const markup = text.split(WORD_IN_PHONES).map((part, index) => {
    if (index % 2 === 0) return part.replaceAll('&', ' and ').replace(/[<>]/g, ' ');
    return `<phoneme ph="${part.toLowerCase().replaceAll('ah0', 'ax')}">word</phoneme>`;
  });
  return ['-ssml', '-t', markup.join('')];
}
