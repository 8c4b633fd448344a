import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NeuralTurn } from '../../server/recognizer/acoustic/neural/neural-turn.js';
import { OUTPUT_COUNT } from '../../server/recognizer/acoustic/neural/units.js';

const FRAME_SAMPLES = 192;
const WINDOW_SAMPLES = 272;
const SECOND_SAMPLES = 8000;

/** A network of the real one's shape, whose frames each tell where in the turn they lie. */
function outputOf(samples) {
  const length = Math.max(0, Math.floor((samples.length - WINDOW_SAMPLES) / FRAME_SAMPLES));
  const wordStartLogOdds = Float32Array.from({ length }, (_, frame) => samples[frame * FRAME_SAMPLES]);
  const logProbabilities = new Float32Array(length * OUTPUT_COUNT).map(
    (_, at) => -wordStartLogOdds[Math.floor(at / OUTPUT_COUNT)],
  );
  return { logProbabilities, wordStartLogOdds };
}

test('a turn that is scored at every pause has each frame once, and about a second is run again each time', async () => {
  const samples = Int16Array.from({ length: 4 * SECOND_SAMPLES }, (_, index) => index);
  const check = async (cuts) => {
    let runSamples = 0;
    const turn = new NeuralTurn(async (some) => ((runSamples += some.length), outputOf(some)));
    const bounds = [0, ...cuts.sort((a, b) => a - b), samples.length];
    let scores;
    for (let index = 1; index < bounds.length; index++) {
      turn.push(samples.subarray(bounds[index - 1], bounds[index]));
      scores = await turn.settle();
    }
    expect(scores.output).toEqual(outputOf(samples));
    expect(runSamples).toBeLessThanOrEqual(samples.length + cuts.length * 1.1 * SECOND_SAMPLES);
  };
  await fc.assert(fc.asyncProperty(fc.array(fc.nat(samples.length), { maxLength: 5 }), check), { numRuns: 20 });
});
