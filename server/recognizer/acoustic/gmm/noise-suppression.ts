const POWER_MEMORY = 0.7;
/** A lower envelope rises slowly and falls fast. */
const RISING_MEMORY = 0.995;
const FALLING_MEMORY = 0.5;
const PEAK_DECAY = 0.85;
const MASKED_SHARE_OF_PEAK = 0.2;
const MAX_GAIN = 20;
const NEIGHBOUR_BANDS = 4;

/**
 * Asymmetric noise suppression with temporal masking (Kim and Stern, power-normalized cepstral coefficients).
 * The constants are Sphinx's, because its models were trained through them.
 */
export class NoiseSuppressor {
  readonly #bands: { power: number; noise: number; floor: number; peak: number; gain: number }[] = [];

  /** Changes one frame's mel band energies in place. */
  apply(energies: Float64Array): void {
    const bands = this.#bands;
    for (let index = 0; index < energies.length; index++) {
      const energy = energies[index]!;
      const band = (bands[index] ??= {
        power: energy,
        noise: energy / MAX_GAIN,
        floor: energy / MAX_GAIN,
        peak: 0,
        gain: 1,
      });
      band.power = POWER_MEMORY * band.power + (1 - POWER_MEMORY) * energy;
      band.noise = lowerEnvelope(band.noise, band.power);
      const signal = Math.max(1, band.power - band.noise);
      band.floor = lowerEnvelope(band.floor, signal);
      band.peak *= PEAK_DECAY;
      const unmasked = signal < PEAK_DECAY * band.peak ? MASKED_SHARE_OF_PEAK * band.peak : signal;
      band.peak = Math.max(band.peak, signal);
      band.gain = Math.max(1 / MAX_GAIN, Math.min(MAX_GAIN, Math.max(unmasked, band.floor) / band.power));
    }
    for (let index = 0; index < energies.length; index++) {
      const first = Math.max(0, index - NEIGHBOUR_BANDS);
      const end = Math.min(energies.length, index + NEIGHBOUR_BANDS + 1);
      let gainSum = 0;
      for (let neighbour = first; neighbour < end; neighbour++) gainSum += bands[neighbour]!.gain;
      energies[index]! *= gainSum / (end - first);
    }
  }
}

function lowerEnvelope(envelope: number, value: number): number {
  const memory = value >= envelope ? RISING_MEMORY : FALLING_MEMORY;
  return memory * envelope + (1 - memory) * value;
}
