/** CMUdict's phones, without stress. */
// prettier-ignore
export const PHONES: readonly Phone[] = [
  'AA', 'AE', 'AH', 'AO', 'AW', 'AY', 'B', 'CH', 'D', 'DH', 'EH', 'ER', 'EY', 'F', 'G', 'HH', 'IH', 'IY', 'JH', 'K',
  'L', 'M', 'N', 'NG', 'OW', 'OY', 'P', 'R', 'S', 'SH', 'T', 'TH', 'UH', 'UW', 'V', 'W', 'Y', 'Z', 'ZH',
];

/** One of these, or in another language one of its model's. */
export type Phone = string;

/** One way to say a text: the phones of each of its words. */
export type Pronunciation = readonly (readonly Phone[])[];

/** The phones in a string such as "HH AH0 L OW1". */
export function parsePhones(arpabet: string): Phone[] {
  const symbols: string[] = arpabet.match(/[A-Z]+/g) ?? [];
  return symbols.filter((symbol) => PHONES.includes(symbol));
}
