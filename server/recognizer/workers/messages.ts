import type { SessionEvent } from '../decoder-session.js';
import type { Graphs } from '../graphs.js';

export type ToWorker = { session: number } & (
  | { type: 'open'; graphs: Graphs }
  | { type: 'audio'; turn: number; samples: Int16Array; echoDb: number }
  | { type: 'close' }
);

export type FromWorker = { type: 'ready' } | { type: 'event'; session: number; turn: number; event: SessionEvent };
