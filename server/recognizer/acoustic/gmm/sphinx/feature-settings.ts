import { SAMPLE_RATE_HZ } from '../../../../audio/samples.js';

/** One number of a feature vector: a cepstral coefficient, or one of its differences over time. */
export interface Feature {
  coefficient: number;
  kind: 'plain' | 'delta' | 'longDelta' | 'doubleDelta';
}

/** How a model's features were made in training, and so must be made now. */
export interface FeatureSettings {
  preEmphasis: number;
  windowSamples: number;
  stepSamples: number;
  fftSize: number;
  removesOffset: boolean;
  filterCount: number;
  lowestHz: number;
  highestHz: number;
  roundsFilters: boolean;
  hasUnitAreaFilters: boolean;
  suppressesNoise: boolean;
  transform: 'legacy' | 'dct' | 'htk';
  cepstrumLength: number;
  lifter: number;
  subtractsMean: boolean;
  dividesByDeviation: boolean;
  /** The vector before any transform. */
  layout: Feature[];
}

/** By Sphinx's own names, such as `lowerf`. */
export type FeatureOptions = Partial<Record<string, string>>;

/** The file `feat.params`: "-name value" pairs. */
export function parseFeatParams(text: string): FeatureOptions {
  const words = text.replace(/#.*/g, '').match(/\S+/g) ?? [];
  const options: FeatureOptions = {};
  for (let index = 0; index < words.length; index += 2) {
    const [name = '', value] = words.slice(index, index + 2);
    if (!name.startsWith('-') || value === undefined) throw new Error(`"${name.slice(0, 20)}" is not "-name value"`);
    options[name.slice(1)] = value;
  }
  return options;
}

/** The file `feat_params.json`, which SoundSwallower's models have in its place. */
export function parseFeatParamsJson(text: string): FeatureOptions {
  const options: unknown = JSON.parse(text);
  if (typeof options !== 'object' || options === null) throw new Error('it must hold a JSON object');
  return Object.fromEntries(Object.entries(options).map(([name, value]) => [name, String(value)]));
}

export function formatFeatParams(options: FeatureOptions): string {
  return Object.entries(options)
    .map(([name, value]) => (value === undefined ? '' : `-${name} ${value}\n`))
    .join('');
}

/** Where an option is missing, the default is Sphinx's. */
export function featureSettings(options: FeatureOptions): FeatureSettings {
  function number(name: string, fallback: number, min: number, max: number): number {
    const value = Number(options[name] ?? fallback);
    if (!(value >= min && value <= max)) throw new Error(`${name} must be a number from ${min} to ${max}`);
    return value;
  }
  function choice<T extends string>(name: string, ...choices: T[]): T {
    const chosen = choices.find((value) => value === (options[name] ?? choices[0]));
    if (!chosen) throw new Error(`${name} "${options[name] ?? ''}" is not supported, only ${choices.join(', ')}`);
    return chosen;
  }
  const flag = (name: string, fallback: 'yes' | 'no') =>
    ['yes', 'true'].includes(choice(name, ...new Set([fallback, 'yes', 'no', 'true', 'false'])));

  const highestHz = number('upperf', 6855.4976, 1000, 48_000);
  if (highestHz > SAMPLE_RATE_HZ / 2) {
    throw new Error(
      `the model listens up to ${Math.round(highestHz)} Hz; the telephone needs one made for 8 kHz audio`,
    );
  }
  choice('agc', 'none');
  const unsupported = ['doublebw', 'logspec', 'smoothspec'].find((name) => flag(name, 'no'));
  if (unsupported ?? options.warp_params) throw new Error(`${unsupported ?? 'warp_params'} is not supported`);

  const windowSamples = Math.round(number('wlen', 0.025625, 0.01, 0.064) * SAMPLE_RATE_HZ);
  const fftSizeAt8kHz = (number('nfft', 0, 0, 4096) * SAMPLE_RATE_HZ) / number('samprate', 8000, 8000, 48_000);
  const cepstrumLength = Math.floor(number('ncep', 13, 2, 40));
  return {
    preEmphasis: number('alpha', 0.97, 0, 1),
    windowSamples,
    stepSamples: Math.round(SAMPLE_RATE_HZ / number('frate', 100, 100, 125)),
    fftSize: 2 ** Math.ceil(Math.log2(Math.max(windowSamples, fftSizeAt8kHz))),
    removesOffset: flag('remove_dc', 'no'),
    filterCount: Math.floor(number('nfilt', 40, 2, 64)),
    lowestHz: number('lowerf', 133.33334, 0, 999),
    highestHz,
    roundsFilters: flag('round_filters', 'yes'),
    hasUnitAreaFilters: flag('unit_area', 'yes'),
    suppressesNoise: flag('remove_noise', 'no'),
    transform: choice('transform', 'legacy', 'dct', 'htk'),
    cepstrumLength,
    lifter: Math.floor(number('lifter', 0, 0, 100)),
    subtractsMean: choice('cmn', 'live', 'batch', 'current', 'prior', 'none') !== 'none',
    dividesByDeviation: flag('varnorm', 'no'),
    layout: inSubvectorOrder(layoutOf(choice('feat', '1s_c_d_dd', 's2_4x'), cepstrumLength), options.svspec),
  };
}

function layoutOf(type: '1s_c_d_dd' | 's2_4x', cepstrumLength: number): Feature[] {
  const run = (first: number, end: number, ...kinds: Feature['kind'][]) =>
    kinds.flatMap((kind) => Array.from({ length: end - first }, (_, index) => ({ coefficient: first + index, kind })));
  if (type === '1s_c_d_dd') return run(0, cepstrumLength, 'plain', 'delta', 'doubleDelta');
  return [
    ...run(1, cepstrumLength, 'plain', 'delta', 'longDelta'),
    ...run(0, 1, 'plain', 'delta', 'doubleDelta'),
    ...run(1, cepstrumLength, 'doubleDelta'),
  ];
}

/** `svspec` lists each stream's features, as in "0-12/13-25/26-38". */
function inSubvectorOrder(layout: Feature[], svspec: string | undefined): Feature[] {
  if (svspec === undefined) return layout;
  return svspec.split(/[/,]/).flatMap((range) => {
    const [first = NaN, last = first] = range.split('-').map(Number);
    if (!layout[first] || !layout[last]) throw new Error(`svspec names features outside 0-${layout.length - 1}`);
    return layout.slice(first, last + 1);
  });
}
