import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, messageOf } from '../../../../errors.js';
import { decodeText, readUserFile } from '../../../../files.js';
import {
  featureSettings,
  parseFeatParams,
  parseFeatParamsJson,
  type FeatureOptions,
  type FeatureSettings,
} from './feature-settings.js';
import { parseMixtureWeights, parseSendump } from './mixture-weights.js';
import { parseModelDefinition, statesOfHmm, type ModelDefinition } from './model-definition.js';
import { parseParameters, type Parameters } from './parameter-file.js';

const MAX_MODEL_FILE_BYTES = 200e6;
const MAX_GAUSSIANS = 256;
/** Far beyond any trained mean or transform, and small enough that no score overflows. */
const MAX_MAGNITUDE = 1e6;
const MIN_VARIANCE = 1e-4;
const MIN_TRANSITION = 1e-4;

/** Diagonal Gaussians, by codebook, then stream, then Gaussian. */
export interface Codebooks {
  codebookCount: number;
  gaussianCount: number;
  streamLengths: number[];
  means: Float32Array;
  variances: Float32Array;
}

/** A CMU Sphinx acoustic model. A state mixes the Gaussians of one codebook: its own, its phone's or the only one. */
export interface SphinxModel {
  folder: string;
  featureOptions: FeatureOptions;
  features: FeatureSettings;
  /** Rows that turn the features into the vector that the Gaussians describe, if they are not used as they are. */
  projection: Float32Array[] | undefined;
  definition: ModelDefinition;
  /** The chance of staying in a state, by transition matrix and then by position. */
  loopProbabilities: number[][];
  codebooks: Codebooks;
  codebookOfState: Int32Array;
  weights: Uint8Array;
}

export async function readModelFolder(folder: string): Promise<SphinxModel> {
  const has = (file: string) => existsSync(join(folder, file));
  const parse = <T>(file: string, parser: (bytes: Buffer) => T) => parseModelFile(folder, file, parser);

  const definition = await parse('mdef', parseModelDefinition);
  const optionsFile = has('feat_params.json') ? 'feat_params.json' : 'feat.params';
  const { featureOptions, features } = await parse(optionsFile, (bytes) => {
    const { text } = decodeText(bytes, optionsFile);
    const options = optionsFile === 'feat.params' ? parseFeatParams(text) : parseFeatParamsJson(text);
    return { featureOptions: options, features: featureSettings(options) };
  });

  const means = await parse('means', (bytes) => inRange(parseParameters(bytes, { hasStreamLengths: true })));
  const codebooks = await parse('variances', (bytes) => withVariances(means, bytes));
  const { gaussianCount, streamLengths } = codebooks;
  const shape = { gaussianCount, streamCount: streamLengths.length, stateCount: definition.stateCount };
  const weights = has('sendump')
    ? await parse('sendump', (bytes) => parseSendump(bytes, shape))
    : await parse('mixture_weights', (bytes) => parseMixtureWeights(bytes, shape));

  const vectorLength = streamLengths.reduce((sum, length) => sum + length, 0);
  const projection = has('feature_transform')
    ? await parse('feature_transform', (bytes) => parseProjection(bytes, features.layout.length, vectorLength))
    : undefined;
  const codebookOfState = blaming(join(folder, 'means'), () => {
    if (gaussianCount > MAX_GAUSSIANS) throw new Error(`it has over ${MAX_GAUSSIANS} Gaussians in a codebook`);
    if (!projection && vectorLength !== features.layout.length) {
      throw new Error(`its vectors have ${vectorLength} numbers, but ${optionsFile} makes ${features.layout.length}`);
    }
    return assignCodebooks(definition, codebooks.codebookCount);
  });
  const loopProbabilities = await parse('transition_matrices', (bytes) => parseLoops(bytes, definition));
  return {
    folder,
    featureOptions,
    features,
    projection,
    definition,
    loopProbabilities,
    codebooks,
    codebookOfState,
    weights,
  };
}

export async function parseModelFile<T>(folder: string, file: string, parser: (bytes: Buffer) => T): Promise<T> {
  const bytes = await readUserFile(join(folder, file), MAX_MODEL_FILE_BYTES);
  return blaming(join(folder, file), () => parser(bytes));
}

function blaming<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new InputError(`Cannot use ${path}: ${messageOf(error)}`);
  }
}

function inRange(parameters: Parameters): Parameters {
  if (parameters.values.some((value) => Math.abs(value) > MAX_MAGNITUDE))
    throw new Error('it holds values that are too large');
  return parameters;
}

function withVariances(means: Parameters, bytes: Buffer): Codebooks {
  const { sizes, values } = parseParameters(bytes, { hasStreamLengths: true });
  if (sizes.join() !== means.sizes.join()) throw new Error('it is not the same size as the means');
  const [codebookCount = 0, , gaussianCount = 0, ...streamLengths] = sizes;
  const variances = values.map((variance) => Math.max(MIN_VARIANCE, variance));
  return { codebookCount, gaussianCount, streamLengths, means: means.values, variances };
}

function parseProjection(bytes: Buffer, featureCount: number, vectorLength: number): Float32Array[] {
  const { sizes, values } = inRange(parseParameters(bytes));
  const [, rowCount = 0, columnCount] = sizes;
  if (columnCount !== featureCount || rowCount < vectorLength) {
    throw new Error(`it does not turn ${featureCount} features into the ${vectorLength} that the means have`);
  }
  return Array.from({ length: vectorLength }, (_, row) => values.slice(row * featureCount, (row + 1) * featureCount));
}

function assignCodebooks(definition: ModelDefinition, codebookCount: number): Int32Array {
  const { stateCount, phones, hmmCount, hmmPhones } = definition;
  if (codebookCount === stateCount) return Int32Array.from({ length: stateCount }, (_, state) => state);
  const codebookOfState = new Int32Array(stateCount);
  if (codebookCount === 1) return codebookOfState;
  if (codebookCount !== phones.length) {
    throw new Error(`it has ${codebookCount} codebooks, but mdef has ${phones.length} phones and ${stateCount} states`);
  }
  for (let hmm = 0; hmm < hmmCount; hmm++) {
    for (const state of statesOfHmm(definition, hmm)) codebookOfState[state] = hmmPhones[hmm]!;
  }
  return codebookOfState;
}

/** A row of a matrix counts the moves from one state. A move that skips a state is taken as one to the next. */
function parseLoops(bytes: Buffer, { statesPerHmm, hmmTransitions }: ModelDefinition): number[][] {
  const { sizes, values } = parseParameters(bytes);
  const [matrixCount = 0, rowCount, columnCount = 0] = sizes;
  const hasAll = hmmTransitions.every((matrix) => matrix >= 0 && matrix < matrixCount);
  if (!hasAll || rowCount !== statesPerHmm || columnCount !== statesPerHmm + 1) throw new Error('it does not fit mdef');
  return Array.from({ length: matrixCount }, (_, matrix) =>
    Array.from({ length: statesPerHmm }, (_, position) => {
      const first = (matrix * statesPerHmm + position) * columnCount;
      const total = values.subarray(first, first + columnCount).reduce((sum, count) => sum + count, 0) || 1;
      return Math.min(1 - MIN_TRANSITION, Math.max(MIN_TRANSITION, values[first + position]! / total));
    }),
  );
}
