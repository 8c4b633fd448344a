import { parse } from 'node:querystring';
import type { FastifyReply } from 'fastify';
import Type from 'typebox';
import { Text } from '../../schema.js';
import type { TransferResult } from '../../stream/messages.js';
import { refuseUnsigned } from '../authentication.js';
import type { Api } from '../services.js';
import type { TwilioSettings } from './settings.js';
import type { TwilioCalls } from './twilio-calls.js';
import { PATHS, twimlOf, type Instruction } from './twiml.js';

const CallSid = Type.String({ pattern: '^\\w{1,64}$' });
const Form = Type.Object({
  CallSid,
  ...Type.Partial(
    Type.Object({
      From: Text,
      To: Text,
      ForwardedFrom: Text,
      CallStatus: Text,
      DialCallStatus: Text,
      DialSipResponseCode: Text,
    }),
  ).properties,
});
const schema = { hide: true, body: Form };

/** By DialCallStatus. Any other is a failure. */
const RESULTS = new Map<string | undefined, TransferResult['result']>([
  ['completed', 'answered'],
  ['answered', 'answered'],
  ['busy', 'busy'],
  ['no-answer', 'no-answer'],
]);

/** A call that this node does not know has outlived a restart, or began on another node. It gets the operator. */
export function twilioWebhooks(api: Api, calls: TwilioCalls, settings: TwilioSettings): void {
  const instruct = (reply: FastifyReply, instruction: Instruction) =>
    reply.type('text/xml; charset=utf-8').send(twimlOf(instruction, settings));

  api.removeAllContentTypeParsers();
  api.addContentTypeParser('application/x-www-form-urlencoded', { parseAs: 'string' }, (_request, text, done) => {
    done(null, parse(text as string));
  });
  api.addHook('preValidation', async (request, reply) => refuseUnsigned(request, reply, settings));

  api.post(PATHS.voice, { schema }, ({ body }, reply) =>
    instruct(reply, (calls.find(body.CallSid) ?? calls.add(body)).instruction),
  );

  api.post(PATHS.afterStream, { schema }, ({ body }, reply) => {
    const call = calls.find(body.CallSid) ?? calls.add(body);
    if (body.CallStatus === 'completed') call.callerLeft();
    else call.afterStream();
    return instruct(reply, call.instruction);
  });

  // The form here is about the leg that was dialled, and not the caller's.
  const params = Type.Object({ callSid: CallSid });
  api.post(`${PATHS.answered}/:callSid`, { schema: { ...schema, params } }, ({ params, body }, reply) => {
    if (body.CallStatus === 'in-progress' || body.CallStatus === 'answered')
      calls.find(params.callSid)?.afterDial('answered', null);
    return reply.code(204).send();
  });

  api.post(PATHS.afterDial, { schema }, ({ body }, reply) => {
    const result = RESULTS.get(body.DialCallStatus) ?? 'failed';
    const sipStatus = /^\d{3}$/.test(body.DialSipResponseCode ?? '') ? Number(body.DialSipResponseCode) : null;
    const known = calls.find(body.CallSid);
    const call = known ?? calls.add(body);
    if (known && (result === 'answered' || body.CallStatus !== 'completed')) call.afterDial(result, sipStatus);
    else if (result === 'answered' || body.CallStatus === 'completed') call.callerLeft();
    else call.afterStream();
    return instruct(reply, call.instruction);
  });
}
