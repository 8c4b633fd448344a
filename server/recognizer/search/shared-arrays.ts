// Posting an array that lies in shared memory to a worker copies nothing.

export interface ArrayType<Values> {
  new (buffer: SharedArrayBuffer): Values;
  BYTES_PER_ELEMENT: number;
}

export function sharedArray<Values>(Type: ArrayType<Values>, length: number): Values {
  return new Type(new SharedArrayBuffer(Type.BYTES_PER_ELEMENT * length));
}

export function sharedCopy(values: readonly number[]): Int32Array {
  const copy = sharedArray(Int32Array, values.length);
  copy.set(values);
  return copy;
}
