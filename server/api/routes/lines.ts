import type { FastifyReply } from 'fastify';
import Type, { type Static } from 'typebox';
import { openingOf, Script } from '../../attendant/script.js';
import { joinSamples } from '../../audio/samples.js';
import { readPrivacy } from '../../calls/privacy.js';
import { InputError } from '../../errors.js';
import { etagOf } from '../../etag.js';
import { Line, LINE_DEFAULTS } from '../../lines/line.js';
import type { StoredLine } from '../../lines/lines.js';
import { nullable, Text, Time } from '../../schema.js';
import { speakAll, textOf } from '../../voice/prompt-library.js';
import { GREETINGS } from '../../voice/prompts.js';
import { FOR_REVIEWERS as config } from '../authentication.js';
import { promptRecordingOf } from '../prompt-recording.js';
import type { Api, Services } from '../services.js';
import { exactly, fileOf, IdParameters as params, NoContent, optional, sendWav, withFileBodies } from '../shapes.js';

const readOnlyFields = {
  etag: Text,
  recorded: Type.Array(Type.Enum(GREETINGS), { description: 'The greetings that have a recording on this line.' }),
};
const LineView = Type.Object({ ...Line.properties, ...readOnlyFields });
/** A line may be sent back as it was read. */
const LineChange = exactly(Type.Partial(LineView).properties);
const NewLine = exactly({ ...LineChange.properties, name: Line.properties.name });
const headers = Type.Object({ 'if-match': optional(Type.String({ description: "The line's ETag, as it was read." })) });
const response = { 200: LineView };

const Routing = Type.Object({
  lineId: Text,
  at: Time,
  localTime: Type.String({ description: "In the line's time zone, or else UTC, such as 2027-01-12T09:30." }),
  open: Type.Boolean(),
  closedBy: nullable(Type.Enum(['closure', 'holiday', 'hours'])),
  holiday: nullable(Text),
  action: Line.properties.whenClosed,
  says: Type.String({ description: 'What the caller hears first.' }),
  operator: nullable(Text, 'Where a caller who needs a person goes. Null if the line hangs up.'),
  lastResort: nullable(Text),
});

export function lineRoutes(api: Api, services: Services): void {
  const { lines, promptStore } = services;
  const viewOf = (stored: StoredLine): Static<typeof LineView> => ({
    ...stored.line,
    etag: etagOf(stored),
    recorded: GREETINGS.filter((prompt) => promptStore.recording({ lineId: stored.line.id, prompt, part: 1 })),
  });
  const sendLine = (reply: FastifyReply, stored: StoredLine) =>
    reply.header('ETag', etagOf(stored)).send(viewOf(stored));
  const fieldsOf = <Body extends object>(body: Body) =>
    Object.fromEntries(Object.entries(body).filter(([field]) => !Object.hasOwn(readOnlyFields, field))) as Body;

  const list = Type.Object({ lines: Type.Array(LineView) });
  api.get('/lines', { config, schema: { summary: 'List the lines', response: { 200: list } } }, () => ({
    lines: lines.all().map(viewOf),
  }));

  api.get('/lines/:id', { config, schema: { summary: 'Read a line', params, response } }, async (request, reply) =>
    sendLine(reply, lines.get(request.params.id)),
  );

  api.post(
    '/lines',
    { schema: { summary: 'Add a line', body: NewLine, response: { 201: LineView } } },
    async ({ user, body }, reply) => {
      const stored = await lines.add(user.name, fieldsOf(body));
      return sendLine(reply.code(201).header('Location', `${api.prefix}/lines/${stored.line.id}`), stored);
    },
  );

  for (const { method, summary, body, defaults } of [
    { method: 'PUT', summary: 'Replace a line', body: NewLine as typeof LineChange, defaults: LINE_DEFAULTS },
    { method: 'PATCH', summary: "Change some of a line's fields", body: LineChange, defaults: {} },
  ]) {
    api.route({
      method,
      url: '/lines/:id',
      schema: { summary, params, headers, body, response },
      async handler(request, reply) {
        const target = { id: request.params.id, etag: request.headers['if-match'] ?? request.body.etag };
        return sendLine(
          reply,
          await lines.update(request.user.name, target, { ...defaults, ...fieldsOf(request.body) }),
        );
      },
    });
  }

  api.delete(
    '/lines/:id',
    { schema: { summary: 'Remove a line', params, headers, response: { 204: NoContent } } },
    async (request, reply) => {
      await lines.remove(request.user.name, { id: request.params.id, etag: request.headers['if-match'] });
      await promptStore.refresh();
      return reply.code(204).send();
    },
  );

  const greeting = Type.Object({ id: Text, greeting: Type.Enum(GREETINGS) });
  const record = async (actor: string, target: Static<typeof greeting>, samples: Int16Array | null) => {
    await promptStore.record(
      actor,
      { lineId: lines.get(target.id).line.id, prompt: target.greeting, part: 1 },
      samples,
    );
    return viewOf(lines.get(target.id));
  };
  withFileBodies(api, (files) => {
    files.put(
      '/lines/:id/recordings/:greeting',
      { schema: { summary: "Set a line's greeting, from a WAV file", params: greeting, response } },
      async (request) => record(request.user.name, request.params, await promptRecordingOf(request, services)),
    );
  });
  api.delete(
    '/lines/:id/recordings/:greeting',
    { schema: { summary: "Remove a line's recorded greeting", params: greeting, response } },
    (request) => record(request.user.name, request.params, null),
  );
  api.get(
    '/lines/:id/speech/:greeting',
    {
      config,
      schema: { summary: 'Hear a greeting as callers will', params: greeting, response: { 200: fileOf('audio/wav') } },
    },
    async ({ params: { id, greeting: prompt } }, reply) => {
      const script = new Script({ line: lines.get(id).line, closedBy: 'hours' }, services);
      return sendWav(reply, joinSamples(await speakAll(script.piecesOf([{ prompt }]))));
    },
  );

  routingRoute(api, services);
}

function routingRoute(api: Api, services: Services): void {
  const { database, lines } = services;
  const querystring = exactly({
    to: optional(Type.String({ maxLength: 256, description: 'The dialled number.' })),
    lineId: optional(Text),
    at: optional(Type.String({ format: 'date-time', description: 'With its offset or Z. Now, by default.' })),
  });
  api.get(
    '/routing',
    { config, schema: { summary: 'Ask what happens to a call at some time', querystring, response: { 200: Routing } } },
    async ({ query: { to, lineId, at } }) => {
      if (to !== undefined && lineId !== undefined) throw new InputError('Give either to or lineId', 'to');
      const time = new Date(at ?? Date.now());
      if (Number.isNaN(time.getTime())) throw new InputError('at must be a time such as 2027-01-11T22:30:00Z', 'at');
      // In a query string, an unescaped + arrives as a space.
      const line = lineId === undefined ? lines.forNumber((to ?? '').replace(/^ /, '+')) : lines.get(lineId).line;
      const plan = lines.plan(line, time);
      const { localTime, closedBy, holiday, action } = plan;
      const opening = openingOf(plan, (await readPrivacy(database)).keepAudio);
      return {
        ...{ lineId: line.id, at: time.toISOString(), localTime, open: closedBy === null, closedBy, holiday, action },
        says: textOf(new Script(plan, services).piecesOf(opening)),
        operator: action === 'hang-up' ? null : plan.operator,
        lastResort: action === 'hang-up' ? null : plan.lastResort,
      };
    },
  );
}
