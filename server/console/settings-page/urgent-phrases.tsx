import { TagsInput, TextInput } from '@mantine/core';
import { destinationFault } from '../parts/field-props.js';
import { Topic } from '../parts/page.js';
import { RowList } from '../parts/row-list.js';
import type { LineDraft } from './line-draft.js';

export function UrgentPhrases({ draft, edit }: LineDraft) {
  return (
    <Topic title="Urgent phrases" hint="A caller who says one goes straight to its number.">
      <RowList
        noun="urgent number"
        rows={draft.urgent ?? []}
        blank={{ phrases: [], destination: '' }}
        onChange={(urgent) => edit({ urgent })}
      >
        {({ phrases, destination }, editRow) => (
          <>
            <TagsInput
              flex="2 1 12rem"
              label="Phrases"
              value={phrases}
              onChange={(texts) => editRow({ phrases: texts })}
            />
            <TextInput
              flex="1 1 8rem"
              label="Number"
              required
              error={destinationFault(destination)}
              value={destination}
              onChange={(event) => editRow({ destination: event.target.value })}
            />
          </>
        )}
      </RowList>
    </Topic>
  );
}
