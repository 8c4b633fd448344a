/** A little under what the server takes. */
export const MAX_NAME_MS = 8000;
export const MAX_PROMPT_MS = 55_000;
