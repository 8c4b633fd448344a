export const MODELS = ['neural'] as const;
export const SEARCHES = ['anynode', 'fsg'] as const;

export interface RecognizerSettings {
  /** Which network answers. Both always run; with `anynode`, the grammar backs it up. */
  search: (typeof SEARCHES)[number];
  /** N1 and N2 of the anynodes. */
  leadingTopN: number;
  trailingTopN: number;
  /** What a path pays, as a natural logarithm, to leave the leading anynode for a name. */
  entrancePenalty: number;
}

export const DEFAULT_RECOGNIZER_SETTINGS: RecognizerSettings = {
  search: 'anynode',
  leadingTopN: 2,
  trailingTopN: 2,
  entrancePenalty: 4,
};
