// A step of the build: writes the dictionary in the form that is searched, and learns English spelling from it.
import { copyFileSync, writeFileSync } from 'node:fs';
import { serialize } from 'node:v8';
import { dictionary } from 'cmu-pronouncing-dictionary';
import { CMUDICT_PATH } from './cmudict.js';
import { listedWords, SPELLING_PATH } from './pronounce.js';
import { learnSpelling } from './spelling/learned-spelling.js';

const lines = Object.entries(dictionary).map(([key, arpabet]) => `${key}\t${arpabet.split('#')[0]!.trim()}\n`);
writeFileSync(CMUDICT_PATH, lines.sort().join(''), 'latin1');
copyFileSync(new URL('license', import.meta.resolve('cmu-pronouncing-dictionary')), `${CMUDICT_PATH}.license`);
writeFileSync(SPELLING_PATH, serialize(learnSpelling(listedWords())));
