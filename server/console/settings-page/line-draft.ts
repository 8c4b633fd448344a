import type { LineChange } from '../client/types.js';
import type { fieldProps } from '../parts/field-props.js';

export type LineFields = ReturnType<typeof fieldProps<LineChange>>;

/** What each part of a line's form is given. */
export interface LineDraft {
  draft: LineChange;
  edit: (more: LineChange) => void;
  fields: LineFields;
}
