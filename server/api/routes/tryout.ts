import type { FastifyReply } from 'fastify';
import Type from 'typebox';
import { mulaw } from '../../audio/g711.js';
import { hasRealCall } from '../../calls/real-calls.js';
import { SAMPLE_SOURCE } from '../../directory/entry-store.js';
import { DEFAULT_OPERATOR } from '../../extension.js';
import { DEFAULT_LINE_ID } from '../../lines/line.js';
import { Count, nullable, Text } from '../../schema.js';
import { FOR_REVIEWERS as config } from '../authentication.js';
import type { Api, Services } from '../services.js';
import { fileOf, Sentence, uploadedFile, withFileBodies } from '../shapes.js';

/** 8 kHz μ-law with no header: RFC 2046 section 4.3. */
const MULAW_TYPE = 'audio/basic';

const doneWhen = (description: string) => Type.Boolean({ description });
const Checklist = Type.Object({
  operator: Type.Object({
    isDone: doneWhen('One is chosen for the default line, or has answered a call from a phone system.'),
    extension: Text,
  }),
  directory: Type.Object({
    isDone: doneWhen('It has entries, and none is from the sample.'),
    entries: Count,
    sampleEntries: Count,
  }),
  phoneSystem: Type.Object({
    isDone: doneWhen('A call has come from one, and calls can be taken now.'),
    sipAddress: Text,
    problem: nullable(Text, 'Why calls cannot be taken.'),
  }),
  testTransfer: Type.Object({ isDone: doneWhen('A call from a phone system has been put through.') }),
});

/** For trying the attendant from a browser, and for going live. */
export function tryoutRoutes(api: Api, services: Services): void {
  const { attendant, database, directory, jobs, lines, sipAddress, trials } = services;

  api.get(
    '/checklist',
    { config, schema: { summary: 'See what is left to do before going live', response: { 200: Checklist } } },
    async () => {
      const stored = directory.allStored();
      const sampleEntries = stored.filter(({ source }) => source === SAMPLE_SOURCE).length;
      const { problem } = attendant;
      const { line } = lines.get(DEFAULT_LINE_ID);
      // As if it were open, since after hours another number may stand in.
      const { operator } = lines.plan({ ...line, hours: null, holidays: [], closure: null }, new Date());
      const isChosen = line.operator !== null || operator !== DEFAULT_OPERATOR;
      return {
        operator: {
          isDone: isChosen || (await hasRealCall(database, ['operator'])),
          extension: operator,
        },
        directory: { isDone: stored.length > 0 && sampleEntries === 0, entries: stored.length, sampleEntries },
        phoneSystem: { isDone: problem === null && (await hasRealCall(database)), sipAddress, problem },
        testTransfer: { isDone: await hasRealCall(database, ['transferred', 'handed-off']) },
      };
    },
  );

  const response = { 200: fileOf(MULAW_TYPE) };
  const sendMulaw = (reply: FastifyReply, samples: Int16Array) => reply.type(MULAW_TYPE).send(mulaw.encode(samples));
  api.post(
    '/utterances/text',
    { config, schema: { summary: 'Turn a sentence into synthetic speech for /media', body: Sentence, response } },
    async ({ body }, reply) => sendMulaw(reply, await trials.speak('caller', body.text)),
  );
  withFileBodies(api, (files) => {
    files.post(
      '/utterances/audio',
      { config, schema: { summary: 'Turn a WAV file into audio for /media', response } },
      async (request, reply) => sendMulaw(reply, await jobs.run('decodeWav', uploadedFile(request))),
    );
  });
}
