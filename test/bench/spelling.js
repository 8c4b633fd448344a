// How well the sound of a name is guessed from its spelling, on names that CMUdict has but the guesser is not shown.
//   npm run bench:spelling -- NAMES     a text file of names, such as a list of surnames or a directory
import { readFileSync } from 'node:fs';
import { readingsByOrigin } from '../../dist/lexicon/origins.js';
import { merged } from '../../dist/lexicon/phones.js';
import { listedWords } from '../../dist/lexicon/pronounce.js';
import { LearnedSpelling, learnSpelling } from '../../dist/lexicon/spelling/learned-spelling.js';

const HELD_OUT_EVERY = 5;
const GUESS_COUNTS = [1, 2, 5];

function editDistance(a, b) {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (const phone of a) {
    const next = [row[0] + 1];
    for (const [index, other] of b.entries())
      next.push(Math.min(row[index] + Number(phone !== other), row[index + 1] + 1, next[index] + 1));
    row = next;
  }
  return row.at(-1);
}

const names = new Set(
  readFileSync(process.argv[2], 'utf8')
    .toLowerCase()
    .match(/[a-z]{3,}/g),
);
const words = listedWords();
const heldOut = new Map(words.filter(([word]) => names.has(word)).filter((_, index) => index % HELD_OUT_EVERY === 0));
// "Smiths" would give "Smith" away.
const shown = words.filter(([word]) => !heldOut.has(word) && !heldOut.has(word.replace(/s$/, '')));
const startMs = performance.now();
const spelling = new LearnedSpelling(learnSpelling(shown));
const learnedMs = performance.now();
const trials = [...heldOut].map(([word, truth]) => ({
  truth,
  guesses: merged([...spelling.guess(word), ...readingsByOrigin(word, false)]),
}));
const msEach = (performance.now() - learnedMs) / trials.length;
console.log(`${trials.length} names; learned in ${Math.round(learnedMs - startMs)} ms; ${msEach.toFixed(2)} ms a name`);

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const phoneCount = trials.reduce((sum, { truth }) => sum + truth.length, 0);
for (const count of GUESS_COUNTS) {
  const errors = trials.map(({ truth, guesses }) =>
    Math.min(...guesses.slice(0, count).map(({ phones }) => editDistance(truth, phones))),
  );
  const phoneError = errors.reduce((sum, error) => sum + error) / phoneCount;
  const nameError = errors.filter(Boolean).length / errors.length;
  console.log(`best of ${count}: ${percent(phoneError)} of phones wrong, ${percent(nameError)} of names`);
}
