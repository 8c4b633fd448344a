/** Reads the numbers of a binary file in order, and never past its end. */
export class ByteReader {
  isLittleEndian = true;
  readonly #bytes: Buffer;
  #offset: number;

  constructor(bytes: Buffer, offset = 0) {
    this.#bytes = bytes;
    this.#offset = offset;
  }

  get remainingBytes(): number {
    return this.#bytes.length - this.#offset;
  }

  bytes(count: number): Buffer {
    if (count < 0 || count > this.remainingBytes) throw new Error('it is cut short, or a count in it is damaged');
    return this.#bytes.subarray(this.#offset, (this.#offset += count));
  }

  int32(): number {
    return this.int32s(1)[0]!;
  }

  int32s(count: number): Int32Array {
    const copy = Buffer.from(Uint8Array.from(this.bytes(4 * count)).buffer);
    return new Int32Array((this.isLittleEndian ? copy : copy.swap32()).buffer);
  }

  uint16s(count: number): Uint16Array {
    const copy = Buffer.from(Uint8Array.from(this.bytes(2 * count)).buffer);
    return new Uint16Array((this.isLittleEndian ? copy : copy.swap16()).buffer);
  }

  /** Text that ends in a zero byte. */
  text(): string {
    return this.bytes(this.#bytes.indexOf(0, this.#offset) + 1 - this.#offset || -1)
      .toString('utf8')
      .slice(0, -1);
  }

  skipToMultipleOf(size: number): void {
    this.bytes((size - (this.#offset % size)) % size);
  }
}
