import alawmulaw from 'alawmulaw';

export interface G711 {
  encode(samples: Int16Array): Uint8Array;
  decode(bytes: Uint8Array): Int16Array;
}

export const mulaw: G711 = alawmulaw.mulaw;
export const alaw: G711 = alawmulaw.alaw;

export const MULAW_SILENCE = 0xff;

/** How audio is stored: as the line carried it, in a form that any database holds. */
export function toMulawBase64(samples: Int16Array): string {
  return Buffer.from(mulaw.encode(samples)).toString('base64');
}

export function fromMulawBase64(text: string): Int16Array {
  return mulaw.decode(Buffer.from(text, 'base64'));
}
