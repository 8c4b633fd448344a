import Type, { type TSchema } from 'typebox';

export const Text = Type.String();
export const Time = Type.String({ format: 'date-time' });
export const Count = Type.Integer();
/** The name is kept beside the id, so that a record still reads right after its entry is changed or removed. */
export const entryReference = { id: Text, name: Text };

export function nullable<Schema extends TSchema>(schema: Schema, description?: string) {
  return Type.Union([schema, Type.Null()], description === undefined ? {} : { description });
}
