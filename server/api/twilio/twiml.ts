import type { DialTarget } from './dial-target.js';
import type { TwilioSettings } from './settings.js';

export const PATHS = {
  voice: '/twilio/voice',
  afterStream: '/twilio/after-stream',
  answered: '/twilio/answered',
  afterDial: '/twilio/after-dial',
} as const;

/** Twilio rings for no less. */
const MIN_RING_SECONDS = 5;

/** What Twilio is to do with a call next. */
export type Instruction =
  | { verb: 'connect'; pass: string }
  | { verb: 'dial'; target: DialTarget; callSid: string; callerId: string | undefined }
  | { verb: 'hang-up' };

export function streamOrigin(publicUrl: string): string {
  return publicUrl.replace(/^https/, 'wss');
}

export function twimlOf(instruction: Instruction, settings: TwilioSettings): string {
  return `<?xml version="1.0" encoding="UTF-8"?>${element('Response', {}, verbsOf(instruction, settings))}`;
}

function verbsOf(instruction: Instruction, { publicUrl, ringSeconds }: TwilioSettings): string {
  switch (instruction.verb) {
    case 'connect': {
      // A stream's URL may hold no query, and what follows <Connect> runs when the socket closes.
      const pass = element('Parameter', { name: 'pass', value: instruction.pass });
      const stream = element('Stream', { url: `${streamOrigin(publicUrl)}/media` }, pass);
      return element('Connect', {}, stream) + element('Redirect', {}, escape(publicUrl + PATHS.afterStream));
    }
    case 'dial': {
      // The action is asked for only when the two have finished talking, so the answer is reported by itself.
      const { target, callSid, callerId } = instruction;
      const report = { statusCallbackEvent: 'answered', statusCallback: `${publicUrl}${PATHS.answered}/${callSid}` };
      const timeout = String(Math.max(MIN_RING_SECONDS, ringSeconds));
      const noun = element(target.noun, report, escape(target.address));
      return element('Dial', { action: publicUrl + PATHS.afterDial, timeout, callerId }, noun);
    }
    case 'hang-up':
      return element('Hangup');
  }
}

function element(name: string, attributes: Record<string, string | undefined> = {}, content = ''): string {
  const written = Object.entries(attributes).map(([key, value]) => (value ? ` ${key}="${escape(value)}"` : ''));
  return `<${name}${written.join('')}${content ? `>${content}</${name}>` : '/>'}`;
}

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
