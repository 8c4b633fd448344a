import { Checkbox, NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import { DAY_MS } from '../../time.js';
import type { Line } from '../client/types.js';
import { choicesOf, TIME_ZONE } from '../parts/format.js';
import { Topic } from '../parts/page.js';
import type { LineDraft } from './line-draft.js';
import { toInstant, toLocalTime } from './zoned-time.js';

const WHEN_CLOSED = choicesOf({
  attend: 'Ask for a name as usual',
  transfer: 'Transfer to the after-hours number',
  'hang-up': 'Say goodbye',
} satisfies Record<Line['whenClosed'], string>);

export function WhenClosed({ draft, edit, fields }: LineDraft) {
  const timeZone = draft.timeZone ?? TIME_ZONE;
  return (
    <Topic title="When closed">
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <NativeSelect label="After the greeting" data={WHEN_CLOSED} {...fields.text('whenClosed')} />
        <TextInput
          label="After-hours number"
          placeholder="In place of the operator"
          required={draft.whenClosed === 'transfer'}
          {...fields.destination('afterHours')}
        />
      </SimpleGrid>
      <Closure closure={draft.closure ?? null} timeZone={timeZone} onChange={(closure) => edit({ closure })} />
    </Topic>
  );
}

function Closure({
  closure,
  timeZone,
  onChange,
}: Pick<Line, 'closure'> & { timeZone: string; onChange: (closure: Line['closure']) => void }) {
  return (
    <>
      <Checkbox
        label="Close now, whatever the hours"
        description="For snow, a power cut or a staff day. It opens again by itself."
        checked={closure !== null}
        onChange={() => onChange(closure ? null : { until: new Date(Date.now() + DAY_MS).toISOString() })}
      />
      {closure && (
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
          <TextInput
            key={timeZone}
            type="datetime-local"
            label={`Until, in ${timeZone}`}
            required
            error={Date.parse(closure.until) < Date.now() && 'That time is past, so the usual hours hold.'}
            defaultValue={toLocalTime(closure.until, timeZone)}
            onChange={({ target }) =>
              onChange({ ...closure, until: toInstant(target.value, timeZone) ?? closure.until })
            }
          />
          <TextInput
            label="Greeting meanwhile"
            placeholder="The greeting when closed"
            value={closure.greeting ?? ''}
            onChange={({ target }) => onChange({ ...closure, greeting: target.value || undefined })}
          />
        </SimpleGrid>
      )}
    </>
  );
}
