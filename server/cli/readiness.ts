const REQUEST_LIMIT_MS = 3000;

/** Why the server at `url` cannot take calls, or null if it can. */
export async function findProblem(url: string): Promise<string | null> {
  try {
    const response = await fetch(`${url}/readyz`, { signal: AbortSignal.timeout(REQUEST_LIMIT_MS) });
    const { detail } = (await response.json()) as { detail?: string };
    return response.ok ? null : (detail ?? `HTTP ${response.status}`);
  } catch {
    return `No putthrough answers at ${url}. Start it with "npm start" or "putthrough serve"`;
  }
}
