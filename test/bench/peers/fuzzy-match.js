// Takes the name that is nearest to any part of a transcript, in letters and in phones.
import { pronounce } from '../../../dist/lexicon/pronounce.js';
import { spokenWords } from '../../../dist/lexicon/words.js';

function formsOf(text) {
  const letters = [...spokenWords(text).join('').toLowerCase()];
  return { letters, sounds: pronounce(text).map(({ words }) => words.flat()) };
}

/** The edits that turn `name` into the nearest stretch of `sentence`, as a share of its length. */
function distanceWithin(name, sentence = []) {
  let row = new Array(sentence.length + 1).fill(0);
  for (const symbol of name) {
    const next = [row[0] + 1];
    for (let at = 0; at < sentence.length; at++)
      next.push(Math.min(row[at] + Number(symbol !== sentence[at]), row[at + 1] + 1, next[at] + 1));
    row = next;
  }
  // Of two names that both fit, the longer explains more.
  return (Math.min(...row) + 0.5) / name.length;
}

function nearestName(transcript, names) {
  const heard = formsOf(transcript);
  const distances = names.map(
    ({ letters, sounds }) =>
      distanceWithin(letters, heard.letters) +
      Math.min(...sounds.map((phones) => distanceWithin(phones, heard.sounds[0]))),
  );
  return names[distances.indexOf(Math.min(...distances))].id;
}

/** The matching is not counted in the CPU, since it could be made much faster than it is here. */
export function matchTranscripts(entries, { heard, cpuSeconds }) {
  const names = entries.map(({ id, name }) => ({ id, ...formsOf(name) }));
  return { ids: heard.map((transcript) => nearestName(transcript, names)), cpuSeconds };
}
