// Writes the types of the public API from the server's own OpenAPI document, for the console to be checked against.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import openapiTypes, { astToString } from 'openapi-typescript';
import { pino } from 'pino';
import { buildApp } from '../../dist/api/app.js';
import { Metrics } from '../../dist/attendant/metrics.js';

// No request is served, so the routes need no services.
const app = await buildApp({
  log: pino({ level: 'silent' }),
  gatewayToken: '',
  attendant: { metrics: new Metrics() },
});
await app.ready();
const document = app.swagger();
const paths = Object.entries(document.paths).map(([path, methods]) => [path.replace('/api/v1', ''), methods]);
const types = await openapiTypes({ ...document, paths: Object.fromEntries(paths) }, { defaultNonNullable: false });
await writeFile(join(import.meta.dirname, 'client/openapi.d.ts'), astToString(types));
await app.close();
