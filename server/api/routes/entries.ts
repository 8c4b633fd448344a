import anyAscii from 'any-ascii';
import type { FastifyReply } from 'fastify';
import Type from 'typebox';
import { speakName } from '../../attendant/script.js';
import type { VersionedEntry } from '../../directory/entry-store.js';
import { checkEntry } from '../../directory/check-entry.js';
import { Entry } from '../../directory/entry.js';
import { searchText } from '../../directory/names.js';
import { announcedName } from '../../directory/spoken-forms.js';
import { etagOf } from '../../etag.js';
import { mapGradually } from '../../gradually.js';
import { Count, nullable, Text } from '../../schema.js';
import { FOR_REVIEWERS } from '../authentication.js';
import { Changes, EntryChange, EntryView, MAX_BULK_BYTES, NewEntry, toEdit, toEdits, viewOf } from '../entry-view.js';
import type { Api, Services } from '../services.js';
import {
  exactly,
  fileOf,
  IdParameters as params,
  NoContent,
  optional,
  pagingFields,
  sendWav,
  uploadedFile,
  withFileBodies,
  withPaging,
} from '../shapes.js';

const headers = Type.Object({
  'if-match': optional(Type.String({ description: "The entry's ETag, as it was read." })),
});
const entryResponse = { 200: EntryView };

const EntryQuery = Type.Object({
  q: optional(Type.String({ maxLength: 100, description: 'Text in a name, number, department or site.' })),
  kind: optional(Entry.properties.kind),
  visibility: optional(Entry.properties.visibility),
  department: optional(Text),
  site: optional(Text),
  source: optional(Text),
  sort: optional(Type.Enum(['name'], { description: 'Without it, entries come in the order they were loaded.' })),
  ...pagingFields,
});

export function entryRoutes(api: Api, services: Services): void {
  const { directory } = services;
  const sendEntry = (reply: FastifyReply, stored: VersionedEntry) =>
    reply.header('ETag', etagOf(stored)).send(viewOf(stored));

  const page = Type.Object({ entries: Type.Array(EntryView), total: Count });
  api.get(
    '/entries',
    {
      config: FOR_REVIEWERS,
      schema: { summary: 'Search the directory', querystring: EntryQuery, response: { 200: page } },
    },
    async ({ query }) => {
      const { q = '', source, sort, limit, offset } = withPaging(query);
      const exact = (['kind', 'visibility', 'department', 'site'] as const).filter(
        (field) => query[field] !== undefined,
      );
      let found = directory
        .allStored()
        .filter(
          (stored) =>
            (source ?? stored.source) === stored.source && exact.every((field) => stored.entry[field] === query[field]),
        );
      if (q || sort) {
        const wanted = anyAscii(q).toLowerCase();
        const texts = await mapGradually(found, (stored) => ({ stored, text: searchText(stored.entry) }));
        const matches = texts.filter(({ text }) => text.includes(wanted));
        found = (sort ? matches.sort((a, b) => (a.text < b.text ? -1 : 1)) : matches).map(({ stored }) => stored);
      }
      return { entries: await mapGradually(found.slice(offset, offset + limit), viewOf), total: found.length };
    },
  );

  api.get(
    '/entries/:id',
    { config: FOR_REVIEWERS, schema: { summary: 'Read an entry', params, response: entryResponse } },
    async (request, reply) => sendEntry(reply, directory.get(request.params.id)),
  );

  // Bodies are judged by checkEntry (hence attachValidation), so that REST and files follow the same rules in the same words.
  api.post(
    '/entries',
    { schema: { summary: 'Add an entry', body: NewEntry, response: { 201: EntryView } }, attachValidation: true },
    async ({ user, body }, reply) => {
      const [stored] = await directory.edit(user.name, [toEdit({ action: 'add', entry: body })]);
      return sendEntry(reply.code(201).header('Location', `${api.prefix}/entries/${stored!.entry.id}`), stored!);
    },
  );

  const updates = [
    { method: 'PUT', action: 'replace', summary: 'Replace an entry', body: NewEntry },
    { method: 'PATCH', action: 'change', summary: "Change some of an entry's fields", body: EntryChange },
  ] as const;
  for (const { method, action, summary, body } of updates) {
    api.route({
      method,
      url: '/entries/:id',
      schema: { summary, params, headers, body, response: entryResponse },
      attachValidation: true,
      async handler(request, reply) {
        const edit = toEdit({ action, id: request.params.id, etag: request.headers['if-match'], entry: request.body });
        const [stored] = await directory.edit(request.user.name, [edit]);
        return sendEntry(reply, stored!);
      },
    });
  }

  api.delete(
    '/entries/:id',
    { schema: { summary: 'Remove an entry', params, headers, response: { 204: NoContent } } },
    async (request, reply) => {
      await directory.edit(request.user.name, [
        { action: 'remove', id: request.params.id, etag: request.headers['if-match'] },
      ]);
      return reply.code(204).send();
    },
  );

  const results = Type.Object({ entries: Type.Array(nullable(EntryView, 'Null for one that was removed.')) });
  api.post(
    '/entries/bulk',
    {
      bodyLimit: MAX_BULK_BYTES,
      schema: {
        summary: 'Make many changes, all or none',
        body: exactly({ changes: Changes }),
        response: { 200: results },
      },
    },
    async ({ user, body }) => {
      const entries = await directory.edit(user.name, toEdits(body.changes));
      return { entries: entries.map((stored) => stored && viewOf(stored)) };
    },
  );

  nameSoundRoutes(api, services);
}

function nameSoundRoutes(api: Api, { directory, jobs, trials }: Services): void {
  const voice = { speak: (text: string) => trials.speak('attendant', text) };
  const wavResponse = { 200: fileOf('audio/wav') };

  api.get(
    '/entries/:id/speech',
    { config: FOR_REVIEWERS, schema: { summary: 'Hear a name as callers will', params, response: wavResponse } },
    async (request, reply) => {
      const { entry } = directory.get(request.params.id);
      return sendWav(reply, await speakName(entry, directory, voice.speak));
    },
  );

  const Unsaved = exactly({ name: Entry.properties.name, pronunciations: optional(Entry.properties.pronunciations) });
  api.post(
    '/speech',
    {
      config: FOR_REVIEWERS,
      schema: { summary: 'Hear a name or pronunciation before saving it', body: Unsaved, response: wavResponse },
    },
    async ({ body }, reply) =>
      sendWav(reply, await voice.speak(announcedName(checkEntry({ id: 'unsaved', extension: null, ...body })))),
  );

  withFileBodies(api, (files) => {
    files.put(
      '/entries/:id/recording',
      { schema: { summary: 'Set the recorded name, from a WAV file', params, headers, response: entryResponse } },
      async (request) => {
        const samples = await jobs.run('decodeWav', uploadedFile(request));
        return viewOf(
          await directory.recordName(
            request.user.name,
            { id: request.params.id, etag: request.headers['if-match'] },
            samples,
          ),
        );
      },
    );
  });

  api.delete(
    '/entries/:id/recording',
    { schema: { summary: 'Go back to the synthetic name', params, headers, response: entryResponse } },
    async (request) =>
      viewOf(
        await directory.recordName(
          request.user.name,
          { id: request.params.id, etag: request.headers['if-match'] },
          null,
        ),
      ),
  );
}
