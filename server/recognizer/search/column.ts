/** A list of numbers that grows. An Array of millions would take twice the room, and keep the collector busy. */
export class Column {
  #values: Int32Array | Float32Array;
  #length = 0;

  constructor(Type: typeof Int32Array | typeof Float32Array = Int32Array) {
    this.#values = new Type(16);
  }

  get values(): Int32Array | Float32Array {
    return this.#values.subarray(0, this.#length);
  }

  get(index: number): number {
    return this.#values[index]!;
  }

  set(index: number, value: number): void {
    this.#values[index] = value;
  }

  /** Gives the value's index. */
  add(value: number): number {
    if (this.#length === this.#values.length) {
      const full = this.#values;
      this.#values = new (full.constructor as typeof Int32Array)(2 * full.length);
      this.#values.set(full);
    }
    this.#values[this.#length] = value;
    return this.#length++;
  }
}
