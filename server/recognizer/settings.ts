import { InputError } from '../errors.js';
import { PROFILES } from './profiles.js';

export const MODELS = ['neural', 'gmm'] as const;
export const SEARCHES = ['anynode', 'fsg', 'filler', 'garbage'] as const;
export const CHECKS = ['none', 'dm', 'ds', 'dm+ds'] as const;

/** A loop of monophones can follow any speech closely, and would swallow names unless each step cost much. */
const WORD_PENALTIES = { filler: 35, garbage: 5 };

export interface RecognizerSettings {
  model: (typeof MODELS)[number];
  /** A Sphinx model for `gmm`, in place of the English one. */
  modelFolder: string | undefined;
  dictionaryFile: string | undefined;
  /** Which network answers. The anynodes and the grammar always run; with `anynode`, the grammar backs it up. */
  search: (typeof SEARCHES)[number];
  /** Trained fillers, or a garbage model, in place of those that ship. */
  fillerFolder: string | undefined;
  /** N1 and N2 of the anynodes. */
  leadingTopN: number;
  trailingTopN: number;
  /** What a path pays, as natural logarithms: to start a name, and to pass through a filler. */
  entrancePenalty: number;
  wordPenalty: number;
  /** Which of the degree of match and the degree of stability a name must pass. */
  checks: (typeof CHECKS)[number];
  maxDegreeOfMatch: number;
  minDegreeOfStability: number;
}

/** Fills in the model's own defaults, and refuses choices that do not go together. */
export function withDefaults(chosen: Partial<RecognizerSettings> = {}): RecognizerSettings {
  const { model = 'neural', search = 'anynode', modelFolder, dictionaryFile, fillerFolder } = chosen;
  if (model === 'neural' && usesFillers(search)) throw new InputError(`The ${search} search needs the model gmm`);
  if (model === 'neural' && (modelFolder ?? dictionaryFile) !== undefined) {
    throw new InputError('A model folder or a dictionary needs the model gmm');
  }
  const profile = PROFILES[model];
  if ((chosen.entrancePenalty ?? 0) > profile.maxEntrancePenalty) {
    throw new InputError(`With the model ${model}, the entrance penalty may be at most ${profile.maxEntrancePenalty}`);
  }
  const thresholds = profile.thresholds[chosen.checks === 'dm+ds' ? 'together' : 'alone'];
  return {
    model,
    modelFolder,
    dictionaryFile,
    search,
    fillerFolder,
    leadingTopN: chosen.leadingTopN ?? profile.leadingTopN,
    trailingTopN: chosen.trailingTopN ?? profile.trailingTopN,
    entrancePenalty: chosen.entrancePenalty ?? profile.entrancePenalty,
    wordPenalty: chosen.wordPenalty ?? (usesFillers(search) ? WORD_PENALTIES[search] : 0),
    checks: chosen.checks ?? 'none',
    maxDegreeOfMatch: chosen.maxDegreeOfMatch ?? thresholds.match,
    minDegreeOfStability: chosen.minDegreeOfStability ?? thresholds.stability,
  };
}

export function usesFillers(search: RecognizerSettings['search']): search is 'filler' | 'garbage' {
  return search === 'filler' || search === 'garbage';
}
