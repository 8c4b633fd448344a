/** A fault in what a user supplied. The message is complete, and is shown without a stack. */
export class InputError extends Error {
  /** The field or parameter at fault, as a path such as `changes/0/entry/name`. */
  readonly field: string | undefined;

  constructor(message: string, field?: string) {
    super(message);
    this.field = field;
  }
}

export class NotFoundError extends InputError {}

export class ConflictError extends InputError {}

/** What the user was looking at has changed since. */
export class StaleError extends InputError {}

export class TooLargeError extends InputError {}

/** Another server that we depend on has failed. */
export class PeerError extends InputError {}

/** The database cannot be used just now. Nothing is wrong with what was asked of it. */
export class UnavailableError extends InputError {}

export class DiskFullError extends UnavailableError {}

/** The database refuses our user or password, or has no such name. */
export class LoginError extends UnavailableError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
