import type { FastifyReply } from 'fastify';
import Type from 'typebox';
import { EXPORT_TYPES } from '../../directory/export.js';
import { Mapping, readColumnPairs } from '../../directory/import/columns.js';
import { listImports, readImport } from '../../directory/import/history.js';
import { listMappings, readMapping, saveMapping } from '../../directory/import/mappings.js';
import { FILE_SOURCE, SOURCE_NAME } from '../../directory/import/plan.js';
import { ImportRecord, ImportReport } from '../../directory/import/report.js';
import { Text } from '../../schema.js';
import { audit, AuditEvent } from '../../store/audit-trail.js';
import { SyncStatus } from '../ldap-sync.js';
import type { Api, Services } from '../services.js';
import {
  asDownload,
  exactly,
  fileOf,
  Flag,
  IdParameters,
  NoContent,
  optional,
  pagingFields,
  uploadedFile,
  withFileBodies,
  withPaging,
} from '../shapes.js';

const fileName = 'The file';
const fileFields = {
  encoding: optional(Type.String({ maxLength: 40, description: 'Such as windows-1252. By default it is detected.' })),
  sheet: optional(Type.String({ description: 'Of a workbook in which several could be the list.' })),
};
const applyFields = {
  dryRun: Flag,
  confirmRemoval: optional(Type.Boolean({ description: 'Needed to remove more than a fifth of the directory.' })),
  ifVersion: optional(Type.Integer({ description: "A dry run's directoryVersion." })),
};
const ImportQuery = exactly({
  ...applyFields,
  ...fileFields,
  mode: optional(Type.Enum(['replace', 'merge'], { default: 'replace' })),
  source: optional(Type.String({ pattern: SOURCE_NAME.source, default: FILE_SOURCE })),
  mapping: optional(Type.String({ description: 'The name of a saved mapping.' })),
  column: optional(Type.Union([Text, Type.Array(Text)], { description: 'COLUMN=HEADING; may be repeated.' })),
});
const reportResponse = { 200: ImportReport };

export function importRoutes(api: Api, services: Services): void {
  const { database, directory, dialPolicy, jobs, ldap } = services;
  const sendReport = async (reply: FastifyReply, { json }: { json: Uint8Array }) => {
    await directory.refresh();
    return reply.type('application/json; charset=utf-8').send(json);
  };

  withFileBodies(api, (files) => {
    files.post(
      '/imports',
      {
        schema: {
          summary: 'Import a CSV, TSV, xlsx, vCard or JSON file',
          querystring: ImportQuery,
          response: reportResponse,
        },
      },
      async (request, reply) => {
        const { mapping: mappingName, column = [], mode = 'replace', source = FILE_SOURCE, ...query } = request.query;
        const saved = mappingName === undefined ? {} : await readMapping(database, mappingName);
        const mapping = { ...saved, ...readColumnPairs([column].flat(), 'column') };
        const options = { ...query, mode, source, mapping, fileName, dialPolicy, actor: request.user.name };
        return sendReport(reply, await jobs.run('importFile', uploadedFile(request), options));
      },
    );
    files.post(
      '/imports/headings',
      {
        schema: {
          summary: "List a file's headings, to make a mapping from",
          querystring: exactly(fileFields),
          response: { 200: Type.Object({ headings: Type.Array(Text) }) },
        },
      },
      async (request) => ({
        headings: await jobs.run('readHeadings', uploadedFile(request), { ...request.query, fileName }),
      }),
    );
  });

  const history = Type.Object({ imports: Type.Array(ImportRecord) });
  api.get(
    '/imports',
    {
      schema: {
        summary: 'List the imports of the last 30 days',
        querystring: exactly(pagingFields),
        response: { 200: history },
      },
    },
    async ({ query }) => ({ imports: await listImports(database, withPaging(query)) }),
  );

  const changes = Type.Array(Type.Pick(AuditEvent, ['action', 'subject', 'details']));
  api.get(
    '/imports/:id',
    {
      schema: {
        summary: 'See what an import did to each entry',
        params: IdParameters,
        querystring: exactly(pagingFields),
        response: { 200: Type.Object({ ...ImportRecord.properties, changes }) },
      },
    },
    ({ params, query }) => readImport(database, params.id, withPaging(query)),
  );

  api.post(
    '/imports/:id/undo',
    {
      schema: {
        summary: 'Undo an import',
        params: IdParameters,
        querystring: exactly({ keepLaterChanges: Flag }),
        response: { 200: ImportRecord },
      },
    },
    async ({ params, query, user }) => {
      const record = await jobs.run('undoImport', params.id, { ...query, actor: user.name });
      await directory.refresh();
      return record;
    },
  );

  api.get(
    '/imports/ldap',
    { schema: { summary: 'See how the last LDAP sync went', response: { 200: SyncStatus } } },
    () => ldap.status(),
  );

  api.post(
    '/imports/ldap',
    {
      schema: { summary: 'Sync with the LDAP server now', querystring: exactly(applyFields), response: reportResponse },
    },
    async ({ query, user }, reply) => sendReport(reply, await ldap.run({ ...query, dialPolicy, actor: user.name })),
  );

  const ExportQuery = exactly({ format: optional(Type.Enum(['csv', 'xlsx', 'json'], { default: 'csv' })) });
  api.get(
    '/exports/directory',
    {
      schema: {
        summary: 'Export the directory',
        querystring: ExportQuery,
        response: { 200: fileOf(...Object.values(EXPORT_TYPES)) },
      },
    },
    async ({ query: { format = 'csv' }, user }, reply) => {
      const file = await jobs.run('exportDirectory', format);
      await audit(database, user.name, { action: 'directory.export', details: { format } });
      return asDownload(reply, EXPORT_TYPES[format], `directory.${format}`).send(file);
    },
  );

  mappingRoutes(api, services);
}

function mappingRoutes(api: Api, { database }: Services): void {
  const params = Type.Object({ name: Type.String({ pattern: '^[\\w.-]{1,40}$' }) });
  const Saved = Type.Object({ name: Text, columns: Mapping });

  api.get(
    '/import-mappings',
    { schema: { summary: 'List the saved mappings', response: { 200: Type.Object({ mappings: Type.Array(Saved) }) } } },
    async () => ({ mappings: await listMappings(database) }),
  );

  api.put(
    '/import-mappings/:name',
    { schema: { summary: 'Save which heading holds what', params, body: Mapping, response: { 200: Saved } } },
    async ({ params: { name }, body: columns, user }) => {
      await saveMapping(database, user.name, name, columns);
      return { name, columns };
    },
  );

  api.delete(
    '/import-mappings/:name',
    { schema: { summary: 'Remove a mapping', params, response: { 204: NoContent } } },
    async ({ params: { name }, user }, reply) => {
      await saveMapping(database, user.name, name, null);
      return reply.code(204).send();
    },
  );
}
