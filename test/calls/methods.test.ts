import { existsSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { joinSamples } from '../../server/audio/samples.js';
import { readWav } from '../../server/audio/wav.js';
import { shippedPath } from '../../server/shipped.js';
import { silence } from '../support/audio.js';
import { scratchFile, scratchFolder } from '../support/environment.js';
import { openMediaStream } from '../support/media-stream.js';
import { putthrough, startAttendant, startServer } from '../support/server.js';

test.concurrent('a SIP call is put through by the GMM model', async ({ onTestFinished }) => {
  const server = await startServer({ MODEL: 'gmm' });
  onTestFinished(() => server.stop());
  const { extension } = (await server.api('entries?q=Margaret Sullivan')).entries[0];
  const { stdout } = await server.call('--say', 'Margaret Sullivan');
  expect(stdout).toMatch(new RegExp(`transferred to .*${extension}`, 'i'));
});

test.concurrent.for([
  { MODEL: 'gmm', SEARCH: 'fsg' },
  { MODEL: 'gmm', SEARCH: 'filler' },
  { MODEL: 'gmm', SEARCH: 'garbage', CHECKS: 'dm+ds' },
])('a live call is put through with %j', async (settings, { onTestFinished }) => {
  const server = await startAttendant({ ...settings, SEED_FILE: shippedPath('directory/sample.csv') });
  onTestFinished(() => server.stop());
  const stream = await openMediaStream(server);
  if ((await stream.say('can I talk to Margaret Sullivan')).reply.startsWith('Did you say')) await stream.say('yes');
  expect(await stream.transfer()).toBe((await server.api('entries?q=Margaret Sullivan')).entries[0].extension);
});

test('a flag of serve reaches the attendant, which does not start on a bad model folder', async () => {
  const folder = scratchFolder();
  const { code, stderr } = await putthrough(['serve', '--model', 'gmm', '--model-dir', folder], { DATA_DIR: folder });
  expect([code, stderr.trim().split('\n')]).toEqual([1, [expect.stringContaining(`${folder}/mdef`)]]);
});

// Real French telephone speech: Asterisk's prompts, read by June Wallack (CC BY-SA 3.0), as Debian packages them.
const SOUNDS = '/usr/share/asterisk/sounds/fr_CA_f_June';
const TRANSCRIPTS = '/usr/share/doc/asterisk-core-sounds-fr/core-sounds-fr.txt.gz';
const FRENCH = { MODEL: 'gmm', MODEL_DIR: 'fr-fr', GRAMMAR_DIR: shippedPath('grammars/fr') };

/** Each prompt of two to four words stands for the name of a department. */
function frenchDirectory(context) {
  context.skip(!process.env.SKIP_NO_TEST && !existsSync(TRANSCRIPTS), 'asterisk-core-sounds-fr is not installed');
  const phrase = /^([\w/-]+): *(\p{L}[\p{L}'-]+(?: [\p{L}'-]+){1,3})[ .]*$/gmu;
  const clips = [...gunzipSync(readFileSync(TRANSCRIPTS)).toString().matchAll(phrase)]
    .map(([, file, text]) => ({ path: `${SOUNDS}/${file}.wav`, name: text.toLowerCase() }))
    .filter(({ path }) => existsSync(path));
  const names = [...new Set(clips.map(({ name }) => name))];
  const rows = names.map((name, index) => `${index},${name},${100 + index}`);
  return { clips, names, file: scratchFile('annuaire.csv', ['id,name,extension', ...rows].join('\n')) };
}

test('the French model recognizes real French speech', async (context) => {
  const { clips, names, file } = frenchDirectory(context);
  const rows = clips.map(({ path, name }) => `${path}\t${names.indexOf(name)}`);
  const manifest = scratchFile('clips.tsv', ['path\texpected', ...rows].join('\n'));
  const [score] = JSON.parse((await putthrough(['eval', manifest, '--directory', file, '--json'], FRENCH)).stdout).sets;
  await context.annotate(`${score.errors} errors in ${score.clips} clips, among ${names.length} entries`);
  expect(score.clips).toBeGreaterThan(50);
  expect(score.errors / score.clips).toBeLessThan(0.1);
  expect(score.wrongTransfers).toBe(0);
});

test('a French caller is greeted, understood and put through in French', async (context) => {
  const { names, file } = frenchDirectory(context);
  const server = await startAttendant({ ...FRENCH, PROMPT_DIR: shippedPath('prompts/fr'), SEED_FILE: file });
  context.onTestFinished(() => server.stop());
  const stream = await openMediaStream(server);
  expect(await stream.finishPrompt()).toEqual(await readWav(shippedPath('prompts/fr/greeting.wav')));
  stream.play(joinSamples([await readWav(`${SOUNDS}/call-fwd-unconditional.wav`), silence(1200)]));
  const name = "renvoi d'appel sans condition";
  await expect.poll(async () => (await stream.record()).turns?.[0]?.reply).toBe(`Je vous passe ${name}.`);
  expect(await stream.transfer()).toBe(String(100 + names.indexOf(name)));
});
