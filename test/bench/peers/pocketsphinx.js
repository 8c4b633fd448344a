// PocketSphinx 5, with the 8 kHz English model and the pronunciations that putthrough uses.
import { readFileSync } from 'node:fs';
import { PHONES } from '../../../dist/lexicon/phones.js';
import { pronounce } from '../../../dist/lexicon/pronounce.js';
import { spokenWords } from '../../../dist/lexicon/words.js';
import { loadGmmModels } from '../../../dist/recognizer/acoustic/gmm/load-models.js';
import { loadGrammars } from '../../../dist/recognizer/grammar/load-grammars.js';
import { withDefaults } from '../../../dist/recognizer/settings.js';
import { shippedPath } from '../../../dist/shipped.js';
import { drive, write } from './python.js';

const FLAGS = { yes: true, true: true, no: false, false: false };
/** With its own beams it is faster, and makes more errors. */
export const WIDE_BEAMS = { beam: 1e-80, pbeam: 1e-80, wbeam: 1e-60, maxhmmpf: -1, bestpath: false };

/** Each phone is a word too, as in "_AH". */
export function pocketSphinx(model, { words, grammar, audio, options }) {
  const lines = [...new Set(words)].flatMap((word) =>
    pronounce(word).map(
      (sound, index) => `${word}${index > 0 ? `(${index + 1})` : ''} ${sound.words.flat().join(' ')}\n`,
    ),
  );
  const dictionary = [...lines, ...PHONES.map((phone) => `_${phone} ${phone}\n`)].join('');
  const own = { hmm: model.folder, dict: write('dictionary', dictionary), featparams: null };
  const features = Object.entries(model.featureOptions).map(([name, value]) => [name, FLAGS[value] ?? value]);
  const allOptions = { ...own, ...Object.fromEntries(features), ...options };
  return drive('drive_pocketsphinx.py', audio, { grammar, options: allOptions });
}

/** The rules around `<name>`. */
const GRAMMARS = {
  names: '#JSGF V1.0; grammar names; public <request> = <name>;',
  carrier: readFileSync(shippedPath('grammars/request.jsgf'), 'utf8'),
  loop: `#JSGF V1.0; grammar loop; public <request> = <phone>* <name> <phone>*; <phone> = _${PHONES.join(' | _')};`,
};

export const withPocketSphinx = (grammarName, options) => async (entries, audio) => {
  const { model } = await loadGmmModels(withDefaults({ model: 'gmm' }));
  const names = entries.map(({ id, name }) => ({ id, text: spokenWords(name).join(' ') }));
  const { arcs } = (await loadGrammars(shippedPath('grammars'))).request;
  const words = [...arcs.flatMap(({ speech }) => speech.text ?? []), ...names.flatMap(({ text }) => text.split(' '))];
  const grammar = `${GRAMMARS[grammarName]}\n<name> = ${names.map(({ text }) => text).join(' | ')};`;
  const { heard, cpuSeconds } = pocketSphinx(model, { words, grammar, audio, options });
  const longestFirst = names.toSorted((a, b) => b.text.length - a.text.length);
  const ids = heard.map((sentence) => longestFirst.find(({ text }) => ` ${sentence} `.includes(` ${text} `))?.id);
  return { ids, cpuSeconds };
};
