// Runs the GMM model's four searches, and compares its features and scores with those of PocketSphinx 5.
//   npm run bench:pocketsphinx -- MANIFEST DIRECTORY      errors and CPU, features and state scores
//   npm run bench:pocketsphinx -- --reference             rewrites the figures that the tests compare with
// `npm run bench` has PocketSphinx's own errors and CPU.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readWav } from '../../dist/audio/wav.js';
import { readDirectoryFile } from '../../dist/directory/directory-file.js';
import { CepstrumAnalyser } from '../../dist/recognizer/acoustic/gmm/cepstra.js';
import { GmmModel } from '../../dist/recognizer/acoustic/gmm/gmm-model.js';
import { loadGmmModels } from '../../dist/recognizer/acoustic/gmm/load-models.js';
import { NoiseSuppressor } from '../../dist/recognizer/acoustic/gmm/noise-suppression.js';
import { WEIGHT_STEP } from '../../dist/recognizer/acoustic/gmm/sphinx/mixture-weights.js';
import { withDefaults } from '../../dist/recognizer/settings.js';
import { shippedPath } from '../../dist/shipped.js';
import { readManifest } from '../../dist/tuning/manifest.js';
import { REFERENCE_CASES, referenceAudio } from '../support/pocketsphinx-cases.js';
import { pocketSphinx } from './peers/pocketsphinx.js';
import { scratch, write } from './peers/python.js';

/** Further behind than this, PocketSphinx puts a floor under the Gaussians, and we do not. */
const COMPARED_RANGE = 9;
/** So short that our running mean has seen the whole clip, as PocketSphinx's has. */
const COMPARED_SAMPLES = 12_000;

/** For each clip, PocketSphinx's cepstra, and its state scores counted from each frame's best. */
function theirScores(model, audio) {
  const options = { compallsen: true, mfclogdir: scratch, senlogdir: scratch, cmn: 'batch' };
  pocketSphinx(model, { words: ['hello'], grammar: '#JSGF V1.0; grammar g; public <s> = hello;', audio, options });
  const rows = (values, length) =>
    Array.from({ length: values.length / length }, (_, row) => [...values.subarray(row * length, (row + 1) * length)]);
  return audio.map((_, index) => {
    const read = (extension) => readFileSync(join(scratch, `${String(index).padStart(9, '0')}.${extension}`));
    const [mfc, sen] = [read('mfc').subarray(4).swap32(), read('sen')];
    const states = new Int16Array(Uint8Array.from(sen.subarray(sen.indexOf('endhdr\n') + 11)).buffer);
    return {
      cepstra: rows(new Float32Array(Uint8Array.from(mfc).buffer), model.features.cepstrumLength),
      states: rows(states, 1 + model.definition.stateCount).map((row) =>
        row.slice(1).map((steps) => -steps * WEIGHT_STEP),
      ),
    };
  });
}

async function compareScores(model, audio) {
  const [analyser, gmm] = [new CepstrumAnalyser(model.features), new GmmModel({ model })];
  const everyState = Int32Array.from({ length: model.definition.stateCount }, (_, state) => state);
  const [cepstrumGaps, stateGaps] = [[], []];
  for (const [clip, theirs] of theirScores(model, audio).entries()) {
    const [noise, turn] = [new NoiseSuppressor(), await gmm.startTurn().push(audio[clip]).settle()];
    for (let frame = 0; frame < turn.frameCount; frame++) {
      const cepstrum = analyser.analyse(audio[clip], frame * model.features.stepSamples, noise);
      cepstrumGaps.push(...cepstrum.map((value, index) => Math.abs(value - theirs.cepstra[frame][index])));
      const { units, best } = turn.at(frame, () => everyState);
      const bestScore = best();
      for (const [state, score] of theirs.states[frame].entries()) {
        if (score > -COMPARED_RANGE) stateGaps.push(Math.abs(units[state] - bestScore - score));
      }
    }
  }
  for (const [what, gaps] of Object.entries({ Cepstra: cepstrumGaps, 'State scores': stateGaps })) {
    const sorted = Float64Array.from(gaps).sort();
    const at = (share) => sorted[Math.floor(share * (sorted.length - 1))].toPrecision(2);
    console.log(
      `${what}: ${sorted.length} differ by a median of ${at(0.5)}; 95% by ${at(0.95)}, all by ${at(1)} or less`,
    );
  }
}

async function compareOnClips(manifest, directory) {
  const { model } = await loadGmmModels(withDefaults({ model: 'gmm' }));
  const entries = await readDirectoryFile(directory);
  const isCleanName = ({ condition, expected }) => condition !== 'noisy' && expected.kind === 'listed';
  const clips = (await readManifest(manifest, new Set(entries.map(({ id }) => id)))).filter(isCleanName);
  const audio = await Promise.all(clips.map(({ path }) => readWav(path)));
  const sets = [...new Set(clips.map(({ set }) => set))];
  const report = (system, errorRates, cpuMs) =>
    console.log(
      `| ${system} | ${errorRates.map((rate) => `${(100 * rate).toFixed(1)}%`).join(' | ')} | ${cpuMs.toFixed(1)} ms |`,
    );
  console.log(`| System | ${sets.join(' | ')} | CPU |`);

  const rows = clips.map(({ path, set, expected }) => `${path}\t${set}\t${expected.value}\n`);
  const own = write('manifest.tsv', `path\tset\texpected\n${rows.join('')}`);
  for (const search of ['anynode', 'fsg', 'filler', 'garbage']) {
    const args = ['eval', own, '--directory', directory, '--model', 'gmm', '--search', search, '--json'];
    const evaluation = JSON.parse(execFileSync(process.execPath, [shippedPath('bin/putthrough.js'), ...args]));
    const errorRates = evaluation.sets.map((score) => score.errors / score.clips);
    report(`putthrough, ${search}`, errorRates, evaluation.cpuMsPerAudioSecond);
  }
  await compareScores(
    model,
    audio.slice(0, 20).map((samples) => samples.subarray(0, COMPARED_SAMPLES)),
  );
}

async function writeReference() {
  const audio = await referenceAudio();
  const sampled = (rows, digits, step) =>
    Object.fromEntries(
      [20, 45, 70, 95].map((frame) => [
        frame,
        rows[frame].filter((_, index) => index % step === 0).map((value) => Number(value.toFixed(digits))),
      ]),
    );
  const reference = {};
  for (const [name, { load, stateStep }] of Object.entries(REFERENCE_CASES)) {
    const [{ cepstra, states }] = theirScores(await load(scratch), [audio]);
    reference[name] = { cepstra: sampled(cepstra, 3, 1), states: sampled(states, 1, stateStep) };
  }
  writeFileSync(shippedPath('test/fixtures/pocketsphinx-5.1.1.json'), JSON.stringify(reference));
}

const [manifest, directory] = process.argv.slice(2);
if (manifest === '--reference') await writeReference();
else if (directory) await compareOnClips(manifest, directory);
else console.error('Usage: npm run bench:pocketsphinx -- MANIFEST DIRECTORY');
