import type { Content, Dialog, DialogEvents } from '../signalling.js';
import type { SrfDialog, SrfRequest, SrfResponse } from './srf.js';

/** drachtio-srf answers each of these itself unless it has a listener; `modify` is a re-INVITE. */
const REQUEST_EVENTS = ['modify', 'update', 'info', 'notify', 'refer', 'options', 'message', 'publish', 'subscribe'];

export class DrachtioDialog implements Dialog {
  readonly #dialog: SrfDialog;
  readonly #events: DialogEvents;
  readonly #forget: () => void;
  readonly #unanswered = new Set<(status: number) => void>();
  #isOver = false;

  constructor(dialog: SrfDialog, events: DialogEvents, forget: () => void) {
    this.#dialog = dialog;
    this.#events = events;
    this.#forget = forget;
    dialog.on('destroy', this.end.bind(this));
    dialog.on('ack', ({ body = '' }: SrfRequest) => {
      if (!this.#isOver) events.onAck(body);
    });
    for (const event of REQUEST_EVENTS) dialog.on(event, this.#receive.bind(this));
  }

  request(method: string, content?: Content): Promise<number> {
    if (this.#isOver) return Promise.resolve(481);
    return new Promise((resolve) => {
      this.#unanswered.add(resolve);
      this.#dialog.request({ method, ...content }, (error, response) => {
        const status = response?.status ?? (error?.code === 'ENODIALOG' ? 481 : 503);
        if (status < 200) return;
        this.#unanswered.delete(resolve);
        resolve(status);
      });
    });
  }

  hangUp(): void {
    if (this.#close()) this.#dialog.destroy(() => undefined);
  }

  /** The far end has hung up, or the server that held the dialog has gone. */
  end(): void {
    if (this.#close()) this.#events.onEnd();
  }

  /** Returns whether the dialog was still open. */
  #close(): boolean {
    if (this.#isOver) return false;
    this.#isOver = true;
    this.#forget();
    for (const resolve of this.#unanswered) resolve(481);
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
