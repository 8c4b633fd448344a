import { MULAW_SILENCE } from '../audio/g711.js';
import { ToneReader } from './rtp/tones.js';

/** A gateway that turns tones into events lets the start of a tone through before it sends the event. */
const SAME_PRESS_MS = 400;

interface Receiver {
  sendAudio(mulawBytes: Uint8Array): void;
  sendKey(key: string): void;
}

/** Passes on a caller's audio, and each key once, whether it came as an event, as sound, or as both. */
export class CallerInput {
  readonly #receiver: Receiver;
  readonly #tones = new ToneReader();
  #lastTone: { key: string; atMs: number } | undefined;
  #sendsEvents = false;

  constructor(receiver: Receiver) {
    this.#receiver = receiver;
  }

  audio(mulawBytes: Uint8Array): void {
    for (const key of this.#tones.read(mulawBytes)) {
      if (this.#sendsEvents) continue;
      this.#lastTone = { key, atMs: performance.now() };
      this.#receiver.sendKey(key);
    }
    // The recognizer would take the tone for speech.
    this.#receiver.sendAudio(this.#tones.isSounding ? mulawBytes.map(() => MULAW_SILENCE) : mulawBytes);
  }

  key(key: string): void {
    const tone = this.#lastTone;
    this.#lastTone = undefined;
    this.#sendsEvents = true;
    if (tone?.key !== key || performance.now() - tone.atMs > SAME_PRESS_MS) this.#receiver.sendKey(key);
  }
}
