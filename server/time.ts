export const MINUTE_MS = 60_000;
export const DAY_MS = 24 * 60 * MINUTE_MS;

/** In the form in which times are stored, which sorts as text. */
export function daysBefore(timeMs: number, days: number): string {
  return new Date(timeMs - days * DAY_MS).toISOString();
}
