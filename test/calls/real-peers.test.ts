import { execFile } from 'node:child_process';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { mulaw } from '../../server/audio/g711.js';
import { amplitudeAt, speech, tone } from '../support/audio.js';
import { startBaresip } from '../support/baresip.js';
import { DRACHTIO_KIND } from '../support/drachtio.js';
import { freePort, LOOPBACK, needProgram, scratchFile } from '../support/environment.js';
import { drachtioSettings } from '../support/gateway.js';
import { startServer } from '../support/server.js';

const REQUEST = 'can I talk to Margaret Sullivan please';

test.concurrent.for(['embedded stack', DRACHTIO_KIND])(
  'baresip asks for a name in synthetic speech and ends up talking to a second baresip, through the %s',
  async (backEnd, context) => {
    const { expect, onTestFinished } = context;
    needProgram(context, 'baresip');
    const [callerPort, calleePort] = [await freePort(), await freePort()];
    const server = await startServer({
      PBX: `${LOOPBACK}:${calleePort}`,
      ...(backEnd === DRACHTIO_KIND && (await drachtioSettings(onTestFinished)).settings),
    });
    onTestFinished(server.stop);
    const callee = startBaresip({ user: '2001', port: calleePort, microphone: tone(700, 30_000) });
    onTestFinished(callee.stop);
    await expect.poll(() => callee.output).toContain('baresip is ready');

    // baresip starts its file again for the second call, so the callee hears the request as well.
    const microphone = await speech(3000, REQUEST, 25_000);
    const command = `/dial sip:attendant@${LOOPBACK}:${server.settings.SIP_PORT}`;
    const caller = startBaresip({ user: 'caller', port: callerPort, microphone, command });
    onTestFinished(caller.stop);

    await expect.poll(() => amplitudeAt(700, caller.heard().slice(-4000)), { timeout: 30_000 }).toBeGreaterThan(4000);
    await expect.poll(() => callee.heard().some((sample) => sample > 2000)).toBe(true);
    // The two may be talking before the call has left the attendant.
    const calls = async () => (await server.api('calls')).calls;
    await expect
      .poll(calls)
      .toMatchObject([
        { from: 'caller', outcome: 'transferred', transfers: [{ extension: '2001', method: 'refer', sipStatus: 200 }] },
      ]);
  },
);

test(
  'sipp completes 200 of 200 spoken transfers with 10% of SIP packets lost',
  { timeout: 180_000 },
  async (context) => {
    needProgram(context, 'sipp');
    const server = await startServer();
    onTestFinished(server.stop);
    const folder = dirname(scratchFile('speech.ulaw', mulaw.encode(await speech(3000, REQUEST, 1000))));
    const options = {
      '-sf': join(import.meta.dirname, '../scenarios/spoken-transfer.xml'),
      '-i': LOOPBACK,
      '-p': await freePort(),
      '-mi': LOOPBACK,
      '-mp': await freePort(),
      '-ci': LOOPBACK,
      '-m': 200,
      '-r': 8,
      '-l': 200,
      '-lost': 10,
      '-max_invite_retrans': 7,
      // When its 202 is lost, sipp has moved on by the time the REFER is repeated, and would abort the call for it.
      '-default_behaviors': 'all,-abortunexp',
      '-timeout': '150s',
    };
    const args = [`${LOOPBACK}:${server.settings.SIP_PORT}`, ...Object.entries(options).flat().map(String), '-nostdin'];
    const { stdout, stderr } = await promisify(execFile)('sipp', args, { cwd: folder }).catch((failure) => failure);

    expect(stdout, stderr).toMatch(/Successful call +\| +\d+ +\| +200\b/);
    const isPutThrough = ({ outcome, transfers }) => outcome === 'transferred' && transfers[0].extension === '2001';
    await expect.poll(async () => (await server.api('calls')).calls.filter(isPutThrough)).toHaveLength(200);

    // The scenario redials after a 503, which only a want of CPU excuses: not a leak of calls or ports, nor a fault.
    const logs = server.logs();
    const shed = logs.filter(({ msg, reason }) => msg === 'Refused a call' && reason === 'overloaded');
    expect(logs.filter(({ msg }) => msg.endsWith('refusing the call'))).toHaveLength(shed.length);
    expect(logs.filter(({ msg }) => /^Refused a call: (?!.*leaving late)/.test(msg))).toEqual([]);
  },
);
