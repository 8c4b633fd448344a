import type { SipTrace } from '../stream/messages.js';

const MAX_SIP_TRACES = 60;
const MAX_SIP_TRACES_LENGTH = 64_000;
const OPENING_TRACES = 6;

/** Past the limits, messages go from the middle: how a call began and how it ended tell the most. */
export function boundSipTraces(traces: readonly SipTrace[]): SipTrace[] {
  const kept = [...traces];
  let length = kept.reduce((sum, { text }) => sum + text.length, 0);
  while (kept.length > MAX_SIP_TRACES || length > MAX_SIP_TRACES_LENGTH) {
    length -= kept.splice(Math.min(OPENING_TRACES, kept.length - 1), 1)[0]!.text.length;
  }
  return kept;
}
