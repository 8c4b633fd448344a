import type { Logger } from 'pino';
import type { WebSocket } from 'ws';
import type { CallLog } from '../calls/call-log.js';
import { parseToAttendant, type CallStart, type ToGateway } from '../stream/messages.js';
import { sendJson } from '../stream/send.js';
import { CallRecorder } from './call-recorder.js';
import { CallSession, type SessionServices } from './call-session.js';
import type { DirectoryGraphs, Snapshot } from './directory-graphs.js';

/** RFC 6455 section 7.4.1. */
const INVALID_DATA = 1007;
const INTERNAL_ERROR = 1011;
const NO_DECODER = 'No decoder thread is running';

export interface AttendantServices extends SessionServices {
  graphs: DirectoryGraphs;
  callLog: CallLog;
  log: Logger;
}

/** Serves gateways' sockets. Each carries either one call, or one gateway's health. */
export class Attendant {
  readonly #services: AttendantServices;
  readonly #gatewayProblems = new Map<WebSocket, string | null>();
  /** Resolves when the socket is closed and its call is in the log. */
  readonly #sockets = new Map<WebSocket, Promise<void>>();

  constructor(services: AttendantServices) {
    this.#services = services;
  }

  /** Why a call could not be served just now, or null. */
  get problem(): string | null {
    if (!this.#services.decoders.isReady) return NO_DECODER;
    const problems = [...this.#gatewayProblems.values()];
    return problems.includes(null) ? null : (problems[0] ?? 'No gateway is connected');
  }

  serve(socket: WebSocket): void {
    const { log } = this.#services;
    let session: CallSession | undefined;
    let hasStarted = false;
    const fail = (error: unknown) => {
      log.error(error, 'A call failed');
      socket.close(INTERNAL_ERROR);
    };

    socket.on('message', (data: Buffer) => {
      const message = parseToAttendant(data.toString());
      if (!message) {
        // Closing, rather than guessing, makes the gateway send the caller to the operator.
        log.warn('Closed a media stream that sent a malformed message');
        socket.close(INVALID_DATA, 'Not a media stream message, or not 8 kHz mu-law');
      } else if (message.event === 'health') {
        this.#gatewayProblems.set(socket, message.problem);
      } else if (message.event === 'start' && !hasStarted) {
        hasStarted = true;
        this.#services.graphs.latest
          .then((snapshot) => {
            if (socket.readyState === socket.OPEN) session = this.#admit(socket, message.start, snapshot);
          })
          .catch(fail);
      } else {
        session?.receive(message);
      }
    });
    const closed = new Promise((resolve) => socket.once('close', resolve)).then(async () => {
      this.#gatewayProblems.delete(socket);
      await session?.close();
      this.#sockets.delete(socket);
    });
    this.#sockets.set(socket, closed);
  }

  /** Gateways send the callers that are cut off to the operator. */
  async close(): Promise<void> {
    for (const socket of this.#sockets.keys()) socket.terminate();
    await Promise.all(this.#sockets.values());
  }

  #admit(socket: WebSocket, start: CallStart, snapshot: Snapshot): CallSession {
    if (!this.#services.decoders.isReady) throw new Error(NO_DECODER);
    const recorder = new CallRecorder(start, this.#services.callLog, this.#services.log);
    const send = (message: ToGateway) => {
      sendJson(socket, { ...message, streamSid: start.streamSid });
    };
    return new CallSession({ start, snapshot, recorder, send }, this.#services);
  }
}
