import { Checkbox, Chip, Group, NativeSelect, TextInput } from '@mantine/core';
import type { Line } from '../client/types.js';
import { capitalized, TIME_ZONE } from '../parts/format.js';
import { Topic } from '../parts/page.js';
import { RowList } from '../parts/row-list.js';
import type { LineDraft } from './line-draft.js';
import { TIME_ZONES } from './zoned-time.js';

type Opening = NonNullable<Line['hours']>[number];

const WEEKDAYS: Opening['days'] = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
const OFFICE_HOURS: Opening = { days: WEEKDAYS.slice(0, 5), from: '09:00', to: '17:00' };

export function OpeningHours({ draft, edit, fields }: LineDraft) {
  const { hours } = draft;
  const timeZone = draft.timeZone ?? TIME_ZONE;
  return (
    <Topic title="Opening hours" hint="Hours that end before they begin run into the next day.">
      <NativeSelect
        label="Time zone"
        maw="20rem"
        data={[{ value: '', label: 'None' }, ...new Set([...TIME_ZONES, timeZone])]}
        {...fields.optional('timeZone')}
      />
      <Checkbox
        label="Always open"
        checked={!hours}
        onChange={() => edit(hours ? { hours: null } : { hours: [OFFICE_HOURS], timeZone })}
      />
      {hours && (
        <RowList noun="hours" rows={hours} blank={OFFICE_HOURS} onChange={(rows) => edit({ hours: rows })}>
          {(opening, editRow) => <OpeningFields {...opening} edit={editRow} />}
        </RowList>
      )}
    </Topic>
  );
}

function OpeningFields({ days, from, to, edit }: Opening & { edit: (more: Partial<Opening>) => void }) {
  return (
    <>
      <Group gap={4} w="100%">
        {WEEKDAYS.map((day) => (
          <Chip
            key={day}
            size="xs"
            variant="outline"
            checked={days.includes(day)}
            onChange={(isOn) => edit({ days: WEEKDAYS.filter((one) => (one === day ? isOn : days.includes(one))) })}
          >
            {capitalized(day)}
          </Chip>
        ))}
      </Group>
      <TextInput
        type="time"
        label="Opens"
        required
        withAsterisk={false}
        value={from}
        onChange={(event) => edit({ from: event.target.value })}
      />
      {/* A time input has no 24:00. */}
      <TextInput
        type="time"
        label="Closes"
        required
        withAsterisk={false}
        value={to === '24:00' ? '00:00' : to}
        onChange={({ target }) => edit({ to: target.value === '00:00' ? '24:00' : target.value })}
      />
    </>
  );
}
