import { randomUUID } from 'node:crypto';
import type { FastifyPluginCallbackTypebox } from '@fastify/type-provider-typebox';
import anyAscii from 'any-ascii';
import Type from 'typebox';
import type { Directory } from '../directory/directory.js';
import { checkEntry, Entry } from '../directory/entry.js';
import { InputError } from '../errors.js';
import { DEFAULT_LIMIT, pagingFields } from './paging.js';

const params = Type.Object({ id: Type.String() });
const EntryChange = Type.Partial(Entry);
const NewEntry = Type.Object({
  ...EntryChange.properties,
  name: Entry.properties.name,
  extension: Entry.properties.extension,
});
const DEFAULTS = { department: null, aliases: [] };

// Bodies are judged by checkEntry (hence attachValidation), so that REST and files follow the same rules in the same words.
export const entryRoutes: FastifyPluginCallbackTypebox<{ directory: Directory }> = (app, { directory }, done) => {
  const querystring = Type.Object({ q: Type.Optional(Type.String({ maxLength: 100 })), ...pagingFields });
  const page = Type.Object({ entries: Type.Array(Entry), total: Type.Integer() });
  app.get('/entries', { schema: { querystring, response: { 200: page } } }, ({ query }) => {
    const { q = '', limit = DEFAULT_LIMIT, offset = 0 } = query;
    const found = q ? directory.all().filter(matching(q)) : directory.all();
    return { entries: found.slice(offset, offset + limit), total: found.length };
  });

  app.get('/entries/:id', { schema: { params, response: { 200: Entry } } }, (request) =>
    directory.get(request.params.id),
  );

  app.post(
    '/entries',
    { schema: { body: NewEntry, response: { 201: Entry } }, attachValidation: true },
    async (request, reply) => {
      const entry = await directory.add(checkEntry({ id: randomUUID(), ...DEFAULTS, ...fieldsOf(request.body) }));
      return reply.code(201).header('Location', `${app.prefix}/entries/${entry.id}`).send(entry);
    },
  );

  app.put(
    '/entries/:id',
    { schema: { params, body: NewEntry, response: { 200: Entry } }, attachValidation: true },
    (request) =>
      directory.update(request.params.id, ({ id }) => checkEntry({ id, ...DEFAULTS, ...fieldsOf(request.body) })),
  );

  app.patch(
    '/entries/:id',
    { schema: { params, body: EntryChange, response: { 200: Entry } }, attachValidation: true },
    (request) =>
      directory.update(request.params.id, (current) => checkEntry({ ...current, ...fieldsOf(request.body) })),
  );

  app.delete('/entries/:id', { schema: { params } }, async (request, reply) => {
    await directory.remove(request.params.id);
    return reply.code(204).send();
  });
  done();
};

function fieldsOf(body: unknown): object {
  if (typeof body === 'object' && body !== null && !Array.isArray(body)) return body;
  throw new InputError('The body must be a JSON object');
}

function matching(query: string): (entry: Entry) => boolean {
  const fold = (text: string) => anyAscii(text).toLowerCase();
  const wanted = fold(query);
  return ({ name, extension, department, aliases }) =>
    fold([name, extension, department, ...aliases].join('\n')).includes(wanted);
}
