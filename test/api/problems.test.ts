import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { handleError } from '../../server/api/problems.js';
import * as errors from '../../server/errors.js';
import { shippedPath } from '../../server/shipped.js';
import { silentLog } from '../support/environment.js';

const read = (path) => readFileSync(shippedPath(path), 'utf8');

function statusFor(error) {
  const reply = { code: (status) => Object.assign(reply, { status }), type: () => reply, send: () => reply };
  handleError(error, { log: silentLog }, reply);
  return reply.status;
}

test('docs/api.md lists exactly the error statuses that the code gives', () => {
  const thrown = [Error, ...Object.values(errors).filter(({ prototype }) => prototype instanceof Error)];
  const sent = readdirSync(shippedPath('server/api'), { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => read(`server/api/${file}`).match(/(?<=(sendProblem\([^;]*?,\s+|\.code\())[45]\d\d\b/g) ?? []);
  const given = new Set([...thrown.map((kind) => statusFor(new kind('fault'))), ...sent.map(Number)]);
  const documented = read('docs/api.md')
    .match(/^\| [45]\d\d[^|]*/gm)
    .flatMap((cell) => cell.match(/\d+/g).map(Number));
  expect(documented.sort()).toEqual([...given].sort());
});
