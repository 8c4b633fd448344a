import { randomBytes, randomInt } from 'node:crypto';
import type { RemoteInfo, Socket } from 'node:dgram';
import { EventEmitter } from 'node:events';
import { FRAME_SAMPLES } from '../../audio/samples.js';
import { keyPayloads } from './keys.js';
import type { MediaClock } from './media-clock.js';
import { isSameSocket, MediaPath } from './media-path.js';
import { formatRtp, parseRtp, type RtpPacket } from './packet.js';
import { Playout } from './playout.js';
import { Receiver } from './receiver.js';
import { OFFERED_KEY_PAYLOAD_TYPE, type LocalMedia, type RemoteMedia } from './sdp.js';
import { MASTER_BYTES, SrtpReceiver, SrtpSender } from './srtp.js';
import { keyTones } from './tones.js';

const MAX_QUEUED_KEYS = 32;

/** One call's audio in both directions, as μ-law whatever the codec on the wire. */
export class RtpSession extends EventEmitter<{ audio: [Uint8Array]; key: [string] }> {
  readonly playout = new Playout();
  readonly local: LocalMedia;
  lastPacketMs = performance.now();
  hasHeardPacket = false;
  readonly #socket: Socket;
  readonly #stopClock: () => void;
  readonly #receiver = new Receiver({
    onAudio: (audio) => {
      if (!this.#remote?.isHolding) this.emit('audio', audio);
    },
    onKey: (key) => this.emit('key', key),
  });
  /** Not near the wrap, which an SRTP receiver that lost the first packets would not know of (RFC 3711 section 3.3.1). */
  readonly #sent = { ssrc: randomInt(2 ** 32), sequence: randomInt(2 ** 15), timestamp: randomInt(2 ** 32) };
  readonly #keysToSend: string[] = [];
  #keyPackets: Omit<RtpPacket, 'ssrc' | 'sequence'>[] = [];
  /** Keys for a far end that takes no events. They are played over the audio. */
  readonly #tones = new Playout();
  #remote: RemoteMedia | undefined;
  #path: MediaPath | undefined;
  #srtpSender: SrtpSender | undefined;
  #srtpReceiver: SrtpReceiver | undefined;
  #isClosed = false;

  constructor(socket: Socket, clock: MediaClock, announcedAddress: string) {
    super();
    this.#socket = socket;
    this.local = { address: announcedAddress, port: socket.address().port, master: randomBytes(MASTER_BYTES) };
    socket.on('message', this.#receive.bind(this));
    // A packet that cannot be sent is as good as lost.
    socket.on('error', () => undefined);
    this.#stopClock = clock.subscribe(this.#tick.bind(this));
  }

  /** Starts the audio, or follows a change to it. */
  connect(remote: RemoteMedia, signallingAddress?: string): void {
    if (!this.#path || !isSameSocket(remote, this.#path.announced))
      this.#path = new MediaPath(remote, signallingAddress, this.#path?.destination);
    // With the same key, what has been received must still count as replayed.
    if (remote.sdes && !this.#remote?.sdes?.master.equals(remote.sdes.master)) {
      this.#srtpReceiver = new SrtpReceiver(remote.sdes.master);
      this.#srtpSender ??= new SrtpSender(this.local.master);
    }
    this.#remote = remote;
    // Where the two ends number keys differently, peers disagree on whose number to send with.
    this.#receiver.keyPayloadTypes = [remote.keyPayloadType ?? OFFERED_KEY_PAYLOAD_TYPE, OFFERED_KEY_PAYLOAD_TYPE];
  }

  sendKey(key: string): void {
    if (this.#keysToSend.length < MAX_QUEUED_KEYS) this.#keysToSend.push(key);
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#stopClock();
    this.#socket.close();
  }

  #receive(bytes: Buffer, sender: RemoteInfo): void {
    const sdes = this.#remote?.sdes;
    const plain = sdes ? this.#srtpReceiver!.unprotect(bytes, sdes.suite) : bytes;
    const packet = plain && parseRtp(plain);
    if (!packet || !this.#path?.accepts(sender, sdes !== undefined)) return;
    this.hasHeardPacket = true;
    this.lastPacketMs = performance.now();
    this.#receiver.push(packet, this.lastPacketMs);
  }

  #tick(nowMs: number): void {
    const remote = this.#remote;
    if (!remote) return;
    this.#receiver.tick(nowMs);
    this.#sent.timestamp += FRAME_SAMPLES;
    if (remote.isHolding) return;
    const audio = this.playout.nextFrame();
    const sound = remote.codec.fromMulaw(this.#tones.queuedMs > 0 ? this.#tones.nextFrame() : audio);
    const key = this.#nextKeyPacket(remote);
    // Whoever heard that audio or reached a mark may have ended the call.
    if (this.#isClosed) return;
    const packet = formatRtp({
      marker: key?.marker ?? false,
      payloadType: key?.payloadType ?? remote.codec.payloadType,
      sequence: this.#sent.sequence++,
      timestamp: key?.timestamp ?? this.#sent.timestamp,
      ssrc: this.#sent.ssrc,
      payload: key?.payload ?? sound,
    });
    const { address, port } = this.#path!.destination;
    this.#socket.send(remote.sdes ? this.#srtpSender!.protect(packet, remote.sdes.suite) : packet, port, address);
  }

  #nextKeyPacket({ keyPayloadType: payloadType }: RemoteMedia) {
    const key = this.#keyPackets.length === 0 && this.#tones.queuedMs === 0 && this.#keysToSend.shift();
    if (!key) return this.#keyPackets.shift();
    if (payloadType === undefined) {
      this.#tones.play(keyTones(key));
    } else {
      const { timestamp } = this.#sent;
      this.#keyPackets = keyPayloads(key).map((payload, index) => ({
        marker: index === 0,
        payloadType,
        timestamp,
        payload,
      }));
    }
    return this.#keyPackets.shift();
  }
}
