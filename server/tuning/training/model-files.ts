import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { formatFeatParams } from '../../recognizer/acoustic/gmm/sphinx/feature-settings.js';
import { formatMixtureWeights } from '../../recognizer/acoustic/gmm/sphinx/mixture-weights.js';
import { formatMonophones } from '../../recognizer/acoustic/gmm/sphinx/model-definition.js';
import type { SphinxModel } from '../../recognizer/acoustic/gmm/sphinx/model-folder.js';
import { formatParameters } from '../../recognizer/acoustic/gmm/sphinx/parameter-file.js';
import type { Gaussian } from './mixture-em.js';
import type { ModelFiles } from './write-model.js';

export const STATES_PER_HMM = 3;

const UNCHANGED_FILES =
  /^(mdef|variances|transition_matrices|feature_transform|feat.params(\.json)?|(noise)?dict(\.txt)?|phoneset\.json|(README|LICEN[CS]E).*)$/;

export interface TrainedState {
  mixture: Gaussian[];
  loopProbability: number;
}

/** A whole folder for an adapted model, with what did not change copied from the one that it came from. */
export async function formatAdapted({ folder, codebooks, weights, definition }: SphinxModel): Promise<ModelFiles> {
  const { codebookCount, gaussianCount, streamLengths, means } = codebooks;
  const streamCount = streamLengths.length;
  const files: ModelFiles = {
    means: formatParameters({ sizes: [codebookCount, streamCount, gaussianCount, ...streamLengths], values: means }),
    mixture_weights: formatMixtureWeights(weights, { streamCount, gaussianCount, stateCount: definition.stateCount }),
  };
  for (const name of await readdir(folder)) {
    if (UNCHANGED_FILES.test(name)) files[name] = await readFile(join(folder, name));
  }
  return files;
}

/** A folder of monophones, for the features of the given model. */
export function formatHmms(hmms: Map<string, TrainedState[]>, { featureOptions, projection }: SphinxModel): ModelFiles {
  const states = [...hmms.values()].flat();
  const gaussians = states.flatMap(({ mixture }) => mixture);
  const sizes = [states.length, 1, gaussians.length / states.length];
  const file = (shape: number[], values: number[]) =>
    formatParameters({ sizes: shape, values: Float32Array.from(values) });
  const vectors = (field: 'mean' | 'variance') =>
    file(
      [...sizes, gaussians[0]!.mean.length],
      gaussians.flatMap((gaussian) => [...gaussian[field]]),
    );
  const transitions = states.flatMap(({ loopProbability }, state) => {
    const row = Array<number>(STATES_PER_HMM + 1).fill(0);
    return row.toSpliced(state % STATES_PER_HMM, 2, loopProbability, 1 - loopProbability);
  });
  return {
    mdef: formatMonophones([...hmms.keys()], STATES_PER_HMM),
    // The fillers take the whole vector as one stream.
    'feat.params': formatFeatParams({
      ...featureOptions,
      model: undefined,
      svspec: featureOptions.svspec?.replaceAll('/', ','),
    }),
    means: vectors('mean'),
    variances: vectors('variance'),
    mixture_weights: file(
      sizes,
      gaussians.map(({ weight }) => weight),
    ),
    transition_matrices: file([hmms.size, STATES_PER_HMM, STATES_PER_HMM + 1], transitions),
    ...(projection && {
      feature_transform: file(
        [1, projection.length, projection[0]!.length],
        projection.flatMap((row) => [...row]),
      ),
    }),
  };
}
