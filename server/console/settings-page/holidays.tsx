import { Checkbox, TextInput } from '@mantine/core';
import { TIME_ZONE } from '../parts/format.js';
import { Topic } from '../parts/page.js';
import { RowList } from '../parts/row-list.js';
import type { LineDraft } from './line-draft.js';

export function Holidays({ draft, edit }: LineDraft) {
  const timeZone = draft.timeZone ?? TIME_ZONE;
  return (
    <Topic title="Holidays">
      <RowList
        noun="holiday"
        rows={draft.holidays ?? []}
        blank={{ name: '', date: '' }}
        onChange={(rows) => edit({ holidays: rows, timeZone })}
      >
        {({ name, date, lastDate = '', yearly = false }, editRow) => (
          <>
            <TextInput
              flex="1 1 9rem"
              label="Holiday"
              required
              value={name}
              onChange={(event) => editRow({ name: event.target.value })}
            />
            <TextInput
              type="date"
              label="First day"
              required
              value={date}
              onChange={(event) => editRow({ date: event.target.value })}
            />
            <TextInput
              type="date"
              label="Last day"
              min={date}
              value={lastDate}
              onChange={(event) => editRow({ lastDate: event.target.value || undefined })}
            />
            <Checkbox
              label="Every year"
              mb={8}
              checked={yearly}
              onChange={(event) => editRow({ yearly: event.target.checked })}
            />
          </>
        )}
      </RowList>
    </Topic>
  );
}
