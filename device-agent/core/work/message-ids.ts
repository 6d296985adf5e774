// Finds the ids in a message between the app and a socket, a worker or a channel.

/** The fields in which remote-call protocols number their messages. JSON-RPC and Comlink use `id`, and Monaco the others. */
const ID_FIELDS = ["id", "req", "seq"];

/** A longer message isn't searched for ids. */
const LONGEST_PARSED = 20_000;

export interface Envelope {
  readonly id?: string;
  /** It names a method, so it is a call and never a reply. */
  readonly isCall?: boolean;
}

export function envelopeOf(data: unknown): Envelope {
  let fields = data as Record<string, unknown> | null | undefined;
  try {
    if (typeof data === "string" && data.length < LONGEST_PARSED && data.startsWith("{")) fields = JSON.parse(data);
  } catch {
    return {};
  }
  const id = ID_FIELDS.map((name) => fields?.[name]).find(
    (each) => typeof each === "string" || typeof each === "number",
  );
  return { id: id?.toString(), isCall: typeof fields?.["method"] === "string" };
}
