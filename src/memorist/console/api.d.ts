// The fields of the HTTP API's JSON that the components and the console read. specs/openapi.json describes them all.

export interface KeyInfo {
  api_key_id?: string;
  project: string;
  user_id?: string;
  is_read_only: boolean;
}

export interface User {
  user_id: string;
  memories: number;
  conversations: number;
  messages: number;
  documents: number;
  unfinished_runs: number;
  last_active_at: string | null;
}

export interface Receipt extends Record<"memories" | "revised" | "conversations" | "messages" | "documents" | "runs" | "buffered", number> {
  rebuilds: string[];
}

export interface Source {
  run_id?: string;
  conversation_id?: string;
  message_id?: string;
}

export interface MemoryVersion {
  content: string;
  version: number;
  metadata: Record<string, unknown>;
  tags: string[];
  importance: number;
  pinned: boolean;
  archived: boolean;
  valid_from: string;
  event_time?: string;
  expires_at?: string;
  updated_at: string;
  sources: Source[];
  api_key_id?: string;
  author?: string;
  reason?: string;
}

export interface Citation {
  name: string;
  section: string[];
}

export interface Memory extends MemoryVersion {
  id: string;
  created_at: string;
  group: string;
  topic: string;
  user_id?: string;
  properties?: Record<string, string>;
  key?: string;
  document?: Citation;
  uses: number;
}

export interface History {
  versions: MemoryVersion[];
}

export interface ToolCall {
  function?: { name: string; arguments: string };
  custom?: { name: string; input: string };
}

export interface ChatMessage {
  role: string;
  content?: string | { type: string; text?: string }[] | null;
  name?: string;
  refusal?: string;
  tool_calls?: ToolCall[];
  function_call?: ToolCall["function"];
  sequence?: number;
}

export interface Message extends ChatMessage {
  id: string;
  sequence: number;
  created_at: string;
}

export interface Conversation {
  conversation_id: string;
  user_id?: string;
  metadata: Record<string, unknown>;
  last_sequence: number;
  created_at: string;
  updated_at: string;
}

export interface Replay {
  messages: Message[];
  metadata: Record<string, unknown>;
  has_more: boolean;
  last_sequence: number;
}

export interface PromptRequest {
  query?: string | null;
  user_id?: string | null;
  max_tokens?: number;
}

export interface Candidate {
  text: string;
  verdict: string;
  said_on: string;
  score?: number;
  score_parts: Record<string, number>;
  similarity?: number;
  memory_ids: string[];
  conversation_id?: string;
  sequence?: number;
  role?: string;
  document?: Citation;
}

export interface Explanation {
  candidates: Candidate[];
  searched: number;
  weighed: number;
  floor?: number;
  is_small_talk: boolean;
}

export interface Recall {
  text: string;
  tokens: number;
  explanation?: Explanation;
}

export interface Context {
  messages: ChatMessage[];
  tokens: number;
  left_out: { pinned: number; summary: boolean; memories: number; turns: number };
}

export interface Run {
  run_id: string;
  status: "running" | "in_buffer" | "completed" | "failed" | "discarded";
  outcome?: "changed" | "nothing_new" | "nothing_to_keep";
  error?: string;
  user_id?: string;
  input_type: string;
  starting_step: number;
  committed_operations: Record<"created" | "updated" | "deleted", { memory_id: string }[]>;
  group_id: string;
  usage: { prompt_tokens: number; completion_tokens: number };
  created_at: string;
  updated_at: string;
  fed_by: string[];
  flushed_by: string[];
}

export interface TraceItem {
  content: string;
  topic?: string;
  action?: string;
  memory_id?: string;
}

export interface ModelCall {
  instructions: string;
  prompt: string;
  reply: string | null;
}

export interface StepTrace {
  step: string;
  type: string;
  seconds: number;
  error?: string;
  input: TraceItem[];
  output: TraceItem[];
  model_calls: ModelCall[];
  is_redacted: boolean;
}

export interface RunTrace {
  input: {
    string?: { content: string | string[] };
    conversation?: { messages: ChatMessage[] };
    pre_extracted?: { items: { content: string }[] };
  } | null;
  steps: StepTrace[];
}

export interface Step {
  id: string;
  type: string;
  config: Record<string, unknown>;
  next: string[];
}

export interface Pipeline {
  steps: Step[];
}

export interface DryRun {
  changes: TraceItem[];
  steps: StepTrace[];
}

export interface Scoping {
  user_scoped: boolean;
  scope_properties: string[];
}

export interface Topic {
  topic_name: string;
  description: string;
  scoping: Scoping;
  is_bounded: boolean;
}

export interface Group {
  group_id: string;
  name: string;
  topics: Topic[];
  scoping: Scoping;
  pipeline: Pipeline;
}
