import { createHmac, timingSafeEqual } from 'node:crypto';
import type { ParsedUrlQuery } from 'node:querystring';

export const SIGNATURE_HEADER = 'x-twilio-signature';

/** HMAC-SHA1 over the URL and then every form field, name and value, in the order of their names. */
function signatureOf(authToken: string, url: string, form: ParsedUrlQuery = {}): string {
  const hmac = createHmac('sha1', authToken).update(url);
  for (const name of Object.keys(form).sort()) {
    for (const value of [...new Set([form[name] ?? ''].flat())].sort()) hmac.update(name + value);
  }
  return hmac.digest('base64');
}

/**
 * Twilio signs some requests with the URL's port and some without, so its own libraries try both. Its guide to security
 * adds that a WebSocket's URL may be signed with a slash at the end.
 */
export function isSigned(
  authToken: string,
  { origin, path, form, signature }: { origin: string; path: string; form?: ParsedUrlQuery; signature: unknown },
): boolean {
  const [, withoutPort, port = ':443'] = /^(.*?)(:\d+)?$/.exec(origin)!;
  const paths = origin.startsWith('wss:') ? [path, `${path}/`] : [path];
  const given = Buffer.from(String(signature));
  return [withoutPort!, withoutPort! + port]
    .flatMap((start) => paths.map((end) => Buffer.from(signatureOf(authToken, start + end, form))))
    .some((expected) => expected.length === given.length && timingSafeEqual(expected, given));
}
