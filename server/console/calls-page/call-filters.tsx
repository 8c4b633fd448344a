import { Button, CloseButton, NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import { useState } from 'react';
import { OUTCOMES } from '../call-parts/outcome.js';
import { useEntry } from '../client/use-entry.js';
import { EntryPicker } from '../parts/entry-picker.js';
import { FilterInput } from '../parts/filter-input.js';
import { choicesOf } from '../parts/format.js';
import type { useCallFilters } from './use-call-filters.js';

const SELECTS = [
  { name: 'outcome', label: 'Outcome', data: Object.entries(OUTCOMES).map(([value, { label }]) => ({ value, label })) },
  {
    name: 'confidence',
    label: 'Confidence',
    data: choicesOf({ low: 'Up to 50%', middle: '50 to 95%', high: '95% or more' }),
  },
  { name: 'labelled', label: 'Reviewed', data: choicesOf({ true: 'Yes', false: 'No' }) },
] as const;

export function CallFilters({ filters, setFilter }: ReturnType<typeof useCallFilters>) {
  const [isUnfolded, setIsUnfolded] = useState(false);
  const { entryId: id } = filters;
  const entry = useEntry(id);
  return (
    <>
      <Button hiddenFrom="sm" variant="default" aria-expanded={isUnfolded} onClick={() => setIsUnfolded(!isUnfolded)}>
        Filters
      </Button>
      <SimpleGrid
        cols={{ base: 2, sm: 4 }}
        spacing="sm"
        verticalSpacing="xs"
        role="search"
        visibleFrom={isUnfolded ? undefined : 'sm'}
      >
        <FilterInput
          label="Caller"
          placeholder="Whole number"
          value={filters.from}
          onChange={(text) => setFilter('from', text)}
        />
        <FilterInput
          label="Line"
          placeholder="Number dialled"
          value={filters.to}
          onChange={(text) => setFilter('to', text)}
        />
        {id === undefined ? (
          <EntryPicker label="Asked for" onPick={(picked) => setFilter('entryId', picked.id)} />
        ) : (
          <TextInput
            label="Asked for"
            readOnly
            value={entry.data?.name ?? id}
            rightSection={<CloseButton aria-label="Any name" onClick={() => setFilter('entryId', null)} />}
          />
        )}
        {SELECTS.map(({ name, label, data }) => (
          <NativeSelect
            key={name}
            label={label}
            data={[{ value: '', label: 'Any' }, ...data]}
            value={filters[name] ?? ''}
            onChange={(event) => setFilter(name, event.target.value)}
          />
        ))}
        <FilterInput
          type="date"
          label="First day"
          value={filters.firstDay}
          onChange={(day) => setFilter('firstDay', day)}
        />
        <FilterInput
          type="date"
          label="Last day"
          value={filters.lastDay}
          onChange={(day) => setFilter('lastDay', day)}
        />
      </SimpleGrid>
    </>
  );
}
