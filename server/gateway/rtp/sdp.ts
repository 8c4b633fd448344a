import { randomInt } from 'node:crypto';
import { isIPv4 } from 'node:net';
import { parse, type SessionDescription } from 'sdp-transform';
import { FRAME_MS, SAMPLE_RATE_HZ } from '../../audio/samples.js';
import { isPort } from '../sip/addresses.js';
import { codecOf, CODECS, type Codec } from './codecs.js';
import { formatSdes, OFFERED_SDES, readSdes, type Sdes } from './sdes.js';

export const OFFERED_KEY_PAYLOAD_TYPE = 101;
const MAX_PAYLOAD_TYPE = 127;
const MAX_LINE_LENGTH = 500;

/** RFC 3264 section 6.1. */
const ANSWERING_DIRECTION = { sendrecv: 'sendrecv', sendonly: 'recvonly', recvonly: 'sendonly', inactive: 'inactive' };

export interface RemoteMedia {
  address: string;
  port: number;
  codec: Codec;
  keyPayloadType: number | undefined;
  /** With RTP/AVP and a key, the far end would like SRTP but does not insist (RFC 8643). */
  protocol: string;
  sdes: Sdes | undefined;
  direction: keyof typeof ANSWERING_DIRECTION;
  /** The far end is not listening. */
  isHolding: boolean;
  /** Lines that decline its other streams, which an answer must list in their places (section 6). */
  declined: { before: string[]; after: string[] };
}

type Stream = SessionDescription['media'][number];

/** The first G.711 stream in an offer or answer, or the first encrypted one, with the codec that its sender likes best. */
export function readRemoteMedia(sdp: string): RemoteMedia | undefined {
  // The parser's patterns take quadratic time on long lines, and none that we read is long.
  const session = parse(
    sdp
      .split(/\r\n|\r|\n/)
      .filter((line) => line.length <= MAX_LINE_LENGTH)
      .join('\n'),
  );
  const isEncrypted = (stream: Stream) => Number(readSdes(stream.crypto) !== undefined);
  for (const stream of session.media.toSorted((one, other) => isEncrypted(other) - isEncrypted(one))) {
    const { protocol } = stream;
    const sdes = readSdes(stream.crypto);
    const address = (stream.connection ?? session.connection)?.ip ?? '';
    const codec = formatsOf(stream)
      .map((format) => codecOf(Number(format)))
      .find(Boolean);
    const isCarried = protocol === 'RTP/AVP' || (protocol === 'RTP/SAVP' && sdes);
    const isUsable = stream.type === 'audio' && isCarried && isPort(stream.port) && isIPv4(address);
    if (!codec || !isUsable) continue;
    const index = session.media.indexOf(stream);
    const direction = stream.direction ?? session.direction ?? 'sendrecv';
    const keys = stream.rtp.find(
      (format) =>
        /^telephone-event$/i.test(format.codec) && format.rate === SAMPLE_RATE_HZ && format.payload <= MAX_PAYLOAD_TYPE,
    );
    return {
      address,
      port: stream.port,
      codec,
      keyPayloadType: keys?.payload,
      protocol,
      sdes,
      direction,
      // The zero address is the older way to hold (section 8.4).
      isHolding: direction === 'sendonly' || direction === 'inactive' || address === '0.0.0.0',
      declined: {
        before: session.media.slice(0, index).map(decline),
        after: session.media.slice(index + 1).map(decline),
      },
    };
  }
  return undefined;
}

function formatsOf({ payloads }: Stream): string[] {
  // The parser gives a lone format as a number.
  return String(payloads).match(/\S+/g) ?? [];
}

function decline(stream: Stream): string {
  return `m=${stream.type} 0 ${stream.protocol} ${formatsOf(stream)[0] ?? '0'}`;
}

export interface LocalMedia {
  address: string;
  port: number;
  /** The master key and salt of what we send as SRTP. */
  master: Buffer;
}

type Audio = Pick<RemoteMedia, 'keyPayloadType' | 'protocol'> & { sdes: Omit<Sdes, 'master'> | undefined };

/** Writes our side of one call's offers and answers. */
export class LocalDescription {
  readonly #local: LocalMedia;
  readonly #sessionId = randomInt(2 ** 32);
  #version = 0;
  #media = '';

  constructor(local: LocalMedia) {
    this.#local = local;
  }

  /** Whether what we last sent holds our key. */
  get hasKey(): boolean {
    return this.#media.includes('a=crypto:');
  }

  firstOffer(isEncrypted: boolean): string {
    const audio = isEncrypted ? { protocol: 'RTP/SAVP', sdes: OFFERED_SDES } : { protocol: 'RTP/AVP', sdes: undefined };
    return this.#write(this.#audioLines(CODECS, { ...audio, keyPayloadType: OFFERED_KEY_PAYLOAD_TYPE }, 'sendrecv'));
  }

  /** Once the call has media, an offer keeps to its codec and its streams (section 8). */
  laterOffer(current: RemoteMedia): string {
    return this.answer({ ...current, direction: 'sendrecv' });
  }

  answer(remote: RemoteMedia): string {
    const audio = this.#audioLines([remote.codec], remote, ANSWERING_DIRECTION[remote.direction]);
    return this.#write([...remote.declined.before, ...audio, ...remote.declined.after]);
  }

  #audioLines(codecs: Codec[], { keyPayloadType, protocol, sdes }: Audio, direction: string): string[] {
    const keys = keyPayloadType === undefined ? [] : [{ name: 'telephone-event', payloadType: keyPayloadType }];
    const formats = [...codecs, ...keys];
    return [
      `m=audio ${this.#local.port} ${protocol} ${formats.map(({ payloadType }) => payloadType).join(' ')}`,
      ...formats.map(({ name, payloadType }) => `a=rtpmap:${payloadType} ${name}/${SAMPLE_RATE_HZ}`),
      ...keys.map(({ payloadType }) => `a=fmtp:${payloadType} 0-15`),
      ...(sdes ? [formatSdes({ ...sdes, master: this.#local.master })] : []),
      `a=ptime:${FRAME_MS}`,
      `a=${direction}`,
    ];
  }

  #write(mediaLines: string[]): string {
    const media = mediaLines.join('\r\n');
    if (media !== this.#media) this.#version++;
    this.#media = media;
    return this.latest();
  }

  /** What we last sent, to offer again with no change. */
  latest(): string {
    const host = `IN IP4 ${this.#local.address}`;
    return [
      'v=0',
      `o=- ${this.#sessionId} ${this.#version} ${host}`,
      's=putthrough',
      `c=${host}`,
      't=0 0',
      this.#media,
      '',
    ].join('\r\n');
  }
}
