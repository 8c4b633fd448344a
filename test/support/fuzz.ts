import fc from 'fast-check';

/** `FUZZ_FACTOR=50` makes the runs that much longer. */
export const runs = (count) => ({ numRuns: count * Number(process.env.FUZZ_FACTOR ?? 1) });

/** Counts that parsers tend to get wrong. */
export const awkwardInteger = fc.oneof(
  fc.integer({ min: -2, max: 70 }),
  fc.constantFrom(255, 256, 257, 0xffff, 0x10000, 1e6, 0x3fffffff, 0x40000001, 0x7fffffff, -0x80000000),
);

/** Copies of a file with bytes or numbers overwritten, or stretches cut or repeated; most often near its start. */
export function damaged(original, headerBytes = 200) {
  const offset = fc.noBias(fc.oneof(fc.nat(Math.min(headerBytes, original.length)), fc.nat(original.length)));
  const splice = (at, count, insert) => (bytes) =>
    Buffer.concat([bytes.subarray(0, at), insert(bytes), bytes.subarray(at + count)]);
  const edit = fc.oneof(
    fc.tuple(offset, fc.nat(255)).map(([at, byte]) => splice(at, 1, () => Buffer.of(byte))),
    fc.tuple(offset, awkwardInteger).map(([at, n]) => splice(at, 4, () => Buffer.from(Int32Array.of(n).buffer))),
    fc.tuple(offset, fc.nat(40)).map(([at, count]) => splice(at, 0, (bytes) => bytes.subarray(at, at + count))),
    fc.tuple(offset, fc.constantFrom(1, 4, 40, Infinity)).map(([at, count]) => splice(at, count, () => Buffer.of())),
  );
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) => edits.reduce((bytes, one) => one(bytes), original));
}
