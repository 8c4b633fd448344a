import { InputError } from '../../errors.js';
import { groupBy } from '../../group-by.js';
import { SILENCE_PHONE, statesOfHmm } from '../../recognizer/acoustic/gmm/sphinx/model-definition.js';
import type { SphinxModel } from '../../recognizer/acoustic/gmm/sphinx/model-folder.js';
import type { AlignedFrame } from './aligner.js';
import { fitMixture } from './mixture-em.js';
import { formatHmms, STATES_PER_HMM, type TrainedState } from './model-files.js';
import type { ModelFiles } from './write-model.js';

const GARBAGE_PHONE = 'GARBAGE';
const MIN_FRAMES_PER_STATE = 10;
/** More frames than this hardly change a few Gaussians, and would only make training slow. */
const MAX_FRAMES_PER_STATE = 50_000;
const SILENCE_LOOP_PROBABILITY = 0.9;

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
