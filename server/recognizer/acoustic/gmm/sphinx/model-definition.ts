import { ByteReader } from './byte-reader.js';

export const SILENCE_PHONE = 'SIL';
/** Inside a word, at its beginning, at its end, or the whole of it; in the order that the binary file numbers them. */
export const WORD_POSITIONS = ['i', 'b', 'e', 's'] as const;
export type WordPosition = (typeof WORD_POSITIONS)[number];

const MAX_PHONES = 256;

/** The file `mdef`: which tied states and which transitions make each monophone and triphone. */
export interface ModelDefinition {
  phones: { name: string; isNoise: boolean }[];
  stateCount: number;
  statesPerHmm: number;
  /** The rows of the arrays below. The monophones come first, numbered as in `phones`. */
  hmmCount: number;
  hmmPhones: Uint8Array;
  hmmTransitions: Int32Array;
  hmmStates: Int32Array;
  /** From `triphoneKey` to a row. */
  triphones: Map<number, number>;
}

export function triphoneKey(phone: number, left: number, right: number, position: WordPosition): number {
  return ((WORD_POSITIONS.indexOf(position) * MAX_PHONES + phone) * MAX_PHONES + left) * MAX_PHONES + right;
}

export function statesOfHmm({ hmmStates, statesPerHmm }: ModelDefinition, hmm: number): Int32Array {
  return hmmStates.subarray(hmm * statesPerHmm, (hmm + 1) * statesPerHmm);
}

export function parseModelDefinition(bytes: Buffer): ModelDefinition {
  const magic = bytes.toString('latin1', 0, 4);
  const isBinary = magic === 'BMDF' || magic === 'FDMB';
  const definition = isBinary ? parseBinary(bytes, magic === 'BMDF') : parseText(bytes.toString('utf8'));
  const { phones, stateCount, hmmPhones, hmmStates } = definition;
  if (phones.length > MAX_PHONES) throw new Error(`it has over ${MAX_PHONES} phones`);
  if (!phones.some(({ name }) => name === SILENCE_PHONE)) throw new Error(`it has no phone ${SILENCE_PHONE}`);
  if (hmmPhones.some((phone) => phone >= phones.length)) throw new Error('a triphone has an unknown phone');
  if (hmmStates.some((state) => state < 0 || state >= stateCount)) throw new Error('a phone has an unknown state');
  return definition;
}

/** The text form of a model of monophones, each with states of its own. */
export function formatMonophones(names: string[], statesPerHmm: number): string {
  const stateCount = names.length * statesPerHmm;
  const rows = names.map((name, phone) => {
    const states = Array.from({ length: statesPerHmm }, (_, position) => phone * statesPerHmm + position);
    return `${name} - - - ${name === SILENCE_PHONE ? 'filler' : 'n/a'} ${phone} ${states.join(' ')} N`;
  });
  const counts = [
    `${names.length} n_base`,
    '0 n_tri',
    `${stateCount + names.length} n_state_map`,
    `${stateCount} n_tied_state`,
    `${stateCount} n_tied_ci_state`,
    `${names.length} n_tied_tmat`,
  ];
  return ['0.3', ...counts, ...rows, ''].join('\n');
}

function emptyRows(hmmCount: number, statesPerHmm: number) {
  return {
    hmmCount,
    statesPerHmm,
    hmmPhones: new Uint8Array(hmmCount),
    hmmTransitions: new Int32Array(hmmCount),
    hmmStates: new Int32Array(hmmCount * statesPerHmm),
    triphones: new Map<number, number>(),
  };
}

/** After the version and six counts, a row for each HMM: phone, left, right, position, kind, transitions, states, N. */
function parseText(text: string): ModelDefinition {
  const [version, ...lines] = text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith('#'));
  if (version !== '0.3') throw new Error('it is not a Sphinx model definition of version 0.3');
  const [phoneCount = 0, triphoneCount = 0, , stateCount = 0] = lines.splice(0, 6).map((line) => parseInt(line));
  const rows = lines.map((line) => line.split(/\s+/));
  if (rows.length !== phoneCount + triphoneCount) throw new Error('it does not have as many rows as its header says');
  const phones = rows.slice(0, phoneCount).map((row) => ({ name: row[0]!, isNoise: row[4] === 'filler' }));
  const numbers = new Map(phones.map(({ name }, phone) => [name, phone]));
  const statesPerHmm = (rows[0]?.length ?? 0) - 7;
  if (statesPerHmm < 1 || rows.some((row) => row.length !== statesPerHmm + 7)) {
    throw new Error('its phones do not all have the same number of states');
  }

  const definition = { ...emptyRows(rows.length, statesPerHmm), phones, stateCount: stateCount || 0 };
  for (const [hmm, row] of rows.entries()) {
    const [phone, left, right] = row.slice(0, 3).map((name) => numbers.get(name));
    const position = WORD_POSITIONS.find((letter) => letter === row[3]);
    const [transitions = NaN, ...states] = row.slice(5, -1).map(Number);
    const hasContext = left !== undefined && right !== undefined && position !== undefined;
    if (phone === undefined || hasContext !== hmm >= phoneCount || ![transitions, ...states].every(Number.isInteger)) {
      throw new Error(`row ${hmm + 1} is damaged`);
    }
    definition.hmmPhones[hmm] = phone;
    definition.hmmTransitions[hmm] = transitions;
    definition.hmmStates.set(states, hmm * statesPerHmm);
    if (hasContext) definition.triphones.set(triphoneKey(phone, left, right, position), hmm);
  }
  return definition;
}

/*
 *   "BMDF" | version | description | ten counts | phone names | padding | lookup tree, 8 bytes a node |
 *   HMMs: (sequence, transitions, 4 bytes: is noise, or position, phone, left, right)... | count | uint16 sequences
 */
function parseBinary(bytes: Buffer, isLittleEndian: boolean): ModelDefinition {
  const reader = new ByteReader(bytes, 4);
  reader.isLittleEndian = isLittleEndian;
  if (reader.int32() !== 1) throw new Error('its version is not supported');
  reader.bytes(reader.int32());
  const [phoneCount = 0, hmmCount = 0, statesPerHmm = 0, , stateCount = 0, , , , treeSize = 0] = reader.int32s(10);
  if (statesPerHmm < 1 || statesPerHmm > 16) throw new Error('its phones do not all have the same number of states');
  if (phoneCount < 1 || phoneCount > Math.min(hmmCount, MAX_PHONES)) throw new Error('its phone count is damaged');
  const names = Array.from({ length: phoneCount }, () => reader.text());
  reader.skipToMultipleOf(4);
  reader.bytes(8 * treeSize);
  const records = reader.bytes(12 * hmmCount);
  const sequences = reader.uint16s(reader.int32());
  const int32At = (offset: number) => (isLittleEndian ? records.readInt32LE(offset) : records.readInt32BE(offset));

  const phones = names.map((name, phone) => ({ name, isNoise: records[12 * phone + 8] !== 0 }));
  const definition = { ...emptyRows(hmmCount, statesPerHmm), phones, stateCount };
  for (let hmm = 0, offset = 0; hmm < hmmCount; hmm++, offset += 12) {
    const first = int32At(offset) * statesPerHmm;
    for (let position = 0; position < statesPerHmm; position++) {
      definition.hmmStates[hmm * statesPerHmm + position] = sequences[first + position] ?? -1;
    }
    definition.hmmTransitions[hmm] = int32At(offset + 4);
    const phone = (definition.hmmPhones[hmm] = hmm < phoneCount ? hmm : records[offset + 9]!);
    if (hmm < phoneCount) continue;
    const position = WORD_POSITIONS[records[offset + 8]!];
    if (!position) throw new Error('a triphone has an unknown position');
    definition.triphones.set(triphoneKey(phone, records[offset + 10]!, records[offset + 11]!, position), hmm);
  }
  return definition;
}
