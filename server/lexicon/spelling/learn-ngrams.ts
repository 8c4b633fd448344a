import { EDGE } from './align-letters.js';
import { ROOT, type NgramModel } from './ngram-model.js';

const DISCOUNT = 0.85;
const TOKEN_RANGE = 2 ** 16;

interface Counts {
  parent: number[];
  token: number[];
  shorter: number[];
  count: number[];
}

/** Interpolated Kneser-Ney smoothing. `text` holds words with an edge between them and at both ends. */
export function learnNgrams(text: Int32Array, order: number): NgramModel {
  const { parent, token, shorter, count } = countNgrams(text, order);
  const size = parent.length;
  const [firstChild, totals] = [new Int32Array(size + 1), new Int32Array(size)];
  const [probability, backOff] = [new Float32Array(size), new Float32Array(size)];
  for (let node = 1; node < size; node++) {
    firstChild[parent[node]! + 1]!++;
    totals[parent[node]!]! += count[node]!;
    backOff[parent[node]!]! += DISCOUNT;
  }
  firstChild[ROOT] = 1;
  for (let node = 0; node < size; node++) {
    firstChild[node + 1]! += firstChild[node]!;
    backOff[node] = totals[node] ? backOff[node]! / totals[node]! : 1;
    if (node === ROOT) continue;
    const own = Math.max(0, count[node]! - DISCOUNT) / totals[parent[node]!]!;
    probability[node] = own + backOff[parent[node]!]! * probability[shorter[node]!]!;
  }
  return { firstChild, token: Uint16Array.from(token), shorter: Int32Array.from(shorter), probability, backOff };
}

/** The longest n-grams, and those that start a word, count each use; the rest count the tokens seen before them. */
function countNgrams(text: Int32Array, order: number): Counts {
  const { parent, token, shorter, count }: Counts = { parent: [ROOT], token: [0], shorter: [ROOT], count: [0] };
  const nodeAt = new Int32Array(text.length + 1);
  for (let length = 1; length <= order; length++) {
    const isInWord = (start: number) => length <= 2 || (nodeAt[start] !== ROOT && text[start + length - 2] !== EDGE);
    const keyAt = (start: number) => nodeAt[start]! * TOKEN_RANGE + text[start + length - 1]!;
    const keys = new Set<number>();
    for (let start = 0; start + length <= text.length; start++) if (isInWord(start)) keys.add(keyAt(start));

    const nodeOf = new Map<number, number>();
    for (const key of Float64Array.from(keys).sort()) {
      nodeOf.set(key, parent.push(Math.floor(key / TOKEN_RANGE)) - 1);
      token.push(key % TOKEN_RANGE);
      shorter.push(-1);
      count.push(0);
    }
    for (let start = 0; start + length <= text.length; start++) {
      const node = (nodeAt[start] = isInWord(start) ? nodeOf.get(keyAt(start))! : ROOT);
      if (node === ROOT) continue;
      if (shorter[node]! < 0) count[(shorter[node] = nodeAt[start + 1]!)]!++;
      if (length === order || (length > 1 && text[start] === EDGE)) count[node]!++;
    }
  }
  return { parent, token, shorter, count };
}
