import FFT from 'fft.js';
import { SAMPLE_RATE_HZ } from '../../../audio/samples.js';
import type { NoiseSuppressor } from './noise-suppression.js';
import type { FeatureSettings } from './sphinx/feature-settings.js';

const MIN_ENERGY = 1e-4;

/** Makes the mel-frequency cepstrum of one window of audio. It keeps nothing between windows, so turns can share it. */
export class CepstrumAnalyser {
  readonly #settings: FeatureSettings;
  readonly #fft: FFT;
  readonly #hamming: Float64Array;
  readonly #filters: MelFilter[];
  readonly #cosines: Float64Array[];
  readonly #window: Float64Array;
  readonly #spectrum: Float64Array;
  readonly #energies: Float64Array;

  constructor(settings: FeatureSettings) {
    const { windowSamples, fftSize, filterCount } = settings;
    this.#settings = settings;
    this.#fft = new FFT(fftSize);
    this.#hamming = Float64Array.from(
      { length: windowSamples },
      (_, index) => 0.54 - 0.46 * Math.cos((2 * Math.PI * index) / (windowSamples - 1)),
    );
    this.#filters = melFilters(settings);
    this.#cosines = lifteredCosines(settings);
    this.#window = new Float64Array(fftSize);
    this.#spectrum = new Float64Array(2 * fftSize);
    this.#energies = new Float64Array(filterCount);
  }

  /** Of the window that begins at `start`. The sample before it, if there is one, is needed for pre-emphasis. */
  analyse(samples: Int16Array, start: number, noise: NoiseSuppressor | undefined): Float64Array {
    const { windowSamples, preEmphasis, removesOffset } = this.#settings;
    const [window, spectrum, energies] = [this.#window, this.#spectrum, this.#energies];
    let sum = 0;
    for (let index = 0, before = start > 0 ? samples[start - 1]! : 0; index < windowSamples; index++) {
      sum += window[index] = samples[start + index]! - preEmphasis * before;
      before = samples[start + index]!;
    }
    const offset = removesOffset ? sum / windowSamples : 0;
    for (let index = 0; index < windowSamples; index++)
      window[index] = (window[index]! - offset) * this.#hamming[index]!;
    this.#fft.realTransform(spectrum, window);

    for (let band = 0; band < energies.length; band++) {
      const { firstBin, weights } = this.#filters[band]!;
      let energy = 0;
      for (let index = 0, at = 2 * firstBin; index < weights.length; index++, at += 2) {
        energy += weights[index]! * (spectrum[at]! ** 2 + spectrum[at + 1]! ** 2);
      }
      energies[band] = energy;
    }
    noise?.apply(energies);
    for (let band = 0; band < energies.length; band++) energies[band] = Math.log(energies[band]! + MIN_ENERGY);
    return multiply(this.#cosines, energies);
  }
}

export function multiply(rows: readonly (Float32Array | Float64Array)[], vector: Float64Array): Float64Array {
  const product = new Float64Array(rows.length);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index]!;
    let sum = 0;
    for (let column = 0; column < row.length; column++) sum += row[column]! * vector[column]!;
    product[index] = sum;
  }
  return product;
}

interface MelFilter {
  firstBin: number;
  weights: Float64Array;
}

/** Triangles, evenly spaced on the mel scale, each reaching to its neighbours' peaks. */
function melFilters(settings: FeatureSettings): MelFilter[] {
  const { filterCount, fftSize, roundsFilters, hasUnitAreaFilters } = settings;
  const binHz = SAMPLE_RATE_HZ / fftSize;
  const [low = 0, high = 0] = [settings.lowestHz, settings.highestHz].map((hz) => Math.log1p(hz / 700));
  const corners = Array.from({ length: filterCount + 2 }, (_, index) => {
    const bin = (700 * Math.expm1(low + (index * (high - low)) / (filterCount + 1))) / binHz;
    return roundsFilters ? Math.round(bin) : bin;
  });
  return Array.from({ length: filterCount }, (_, band) => {
    const [left = 0, peak = 0, right = 0] = corners.slice(band);
    const firstBin = Math.ceil(left);
    const height = hasUnitAreaFilters ? 2 / ((right - left || 1) * binHz) : 1;
    const weights = Float64Array.from({ length: Math.ceil(right) - firstBin }, (_, index) => {
      const bin = firstBin + index;
      return height * (bin < peak ? (bin - left) / (peak - left) : (right - bin) / (right - peak));
    });
    return { firstBin, weights };
  });
}

/** Sphinx's three discrete cosine transforms differ only in how they scale the first band and each coefficient. */
function lifteredCosines({ transform, cepstrumLength, filterCount, lifter }: FeatureSettings): Float64Array[] {
  return Array.from({ length: cepstrumLength }, (_, coefficient) => {
    const lift = lifter > 0 ? 1 + Math.floor(lifter / 2) * Math.sin((Math.PI * coefficient) / lifter) : 1;
    const orthogonalScale = Math.sqrt((coefficient === 0 && transform === 'dct' ? 1 : 2) / filterCount);
    return Float64Array.from({ length: filterCount }, (_, band) => {
      const scale = transform === 'legacy' ? (band === 0 ? 0.5 : 1) / filterCount : orthogonalScale;
      return lift * scale * Math.cos((Math.PI * coefficient * (band + 0.5)) / filterCount);
    });
  });
}
