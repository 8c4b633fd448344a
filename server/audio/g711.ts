import alawmulaw from 'alawmulaw';

export interface G711 {
  encode(samples: Int16Array): Uint8Array;
  decode(bytes: Uint8Array): Int16Array;
}

export const mulaw: G711 = alawmulaw.mulaw;
export const alaw: G711 = alawmulaw.alaw;

export const MULAW_SILENCE = 0xff;
