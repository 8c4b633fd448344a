import type { FastifySchemaCompiler } from 'fastify';
import type { TObject, TSchema } from 'typebox';
import { Compile } from 'typebox/compile';
import { InputError } from '../errors.js';

/**
 * Checks one part of a request, and names the field that is wrong. A body is never coerced: turning 412 into "412"
 * would hide a lost leading zero.
 */
export const compileValidator: FastifySchemaCompiler<TSchema> = ({ schema, httpPart = 'request' }) => {
  const validator = Compile(schema);
  return (given: unknown) => {
    const value = httpPart === 'body' ? given : fromTexts(given as Record<string, unknown>, schema as TObject);
    if (validator.Check(value)) return { value };
    const errors = validator.Errors(value);
    const { instancePath, message, params } =
      errors.find(({ keyword }) => keyword === 'additionalProperties') ?? errors[0]!;
    const {
      additionalProperties: [unknown] = [],
      requiredProperties: [missing] = [],
      allowedValues,
    } = params as Partial<Record<string, string[]>>;
    const field = [instancePath.slice(1), unknown ?? missing].filter(Boolean).join('/') || undefined;
    const choices = allowedValues && `must be one of ${allowedValues.join(', ')}`;
    const fault = unknown
      ? 'is not known here; see /api/v1/openapi.json'
      : missing
        ? 'is required'
        : (choices ?? message);
    return { error: new InputError(`${field ?? `The ${httpPart}`} ${fault}`, field) };
  };
};

/** Only exact numbers and flags are converted: "dryRun=yes" must be refused, and not taken for false. */
function fromTexts(texts: Record<string, unknown>, { properties }: TObject): Record<string, unknown> {
  const convert = (name: string, text: unknown) => {
    const { type } = (properties[name] ?? {}) as { type?: string };
    if (type === 'boolean' && (text === 'true' || text === 'false')) return text === 'true';
    return (type === 'integer' || type === 'number') && /^\d*\.?\d+$/.test(String(text)) ? Number(text) : text;
  };
  return Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, convert(name, text)]));
}
