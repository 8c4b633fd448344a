import type { Logger } from 'pino';
import { WebSocket } from 'ws';
import type { ToAttendant } from '../stream/messages.js';
import { sendJson } from '../stream/send.js';
import { openAttendantSocket, type AttendantAddress } from './attendant-socket.js';

const RETRY_MS = 250;
const MAX_PROBLEM_LENGTH = 1000;

/** What is said of each part before its first report, and when it works. */
const PARTS = {
  signalling: { awaited: 'Signalling has not started', working: 'Signalling is up' },
  registration: { awaited: 'The phone system has not answered the registration yet', working: 'Registered' },
};
type Part = keyof typeof PARTS;

/** Keeps one socket open to the attendant, whose /readyz can then say whether calls are able to arrive. */
export class HealthReporter {
  readonly #attendant: AttendantAddress;
  readonly #log: Logger;
  /** The first one is reported, since those after it depend on it. */
  readonly #problems = new Map<Part, string | null>();
  #socket: WebSocket | undefined;
  #lastError = '';
  #isClosed = false;

  constructor(attendant: AttendantAddress, log: Logger) {
    this.#attendant = attendant;
    this.#log = log;
    this.expect('signalling');
  }

  get isConnected(): boolean {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  start(): void {
    if (this.#isClosed) return;
    const socket = (this.#socket = openAttendantSocket(this.#attendant));
    socket.on('open', () => {
      this.#lastError = '';
      this.#send();
    });
    socket.on('error', ({ message }) => {
      if (message === this.#lastError || this.#isClosed) return;
      this.#lastError = message;
      const hint = /(401|429)$/.test(message) ? '. Give both the same PUTTHROUGH_GATEWAY_TOKEN' : '';
      this.#log.warn(`Cannot reach the attendant at ${this.#attendant.url}: ${message}${hint}`);
    });
    socket.on('close', () => setTimeout(this.start.bind(this), RETRY_MS).unref());
  }

  /** The gateway is not healthy until this part has reported. */
  expect(part: Part): void {
    this.#problems.set(part, PARTS[part].awaited);
  }

  /** Each change is logged once, however often it is reported. */
  report(part: Part, problem: string | null): void {
    if (problem === this.#problems.get(part)) return;
    this.#problems.set(part, problem);
    if (problem) this.#log.error(problem);
    else this.#log.info(PARTS[part].working);
    this.#send();
  }

  close(): void {
    this.#isClosed = true;
    this.#socket?.terminate();
  }

  #send(): void {
    const problem = [...this.#problems.values()].find(Boolean)?.slice(0, MAX_PROBLEM_LENGTH) ?? null;
    if (this.#socket) sendJson(this.#socket, { event: 'health', problem } satisfies ToAttendant);
  }
}
