import { performance } from 'node:perf_hooks';
import { parentPort, workerData } from 'node:worker_threads';
import { collectGarbage } from '../../collect-garbage.js';
import { loadAcousticModel } from '../acoustic/load.js';
import { DecoderSession } from '../decoder-session.js';
import { Recognizer } from '../recognizer.js';
import type { RecognizerSettings } from '../settings.js';
import type { FromWorker, ToWorker } from './messages.js';

const IDLE_MS = 10_000;

const port = parentPort!;
const post = (message: FromWorker) => {
  port.postMessage(message);
};

const settings = workerData as RecognizerSettings;
const model = await loadAcousticModel(settings);
const sessions = new Map<number, { decoder: DecoderSession; turn: number }>();
// An idle thread never collects by itself, and its garbage holds old graphs.
const idleCollection = setTimeout(() => {
  if (sessions.size === 0) collectGarbage();
}, IDLE_MS).unref();
post({ type: 'ready' });

/** A session's audio waits while it is being decoded. Other sessions go on, since their turns may be ending. */
const queues = new Map<number, Promise<void>>();
let answered = Promise.resolve();
let counted = performance.eventLoopUtilization();

port.on('message', (batch: ToWorker[]) => {
  answered = Promise.all([answered, ...batch.map(enqueue)]).then(() => {
    const before = counted;
    counted = performance.eventLoopUtilization();
    post({ type: 'done', busyMs: counted.active - before.active });
    idleCollection.refresh();
  });
});

async function enqueue(message: ToWorker): Promise<void> {
  const served = queues.get(message.session)?.then(() => serve(message)) ?? serve(message);
  queues.set(message.session, served);
  await served;
  if (queues.get(message.session) === served) queues.delete(message.session);
}

async function serve(message: ToWorker): Promise<void> {
  if (message.type === 'open') {
    const decoder = new DecoderSession(new Recognizer(model, message.graphs, settings));
    sessions.set(message.session, { decoder, turn: 0 });
  } else if (message.type === 'clip') {
    const { session, graphs, samples, output } = message;
    post({
      type: 'clip',
      session,
      recognition: await new Recognizer(model, graphs, settings).recognizeClip(samples, output),
    });
  } else if (message.type === 'close') {
    sessions.delete(message.session);
  } else if (message.type === 'catchUp') {
    post({ type: 'caughtUp', session: message.session });
  } else if (message.type === 'closeTurn') {
    sessions.get(message.session)?.decoder.closeTurn();
  } else {
    const session = sessions.get(message.session)!;
    if (session.turn !== message.turn) session.decoder.nextTurn();
    session.turn = message.turn;
    for (const event of await session.decoder.push(message.samples, message.echoDb, message.expectsYesOrNo)) {
      post({ type: 'event', session: message.session, turn: message.turn, event, arrivedMs: message.arrivedMs });
    }
  }
}
