import type { PhoneSystem } from '../phone-system.js';
import type { Content, Dialog, DialogEvents, Reply } from '../signalling.js';
import { replyOf, type SrfDialog, type SrfRequest, type SrfResponse } from './srf.js';

/** drachtio-srf answers each of these itself unless it has a listener; `modify` is a re-INVITE. */
const REQUEST_EVENTS = ['modify', 'update', 'info', 'notify', 'refer', 'options', 'message', 'publish', 'subscribe'];

export class DrachtioDialog implements Dialog {
  readonly #dialog: SrfDialog;
  readonly #events: DialogEvents;
  readonly #phoneSystem: PhoneSystem;
  readonly #forget: () => void;
  readonly #unanswered = new Set<(reply: Reply) => void>();
  #isOver = false;

  constructor(dialog: SrfDialog, events: DialogEvents, phoneSystem: PhoneSystem, forget: () => void) {
    this.#dialog = dialog;
    this.#events = events;
    this.#phoneSystem = phoneSystem;
    this.#forget = forget;
    dialog.on('destroy', this.end.bind(this));
    dialog.on('ack', ({ body = '' }: SrfRequest) => {
      if (!this.#isOver) events.onAck(body);
    });
    for (const event of REQUEST_EVENTS) dialog.on(event, this.#receive.bind(this));
  }

  request(method: string, content?: Content): Promise<Reply> {
    if (this.#isOver) return Promise.resolve({ status: 481 });
    return new Promise((resolve) => {
      this.#unanswered.add(resolve);
      void this.#send(method, content).then((reply) => {
        this.#unanswered.delete(resolve);
        resolve(reply);
      });
    });
  }

  hangUp(): void {
    if (this.#close()) void this.#send('BYE').then(this.#forget);
  }

  /** The far end has hung up, or the server that held the dialog has gone. */
  end(): void {
    this.#forget();
    if (this.#close()) this.#events.onEnd();
  }

  #send(method: string, { headers, body }: Content = {}): Promise<Reply> {
    return this.#phoneSystem.authorizing(
      method,
      (credentials) =>
        new Promise<Reply>((resolve) => {
          this.#dialog.request({ method, body, headers: { ...headers, ...credentials } }, (error, response) => {
            if (!response || response.status >= 200) resolve(replyOf(error, response));
          });
        }),
    );
  }

  /** Returns whether the dialog was still open. */
  #close(): boolean {
    if (this.#isOver) return false;
    this.#isOver = true;
    for (const resolve of this.#unanswered) resolve({ status: 481 });
    return true;
  }

  #receive(request: SrfRequest, response: SrfResponse): void {
    if (this.#isOver) {
      response.send(481);
      return;
    }
    this.#events.onRequest({
      method: request.method,
      body: request.body ?? '',
      header: (name) => request.get(name),
      respond: response.send.bind(response),
    });
  }
}
