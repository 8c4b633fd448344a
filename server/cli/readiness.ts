import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { json } from 'node:stream/consumers';
import { readTokenFile } from '../access/tokens.js';
import { adminTokenPath, attendantUrl, type Settings } from './settings.js';

const REQUEST_LIMIT_MS = 3000;

/** Why the server at `url` cannot take calls, or null if it can. */
export async function findProblem(url: string): Promise<string | null> {
  try {
    const { status, detail } = await ask(`${url}/readyz`);
    return status === 200 ? null : (detail ?? `HTTP ${status}`);
  } catch {
    return `No putthrough answers at ${url}. Start it with "npm start" or "putthrough serve"`;
  }
}

/** The same, with the reason that only a token's holder is told, where the admin token can be read. */
export async function explainProblem(settings: Settings): Promise<string | null> {
  const url = attendantUrl(settings);
  const problem = await findProblem(url);
  if (!problem) return null;
  try {
    const { status, detail } = await ask(`${url}/readyz`, await adminHeaders(settings));
    return status === 503 && detail ? detail : problem;
  } catch {
    return problem;
  }
}

export async function adminHeaders(settings: Settings): Promise<Record<string, string>> {
  return { Authorization: `Bearer ${settings.ADMIN_TOKEN ?? (await readTokenFile(adminTokenPath(settings)))}` };
}

export function isRunning(url: string): Promise<boolean> {
  return ask(`${url}/healthz`).then(
    ({ status }) => status === 200,
    () => false,
  );
}

/** Not by fetch, which would cost the supervisor 10 MB for as long as it runs. */
async function ask(url: string, headers = {}): Promise<{ status: number; detail?: string }> {
  const request = (url.startsWith('https:') ? https : http).get(url, {
    agent: false,
    headers,
    signal: AbortSignal.timeout(REQUEST_LIMIT_MS),
  });
  const [response] = (await once(request, 'response')) as [http.IncomingMessage];
  request.on('error', (error) => response.destroy(error));
  return { ...((await json(response)) as object), status: response.statusCode! };
}
