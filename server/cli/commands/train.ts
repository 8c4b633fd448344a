import { readDirectoryFile } from '../../directory/directory-file.js';
import { InputError } from '../../errors.js';
import { GmmModel } from '../../recognizer/acoustic/gmm/gmm-model.js';
import { loadGmmModels } from '../../recognizer/acoustic/gmm/load-models.js';
import { lexiconFor } from '../../recognizer/acoustic/gmm/model-lexicon.js';
import type { SphinxModel } from '../../recognizer/acoustic/gmm/sphinx/model-folder.js';
import { evaluate, recognizeAll } from '../../tuning/evaluation/evaluate.js';
import { readManifest, type Clip } from '../../tuning/manifest.js';
import { adaptModel } from '../../tuning/training/adapt.js';
import { Aligner } from '../../tuning/training/aligner.js';
import { trainFillers } from '../../tuning/training/fillers.js';
import { holdOutSpeakers } from '../../tuning/training/held-out.js';
import { formatAdapted } from '../../tuning/training/model-files.js';
import { alignClips } from '../../tuning/training/training-clips.js';
import { checkIsNew, writeModel } from '../../tuning/training/write-model.js';
import { recognizerFor } from '../file-recognizer.js';
import { readSettings, recognizerSettings, type Settings } from '../settings.js';

export interface TrainOptions {
  out: string;
  directory?: string;
  gaussians?: string;
}

const FRAMES_PER_MINUTE = 6000;

export async function train(kind: 'fillers' | 'garbage', manifest: string, options: TrainOptions): Promise<void> {
  const { model, clips, align } = await prepare(manifest, options);
  const { files, phones } = trainFillers(await align(clips), model, { kind, gaussianCount: Number(options.gaussians) });
  await writeModel(options.out, files);
  const missing = model.definition.phones.filter(({ name, isNoise }) => !isNoise && !phones.includes(name));
  if (kind === 'fillers' && missing.length > 0) {
    console.log(`Left out, as the recordings hardly hold them: ${missing.map(({ name }) => name).join(' ')}.`);
  }
  const search = kind === 'fillers' ? 'filler' : 'garbage';
  console.log(`Saved. Use it with --model gmm --search ${search} --filler-dir ${options.out}`);
}

/** Exits with 2 if the adapted model is no better, and so is not saved. */
export async function adapt(manifest: string, options: TrainOptions): Promise<void> {
  const { environment, model, entries, clips, align } = await prepare(manifest, options);
  const { training, heldOut, heldOutSpeakers } = holdOutSpeakers(clips);
  const adapted = adaptModel(model, await align(training));
  const recognizerWith = await recognizerFor(entries, environment);
  const names = heldOut.filter(({ expected }) => expected.kind === 'listed');
  const others = heldOut.filter(({ expected }) => expected.kind !== 'listed');
  console.log(
    `Held out: ${heldOutSpeakers.length} speakers, with ${names.length} names and ${others.length} other clips.`,
  );

  async function test(title: string, tried: SphinxModel) {
    const recognize = recognizerWith(new GmmModel({ model: tried, fillers: undefined }));
    const setsOf = async (some: Clip[]) => evaluate(await recognizeAll(some, recognize), entries).sets;
    const [ofNames, ofOthers] = [await setsOf(names), await setsOf(others)];
    const errors = ofNames.reduce((sum, set) => sum + set.errors, 0);
    const wrongTransfers = [...ofNames, ...ofOthers].reduce((sum, set) => sum + set.wrongTransfers, 0);
    const rate = ((100 * errors) / names.length).toFixed(1);
    console.log(`${title}: ${errors} errors (${rate}%), ${wrongTransfers} wrong transfers.`);
    return { errors, wrongTransfers };
  }
  const [before, after] = [await test('Before', model), await test('After', adapted)];
  if (after.errors < before.errors && after.wrongTransfers <= before.wrongTransfers) {
    await writeModel(options.out, await formatAdapted(adapted));
    console.log(`Saved. Use it with --model gmm --model-dir ${options.out}`);
  } else {
    console.log('The adapted model is no better, so it was not saved.');
    process.exitCode = 2;
  }
}

async function prepare(manifest: string, { out, directory }: TrainOptions) {
  checkIsNew(out);
  const environment: Settings = { ...readSettings(), MODEL: 'gmm', SEARCH: 'anynode', CHECKS: 'none' };
  const settings = recognizerSettings(environment);
  const entries = directory === undefined ? [] : await readDirectoryFile(directory);
  const clips = await readManifest(
    manifest,
    new Set(entries.map(({ id }) => id)),
    directory === undefined ? 'text' : 'expected',
  );
  const { model } = await loadGmmModels(settings);
  const aligner = new Aligner(model, (await lexiconFor(model, settings.dictionaryFile)).pronounce);

  async function align(chosen: Clip[]) {
    const { frames, usedClips, skippedClips } = await alignClips(chosen, entries, aligner);
    if (usedClips === 0) throw new InputError(`${manifest}: no clip holds its text or a listed name`);
    const minutes = (frames.length / FRAMES_PER_MINUTE).toFixed(1);
    console.log(
      `Training on ${minutes} minutes from ${usedClips} clips; ${skippedClips} had no text or name that fits.`,
    );
    return frames;
  }
  return { environment, model, entries, clips, align };
}
