import { mulaw } from '../../audio/g711.js';
import { FRAME_MS, SAMPLES_PER_MS } from '../../audio/samples.js';
import { codecOf } from './codecs.js';
import { conceal } from './concealment.js';
import { KeyReader } from './keys.js';
import type { RtpPacket } from './packet.js';
import { SILENT_FRAME } from './playout.js';
import { REORDER_WAIT_MS, ReorderBuffer } from './reorder-buffer.js';

/** After this long with no audio, the far end is taken to be suppressing silence. */
const SILENCE_AFTER_MS = REORDER_WAIT_MS + 4 * FRAME_MS;
const MAX_PACKET_SAMPLES = 200 * SAMPLES_PER_MS;
const HISTORY_PACKETS = 3;

export interface ReceiverEvents {
  onAudio(mulawBytes: Uint8Array): void;
  onKey(key: string): void;
}

/** Makes one unbroken μ-law stream, and keys, out of whatever packets arrive. */
export class Receiver {
  keyPayloadTypes: number[] = [];
  readonly #events: ReceiverEvents;
  readonly #reorderBuffer = new ReorderBuffer(this.#take.bind(this));
  readonly #keyReader = new KeyReader();
  /** The latest audio, since the last stretch of made-up silence. */
  #history: Uint8Array[] = [];
  #nextTimestamp = 0;
  #nowMs = 0;
  #streamedUntilMs: number | undefined;

  constructor(events: ReceiverEvents) {
    this.#events = events;
  }

  push(packet: RtpPacket, nowMs: number): void {
    this.#nowMs = nowMs;
    if (packet.payload.length <= MAX_PACKET_SAMPLES) this.#reorderBuffer.push(packet, nowMs);
  }

  tick(nowMs: number): void {
    this.#nowMs = nowMs;
    this.#reorderBuffer.tick(nowMs);
    this.#streamedUntilMs ??= nowMs;
    if (this.#history.length > 0 && nowMs - this.#streamedUntilMs < SILENCE_AFTER_MS) return;
    this.#history = [];
    for (; this.#streamedUntilMs + FRAME_MS <= nowMs; this.#streamedUntilMs += FRAME_MS) {
      this.#events.onAudio(SILENT_FRAME);
    }
  }

  #take(packet: RtpPacket, lostBefore: number): void {
    if (this.keyPayloadTypes.includes(packet.payloadType)) {
      const key = this.#keyReader.read(packet, this.#nowMs);
      if (key) this.#events.onKey(key);
      return;
    }
    const audio = codecOf(packet.payloadType)?.toMulaw(packet.payload);
    if (!audio?.length) return;
    // The lost packets may have been keys or comfort noise, which take up no time.
    const lostSamples = Math.min(
      (packet.timestamp - this.#nextTimestamp) | 0,
      lostBefore * audio.length,
      MAX_PACKET_SAMPLES,
    );
    if (lostSamples > 0 && this.#history.length > 0) {
      this.#events.onAudio(mulaw.encode(conceal(mulaw.decode(Buffer.concat(this.#history)), lostSamples)));
    }
    if (this.#history.push(audio) > HISTORY_PACKETS) this.#history.shift();
    this.#nextTimestamp = packet.timestamp + audio.length;
    this.#streamedUntilMs = this.#nowMs;
    this.#events.onAudio(audio);
  }
}
