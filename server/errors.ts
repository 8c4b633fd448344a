/** A fault in what a user supplied. The message is complete, and is shown without a stack. */
export class InputError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
