// The models and the audio on which PocketSphinx's figures in test/fixtures were taken.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadGmmModels } from '../../dist/recognizer/acoustic/gmm/load-models.js';
import { withDefaults } from '../../dist/recognizer/settings.js';
import { shippedPath } from '../../dist/shipped.js';
import { Voice } from '../../dist/voice/voice.js';

const load = async (modelFolder) => (await loadGmmModels(withDefaults({ model: 'gmm', modelFolder }))).model;

/** The shipped fillers are a continuous model, which will take any features of the right length. */
const fillersWith = (name, options) => (scratch) => {
  cpSync(shippedPath('models/fillers'), join(scratch, name), { recursive: true });
  writeFileSync(join(scratch, name, 'feat.params'), options);
  return load(join(scratch, name));
};

export const REFERENCE_CASES = {
  'tied mixtures': { stateStep: 40, load: () => load('en-us') },
  continuous: { stateStep: 1, load: () => load(shippedPath('models/fillers')) },
  'the legacy transform, with no noise suppression': {
    stateStep: 1,
    load: fillersWith('legacy', '-nfilt 31 -lowerf 200 -upperf 3500 -nfft 512 -remove_noise no -varnorm yes'),
  },
  "HTK's transform, with plain filters": {
    stateStep: 1,
    load: fillersWith(
      'htk',
      '-nfilt 24 -upperf 4000 -transform htk -round_filters no -unit_area no -remove_dc yes -wlen 0.025 -alpha 0.95 -lifter 22 -remove_noise yes',
    ),
  },
};

/** Synthetic speech, over a little seeded noise. */
export async function referenceAudio() {
  const voice = new Voice('rms');
  const speech = await voice.speak('Margaret Sullivan');
  await voice.close();
  let seed = 1;
  return speech.slice(0, 12_000).map((sample) => sample + ((seed = (seed * 48271) % 2147483647) % 101) - 50);
}
