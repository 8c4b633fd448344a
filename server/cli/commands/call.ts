import { pino } from 'pino';
import { readWav } from '../../audio/wav.js';
import type { CallRecord, CallSummary, Turn } from '../../calls/call-record.js';
import { InputError, messageOf } from '../../errors.js';
import { placeTestCall } from '../../gateway/test-caller.js';
import { Voice } from '../../voice/voice.js';
import { adminHeaders, explainProblem } from '../readiness.js';
import { attendantUrl, readSettings, sipAddress, type Settings } from '../settings.js';

const MAX_TEXT_LENGTH = 300;

export interface CallOptions {
  say?: string[];
  to: string;
}

export async function call(files: string[], { say = [], to }: CallOptions): Promise<void> {
  if (files.length + say.length === 0) throw new InputError('Give a WAV file, or --say "can I talk to …"');
  const settings = readSettings();
  const utterances = [...(await Promise.all(files.map(readWav))), ...(await synthesize(say))];
  const problem = await explainProblem(settings);
  if (problem) throw new InputError(problem);

  const server = {
    address: settings.SIP_HOST,
    port: settings.SIP_PORT,
    user: to,
    isEncrypted: settings.SRTP === 'required',
  };
  console.log(`Calling ${sipAddress(settings, to)}`);
  const { sipCallId, extension } = await placeTestCall(server, utterances, pino({ level: 'warn' }));
  try {
    printTurns(await fetchTurns(settings, sipCallId));
  } catch (error) {
    console.error(`The turns could not be read from the call log: ${messageOf(error)}`);
  }
  if (extension === undefined) {
    console.log('Not transferred. To answer a question, add a turn: --say yes');
    process.exitCode = 1;
  } else {
    console.log(`Transferred to extension ${extension}`);
  }
}

async function synthesize(texts: string[]): Promise<Int16Array[]> {
  if (texts.length === 0) return [];
  if (texts.some((text) => text.length > MAX_TEXT_LENGTH))
    throw new InputError(`--say takes at most ${MAX_TEXT_LENGTH} characters`);
  const voice = new Voice('rms');
  return Promise.all(texts.map((text) => voice.speak(text))).finally(() => voice.close());
}

async function fetchTurns(settings: Settings, sipCallId: string): Promise<Turn[]> {
  const headers = await adminHeaders(settings);
  const get = async (path: string): Promise<unknown> => {
    const response = await fetch(`${attendantUrl(settings)}/api/v1/${path}`, { headers });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return response.json();
  };
  const { calls } = (await get(`calls?sipCallId=${sipCallId}`)) as { calls: CallSummary[] };
  return calls[0] ? ((await get(`calls/${calls[0].id}`)) as CallRecord).turns : [];
}

function printTurns(turns: Turn[]): void {
  if (turns[0]) console.log(`Attendant: ${turns[0].prompt}`);
  for (const turn of turns) console.log(`Heard:     ${describe(turn)}\nAttendant: ${turn.reply}`);
}

function describe({ speech, keys }: Turn): string {
  if (!speech) return keys ? `the keys ${keys}` : 'nothing';
  if (speech.phrase) return `"${speech.phrase}"`;
  if (speech.command) return `"${speech.command}"`;
  if (speech.sharedSurname) return `the surname ${speech.sharedSurname}`;
  const [best] = speech.candidates;
  if (!best) return 'no name';
  const withheld = best.withheld ? `, but it is not offered: ${best.withheld}` : '';
  const networks = `anynode: ${speech.anynode?.name ?? 'none'}; grammar: ${speech.fsg?.name ?? 'none'}`;
  return `${best.name}, confidence ${best.confidence.toFixed(2)}: ${speech.decision} (${networks})${withheld}`;
}
