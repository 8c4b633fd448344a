import type { ModelOutput } from '../acoustic/model.js';
import type { SessionEvent } from '../decoder-session.js';
import type { Graphs } from '../graphs.js';
import type { Recognition } from '../recognition.js';

/** These travel in batches, each of which is answered with `done`. */
export type ToWorker = { session: number } & (
  | { type: 'open'; graphs: Graphs }
  | { type: 'audio'; turn: number; samples: Int16Array; echoDb: number; expectsYesOrNo: boolean; arrivedMs: number }
  | { type: 'close' }
  | { type: 'closeTurn' }
  | { type: 'catchUp' }
  | { type: 'clip'; graphs: Graphs; samples: Int16Array; output: ModelOutput | undefined }
);

export type FromWorker =
  | { type: 'ready' }
  | { type: 'done'; busyMs: number }
  | { type: 'caughtUp'; session: number }
  | { type: 'event'; session: number; turn: number; event: SessionEvent; arrivedMs: number }
  | { type: 'clip'; session: number; recognition: Recognition };
