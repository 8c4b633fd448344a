// Call after call through /media, as fast as they are served, to see whether memory stays flat.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { WebSocket } from 'ws';
import { MULAW_SILENCE } from '../../../dist/audio/g711.js';
import { MEDIA_FORMAT } from '../../../dist/stream/messages.js';
import { token, url } from '../harness.js';
import { describeCpu } from './processes.js';

const CALLS_AT_ONCE = 4;
const REPORTS = 10;
/** Long enough to end a turn, or to leave a question unanswered. So every call ends in a transfer. */
const SILENCE = Buffer.alloc(6500 * 8, MULAW_SILENCE);

async function call({ audio }, number) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/media`, { headers: { Authorization: `Bearer ${token}` } });
  const send = (event, fields) => socket.send(JSON.stringify({ event, [event]: fields }));
  let [hasSpoken, isTransferred] = [false, false];
  socket.on('message', (data, isBinary) => {
    const { event, mark } = isBinary ? {} : JSON.parse(data);
    if (event === 'mark') {
      send('mark', mark);
      socket.send(hasSpoken ? SILENCE : Buffer.concat([audio, SILENCE]));
      hasSpoken = true;
    } else if (event === 'transfer') {
      send('transferred', { result: 'answered', method: 'refer', sipStatus: 200 });
      send('stop', {});
      isTransferred = true;
      socket.close();
    }
  });
  await once(socket, 'open');
  const [callSid, customParameters] = [randomUUID(), { from: String(5_550_000_000 + number) }];
  send('start', { streamSid: callSid, callSid, mediaFormat: MEDIA_FORMAT, binaryMedia: true, customParameters });
  send('sip', { direction: 'received', atMs: 0, text: `INVITE ${callSid.repeat(20)}` });
  await once(socket, 'close');
  return isTransferred;
}

async function heapMb() {
  const text = await (await fetch(`${url}/metrics`)).text();
  return /^putthrough_nodejs_heap_size_used_bytes (\d+)/m.exec(text)[1] / 2 ** 20;
}

export async function soak(total, requests, processes) {
  const [startMs, cpuBefore] = [performance.now(), processes.cpuMs()];
  let [started, transferred] = [0, 0];
  for (let report = 0; report <= REPORTS; report++) {
    const keepCalling = async () => {
      while (started < (total * report) / REPORTS) {
        if (await call(requests[started % requests.length], started++)) transferred++;
      }
    };
    await Promise.all(Array.from({ length: CALLS_AT_ONCE }, keepCalling));
    const [residentMb, usedMb] = [processes.memoryMb(), await heapMb()].map(Math.round);
    console.log(`After ${started} calls: ${residentMb} MB resident, ${usedMb} MB in the attendant's heap`);
  }
  const seconds = Math.round((performance.now() - startMs) / 1000);
  console.log(`${transferred} of ${total} were transferred, in ${seconds} s`);
  console.log(describeCpu(cpuBefore, processes.cpuMs(), total));
}
