// Turns public corpora into telephone audio with a manifest, for `putthrough train`. It needs sox.
//   node test/bench/papers/corpora.js librispeech FOLDER OUT [CLIPS]       sentences
//   node test/bench/papers/corpora.js speech-commands FOLDER OUT [CLIPS]   isolated words
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const filesIn = (folder, extension) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(extension))
    .sort()
    .map((file) => join(folder, file));

const CORPORA = {
  librispeech: (folder) =>
    filesIn(folder, '.trans.txt').flatMap((file) =>
      readFileSync(file, 'utf8')
        .trim()
        .split('\n')
        .map((line) => {
          const [id, ...words] = line.trim().split(' ');
          return {
            source: join(dirname(file), `${id}.flac`),
            text: words.join(' ').toLowerCase(),
            speaker: id.split('-')[0],
          };
        }),
    ),
  'speech-commands': (folder) =>
    filesIn(folder, '.wav')
      .map((source) => ({
        source,
        text: basename(source).match(/^([a-z]+)_\w{8}_nohash/)?.[1] ?? basename(dirname(source)),
        speaker: basename(source).match(/([\da-f]{8})_nohash/)?.[1],
      }))
      // Speakers whose id ends in a multiple of four are kept for testing.
      .filter(({ text, speaker }) => !text.startsWith('_') && speaker && parseInt(speaker.slice(-2), 16) % 4 !== 0),
};

const [corpus, folder, out, limit = Infinity] = process.argv.slice(2);
const all = CORPORA[corpus](folder);
const clips = all.filter((_, index) => index % Math.max(1, Math.round(all.length / limit)) === 0);
mkdirSync(out, { recursive: true });
const rows = clips.map(({ source, text, speaker }, index) => {
  const line = ['gain', '-n', '-9', 'sinc', '250-3500', 'rate', '8000'];
  execFileSync('sox', ['-R', source, '-e', 'mu-law', join(out, `${index}.wav`), ...line]);
  return `${index}.wav\t${text}\t${speaker}\n`;
});
writeFileSync(join(out, 'manifest.tsv'), `path\ttext\tspeaker\n${rows.join('')}`);
