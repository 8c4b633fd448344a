import { InputError } from '../../errors.js';
import { groupBy } from '../../group-by.js';
import { formatFeatParams } from '../../recognizer/acoustic/gmm/sphinx/feature-settings.js';
import { formatMonophones, SILENCE_PHONE, statesOfHmm } from '../../recognizer/acoustic/gmm/sphinx/model-definition.js';
import type { SphinxModel } from '../../recognizer/acoustic/gmm/sphinx/model-folder.js';
import { formatParameters } from '../../recognizer/acoustic/gmm/sphinx/parameter-file.js';
import type { AlignedFrame } from './aligner.js';
import { fitMixture, type Gaussian } from './mixture-em.js';
import type { ModelFiles } from './write-model.js';

const STATES_PER_HMM = 3;
const GARBAGE_PHONE = 'GARBAGE';
const MIN_FRAMES_PER_STATE = 10;
/** More frames than this hardly change a few Gaussians, and would only make training slow. */
const MAX_FRAMES_PER_STATE = 50_000;
const SILENCE_LOOP_PROBABILITY = 0.9;

interface TrainedState {
  mixture: Gaussian[];
  loopProbability: number;
}

/**
 * Trains three-state HMMs for other speech, as a Sphinx model folder. Fillers are one HMM for each phone. The garbage
 * model is one for them all: its states are the beginning, the middle and the end of any phone.
 */
export function trainFillers(
  frames: AlignedFrame[],
  model: SphinxModel,
  { kind, gaussianCount }: { kind: 'fillers' | 'garbage'; gaussianCount: number },
): { files: ModelFiles; phones: string[] } {
  const places = placesOfStates(model);
  const labelled = frames.map(({ vector, state }, index) => {
    const { phone, position } = places[state] ?? { phone: SILENCE_PHONE, position: 0 };
    const hmm = kind === 'garbage' && phone !== SILENCE_PHONE ? GARBAGE_PHONE : phone;
    return { vector, hmm, position, isEntry: state !== frames[index - 1]?.state };
  });

  const hmms = new Map<string, TrainedState[]>();
  for (const [hmm, ofHmm] of [...groupBy(labelled, (frame) => frame.hmm)].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const byPosition = [...groupBy(ofHmm, ({ position }) => position)].sort(([a], [b]) => a - b);
    if (byPosition.some(([, own]) => own.length < MIN_FRAMES_PER_STATE)) continue;
    const states = byPosition.map(([, own]) => {
      const stride = Math.ceil(own.length / MAX_FRAMES_PER_STATE);
      const vectors = own.filter((_, index) => index % stride === 0).map(({ vector }) => vector);
      const stayed = own.filter(({ isEntry }) => !isEntry).length / own.length;
      return {
        mixture: fitMixture(vectors, gaussianCount),
        loopProbability: hmm === SILENCE_PHONE ? SILENCE_LOOP_PROBABILITY : stayed,
      };
    });
    hmms.set(
      hmm,
      Array.from({ length: STATES_PER_HMM }, (_, position) => states[position] ?? states[0]!),
    );
  }
  if (hmms.size < 2 || !hmms.has(SILENCE_PHONE)) {
    throw new InputError('The recordings hold too little to train on: they need speech, with some silence around it');
  }
  return { files: formatHmms(hmms, model), phones: [...hmms.keys()] };
}

/** For each tied state its phone, and which third of that phone it lies in. */
function placesOfStates({ definition }: SphinxModel): { phone: string; position: number }[] {
  const places: ReturnType<typeof placesOfStates> = [];
  for (let hmm = 0; hmm < definition.hmmCount; hmm++) {
    const phone = definition.phones[definition.hmmPhones[hmm]!]!.name;
    for (const [index, state] of statesOfHmm(definition, hmm).entries()) {
      places[state] ??= { phone, position: Math.floor(((index + 0.5) * STATES_PER_HMM) / definition.statesPerHmm) };
    }
  }
  return places;
}

function formatHmms(hmms: Map<string, TrainedState[]>, { featureOptions, projection }: SphinxModel): ModelFiles {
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
      svspec: inOneStream(featureOptions.svspec),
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

function inOneStream(svspec: string | undefined): string | undefined {
  return svspec?.replaceAll('/', ',');
}
