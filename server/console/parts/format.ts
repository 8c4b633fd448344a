const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const TIME_THIS_YEAR = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});
const NOTHING = '–';

export const TIME_ZONE = TIME.resolvedOptions().timeZone;

export function formatTime(time: string): string {
  const date = new Date(time);
  return (date.getFullYear() === new Date().getFullYear() ? TIME_THIS_YEAR : TIME).format(date);
}

export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

export const formatSeconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

export const formatMs = (ms: number | null) => (ms === null ? NOTHING : `${ms.toLocaleString()} ms`);

export const formatShare = (share: number | null) => (share === null ? NOTHING : `${Math.round(100 * share)}%`);

export const counted = (count: number, one: string, many = `${one}s`) =>
  `${count.toLocaleString()} ${count === 1 ? one : many}`;

/** "formerNames" and "no-answer" as "Former names" and "No answer". */
export function inWords(identifier: string): string {
  return capitalized(identifier.replace(/-|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase());
}

export const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

function formatValue(value: unknown): string {
  if (value === null || value === undefined) return 'none';
  if (Array.isArray(value)) return value.map(formatValue).join(', ') || 'none';
  if (typeof value === 'string') return value;
  const isChange = typeof value === 'object' && 'from' in value && 'to' in value;
  return isChange ? `${formatValue(value.from)} → ${formatValue(value.to)}` : JSON.stringify(value);
}

export function formatFields(fields: Record<string, unknown>): string {
  return Object.entries(fields)
    .map(([field, value]) => `${inWords(field)}: ${formatValue(value)}`)
    .join('; ');
}

/** The choices of a select, from their labels by value. */
export const choicesOf = (labels: Record<string, string>) =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));
