// A thread that keeps SIP calls going, in a synthetic voice, and watches for anything that a caller could notice.
import { subscribe } from 'node:diagnostics_channel';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { placeTestCall } from '../../dist/gateway/test-caller.js';
import { log, SIP, url } from './harness.js';

const CALLS_AT_ONCE = 4;
const RTP_PACKET_BYTES = 172;

const seen = { calls: 0, putThrough: 0, longestRtpGapMs: 0, slowestHealthCheckMs: 0 };
let isStopping = false;
parentPort.once('message', () => (isStopping = true));

subscribe('udp.socket', ({ socket }) => {
  let lastMs;
  socket.on('message', ({ length }) => {
    if (length !== RTP_PACKET_BYTES) return;
    const nowMs = performance.now();
    seen.longestRtpGapMs = Math.max(seen.longestRtpGapMs, Math.round(nowMs - (lastMs ?? nowMs)));
    lastMs = nowMs;
  });
});

async function keepCalling(_, index) {
  await sleep(1500 * index);
  while (!isStopping) {
    const { extension } = await placeTestCall(SIP, workerData.utterances, log);
    seen.calls++;
    if (extension === workerData.extension) seen.putThrough++;
  }
}

/** The attendant answers this on the loop that serves calls. */
async function keepChecking() {
  while (!isStopping) {
    const startMs = performance.now();
    await (await fetch(`${url}/healthz`)).text();
    seen.slowestHealthCheckMs = Math.max(seen.slowestHealthCheckMs, Math.round(performance.now() - startMs));
    await sleep(20);
  }
}

await fetch(`${url}/healthz`);
await Promise.all([keepChecking(), ...Array.from({ length: CALLS_AT_ONCE }, keepCalling)]);
parentPort.postMessage(seen);
