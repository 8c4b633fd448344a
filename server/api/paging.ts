import Type from 'typebox';

export const DEFAULT_LIMIT = 500;

export const pagingFields = {
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 20_000, default: DEFAULT_LIMIT })),
  offset: Type.Optional(Type.Integer({ minimum: 0, maximum: 1e9, default: 0 })),
};
