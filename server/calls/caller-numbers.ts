import { parsePhoneNumberFromString, type CountryCode } from 'libphonenumber-js/max';

/** The ways in which a phone system may have written one number, as it is stored just as it came. */
export function spellingsOf(text: string, country: CountryCode): string[] {
  // In a query string, an unescaped + arrives as a space.
  const given = text.replace(/^ (?=\d)/, '+');
  const number = parsePhoneNumberFromString(given, { defaultCountry: country, extract: false });
  if (!number?.isPossible()) return [given];
  const digits = number.number.slice(1);
  const isDomestic = (number.country ?? country) === country;
  const national = isDomestic ? [number.nationalNumber, number.formatNational().replace(/\D/g, '')] : [];
  return [...new Set([given, number.number, digits, `00${digits}`, `011${digits}`, ...national])];
}
