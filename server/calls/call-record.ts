import Type, { type Static } from 'typebox';
import { entryReference, nullable, Text, Time } from '../schema.js';
import { SipTrace, TransferResult } from '../stream/messages.js';

const NetworkResult = nullable(Type.Object({ ...entryReference, score: Type.Number() }));

export const Speech = Type.Object({
  durationMs: Type.Number(),
  decision: Type.Enum(['transfer', 'confirm', 'clarify', 'reject']),
  command: nullable(Text),
  candidates: Type.Array(
    Type.Object({
      ...entryReference,
      confidence: Type.Number(),
      withheld: nullable(
        Text,
        'Why it was not offered to this caller: hidden, internal, other-line, sample or removed.',
      ),
    }),
  ),
  anynode: NetworkResult,
  fsg: NetworkResult,
  nameSpan: nullable(
    Type.Object({ startMs: Type.Number(), endMs: Type.Number() }),
    "The name's place in the turn's audio.",
  ),
  sharedSurname: nullable(Text, 'Set when the turn was only a surname that several entries have.'),
  phrase: Type.Optional(
    Type.String({
      description: 'What it was taken for in place of a name: an urgent phrase, a place, a choice or an extension.',
    }),
  ),
});
export type Speech = Static<typeof Speech>;

export const Turn = Type.Object({
  at: Time,
  prompt: Text,
  /** A turn has speech, keys, or neither if the caller was silent. */
  speech: nullable(Speech),
  keys: nullable(Text),
  reply: Text,
  replyMs: nullable(Type.Number(), "From the end of the caller's speech until the reply's audio left for the gateway."),
  directoryVersion: nullable(Type.Integer()),
});
export type Turn = Static<typeof Turn>;

export const Transfer = Type.Object({
  /** Null for one of the line's own numbers. */
  entry: nullable(Type.Object(entryReference)),
  kind: Type.Optional(Type.Enum(['entry', 'fallback', 'operator', 'last-resort', 'urgent'])),
  extension: Text,
  ...TransferResult.properties,
});
export type Transfer = Static<typeof Transfer>;

/** A transfer that was due, and was not tried. */
export const Undialled = Type.Object({ entry: Type.Object(entryReference), reason: Text });
export type Undialled = Static<typeof Undialled>;

export const OUTCOMES = [
  'transferred',
  'operator',
  'handed-off',
  'hung-up',
  'failed',
  'interrupted',
  'closed',
] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const Meant = Type.Enum(['entry', 'unlisted', 'operator', 'nobody'], {
  description: 'Whom the caller asked for: an entry, someone who is not in the directory, the operator, or nobody.',
});

export const Label = Type.Object({
  meant: Meant,
  entryId: nullable(Text),
  name: nullable(Text),
  turn: nullable(Type.Integer(), 'The turn, from 1, in which they asked.'),
  by: Text,
  at: Time,
});
export type Label = Static<typeof Label>;

export const CallSummary = Type.Object({
  id: Text,
  sipCallId: nullable(Text),
  from: nullable(Text),
  to: nullable(Text, 'The line that was dialled.'),
  startedAt: Time,
  endedAt: nullable(Time),
  outcome: nullable(Type.Enum(OUTCOMES), 'Null while the call goes on.'),
  transfers: Type.Array(Transfer),
  undialled: Type.Array(Undialled),
  confidence: nullable(Type.Number(), 'Of the best candidate, the first time that the caller asked for someone.'),
  label: nullable(Label),
});
export type CallSummary = Static<typeof CallSummary>;

export const CallRecord = Type.Object({
  ...CallSummary.properties,
  turns: Type.Array(Type.Object({ ...Turn.properties, hasAudio: Type.Boolean() })),
  sip: Type.Optional(Type.Array(SipTrace, { description: "The call's SIP messages, without credentials or keys." })),
});
export type CallRecord = Static<typeof CallRecord>;
