/** Phones that a telephone line lets pass for one another. Each of the others is in a class of its own. */
const CLASSES = [
  'AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW',
  'P B',
  'T D',
  'K G',
  'F V TH DH',
  'S Z',
  'SH ZH CH JH',
  'M N NG',
];
const CLASS_OF = new Map(
  CLASSES.flatMap((phones, number) => phones.split(' ').map((phone) => [phone, String(number)])),
);
/** Names this close are told apart only on a good line. */
export const ALIKE_DISTANCE = 1;
/** Keeps a directory of near-identical names from taking quadratic time. */
const MAX_COMPARISONS_A_BUCKET = 50;

type Phones = readonly string[];

/** One character. The phones in no class are HH, L, R, W and Y. */
const classOf = (phone: string) => CLASS_OF.get(phone) ?? phone.charAt(0);

/** Edit distance, in which a phone of the same class costs half. */
export function phoneDistance(one: Phones, another: Phones): number {
  const [a, b] = withoutCommonEnds(one, another);
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (const [position, phone] of a.entries()) {
    const next = [position + 1];
    for (const [index, other] of b.entries()) {
      const swap = phone === other ? 0 : classOf(phone) === classOf(other) ? 0.5 : 1;
      next.push(Math.min(row[index]! + swap, row[index + 1]! + 1, next[index]! + 1));
    }
    row = next;
  }
  return row[b.length]!;
}

/** What two sounds begin and end with costs nothing, and of two like names it is nearly all. */
function withoutCommonEnds(a: Phones, b: Phones): [Phones, Phones] {
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return [a.slice(head, a.length - tail), b.slice(head, b.length - tail)];
}

export function nearestDistance(sounds: readonly Phones[], others: readonly Phones[]): number {
  let nearest = Infinity;
  for (const sound of sounds) {
    for (const other of others) {
      if (Math.abs(sound.length - other.length) <= ALIKE_DISTANCE)
        nearest = Math.min(nearest, phoneDistance(sound, other));
    }
  }
  return nearest;
}

/**
 * Every pair of items with sounds within ALIKE_DISTANCE. Such sounds differ by at most one class, so they meet in a
 * bucket named by their classes with at most one left out, and only those that meet are compared.
 */
export function* alikePairs<Item extends { sounds: Phones[] }>(items: Item[]): Generator<[Item, Item, number]> {
  const buckets = new Map<string, Item[]>();
  for (const item of items) {
    const earlier = new Set<Item>();
    for (const key of bucketKeys(item.sounds)) {
      const bucket = buckets.get(key);
      if (!bucket) buckets.set(key, [item]);
      else for (const other of bucket.slice(-MAX_COMPARISONS_A_BUCKET)) earlier.add(other);
      bucket?.push(item);
    }
    for (const other of earlier) {
      const distance = nearestDistance(item.sounds, other.sounds);
      if (distance <= ALIKE_DISTANCE) yield [other, item, distance];
    }
  }
}

function bucketKeys(sounds: Phones[]): Set<string> {
  const keys = new Set<string>();
  for (const classes of new Set(sounds.map((phones) => phones.map(classOf).join('')))) {
    keys.add(classes);
    for (let at = 0; at < classes.length; at++) keys.add(classes.slice(0, at) + classes.slice(at + 1));
  }
  return keys;
}
