import Type, { type Static, type TProperties, type TSchema } from 'typebox';
import { Compile } from 'typebox/compile';
import { DIALLABLE } from '../extension.js';

/*
 * Twilio's Media Streams messages, with our own for what those lack: admission, transfer, hang-up and health.
 * Only the fields that are read are listed; others pass unchecked. docs/media-stream.md has the whole format.
 */

export const MAX_MESSAGE_BYTES = 256 * 1024;
export const MEDIA_FORMAT = { encoding: 'audio/x-mulaw', sampleRate: 8000, channels: 1 } as const;

const message = <Name extends string, Fields extends TProperties>(event: Name, fields: Fields) =>
  Type.Object({ event: Type.Literal(event), ...fields });
const Text = Type.String({ maxLength: 256 });
const Extension = Type.String({ pattern: DIALLABLE.source });
const Media = message('media', { media: Type.Object({ payload: Type.String({ pattern: '^[A-Za-z0-9+/]*={0,2}$' }) }) });
const Mark = message('mark', { mark: Type.Object({ name: Text }) });

/** Offered in `start` and accepted in `admit`: both sides may then send audio as binary frames of bare mu-law. */
const binaryMedia = Type.Optional(Type.Boolean());

export const MAX_SIP_TEXT_LENGTH = 8192;
/** One SIP message of a call, with credentials and keys taken out. */
export const SipTrace = Type.Object({
  direction: Type.Enum(['received', 'sent']),
  /** Since the call's INVITE came. */
  atMs: Type.Integer({ minimum: 0 }),
  text: Type.String({ maxLength: MAX_SIP_TEXT_LENGTH }),
});
export type SipTrace = Static<typeof SipTrace>;

export const TransferResult = Type.Object({
  /** `handed-off`: the phone system took the call, and did not say what became of it. */
  result: Type.Enum(['answered', 'handed-off', 'busy', 'no-answer', 'failed']),
  method: Type.Enum(['refer', 'bridge']),
  sipStatus: Type.Union([Type.Integer(), Type.Null()]),
});
export type TransferResult = Static<typeof TransferResult>;

const CallStart = Type.Object({
  streamSid: Text,
  callSid: Text,
  binaryMedia,
  mediaFormat: Type.Object({
    encoding: Type.Literal(MEDIA_FORMAT.encoding),
    sampleRate: Type.Literal(MEDIA_FORMAT.sampleRate),
    channels: Type.Literal(MEDIA_FORMAT.channels),
  }),
  customParameters: Type.Optional(
    Type.Partial(
      Type.Object({ from: Text, to: Text, sipCallId: Text, sourceAddress: Text, forwardedBy: Text, pass: Text }),
    ),
  ),
});
export type CallStart = Static<typeof CallStart>;

const ToAttendant = Type.Union([
  message('connected', {}),
  message('start', { start: CallStart }),
  Media,
  message('dtmf', { dtmf: Type.Object({ digit: Type.String({ pattern: '^[0-9*#A-D]$' }) }) }),
  Mark,
  message('stop', {}),
  message('transferred', { transferred: TransferResult }),
  message('sip', { sip: SipTrace }),
  message('health', { problem: Type.Union([Type.String({ maxLength: 1000 }), Type.Null()]) }),
]);
export type ToAttendant = Static<typeof ToAttendant>;

const ToGateway = Type.Union([
  Media,
  Mark,
  message('clear', {}),
  message('admit', {
    admit: Type.Object({ fallbackExtension: Extension, lastResortExtension: Type.Optional(Extension), binaryMedia }),
  }),
  message('transfer', { transfer: Type.Object({ extension: Extension }) }),
  message('hangup', {}),
]);
export type ToGateway = Static<typeof ToGateway>;

function parser<Schema extends TSchema>(schema: Schema) {
  const validator = Compile(schema);
  return (text: string): Static<Schema> | undefined => {
    try {
      const value: unknown = JSON.parse(text);
      return validator.Check(value) ? value : undefined;
    } catch {
      return undefined;
    }
  };
}

/** These give undefined for anything that is not such a message. */
export const parseToAttendant = parser(ToAttendant);
export const parseToGateway = parser(ToGateway);

export function encodePayload(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('base64');
}

export function decodePayload(payload: string): Uint8Array {
  return Buffer.from(payload, 'base64');
}
