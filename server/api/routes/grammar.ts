import Type from 'typebox';
import { nullable, Text } from '../../schema.js';
import { findGrammarFault, GrammarFault, GrammarText } from '../carrier-grammar.js';
import type { Api, Services } from '../services.js';
import { exactly, optional } from '../shapes.js';

const text = Type.String({ maxLength: 20_000, description: 'JSGF.' });
const response = { 200: GrammarText };

export function grammarRoutes(api: Api, { grammar, graphs }: Services): void {
  const apply = async (...change: Parameters<typeof grammar.save>) => {
    const saved = await grammar.save(...change);
    await graphs.latest;
    return saved;
  };

  api.get('/grammar', { schema: { summary: 'Read the carrier grammar', response } }, () => grammar.read());

  const Check = Type.Object({ fault: nullable(GrammarFault, 'The first mistake.') });
  api.post(
    '/grammar/checks',
    { schema: { summary: 'Check a grammar without saving it', body: exactly({ text }), response: { 200: Check } } },
    ({ body }) => ({ fault: findGrammarFault(body.text) }),
  );

  api.put(
    '/grammar',
    {
      schema: {
        summary: 'Use a grammar from the next call on',
        body: exactly({ text, etag: optional(Text) }),
        response,
      },
    },
    ({ body, user }) => apply(user.name, body.text, body.etag),
  );

  api.delete('/grammar', { schema: { summary: "Go back to the file's grammar", response } }, ({ user }) =>
    apply(user.name, null),
  );
}
