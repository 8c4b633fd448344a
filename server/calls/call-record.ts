import Type, { type Static, type TSchema } from 'typebox';
import { TransferResult } from '../stream/messages.js';

const nullable = <Schema extends TSchema>(schema: Schema) => Type.Union([schema, Type.Null()]);
const Text = Type.String();
const Time = Type.String({ format: 'date-time' });
/** The name is kept too, so that a call still reads right after its entry is changed or removed. */
const entryFields = { id: Text, name: Text };
const NetworkResult = nullable(Type.Object({ ...entryFields, score: Type.Number() }));

export const Turn = Type.Object({
  at: Time,
  prompt: Text,
  /** A turn has speech, keys, or neither if the caller was silent. */
  speech: nullable(
    Type.Object({
      durationMs: Type.Number(),
      decision: Type.Enum(['transfer', 'confirm', 'clarify', 'reject']),
      command: nullable(Text),
      candidates: Type.Array(Type.Object({ ...entryFields, confidence: Type.Number() })),
      anynode: NetworkResult,
      fsg: NetworkResult,
    }),
  ),
  keys: nullable(Text),
  reply: Text,
});
export type Turn = Static<typeof Turn>;

export const Transfer = Type.Object({
  /** Null for the operator. */
  entry: nullable(Type.Object(entryFields)),
  extension: Text,
  ...TransferResult.properties,
});
export type Transfer = Static<typeof Transfer>;

const Outcome = Type.Enum(['transferred', 'operator', 'handed-off', 'hung-up', 'failed', 'interrupted']);
export type Outcome = Static<typeof Outcome>;

export const CallSummary = Type.Object({
  id: Text,
  sipCallId: nullable(Text),
  from: nullable(Text),
  to: nullable(Text),
  startedAt: Time,
  endedAt: nullable(Time),
  /** Null while the call goes on. */
  outcome: nullable(Outcome),
  transfers: Type.Array(Transfer),
});
export type CallSummary = Static<typeof CallSummary>;

export const CallRecord = Type.Object({ ...CallSummary.properties, turns: Type.Array(Turn) });
export type CallRecord = Static<typeof CallRecord>;
