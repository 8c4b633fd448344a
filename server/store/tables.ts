/**
 * Times are ISO 8601 in UTC. Columns hold only text and numbers, which SQLite and PostgreSQL treat alike; libsql aborts
 * the process when given a boolean.
 */
export interface Tables {
  facts: { name: string };
  settings: { name: string; value_json: string };
  /** Each change to what attendants hold in memory raises its topic's revision. */
  revisions: { topic: string; revision: number };

  /** One row. Every change to the entries raises the version. */
  directory: { version: number };
  /** `version` is the directory's when the entry last changed. */
  entries: { id: string; version: number; recording_id: string | null; stored_json: string };
  name_recordings: { id: string; mulaw_base64: string };
  imports: { id: string; at: string; actor: string; source: string; counts_json: string; undone_at: string | null };
  import_changes: {
    import_id: string;
    entry_id: string;
    before_json: string | null;
    after_json: string | null;
    recording_id: string | null;
  };
  import_mappings: { name: string; columns_json: string };

  lines: { id: string; version: number; line_json: string };
  /** Those that an admin has reworded. */
  prompts: { name: string; text: string };
  prompt_recordings: { id: string; line_id: string | null; prompt: string; part: number; mulaw_base64: string };

  calls: {
    id: string;
    sip_call_id: string | null;
    caller: string | null;
    dialled: string | null;
    started_at: string;
    ended_at: string | null;
    outcome: string | null;
    transfers_json: string;
    undialled_json: string | null;
    label_json: string | null;
    /** The calls in progress when this one started, itself included. */
    concurrent: number | null;
    /** Raised every few seconds by the attendant that has the call, so that others can tell when it has died. */
    heartbeat: number | null;
    // The rest are worked out by calls/call-digest.ts, for filters and reports.
    quarter_hour: number | null;
    reply_ms: number | null;
    confidence: number | null;
    confidence_tenth: number | null;
    missed_id: string | null;
    missed_name: string | null;
    label_facts: number | null;
    label_turn: number | null;
  };
  turns: { call_id: string; number: number; turn_json: string };
  call_sip: { call_id: string; sip_json: string };
  turn_audio: { call_id: string; number: number; at: string; mulaw_base64: string };
  /** With copies of the call's columns, so that an entry's calls can be filtered without fetching each. */
  call_entries: {
    call_id: string;
    entry_id: string;
    started_at: string;
    call_dialled: string | null;
    call_label_facts: number | null;
    call_outcome: string | null;
    call_confidence: number | null;
  };

  tokens: { id: string; name: string; role: string; sha256: string; created_at: string; revoked_at: string | null };
  tickets: { sha256: string; token_id: string; call_id: string; issued_at: string };
  audit_events: { id: string; at: string; actor: string; action: string; subject: string | null; details_json: string };
}

export type Row<Table extends keyof Tables> = Tables[Table];
