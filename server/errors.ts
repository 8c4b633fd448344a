/** A fault in what a user supplied. The message is complete, and is shown without a stack. */
export class InputError extends Error {}

export class NotFoundError extends InputError {}

export class ConflictError extends InputError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
